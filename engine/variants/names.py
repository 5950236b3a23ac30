"""How a variant names ranks and cards: `K`, `10`, `joker`, `Qh`, `red joker`."""

from engine.cards import ALL_CARDS, BLACK_JOKER, RED_JOKER, SUIT_NAMES, SUITS, Card, Cards, rank
from engine.variants.sentence import Slot

RANK_NAMES = (*map(str, range(2, 11)), "J", "Q", "K", "A", "joker")
"""By rank."""
CARD_NAMES = (*(name + suit for name in RANK_NAMES[:-1] for suit in SUITS), "black joker", "red joker")
"""By card."""

_ALSO = {"6": ["sixes"], "10": ["T"], "J": ["jack"], "Q": ["queen"], "K": ["king"], "A": ["ace"]}


def _spellings(card: Card) -> list[str]:
    if card in (BLACK_JOKER, RED_JOKER):
        return [CARD_NAMES[card]]
    name, letter, suit = RANK_NAMES[rank(card)], SUITS[card & 3], SUIT_NAMES[card & 3]
    ranks = [name, *_ALSO.get(name, [])]
    short = [it + letter for it in ranks if len(it) <= 2]  # "kings" must not be the King of spades.
    return [*short, *(form for it in ranks for form in (f"{it} {letter}", f"{it} of {suit}"))]


RANKS_AND_CARDS = Slot(
    "a rank or a card",
    {name: [name, *_ALSO.get(name, [])] for name in RANK_NAMES}
    | {CARD_NAMES[card]: _spellings(card) for card in ALL_CARDS},
)
RANK_OF = {CARD_NAMES[card]: RANK_NAMES[rank(card)] for card in ALL_CARDS}
"""The name of each card's rank, by the card's name."""


def cards_named(name: str) -> Cards:
    return tuple(card for card in ALL_CARDS if name in (CARD_NAMES[card], RANK_NAMES[rank(card)]))


def names_of(cards: Cards) -> list[str]:
    """The fewest names that cover just these cards."""
    whole = {name for name in RANK_NAMES if set(cards_named(name)) <= set(cards)}
    names = (CARD_NAMES[card] for card in sorted(cards))
    return list(dict.fromkeys(RANK_OF[name] if RANK_OF[name] in whole else name for name in names))
