"""`dealerless doctor`: why can't we see each other?"""

import argparse
import dataclasses
import textwrap

from cli.output import emit, say
from cli.sitting import arguments

MARKS = {"ok": "ok", "note": "note", "problem": "PROBLEM"}
WIDTH = 79
EXIT_PROBLEM = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "address", nargs="*", metavar="HOST:PORT", help="also call a friend's table at this address"
    )
    parser.add_argument(
        "--wait", type=arguments.seconds, default=2.0, metavar="SECONDS", help="how long to look (default 2)"
    )
    arguments.add_interface(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    from p2p.net.checkup import check_up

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
