"""Bots. Each gets a seat's view and a source of chance, and nothing else."""

from random import Random
from typing import Protocol

from engine.game import Move
from engine.parts import part
from engine.view import View

LEVELS = ("easy", "normal", "hard")


class _Bots(Protocol):
    """What a game's `bots` module offers."""

    def normal(self, view: View, rng: Random) -> Move: ...

    def hard(self, view: View, rng: Random) -> Move: ...


def choose(level: str, view: View, rng: Random) -> Move:
    """A legal move for a view that has a choice to make. The same view and seed give the same move."""
    if level == "easy":
        return rng.choice(view.moves())
    bots: _Bots = part(view.game, "bots")
    return {"normal": bots.normal, "hard": bots.hard}[level](view, rng)
