"""Lines for people and lines for programs."""

import errno
import io
import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from p2p.errors import UserError
from p2p.text import printable

_lost: list[OSError] = []
"""Errors from output that a full disk refused. A game goes on regardless, but does not exit with 0."""


def say(text: str = "") -> None:
    """Write a command's answer for people."""
    with _writing("standard output"):
        print(_lines(text), flush=True)


def tell(text: str) -> None:
    """Write to standard error: messages, progress, and all that is for people under `--json`."""
    with _writing("standard error"):
        print(_lines(text), file=sys.stderr, flush=True)


def emit(line: Mapping[str, object]) -> None:
    """Write one line of `--json`."""
    with _writing("standard output"):
        print(json.dumps(line), flush=True)


@contextmanager
def standard_streams() -> Iterator[None]:
    """Make sure that all three streams exist. On exit, raise once if any output could not be written."""
    has_output = sys.stdout is not None
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        # This also takes a closed stream's descriptor, which would otherwise go to a log or a socket.
        setattr(sys, name, getattr(sys, name) or open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A name may not fit the console's encoding.
    if not has_output:
        raise UserError("Standard output is closed. To discard it, send it to the null device instead.")
    try:
        yield
        if _lost:
            raise _lost[0]
    finally:
        _lost.clear()
        with _writing("standard output"):
            sys.stdout.flush()


def drop_unwritten() -> None:
    """Python flushes the streams again as it exits, and would complain at length of one that has failed."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), stream.fileno())


@contextmanager
def _writing(stream: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno == errno.EINVAL:  # This is how Windows reports a pipe that nobody reads.
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
        error.filename = stream
        if error.errno == errno.ENOSPC and stream == "standard output":
            _lost[:] = [error]
        raise


def _lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))
