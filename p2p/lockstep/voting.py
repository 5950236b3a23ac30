"""The drop logic: which ballots an honest seat signs, and which drops it makes (protocol.md, section 8).

A drop needs a vote from every member, that is, every seat that would stay. It has two phases. A member first
backs a proposal, which binds it to nothing. Once it has seen every member's backing it votes, naming the head
of its log. Seats that want the same drop compute the same proposal, so nobody has to lead.

Four invariants hold, and the models in tests/model check them.

A seat that has voted stands still: it writes and applies no entry until a drop is carried out, or a member
refuses the proposal. The game resumes from the highest head that the votes name, so a voter that played on
would have its later steps undone, perhaps after a card was shown in them. An honest member signs a vote or a
refusal of one proposal, never both, so a refusal proves that the drop cannot complete. A freed voter encloses
it in its entries. Without it, the vote and the next entry together would look like a cheat (section 9).

Only one drop can lead to a game that goes on. If a member dies between backing and voting, the voters would
wait for ever, so they may vote for another proposal that supersedes the first. But the missing member may
have voted, and carried out the first. So a seat votes only for proposals of rising rank, and never carries
out one below its latest vote; otherwise two voters could each follow a different drop. And the new proposal
must keep at least half of the old one's members; otherwise the rest could drop them in turn, and play on.

No honest seat gives up a result, or follows a drop that voids one. Votes that name conflicting branches take
the game back to the fork, so two losers, one signing a second move and one voting for it, could void a win.
So a seat with a result votes only when the other members are known to be on its branch, and no seat carries
out a drop that resumes before a result which one of its votes names. A member that acknowledges and then
votes for the other branch can still write such a drop into a log of its own, which `verify` calls disputed.

A voter can be freed. Superseding takes a higher number, there are only MAX_ATTEMPTS, and each refusal spends
one. A lying member could refuse all but the last, let the others vote for that one, and leave. So a proposal
may use only the lower half of the numbers that are high enough for it. A leaver could also spend numbers, by
going silent and coming back until the members have withdrawn from them all. So from INSIST_FROM on, a member
withdraws only once for that reason.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from engine.game import Seat
from p2p.deck.ceremony import Closed, Open
from p2p.lockstep.halves import keeps_half
from p2p.log import finality
from p2p.log.machine import Machine
from p2p.log.polls import Poll
from p2p.log.proposal import CHEATED, MAX_ATTEMPTS, RESIGNED, SILENT, Out, Proposal
from p2p.log.records import BACK, REFUSE, VOTE, Ballot, Entry, Record, Vote
from p2p.log.steps import Step, common_prefix, resume_point

MAX_VOTES = 200
"""How often a seat votes between two drops. Its entries enclose a refusal for each, within a size limit."""
INSIST_FROM = 16
"""With one withdrawal by each of seven members above this, the lower half still has a number left."""


def rank(proposal: Proposal) -> tuple[int, int, Out]:
    """A wider proposal outranks a narrower one, and any can be made the highest by raising its number."""
    return proposal.number, len(proposal.leavers), proposal.leavers


def live_polls(machine: Machine) -> list[Poll]:
    return [poll for poll in machine.polls.unrefused() if poll.proposal.drops == machine.tip.drops]


def binding(machine: Machine, seats: Collection[Seat]) -> Proposal | None:
    """The highest live proposal for which one of these seats has voted. It makes them stand still."""
    voted = (poll.proposal for poll in live_polls(machine) if any(seat in poll.votes for seat in seats))
    return max(voted, key=rank, default=None)


def releases(machine: Machine, seat: Seat) -> list[bytes]:
    """The refusals that freed this seat from its votes, for its entries to enclose."""
    voted = (poll.proposal for poll in machine.polls.since(machine.tip.drops) if seat in poll.votes)
    return [next(iter(found.values())).raw for p in voted if (found := machine.polls.refusals.get(p))]


def wanted_proposal(machine: Machine, silent: Collection[Seat]) -> Proposal | None:
    """The drop to work for: all who resigned or cheated, and the silent too if a majority would be left."""
    tip = machine.tip
    if not (silent or machine.resigned or machine.cheats) or tip.number == 0 or isinstance(tip.task, Closed):
        return None
    proven = dict.fromkeys(machine.resigned, RESIGNED) | dict.fromkeys(machine.cheats, CHEATED)
    # Opening is optional, so silence at that step is no ground for a drop, unless someone has already voted
    # for one and is waiting.
    excused = isinstance(tip.task, Open) and not any(poll.votes for poll in live_polls(machine))
    unproven = {} if excused else dict.fromkeys(silent, SILENT)
    for grounds in (unproven | proven, proven):
        leavers = tuple((seat, grounds[seat]) for seat in tip.state.staying if seat in grounds)
        if leavers and (proposal := numbered(machine, Proposal(tip.drops, 0, tip.gone, leavers))):
            return proposal
    return None


def numbered(machine: Machine, proposal: Proposal) -> Proposal | None:
    """The proposal with the lowest number that is not refused, and that all its members may vote for."""
    players = len(machine.terms.players)
    members = proposal.members(players)
    voted = [poll for poll in live_polls(machine) if poll.is_backed and poll.votes.keys() & members]
    if not proposal.has_quorum(players) or not all(keeps_half(poll.members, members) for poll in voted):
        return None
    attempts = [proposal._replace(number=number) for number in range(MAX_ATTEMPTS)]
    high_enough = [it for it in attempts if all(rank(it) >= rank(poll.proposal) for poll in voted)]
    lower_half = high_enough[: (len(high_enough) + 1) // 2]
    return next((it for it in lower_half if it not in machine.polls.refusals), None)


def insists(machine: Machine, seat: Seat, proposal: Proposal) -> bool:
    """Whether this member has withdrawn from a late attempt at this drop.

    If so, it goes on wanting the drop even when the leaver is heard again.
    """
    late = (proposal._replace(number=number) for number in range(INSIST_FROM, MAX_ATTEMPTS))
    return any(seat in machine.polls.refusals.get(attempt, ()) for attempt in late)


def spent(machine: Machine) -> set[frozenset[Seat]]:
    """The sets of leavers for which refusals have left no number."""
    late = (it for it in machine.polls.refusals if it.drops == machine.tip.drops and it.number >= INSIST_FROM)
    drops = {it._replace(number=0) for it in late if it.gone == machine.tip.gone}
    proven = machine.resigned.keys() | machine.cheats.keys()
    truthful = (it for it in drops if all((why != SILENT) == (seat in proven) for seat, why in it.leavers))
    return {frozenset(dict(it.leavers)) for it in truthful if numbered(machine, it) is None}


def next_ballot(
    machine: Machine, seat: Seat, wanted: Proposal | None, is_ready: Callable[[Poll], bool]
) -> tuple[str, Proposal] | None:
    """The ballot that this seat should sign next, if any.

    It also refuses what it backed before the last drop, since seats that have not made that drop may be
    waiting.
    """
    for poll in machine.polls.unrefused():
        if seat in poll.backers and seat not in poll.votes:
            if poll.proposal != wanted:
                return REFUSE, poll.proposal
            may_vote = poll.is_backed and keeps_result(machine, seat, poll) and is_ready(poll)
            return (VOTE, poll.proposal) if may_vote else None
    if wanted is None or seat not in (poll := machine.polls.get(wanted)).members or seat in poll.backers:
        return None
    has_room = machine.polls.has_room(seat, wanted) and len(releases(machine, seat)) < MAX_VOTES
    return (BACK, wanted) if has_room else None


def keeps_result(machine: Machine, seat: Seat, poll: Poll) -> bool:
    """May this seat vote? Not if the votes so far and its own would undo a result.

    If it has a result, each other member must also have acknowledged it, or voted for a step on its branch.
    """
    if undoes_result(machine, poll.votes.values(), {seat: machine.tip}):
        return False
    named = {voter: machine.steps[vote.head] for voter, vote in poll.votes.items()}
    tip = machine.tip
    on_our_branch = {voter for voter, step in named.items() if common_prefix(step, tip) in (step, tip)}
    with_us = {seat, *on_our_branch, *finality.confirmed(machine)}
    return tip.ending is None or with_us.issuperset(poll.members)


def must_hold(
    machine: Machine, record: Record, bound: Proposal | None, acknowledgers: Collection[Seat]
) -> bool:
    """Must this record be kept from the validator, which would act on it against the invariants above?"""
    if not isinstance(record, Ballot):
        return bound is not None and isinstance(record, Entry)
    for votes in _certificates(machine, record):
        if bound and rank(votes[0].proposal) < rank(bound):
            return True
        ours = {vote.seat: machine.tip for vote in votes if vote.seat in acknowledgers}
        if undoes_result(machine, votes, ours):
            return True
    return False


def undoes_result(machine: Machine, votes: Iterable[Vote], ours: Mapping[Seat, Step]) -> bool:
    """Would a drop resume before a result that a vote names, or that one of our seats stands at?"""
    named = {**ours, **{vote.seat: machine.steps[vote.head] for vote in votes}}
    resumed = resume_point(named)
    return any(step.ending not in (None, resumed.ending) for step in (*named.values(), *ours.values()))


def _certificates(machine: Machine, ballot: Ballot) -> Iterator[list[Vote]]:
    """The full sets of votes that the validator may carry out on being offered this ballot."""
    drops = machine.tip.drops
    if isinstance(ballot, Vote) and ballot.drops == drops and ballot.proposal not in machine.polls.refusals:
        poll = machine.polls.get(ballot.proposal)
        if ballot.head in machine.steps and set(poll.members).difference(poll.votes) == {ballot.seat}:
            yield [*poll.votes.values(), ballot]
    elif ballot.kind == BACK and ballot.drops == drops + 1:
        for poll in machine.polls.since(drops):
            if poll.certificate and poll.proposal.out == ballot.proposal.gone:
                yield poll.certificate


def superseding(machine: Machine, held: Iterable[Record]) -> Proposal | None:
    """The drop that the others made in place of our last one, which leaves our branch with no future.

    Its votes may name steps that our branch lacks, so those that wait to be judged count too.
    """
    tip = machine.tip
    voters = defaultdict(set, {poll.proposal: set(poll.votes) for poll in machine.polls.unrefused()})
    for vote in held:
        if isinstance(vote, Vote) and vote.proposal not in machine.polls.refusals:
            voters[vote.proposal].add(vote.seat)
    for proposal, seats in voters.items():
        if proposal.drops != tip.drops - 1 or proposal.out == tip.gone:
            continue
        ours = next(step.carried_out for step in tip.back_to(None) if step.carried_out)
        complete = ours.gone == proposal.gone and seats == set(proposal.members(len(machine.terms.players)))
        # Nothing has checked the grounds of a held vote, so only a majority is believed.
        outranks = rank(proposal) > rank(ours) and len(seats) > len(proposal.leavers)
        if complete and outranks and all(machine.index.latest_step(seat, tip.drops) < 0 for seat in seats):
            return proposal
    return None
