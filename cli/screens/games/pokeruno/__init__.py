"""Pokeruno's face."""

from cli.screens.games.pokeruno.felt import draw_ending, draw_felt, felt_rows, gloss, in_lines
from cli.screens.games.pokeruno.pickers import picker
from engine.phrases import spoken
from engine.pokeruno.board import EFFECTS
from engine.pokeruno.words import effect_words

__all__ = ["PITCH", "PRIMER", "TIPS", "draw_ending", "draw_felt", "felt_rows", "gloss", "in_lines", "picker"]

PITCH = "Get rid of your cards by matching rank or suit, and make poker hands to slow the others. For 2 to 4."
PRIMER = (
    "Be the first with no cards. On your turn, put one card or two on the five piles: each must match "
    "the rank or suit of the card that it covers. If you play two, you draw one. A joker goes on anything.",
    "If the deck runs out, the fewest cards win.",
    "",
    "If your card helps the five piles make a poker hand, something happens:",
    *(
        f"  {spoken(hand).removeprefix('a '):17}{effect_words(hand)}"
        for hand in EFFECTS
        if hand != "high-card"
    ),
)
TIPS = (
    "Be first to run out of cards. Match a pile's rank or suit. Lit piles take your card.",
    "Make a poker hand of the five piles, and it helps you. Tab goes through your scoring plays.",
    "Two cards can make a better hand, but you then draw one. Nothing is final until you play.",
    "If the deck runs out, the fewest cards win. Stuck for a plan? h gives a hint.",
)
