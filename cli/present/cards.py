"""Cards as words in a line of text."""

from collections.abc import Callable, Iterable

from cli.present.text import Span, Spans
from engine.cards import BLACK_JOKER, HIDDEN, RANKS, RED_JOKER, Card, colour

_SUITS = (("♣", "clubs"), ("♦", "diamonds"), ("♥", "hearts"), ("♠", "spades"))


def label(card: Card) -> Span:
    rank, suit, style = card_face(card)
    return Span(rank if card in (BLACK_JOKER, RED_JOKER, HIDDEN) else rank + suit, style)


def named(card: Card) -> Span:
    """A card's name in a sentence. It is the same as `label`, except that jokers are spelled out."""
    return Span(f"{colour(card)} joker", label(card).style) if card >= BLACK_JOKER else label(card)


def labels(cards: Iterable[Card], form: Callable[[Card], Span] = label) -> Spans:
    return [span for card in cards for span in (Span(" "), form(card))][1:]


def in_order(cards: Iterable[Card], by: str) -> list[Card]:
    """The cards in ascending order of `rank` or of `suit`, with jokers last."""
    return sorted(cards, key=lambda card: (card >= BLACK_JOKER, card % 4 if by == "suit" else 0, card))


def card_face(card: Card) -> tuple[str, str, str]:
    """The rank, the suit's symbol, and the style for both."""
    if card == HIDDEN:
        return "??", "", ""
    if card >= BLACK_JOKER:
        return ("RJ", "★", "hearts") if card == RED_JOKER else ("BJ", "★", "spades")
    return (RANKS[card // 4].replace("T", "10"), *_SUITS[card % 4])
