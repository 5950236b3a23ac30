"""Sets of cards as integers, with one bit for each card."""

from collections.abc import Iterable

from engine.cards import Card

BITS = tuple(1 << card for card in range(54))
EVERY_CARD = (1 << 54) - 1
JOKERS = 0b11 << 52
RANK_MASKS = (*(0b1111 << 4 * rank for rank in range(13)), JOKERS)
SUIT_MASKS = tuple(sum(BITS[suit:52:4]) for suit in range(4))


def mask(cards: Iterable[Card]) -> int:
    return sum(map(BITS.__getitem__, cards))
