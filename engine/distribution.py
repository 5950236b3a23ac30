"""Exact distributions of whole numbers: of a score over all possible hands, and of a sum of such scores."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache, reduce
from math import comb
from operator import mul
from typing import NamedTuple

NEGLIGIBLE = 1e-20
"""The far tails of a sum are cut off below this, to keep it short. No chance is out by more than FLOOR."""
FLOOR = 1e-12

Scores = tuple[int, ...]
"""For a group of cards, the score for holding none of them, one, and so on up to all."""


class Distribution(NamedTuple):
    low: int
    chances: tuple[float, ...]
    """Of `low`, `low + 1`, and so on."""

    @property
    def high(self) -> int:
        return self.low + len(self.chances) - 1

    @property
    def mean(self) -> float:
        return sum(value * chance for value, chance in enumerate(self.chances, self.low))

    def at_most(self, value: int) -> float:
        return sum(self.chances[: max(0, value - self.low + 1)])

    def at_least(self, value: int) -> float:
        return sum(self.chances[max(0, value - self.low) :])


NOTHING = Distribution(0, (1.0,))


@cache
def of_hand(groups: tuple[Scores, ...], size: int) -> Distribution:
    """The total score of `size` cards drawn from these groups, found by counting every hand."""
    ways = Counter({(0, 0): 1})
    for scores in groups:
        before, ways = ways, Counter()
        for (held, total), count in before.items():
            for more, score in enumerate(scores[: size - held + 1]):
                ways[held + more, total + score] += count * comb(len(scores) - 1, more)
    hands = {total: count for (held, total), count in ways.items() if held == size}
    totals, every = range(min(hands), max(hands) + 1), sum(hands.values())
    return Distribution(totals.start, tuple(hands.get(total, 0) / every for total in totals))


def of_sum(terms: Iterable[Distribution]) -> Distribution:
    """The terms must be independent."""
    return reduce(_add, (_times(term, count) for term, count in sorted(Counter(terms).items())), NOTHING)


@lru_cache(maxsize=1024)
def _times(term: Distribution, count: int) -> Distribution:
    return term if count == 1 else _add(_times(term, count // 2), _times(term, count - count // 2))


@lru_cache(maxsize=1024)
def _add(one: Distribution, other: Distribution) -> Distribution:
    padded, backwards = (0.0,) * (len(other.chances) - 1) + one.chances, other.chances[::-1]
    chances = [sum(map(mul, padded[at : at + len(backwards)], backwards)) for at in range(len(padded))]
    kept = [at for at, chance in enumerate(chances) if chance > NEGLIGIBLE]
    return Distribution(one.low + other.low + kept[0], tuple(chances[kept[0] : kept[-1] + 1]))
