"""`dealerless resume`: return to an unfinished game or match."""

import argparse
import shutil
from pathlib import Path

from cli import arguments
from cli.headless import events
from cli.launch import sit_down
from cli.output import emit, say
from cli.progress import ProgressLine
from p2p.audit.report import verify
from p2p.audit.source import read_log
from p2p.client.plans import Resume
from p2p.errors import UserError
from p2p.store import home, saved
from p2p.store.logs import LogNames


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "saved",
        nargs="?",
        type=home.full_path,
        metavar="LOG",
        help="the game's log; by default, the latest unfinished game or match",
    )
    arguments.add_player(parser)


def run(args: argparse.Namespace) -> int:
    options = arguments.player(args)
    log = args.saved or (args.log if args.log and args.log.exists() else None)
    try:
        seats = saved.to_resume(log)
    except saved.NothingToResume:
        if log and _report_result(log, as_json=args.json):
            return 0
        raise
    seat = next((seat for seat in seats if seat.me == options.name), seats[0])
    if log and not any(it.game and it.game.log.resolve() == log.resolve() for it in seats):
        _report_result(log, as_json=args.json)
    elif seat.game and args.log and args.log != log:
        return sit_down(Resume(_carry_on_in(args.log, seat.game.log), seat.key), options, args)
    return sit_down(Resume(log), options, args)


def _report_result(log: Path, *, as_json: bool) -> bool:
    with ProgressLine("Checking the log") as progress:
        report = verify(read_log(log), progress)
    if report.status == "invalid":
        raise UserError(f"{log} is not a sound log. {report.reason}")
    if report.terms is None or report.head is None:
        return False
    names = report.terms.names
    line = events.result(report.terms.game, names, [names[seat] for seat in report.winners], report.head, log)
    line = {**line, **events.standing([names[seat] for seat in report.unconfirmed], report.disputed)}
    if as_json:
        unknown = dict.fromkeys(names)  # A log does not say who had help.
        emit({**line, "hints": unknown, "bot_moves": unknown})
    else:
        say(f"That game is over. {events.in_words(line)}")
    return True


def _carry_on_in(asked: Path, log: Path) -> Path:
    if asked.resolve() == log.resolve():
        return log
    copy = LogNames(asked).take("")
    with home.writing(copy):
        shutil.copyfile(log, copy)
    return copy
