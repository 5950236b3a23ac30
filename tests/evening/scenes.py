"""What scripted evenings share."""

import functools
import inspect

from p2p.client.commands import Rematch
from tests.support.room import run_in_room


def scene(test):
    """Makes a test of an async function whose first parameter is the room."""

    @functools.wraps(test)
    def run_it(**parameters):
        run_in_room(functools.partial(test, **parameters))

    signature = inspect.signature(test)
    run_it.__signature__ = signature.replace(parameters=list(signature.parameters.values())[1:])
    return run_it


def games(laptop):
    return laptop.now.lobby.match_games if laptop.now.lobby else 0


def scores(*laptops):
    return [{row for row in it.now.lobby.score if row[1]} for it in laptops]


def choosing(laptop):
    return laptop.now.game and laptop.now.game.is_choosing


async def between_games(room, laptops, after=1):
    await room.until(lambda: all(games(it) == after - 1 and choosing(it) for it in laptops))
    for laptop in laptops:
        laptop.rematches = False
    await room.until(lambda: all(games(it) == after and it.now.game.closed for it in laptops))


def go_on(laptops):
    for laptop in laptops:
        laptop.rematches = True
        laptop.send(Rematch())
