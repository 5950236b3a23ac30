"""`dealerless host`: open a table."""

import argparse
from dataclasses import replace

from cli import arguments
from cli.launch import sit_down
from p2p.wordlist import new_code


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_terms(parser, bots=0)
    parser.add_argument(
        "--players",
        type=int,
        metavar="N",
        help="all seats, bots included (default: the game's most; with --auto, two)",
    )
    parser.add_argument("--table", metavar="NAME", help="what the table is called")
    parser.add_argument(
        "--port", type=arguments.number(0, 65535), metavar="P", help="the TCP port to listen on"
    )
    parser.add_argument(
        "--hints",
        type=arguments.one_of(("on", "off"), "a setting of hints"),
        default="on",
        metavar="on|off",
        help="whether players may ask for hints; everyone is told of each (default on)",
    )
    privacy = parser.add_mutually_exclusive_group()
    privacy.add_argument("--code", metavar="WORDS", help="admit only those who know this code")
    privacy.add_argument("--private", action="store_true", help="the same, with a code made for you")
    arguments.add_player(parser)


def run(args: argparse.Namespace) -> int:
    plan = arguments.terms(args)
    plan = replace(
        plan,
        settings=plan.settings._replace(hints=args.hints == "on"),
        players=max(2, args.bots + 1) if args.players is None and args.auto else args.players,
        table=args.table,
        port=args.port,
        code=new_code() if args.private else args.code,
    )
    return sit_down(plan, arguments.player(args), args)
