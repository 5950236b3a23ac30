"""`dealerless` alone: the home screen."""

import argparse

from cli import look
from cli.launch import home
from p2p.client.plans import Options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    look.add_arguments(parser)
    parser.add_argument("--interface", metavar="ADDRESS", help="listen and discover there alone")


def run(args: argparse.Namespace) -> int:
    return home(Options(name="", interface=args.interface), look.Look.from_args(args))
