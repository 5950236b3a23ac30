"""Is this play legal, and what may it claim?"""

from collections.abc import Collection, Mapping

from engine.cards import parse_cards
from engine.pokeruno.board import PILES, claims, effects, misfit
from engine.pokeruno.notation import effect_words, parse_play

QUESTION = ("the board, like '2s 2h 5d 5c Th'", "the cards played, in order, each with its pile, like '5h@5'")
FLAGS: Mapping[str, str] = {"effects": "also say what each claim would do"}


def judge(showing: str, play: str, options: Collection[str]) -> dict[str, object]:
    """A house rule that changes only what hands do would not show in the claims, so it adds the effects."""
    board = parse_cards(showing)
    if len(board) != PILES:
        raise ValueError(f"A board has five cards, not {len(board)}.")
    cards, piles = parse_play(board, play)
    if reason := misfit(board, cards, piles, "separate-piles" in options):
        return {"legal": False, "reason": str(reason)}
    hands = claims(board, cards, piles)
    answer: dict[str, object] = {"legal": True, "claims": list(hands)}
    changes = "score-skips-draw" in options, "stacked-full-house" in options
    if any(changes) or "effects" in options:
        answer["effects"] = [effect_words(effects(len(cards), *changes)[hand]).plain() for hand in hands]
    return answer
