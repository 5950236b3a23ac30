"""`dealerless judge`: answers questions of the rules, in JSON."""

import argparse
import codecs
import io
import sys
from collections.abc import Iterator
from typing import cast

from cli import arguments
from cli.output import emit, tell
from engine.games import GAMES
from engine.variants.model import Variant
from p2p.errors import UserError
from p2p.text import as_typed

MAX_LINE_CHARS = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "With no A and B, questions are read from standard input, one a line, as: A | B"
    games = parser.add_subparsers(dest="game", metavar="GAME", required=True)
    # argparse applies a subcommand's type to all the words that follow it too.
    games.type = lambda word: as_typed(word) if as_typed(word) in GAMES else word
    for name, game in GAMES.items():
        if (judge := game.judge()) is None:
            continue
        own = games.add_parser(name, help=judge.__doc__, description=judge.__doc__, epilog=parser.epilog)
        for letter, meaning in zip("AB", judge.QUESTION, strict=True):
            own.add_argument(letter.lower(), metavar=letter, nargs="?", help=meaning)
        own.set_defaults(options=[])
        for flag, meaning in judge.FLAGS.items():
            own.add_argument(f"--{flag}", dest="options", action="append_const", const=flag, help=meaning)
        arguments.add_variant(own, game.house_rules)
        own.add_argument("--json", action="store_true", help="the answers are JSON in any case")


def run(args: argparse.Namespace) -> int:
    variant = arguments.variant(args)
    if args.a is not None:
        try:
            emit(_answer(args, variant, args.a if args.b is None else f"{args.a}|{args.b}"))
        except ValueError as error:
            raise UserError(str(error)) from None
        return 0
    code = 0
    for number, line in enumerate(_lines(), 1):
        if line.strip().strip("\ufeff| ") and not line.lstrip("\ufeff ").startswith("#"):
            try:
                emit(_answer(args, variant, line))
            except ValueError as error:
                # It still gets a line, so that the answers stay in step with the questions.
                emit({"error": str(error), "line": number})
                tell(f"dealerless: line {number}: {error}")
                code = 1
    return code


def _answer(args: argparse.Namespace, variant: Variant, question: str) -> dict[str, object]:
    if len(question) > MAX_LINE_CHARS:
        raise ValueError(f"A question has at most {MAX_LINE_CHARS} characters.")
    judge = GAMES[args.game].judge()
    assert judge is not None
    a, bar, b = question.replace('"', " ").replace("'", " ").partition("|")
    b = b.rstrip("| \t")
    if "|" in b or (not bar and "@" in a):
        raise ValueError(f"A question has two parts: {' | '.join(judge.QUESTION)}.")
    return judge.judge(a, b, args.options, variant)


def _lines() -> Iterator[str]:
    """Lines of standard input as they arrive. An overlong line is cut, but stays long enough to refuse."""
    if sys.stdin.isatty():
        tell("Type questions, one a line, as: A | B")
        text = sys.stdin
    else:
        raw = cast(io.BufferedReader, sys.stdin.buffer)
        wide = raw.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)  # As PowerShell saves text.
        text = io.TextIOWrapper(raw, "utf-16" if wide else "utf-8", errors="replace")
    while line := text.readline(MAX_LINE_CHARS + 1):
        yield line.rstrip("\n")
        while line and not line.endswith("\n"):
            line = text.readline(MAX_LINE_CHARS)
