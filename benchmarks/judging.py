"""The figures of docs/review.md: python -m benchmarks.judging QUESTION GAME [--bots ...] [--games N]

calibration   predictions against outcomes, in each fifth of the range
accounts      what the review says that each level gave away, and its luck
speed         each level's CPU time for a turn
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import sqrt
from random import Random
from statistics import fmean, stdev

from engine import bots
from engine.evaluation import share
from engine.game import Choose, Setup
from engine.games import GAMES
from engine.plain import PlainDealer
from engine.review import review
from engine.variants.model import Variant
from engine.view import Moment


class Played:
    """One game, dealt and seated as `simulate` would."""

    def __init__(self, args: argparse.Namespace, number: int) -> None:
        players, label = len(args.bots), f"{args.seed}/{number}"
        dealer = PlainDealer.start(
            GAMES[args.game], Setup(players, 0, Variant(args.game, tuple(args.rule))), Random(label)
        )
        rngs = [Random(f"{label}/{seat}") for seat in range(players)]
        self.levels = [args.bots[(seat + number) % players] for seat in range(players)]
        self.moments, self.seconds = [], [0.0] * players
        while True:
            views, need, move = {seat: dealer.view(seat) for seat in range(players)}, dealer.need, None
            if isinstance(need, Choose):
                began = time.process_time()
                move = bots.choose(self.levels[need.seat], views[need.seat], rngs[need.seat])
                self.seconds[need.seat] += time.process_time() - began
            self.moments.append(Moment(len(self.moments), views, move))
            if move is None:
                break
            dealer.play_legal(move)
        self.dealer = dealer
        self.results = [share(dealer.need, seat) for seat in range(players)]


def games(args: argparse.Namespace) -> Iterator[Played]:
    return (Played(args, number) for number in range(args.games))


def with_error(values: Sequence[float]) -> str:
    """A mean in points, with its 95% margin."""
    return f"{100 * fmean(values):+.1f} ± {196 * stdev(values) / sqrt(len(values)):.1f}"


def calibration(args: argparse.Namespace) -> None:
    fifths = defaultdict(list)
    for played in games(args):
        for seat, result in enumerate(played.results):
            analyst = played.dealer.view(None).analyst()
            for moment in played.moments[:-1]:
                chance = analyst.chance(moment.views[seat])
                fifths[min(4, int(5 * chance))].append((chance, result))
    for fifth, pairs in sorted(fifths.items()):
        said, won = map(fmean, zip(*pairs, strict=True))
        print(f"{20 * fifth}-{20 * fifth + 20}%: {len(pairs)} predictions, said {said:.1%}, won {won:.1%}")


def accounts(args: argparse.Namespace) -> None:
    rows = defaultdict(list)
    for played in games(args):
        found = review(played.moments)
        for seat, account in found.accounts.items():
            own = [choice.loss for choice in found.choices if choice.seat == seat]
            row = account.loss, account.skill, account.luck, len(own), sum(map(bool, own))
            rows[played.levels[seat]].append(row)
    for level, table in rows.items():
        loss, skill, luck, choices, mistakes = zip(*table, strict=True)
        print(
            f"{level}: gave away {with_error(loss)}, skill {with_error(skill)}, luck {with_error(luck)}, "
            f"mistakes in {sum(mistakes) / sum(choices):.1%} of {sum(choices)} choices"
        )


def speed(args: argparse.Namespace) -> None:
    seconds, turns = defaultdict(float), defaultdict(int)
    for played in games(args):
        for seat, level in enumerate(played.levels):
            seconds[level] += played.seconds[seat]
            turns[level] += sum(event.kind == "turn" and event.seat == seat for event in played.dealer.events)
    for level in seconds:
        print(f"{level}: {1000 * seconds[level] / turns[level]:.0f} ms a turn")


if __name__ == "__main__":
    questions = {question.__name__: question for question in (calibration, accounts, speed)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("question", choices=questions)
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--bots", type=lambda text: text.split(","), default=["expert", "expert"])
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", type=int, default=2028)
    parser.add_argument("--rule", action="append", default=[])
    arguments = parser.parse_args()
    questions[arguments.question](arguments)
