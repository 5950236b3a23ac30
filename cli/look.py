"""How this user's terminal is to be used. Cheap to import, since every command's parser does."""

import argparse
import os
import sys
from dataclasses import dataclass

_SYMBOLS = "♠╭►✓"


@dataclass(frozen=True, slots=True)
class Look:
    ascii: bool = False
    plain: bool = False
    json: bool = False
    """Standard output is for programs, so lines for people go to standard error."""
    colour: bool = True

    @classmethod
    def from_args(cls, args: argparse.Namespace) -> "Look":
        json = getattr(args, "json", False)
        return cls(
            ascii=args.ascii or not _can_write(_SYMBOLS),
            plain=args.plain or json or not _is_terminal(),
            json=json,
            colour=not os.environ.get("NO_COLOR"),
        )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--ascii", action="store_true", help="draw with ASCII characters only")
    parser.add_argument("--plain", action="store_true", help="write line by line, as for a screen reader")


def _is_terminal() -> bool:
    attached = sys.stdin.isatty() and sys.stdout.isatty()
    return attached and os.environ.get("TERM", "").lower() not in ("dumb", "unknown")


def _can_write(text: str) -> bool:
    try:
        text.encode(getattr(sys.stdout, "encoding", None) or "ascii")
    except (UnicodeEncodeError, LookupError):
        return False
    return True
