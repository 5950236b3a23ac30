"""The ballots on each proposal to drop seats."""

from collections import Counter
from dataclasses import dataclass, field

from engine.game import Seat
from p2p.errors import ProtocolError
from p2p.log.proposal import Proposal
from p2p.log.records import BACK, Ballot, Vote

MAX_LEAVER_SETS = 32
"""How many different sets of leavers one seat may be the first to name, between two drops."""


@dataclass(eq=False)
class Poll:
    proposal: Proposal
    members: tuple[Seat, ...]
    backers: set[Seat] = field(default_factory=set)
    votes: dict[Seat, Vote] = field(default_factory=dict)

    @property
    def is_backed(self) -> bool:
        return self.backers.issuperset(self.members)

    @property
    def certificate(self) -> list[Vote] | None:
        """Every member's vote, in seat order."""
        return [self.votes[seat] for seat in self.members] if len(self.votes) == len(self.members) else None


class Polls:
    def __init__(self, players: int) -> None:
        self._players = players
        self._polls: dict[Proposal, Poll] = {}
        self._unrefused: dict[Proposal, Poll] = {}
        self.refusals: dict[Proposal, dict[Seat, Ballot]] = {}
        self._leaver_sets: set[Proposal] = set()
        self._first_named: Counter[tuple[Seat, int]] = Counter()

    def get(self, proposal: Proposal) -> Poll:
        return self._polls.get(proposal) or Poll(proposal, proposal.members(self._players))

    def since(self, drops: int) -> list[Poll]:
        """The polls that were opened after exactly this many drops."""
        return [poll for poll in self._polls.values() if poll.proposal.drops == drops]

    def unrefused(self) -> list[Poll]:
        return list(self._unrefused.values())

    def has_room(self, seat: Seat, proposal: Proposal) -> bool:
        """The limit is for each seat, so that a cheat cannot use it up and so block its own drop."""
        named = self._first_named[seat, proposal.drops]
        return named < MAX_LEAVER_SETS or _leaver_set(proposal) in self._leaver_sets

    def check(self, ballot: Ballot) -> None:
        """Refuse a ballot that could count in no log at all."""
        if ballot.seat not in ballot.proposal.members(self._players):
            raise ProtocolError("it has a say on a drop that would leave it out")
        if not ballot.proposal.has_quorum(self._players):
            raise ProtocolError("it would drop a seat without a majority")

    def add(self, ballot: Ballot) -> Poll:
        poll = self._polls.setdefault(ballot.proposal, self.get(ballot.proposal))
        if ballot.proposal not in self.refusals:
            self._unrefused[ballot.proposal] = poll
        if _leaver_set(ballot.proposal) not in self._leaver_sets:
            self._leaver_sets.add(_leaver_set(ballot.proposal))
            self._first_named[ballot.seat, ballot.drops] += 1
        if isinstance(ballot, Vote):
            poll.votes[ballot.seat] = ballot
        elif ballot.kind == BACK:
            poll.backers.add(ballot.seat)
        return poll

    def refuse(self, refusal: Ballot) -> None:
        self.refusals.setdefault(refusal.proposal, {})[refusal.seat] = refusal
        self._unrefused.pop(refusal.proposal, None)


def _leaver_set(proposal: Proposal) -> Proposal:
    return proposal._replace(number=0)
