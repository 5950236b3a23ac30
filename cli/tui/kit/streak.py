"""Tells a key that is held, and repeats slowly, from one that is pressed again and again.

A terminal reports no release, so only the rhythm differs. A held key comes once, again after the system's
delay, and from then on at a steady rate. Presses may be a hold until they prove unsteady.
"""

SLOWEST_S = 2.1
"""No system's settings offer a longer delay or a slower rate. Both end near 2 s on macOS."""
BRISK_S = 0.5
"""A gap that is short enough to wait through once more, to see whether another press follows."""
TOLERANCE = 0.2
REMEMBERED = 12


class Streak:
    """The presses of one key since it did something final."""

    def __init__(self) -> None:
        self._key: str | None = None
        self._gaps_s: list[float] = []

    def begin(self, key: str) -> None:
        self._key, self._gaps_s = key, []

    def follow(self, key: str | None, gap_s: float) -> None:
        """Take the next input. Another key, a click or a pause ends the streak."""
        if key != self._key or gap_s > SLOWEST_S:
            self._key = None
        self._gaps_s = [*self._gaps_s[-REMEMBERED:], gap_s] if self._key else []

    @property
    def patience_s(self) -> float:
        """For how long the latest press must stay the last, in order to count. Usually 0.

        Staging a move and confirming it briskly takes two presses, which are too few to show a rhythm.
        """
        brisk = len(self._gaps_s) == 2 and self._gaps_s[1] <= BRISK_S
        return self._gaps_s[1] * (1 + 2 * TOLERANCE) if brisk else 0

    @property
    def may_be_held(self) -> bool:
        if not self._gaps_s or self.patience_s:
            return False
        from statistics import median  # It is slow to import, and the first frame does not need it.

        repeats = self._gaps_s[1:]
        steady = sum(abs(gap_s - median(repeats)) <= TOLERANCE * median(repeats) for gap_s in repeats)
        return not repeats or 2 * steady > len(repeats)
