"""`dealerless rules`: a game's rules."""

import argparse

from cli import arguments
from cli.output import say
from engine.games import GAMES
from engine.notation import rules_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_rules(parser)


def run(args: argparse.Namespace) -> int:
    variant = arguments.variant(args)
    say(rules_text(GAMES[variant.game], variant))
    return 0
