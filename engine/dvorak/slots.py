"""The gaps in Dvorak Poker's sentences. The first spelling of each value is signed, and must never change."""

from collections.abc import Callable
from typing import Annotated

from engine.cards import ALL_CARDS
from engine.dvorak.kinds import ANY, KINDS, noun, one, plural_ending, predicate
from engine.dvorak.steps import (
    ANY_BANK,
    BANK,
    DISCARDS,
    EVERYONE,
    HAND,
    NEXT,
    NEXT_BANK,
    NEXT_HAND,
    OTHERS,
    RIVER,
    TARGET,
    THEIR_BANK,
    THEIR_HAND,
    Place,
)
from engine.variants.sentence import NUMBER, Slot

ALL = len(ALL_CARDS)
"""The count that means "all". It works because a sentence takes no more cards than there are."""

_TARGET = ["target player", "the target player", "target", "the target", "your target", "target opponent"]
_NEXT = ["the next player", "next player"]
_PLAYERS = {
    TARGET: _TARGET,
    EVERYONE: ["each player", "every player", "all players", "everyone", "everybody"],
    OTHERS: [
        *("each other player", "every other player", "all other players", "the other players"),
        *("everyone else", "everybody else", "each opponent"),
    ],
    NEXT: _NEXT,
}
_PLACES = {
    HAND: ["your hand", "my hand", "your own hand"],
    BANK: ["your Bank", "my Bank", "your own Bank"],
    ANY_BANK: ["any Bank", "any player's Bank", "anyone's Bank", "the Banks"],
    THEIR_BANK: [*(f"{it}'s Bank" for it in _TARGET), "their Bank"],
    THEIR_HAND: [*(f"{it}'s hand" for it in _TARGET), "their hand"],
    NEXT_BANK: [f"{it}'s Bank" for it in _NEXT],
    NEXT_HAND: [f"{it}'s hand" for it in _NEXT],
    RIVER: ["the River", "River"],
    DISCARDS: ["the discards", "discards", "the discard pile", "discard pile"],
}
_SHORT = {
    **{word: [f"{at}s"] for at, word in enumerate(("two", "three", "four", "five"), 2)},
    **{word: [f"{at}s"] for at, word in enumerate(("seven", "eight", "nine", "ten"), 7)},
    "six": ["6s", "sixes"],
    "Jack": ["J"],
    "Queen": ["Q"],
    "King": ["K"],
    "ace": ["A"],
    "face": ["picture", "court"],
}


def _kinds(label: str, written: Callable[[str], str], articles: tuple[str, ...], kinds: list[str]) -> Slot:
    """Any kind may be given with the word "card" or without it."""

    def spellings(kind: str) -> list[str]:
        bare = [f"{name} {card}" for name in (kind, *_SHORT.get(kind, ())) for card in ("card", "")]
        return [
            written(kind),
            *(f"{article} {it}".strip() for article in articles for it in bare if it != " "),
        ]

    return Slot(label, {kind: spellings(kind) for kind in kinds})


_NAMED = [kind for kind in KINDS if kind != ANY]

Who = Annotated[int, Slot("WHO", _PLAYERS)]
Rival = Annotated[int, Slot("RIVAL", {who: it for who, it in _PLAYERS.items() if who != EVERYONE})]
Amount = Annotated[int, Slot("COUNT", {**NUMBER.values, ALL: ("all", "all the", "every")}, counts=True)]
Pile = Annotated[str, Slot("PILE", {"hand": "hand", "bank": "Bank"})]
Source = Annotated[
    Place, Slot("SOURCE", {at: it for at, it in _PLACES.items() if at not in (THEIR_HAND, NEXT_HAND)})
]
Destination = Annotated[Place, Slot("PLACE", {at: it for at, it in _PLACES.items() if at != ANY_BANK})]
Counted = Annotated[str, _kinds("KIND cards", lambda it: f"{noun(it)}({plural_ending(it)})", ("",), [*KINDS])]
Plural = Annotated[str, _kinds("KIND cards", lambda it: noun(it) + plural_ending(it), ("",), [*KINDS])]
Single = Annotated[str, _kinds("a KIND card", one, ("a", "any"), [*KINDS])]
Predicate = Annotated[str, _kinds("KIND", predicate, ("", "a"), _NAMED)]
