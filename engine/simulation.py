"""Bots play many games on the plain dealer, and what happens is counted."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from math import sqrt
from random import Random
from typing import Any, NamedTuple, Protocol

from engine import bots
from engine.game import Choose, Move, Setup
from engine.games import GAMES
from engine.plain import PlainDealer
from engine.variants.model import Variant
from engine.view import View

Z_95 = 1.96
"""How many standard errors a 95% interval reaches to each side."""

Counts = Counter[tuple[str, int | str]]
"""How often each row of each table came up. Counts add up in any order."""


class Series(NamedTuple):
    game: str
    levels: tuple[str, ...]
    """Each bot's level, or a label if it is an outside player."""
    seed: int
    variant: Variant | None = None
    paired: bool = False
    """For two bots: each even-numbered game is dealt again as the next, with their seats swapped."""


class OutsidePlayer(Protocol):
    """A player that is not one of the built-in levels."""

    def choose(self, view: View, names: Sequence[str]) -> Move: ...
    def finish(self, view: View, names: Sequence[str]) -> None: ...


Outsiders = Mapping[int, OutsidePlayer]
"""By their places in `Series.levels`."""
_NONE: Outsiders = {}


def seated(series: Series, number: int) -> list[int]:
    """The bot in each seat. They move round after each game."""
    return [(seat + number) % len(series.levels) for seat in range(len(series.levels))]


def names(series: Series, number: int) -> list[str]:
    return [f"Bot {bot + 1}" for bot in seated(series, number)]


def play(series: Series, number: int, outsiders: Outsiders = _NONE) -> PlainDealer:
    """One game, which depends only on the series and its number. Seat 0 goes first."""
    in_seat, called = seated(series, number), names(series, number)
    label = f"{series.seed}/{number // 2 if series.paired else number}"
    dealer = PlainDealer.start(GAMES[series.game], Setup(len(in_seat), 0, series.variant), Random(label))
    rngs = [Random(f"{label}/{seat}") for seat in range(len(in_seat))]
    while isinstance(dealer.need, Choose):
        seat = dealer.need.seat
        if outsider := outsiders.get(in_seat[seat]):
            dealer.play_legal(outsider.choose(dealer.view(seat), called))
        else:
            dealer.play_legal(bots.choose(series.levels[in_seat[seat]], dealer.view(seat), rngs[seat]))
    for bot, outsider in outsiders.items():
        outsider.finish(dealer.view(in_seat.index(bot)), called)
    return dealer


def counted(series: Series, number: int, dealer: PlainDealer) -> Counts:
    """What one finished game adds to the counts."""
    over = dealer.events[-1]
    counts: Counts = Counter(dealer.game.tally().tally(dealer.events))
    counts["turns", dealer.game.turn(dealer.state)] += 1
    counts["endings", str(over.word)] += 1
    counts["results", ("unfinished", "decided", "shared")[min(2, len(over.seats))]] += 1
    if len(over.seats) == 1:
        counts["wins", seated(series, number)[over.seats[0]]] += 1
        counts["seats", over.seats[0]] += 1
    return counts


def count(
    series: Series,
    numbers: range,
    outsiders: Outsiders = _NONE,
    watch: Callable[[int, PlainDealer], object] = lambda number, dealer: None,
) -> Counts:
    """`watch` is shown each finished game.

    A paired series also counts its `deals`, by how many quarters of one went to the first bot.
    """
    counts: Counts = Counter()
    quarters = []
    for number in numbers:
        dealer = play(series, number, outsiders)
        watch(number, dealer)
        game = counted(series, number, dealer)
        counts.update(game)
        quarters.append(1 + game["wins", 0] - game["wins", 1])
    if series.paired:
        counts.update(("deals", a + b) for a, b in zip(quarters[::2], quarters[1::2], strict=True))
    return counts


def report(series: Series, counts: Counts) -> dict[str, Any]:
    """The figures of at least one game. Rates are of the games that had one winner."""

    def table(name: str) -> dict[Any, int]:
        return {row: times for (of, row), times in sorted(counts.items(), key=str) if of == name}

    players, decided = range(len(series.levels)), counts["results", "decided"]
    wins = [counts["wins", bot] for bot in players]
    turns = Counter(dict(sorted(table("turns").items())))
    lengths = list(turns.elements())
    tables = GAMES[series.game].tally().TABLES
    return {
        "games": len(lengths),
        "wins": wins,
        "shared": counts["results", "shared"],
        "unfinished": counts["results", "unfinished"],
        "game": series.game,
        "bots": list(series.levels),
        "seed": series.seed,
        **rules_of(series),
        "win_rates": [_rate(won, decided) for won in wins],
        "wins_by_seat": [counts["seats", seat] for seat in players],
        "first_player": _rate(counts["seats", 0], decided),
        "turns": {
            "mean": round(sum(lengths) / len(lengths), 2),
            "min": lengths[0],
            "median": lengths[len(lengths) // 2],
            "max": lengths[-1],
        },
        "endings": table("endings"),
        "counts": {name: {row: counts[name, row] for row in rows} for name, rows in tables.items()},
    }


def rules_of(series: Series) -> dict[str, object]:
    """The rules that were played, as a report gives them."""
    variant = series.variant or Variant(series.game)
    return {"house_rules": list(variant.house_rules), "variant": variant.label}


def _rate(wins: int, games: int) -> dict[str, float] | None:
    """A share, with Wilson's 95% interval."""
    if not games:
        return None
    low, high = wilson(wins / games, games)
    return {"rate": round(wins / games, 4), "low": round(low, 4), "high": round(high, 4)}


def wilson(share: float, trials: float) -> tuple[float, float]:
    z = Z_95
    middle = (share * trials + z * z / 2) / (trials + z * z)
    reach = z * sqrt(share * (1 - share) * trials + z * z / 4) / (trials + z * z)
    return middle - reach if share > 0 else 0.0, middle + reach if share < 1 else 1.0
