"""Work inside one process: proofs, a reshuffle, long logs, and the plain dealer."""

import random
import time
from statistics import mean, median
from unittest import mock

from benchmarks.unit import Sample, seconds, timed
from engine import bots
from engine.game import Choose, Move, Setup
from engine.games import GAMES
from engine.plain import PlainDealer
from p2p import workers
from p2p.audit.replay import Replay
from p2p.deck import shuffle
from p2p.deck.cipher import in_the_open
from p2p.log import records
from tests.support.sitting import Sitting


def measure():
    yield from _shuffles()
    yield from _eight_players()
    yield from _long_log()
    yield from _plain_games()


def _shuffles():
    sitting = Sitting().until("shuffle")
    me, key = sitting.prover(0), sitting.tip.state.joint_key
    pile = shuffle.make(sitting.prover(1), key, in_the_open(range(54), key))[0]
    payload = shuffle.make(me, key, pile)[1]

    def figures(name, clock):
        yield f"shuffle and prove 54 cards, {name}", timed(lambda: shuffle.make(me, key, pile), 61, clock)
        yield f"verify it, {name}", timed(lambda: shuffle.check(me.at, key, pile, payload), 61, clock)

    yield from figures("wall", time.perf_counter)
    yield from figures("CPU", time.process_time)
    with mock.patch.object(workers, "CORES", 1):
        yield from figures("CPU on one thread", time.process_time)


def _eight_players():
    firsts, *later = zip(*(_seat_costs() for _ in range(3)), strict=True)
    for name, runs in (("the first shuffle", firsts), ("the largest reshuffle", max(later))):
        yield f"eight players, a seat's CPU: {name} ({runs[0][0]} cards)", [cost for _, cost in runs]


def _seat_costs():
    """A seat makes one shuffle, and reads and checks all eight."""
    sitting, costs = Sitting("dvorak", 8, seed=1), []
    while (
        len(costs) < 7
        and not sitting.until(lambda s: s.tip.task.name == "shuffle" or s.tip.ending).tip.ending
    ):
        cards, cost = len(sitting.tip.task.pile), []
        for seat in range(8):
            making, checking = _one_shuffle(sitting, seat)
            cost += [checking, making] if seat == 4 else [checking]
        costs.append((cards, Sample(*map(sum, zip(*cost, strict=True)))))
    return costs


def _one_shuffle(sitting, seat):
    made = []
    making = timed(lambda: made.append(sitting.entry(seat, sitting.payload(seat))), 1, time.process_time)
    checking = timed(lambda: sitting.keep(records.read(made[0].raw, sitting.terms)), 1, time.process_time)
    return *making, *checking


def _long_log():
    """One game in which nobody declares a Showdown, cut at two lengths."""
    sitting = Sitting("dvorak", 2, level="easy")
    usual = sitting.pick
    sitting.pick = lambda view: Move("draw") if view.choice.ask == "declare" else usual(view)
    short = sitting.until(lambda s: s.tip.number >= 80).log()
    long = sitting.until(lambda s: s.tip.number % 10 == 0 and len(s.log()) >= 10 * len(short)).log()

    def go_through(log):
        replay = Replay(log)
        return replay, [replay.view(index, 0) for index in range(len(replay))]

    def times(log, repeats):
        return [seconds(lambda: go_through(log)) for _ in range(repeats)]

    ratio = mean(times(long, 2)) / mean(times(short, 20))
    yield f"verify and replay a log {len(long) / len(short):.1f} times as long", f"{ratio:.1f} times"
    replay, views = go_through(long)
    backwards = reversed(range(len(views)))
    steps = [seconds(lambda: replay.view(next(backwards), 0)) for _ in views]
    yield "a step back in that replay, the slowest", f"{max(steps) * 1000:.2f} ms"


def _plain_games():
    rng, games = random.Random(0), 200

    def play():
        for _ in range(games):
            dealer = PlainDealer.start(GAMES["pokeruno"], Setup(2), rng)
            while isinstance(dealer.need, Choose):
                dealer.play(bots.choose("easy", dealer.view(dealer.need.seat), rng))

    rate = games / median(seconds(play) for _ in range(9))
    yield "easy Pokeruno on the plain dealer, one core", f"{rate:.0f} games a second"
