"""The validator: the one state machine that judges a game's records, for players, spectators and `verify`.

It holds no secret and does no I/O. `offer` takes one record and returns a verdict.

The invariant is that `kept`, the records that it accepted in the order that it accepted them, is the log:
offered to a fresh machine, each is accepted again, and brings it to the same state. So no decision here may
depend on a clock, on who sent a record, or on a record that was not kept. Otherwise a node could play on from
a state that `verify`, or the node itself after a restart, cannot reach from its file.

An entry is judged against the step whose head it signed, never against our own tip (protocol.md, section 5).
Otherwise a two-faced seat could show two honest seats different moves, and each would take the other's next
entry for a cheat. The steps therefore form a tree: `steps` has all that are known, and `line` is the branch
that the game is on. Only a drop moves `line` to another branch (section 8). A seat is blamed only for what
its own signature proves (section 9).

These rules are part of log format 1. What an honest seat chooses to sign is in `p2p.lockstep.voting`.
"""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

from engine.game import Seat
from p2p.deck.ceremony import Open
from p2p.deck.state import Checked
from p2p.errors import ProtocolError
from p2p.log import records
from p2p.log.evidence import SignedIndex, contradiction
from p2p.log.polls import Poll, Polls
from p2p.log.proposal import CHEATED, RESIGNED, Proposal
from p2p.log.records import BACK, REFUSE, Ballot, Bundle, Conflict, Entry, Record, Resignation, Signed, Vote
from p2p.log.steps import Step, common_prefix, resume_point
from p2p.log.terms import Terms


class Verdict(Enum):
    KEPT = auto()
    """It was applied, or it is evidence against its author."""
    KNOWN = auto()
    EARLY = auto()
    """It rests on something that has not come. It may be offered again."""
    STALE = auto()
    """It can never matter."""
    OUT_OF_STEP = auto()
    """Its author sees another state after the same log. That may be our bug, so nobody is blamed."""


class Machine:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.kept: list[Record] = []
        self.line = [Step.first(terms)]
        """The branch that the game is on."""
        self.steps = {terms.id: self.line[0]}
        self.acknowledged: Step | None = None
        """The step at which every seat in the game had acknowledged the result. It is remembered even if a
        drop takes it off the line, since otherwise a second drop could go back into the game."""
        self.filed: dict[Seat, tuple[Entry, Checked[Any]]] = {}
        """The entries of the unfinished step."""
        self.polls = Polls(len(terms.players))
        self.index = SignedIndex()
        self.resigned: dict[Seat, int] = {}
        """Each seat that has resigned, and the number of drops when it did."""
        self.cheats: dict[Seat, str] = {}
        self.seeds: dict[Seat, bytes] = {}
        self.proofs_checked = 0
        self._ids: set[bytes] = set()
        self._validated: dict[bytes, Checked[Any]] = {}

    @property
    def tip(self) -> Step:
        return self.line[-1]

    def __contains__(self, record: Record) -> bool:
        return record.id in self._ids

    def offer(self, record: Record) -> Verdict:
        """Raises ProtocolError only for a false conflict or bundle. Nobody signs those: nobody is blamed."""
        if record in self:
            return Verdict.KNOWN
        if isinstance(record, Conflict):
            reason = contradiction(*record.pair)
            if reason is None:
                raise ProtocolError("two records that are said to conflict do not")
            return self._convict(record, record.pair[0].seat, reason)
        if isinstance(record, Bundle):
            return self._attach(record)
        assert isinstance(record, Signed)
        return self._take(record)

    def validate(self, step: Step, entry: Entry) -> Checked[Any]:
        """Judge an entry, once, without applying it."""
        if entry.id not in self._validated:
            self._validated[entry.id] = step.judge(entry)
            self.proofs_checked += len(self._validated[entry.id].proofs)
        return self._validated[entry.id]

    def _take(self, record: Signed) -> Verdict:
        other = self.index.contradicted_by(record)
        # A vote and a refusal of one proposal convict their author, yet both must count: another node may
        # already have acted on either.
        if other and (other.slot == record.slot or not isinstance(record, Ballot)):
            return self.offer(records.conflict(other, record))
        try:
            if isinstance(record, Entry):
                return self._take_entry(record)
            if isinstance(record, Resignation):
                return self._take_resignation(record)
            assert isinstance(record, Ballot)
            return self._take_ballot(record)
        except ProtocolError as fault:
            what = f"an entry for step {record.step}" if isinstance(record, Entry) else "a ballot"
            return self._convict(record, record.seat, f"signed {what} that was refused: {fault}")

    def _take_entry(self, entry: Entry) -> Verdict:
        step = self.steps.get(entry.previous)
        if step is None:
            return Verdict.EARLY
        if entry.state != step.state_hash:
            return Verdict.OUT_OF_STEP
        checked = self.validate(step, entry)
        if step is not self.tip:
            ahead = step.drops >= self.tip.drops and common_prefix(step, self.tip) is self.tip
            if ahead:
                return Verdict.EARLY
            del self._validated[entry.id]
            return Verdict.STALE
        self._keep(entry)
        self.filed[entry.seat] = entry, checked
        if isinstance(step.task, Open) and checked.value is not None:
            self.seeds[entry.seat] = checked.value
        if len(self.filed) == len(step.task.writers):
            self._go_to(step.after_entries(self.filed))
        return Verdict.KEPT

    def _take_resignation(self, resignation: Resignation) -> Verdict:
        if resignation.drops > self.tip.drops:
            return Verdict.EARLY
        self.resigned[resignation.seat] = resignation.drops
        return self._keep(resignation)

    def _take_ballot(self, ballot: Ballot) -> Verdict:
        self.polls.check(ballot)
        if isinstance(ballot, Vote) and self._named(ballot) is None:
            return Verdict.EARLY
        if not self.polls.has_room(ballot.seat, ballot.proposal):
            return Verdict.STALE
        if ballot.kind != REFUSE and not self._grounded(ballot.proposal):
            return Verdict.EARLY
        if ballot.kind == BACK and ballot.drops == self.tip.drops + 1:
            self._follow(ballot)
        if ballot.drops > self.tip.drops or self.tip.number == 0:
            return Verdict.EARLY
        if ballot.kind == BACK and (ballot.drops, ballot.proposal.gone) != (self.tip.drops, self.tip.gone):
            return Verdict.STALE
        self._keep(ballot)
        poll = self.polls.add(ballot)
        if ballot.proposal not in self.polls.refusals:
            self._decide(poll)
        return Verdict.KEPT

    def _decide(self, poll: Poll) -> None:
        votes = poll.certificate
        # If every vote contradicts what its author signed later, nobody stopped for this drop: the votes were
        # added afterwards, to rewrite the game.
        if not votes or poll.proposal.drops != self.tip.drops or all(map(self.index.contradicted_by, votes)):
            return
        step = self._drop(votes)
        # Once all have acknowledged the result, seeds may be out, and there is no way back into the game.
        if self.acknowledged is None or step.ending == self.acknowledged.ending:
            self._go_to(step)

    def _follow(self, backing: Ballot) -> None:
        """Carry out a refused drop after all, if this ballot shows that its author carried it out.

        A two-faced member can show its vote to some seats and its refusal to others. The first carry out the
        drop, and the rest must follow them, or the table stays split. They follow only a voter who cannot
        have known of the refusal. Otherwise the cheat could keep its vote back, and undo the game later.
        """
        for poll in self.polls.since(self.tip.drops):
            vote = poll.votes.get(backing.seat)
            if vote and poll.proposal.out == backing.proposal.gone and self._stood_still(vote):
                self._decide(poll)

    def _stood_still(self, vote: Vote) -> bool:
        """Could this voter have been waiting ever since it voted, knowing of no refusal?"""
        parts = (part for step in self.steps[vote.head].back_to(None) for part in step.parts)
        return (
            vote.seat not in self.polls.refusals.get(vote.proposal, ())
            and self.index.latest_step(vote.seat, vote.drops) <= vote.step
            and not any(isinstance(part, Entry) and part.is_freed_from(vote.proposal) for part in parts)
        )

    def _grounded(self, proposal: Proposal) -> bool:
        """Does the log hold the resignations and the evidence that the proposal cites?"""
        resigned = {seat for seat, drops in self.resigned.items() if drops <= proposal.drops}
        proven = {RESIGNED: resigned, CHEATED: set(self.cheats)}
        return all(ground not in proven or seat in proven[ground] for seat, ground in proposal.leavers)

    def _named(self, vote: Vote) -> Step | None:
        step = self.steps.get(vote.head)
        if step and (step.number, step.drops, step.gone) != (vote.step, vote.drops, vote.proposal.gone):
            raise ProtocolError("it votes to go on from a step that does not exist")
        if step and step.number == 0:
            raise ProtocolError("it votes to go on from terms that not everyone has signed")
        return step

    def _drop(self, votes: Sequence[Vote]) -> Step:
        return resume_point({vote.seat: self.steps[vote.head] for vote in votes}).after_drop(votes)

    def _attach(self, bundle: Bundle) -> Verdict:
        if bundle.id in self.steps:
            return Verdict.STALE
        if any(head not in self.steps for head in heads_under(bundle)):
            return Verdict.EARLY
        seats = tuple(part.seat for part in bundle.parts)
        entries = [part for part in bundle.parts if isinstance(part, Entry)]
        votes = [part for part in bundle.parts if isinstance(part, Vote)]
        if len(entries) == len(seats):
            parent = self.steps[entries[0].previous]
            signed = {(entry.previous, entry.state) for entry in entries}
            if seats != parent.task.writers or signed != {(parent.head, parent.state_hash)}:
                raise ProtocolError("a bundle is not one whole step")
            step = parent.after_entries({e.seat: (e, self.validate(parent, e)) for e in entries})
        elif len(votes) == len(seats) and len({vote.proposal for vote in votes}) == 1:
            if seats != self.polls.get(votes[0].proposal).members:
                raise ProtocolError("a bundle is not one whole drop")
            for vote in votes:
                self.polls.check(vote)
                self._named(vote)
            # A two-faced voter can make one drop lead to two steps, so we accept a second set of votes for a
            # proposal that we carried out. Votes on any other may be ones that a refusal cancelled long ago.
            if not any(step.carried_out == votes[0].proposal for step in self.line):
                return Verdict.EARLY
            step = self._drop(votes)
        else:
            raise ProtocolError("a bundle mixes records of different kinds")
        self.steps[step.head] = step
        return self._keep(bundle)

    def _go_to(self, made: Step) -> None:
        step = self.steps.setdefault(made.head, made)
        fork = common_prefix(step, self.tip)
        self.line[fork.number + 1 :] = reversed(list(step.back_to(fork)))
        self.filed, self._validated = {}, {}
        if self.acknowledged is None:
            self.acknowledged = next(
                (past for past in step.back_to(fork) if isinstance(past.task, Open)), None
            )

    def _convict(self, evidence: Record, seat: Seat, reason: str) -> Verdict:
        """Keep the first evidence against a seat. It fills no slot, so a valid record may still follow."""
        if seat in self.cheats:
            return Verdict.STALE
        self.cheats[seat] = reason
        self._append(evidence)
        return Verdict.KEPT

    def _keep(self, record: Record) -> Verdict:
        self._append(record)
        for signed in records.signed_within(record):
            if other := self.index.contradicted_by(signed):
                self.offer(records.conflict(other, signed))
            self.index.add(signed)
            if isinstance(signed, Ballot) and signed.kind == REFUSE:
                self.polls.refuse(signed)
        return Verdict.KEPT

    def _append(self, record: Record) -> None:
        self.kept.append(record)
        self._ids.add(record.id)


def heads_under(record: Record) -> set[bytes]:
    """The steps that must be known before a record can be judged."""
    if isinstance(record, Bundle):
        return set().union(*map(heads_under, record.parts))
    if isinstance(record, Vote):
        return {record.head}
    return {record.previous} if isinstance(record, Entry) else set()
