"""Entries of the index, made by hand."""

import time
from dataclasses import replace
from pathlib import Path

from p2p.store.games import PastGame
from tests.support.sitting import fixed

FRIDAY = time.mktime((2020, 1, 3, 22, 0, 0, 0, 0, -1))
HOUR = 3600


def game(hour, *winners, players=("Ann", "Bob", "Cat"), number=None, **changes):
    """A finished game, some hours into Friday night. With a `number`, it is part of a match to two wins."""
    log, when = Path(f"{hour}.log"), FRIDAY + hour * HOUR
    entry = PastGame(
        *(fixed(hour), fixed(players[0]), log, "pokeruno", players, players[0], when, b"t" * 16, "The den"),
        *("finished", winners),
        settled=True,
        final=True,
        player_keys=tuple(map(fixed, players)),
        stamp=number and (b"friday", 1, number, 2),
    )
    return replace(entry, **changes)


def an_evening():
    """Newest first, with a game of the week before and some practice on the morning after."""
    return [
        game(12, "Bot", players=("Ann", "Bot"), bots=("Bot",), offline=True),
        game(4, "Ann", game="dvorak", final=False),
        game(3, "Bob", players=("Bob", "Cat"), role="watched", me="", key=b""),
        game(2, "Ann", number=3),
        game(1, "Bob", number=2),
        game(0, "Ann", number=1),
        game(-7 * 24, "Bob"),
    ]
