"""Handing a session's snapshots to its front end."""

import itertools
from collections.abc import Callable
from dataclasses import replace

from p2p.client.commands import Command
from p2p.client.model import Line, Snapshot
from p2p.lobby.model import LineKind

MAX_LINES = 200


class Publisher:
    """Adds the latest lines to each snapshot, and publishes only what has changed."""

    def __init__(self, publish: Callable[[Snapshot], None]) -> None:
        self.last: Snapshot | None = None
        self._publish = publish
        self._lines: tuple[Line, ...] = ()
        self._serials = itertools.count(1)

    def tell(
        self, kind: LineKind, text: str, name: str | None = None, command: Command | None = None
    ) -> None:
        """The line goes out with the next snapshot."""
        self._lines = (*self._lines, Line(next(self._serials), kind, text, name, command))[-MAX_LINES:]

    def refuse(self, command: Command, reason: object) -> None:
        self.tell("refused", str(reason), None, command)

    def show(self, snapshot: Snapshot) -> None:
        snapshot = replace(snapshot, lines=self._lines)
        if snapshot != self.last:
            self.last = snapshot
            self._publish(snapshot)

    def end(self, error: str | None) -> None:
        self.show(replace(self.last or Snapshot("ended"), phase="ended", needs_code=False, error=error))
