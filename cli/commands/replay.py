"""`dealerless replay`: step through a log on the screen, or print it."""

import argparse
import sys

from cli import look
from cli.commands.verify import EXIT_CODES, latest_log
from cli.output import emit, say, tell
from cli.present.receipt import verdict
from cli.present.transcript import log_heading, log_in_lines
from cli.progress import ProgressLine
from engine.game import Seat
from engine.phrases import listed
from p2p.audit.export import event_data
from p2p.audit.replay import Replay
from p2p.audit.source import STANDARD_INPUT, read_log
from p2p.errors import Unreadable, UserError
from p2p.text import find_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "log", nargs="?", metavar="LOG", help="a log, or - for standard input; by default, your latest game"
    )
    parser.add_argument("--seat", metavar="NAME", help="show only what this player saw")
    parser.add_argument("--html", metavar="FILE", help="save the game as one web page instead")
    parser.add_argument("--web", action="store_true", help="show the game to browsers on this network")
    parser.add_argument("--interface", metavar="ADDRESS", help="serve there alone")
    parser.add_argument("--json", action="store_true", help="print one object for each event")
    look.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    args.log = args.log or latest_log()
    try:
        with ProgressLine("Checking the log") as progress:
            replay = Replay(read_log(args.log), progress)
    except Unreadable as why:
        tell(f"dealerless: {args.log}: {why}")
        return EXIT_CODES["unreadable"]
    report, terms = replay.report, replay.terms
    seat = None if args.seat is None else find_seat(args.seat, terms.names)
    code = EXIT_CODES["invalid"] if report.status == "invalid" else 0

    if args.html is not None:
        from cli.web import page

        with ProgressLine("Reviewing the game") as progress:
            lines = page.saved(page.save(replay, seat, args.html, progress))
        (tell if args.json else say)("\n".join([f"Verified: {verdict(report)}", *lines]))
    if args.web:
        from cli.launch import serve_replay

        if args.html is None:
            tell(f"Verified: {verdict(report)}")
        return serve_replay(replay, seat, look.Look.from_args(args), args.interface) or code
    if args.html is not None:
        return code

    at_a_terminal = sys.stdout.isatty() and sys.stdin.isatty()
    if at_a_terminal and not (args.json or args.plain or args.log == STANDARD_INPUT):
        from cli.launch import step_through

        return step_through(replay, seat, look.Look.from_args(args), args.interface) or code

    if args.json:
        tell("\n".join(log_heading(replay, seat, terms.names)))
        for event in replay.events(seat):
            emit(event_data(terms.rules, event, terms.names))
    else:
        say("\n".join(log_in_lines(replay, seat, terms.names)))
    return code


def find_seat(typed: str, names: tuple[str, ...]) -> Seat:
    if (seat := find_name(typed, names)) is not None:
        return seat
    raise UserError(f"Nobody called {typed!r} played. The players are {listed(list(names))}.")
