"""`dealerless doctor`: why can't we see each other?"""

import argparse
import dataclasses
import textwrap

from cli import arguments
from cli.output import emit, say

MARKS = {"ok": "ok", "note": "note", "problem": "PROBLEM"}
WIDTH = 79
EXIT_PROBLEM = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "address", nargs="*", metavar="HOST:PORT", help="also call a friend's table at this address"
    )
    arguments.add_wait(parser)
    arguments.add_interface(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    from p2p.client.checkup import check_up

    findings = check_up(args.interface, " ".join(args.address), args.wait)
    for finding in findings:
        if args.json:
            emit(dataclasses.asdict(finding))
        else:
            heading = f"{MARKS[finding.status]:8} {finding.check:10} "
            lines = textwrap.wrap(
                finding.text, WIDTH - len(heading), break_long_words=False, break_on_hyphens=False
            )
            say(heading + f"\n{' ' * len(heading)}".join(lines))
    return EXIT_PROBLEM if any(finding.status == "problem" for finding in findings) else 0
