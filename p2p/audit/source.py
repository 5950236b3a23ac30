"""Finding and opening logs, as people pass them on."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from p2p.audit import carrier
from p2p.errors import Unreadable
from p2p.log.framing import LOG_HEADING, MAX_LOG_BYTES, read_heading

STANDARD_INPUT = "-"


@contextmanager
def open_log(path: Path | str) -> Iterator[BinaryIO]:
    """The file itself, or the log that it carries if it is a web page."""
    try:
        if str(path) == STANDARD_INPUT:
            yield unwrapped(sys.stdin.buffer)
        elif Path(path).is_dir():
            raise Unreadable("It is a folder; name a log, or a folder that holds some.")
        else:
            with open(path, "rb") as stream:
                yield unwrapped(stream)
    except OSError as error:
        raise Unreadable(f"The file cannot be read: {error.strerror or error}.") from error


def unwrapped(stream: BinaryIO) -> BinaryIO:
    buffered = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)  # type: ignore[type-var]
    return carrier.carried_log(buffered) if carrier.is_page(buffered.peek()) else buffered


def read_log(path: Path | str) -> bytes:
    """A log's bytes, to just past the size limit. Anything else is refused by its first line."""
    with open_log(path) as stream:
        read_heading(stream)
        return LOG_HEADING + stream.read(MAX_LOG_BYTES + 1)


def logs_in(folder: Path) -> list[Path]:
    """The files below a folder that begin like a log or carry one, whatever they are called."""
    found = []
    for path in sorted(folder.rglob("*")):
        with suppress(OSError, Unreadable):
            if path.is_file():
                with open_log(path) as stream:
                    if b"dealerless log" in stream.read(len(LOG_HEADING)):
                        found.append(path)
    return found
