"""Dvorak Poker's face."""

from cli.screens.games.dvorak.felt import draw_felt, felt_rows, gloss, in_lines
from cli.screens.games.dvorak.pickers import picker
from cli.screens.games.dvorak.showdown import draw_ending
from engine.cards import RANKS
from engine.dvorak.titles import action_text

__all__ = ["PITCH", "PRIMER", "TIPS", "draw_ending", "draw_felt", "felt_rows", "gloss", "in_lines", "picker"]

PITCH = "Build the best poker hand face up. Every card is also a trick to play on the others. For 2 to 8."
PRIMER = (
    "Build the best poker hand from your Bank (your five face-up cards) and the River (shared by all). "
    "Each turn you draw one; then you may bank one card, and play one for its Action.",
    "",
    "Once your Bank and the River hold five cards, you may begin a turn by declaring a Showdown. "
    "Everyone gets one last play, you first, and the best hand wins.",
    "",
    *(
        f"  {rank:5}  {action_text(4 * at).replace('any of the clubs', 'a card of its suit')}"
        for at, rank in enumerate((*RANKS[:8], "10", *RANKS[9:], "joker"))
    ),
)
TIPS = (
    "Your Bank is your poker hand. Each turn, bank one card (b) and play one for its Action (a).",
    "The River belongs to everyone: it counts with your Bank. A 6 adds to it.",
    "With five cards in Bank and River, you may declare a Showdown. The best hand wins the game.",
    "A Bank holds five: bank a sixth, and you choose which goes. h gives a hint.",
)
