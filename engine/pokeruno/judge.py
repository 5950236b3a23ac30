"""Is this play legal, and what may it claim?"""

from collections.abc import Collection, Mapping

from engine.cards import parse_cards
from engine.pokeruno.board import PILES, claims, misfit
from engine.pokeruno.notation import parse_play

QUESTION = ("the board, like '2s 2h 5d 5c Th'", "the cards played, in order, each with its pile, like '5h@5'")
FLAGS: Mapping[str, str] = {}


def judge(showing: str, play: str, options: Collection[str]) -> dict[str, object]:
    """Raises ValueError if the question cannot be read."""
    board = parse_cards(showing)
    if len(board) != PILES:
        raise ValueError(f"A board has five cards, not {len(board)}.")
    cards, piles = parse_play(board, play)
    if reason := misfit(board, cards, piles, "separate-piles" in options):
        return {"legal": False, "reason": reason}
    return {"legal": True, "claims": list(claims(board, cards, piles))}
