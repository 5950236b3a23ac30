"""Is this play legal, and what may it claim?"""

from collections.abc import Collection, Mapping

from engine.cards import name, parse_cards
from engine.pokeruno.board import PILES, claims, misfit
from engine.pokeruno.notation import effect_words, parse_play
from engine.pokeruno.rules import STANDARD, Rules
from engine.variants.model import Variant

QUESTION = ("the board, like '2s 2h 5d 5c Th'", "the cards played, in order, each with its pile, like '5h@5'")
FLAGS: Mapping[str, str] = {"effects": "also say what each claim would do"}


def judge(showing: str, play: str, flags: Collection[str], variant: Variant) -> dict[str, object]:
    """Judge a play. If the rules change what hands do, the answer also gives each claim's effect."""
    board = parse_cards(showing)
    if len(board) != PILES:
        raise ValueError(f"A board has five cards, not {len(board)}.")
    cards, piles = parse_play(board, play)
    if missing := [card for card in board + cards if card in variant.left_out]:
        raise ValueError(f"This variant leaves out {name(missing[0])}.")
    rules = Rules.of(variant)
    if reason := misfit(board, cards, piles, rules.separate_piles):
        return {"legal": False, "reason": str(reason)}
    hands = claims(board, cards, piles)
    answer: dict[str, object] = {"legal": True, "claims": list(hands)}
    if rules.after_two != STANDARD.after_two or variant.rewritten or "effects" in flags:
        answer["effects"] = [effect_words(rules.effects(len(cards))[hand]).plain() for hand in hands]
    return answer
