"""The 54 cards. A card is a small integer: four times its rank's index, plus its suit's."""

from collections.abc import Iterable

Card = int
Cards = tuple[Card, ...]

RANKS = "23456789TJQKA"
SUITS = "cdhs"
BLACK_JOKER = 52
RED_JOKER = 53
ALL_CARDS: Cards = tuple(range(54))
HIDDEN = -1
"""Stands for a card that the viewer may not see."""

NAMES = (*(rank + suit for rank in RANKS for suit in SUITS), "BJ", "RJ")


def name(card: Card) -> str:
    return "??" if card == HIDDEN else NAMES[card]


def names(cards: Iterable[Card]) -> str:
    return " ".join(map(name, cards))
