"""Pokeruno's bots."""

from random import Random

from engine.cards import Cards, is_joker, rank, suit
from engine.game import Move
from engine.pokeruno.board import EFFECTS
from engine.pokeruno.game import wins
from engine.view import View

# What a hand gains at once, in cards. A gift counts twice, and a missed turn is worth about one card.
GAINS = {
    hand: effect.discard + 2 * effect.give + effect.other_draws + effect.skip
    for hand, effect in EFFECTS.items()
}
_WIN = 100


def normal(view: View, rng: Random) -> Move:
    """The best immediate gain, keeping jokers when that costs nothing; it sheds all that it may."""
    moves = view.moves()
    if moves[0].kind == "play":
        scores = [(_gain(move, len(view.hand)), -sum(map(is_joker, move.cards))) for move in moves]
    else:
        scores = [(len(move.cards), -_use(move.cards, view.hand)) for move in moves]
    best = max(scores)
    return rng.choice([move for move, score in zip(moves, scores, strict=True) if score == best])


hard = normal


def _gain(move: Move, held: int) -> int:
    """One card or two, the hand ends one smaller."""
    claim = str(move.args[-1])
    return _WIN if wins(held - len(move.cards), claim) else GAINS[claim]


def _use(cards: Cards, hand: Cards) -> int:
    """Jokers are worth keeping, and then cards that go with others in the hand."""
    return sum(
        20 if is_joker(card) else 2 * (rank(card) == rank(other)) + (suit(card) == suit(other))
        for card in cards
        for other in hand
    )
