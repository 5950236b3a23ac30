"""`dealerless join`: sit down at a table."""

import argparse

from cli.sitting import arguments
from cli.sitting.run import sit_down


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_destination(parser)
    arguments.add_player(parser)


def run(args: argparse.Namespace) -> int:
    return sit_down(arguments.destination(args), arguments.player(args), args)
