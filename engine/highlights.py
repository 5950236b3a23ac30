"""The moments of a game that are worth retelling: its best hand, its biggest theft and its hardest blow."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, get_args

from engine.cards import ALL_CARDS, HIDDEN, Cards
from engine.game import AnyGame, Event, Seat
from engine.hands import HANDS
from engine.incidents import Kind, incidents

Feat = Literal["hand", "theft", "loss", "burden"]
LEAST_BLOW = 3
"""In cards, lost or taken on through one play."""


class Highlight(NamedTuple):
    feat: Feat
    by: Seat
    on: Seat
    """The victim. For a hand, its holder."""
    size: int
    """A hand's place in `HANDS`, or a number of cards."""
    cards: Cards = ()
    strength: int = 0
    """Settles a tie in size."""

    @classmethod
    def from_plain(cls, fields: Sequence[Any], players: int) -> "Highlight":
        """From JSON. Raises ValueError or TypeError if the fields make no sense."""
        it = cls(*fields)
        numbers = all(type(number) is int for number in (it.by, it.on, it.size, it.strength, *it.cards))
        sized = 0 <= it.size < (len(HANDS) if it.feat == "hand" else math.inf)
        known = {it.by, it.on} <= {*range(players)} and {*it.cards} <= {HIDDEN, *ALL_CARDS}
        if not (it.feat in get_args(Feat) and numbers and sized and known):
            raise ValueError("no highlight")
        return it._replace(cards=tuple(it.cards))

    @property
    def merit(self) -> tuple[int, int]:
        return self.size, self.strength


def highlights(game: AnyGame, history: Sequence[Event]) -> tuple[Highlight, ...]:
    """The greatest of each feat, the earliest among equals.

    These are shared, so pass a spectator's history.
    """
    found = sorted([*_hands(history), *_blows(game, history)], key=lambda it: it.merit, reverse=True)
    return tuple({it.feat: it for it in reversed(found)}.values())


def _hands(history: Iterable[Event]) -> Iterator[Highlight]:
    """Those shown in a Showdown, and those made on Pokeruno's board."""
    for event in history:
        if event.kind in ("hand", "played") and event.seat is not None and event.word in HANDS[1:]:
            cards = event.cards if event.kind == "hand" else ()
            yield Highlight("hand", event.seat, event.seat, HANDS.index(event.word), cards, event.number or 0)


def _blows(game: AnyGame, history: Sequence[Event]) -> Iterator[Highlight]:
    sizes = Counter[tuple[int, Feat, Seat, Seat]]()
    for _, play, by, (kind, on, _, cards) in incidents(game, history):
        if on is not None and kind is Kind.THEFT:
            yield Highlight("theft", by, on, len(cards), cards, max(cards))
        elif on is not None and kind in (Kind.LOSS, Kind.BURDEN):
            sizes[play, "loss" if kind is Kind.LOSS else "burden", by, on] += len(cards)
    for (_, feat, by, on), size in sizes.items():
        if size >= LEAST_BLOW:
            yield Highlight(feat, by, on, size)
