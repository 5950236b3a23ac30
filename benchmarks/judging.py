"""The figures on advice in docs/measurements.md: python -m benchmarks.judging QUESTION GAME [OPTIONS]

strength      the share of the wins of each bot of the first level, as a multiple of a fair share
calibration   chances against outcomes
mistakes      how many of the review's mistakes hold up when other players play both moves to the end
cards         whether the review's measure of the cards is unbiased, and how much of the result it explains
speed         each level's CPU time for a turn

Besides the usual levels, a bot may be `network`, which takes the evaluator's quick choice, or `mixed`, which
for each move is `network` (3 times in 10), `easy` (1 in 20) or `normal`. The review imagines no such player.
"""

import argparse
import time
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import sqrt
from random import Random
from statistics import correlation, fmean, stdev

from engine import bots, draws
from engine.evaluation import share
from engine.game import Choose, Move, Setup
from engine.games import GAMES
from engine.lookahead import SharedLuck
from engine.plain import PlainDealer
from engine.review import JudgedChoice, review
from engine.variants.model import Variant
from engine.view import View
from tests.support.recorded import Recorded

BANDS = (0.1, 0.2, 0.4, 0.6, 0.8)
CHECK_BATCH, CHECK_DEALS, CHECK_ERRORS = 30, 300, 2.5
"""A mistake is checked in batches of deals, until the gap is so many standard errors either way."""


def choose(level: str, view: View, rng: Random) -> Move:
    if level == "mixed":
        level = rng.choices(("network", "easy", "normal"), (30, 5, 65))[0]
    if level == "network" and view.game.turn(view.state) <= bots.PATIENCE * len(view.seating.order):
        return view.analyst().outlook(view).quick_choice(view.state, view.hand, view.source)[0]
    return bots.choose("normal" if level == "network" else level, view, rng)


class Played:
    """One game, dealt and seated as `simulate` would."""

    def __init__(self, args: argparse.Namespace, number: int) -> None:
        players, label = len(args.bots), f"{args.seed}/{number}"
        setup = Setup(players, 0, Variant(args.game, tuple(args.rule)))
        self.rngs = [Random(f"{label}/{seat}") for seat in range(players)]
        self.levels = [args.bots[(seat + number) % players] for seat in range(players)]
        self.first_bot, self.seconds = -number % players, [0.0] * players
        self.dealer = Recorded.start(GAMES[args.game], setup, Random(label)).play_through(self._pick)
        self.results = [share(self.dealer.need, seat) for seat in range(players)]

    def _pick(self, view: View) -> Move:
        began = time.process_time()
        move = choose(self.levels[view.seat], view, self.rngs[view.seat])
        self.seconds[view.seat] += time.process_time() - began
        return move


def games(args: argparse.Namespace) -> Iterator[Played]:
    return (Played(args, number) for number in range(args.games))


def margin(values: Sequence[float]) -> float:
    """Of a 95% interval for the mean."""
    return 1.96 * stdev(values) / sqrt(len(values))


def strength(args: argparse.Namespace) -> None:
    """A shared win counts as its part. The more seats the level has, the fewer games are needed."""
    shares = []
    for played in games(args):
        own = (won for level, won in zip(played.levels, played.results, strict=True) if level == args.bots[0])
        shares.append(fmean(own) * len(args.bots))
    print(f"{fmean(shares):.2f} ± {margin(shares):.2f} times a fair share")


def calibration(args: argparse.Namespace) -> None:
    """Every seat's chance as each turn begins. Those of one game go together, so margins are over games."""
    bands = defaultdict(lambda: defaultdict(list))
    for number, played in enumerate(games(args)):
        firsts = {played.dealer.game.turn(it.state): it for it in played.dealer.moments[-2::-1]}
        for seat, result in enumerate(played.results):
            analyst = played.dealer.view(None).analyst()
            for moment in reversed(firsts.values()):
                chance = analyst.chance(moment.views[seat])
                bands[bisect(BANDS, chance)][number].append((chance, result))
    for band, by_game in sorted(bands.items()):
        pairs = [pair for game in by_game.values() for pair in game]
        said, won = map(fmean, zip(*pairs, strict=True))
        scatter = sum(sum(result - it - won + said for it, result in game) ** 2 for game in by_game.values())
        reach = 1.96 * sqrt(scatter) / len(pairs)
        print(f"from {(0, *BANDS)[band]:.0%}: said {said:.1%}, won {won:.1%} ± {reach:.1%}")


def mistakes(args: argparse.Namespace) -> None:
    checked, seconds = [], []
    for number, played in enumerate(games(args)):
        began = time.process_time()
        found = review(played.dealer.moments)
        seconds.append(time.process_time() - began)
        for choice in (choice for seat in found.accounts for choice in found.worst(seat)):
            gaps = _gaps(choice, Random(f"check/{args.seed}/{number}/{choice.point}"))
            checked.append((choice.loss, fmean(gaps), margin(gaps)))
            print(f"game {number}: cost {choice.loss:.2f}, checked {fmean(gaps):+.2f} ± {margin(gaps):.2f}")
    said, found, _ = map(fmean, zip(*checked, strict=True))
    failed, worse = sum(gap <= 0 for _, gap, _ in checked), sum(gap < -reach for _, gap, reach in checked)
    print(f"of {len(checked)} better moves, {failed} were no better and {worse} clearly worse")
    print(f"the mean cost was given as {said:.2f}, and checked as {found:.2f}")
    print(f"a review took {fmean(seconds):.1f} s of CPU on average, and at most {max(seconds):.1f} s")


def _gaps(choice: JudgedChoice, rng: Random) -> list[float]:
    view, analyst, gaps = choice.view, choice.view.analyst(), []
    while len(gaps) < CHECK_DEALS and (not gaps or abs(fmean(gaps)) <= CHECK_ERRORS * margin(gaps) / 1.96):
        for _ in range(CHECK_BATCH):
            (deck, hands), seed, results = analyst.deal(view, rng), rng.getrandbits(32), []
            for move in choice.best, choice.played:
                dealer = PlainDealer(view.game, view.state, deck[:], [*map(list, hands)], SharedLuck(seed))
                whims = Random(seed)
                dealer.play_legal(move)
                while isinstance(dealer.need, Choose):
                    forgetful = replace(dealer.view(dealer.need.seat), history=())  # Its start is missing.
                    dealer.play_legal(choose("mixed", forgetful, whims))
                results.append(share(dealer.need, choice.seat))
            gaps.append(results[0] - results[1])
    return gaps


def cards(args: argparse.Namespace) -> None:
    """For two players, of whom the first bot is measured."""
    lucks, results = [], []
    for played in games(args):
        luck = 0.0
        for draw in (draw for moment in played.dealer.moments for draw in moment.draws):
            gains = draws.gains(draw)
            luck += gains.get(played.first_bot, 0) - gains.get(1 - played.first_bot, 0) * draw.is_private
        lucks.append(luck)
        results.append(played.results[played.first_bot])
    explained = correlation(lucks, results) ** 2
    print(
        f"cards {100 * fmean(lucks):+.1f} ± {100 * margin(lucks):.1f} points, {explained:.0%} of the variance"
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
    questions = {question.__name__: question for question in (strength, calibration, mistakes, cards, speed)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("question", choices=questions)
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--bots", type=lambda text: text.split(","), default=["expert", "expert"])
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", type=int, default=2028)
    parser.add_argument("--rule", action="append", default=[])
    arguments = parser.parse_args()
    questions[arguments.question](arguments)
