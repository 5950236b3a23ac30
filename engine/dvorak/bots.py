"""Dvorak Poker's bots."""

from random import Random

from engine.dvorak.tactics import Judgement
from engine.game import Move
from engine.view import View


def normal(view: View, rng: Random) -> Move:
    """The move that rules of thumb rate highest."""
    assert view.seat is not None
    moves = view.moves()
    ratings = Judgement(view.state, view.seat, view.hand).rate(moves)
    best = max(ratings)
    return rng.choice([move for move, rating in zip(moves, ratings, strict=True) if rating == best])


hard = normal
