"""The side of the drop logic that needs a clock: whom this process wants dropped, and when it may vote."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from engine.game import Seat
from p2p.lockstep import voting
from p2p.lockstep.heartbeats import Heartbeats
from p2p.lockstep.keyring import LocalSeat
from p2p.log.machine import Machine
from p2p.log.polls import Poll
from p2p.log.proposal import SILENT, Proposal
from p2p.log.records import Entry

GRACE_S = 30
"""How long a seat that is heard has to move, once every member backs its drop."""
GRACE_MARGIN_S = 2
"""Voters wait this much longer than the seat is told, so that a move at the last second reaches them."""


class _Complaint(NamedTuple):
    """How things stood with a seat when the user asked to drop it."""

    was_heard: bool
    latest_entry: tuple[int, int]


class Voter:
    def __init__(self, machine: Machine, heartbeats: Heartbeats, local: Collection[Seat]) -> None:
        self._machine = machine
        self._heartbeats = heartbeats
        self._local = local
        self._complaints: dict[Seat, _Complaint] = {}
        self._out_of_step: dict[Seat, tuple[bytes, float]] = {}
        self._backed_at_s: dict[Proposal, float] = {}
        self._taken_back: set[Proposal] = set()
        """Proposals that the user has since chosen against. That choice overrides `voting.insists`."""

    def want_dropped(self, seats: Iterable[Seat]) -> None:
        self._complaints = {
            seat: _Complaint(self.silent_s(seat) is None, self._latest_entry(seat))
            for seat in seats
            if seat not in self._local
        }
        live = (poll.proposal for poll in voting.live_polls(self._machine))
        self._taken_back = {proposal for proposal in live if _silent(proposal) != self._complaints.keys()}

    def tick(self) -> None:
        """Call before the clock moves on."""
        for poll in voting.live_polls(self._machine):
            if poll.is_backed:
                self._backed_at_s.setdefault(poll.proposal, self._heartbeats.now_s)

    def note_out_of_step(self, entry: Entry) -> None:
        if self.out_of_step_s(entry.seat) is None:
            self._out_of_step[entry.seat] = entry.previous, self._heartbeats.now_s

    def out_of_step_s(self, seat: Seat) -> float | None:
        """For how long the step has waited since this seat answered it with a wrong state hash."""
        head, since_s = self._out_of_step.get(seat, (None, 0.0))
        stuck = head == self._machine.tip.head and seat not in self._machine.filed
        return self._heartbeats.now_s - since_s if stuck else None

    def silent_s(self, seat: Seat) -> float | None:
        return (
            self.out_of_step_s(seat) if self._heartbeats.is_heard(seat) else self._heartbeats.unheard_s(seat)
        )

    def wanted(self, local: LocalSeat, drop_after_s: float | None) -> Proposal | None:
        """A bot joins its user's complaint only against a silent seat, so that nobody has two votes."""
        self._complaints = {
            seat: it for seat, it in self._complaints.items() if not self._is_answered(seat, it)
        }
        seats = {seat for seat in self._complaints if local.bot is None or self.silent_s(seat) is not None}
        if drop_after_s is not None:
            waits = ((seat, self.silent_s(seat)) for seat in self._machine.tip.state.staying)
            seats.update(seat for seat, wait_s in waits if wait_s is not None and wait_s >= drop_after_s)
        for poll in voting.live_polls(self._machine):
            silent = _silent(poll.proposal)
            backs = local.seat in poll.backers and poll.proposal not in self._taken_back
            if backs and seats <= silent and voting.insists(self._machine, local.seat, poll.proposal):
                seats = silent
        return voting.wanted_proposal(self._machine, seats.difference(self._local))

    def is_ready(self, poll: Poll) -> bool:
        """A vote binds, so none is cast while a member is silent, or while a leaver may still answer."""
        grace_s = self.grace_s(poll)
        may_answer = grace_s is not None and grace_s > -GRACE_MARGIN_S
        return not may_answer and all(map(self._heartbeats.is_heard, poll.members))

    def grace_s(self, poll: Poll) -> float | None:
        """The time left to move, or minus the time since, if all members back the drop of a heard seat."""
        stalling = (why == SILENT and self.silent_s(seat) is None for seat, why in poll.proposal.leavers)
        now_s = self._heartbeats.now_s
        left_s = self._backed_at_s.get(poll.proposal, now_s) + GRACE_S - now_s
        insisting = (voting.insists(self._machine, seat, poll.proposal) for seat in poll.members)
        return left_s if poll.is_backed and any(stalling) and not all(insisting) else None

    def _is_answered(self, seat: Seat, complaint: _Complaint) -> bool:
        """A lost seat answers by coming back, and a slow one by writing."""
        wrote = self._latest_entry(seat) > complaint.latest_entry
        return self.silent_s(seat) is None and (wrote or not complaint.was_heard)

    def _latest_entry(self, seat: Seat) -> tuple[int, int]:
        steps = (
            (drops, self._machine.index.latest_step(seat, drops))
            for drops in range(self._machine.tip.drops + 1)
        )
        return max((position for position in steps if position[1] >= 0), default=(0, -1))


def _silent(proposal: Proposal) -> set[Seat]:
    return {seat for seat, ground in proposal.leavers if ground == SILENT}
