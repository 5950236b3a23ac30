"""`dealerless simulate`: bots play many games on every core."""

import argparse
import atexit
import time
from collections import Counter
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import combinations
from typing import Any

from cli import arguments
from cli.lineup import Bot, read_bots
from cli.losses import Loss, LossFolder, loss
from cli.output import emit, say, tell
from cli.present.columns import columns
from cli.progress import ProgressLine
from engine import crosstable
from engine.bots import LEVELS
from engine.games import GAMES
from engine.plain import PlainDealer
from engine.simulation import Counts, Series, count, report
from p2p import workers
from p2p.client.bot_process import BotProcess
from p2p.client.user_bot import UserBot
from p2p.errors import UserError
from p2p.store import home

MAX_GAMES = 10_000_000
MAX_JOBS = 256
MAX_CROSS_TABLE_BOTS = 12
GAMES_PER_BATCH = {"easy": 50, "normal": 50}
"""Any other bot may be slow, and gets its games one deal at a time."""

Lineup = tuple[int, ...]
"""The bots of one series, by their places in --bots."""
Played = tuple[Lineup, Counts, list[Loss]]
_programs: dict[int, BotProcess] = {}
"""Users' bots, by their places. Each process starts a bot once, and keeps it for all its games."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_rules(parser, check=False)
    arguments.add_bots(
        parser,
        metavar="LEVEL,LEVEL[,...]",
        default="normal,normal",
        help=f"one for each player, of {', '.join(LEVELS)}, FILE.py and exec:COMMAND (default: %(default)s)",
    )
    arguments.add_bot_time(parser)
    parser.add_argument(
        "--cross-table",
        action="store_true",
        help="every pair of the bots plays N games, with each deal played from both sides",
    )
    parser.add_argument("--games", metavar="N", type=int, default=1000, help="default: %(default)s")
    parser.add_argument("--seed", metavar="S", type=int, default=0, help="the same seed gives the same games")
    parser.add_argument(
        "--losses",
        metavar="FOLDER",
        type=home.full_path,
        help="write the first bot's lost games there, as text",
    )
    parser.add_argument("--jobs", metavar="N", type=int, help="processes to use (default: one for each core)")
    parser.add_argument("--json", action="store_true", help="write the figures as one line of JSON")


def run(args: argparse.Namespace) -> int:
    bots = [bot if isinstance(bot, str) else bot.given(args.bot_time) for bot in read_bots(args.bots)]
    series = _series(args, bots)
    if not 1 <= args.games <= MAX_GAMES:
        raise UserError(f"--games must be from 1 to {MAX_GAMES:,}.")
    if args.jobs is not None and not 1 <= args.jobs <= MAX_JOBS:
        raise UserError(f"--jobs must be from 1 to {MAX_JOBS}.")
    games = args.games + args.games % 2 if series.paired else args.games  # A paired deal is played twice.
    everyone = tuple(range(len(bots)))
    lineups: list[Lineup] = [*combinations(everyone, 2)] if series.paired else [everyone]
    counts: dict[Lineup, Counts] = {lineup: Counter() for lineup in lineups}
    total, done, began_s = games * len(lineups), 0, time.monotonic()
    folder = LossFolder(args.losses) if args.losses else None
    batches = _batches(series, bots, lineups, games, args.jobs or workers.cores(), bool(folder))
    with ProgressLine(f"Playing {total:,} games", logged=True) as progress, closing(batches):
        for lineup, batch, losses in batches:
            if folder:
                folder.add(losses, lineup[1] if series.paired else None)
            counts[lineup].update(batch)
            done += sum(times for (table, _), times in batch.items() if table == "results")
            progress(done / total)
    tell(f"{done:,} of {total:,} games in {time.monotonic() - began_s:.1f} s")
    if folder:
        tell(str(folder))
    figures = crosstable.report(series, counts) if series.paired else report(series, counts[everyone])
    if args.json:
        emit(figures)
    else:
        say("\n".join(_cross_table(figures) if series.paired else _in_words(figures)))
    return 0


def _series(args: argparse.Namespace, bots: Sequence[Bot]) -> Series:
    variant = arguments.variant(args, 2 if args.cross_table else len(bots))
    game = GAMES[variant.game]
    if args.cross_table and not 2 <= len(bots) <= MAX_CROSS_TABLE_BOTS:
        raise UserError(
            f"A cross-table takes 2 to {MAX_CROSS_TABLE_BOTS} bots, like --bots easy,normal,hard."
        )
    if not args.cross_table and not game.min_players <= len(bots) <= game.max_players:
        raise UserError(
            f"{game.title} is for {game.min_players} to {game.max_players} players: "
            "name a level for each, like --bots hard,normal."
        )
    labels = tuple(bot if isinstance(bot, str) else bot.name for bot in bots)
    return Series(game.name, labels, args.seed, variant, args.cross_table)


def _play(series: Series, bots: Sequence[Bot], with_losses: bool, batch: tuple[Lineup, range]) -> Played:
    lineup, numbers = batch
    for index in lineup:
        if isinstance(bot := bots[index], UserBot) and index not in _programs:
            _programs[index] = BotProcess(bot, at_table=False)
    series = series._replace(levels=tuple(series.levels[index] for index in lineup))
    outsiders = {at: _programs[index] for at, index in enumerate(lineup) if index in _programs}
    losses = []

    def watch(number: int, dealer: PlainDealer) -> None:
        if with_losses and lineup[0] == 0 and (lost := loss(series, number, dealer)):
            losses.append(lost)

    return lineup, count(series, numbers, outsiders, watch), losses


@atexit.register
def _close_programs() -> None:
    for program in [*_programs.values()]:
        if program.close():
            bot = program.bot
            tell(
                f"{bot.name} was killed, {bot.exit_s:g} s after its input ended. --bot-time gives it longer."
            )


def _batches(
    series: Series, bots: Sequence[Bot], lineups: Sequence[Lineup], games: int, jobs: int, with_losses: bool
) -> Generator[Played, None, None]:
    size = min(GAMES_PER_BATCH.get(level, 2 if series.paired else 1) for level in series.levels)
    starts = range(0, games, size)
    batches = ((lineup, range(start, min(start + size, games))) for start in starts for lineup in lineups)
    supervising = any(isinstance(bot, UserBot) for bot in bots)
    try:
        yield from workers.each(
            partial(_play, series, bots, with_losses), batches, jobs, supervising=supervising
        )
    finally:
        _close_programs()
        _programs.clear()


def _in_words(figures: Mapping[str, Any]) -> Iterator[str]:
    games, players = figures["games"], len(figures["bots"])
    labels = [f"bot {number}, {level}" for number, level in enumerate(figures["bots"], 1)]
    room = max(18, *map(len, labels))
    yield f"{_title(figures)}: {games:,} games, seats rotating, seed {figures['seed']}"
    yield f"\n{'':<{room}}{'wins':>9}  share of decided games (95% interval)"
    for label, wins, rate in zip(labels, figures["wins"], figures["win_rates"], strict=True):
        yield f"{label:<{room}}{wins:>9,}  {_share(rate)}"
    first = f"{_share(figures['first_player'])}; no edge would be {1 / players:.1%}"
    yield f"{'first player':<{room}}{figures['wins_by_seat'][0]:>9,}  {first}"
    yield f"{'shared':<{room}}{figures['shared']:>9,}"
    yield f"{'unfinished':<{room}}{figures['unfinished']:>9,}"
    yield "\nTurns: mean {mean}, median {median}, from {min} to {max}".format(**figures["turns"])
    for title, rows in {"endings": figures["endings"], **figures["counts"]}.items():
        yield f"\n{title.replace('_', ' ').capitalize():<18}{'times':>9}{'share':>8}{'a game':>8}"
        total = sum(rows.values()) or 1
        for row, times in rows.items():
            yield f"  {row.replace('-', ' '):<16}{times:>9,}{times / total:>8.1%}{times / games:>8.2f}"


def _cross_table(figures: Mapping[str, Any]) -> Iterator[str]:
    games, bots = figures["pairs"][0]["games"], figures["bots"]
    yield f"{_title(figures)}: {games:,} games a pair, each deal from both sides, seed {figures['seed']}"
    yield "Each row's share of the points against each column (95% interval). A shared win is half a point.\n"
    rows = [["", *(f"against {number + 1}" for number in range(len(bots))), "overall"]]
    results = zip(bots, figures["scores"], figures["overall"], strict=True)
    for number, (bot, scores, overall) in enumerate(results, 1):
        rows.append([f"{number}. {bot}", *(_share(it) if it else "-" for it in scores), f"{overall:.1%}"])
    yield columns(rows)


def _title(figures: Mapping[str, Any]) -> str:
    parts = [GAMES[figures["game"]].title, figures["variant"], *figures["house_rules"]]
    return ", ".join(filter(None, parts))


def _share(rate: Mapping[str, float] | None) -> str:
    return "{rate:.1%} ({low:.1%} to {high:.1%})".format(**rate) if rate else "none decided"
