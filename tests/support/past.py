"""Past games, made by hand."""

import time
from dataclasses import replace
from pathlib import Path

from p2p.audit.match import GameResult, Stamp
from p2p.log.terms import Player
from p2p.store.games import PastGame
from p2p.store.index import read_index
from tests.support.sitting import fixed

FRIDAY = time.mktime((2020, 1, 3, 22, 0, 0, 0, 0, -1))
HOUR = 3600


def past_games():
    """Those played here, newest first."""
    return read_index().played


def game(hour, *winners, players=("Ann", "Bob", "Cat"), people=(), number=None, **changes):
    """A finished game, some hours into Friday night. With a `number`, it is part of a match to two wins.

    `people` says whose keys the players have, if their names do not. A player called Bot is one.
    """
    keys = [fixed(name) for name in people or players]
    result = GameResult(
        fixed(hour),
        number and Stamp(b"tttttt", 1, number, 2),
        tuple(Player(key, name, b"", name == "Bot") for key, name in zip(keys, players, strict=True)),
        tuple(map(players.index, winners)),
        changes.pop("final", "outcome" not in changes),
        changes.pop("disputed", False),
    )
    when = FRIDAY + hour * HOUR
    past = PastGame(result, keys[0], Path(f"{hour}.log"), "pokeruno", b"t" * 16, "The den", when, 1000 + hour)
    return replace(past, **{"outcome": "finished", "settled": True, **changes})


def an_evening():
    """Newest first, with a game of the week before and some practice on the morning after."""
    return [
        game(12, "Bot", players=("Ann", "Bot")),
        game(4, "Ann", game="dvorak", final=False),
        game(3, "Bob", players=("Bob", "Cat"), presence="watched", key=b""),
        game(2, "Ann", number=3),
        game(1, "Bob", number=2),
        game(0, "Ann", number=1),
        game(-7 * 24, "Bob"),
    ]
