"""The public position of a game of Pokeruno."""

from math import comb
from typing import NamedTuple

from engine.cards import Cards
from engine.game import Seat
from engine.pokeruno.rules import Effects, Rules
from engine.seating import Seats

MAX_WAYS = 300
"""In a variant, cards that could be picked from a hand in more ways than this are picked one at a time."""


class PokerunoStep(NamedTuple):
    """Something still to do.

    Setting up: order, board, shuffle, deal. Then: play, draw, discard, give, reset, reshuffle, skip and over.
    """

    name: str
    seats: Seats = ()
    """Those who draw (once for each card), are given cards, miss a turn, or won."""
    number: int = 0
    """How many cards are still to be discarded or given, or the pile at which a reset goes on."""


class State(NamedTuple):
    hands: tuple[int, ...]
    """How many cards each seat holds."""
    order: Seats
    """The turn order, leavers included; empty until it is flipped for."""
    rules: Rules
    steps: tuple[PokerunoStep, ...]
    left: Seats = ()
    turn: int = 0
    seat: Seat = 0
    """Whose turn it is, once `turn` is above 0."""
    board: Cards = ()
    """The top cards of the piles 0 to 4; empty until they are flipped for."""
    covered: Cards = ()
    """Face-up cards that are not showing. Before the shuffle, these are the deck to be."""
    deck: int = 0
    ran_out: bool = False
    """The deck has been empty, so this turn is the last."""
    reshuffled: int = 0
    """How many times the deck has been made again."""

    def effects(self, cards_played: int = 1) -> Effects:
        """What each hand does at this table."""
        return self.rules.effects(cards_played)

    @property
    def reshuffles_left(self) -> int:
        return self.rules.reshuffles - self.reshuffled

    @property
    def last_deck(self) -> bool:
        """Whether the game ends when this deck runs out."""
        return not self.reshuffles_left

    @property
    def at_once(self) -> int:
        """How many cards the pending discard or gift takes in one choice."""
        count = self.steps[0].number
        if not self.rules.variant.changes_play:
            return count
        held = self.hands[self.seat]
        return count if sum(comb(held, size) for size in range(1, count + 1)) <= MAX_WAYS else 1

    @property
    def playing(self) -> Seats:
        """Those who have not left, in turn order."""
        return tuple(seat for seat in self.order or range(len(self.hands)) if seat not in self.left)
