"""Bots play many games on the plain dealer, and what happens is counted."""

from collections import Counter
from math import sqrt
from random import Random
from typing import Any, NamedTuple

from engine import bots
from engine.game import Choose, Setup
from engine.games import GAMES
from engine.plain import PlainDealer

Counts = Counter[tuple[str, int | str]]
"""How often each row of each table came up. Counts add up in any order."""


class Series(NamedTuple):
    game: str
    levels: tuple[str, ...]
    seed: int
    house_rules: tuple[str, ...] = ()


def play(series: Series, number: int) -> PlainDealer:
    """One game, which depends only on the series and its number. Seat 0 goes first; the bots rotate."""
    players, label = len(series.levels), f"{series.seed}/{number}"
    dealer = PlainDealer.start(GAMES[series.game], Setup(players, 0, series.house_rules), Random(label))
    rngs = [Random(f"{label}/{seat}") for seat in range(players)]
    while isinstance(dealer.need, Choose):
        seat = dealer.need.seat
        level = series.levels[(seat + number) % players]
        dealer.play_legal(bots.choose(level, dealer.view(seat), rngs[seat]))
    return dealer


def count(series: Series, numbers: range) -> Counts:
    counts: Counts = Counter()
    for number in numbers:
        dealer = play(series, number)
        over = dealer.events[-1]
        counts.update(dealer.game.tally().tally(dealer.events))
        counts["turns", dealer.game.turn(dealer.state)] += 1
        counts["endings", str(over.word)] += 1
        counts["results", ("unfinished", "decided", "shared")[min(2, len(over.seats))]] += 1
        if len(over.seats) == 1:
            counts["wins", (over.seats[0] + number) % len(series.levels)] += 1
            counts["seats", over.seats[0]] += 1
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
        "house_rules": list(series.house_rules),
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


def _rate(wins: int, games: int) -> dict[str, float] | None:
    """A share, with Wilson's 95% interval."""
    if not games:
        return None
    z = 1.96
    middle = (wins + z * z / 2) / (games + z * z)
    reach = z * sqrt(wins * (games - wins) / games + z * z / 4) / (games + z * z)
    return {
        "rate": round(wins / games, 4),
        "low": abs(round(middle - reach, 4)),
        "high": round(middle + reach, 4),
    }
