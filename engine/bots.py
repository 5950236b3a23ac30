"""Bots. Each gets a seat's view and a source of chance, and nothing else."""

from random import Random
from typing import NamedTuple

from engine.game import Move
from engine.view import View
from engine.words import Phrase

LEVELS = ("easy", "normal", "hard", "expert")
PATIENCE = 40
"""After this many turns each, `expert` plays like `normal`, which sees to it that the game ends."""
NO_EVALUATOR = "The hard bot would play this. Chances of winning are not known under these rules."


class Hint(NamedTuple):
    move: Move
    why: Phrase
    """What the move gains or avoids, and the chance of winning with it."""


def choose(level: str, view: View, rng: Random) -> Move:
    """A legal move for a view that has a choice to make. The same view and seed give the same move."""
    if level == "easy":
        return rng.choice(view.moves())
    game, bots = view.game, view.game.bots()
    analyst = view.analyst() if level == "expert" else None
    if analyst and game.turn(view.state) <= PATIENCE * len(game.sizes(view.state)[1]):
        return analyst.choose(view, rng)
    return (bots.normal if level == "normal" or analyst else bots.hard)(view, rng)


def hint(view: View) -> Hint:
    """What `expert` would do, and why."""
    analyst, rng = view.analyst(), Random(len(view.history))
    return Hint(*analyst.hint(view, rng)) if analyst else Hint(view.game.bots().hard(view, rng), NO_EVALUATOR)
