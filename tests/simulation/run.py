"""Play whole games through faults: `python -m tests.simulation.run --seeds 1000`, or `--seed 17` for one."""

import argparse
import functools
import sys
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from unittest import mock

from p2p.lockstep import journal, node, presence, voting
from p2p.log import proposal, records, signing
from tests.simulation import faults, watcher
from tests.simulation.world import World
from tests.support.toy import toy_group

GIVE_UP_S = 400
PATIENCE_S = 40

_flush = journal.Journal.flush
BUGS = {
    "send-before-saving": (journal.Journal, "flush", lambda self, sync: _flush(self, sync=False)),
    "vote-does-not-bind": (node, "_would_move", lambda record, bound: False),
    "half-is-a-majority": (
        proposal.Proposal,
        "has_quorum",
        lambda self, players: len(self.members(players)) >= max(len(self.leavers), 1),
    ),
    "no-refusals-enclosed": (voting, "releases", lambda machine, seat: []),
}


def simulate(seed, *, curve=False, bug=None):
    """Returns how the game ended, and the faults that it went through."""
    with ExitStack() as patches:
        if not curve:
            patches.enter_context(toy_group())
        # Every host checks the same signatures, so the answers are shared.
        checked = functools.cache(signing.check_signature)
        for module in (records, presence):
            patches.enter_context(mock.patch.object(module, "check_signature", checked))
        world = World(seed, watcher.Watcher())
        patches.enter_context(mock.patch.object(voting, "releases", _with_liars(world, voting.releases)))
        if bug:
            patches.enter_context(mock.patch.object(*BUGS[bug]))
        suffered = faults.schedule(world)
        world.later(faults.FAULTS_END_S + PATIENCE_S, lambda: _lose_patience(world))
        world.run(GIVE_UP_S, lambda: watcher.finished(world))
        return watcher.outcome(world), suffered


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
