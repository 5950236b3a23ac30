"""`dealerless rules`: a game's rules."""

import argparse

from cli.output import say
from engine.games import GAMES
from engine.notation import rules_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", type=str.lower, choices=GAMES, help=" or ".join(GAMES))


def run(args: argparse.Namespace) -> int:
    say(rules_text(GAMES[args.game]))
    return 0
