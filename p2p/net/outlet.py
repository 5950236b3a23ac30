"""What a session shows."""

import itertools
from collections.abc import Callable
from dataclasses import replace

from p2p.table.chat import Kind
from p2p.table.model import Line, Snapshot

MAX_LINES = 200


class Outlet:
    """Adds the latest lines to each snapshot, and publishes only what has changed."""

    def __init__(self, publish: Callable[[Snapshot], None]) -> None:
        self.last: Snapshot | None = None
        self._publish = publish
        self._lines: tuple[Line, ...] = ()
        self._serials = itertools.count(1)

    def tell(self, kind: Kind, text: str, name: str | None = None) -> None:
        """The line goes out with the next snapshot."""
        self._lines = (*self._lines, Line(next(self._serials), kind, text, name))[-MAX_LINES:]

    def show(self, snapshot: Snapshot) -> None:
        snapshot = replace(snapshot, lines=self._lines)
        if snapshot != self.last:
            self.last = snapshot
            self._publish(snapshot)

    def end(self, error: str | None) -> None:
        self.show(replace(self.last or Snapshot("ended"), phase="ended", needs_code=False, error=error))
