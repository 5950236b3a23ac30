"""What every game offers to dealers, bots and screens.

A game is immutable public state: face-up cards and the sizes of the hidden piles. It says what it needs
next, a player's choice or an operation on the hidden piles, and a dealer sees to it.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple, Protocol, TypeVar

from engine.cards import Card, Cards
from engine.figures import Figure, Observed
from engine.measure import Measure
from engine.variants.model import Schema, Variant
from engine.words import Phrase

Seat = int
Pile = int
"""A hidden pile: a seat's number for its hand, or DECK."""
DECK: Pile = -1


@dataclass(frozen=True, slots=True)
class Setup:
    players: int
    first: Seat | None = None
    """With a first player named, turns go in seat order from there; otherwise the order is flipped for."""
    variant: Variant | None = None
    """None for the standard game with no house rule."""


class Move(NamedTuple):
    kind: str
    cards: Cards = ()
    """Exactly the cards that this move takes out of the hidden pile `Choose.source`, in order."""
    args: tuple[int | str, ...] = ()
    """All else that it names: piles, seats, face-up cards, a claim. Always public."""

    @property
    def numbers(self) -> tuple[int, ...]:
        """The piles, seats or face-up cards among `args`."""
        return tuple([arg for arg in self.args if isinstance(arg, int)])


class Event(NamedTuple):
    """Something that happened. Each game lists its kinds; these are common to all.

    From every game:
        turn      `seat` begins turn `number`, counted from 1
        over      the game ends; `seats` won, and `word` says how
    From both dealers:
        shuffled  the deck of `number` cards was shuffled, after `cards` went into it
        drew      `seat` drew `cards`
        looked    `seat` looked at the pile `other`, which holds `cards`
        passed    `seat` moved `cards` unseen from the pile `other` to the pile `number`
    From the signed log alone:
        mixed     `seat` shuffled the deck of `number` cards, and its proof was checked
        dropped   `seat` left the table; `word` is resigned, cheated or silent
        opened    `seat` revealed its seed, and ended holding `cards`
    """

    kind: str
    seat: Seat | None = None
    cards: Cards = ()
    other: int | None = None
    number: int | None = None
    word: str | None = None
    seats: tuple[Seat, ...] = ()
    replaced: Cards = ()
    """Face-up cards that were covered or put out."""
    piles: tuple[int, ...] = ()
    """Face-up places that `cards` went to."""
    audience: tuple[Seat, ...] | None = None
    """The seats that may see `cards`; None for everyone."""
    title: str = ""
    """What these rules call the card that is played."""
    action: str = ""
    """That card's text, if a variant has rewritten the card."""


@dataclass(frozen=True, slots=True)
class Choose:
    """`seat` makes a move. Unless `source` is its own hand, the dealer first shows it that pile."""

    seat: Seat
    ask: str
    source: Pile
    unseen_to: Pile | None = None
    """Where the move's cards go face down (for the deck: under it, in order). None lays them face up."""


@dataclass(frozen=True, slots=True)
class Flip:
    """The joint coin puts range(count) in an order, which is the outcome. Only for setting up."""

    count: int


@dataclass(frozen=True, slots=True)
class Shuffle:
    """Face-up cards go into the deck, which starts out empty, and it is shuffled. Follows every search."""

    add: Cards = ()


@dataclass(frozen=True, slots=True)
class Deal:
    """The top cards go to these seats, one each, in order. The deck must hold enough."""

    seats: tuple[Seat, ...]


@dataclass(frozen=True, slots=True)
class TurnUp:
    """The top cards leave the deck, which must hold enough. They are the outcome."""

    count: int


@dataclass(frozen=True, slots=True)
class Show:
    """A hand is shown to all, and kept. Its cards, rising, are the outcome."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Shed:
    """Cards leave, face up, the hand that the operation just before has shown."""

    seat: Seat
    cards: Cards


@dataclass(frozen=True, slots=True)
class Take:
    """Face-up cards go into a hand."""

    seat: Seat
    cards: Cards


@dataclass(frozen=True, slots=True)
class Over:
    winners: tuple[Seat, ...]


Need = Choose | Flip | Shuffle | Deal | TurnUp | Show | Shed | Take | Over
Summary = int | str | bool | None | tuple["Summary", ...]
S = TypeVar("S")
"""A game's state."""
V = TypeVar("V", contravariant=True)
"""Always `View`, which cannot be named here because it holds a GameSpec."""


class Notation(Protocol[V]):
    """A game's choices and moves as text. notation.py says what each function means."""

    def rulebook(self, variant: Variant, /) -> str: ...
    def prompt(self, view: V) -> Phrase: ...
    def rules_now(self, view: V) -> Sequence[Phrase]: ...
    def examples(self, view: V) -> str: ...
    def move_words(self, view: V, move: Move) -> Phrase: ...
    def typed(self, view: V, move: Move, names: Sequence[str]) -> str: ...
    def parse(self, view: V, text: str, names: Sequence[str]) -> Move: ...


class Bots(Protocol[V]):
    """A game's own levels of bot. Each gives a legal move for a view that has a choice to make."""

    def normal(self, view: V, rng: Random) -> Move: ...
    def hard(self, view: V, rng: Random) -> Move: ...


class Analyst(Protocol[V]):
    """Judges one seat's views, most quickly if they come in order. analyst.py says what each method means."""

    def chance(self, view: V) -> float: ...
    def calibrated(self, view: V) -> bool: ...
    def rate(self, view: V, also: Move | None = None) -> dict[Move, float]: ...
    def computed(self, view: V, move: Move) -> bool: ...
    def choose(self, view: V, rng: Random) -> Move: ...
    def hint(self, view: V, rng: Random) -> tuple[Move, Phrase]: ...
    def reason(self, view: V, move: Move, instead: Move | None = None) -> Phrase: ...
    def deal(self, view: V, rng: Random) -> tuple[list[Card], list[list[Card]]]: ...
    def play_a_round(self, view: V, moves: Sequence[Move], rng: Random) -> tuple[list[float], int]: ...
    def play_to_the_end(self, view: V, moves: Sequence[Move], rng: Random) -> tuple[list[float], int]: ...


class Export(Protocol[V]):
    """What a user's bot is sent of a game, as JSON values. The keys are public: add to them only."""

    def table(self, view: V, names: Sequence[str]) -> dict[str, object]: ...
    def moves(self, view: V, names: Sequence[str]) -> Iterable[dict[str, object]]:
        """One for each of the view's moves, in order. Its `move` is the move as it may be typed."""


class Judge(Protocol):
    """What `dealerless judge` asks of a game. The part's docstring is its line in the help."""

    QUESTION: tuple[str, str]
    """What the two halves of a question mean."""
    FLAGS: Mapping[str, str]
    """The options besides house rules and a variant, with their help."""

    def judge(self, a: str, b: str, flags: Collection[str], variant: Variant, /) -> dict[str, object]:
        """Raises ValueError if the question cannot be read."""


class Tally(Protocol):
    """What `dealerless simulate` counts in a game, and what `dealerless playtest` measures."""

    TABLES: dict[str, list[str]]
    """The rows of each table."""
    FIGURES: tuple[Figure, ...]
    """The game's own figures about whole games."""
    SECTION_FIGURES: tuple[Figure, ...]
    """Those that are measured for each section of a variant."""

    def tally(self, events: Sequence[Event]) -> Iterable[tuple[str, str]]:
        """A table and a row of it, for each thing that happened."""

    def sections(self, variant: Variant) -> dict[str, Cards]:
        """The sections that are in play, each with the cards that follow it, if it is about cards."""

    def observe(self, events: Sequence[Event], state: Any, sections: Mapping[str, Cards]) -> Observed:
        """What a finished game adds to those figures."""


class Seating(Protocol):
    """Who is at the table. A game's state is usually its own `Seating`."""

    @property
    def order(self) -> tuple[Seat, ...]:
        """The turn order, leavers included; empty until it is known."""

    @property
    def left(self) -> tuple[Seat, ...]: ...

    @property
    def playing(self) -> tuple[Seat, ...]:
        """Those who have not left, in turn order."""


class GameSpec(Protocol[S, V]):
    """One version of one game's rules, with all its parts. games.py registers it, and mypy checks it there.

    The parts are usually modules. Each is imported when it is first asked for, to keep the launch quick.
    Code that serves every game reads a state only through these methods.
    """

    name: str
    title: str
    rules_version: int
    min_players: int
    max_players: int
    house_rules: Mapping[str, str]
    """Each house rule's name, and its effect in a sentence."""

    def notation(self) -> Notation[V]: ...
    def bots(self) -> Bots[V]: ...
    def export(self) -> Export[V]: ...
    def tally(self) -> Tally: ...

    def judge(self) -> Judge | None:
        """None if the game raises no questions."""

    def schema(self) -> Schema | None:
        """What a variant may say. None if this version has no variants, beyond its house rules."""

    def analyst(self, variant: Variant) -> Analyst[V] | None:
        """None where no evaluator applies. `expert` and hints then fall back on `hard`."""

    def measures(self) -> Sequence[Measure]:
        """What `dealerless luck` counts in an opening hand, besides jokers. There may be none."""

    def start(self, setup: Setup) -> S: ...

    def variant(self, state: S) -> Variant: ...

    def seating(self, state: S) -> Seating: ...

    def turn(self, state: S) -> int:
        """How many turns have begun."""

    def need(self, state: S) -> Need: ...

    def dealt(self, state: S, outcome: tuple[int, ...]) -> tuple[S, Sequence[Event]]:
        """Go on after a deck operation. The outcome is empty unless the operation says otherwise."""

    def moves(self, state: S, source: Cards) -> Sequence[Move]:
        """The legal moves, in a fixed order, given the cards of `Choose.source`, rising."""

    def refusal(self, state: S, move: Move) -> Phrase | None:
        """Why the public state forbids a move, if it does. Never raises, whatever a peer put in the move.

        Whether the source holds `move.cards` is the dealer's business. Cards that pass unseen are HIDDEN.
        """

    def denies(self, state: S, move: Move) -> frozenset[Card]:
        """Cards of which an allowed move swears that the mover holds none. Such a move has no cards."""

    def play(self, state: S, move: Move) -> tuple[S, Sequence[Event]]:
        """Go on after an allowed move. Cards that pass unseen are HIDDEN."""

    def leave(self, state: S, seats: tuple[Seat, ...]) -> tuple[S, Sequence[Event]]:
        """Go on without some seats, from any state before the end; at least one stays.

        What was needed has not been done. The dealer shuffles the leavers' hands into the deck.
        """

    def sizes(self, state: S) -> tuple[int, tuple[int, ...]]:
        """How many cards are in the deck, and in each seat's hand."""

    def face_up(self, state: S) -> Cards:
        """Every card that is in no hidden pile, including those that a variant leaves out."""

    def summary(self, state: S) -> Summary:
        """The public state, as hashed into the log. Its form is fixed for each rules version."""

    def describe(self, event: Event) -> Phrase | None:
        """One of the game's own events in plain words, or None if it needs no telling."""


AnyGame = GameSpec[Any, Any]
