"""`dealerless join`: sit down at a table."""

import argparse

from cli import arguments
from cli.launch import sit_down


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_destination(parser)
    arguments.add_player(parser)


def run(args: argparse.Namespace) -> int:
    return sit_down(arguments.destination(args), arguments.player(args), args)
