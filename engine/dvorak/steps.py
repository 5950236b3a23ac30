"""The steps that a turn and a card's sentences come down to. They are plain data; game.py runs them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engine.cards import Cards
from engine.game import Seat

YOU, TARGET, EVERYONE, OTHERS, NEXT = range(-1, -6, -1)
"""Whom a sentence names. A step has one of these for a seat until it reaches the head of the queue."""


class Place(NamedTuple):
    pile: str
    whose: int = YOU

    @property
    def in_step(self) -> "Place":
        """This place as a step names it. The other player is always TARGET, which means the step's seat."""
        return self._replace(whose=TARGET) if self.whose == NEXT else self


NOWHERE = Place("")
HAND, THEIR_HAND = Place("hand"), Place("hand", TARGET)
BANK, THEIR_BANK, ANY_BANK = Place("bank"), Place("bank", TARGET), Place("bank", EVERYONE)
NEXT_HAND, NEXT_BANK = Place("hand", NEXT), Place("bank", NEXT)
RIVER, DISCARDS, ASIDE = Place("river"), Place("discards"), Place("aside")
IN_PLAY = Place("action")
"""Where a card goes when it is fetched for its Action."""
PILE_NAMES = {"hand": "hand", "bank": "Bank", "river": "the River", "discards": "the discards"}


class DvorakStep(NamedTuple):
    """Something still to do. Its name is a key of `game.STEPS`."""

    name: str
    seat: Seat = YOU
    """Whom it concerns, and so the owner of THEIR_HAND and THEIR_BANK. It lapses if they leave."""
    number: int = 0
    cards: Cards = ()
    """The cards that this step handles. Each loose card is listed by the step that will place it."""
    kind: str = ""
    """Which cards it applies to, as kinds.py names them."""
    source: Place = NOWHERE
    to: Place = NOWHERE
    then: tuple["DvorakStep", ...] = ()
    """Steps that wait for its outcome."""


Steps = tuple[DvorakStep, ...]


def all_of(steps: Iterable[DvorakStep]) -> Iterator[DvorakStep]:
    """These steps, and all that may follow from them."""
    for step in steps:
        yield step
        yield from all_of(step.then)
