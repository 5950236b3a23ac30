"""The log as a tree of complete steps. It has one branch unless a seat was two-faced or a drop went back."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

from engine.game import Event, Seat
from p2p import wire
from p2p.deck import dealer
from p2p.deck.cipher import write_pile
from p2p.deck.state import Checked, DeckState, LoggedEvent, Task
from p2p.deck.transcript import Context
from p2p.errors import ProtocolError
from p2p.hashing import digest
from p2p.log.proposal import Out, Proposal
from p2p.log.records import Entry, Signed, Vote, head_after
from p2p.log.terms import Terms


@dataclass(frozen=True, eq=False, repr=False)
class Step:
    """The log after `number` complete steps, and so the position at which step `number` is written."""

    game: bytes
    parent: "Step | None"
    head: bytes
    number: int
    drops: int
    gone: Out
    parts: tuple[Signed, ...]
    """The entries, or a drop's votes, that led here from the parent."""
    proofs: tuple[str, ...]
    task: Task[Any]
    events: tuple[LoggedEvent, ...]
    ending: "tuple[tuple[Seat, ...], bytes] | None"
    """The winners, and the head of the step that ended the game."""

    @classmethod
    def first(cls, terms: Terms) -> "Step":
        return cls(terms.id, None, terms.id, 0, 0, (), (), (), *dealer.start(terms.rules, terms.setup), None)

    @property
    def state(self) -> DeckState:
        return self.task.state

    @property
    def carried_out(self) -> Proposal | None:
        """The proposal, if a drop led here."""
        return next((part.proposal for part in self.parts if isinstance(part, Vote)), None)

    @cached_property
    def state_hash(self) -> bytes:
        state = self.state
        piles = [write_pile(pile) for pile in (state.deck, *state.hands)]
        return digest("state", self.task.name, self.task.writers, state.game.summary(state.game_state), piles)

    def context(self, seat: Seat) -> Context:
        return Context(self.game, self.drops, self.number, self.head, seat)

    def judge(self, entry: Entry) -> Checked[Any]:
        """Check an entry that signs this head and this state."""
        if (entry.drops, entry.step) != (self.drops, self.number):
            raise ProtocolError("its position does not fit the log that it signed")
        if entry.seat not in self.task.writers:
            raise ProtocolError("it was written out of turn")
        if entry.task != self.task.name:
            raise ProtocolError(f"the step calls for '{self.task.name}', and it is something else")
        return self.task.check(self.context(entry.seat), wire.unpack(entry.payload))

    def after_entries(self, filed: Mapping[Seat, tuple[Entry, Checked[Any]]]) -> "Step":
        entries, checks = zip(*(filed[seat] for seat in self.task.writers), strict=True)
        stage = dealer.complete(self.task, dict(zip(self.task.writers, checks, strict=True)))
        proofs = tuple(proof for checked in checks for proof in checked.proofs)
        return self._child(entries, self.drops, self.gone, proofs, stage)

    def after_drop(self, votes: Sequence[Vote]) -> "Step":
        proposal = votes[0].proposal
        leavers = {seat: ground for seat, ground in proposal.out if seat in self.state.staying}
        task, events = dealer.drop(self.state, tuple(leavers), proposal.drops + 1)
        dropped = (LoggedEvent(Event("dropped", seat, word=ground)) for seat, ground in leavers.items())
        return self._child(
            votes, proposal.drops + 1, proposal.out, (), dealer.DueTask(task, (*dropped, *events))
        )

    def _child(
        self, parts: Sequence[Signed], drops: int, gone: Out, proofs: tuple[str, ...], stage: dealer.DueTask
    ) -> "Step":
        head, winners = head_after(parts), dealer.winners(stage.task.state)
        ending = self.ending or (None if winners is None else (winners, head))
        return Step(self.game, self, head, self.number + 1, drops, gone, tuple(parts), proofs, *stage, ending)

    def back_to(self, ancestor: "Step | None") -> Iterator["Step"]:
        """This step and those before it, up to but without the ancestor."""
        step: Step | None = self
        while step is not None and step is not ancestor:
            yield step
            step = step.parent


def common_prefix(one: Step, other: Step) -> Step:
    while one is not other:
        later, other = (one, other) if one.number >= other.number else (other, one)
        assert later.parent is not None
        one = later.parent
    return one


def resume_point(named: Mapping[Seat, Step]) -> Step:
    """Where the log goes on after a drop, given the step that each voter named.

    That is the highest, or the common prefix of those that conflict. A vote is ignored if its author wrote on
    a named branch that conflicts with the one that it names. Otherwise a loser could undo the game at will.
    """
    heads = named.values()
    believed = [step for seat, step in named.items() if not any(_wrote_on(o, seat, step) for o in heads)]
    steps = believed or list(heads)
    tips = [s for s in steps if not any(o is not s and common_prefix(o, s) is s for o in steps)]
    return reduce(common_prefix, tips)


def _wrote_on(other: Step, seat: Seat, own: Step) -> bool:
    """Did the seat sign a part of the other branch that its own branch lacks?

    Only parts since the last drop count: an honest seat may well have written on a branch that a drop voided.
    """
    fork = common_prefix(other, own)

    def written(step: Step) -> set[bytes]:
        parts = (part for past in step.back_to(fork) for part in past.parts)
        return {part.id for part in parts if part.seat == seat and part.drops == own.drops}

    return fork is not own and not written(other) <= written(own)
