"""`dealerless tables`: the tables nearby."""

import argparse
import dataclasses

from cli import arguments
from cli.output import emit, say, tell
from cli.present.columns import columns
from cli.present.lobby import game_title
from p2p.table.model import Nearby


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_wait(parser)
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
    return (
        table.table,
        game_title(table.game),
        f"{table.seated}/{table.seats}",
        table.address,
        ", ".join(notes),
    )
