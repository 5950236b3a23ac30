"""`dealerless simulate`: bots play many games on every core."""

import argparse
import multiprocessing
import os
import signal
import sys
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from cli.output import emit, say, tell
from engine.bots import LEVELS
from engine.games import GAMES
from engine.simulation import Counts, Series, count, report
from p2p.errors import UserError

MAX_GAMES = 10_000_000
MAX_JOBS = 256
QUICK_GAMES_PER_BATCH = 50


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", type=str.lower, choices=GAMES, help=" or ".join(GAMES))
    parser.add_argument(
        "--bots",
        metavar="LEVEL,LEVEL[,...]",
        default="normal,normal",
        help=f"one for each player, of {', '.join(LEVELS)} (default: %(default)s)",
    )
    parser.add_argument("--games", metavar="N", type=int, default=1000, help="default: %(default)s")
    parser.add_argument("--seed", metavar="S", type=int, default=0, help="the same seed gives the same games")
    parser.add_argument("--rule", metavar="HOUSE-RULE", action="append", default=[], help="use a house rule")
    parser.add_argument("--jobs", metavar="N", type=int, help="processes to use (default: one for each core)")
    parser.add_argument("--json", action="store_true", help="write the figures as one line of JSON")


def run(args: argparse.Namespace) -> int:
    series = _series(args)
    if not 1 <= args.games <= MAX_GAMES:
        raise UserError(f"--games must be from 1 to {MAX_GAMES:,}.")
    if args.jobs is not None and not 1 <= args.jobs <= MAX_JOBS:
        raise UserError(f"--jobs must be from 1 to {MAX_JOBS}.")
    counts: Counts = Counter()
    progress = _Progress(args.games)
    for batch in _batches(series, args.games, args.jobs or _cores()):
        counts.update(batch)
        progress.add(sum(times for (table, _), times in batch.items() if table == "results"))
    figures = report(series, counts)
    if args.json:
        emit(figures)
    else:
        say("\n".join(_in_words(figures)))
    return 0


def _series(args: argparse.Namespace) -> Series:
    game, levels = GAMES[args.game], tuple(args.bots.lower().replace(",", " ").split())
    for level in levels:
        if level not in LEVELS:
            raise UserError(f"There is no bot called '{level}'. Choose from {', '.join(LEVELS)}.")
    if not game.min_players <= len(levels) <= game.max_players:
        raise UserError(
            f"{game.title} is for {game.min_players} to {game.max_players} players: "
            "name a level for each, like --bots hard,normal."
        )
    for rule in args.rule:
        if rule not in game.house_rules:
            raise UserError(f"{game.title} has no house rule '{rule}'. It has {', '.join(game.house_rules)}.")
    return Series(game.name, levels, args.seed, tuple(sorted(set(args.rule))))


def _batches(series: Series, games: int, jobs: int) -> Iterator[Counts]:
    size = 1 if "hard" in series.levels else QUICK_GAMES_PER_BATCH
    starts = range(0, games, size)
    batches = (range(start, min(start + size, games)) for start in starts)
    if (jobs := min(jobs, len(starts))) == 1:
        yield from map(partial(count, series), batches)
        return
    # Spawning is what macOS and Windows do, so all platforms take one path. Ctrl-C is the parent's to handle.
    with multiprocessing.get_context("spawn").Pool(
        jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN)
    ) as pool:
        yield from pool.imap_unordered(partial(count, series), batches)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Progress:
    """One line that is rewritten on a terminal; elsewhere, a line now and then."""

    def __init__(self, total: int) -> None:
        self.total, self.done = total, 0
        self.live = sys.stderr.isatty()
        self.began_s = self.shown_s = time.monotonic()

    def add(self, games: int) -> None:
        self.done += games
        now_s, finished = time.monotonic(), self.done == self.total
        if not finished and now_s - self.shown_s < (0.2 if self.live else 5):
            return
        self.shown_s, spent_s = now_s, now_s - self.began_s
        line = f"{self.done:,} of {self.total:,} games in {spent_s:.1f} s"
        if not finished:
            line += f", about {spent_s * (self.total - self.done) / self.done:.0f} s to go"
        if self.live:
            print(f"\r{line:<70}", end="\n" if finished else "", file=sys.stderr, flush=True)
        else:
            tell(line)


def _in_words(figures: Mapping[str, Any]) -> Iterator[str]:
    games, players = figures["games"], len(figures["bots"])
    rules = "".join(f", {rule}" for rule in figures["house_rules"])
    yield f"{GAMES[figures['game']].title}{rules}: {games:,} games, seats rotating, seed {figures['seed']}"
    yield f"\n{'':<18}{'wins':>9}  share of decided games (95% interval)"
    for number, (level, wins) in enumerate(zip(figures["bots"], figures["wins"], strict=True)):
        yield f"{f'bot {number + 1}, {level}':<18}{wins:>9,}  {_share(figures['win_rates'][number])}"
    first = _share(figures["first_player"])
    yield f"{'first player':<18}{figures['wins_by_seat'][0]:>9,}  {first}; no edge would be {1 / players:.1%}"
    yield f"{'shared':<18}{figures['shared']:>9,}"
    yield f"{'unfinished':<18}{figures['unfinished']:>9,}"
    yield "\nTurns: mean {mean}, median {median}, from {min} to {max}".format(**figures["turns"])
    for title, rows in {"endings": figures["endings"], **figures["counts"]}.items():
        yield f"\n{title.replace('_', ' ').capitalize():<18}{'times':>9}{'share':>8}{'a game':>8}"
        total = sum(rows.values()) or 1
        for row, times in rows.items():
            yield f"  {row.replace('-', ' '):<16}{times:>9,}{times / total:>8.1%}{times / games:>8.2f}"


def _share(rate: Mapping[str, float] | None) -> str:
    return "{rate:.1%} ({low:.1%} to {high:.1%})".format(**rate) if rate else "none decided"
