"""Lines for people and lines for programs."""

import json
import sys
from collections.abc import Mapping

from p2p.text import printable


def say(text: str = "") -> None:
    """Write a command's answer for people."""
    print(_lines(text), flush=True)


def tell(text: str) -> None:
    """Write to standard error: messages, progress, and all that is for people under `--json`."""
    print(_lines(text), file=sys.stderr, flush=True)


def emit(line: Mapping[str, object]) -> None:
    """Write one line of `--json`."""
    print(json.dumps(line), flush=True)


def _lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))
