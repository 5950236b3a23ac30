"""Which steps of other branches to ask peers for.

A vote may name a step that we do not have. A cheat can make up any number of those, so we fetch a branch only
when a drop or a result depends on it, and only a few for each cause.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from p2p.deck.task_name import TaskName
from p2p.log.machine import Machine, heads_under
from p2p.log.proposal import CHEATED
from p2p.log.records import Ballot, Bundle, Entry, Record, Vote

MAX_BRANCHES_PER_CAUSE = 4


class WantList:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._branches: dict[Hashable, set[bytes]] = defaultdict(set)

    def heads(self, held: list[Record]) -> set[bytes]:
        bundles = {record.id: record for record in held if isinstance(record, Bundle)}
        queue = [head for cause, head in self._candidates(held) if self._may_follow(cause, head)]
        wanted: set[bytes] = set()
        while queue:
            if (head := queue.pop()) not in self._machine.steps and head not in wanted:
                wanted.add(head)
                queue += heads_under(bundles[head]) if head in bundles else ()
        return wanted

    def _candidates(self, held: list[Record]) -> Iterator[tuple[Hashable, bytes]]:
        """Votes on a drop that all its members back, and entries that may be evidence against a leaver.

        While a cheat is in the game, acknowledgements too: another result that it made belongs in our log.
        """
        machine, polls = self._machine, self._machine.polls
        ballots = [r for r in held if isinstance(r, Ballot) and r.drops == machine.tip.drops]
        accused = {seat for ballot in ballots for seat, why in ballot.proposal.leavers if why == CHEATED}
        forked = not machine.cheats.keys().isdisjoint(machine.tip.state.staying)
        for record in held:
            if isinstance(record, Vote) and record in ballots and polls.get(record.proposal).is_backed:
                yield record.slot, record.head
            elif isinstance(record, Entry) and record.seat in accused and record.seat not in machine.cheats:
                yield (record.seat, machine.tip.drops), record.previous
            elif isinstance(record, Entry) and forked and record.task == TaskName.ACKNOWLEDGE:
                yield (record.seat, record.task), record.previous

    def _may_follow(self, cause: Hashable, head: bytes) -> bool:
        if head not in self._machine.steps and len(self._branches[cause]) < MAX_BRANCHES_PER_CAUSE:
            self._branches[cause].add(head)
        return head in self._branches[cause]
