"""Carries commands to a session from any thread or signal handler, even before trio has been imported."""

import contextlib
from collections import deque
from collections.abc import Callable

from p2p.client.commands import Command


class Mailbox:
    def __init__(self) -> None:
        self._commands: deque[Command] = deque()
        self._wake: Callable[[], None] = lambda: None

    def put(self, command: Command) -> None:
        self._commands.append(command)
        with contextlib.suppress(RuntimeError):  # The session has ended, and trio with it.
            self._wake()

    async def get(self) -> Command:
        """Only one task may wait here at a time."""
        import trio

        token, arrived = trio.lowlevel.current_trio_token(), trio.Event()
        self._wake = lambda: token.run_sync_soon(arrived.set)
        await (trio.lowlevel.checkpoint() if self._commands else arrived.wait())
        return self._commands.popleft() if self._commands else await self.get()
