"""The `dealerless` command: picks a subcommand, and turns errors into messages."""

import argparse
import atexit
import gc
import importlib
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from cli.output import drop_unwritten, say, standard_streams, tell
from p2p import workers
from p2p.errors import UserError, cause_of
from p2p.text import as_typed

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
    "review": "find the mistakes and the luck in a game",
    "luck": "were the cards as chance would have them?",
    "rules": "show the rules of a game",
    "variant": "list, check, print and save variants, in which you rewrite the cards",
    "judge": "settle a question of the rules",
    "simulate": "let bots play many games, and count",
    "playtest": "find out whether a variant is any good",
}
EXIT_ERROR = 1
EXIT_INTERRUPTED = 130
EXIT_PIPE_CLOSED = 141
GC_OBJECTS = 100_000
"""New objects between searches for cycles. Python's default would search over and over during the imports."""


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
        gc.set_threshold(GC_OBJECTS)
        atexit.register(gc.freeze)  # A last search for cycles would only delay the exit.
    try:
        with standard_streams():
            _start_diagnostics()
            args = _parse(list(sys.argv[1:] if argv is None else argv))
            code: int = args.run(args)
    except* KeyboardInterrupt:
        code = EXIT_INTERRUPTED
    except* BrokenPipeError:
        code = EXIT_PIPE_CLOSED
    except* (UserError, OSError) as errors:
        code = EXIT_ERROR
        with suppress(OSError):
            tell(f"dealerless: {_in_words(errors)}")
    drop_unwritten()
    return code


def _in_words(error: BaseException) -> str:
    """Any refusal by the system that no command has explained ends here, as one line."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if not isinstance(error, OSError):
        return str(error)
    cause = cause_of(error)
    return f"{error.filename}: {cause}." if error.filename else f"{cause[:1].upper()}{cause[1:]}."


def _start_diagnostics() -> None:
    """Only this program's own messages go to the file, since a library's might hold what was typed."""
    if path := os.environ.get("DEALERLESS_DEBUG"):
        import logging

        try:
            handler = logging.FileHandler(path, encoding="utf-8")
        except OSError as error:
            raise UserError(f"DEALERLESS_DEBUG: cannot write {path}: {cause_of(error)}.") from error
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
    if argv and as_typed(argv[0]) in COMMANDS:
        argv[0] = as_typed(argv[0])
    chosen = argv[0] if argv and argv[0] in COMMANDS else "home"
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    # The other commands' parsers serve only the program's own help, and its complaint at an unknown command.
    names = [chosen] if chosen in COMMANDS else COMMANDS if argv else []
    parsers = {
        name: commands.add_parser(name, help=COMMANDS[name], description=COMMANDS[name]) for name in names
    }
    module = importlib.import_module(f"cli.commands.{chosen}")
    module.add_arguments(parsers.get(chosen, parser))
    if chosen == "home" and (early := parser.parse_known_args(argv)[0]).command and not early.version:
        argv.remove(early.command)  # Options came before it, as in `dealerless --plain join`.
        return _parse([early.command, *argv])
    args = parser.parse_args(argv)
    args.run = _show_version if args.version else module.run
    return args


def _show_version(_: argparse.Namespace) -> int:
    from importlib.metadata import version

    say(f"dealerless {version('dealerless')}")
    return 0
