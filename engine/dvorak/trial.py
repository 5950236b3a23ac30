"""What a sentence may ask about the position, to say what it is worth. worth.py gives the answers."""

from collections.abc import Collection
from typing import Protocol

from engine.cards import Card, Cards
from engine.dvorak.steps import Place
from engine.game import Seat
from engine.seating import Seats


class Trial(Protocol):
    """One card as `seat` might play it now, at `target`. Each float is a gain for `seat`, in points."""

    seat: Seat
    target: Seat | None
    showdown: bool
    room: int
    """How many cards the player lacks for a poker hand, after the sentences so far."""
    miss_chance: float
    """The chance that the card last turned up for an "if" is not of the kind that it asks for."""

    @property
    def hand(self) -> Cards:
        """Without the card itself."""

    @property
    def last_play(self) -> bool: ...
    @property
    def can_search(self) -> bool: ...
    @property
    def can_draw(self) -> bool: ...
    @property
    def twos(self) -> bool: ...

    def seats(self, who: int) -> Seats:
        """Those whom a sentence names."""

    def reached(self, who: int) -> Seats:
        """Those whom it could name, with any target."""

    def held(self, seat: Seat) -> int: ...
    def bank(self, seat: Seat) -> Cards: ...
    def cards_in(self, place: Place) -> Cards: ...
    def has_lone_twos(self) -> bool: ...
    def wanted(self, kind: str) -> Collection[Card]: ...
    def sought(self, kind: str) -> Collection[Card]:
        """Those of the wanted cards that the deck may hold."""

    def spite(self, rival: Seat) -> float:
        """The gain for each card of a rival's hand that is put at risk."""

    def shift(self, cards: Cards, to: Place) -> float:
        """Known cards go to a place."""

    def rebanking(self, seat: Seat, bank: Cards) -> float:
        """A Bank becomes this."""

    def filling(self, seat: Seat, count: int) -> float:
        """A Bank gains unknown cards."""

    def thinning(self, seat: Seat, count: int) -> float:
        """A Bank loses its worst cards."""

    def flooding(self, count: int) -> float:
        """The River gains unknown cards."""

    def unsettling(self, rival: Seat) -> float:
        """A rival's poker hand changes in a way that cannot be foreseen."""

    def drawing(self, seat: Seat, count: int) -> float: ...
    def discarding(self, seat: Seat, count: int) -> float: ...
    def fetching(self, kind: str) -> float: ...
    def favouring_twos(self) -> float: ...
    def reversing(self) -> float: ...
    def another_action(self) -> float: ...
    def another_thing(self) -> float: ...
