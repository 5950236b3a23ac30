"""`dealerless verify`: check logs, one by one and against each other."""

import argparse
import itertools
import shutil
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field, replace
from functools import partial

from cli.output import emit, say, tell
from cli.present.matches import match_receipt
from cli.present.receipt import receipt
from cli.progress import ProgressLine
from engine.phrases import count_of
from p2p.audit.batch import verify_each
from p2p.audit.caveats import Caveat
from p2p.audit.compare import LogSummary, disagreement
from p2p.audit.export import Verification, verification
from p2p.audit.match_logs import MatchGame, MatchLogs
from p2p.audit.report import Report
from p2p.audit.source import STANDARD_INPUT, logs_named
from p2p.errors import UserError

EXIT_CODES = {"valid": 0, "invalid": 1, "unreadable": 2, "unfinished": 3}
WORST_FIRST = ("invalid", "unreadable", "unfinished", "valid")
PAGE_NOTE = (
    "This file is a web page. The verdict is on the signed log inside it, not on the page's pictures, which "
    "anyone could have edited. `dealerless replay` shows the game from the log."
)
MAX_WIDTH = 110


@dataclass
class _Checked:
    verdict: Verification
    summary: LogSummary | None
    lines: list[str]
    place: MatchGame | None
    path: str = ""
    disagrees_with: list[str] = field(default_factory=list)
    whole_in: str | None = None
    """Another log that has the end of this one's game."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "logs",
        nargs="*",
        metavar="LOG",
        help="a log, a folder of them, or - for standard input; by default, your latest game",
    )
    parser.add_argument("--explain", action="store_true", help="walk through the deal")
    parser.add_argument("--json", action="store_true", help="print one object for each log")


def run(args: argparse.Namespace) -> int:
    try:
        paths = [path for given in args.logs for path in logs_named(given)] or [latest_log()]
    except UserError as why:  # The usual exit code for an error would mean `invalid` here.
        tell(f"dealerless: {why}")
        return EXIT_CODES["unreadable"]
    write = tell if args.json else say
    digest = partial(_digest, compare=len(paths) > 1, in_words=not args.json, explained=args.explain)
    checked: list[_Checked] = []
    with ProgressLine(f"Checking {count_of(len(paths), 'log')}") as progress:
        for path, item in zip(paths, verify_each(paths, digest, progress), strict=True):
            name = "(standard input)" if path == STANDARD_INPUT else path
            heading = ["", name] if checked else [name]
            progress.clear()
            _write(write, item.lines if args.json else heading + item.lines)
            checked.append(replace(item, path=path, lines=[]))

    for one, other in itertools.combinations(checked, 2):
        if lines := _compare(one, other):
            _write(write, lines)
    statuses = [item.verdict.status for item in checked]
    matches = MatchLogs(item.place for item in checked)
    if args.json:
        for item in checked:
            among = {"disagrees_with": item.disagrees_with, "match": matches.as_json(item.place)}
            emit({**asdict(item.verdict), "log": item.path, **among})
    elif len(checked) > 1:
        for games in matches.matches():
            _write(say, match_receipt(games))
        counts = (f"{statuses.count(status)} {status}" for status in EXIT_CODES if status in statuses)
        say(f"\n{len(checked)} logs: {', '.join(counts)}.")
    if any(item.disagrees_with for item in checked):
        return EXIT_CODES["invalid"]
    # A partial log that was only found in a folder is ignored if the whole game's log is there too.
    judged = (item.verdict.status for item in checked if not item.whole_in or item.path in args.logs)
    return EXIT_CODES[min(judged, key=WORST_FIRST.index)]


def latest_log() -> str:
    from p2p.store import saved  # Imported late, so that checking a named log starts sooner.

    return str(saved.latest_log())


def _digest(report: Report, *, compare: bool, in_words: bool, explained: bool) -> _Checked:
    """All that the command needs of a report, which is too large to keep or to send between processes."""
    machine = report.machine
    lines = [*receipt(report), *(["", PAGE_NOTE] if report.from_page else [])] if in_words else []
    if explained and machine and report.status != "invalid":
        from cli.present.explain import explain  # It is slow to import, and seldom wanted.

        lines += explain(machine)
    return _Checked(
        verification(report),
        LogSummary.of(machine) if machine and compare else None,
        lines,
        MatchGame.of(report),
    )


def _compare(one: _Checked, other: _Checked) -> list[str]:
    if not (one.summary and other.summary) or one.summary.game != other.summary.game:
        return []
    if (blamed := disagreement(one.summary, other.summary)) is None:
        for part, whole in ((one, other), (other, one)):
            if (part.verdict.status, whole.verdict.status, part.whole_in) == ("unfinished", "valid", None):
                part.whole_in = whole.path
                return ["", f"{part.path} is only a part of the game in {whole.path}."]
        return []
    names = one.verdict.players
    proof = " ".join(f"{names[seat]} {did}." for seat, did in blamed.items())
    reason = f"Two logs of this game DISAGREE. {proof or 'Their signatures do not show who is at fault.'}"
    if one.verdict.final != other.verdict.final:
        reason += f" Only {(one if one.verdict.final else other).path} has a final result."
    for item, rival in ((one, other), (other, one)):
        item.disagrees_with.append(rival.path)
        culprit = item.verdict.culprit or next((names[seat] for seat in blamed), None)
        warnings = (*item.verdict.warnings, Caveat("logs-disagree", reason))
        item.verdict = replace(item.verdict, culprit=culprit, reason=reason, warnings=warnings)
    return ["", reason, f"  {one.path}", f"  {other.path}"]


def _write(write: Callable[[str], None], lines: Iterable[str]) -> None:
    width = min(shutil.get_terminal_size((MAX_WIDTH, 24)).columns, MAX_WIDTH)
    for line in lines:
        indent = " " * (4 if line.startswith(" ") else 0)
        write(
            textwrap.fill(
                line, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
            )
        )
