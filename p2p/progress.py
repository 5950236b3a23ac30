"""How slow work tells its caller how far it has come, and how that is put into words."""

import time
from collections.abc import Callable

NOTICED_AFTER_S = 0.7
ESTIMATE_AFTER_S = 3
REDRAW_EVERY_S = 0.2

Progress = Callable[[float], object]
"""Called often, in the working thread, with the share that is done. It may raise Cancelled."""


class Cancelled(Exception):
    """Ends work that nobody waits for any longer."""


def unwatched(done: float) -> None:
    pass


class Meter:
    """The Progress behind every display. It passes its words to `show`, once the wait can be noticed."""

    def __init__(self, doing: str, show: Callable[[str], object], every_s: float = REDRAW_EVERY_S) -> None:
        self.doing, self.done = doing, 0.0
        self._show, self._every_s, self._cancelled = show, every_s, False
        self._began_s = time.monotonic()
        self._due_s = self._began_s + NOTICED_AFTER_S

    def __call__(self, done: float) -> None:
        if self._cancelled:
            raise Cancelled
        self.done = max(self.done, done)
        if (now_s := time.monotonic()) > self._due_s:
            self._due_s = now_s + self._every_s
            self._show(f"{self.doing}: {self.extent}")

    def cancel(self) -> None:
        """From any thread. The work stops when it next tells its progress."""
        self._cancelled = True

    @property
    def extent(self) -> str:
        """Like "40%, about 12 s to go"."""
        spent_s = time.monotonic() - self._began_s
        if spent_s < ESTIMATE_AFTER_S or not 0 < self.done < 1:
            return f"{self.done:.0%}"
        left_s = max(1, spent_s * (1 - self.done) / self.done)
        left = f"{left_s:.0f} s" if left_s < 120 else f"{left_s / 60:,.0f} min"
        return f"{self.done:.0%}, about {left} to go"
