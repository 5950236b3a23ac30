"""Small tools for trio tasks."""

from collections.abc import Awaitable, Callable, Hashable, Iterable
from typing import Generic, TypeVar

import trio

K = TypeVar("K", bound=Hashable)


class Signal:
    """Wakes all who wait, each time that it is fired."""

    def __init__(self) -> None:
        self._event = trio.Event()

    def fire(self) -> None:
        self._event.set()
        self._event = trio.Event()

    async def wait(self) -> None:
        await self._event.wait()

    async def until(self, condition: Callable[[], object]) -> None:
        await trio.lowlevel.checkpoint()
        while not condition():
            await self.wait()


class TaskSet(Generic[K]):
    """One running task for each key of a changing set."""

    def __init__(self, nursery: trio.Nursery, task: Callable[[K], Awaitable[None]]) -> None:
        self._nursery, self._task = nursery, task
        self._scopes: dict[K, trio.CancelScope] = {}

    def keep(self, keys: Iterable[K]) -> None:
        wanted = dict.fromkeys(keys)
        for key in self._scopes.keys() - wanted.keys():
            self._scopes.pop(key).cancel()
        for key in wanted:
            if key not in self._scopes:
                self._scopes[key] = trio.CancelScope()
                self._nursery.start_soon(self._run, key, self._scopes[key])

    async def _run(self, key: K, scope: trio.CancelScope) -> None:
        with scope:
            await self._task(key)
