"""`dealerless tables`: the tables nearby."""

import argparse
import dataclasses

from cli.columns import columns
from cli.output import emit, say, tell
from cli.sitting import arguments
from engine.games import GAMES
from p2p.table.model import Nearby

WAIT_S = 2.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--wait",
        type=arguments.seconds,
        default=WAIT_S,
        metavar="SECONDS",
        help="how long to look (default 2)",
    )
    arguments.add_interface(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    from p2p.net.addresses import chosen_interface
    from p2p.net.browse import survey

    seen = survey(chosen_interface(args.interface), args.wait)
    tables = [found.nearby() for found in seen.tables]
    if args.json:
        for table in tables:
            emit(dataclasses.asdict(table))
    elif tables:
        say(columns([("Table", "Game", "Seats", "Address", ""), *map(row, tables)]))
    if seen.advice:
        tell(seen.advice)
    return 0


def row(table: Nearby) -> tuple[str, ...]:
    notes = [word for word, holds in (("private", table.private), ("playing", table.playing)) if holds]
    title = GAMES[table.game].title if table.game in GAMES else table.game
    return table.table, title, f"{table.seated}/{table.seats}", table.address, ", ".join(notes)
