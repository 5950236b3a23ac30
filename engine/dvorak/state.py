"""The public position of a game of Dvorak Poker."""

from typing import NamedTuple

from engine.cards import Card, Cards
from engine.dvorak.rules import Rules
from engine.dvorak.steps import Steps
from engine.game import Need, Over, Seat
from engine.seating import Seats

BANK_SIZE = 5
RIVER_SIZE = 5
MAX_TURNS = 1000
MAX_ACTIONS = 5
"""The most Actions in one turn, or in one player's part of a Showdown."""


class State(NamedTuple):
    hands: tuple[int, ...]
    """How many cards each seat holds."""
    banks: tuple[Cards, ...]
    aces: tuple[Cards, ...]
    """Each seat's set-aside cards. In the designer's deck they are aces."""
    order: Seats
    """The turn order, leavers included; empty until it is flipped for."""
    rules: Rules
    steps: Steps
    discards: Cards
    """Oldest first. Before the first shuffle, these are the deck to be."""
    need: Need = Over(())
    left: Seats = ()
    turn: int = 0
    seat: Seat = 0
    """Who is playing, once `turn` is above 0: in a Showdown, not always the one whose turn it is."""
    may_bank: int = 0
    may_act: int = 0
    """How many more cards they may bank, and how many more Actions they may play."""
    acted: int = 0
    deck: int = 0
    searched: bool = False
    """Someone has seen the deck since it was last shuffled."""
    river: Cards = ()
    acting: Cards = ()
    """The card whose Action is being carried out; then any card that it has fetched."""
    target: Seat | None = None
    """The target of the last card in `acting`, once it is chosen."""
    loose: Cards = ()
    """Cards that have been turned up, or are on their way into a hand."""
    misses: Seats = ()
    """Each seat, once for each turn that it is to miss."""
    declarer: Seat | None = None
    """Who declared the Showdown, if one is on."""
    to_play: Seats = ()
    """Those still to play in the Showdown, the one now playing first."""
    twos: bool = False
    """A lone pair of twos beats every other hand, until a Showdown ends."""

    @property
    def playing(self) -> Seats:
        """Those who have not left, in turn order."""
        return tuple(seat for seat in self.order or range(len(self.hands)) if seat not in self.left)

    @property
    def action(self) -> Card:
        """The card whose text applies now."""
        return self.acting[-1]

    @property
    def title(self) -> str:
        return self.rules.actions[self.acting[-1]].title
