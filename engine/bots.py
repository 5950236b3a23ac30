"""Bots. Each gets a seat's view and a source of chance, and nothing else."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from engine.game import Move
from engine.phrases import percent
from engine.view import View

LEVELS = ("easy", "normal", "hard", "expert")
PATIENCE = 40
"""After this many turns each, `expert` plays like `normal`, which sees to it that the game ends."""


class Hint(NamedTuple):
    move: Move
    why: str
    """What the move gains or avoids, and the chance of winning with it."""


def choose(level: str, view: View, rng: Random) -> Move:
    """A legal move for a view that has a choice to make. The same view and seed give the same move."""
    if level == "easy":
        return rng.choice(view.moves())
    game, bots = view.game, view.game.bots()
    if level == "expert" and game.turn(view.state) <= PATIENCE * len(game.sizes(view.state)[1]):
        return game.analyst().choose(view, rng)
    return (bots.hard if level == "hard" else bots.normal)(view, rng)


def hint(view: View, names: Sequence[str]) -> Hint:
    """What `expert` would do, and why."""
    analyst = view.game.analyst()
    move = analyst.choose(view, Random(len(view.history)))
    return Hint(
        move, f"{analyst.reason(view, move, names)} Your chance: {percent(analyst.rate(view)[move])}."
    )
