"""The ballots on each proposal to drop seats."""

from collections import Counter
from dataclasses import dataclass, field

from engine.game import Seat
from p2p.errors import ProtocolError
from p2p.log.proposal import Proposal
from p2p.log.records import BACK, Ballot, Vote

MAX_QUESTIONS = 32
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
        self.refusals: dict[Proposal, dict[Seat, Ballot]] = {}
        self._questions: set[Proposal] = set()
        self._asked: Counter[tuple[Seat, int]] = Counter()

    def get(self, proposal: Proposal) -> Poll:
        return self._polls.get(proposal) or Poll(proposal, proposal.members(self._players))

    def since(self, drops: int) -> list[Poll]:
        """Those on what the next drop should be, after this many."""
        return [poll for poll in self._polls.values() if poll.proposal.drops == drops]

    def has_room(self, seat: Seat, proposal: Proposal) -> bool:
        """No seat can use up another's room, nor keep itself from being dropped."""
        return _question(proposal) in self._questions or self._asked[seat, proposal.drops] < MAX_QUESTIONS

    def check(self, ballot: Ballot) -> None:
        """Refuse a ballot that could count in no log at all."""
        if ballot.seat not in ballot.proposal.members(self._players):
            raise ProtocolError("it has a say on a drop that would leave it out")
        if not ballot.proposal.has_quorum(self._players):
            raise ProtocolError("it would drop a seat without a majority")

    def add(self, ballot: Ballot) -> Poll:
        poll = self._polls.setdefault(ballot.proposal, self.get(ballot.proposal))
        if _question(ballot.proposal) not in self._questions:
            self._questions.add(_question(ballot.proposal))
            self._asked[ballot.seat, ballot.drops] += 1
        if isinstance(ballot, Vote):
            poll.votes[ballot.seat] = ballot
        elif ballot.kind == BACK:
            poll.backers.add(ballot.seat)
        return poll

    def refuse(self, refusal: Ballot) -> None:
        self.refusals.setdefault(refusal.proposal, {})[refusal.seat] = refusal


def _question(proposal: Proposal) -> Proposal:
    return proposal._replace(number=0)
