"""A command's progress, on standard error."""

import sys

from cli.output import tell
from p2p.progress import REDRAW_EVERY_S, Meter

LOG_EVERY_S = 5


class ProgressLine(Meter):
    """One line on a terminal, which is redrawn, and is gone at the end of the `with` block.

    A pipe or a file gets nothing, unless the work is `logged`: then it gets a line now and then.
    """

    def __init__(self, doing: str, *, logged: bool = False) -> None:
        self._width = 0
        if sys.stderr.isatty():
            super().__init__(doing, self._redraw, REDRAW_EVERY_S)
        else:
            super().__init__(doing, tell if logged else lambda _: None, LOG_EVERY_S)

    def __enter__(self) -> "ProgressLine":
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def clear(self) -> None:
        """Makes room for other output."""
        if self._width:
            self._redraw("")

    def _redraw(self, line: str) -> None:
        print(line.ljust(self._width), end="\r", file=sys.stderr, flush=True)
        self._width = len(line)
