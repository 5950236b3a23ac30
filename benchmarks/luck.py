"""The figures of luck in docs/measurements.md: python -m benchmarks.luck rates|speed|worth

rates   how often honest dealers are suspected, and crooked ones caught
speed   the whole command over 1,000 of the user's own games, after a first run
worth   what each card of an opening hand adds to the evaluator's chance of winning (it needs numpy)
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random
from unittest import mock

from engine.cards import JOKER, RANKS, rank
from engine.game import Setup
from engine.games import GAMES
from engine.luck import Luck
from engine.plain import PlainDealer
from p2p.audit.deals import LoggedDeal
from p2p.progress import unwatched
from p2p.store import own_deals
from p2p.store.index import read_index
from tests.support import past
from tests.support.deals import Careful, Slipping, deals, has_joker, hiding

HONEST_RUNS, OTHER_RUNS = 500, 200
HANDS = 6000


def rates():
    for game in GAMES:
        most = GAMES[game].max_players
        _rate("honest", game, 2, 10, HONEST_RUNS)
        _rate("honest", game, 2, 100, HONEST_RUNS)
        _rate("honest", game, most, 30, HONEST_RUNS)
        _rate("honest, and North hides every joker", game, 2, 100, secret=has_joker)
        _rate("honest, and North opens only jokers", game, 2, 100, secret=lambda hand: not has_joker(hand))
        _rate("one more joker", game, 2, 100, crook=Slipping)
        _rate("one more joker", game, most, 100, crook=Slipping)
        _rate("one more joker", game, 2, 30, crook=Slipping)
        _rate("a joker if there was none", game, 2, 100, crook=Careful)


def _rate(dealer, game, players, games, runs=OTHER_RUNS, crook=PlainDealer, secret=lambda hand: False):
    rng, verdicts = Random(f"{dealer}/{game}/{players}/{games}"), Counter()
    for _ in range(runs):
        luck = Luck.of(hiding(deals(game, players, games, rng, crook), secret))
        verdicts["suspicious" if luck.suspicious else "inconclusive" if luck.inconclusive else "clean"] += 1
    print(f"{game}, {players} players, {games} games, {dealer}: of {runs} runs, {dict(verdicts)}", flush=True)


def speed():
    """The first run's verification is replaced by plain deals, since no later run reads a log."""
    rng = Random(0)

    def verified(logs, *_):
        for log in logs:
            yield log, LoggedDeal(log.encode(), deals(rng.choice(list(GAMES)), rng.randint(2, 4), 1, rng))

    with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, DEALERLESS_HOME=home):
        for number in range(1000):
            (log := Path(home, f"{number}.log")).touch()
            past.game(number, "Ann", log=log).save()
        with mock.patch.object(own_deals, "verified_deals", verified):
            own_deals.own_deals(read_index(), unwatched)
        began = time.monotonic()
        out = subprocess.run(
            [sys.executable, "-m", "cli", "luck"], capture_output=True, text=True, check=True
        )
        cpu = os.times().children_user + os.times().children_system
        print(f"{time.monotonic() - began:.1f} s, {cpu:.1f} s of CPU. {out.stdout.splitlines()[0]}")


def worth():
    import numpy

    for name, game in GAMES.items():
        rng, rows, chances = Random(name), [], []
        for _ in range(HANDS):
            view = PlainDealer.start(game, Setup(2, 0), rng).view(1)
            held, showing = Counter(map(rank, view.hand)), set(map(rank, game.face_up(view.state)))
            repeats = sum(count - 1 for kind, count in held.items() if kind != JOKER)
            rows.append(
                [*(held[kind] for kind in range(JOKER + 1)), sum(held[kind] for kind in showing), repeats]
            )
            chances.append(view.analyst().chance(view))
        fitted = 100 * numpy.linalg.lstsq(numpy.array(rows), chances)[0]
        fitted[: JOKER + 1] -= numpy.median(fitted[:JOKER])
        labels = [*RANKS, "joker", "a rank that shows", "a repeated rank"]
        print(name, ", ".join(f"{label}: {gain:+.1f}" for label, gain in zip(labels, fitted, strict=True)))


if __name__ == "__main__":
    {"rates": rates, "speed": speed, "worth": worth}.get(" ".join(sys.argv[1:]), lambda: sys.exit(__doc__))()
