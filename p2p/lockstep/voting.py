"""The drop logic: which ballots an honest seat signs (protocol.md, section 8).

A drop needs a vote from every member, that is, every seat that would stay. It has two phases. A member first
backs a proposal, which binds it to nothing. Once it has seen every member's backing it votes, naming the head
of its log. Seats that want the same drop compute the same proposal, so nobody has to lead.

The invariant is that a seat that has voted stands still: it writes and applies no entry until the drop is
carried out, or until a member refuses the proposal. The game resumes from the highest head that the votes
name, so a voter that played on would have its later steps undone, perhaps after a card was shown in them.

An honest member signs a vote or a refusal of one proposal, never both, so a refusal proves that the drop
cannot complete and frees the voters. A freed voter encloses that refusal in its entries. Without it, its vote
and its next entry together would look like a cheat (section 9).
"""

from collections.abc import Collection, Iterable

from engine.game import Seat
from p2p.deck.ceremony import Closed, Open
from p2p.log.machine import Machine
from p2p.log.polls import Poll
from p2p.log.proposal import CHEATED, MAX_ATTEMPTS, RESIGNED, SILENT, Proposal
from p2p.log.records import BACK, REFUSE, VOTE

MAX_VOTES = 200
"""How often a seat votes between two drops. Its entries enclose a refusal for each, within a size limit."""


def live_polls(machine: Machine) -> list[Poll]:
    return [p for p in machine.polls.since(machine.tip.drops) if p.proposal not in machine.polls.refusals]


def binding(machine: Machine, seats: Collection[Seat]) -> Proposal | None:
    """The live proposal for which one of these seats has voted. Until it is settled they stand still."""
    return next((poll.proposal for poll in live_polls(machine) if any(s in poll.votes for s in seats)), None)


def releases(machine: Machine, seat: Seat) -> list[bytes]:
    """The refusals that freed this seat from its votes, for its entries to enclose."""
    voted = (poll.proposal for poll in machine.polls.since(machine.tip.drops) if seat in poll.votes)
    return [next(iter(found.values())).raw for p in voted if (found := machine.polls.refusals.get(p))]


def wanted_proposal(machine: Machine, silent: Iterable[Seat]) -> Proposal | None:
    """The drop to work for: all who resigned or cheated, and the silent too if a majority would be left."""
    tip = machine.tip
    if tip.number == 0 or isinstance(tip.task, Closed):
        return None
    proven = dict.fromkeys(machine.resigned, RESIGNED) | dict.fromkeys(machine.cheats, CHEATED)
    unproven = {} if isinstance(tip.task, Open) else dict.fromkeys(silent, SILENT)
    for grounds in (unproven | proven, proven):
        leavers = tuple((seat, grounds[seat]) for seat in tip.state.staying if seat in grounds)
        numbered = (Proposal(tip.drops, number, tip.gone, leavers) for number in range(MAX_ATTEMPTS))
        proposal = next((p for p in numbered if p not in machine.polls.refusals), None)
        if leavers and proposal and proposal.has_quorum(len(machine.terms.players)):
            return proposal
    return None


def next_ballot(machine: Machine, seat: Seat, wanted: Proposal | None) -> tuple[str, Proposal] | None:
    if binding(machine, (seat,)):
        return None
    for poll in live_polls(machine):
        if seat in poll.backers:
            if poll.proposal != wanted:
                return REFUSE, poll.proposal
            return (VOTE, poll.proposal) if poll.is_backed else None
    if wanted is None or seat not in machine.polls.get(wanted).members:
        return None
    has_room = machine.polls.has_room(seat, wanted) and len(releases(machine, seat)) < MAX_VOTES
    return (BACK, wanted) if has_room else None
