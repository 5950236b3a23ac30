"""`dealerless watch`: a spectator, who checks everything and sees no hand."""

import argparse
from dataclasses import replace

from cli import arguments
from cli.launch import sit_down


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_destination(parser)
    arguments.add_visitor(parser)


def run(args: argparse.Namespace) -> int:
    plan = replace(arguments.destination(args), watch=True)
    return sit_down(plan, replace(arguments.visitor(args), no_screen=args.json), args)
