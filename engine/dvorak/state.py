"""The public position of a game of Dvorak Poker."""

from typing import NamedTuple

from engine.cards import ALL_CARDS, Card, Cards
from engine.game import Need, Over, Seat
from engine.seating import Seats

HAND_SIZE = 5
BANK_SIZE = 5
RIVER_SIZE = 5
MAX_TURNS = 1000


class DvorakStep(NamedTuple):
    """Something still to do. Its name is a key of `game.STEPS`."""

    name: str
    seat: Seat = 0
    """Whom it concerns. It lapses if they leave."""
    cards: Cards = ()
    number: int = 0
    colour: str = ""


class State(NamedTuple):
    hands: tuple[int, ...]
    """How many cards each seat holds."""
    banks: tuple[Cards, ...]
    aces: tuple[Cards, ...]
    """Each seat's set-aside aces."""
    order: Seats
    """The turn order, leavers included; empty until it is flipped for."""
    seven_matches_bank: bool
    steps: tuple[DvorakStep, ...]
    need: Need = Over(())
    left: Seats = ()
    turn: int = 0
    seat: Seat = 0
    """Who is playing, once `turn` is above 0: in a Showdown, not always the one whose turn it is."""
    may_bank: bool = False
    may_act: bool = False
    deck: int = 0
    searched: bool = False
    """Someone has seen the deck since it was last shuffled."""
    river: Cards = ()
    discards: Cards = ALL_CARDS
    """Oldest first. Before the first shuffle, these are the deck to be."""
    acting: Cards = ()
    """The card whose Action is being carried out; after a joker, the card that it fetched."""
    loose: Cards = ()
    """Cards that have been turned up, or are on their way into a hand."""
    declarer: Seat | None = None
    """Who declared the Showdown, if one is on."""
    to_play: Seats = ()
    """Those still to play in the Showdown, the one now playing first."""
    twos: bool = False
    """A 2 has been played in this Showdown."""
    locked_banks: bool = False

    @property
    def playing(self) -> Seats:
        """Those who have not left, in turn order."""
        return tuple(seat for seat in self.order or range(len(self.hands)) if seat not in self.left)

    @property
    def action(self) -> Card:
        """The card whose text applies now."""
        return self.acting[-1]
