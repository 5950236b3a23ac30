"""`dealerless review`: the mistakes and the luck in one game."""

import argparse
import sys

from cli import look
from cli.commands.replay import find_seat
from cli.commands.verify import EXIT_CODES
from cli.output import emit, tell
from cli.present.review import ReviewText, own_replay, review_of
from cli.progress import ProgressLine
from engine.game import Seat
from engine.notation import typed
from engine.review import Review
from p2p.audit.source import STANDARD_INPUT, read_log
from p2p.errors import Unreadable, UserError
from p2p.store.saved import latest_log

DIGITS = 4
JUDGING = "Judging each choice"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "log", nargs="?", metavar="LOG", help="a log, or - for standard input; by default, your latest game"
    )
    parser.add_argument("--seat", metavar="NAME", help="review only this player")
    parser.add_argument("--json", action="store_true", help="print each choice, and then the account")
    look.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    log, style = args.log or latest_log(), look.Look.from_args(args)
    try:
        with ProgressLine("Checking the log") as progress:
            replay = own_replay(read_log(log), progress)
    except Unreadable as why:
        tell(f"dealerless: {log}: {why}")
        return EXIT_CODES["unreadable"]
    names = replay.terms.names
    seat = None if args.seat is None else find_seat(args.seat, names)
    if seat is not None and seat not in replay.seeds:
        raise UserError(f"{names[seat]} did not open their cards, so their choices cannot be judged.")
    code = EXIT_CODES["invalid"] if replay.report.status == "invalid" else 0
    if not style.plain and log != STANDARD_INPUT:
        from cli.launch import show_review

        return show_review(replay, seat, style) or code

    if args.json:
        with ProgressLine(JUDGING) as progress:
            text = ReviewText(replay, review_of(replay, progress), style.ascii)
        for note in text.caveats():
            tell(note)
        _emit(text.review, sorted(replay.seeds) if seat is None else [seat], names)
        return code
    from cli.plain.console import Console
    from cli.plain.review import review_in_lines
    from cli.present.preferences import Preferences

    retries = sys.stdout.isatty() and log != STANDARD_INPUT
    with ProgressLine(JUDGING) as progress:
        review_in_lines(replay, seat, Console(style), Preferences(), retries=retries, progress=progress)
    return code


def _emit(review: Review, seats: list[Seat], names: tuple[str, ...]) -> None:
    for choice in review.choices:
        if choice.seat in seats:
            emit(
                {
                    "event": "choice",
                    "turn": choice.turn,
                    "player": names[choice.seat],
                    "played": typed(choice.view, choice.played, names),
                    "best": typed(choice.view, choice.best, names),
                    "loss": round(choice.loss, DIGITS),
                    "chance": round(choice.chance, DIGITS),
                }
            )
    players = {}
    for seat in seats:
        account = review.accounts[seat]
        start, cards, loss = (round(x, DIGITS) for x in (account.start, account.cards, account.loss))
        skill = round(account.mistakes + account.leaving, DIGITS)
        # Luck absorbs the rounding, so that the parts add up.
        luck = round(account.result - start - skill, DIGITS)
        parts = {"cards": cards, "unexplained": round(luck - cards, DIGITS), "decided_by": account.decided_by}
        players[names[seat]] = {"start": start, "luck": luck, "skill": skill, "loss": loss, **parts}
    emit(
        {"event": "review", "players": players, "finished": review.finished, "calibrated": review.calibrated}
    )
