"""Intervals and tests for a ratio of two sums over games.

The games are independent, but what happens inside one is not: two holders of a King cannot both win. So every
variance comes from the spread between whole games, by the delta method for a ratio. The two sets of rules get
the same deals, so a difference is judged deal by deal, and the luck that they share cancels.
"""

from collections import Counter
from math import sqrt
from typing import NamedTuple

from engine.simulation import Z_95, wilson

ENOUGH_GAMES = 20
"""The spread between fewer games than this is not trusted."""

Part = tuple[float, int]
"""What one game adds to the top and the bottom of a ratio."""
Sample = Counter[tuple[Part, Part]]
"""How many deals gave each pair of parts, under the variant and under the baseline."""


class Estimate(NamedTuple):
    amount: float
    out_of: int
    games: int
    """How many games added to `out_of`."""
    variance: float
    is_share: bool

    @property
    def value(self) -> float:
        return self.amount / self.out_of

    def interval(self, z: float = Z_95) -> tuple[float, float]:
        """For a share, Wilson's interval with as many independent trials as would give this variance."""
        if not self.is_share:
            reach = z * sqrt(self.variance)
            return max(0.0, self.value - reach), self.value + reach
        spread = self.value * (1 - self.value)
        trusted = self.games >= ENOUGH_GAMES and spread and self.variance
        return wilson(self.value, spread / self.variance if trusted else self.games, z)


def estimate(sample: Sample, side: int, is_share: bool) -> Estimate | None:
    """None if there was nothing to measure, as for a card that nobody drew."""
    parts = [(*pair[side], times) for pair, times in sorted(sample.items())]
    amount, out_of = sum(top * n for top, _, n in parts), sum(bottom * n for _, bottom, n in parts)
    if not out_of:
        return None
    variance = sum(n * (top - bottom * amount / out_of) ** 2 for top, bottom, n in parts) / out_of**2
    return Estimate(amount, out_of, sum(n for _, bottom, n in parts if bottom), variance, is_share)


def standard_errors_apart(sample: Sample, new: Estimate, old: Estimate) -> float:
    """Positive if `new` is the greater; 0 if there are too few games to say."""
    if min(new.games, old.games) < ENOUGH_GAMES:
        return 0

    def pull(part: Part, on: Estimate) -> float:
        return (part[0] - on.value * part[1]) / on.out_of

    variance = sum(n * (pull(a, new) - pull(b, old)) ** 2 for (a, b), n in sample.items())
    # One more surprise is counted on each side, so that a handful of rare events proves nothing.
    return (new.value - old.value) / sqrt(variance + new.out_of**-2 + old.out_of**-2)
