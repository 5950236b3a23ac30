"""The public position of a game of Pokeruno."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.cards import ALL_CARDS, Cards
from engine.game import Seat
from engine.pokeruno.board import Effect, effects
from engine.seating import Seats


class PokerunoStep(NamedTuple):
    """Something still to do: order, board, shuffle, deal, play, draw, discard, give, skip, reset or over."""

    name: str
    seats: Seats = ()
    """Those who draw (once for each card), are given cards, miss a turn, or won."""
    number: int = 0


class State(NamedTuple):
    hands: tuple[int, ...]
    """How many cards each seat holds."""
    order: Seats
    """The turn order, leavers included; empty until it is flipped for."""
    separate_piles: bool
    steps: tuple[PokerunoStep, ...]
    left: Seats = ()
    turn: int = 0
    seat: Seat = 0
    """Whose turn it is, once `turn` is above 0."""
    board: Cards = ()
    """The top cards of the piles 0 to 4; empty until they are flipped for."""
    covered: Cards = ALL_CARDS
    """Face-up cards that are not showing. Before the shuffle, these are the deck to be."""
    deck: int = 0
    ran_out: bool = False
    """The deck has been empty, so this turn is the last."""
    score_skips_draw: bool = False
    stacked_full_house: bool = False

    def effects(self, cards_played: int = 1) -> Mapping[str, Effect]:
        """What each hand does at this table."""
        return effects(cards_played, self.score_skips_draw, self.stacked_full_house)

    @property
    def playing(self) -> Seats:
        """Those who have not left, in turn order."""
        return tuple(seat for seat in self.order or range(len(self.hands)) if seat not in self.left)
