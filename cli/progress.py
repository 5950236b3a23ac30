"""A line on standard error that says how far some slow work has come."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

EVERY_S = 0.2


@contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """Call the result with the share that is done. Quick work shows nothing, and nor does a pipe."""
    shown_at_s, width = time.monotonic(), 0

    def show(done: float) -> None:
        nonlocal shown_at_s, width
        if time.monotonic() - shown_at_s > EVERY_S and sys.stderr.isatty():
            line = f"{label}: {done:.0%}".ljust(width)
            shown_at_s, width = time.monotonic(), len(line)
            print(line, end="\r", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if width:
            print(" " * width, end="\r", file=sys.stderr, flush=True)
