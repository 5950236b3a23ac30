"""`dealerless tables`: the tables nearby."""

import argparse

from cli import arguments
from cli.output import emit, say, tell
from cli.present.columns import columns
from engine.games import title_of
from p2p.client.model import FoundTable

JSON_FIELDS = ("table", "game", "private", "playing", "seated", "seats")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    arguments.add_wait(parser)
    arguments.add_interface(parser)
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    from p2p.client.nearby import survey

    seen = survey(args.interface, args.wait).found
    if args.json:
        for address, banner in seen.nearby:
            emit({"address": str(address), **{name: getattr(banner, name) for name in JSON_FIELDS}})
    elif seen.nearby:
        say(columns([("Table", "Game", "Seats", "Address", ""), *map(_row, seen.nearby)]))
    if seen.advice:
        tell(seen.advice)
    return 0


def _row(found: FoundTable) -> tuple[str, ...]:
    table = found.banner
    notes = ", ".join(
        word for word, holds in (("private", table.private), ("playing", table.playing)) if holds
    )
    return table.table, title_of(table.game), f"{table.seated}/{table.seats}", str(found.address), notes
