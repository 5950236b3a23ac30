"""The `dealerless` command: picks a subcommand, and turns errors into messages."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence

from cli.output import tell
from p2p import workers
from p2p.errors import UserError

COMMANDS = {
    "play": "play against bots",
    "host": "open a table for friends on this network",
    "join": "sit down at a table",
    "watch": "watch a table, checking everything and seeing no hand",
    "resume": "return to an unfinished game",
    "tables": "list the tables nearby",
    "games": "list past games and standings",
    "doctor": "find out why players cannot see each other",
    "verify": "check game logs",
    "replay": "step through a game log",
    "rules": "show the rules of a game",
    "judge": "settle a question of the rules",
    "simulate": "let bots play many games, and count",
}
EXIT_ERROR = 1
EXIT_INTERRUPTED = 130
EXIT_PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    if getattr(sys, "frozen", False) and sys.argv[1:2] == ["--run-python"]:
        from p2p.client.user_bot import run_python

        run_python(sys.argv[2])
        return 0
    if getattr(sys, "frozen", False) and sys.argv[1:] == [workers.FLAG]:
        workers.serve()
        return 0
    if argv is None:  # This process is the program itself, and not some script that calls it.
        workers.allow()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A name may not fit the console's encoding.
    try:
        _start_diagnostics()
        args = _parse(list(sys.argv[1:] if argv is None else argv))
        code: int = args.run(args)
        sys.stdout.flush()
    except UserError as error:
        tell(f"dealerless: {error}")
        return EXIT_ERROR
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output again as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return EXIT_PIPE_CLOSED
    return code


def _start_diagnostics() -> None:
    """Only this program's own messages go to the file, since a library's might hold what was typed."""
    if path := os.environ.get("DEALERLESS_DEBUG"):
        import logging

        try:
            handler = logging.FileHandler(path, encoding="utf-8")
        except OSError as error:
            raise UserError(f"DEALERLESS_DEBUG: cannot write {path}: {error.strerror}.") from error
        handler.setFormatter(logging.Formatter("%(asctime)s %(process)d %(name)s: %(message)s"))
        logging.getLogger("p2p").addHandler(handler)
        logging.getLogger("p2p").setLevel(logging.DEBUG)


def _parse(argv: list[str]) -> argparse.Namespace:
    """Only the chosen command's module is imported, which keeps the launch quick."""
    parser = argparse.ArgumentParser(
        prog="dealerless",
        description="Card games on a LAN with no server and no dealer. With no command: the home screen.",
    )
    parser.add_argument("--version", action="store_true", help="show the version")
    chosen = argv[0] if argv and argv[0] in COMMANDS else "home"
    commands = parser.add_subparsers(metavar="COMMAND")
    parsers = {
        name: commands.add_parser(name, help=text, description=text) for name, text in COMMANDS.items()
    }
    module = importlib.import_module(f"cli.commands.{chosen}")
    module.add_arguments(parsers.get(chosen, parser))
    args = parser.parse_args(argv)
    args.run = _show_version if args.version else module.run
    return args


def _show_version(_: argparse.Namespace) -> int:
    from importlib.metadata import version

    print("dealerless", version("dealerless"))
    return 0
