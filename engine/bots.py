"""Bots. Each gets a seat's view and a source of chance, and nothing else."""

from random import Random

from engine.game import Move
from engine.view import View

LEVELS = ("easy", "normal", "hard")


def choose(level: str, view: View, rng: Random) -> Move:
    """A legal move for a view that has a choice to make. The same view and seed give the same move."""
    if level == "easy":
        return rng.choice(view.moves())
    bots = view.game.bots()
    return {"normal": bots.normal, "hard": bots.hard}[level](view, rng)
