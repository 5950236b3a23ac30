"""`dealerless` alone: the home screen."""

import argparse
import os

from cli.screens import look
from cli.screens.run import home
from p2p.table.model import Options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    look.add_arguments(parser)
    parser.add_argument(
        "--interface",
        metavar="ADDRESS",
        default=os.environ.get("DEALERLESS_INTERFACE"),
        help="listen and discover at this address alone",
    )


def run(args: argparse.Namespace) -> int:
    return home(Options(name="", interface=args.interface), look.Look.from_args(args))
