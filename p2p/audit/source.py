"""Finding and opening logs, as people pass them on."""

import glob
import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from p2p.audit import carrier
from p2p.errors import Unreadable, cause_of
from p2p.log.framing import LOG_HEADING, MAX_LOG_BYTES, read_heading

STANDARD_INPUT = "-"


@contextmanager
def open_log(path: Path | str) -> Iterator[BinaryIO]:
    """The file itself, or the log that it carries if it is a web page."""
    try:
        if str(path) == STANDARD_INPUT:
            yield unwrapped(sys.stdin.buffer)
        elif os.path.isdir(path):
            os.scandir(path).close()  # A folder that cannot be listed may well hold logs.
            raise Unreadable("It is a folder; name a log, or a folder that holds some.")
        else:
            with _open_file(path) as stream:
                yield unwrapped(stream)
    except OSError as error:
        raise Unreadable(f"The file cannot be read: {cause_of(error)}.") from error


def _open_file(path: Path | str) -> BinaryIO:
    try:
        return open(path, "rb")
    except ValueError as error:
        raise Unreadable("The file cannot be read: no file can have such a name.") from error


def unwrapped(stream: BinaryIO) -> BinaryIO:
    buffered = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)  # type: ignore[type-var]
    return carrier.carried_log(buffered) if carrier.is_page(buffered.peek()) else buffered


def read_log(path: Path | str) -> bytes:
    """A log's bytes, to just past the size limit. Anything else is refused by its first line."""
    with open_log(path) as stream:
        read_heading(stream)
        return LOG_HEADING + stream.read(MAX_LOG_BYTES + 1)


def logs_named(given: str) -> list[str]:
    """The logs that an argument stands for. Not every shell expands `*.log` or `~`, so that is done here.

    An argument that stands for none is returned as it is, to be reported when it is opened.
    """
    if given == STANDARD_INPUT:
        return [given]
    paths = [given] if os.path.lexists(given) else sorted(glob.glob(os.path.expanduser(given)))
    found = (map(str, logs_in(Path(path))) if os.path.isdir(path) else [path] for path in paths)
    return [log for logs in found for log in logs] or [given]


def logs_in(folder: Path) -> list[Path]:
    """The files below a folder that begin like a log or carry one, whatever they are called.

    A folder that cannot be listed, or a `.log` that cannot be opened, is included, so that it is reported.
    """
    found: list[Path] = []
    for parent, _, names in os.walk(folder, onerror=lambda error: found.append(Path(error.filename))):
        found.extend(filter(_may_be_log, (Path(parent, name) for name in names)))
    return sorted(found)


def _may_be_log(path: Path) -> bool:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            return False
        with path.open("rb") as stream:
            return b"dealerless log" in unwrapped(stream).read(len(LOG_HEADING))
    except Unreadable:
        return False
    except OSError:
        return path.suffix == ".log"
