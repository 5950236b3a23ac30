"""Keeping this seat's `SavedTable` on disk as the evening goes on."""

import contextlib
import threading
from collections.abc import Iterable
from dataclasses import replace

import trio

from p2p.errors import UserError
from p2p.net.tasks import Signal
from p2p.store.games import order_after
from p2p.store.tables import SavedTable

MAX_ADDRESSES = 64


class Bookmark:
    """Nothing is stored of a table at which no game has begun or counted."""

    def __init__(self, table: SavedTable) -> None:
        self.table = table
        self._written: SavedTable | None = None
        self._lock, self._changed = threading.Lock(), Signal()

    def update(self, table: SavedTable, addresses: Iterable[str]) -> None:
        """The latest addresses go first, and earlier ones are kept, since someone may come back to one."""
        known = tuple(dict.fromkeys([*addresses, *self.table.addresses]))[:MAX_ADDRESSES]
        self.table = replace(table, addresses=known, code=table.code or self.table.code)
        self._changed.fire()

    def next_order(self) -> float:
        """The place of the game that is about to begin, among this home folder's."""
        self.table = replace(self.table, order=order_after(self.table.order))
        return self.table.order

    def flush(self) -> None:
        """In a worker thread. A failure is left to the game, which writes to the same disk and says so."""
        with self._lock, contextlib.suppress(UserError):
            if (table := self.table) != self._written:
                self._written = table
                table.save()

    async def run(self) -> None:
        try:
            while True:
                await self._changed.until(self._is_due)
                await trio.to_thread.run_sync(self.flush)
        finally:
            if self._is_due():
                with trio.CancelScope(shield=True):
                    await trio.to_thread.run_sync(self.flush)

    def _is_due(self) -> bool:
        table = self.table
        return table != self._written and bool(self._written or table.log or table.ledger.results)
