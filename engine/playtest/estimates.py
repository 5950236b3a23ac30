"""Intervals and tests for a ratio of two sums over games.

The games are independent, but what happens inside one is not: two holders of a King cannot both win. So every
variance comes from the spread between whole games, by the delta method for a ratio. The two sets of rules get
the same deals, so a difference is judged deal by deal, and the luck that they share cancels.
"""

from dataclasses import dataclass, field
from itertools import product
from math import copysign, log, sqrt
from operator import add
from typing import NamedTuple

from engine.figures import Part, Unit
from engine.simulation import Z_95, wilson

ENOUGH_GAMES = 20
"""The spread between fewer games than this is not trusted."""


class Estimate(NamedTuple):
    value: float
    variance: float
    games: int
    """How many games had a part in it."""
    unit: Unit

    @property
    def _trials(self) -> float:
        """As many independent trials as would give a share this variance."""
        spread = self.value * (1 - self.value)
        trusted = self.games >= ENOUGH_GAMES and spread and self.variance
        return spread / self.variance if trusted else self.games

    def interval(self) -> tuple[float, float] | None:
        """At 95%. A share has Wilson's, and any other figure has none until there are enough games."""
        if self.unit == "share":
            return wilson(self.value, self._trials)
        reach = Z_95 * sqrt(self.variance)
        return (self.value - reach, self.value + reach) if self.games >= ENOUGH_GAMES else None

    def differs_from(self, limit: float, z: float) -> bool:
        """Whether it is as far from the limit as `z` standard errors would be, in terms of chance.

        Far out, a rare event's count is nothing like normal. So a share gets the likelihood-ratio test, with
        half an event given back, which stays close to the exact binomial tail.
        """
        gap = self.value - limit
        if self.games < ENOUGH_GAMES:
            return False
        if self.unit != "share":
            return abs(gap) > z * sqrt(self.variance)
        share = limit + copysign(max(0, abs(gap) - 0.5 / self._trials), gap)
        divergence = share * log(share / limit) + (1 - share) * log((1 - share) / (1 - limit))
        return 2 * self._trials * divergence > z * z


@dataclass
class Sample:
    """Running totals of four numbers from each deal: a figure's part under the variant, and the baseline."""

    sums: list[float] = field(default_factory=lambda: [0.0] * 4)
    products: list[float] = field(default_factory=lambda: [0.0] * 16)
    games: list[int] = field(default_factory=lambda: [0, 0])

    @classmethod
    def of(cls, new: Part, old: Part) -> "Sample":
        four = [*new, *old]
        return cls(four, [a * b for a in four for b in four], [new[1] > 0, old[1] > 0])

    def __add__(self, other: "Sample") -> "Sample":
        return Sample(
            [*map(add, self.sums, other.sums)],
            [*map(add, self.products, other.products)],
            [*map(add, self.games, other.games)],
        )

    def estimate(self, side: int, unit: Unit) -> Estimate | None:
        """Side 0 is the variant. None if there was nothing to measure, as for a card that nobody drew."""
        if not self.games[side]:
            return None
        weights = [*self._weights(side), 0, 0] if side == 0 else [0, 0, *self._weights(side)]
        return Estimate(self._value(side), self._variance(weights), self.games[side], unit)

    def standard_errors_apart(self) -> float:
        """Positive if the variant's figure is the greater; 0 if there are too few games to say."""
        if min(self.games) < ENOUGH_GAMES:
            return 0
        variance = self._variance([*self._weights(0), *(-it for it in self._weights(1))])
        # One more surprise is counted on each side, so that a handful of rare events proves nothing.
        variance += self.sums[1] ** -2 + self.sums[3] ** -2
        return (self._value(0) - self._value(1)) / sqrt(variance)

    def _value(self, side: int) -> float:
        return self.sums[2 * side] / self.sums[2 * side + 1]

    def _weights(self, side: int) -> tuple[float, float]:
        """How much the ratio moves with its top and with its bottom."""
        bottom = self.sums[2 * side + 1]
        return 1 / bottom, -self._value(side) / bottom

    def _variance(self, weights: list[float]) -> float:
        pairs = zip(product(weights, repeat=2), self.products, strict=True)
        return max(0.0, sum(a * b * total for (a, b), total in pairs))
