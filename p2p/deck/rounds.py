"""Rounds in which the whole table takes part: shuffling the deck, and publishing shares of its cards."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from engine import dealing
from engine.cards import Cards
from engine.game import Choose, Event, Move, Seat
from p2p import wire
from p2p.deck import group, shuffle
from p2p.deck.choice import Choice
from p2p.deck.cipher import Cipher, Ciphers, cards_by_point
from p2p.deck.group import Point, each, mul, sub
from p2p.deck.linear import Multiples
from p2p.deck.state import Checked, Continuation, LoggedEvent, Task, hidden
from p2p.deck.task_name import TaskName
from p2p.deck.transcript import Context, Prover


@dataclass(frozen=True, eq=False, repr=False)
class InTurn(Task[Ciphers]):
    """Each seat in turn transforms a pile."""

    pile: Ciphers
    done: int
    """How many seats have had their turn."""

    @property
    def writers(self) -> tuple[Seat, ...]:
        return (self.state.staying[self.done],)

    def finish(self, values: Mapping[Seat, Ciphers]) -> Continuation:
        (pile,) = values.values()
        if self.done + 1 < len(self.state.staying):
            return Continuation(replace(self, pile=pile, done=self.done + 1))
        return self.after_all(pile)

    @abstractmethod
    def after_all(self, pile: Ciphers) -> Continuation: ...


class Mixing(InTurn):
    def write(self, me: Prover, move: Move | None) -> object:
        return shuffle.make(me, self.state.joint_key, self.pile)[1]

    def check(self, at: Context, payload: object) -> Checked[Ciphers]:
        done = shuffle.check(at, self.state.joint_key, self.pile, payload)
        return Checked(done.after, ("deck shuffle",), done)

    def finish(self, values: Mapping[Seat, Ciphers]) -> Continuation:
        then, events = super().finish(values)
        return Continuation(
            then, (LoggedEvent(Event("mixed", self.writers[0], number=len(self.pile))), *events)
        )


@dataclass(frozen=True, eq=False, repr=False)
class Shuffling(Mixing):
    name = TaskName.SHUFFLE
    added: Cards

    def after_all(self, pile: Ciphers) -> Continuation:
        state = replace(self.state, deck=pile, unseen=self.state.unseen.union(self.added), searched=False)
        return state.dealt((), LoggedEvent(dealing.shuffled(self.added, len(pile))))


@dataclass(frozen=True, eq=False, repr=False)
class Sharing(Task[tuple[Point, ...]]):
    """Every seat strips its share from each card but those that it is to read, which stay under its key."""

    pile: Ciphers
    readers: tuple[Seat | None, ...]
    """For each card, who reads it; None for everyone."""

    @cached_property
    def writers(self) -> tuple[Seat, ...]:
        return tuple(seat for seat in self.state.staying if self._due(seat))

    def write(self, me: Prover, move: Move | None) -> object:
        shares = each(lambda place: mul(me.secret, self.pile[place].a), self._due(me.at.seat))
        return b"".join(shares), self._claim(me.at.seat, tuple(shares)).prove(me, me.secret)

    def check(self, at: Context, payload: object) -> Checked[tuple[Point, ...]]:
        encoded, proof = wire.array(payload, "shares", 2)
        shares = group.read_factors(encoded, len(self._due(at.seat)))
        self._claim(at.seat, shares).check(at, proof, "its shares are not proved to come from its key")
        return Checked(shares, ("share",))

    def finish(self, values: Mapping[Seat, tuple[Point, ...]]) -> Continuation:
        pile = list(self.pile)
        for seat, shares in values.items():
            for place, share in zip(self._due(seat), shares, strict=True):
                pile[place] = Cipher(pile[place].a, sub(pile[place].b, share))
        return self.stripped(tuple(pile))

    @abstractmethod
    def stripped(self, pile: Ciphers) -> Continuation: ...

    def _due(self, seat: Seat) -> list[int]:
        return [place for place, reader in enumerate(self.readers) if reader != seat]

    def _claim(self, seat: Seat, shares: tuple[Point, ...]) -> Multiples:
        return Multiples("share", self.state.keys[seat], [self.pile[p].a for p in self._due(seat)], shares)


class Dealing(Sharing):
    name = TaskName.DEAL

    def stripped(self, pile: Ciphers) -> Continuation:
        state, events = replace(self.state, deck=self.state.deck[len(pile) :]), []
        for seat in dict.fromkeys(self.readers):
            assert seat is not None
            drawn = tuple(card for reader, card in zip(self.readers, pile, strict=True) if reader == seat)
            state = state.with_pile(seat, state.hands[seat] + drawn)
            events.append(LoggedEvent(dealing.drew(seat, hidden(len(drawn))), ((seat, drawn),)))
        return state.dealt((), *events)


class TurningUp(Sharing):
    name = TaskName.TURN_UP

    def stripped(self, pile: Ciphers) -> Continuation:
        cards = tuple(cards_by_point()[card.b] for card in pile)
        return replace(self.state, deck=self.state.deck[len(pile) :]).with_face_up(cards).dealt(cards)


@dataclass(frozen=True, eq=False, repr=False)
class Searching(Sharing):
    name = TaskName.SEARCH
    choose: Choose

    def stripped(self, pile: Ciphers) -> Continuation:
        looked = LoggedEvent(dealing.looked(self.choose, hidden(len(pile))), ((self.choose.seat, pile),))
        return Continuation(Choice(self.state, self.choose, pile, self.pile), (looked,))
