"""Play whole games through faults: `python -m tests.simulation.run --seeds 1000`, or `--seed 17` for one.

Real nodes and storage meet delay, reordering, duplicates, partitions, one-way links, power cuts with torn
writes, full disks, older logs, restored backups, crossing drops, a second loss during a vote and a two-faced
seat. A willing majority that waits is a failure.
"""

import argparse
import functools
import sys
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from unittest import mock

from p2p.lockstep import catch_up, journal, storage, voter, voting
from p2p.log import proposal, records
from tests.simulation import faults, watcher
from tests.simulation.shared import shared_work
from tests.simulation.world import World
from tests.support.high_card import high_card
from tests.support.toy import toy_group

GIVE_UP_S = 400
PATIENCE_S = 20
STILL_S = 70
"""Once the faults are over, a game in which no log grows for this long has stopped for good."""

_flush, _save, _next_ballot = journal.Journal.flush, storage.Storage.save, voting.next_ballot


def _sync_only_for_new_records(self):
    """A record that was recovered from the key file is then sent before the log has it."""
    unsaved = self.machine.kept[self.saved :]
    if unsaved and all(record.id in self._keyring.signed for record in unsaved) and not self._must_sync:
        with mock.patch.object(self._journal, "flush", lambda sync: _flush(self._journal, sync=False)):
            return _save(self)
    return _save(self)


def _one_vote_only(machine, seat, *rest):
    return None if voting.binding(machine, [seat]) else _next_ballot(machine, seat, *rest)


BUGS = {
    "send-before-saving": (journal.Journal, {"flush": lambda self, sync: _flush(self, sync=False)}),
    "recovered-record-not-synced": (storage.Storage, {"save": _sync_only_for_new_records}),
    "vote-does-not-bind": (voting, {"must_hold": lambda *_: False}),
    "half-is-a-majority": (
        proposal.Proposal,
        {"has_quorum": lambda self, players: len(self.members(players)) >= max(len(self.leavers), 1)},
    ),
    "no-refusals-enclosed": (voting, {"releases": lambda machine, seat: []}),
    "no-superseding": (voting, {"next_ballot": _one_vote_only}),
    "results-can-be-undone": (voting, {"keeps_result": lambda *_: True, "undoes_result": lambda *_: False}),
    "no-catching-up": (
        catch_up.CatchUp,
        {"allows_entries": lambda _: True, "allows_ballots": lambda *_: True},
    ),
}


def simulate(seed, *, curve=False, bug=None):
    """Returns how the game ended, and the faults that it went through."""
    with ExitStack() as patches:
        if not curve:
            patches.enter_context(toy_group())
        patches.enter_context(high_card())
        patches.enter_context(shared_work())
        world = World(seed, watcher.Watcher())
        patches.enter_context(mock.patch.object(voter, "GRACE_S", world.grace_s))
        patches.enter_context(mock.patch.object(voting, "releases", _with_liars(world, voting.releases)))
        if bug:
            patches.enter_context(mock.patch.multiple(BUGS[bug][0], **BUGS[bug][1]))
        suffered = faults.schedule(world)
        world.later(faults.FAULTS_END_S + PATIENCE_S, lambda: _lose_patience(world))
        world.run(GIVE_UP_S, lambda: watcher.finished(world) or _has_stopped(world))
        return watcher.outcome(world), suffered


def _has_stopped(world):
    for_good = sum(host.gone_for_good for host in world.hosts)
    still_s = 15 if 2 * for_good >= len(world.seats) else STILL_S
    return world.now_s - max(world.watcher.grew_at_s, faults.FAULTS_END_S) > still_s


def _with_liars(world, releases):
    """A liar's second face now and then encloses a needless refusal, to fork steps that allow no choice."""

    def enclosed(machine, seat):
        host, tip = world.acting, machine.tip
        if host.honest or host is not world.hosts[-1] or host.rng.random() > 0.05:
            return releases(machine, seat)
        other = (seat + 1) % len(world.seats)
        return [
            records.sign(
                host.local.signer, world.terms, "refuse", 0, tip.number % 50, (), [(other, "silent")]
            ).raw
        ]

    return enclosed


def _lose_patience(world):
    """A liar whose faces have tied each other up merely stalls, and people vote it out."""
    for host in world.hosts:
        if host.honest and host.node:
            host.node.want_dropped(other.seat for other in world.hosts if not other.honest)
    world.later(PATIENCE_S, lambda: _lose_patience(world))


def _try(seed, curve, bug):
    try:
        return simulate(seed, curve=curve, bug=bug)[0]
    except Exception:
        print(f"Seed {seed} failed:\n{traceback.format_exc(limit=-2)}", file=sys.stderr, flush=True)
        return "FAILED"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1, help="how many")
    parser.add_argument("--seed", type=int, default=0, help="the first")
    parser.add_argument("--jobs", type=int, help="processes; by default one for each core")
    parser.add_argument("--curve", action="store_true", help="use the real curve: about ten times slower")
    parser.add_argument("--bug", choices=BUGS, help="plant a bug, to see it caught")
    args = parser.parse_args()
    with ProcessPoolExecutor(args.jobs) as pool:
        seeds = range(args.seed, args.seed + args.seeds)
        outcomes = Counter(pool.map(functools.partial(_try, curve=args.curve, bug=args.bug), seeds))
    for name, count in outcomes.most_common():
        print(f"{count:6}  {name}")
    return 1 if "FAILED" in outcomes else 0


if __name__ == "__main__":
    sys.exit(main())
