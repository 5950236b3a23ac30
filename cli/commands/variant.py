"""`dealerless variant`: list the variants, or check, print and save one."""

import argparse
import io
import sys

from cli import arguments
from cli.output import emit, say, tell
from cli.present.columns import columns
from cli.present.variants import players_in_words, saved
from engine.changes import changes
from engine.games import GAMES
from engine.variants.model import Variant
from p2p.errors import UserError
from p2p.store import variants


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "variant",
        nargs="?",
        metavar="GAME|NAME|FILE|LOG",
        help="check this and print it as a variant file; a GAME gives the standard rules, to start from",
    )
    parser.add_argument(
        "--save", nargs="?", const="", metavar="NAME", help="save it, to be listed and chosen by name"
    )
    parser.add_argument("--sentences", action="store_true", help="list the sentences that its game can read")
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    if args.variant is None:
        if args.save is not None or args.sentences:
            raise UserError(
                "Name a game or a variant first, as in `dealerless variant pokeruno --sentences`."
            )
        return _list(as_json=args.json)
    variant = variants.find(args.variant)
    if args.sentences:
        schema = GAMES[variant.game].schema()
        for line in schema.grammar.reference() if schema else ():
            emit({"text": line}) if args.json else say(line)
    elif args.save is not None:
        name, path = variants.save(variant, args.save)
        if args.json:
            emit({**_as_json(name, variant, shipped=False), "file": str(path)})
        else:
            say(f"{saved(name)}\nIts file is {path}")
    elif args.json:
        known = next((it for it in variants.listed() if it.variant == variant), None)
        facts = _as_json(known.name if known else None, variant, shipped=bool(known and known.shipped))
        emit({**facts, "changes": list(map(str, changes(variant))), "text": variants.as_file(variant)})
    else:
        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8")  # Variant files are UTF-8, whatever the locale.
        say(variants.as_file(variant).rstrip())
        if changed := [change.name for change in changes(variant)]:
            # The file is long, and does not show which of its lines are the author's.
            tell(f"\nThis variant can be played. Players: {players_in_words(variant)}.")
            tell(f"Changed: {', '.join(changed)}.")
    return 0


def _list(*, as_json: bool) -> int:
    """A file that cannot be used is named, and the others are still listed."""
    problems: list[str] = []
    found = variants.listed(problems.append)
    for problem in problems:
        tell(f"dealerless: {problem}")
    if as_json:
        for it in found:
            emit(_as_json(it.name, it.variant, shipped=it.shipped))
        return int(bool(problems))
    rows = [
        [name, it.game, it.title, players_in_words(it), "shipped" if shipped else "saved"]
        for name, it, shipped in found
    ]
    say(columns([["name", "game", "title", "players", ""], *rows]))
    say("\nPlay one with --variant NAME. To write your own: dealerless variant GAME --save NAME")
    return int(bool(problems))


def _as_json(name: str | None, variant: Variant, *, shipped: bool) -> dict[str, object]:
    return {"name": name, "game": variant.game, "title": variant.label or "", "shipped": shipped}
