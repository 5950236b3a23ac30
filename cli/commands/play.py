"""`dealerless play`: against bots, with the real protocol and log but no sockets."""

import argparse
from dataclasses import replace

from cli import arguments
from cli.launch import sit_down
from engine.games import GAMES
from p2p.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_terms(parser, bots=1)
    arguments.add_player(parser)


def run(args: argparse.Namespace) -> int:
    plan = replace(arguments.terms(args), offline=True)
    game = GAMES[plan.settings.game]
    if args.bots >= game.max_players:
        raise UserError(
            f"{game.title} takes at most {game.max_players} players: you and {game.max_players - 1} bots."
        )
    return sit_down(plan, arguments.player(args), args)
