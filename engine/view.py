"""What one seat knows. Screens and bots get this and nothing else."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.cards import HIDDEN, Card, Cards
from engine.game import DECK, Analyst, AnyGame, Choose, Deal, Event, Move, Seat, Seating
from engine.variants.model import Variant
from engine.words import Phrase, Words


class IllegalMove(ValueError):
    """A move that the rules refuse. Its argument is the reason, for the player, as a string or Words."""


@dataclass(frozen=True, slots=True)
class View:
    game: AnyGame
    state: Any
    seat: Seat | None
    """None for a spectator."""
    hand: Cards
    choice: Choose | None
    """What this seat may choose right now, if anything."""
    source: Cards
    """The cards that it chooses from: its hand, or the pile that it is being shown."""
    history: tuple[Event, ...]

    @property
    def variant(self) -> Variant:
        return self.game.variant(self.state)

    @property
    def seating(self) -> Seating:
        return self.game.seating(self.state)

    def analyst(self) -> "Analyst[View] | None":
        """A new analyst for this game as it is played here, if there is one."""
        return self.game.analyst(self.variant)

    def moves(self) -> Sequence[Move]:
        return self.game.moves(self.state, self.source) if self.choice else ()

    def refusal(self, move: Move) -> Phrase | None:
        """Why this seat may not make a move, if it may not."""
        if self.choice is None:
            return "It is not your turn."
        where = {self.seat: "your hand", DECK: "the deck"}.get(self.choice.source, "their hand")
        for card in move.cards:
            if card not in self.source:
                return Words("{} is not in {}.", Words.card(card), where)
            if move.cards.count(card) > 1:
                return Words("There is only one {}.", Words.card(card, bare=True))
        public = in_public(self.choice, move)
        if reason := self.game.refusal(self.state, public):
            return Words.of(reason)
        if held := sorted(self.game.denies(self.state, public).intersection(self.hand)):
            return Words("Not while you hold {}, which you can play.", Words.card(held[0]))
        return None


class Draw(NamedTuple):
    """Cards are dealt or turned up. It has the view of each seat whose cards are known."""

    before: Mapping[Seat, View]
    after: Mapping[Seat, View]

    @property
    def is_private(self) -> bool:
        """Whether the cards go into hands, and are not turned up for all."""
        view = next(iter(self.before.values()))
        return isinstance(view.game.need(view.state), Deal)


class Moment(NamedTuple):
    """A position of a game that has been played."""

    at: int
    """Its index in the replay."""
    views: Mapping[Seat, View]
    """For each seat whose cards are known."""
    move: Move | None
    """What was chosen here, if one of those seats chose."""
    draws: Sequence[Draw] = ()
    """Those since the moment before."""

    @property
    def any_view(self) -> View:
        """For what is public, which every view shows alike."""
        return next(iter(self.views.values()))

    @property
    def state(self) -> Any:
        return self.any_view.state


def make_view(
    game: AnyGame,
    state: Any,
    seat: Seat | None,
    hand: Iterable[Card],
    shown: Iterable[Card] | None,
    history: Iterable[Event],
) -> View:
    """A seat's view. `shown` is the source of its choice, or None until the dealer is ready for one.

    Hidden piles come out sorted, so that their order tells nothing.
    """
    need = game.need(state)
    choice = need if isinstance(need, Choose) and need.seat == seat and shown is not None else None
    source = tuple(sorted(shown)) if choice and shown is not None else ()
    return View(game, state, seat, tuple(sorted(hand)), choice, source, tuple(history))


def in_public(choice: Choose, move: Move) -> Move:
    """A move as the table sees it."""
    return move if choice.unseen_to is None else move._replace(cards=(HIDDEN,) * len(move.cards))


def as_seen_by(event: Event, seats: Container[Seat | None]) -> Event:
    if event.audience is None or any(seat in seats for seat in event.audience):
        return event
    return event._replace(cards=(HIDDEN,) * len(event.cards))
