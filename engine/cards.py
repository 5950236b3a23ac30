"""The 54 cards. A card is a small integer: four times its rank's index, plus its suit's."""

import re
from collections.abc import Iterable
from unicodedata import normalize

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
TWO, THREE, FOUR, FIVE, SIX, SEVEN, EIGHT, NINE, TEN, JACK, QUEEN, KING, ACE, JOKER = range(14)
SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")
COLOURS = ("black", "red")

_SYMBOLS = str.maketrans("\u2663\u2666\u2665\u2660\u2667\u2662\u2661\u2664", SUITS * 2, "\ufe0e\ufe0f\ufeff")
_BY_NAME = {text.lower(): card for card, text in enumerate(NAMES)}
_SPELLING = re.compile(r"(?:10|[2-9tjqka])[cdhs]|[br]j")


def rank(card: Card) -> int:
    """From TWO to ACE; both jokers give JOKER."""
    return card >> 2


def suit(card: Card) -> int | None:
    """An index into SUITS; None for a joker."""
    return None if card >= BLACK_JOKER else card & 3


def is_joker(card: Card) -> bool:
    return card >= BLACK_JOKER


def colour(card: Card) -> str:
    return "red" if card == RED_JOKER or suit(card) in (1, 2) else "black"


def without(cards: Cards, gone: Cards) -> Cards:
    return tuple([card for card in cards if card not in gone])


def name(card: Card) -> str:
    return "??" if card == HIDDEN else NAMES[card]


def names(cards: Iterable[Card]) -> str:
    return " ".join(map(name, cards))


def spelled(cards: Iterable[Card]) -> list[str]:
    return [name(card) for card in cards]


def plain_spelling(text: str) -> str:
    """Typed text in lower case, with letters for suit symbols and single spaces for commas and gaps."""
    text = " ".join(re.sub("[,;]", " ", normalize("NFKC", text).translate(_SYMBOLS).lower()).split())
    return re.sub(r"\b(b)lack[ -]?joker|\b(r)ed[ -]?joker", r"\1\2j", text)


def parse_cards(text: str) -> Cards:
    """Cards as people type them: `10h`, `TH, js`, `AsKs`, suit symbols. Raises ValueError, saying why."""
    cards: list[Card] = []
    for word in plain_spelling(text).split():
        if _SPELLING.sub("", word):
            shown = "".join(letter if letter.isprintable() else "?" for letter in word[:20])
            raise ValueError(f"'{shown}' is not a card. Write cards like As, 10h, 7d, 2c, BJ or RJ.")
        for spelling in _SPELLING.findall(word):
            card = _BY_NAME[spelling.replace("10", "t")]
            if card in cards:
                raise ValueError(f"There is only one {name(card)}.")
            cards.append(card)
    return tuple(cards)
