"""Every pair of several bots, with each deal played from both sides."""

from collections.abc import Mapping, Sequence
from math import sqrt
from typing import Any

from engine.simulation import Z_95, Counts, Series, rules_of


def report(series: Series, counts: Mapping[tuple[int, ...], Counts]) -> dict[str, Any]:
    """`series` names all the bots, and `counts` are those of each pair's own series."""
    bots = range(len(series.levels))
    scores: list[list[dict[str, float] | None]] = [[None for _ in bots] for _ in bots]
    pairs = []
    for (a, b), counted in sorted(counts.items()):
        deals = [counted["deals", quarters] for quarters in range(5)]
        scores[a][b], scores[b][a] = score(deals), score(deals[::-1])
        wins, games = [counted["wins", 0], counted["wins", 1]], 2 * sum(deals)
        pairs.append({"bots": [a, b], "games": games, "wins": wins, "drawn": games - sum(wins)})
    return {
        "game": series.game,
        "bots": list(series.levels),
        "seed": series.seed,
        **rules_of(series),
        "pairs": pairs,
        "scores": scores,
        "overall": [round(sum(cell["rate"] for cell in row if cell) / (len(row) - 1), 4) for row in scores],
    }


def score(deals: Sequence[int]) -> dict[str, float]:
    """A bot's share of the points, with a 95% interval. It took a share of i/4 in `deals[i]` deals.

    The two games of a deal are not independent, so the interval is from the spread between deals. As in
    Agresti and Coull's interval, it counts two more deals won and two more lost, and so never has no width.
    """
    padded = [deals[0] + 2, *deals[1:4], deals[4] + 2]
    middle, size = _mean(padded), sum(padded)
    variance = sum(times * (quarters / 4 - middle) ** 2 for quarters, times in enumerate(padded)) / size
    reach = Z_95 * sqrt(variance / size)
    figures = {"rate": _mean(deals), "low": max(0.0, middle - reach), "high": min(1.0, middle + reach)}
    return {key: round(value, 4) for key, value in figures.items()}


def _mean(deals: Sequence[int]) -> float:
    return sum(times * quarters / 4 for quarters, times in enumerate(deals)) / sum(deals)
