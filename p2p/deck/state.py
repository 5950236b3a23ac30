"""The public state of a game on the secret deck, and the shape of one step's work on it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from engine.cards import HIDDEN, Card, Cards
from engine.game import DECK, AnyGame, Event, Move, Pile, Seat
from p2p.deck.cipher import Ciphers
from p2p.deck.group import Point, total
from p2p.deck.shuffle import Shuffled
from p2p.deck.task_name import TaskName
from p2p.deck.transcript import Context, Prover

T = TypeVar("T")
ShuffleList = tuple[Shuffled, "ShuffleList"] | None
"""Shuffles, newest first, in a list whose tail every later state shares."""


class LoggedEvent(NamedTuple):
    """An event. Private cards are HIDDEN, and `copies` has them under each key that may open them."""

    event: Event
    copies: tuple[tuple[Seat, Ciphers], ...] = ()


def hidden(count: int) -> Cards:
    return (HIDDEN,) * count


@dataclass(frozen=True, eq=False, repr=False)
class DeckState:
    game: AnyGame
    game_state: Any
    staying: tuple[Seat, ...]
    hands: tuple[Ciphers, ...]
    """Each under its owner's key."""
    deck: Ciphers = ()
    """Under the joint key, top first."""
    unseen: frozenset[Card] = frozenset()
    """The cards that are in the deck or in some hand."""
    searched: bool = False
    """Shares of the deck have been published, so no more may be until it is shuffled."""
    seals: Mapping[Seat, bytes] = field(default_factory=dict)
    keys: Mapping[Seat, Point] = field(default_factory=dict)
    coins: Mapping[Seat, bytes] = field(default_factory=dict)
    keyed_at: int = 0
    """The number of drops when the keys were committed to."""
    flips: int = 0
    shuffles: ShuffleList = None

    @cached_property
    def joint_key(self) -> Point:
        return total(self.keys[seat] for seat in self.staying)

    def pile(self, pile: Pile) -> Ciphers:
        return self.deck if pile == DECK else self.hands[pile]

    def key_of(self, pile: Pile) -> Point:
        return self.joint_key if pile == DECK else self.keys[pile]

    def with_pile(self, pile: Pile, cards: Ciphers) -> "DeckState":
        if pile == DECK:
            return replace(self, deck=cards)
        return replace(self, hands=(*self.hands[:pile], cards, *self.hands[pile + 1 :]))

    def with_face_up(self, cards: Cards) -> "DeckState":
        return replace(self, unseen=self.unseen.difference(cards))

    def after(self, result: tuple[Any, Sequence[Event]], *events: LoggedEvent) -> "Continuation":
        """The game has moved on; the dealer's own events come before the game's."""
        game_state, own = result
        return Continuation(replace(self, game_state=game_state), (*events, *map(LoggedEvent, own)))

    def dealt(self, outcome: tuple[int, ...] = (), *events: LoggedEvent) -> "Continuation":
        return self.after(self.game.dealt(self.game_state, outcome), *events)


class Continuation(NamedTuple):
    """What follows a step: a further task of the same operation, or else the state for the game's next need.

    A task's state stays as it was when its operation began, so that a drop can abandon the operation.
    """

    then: "DeckState | Task[Any]"
    events: tuple[LoggedEvent, ...] = ()


@dataclass(frozen=True, slots=True)
class Checked(Generic[T]):
    """What one sound entry contributed."""

    value: T
    proofs: tuple[str, ...] = ()
    shuffle: Shuffled | None = None
    """A shuffle whose order its author's seed must account for."""


@dataclass(frozen=True, eq=False, repr=False)
class Task(ABC, Generic[T]):
    """One step: who writes it, how to write it, how to check it, and what follows."""

    name: ClassVar[TaskName]
    state: DeckState

    @property
    def writers(self) -> tuple[Seat, ...]:
        return self.state.staying

    @abstractmethod
    def write(self, me: Prover, move: Move | None) -> object:
        """A writer's payload. Only a choice takes a move."""

    @abstractmethod
    def check(self, at: Context, payload: object) -> Checked[T]:
        """Raises ProtocolError, saying what the entry did wrong."""

    @abstractmethod
    def finish(self, values: Mapping[Seat, T]) -> Continuation: ...
