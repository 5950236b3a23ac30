"""`dealerless luck`: were the cards as chance would have them?"""

import argparse
import shutil

from cli import arguments, look
from cli.output import emit, say, tell
from cli.present.luck import LuckText
from cli.present.text import as_ascii, unstyled, wrap_all
from cli.progress import ProgressLine
from engine.phrases import count_of
from p2p.audit.source import logs_named
from p2p.errors import UserError
from p2p.store.index import Index
from p2p.store.mend import mended_index

MAX_WIDTH = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "logs", nargs="*", metavar="LOG", help="a log or a folder; by default, all your games"
    )
    arguments.add_json(parser)
    look.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    paths = [path for given in args.logs for path in logs_named(given)]
    with ProgressLine(f"Checking {count_of(len(paths), 'log') if paths else 'your logs'}") as progress:
        text = LuckText.of(paths, progress) if paths else LuckText.of_own_games(_own_games(), progress)
    if not text.deals.games:
        raise UserError("\n".join(map(unstyled, text.paragraphs(picture=False))))
    if args.json:
        _emit(text)
        return 0
    paragraphs = text.paragraphs(picture=not args.plain)
    ascii = look.Look.from_args(args).ascii
    columns = max(80, min(shutil.get_terminal_size().columns, MAX_WIDTH)) - 1
    for line in map(unstyled, paragraphs if args.plain else wrap_all(paragraphs, columns)):
        say((as_ascii(line) if ascii else line).rstrip())
    return 0


def _own_games() -> Index:
    index = mended_index()
    if not index.played:
        index.raise_problems()
        raise UserError("You have played no games yet. Name some logs, or try `dealerless play pokeruno`.")
    return index


def _emit(text: LuckText) -> None:
    luck = text.luck
    for line in text.left_out():
        tell(line)
    for finding in luck.findings:
        emit(
            {
                "event": "measure",
                "player": finding.player,
                "game": finding.game,
                "measure": finding.measure.name,
                "games": len(finding.known),
                "observed": finding.observed,
                "expected": finding.chance.mean,
                "p": finding.p,
                "unopened": len(finding.unknown),
                "p_regardless": finding.p_regardless,
            }
        )
    emit(
        {
            "event": "verdict",
            "suspicious": bool(luck.suspicious),
            "inconclusive": bool(luck.inconclusive),
            "games": text.deals.games,
            "threshold": luck.threshold,
            "left_out": [path for path, _ in text.deals.left_out],
            "text": unstyled(text.verdict()),
        }
    )
