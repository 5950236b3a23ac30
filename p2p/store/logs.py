"""Where each game's log goes. An existing file is never written over."""

import contextlib
import itertools
import os
import time
from pathlib import Path, PureWindowsPath

from p2p.errors import ProtocolError, UserError, cause_of
from p2p.hashing import digest
from p2p.log.terms import Terms
from p2p.store import home
from p2p.store.files import new_draft, replace_file

SUFFIX = ".log"
_FOLDER = "games"


class LogNames:
    def __init__(self, asked: Path | None) -> None:
        """Raises UserError at once if logs cannot be kept, before anyone else is kept waiting."""
        self._asked = home.full_path(asked) if asked else None
        self._empty_one_given = False
        first = self._asked or folder() / "logs"
        with home.writing(first):
            if self._asked and os.path.lexists(first):
                if first.is_dir():
                    raise UserError(f"{first} is a folder. Give --log the name of a file.")
                if not first.is_file() or first.stat().st_size:
                    raise UserError(
                        f"{first} exists already, and a log never replaces a file. Choose another name."
                    )
                first.open("ab").close()
                self._empty_one_given = True
            else:
                with contextlib.suppress(FileNotFoundError):
                    first.stat()  # This refuses a name that is too long.
                with new_draft(first.parent, secret=True):
                    pass

    @classmethod
    def after(cls, log: Path) -> "LogNames":
        """For the games that follow a resumed one: if its log was named with --log, the numbering goes on."""
        names = cls(None)
        if log.parent != folder() and os.path.isdir(log.parent):
            stem, _, number = log.stem.rpartition("-")
            numbered = stem and number.isdecimal() and os.path.isfile(log.with_stem(stem))
            names._asked = log.with_stem(stem) if numbered else log
        return names

    @property
    def named(self) -> bool:
        """Did the user say where the logs go?"""
        return self._asked is not None

    def take(self, game: str) -> Path:
        """Create an empty file for the next log: game.log, then game-2.log, and so on."""
        first = self._asked or folder() / f"{time.strftime('%Y-%m-%d-%H%M')}-{game}{SUFFIX}"
        if self._empty_one_given:
            self._empty_one_given = False
            return first
        with home.writing(first):
            for number in itertools.count(1):
                path = first.with_stem(f"{first.stem}-{number}") if number > 1 else first
                try:
                    path.touch(exist_ok=False)
                except FileExistsError:
                    continue
                break
        return path


def folder() -> Path:
    return home.data_folder() / _FOLDER


def within_home(log: Path) -> str | None:
    """The log's path from the home folder, if it is inside: this still holds when the folder is moved."""
    return log.relative_to(home.data_folder()).as_posix() if log.is_relative_to(home.data_folder()) else None


def locate(stored: str, inside: str | None) -> Path:
    """Where a log is now, from the path that it had and what `within_home` said of it."""
    if inside is not None:
        return home.data_folder() / inside
    # The first release stored only the whole path, perhaps on another system. If the home folder was copied,
    # the log is in both places, and the one to write to is here.
    then = PureWindowsPath(stored)  # This splits at either kind of slash.
    here = folder() / then.name
    return here if then.parent.name == _FOLDER and os.path.isfile(here) else Path(stored)


def read_terms(log: Path) -> Terms:
    from p2p.log.framing import read_frames, read_heading  # The home screen does not wait for the curve.

    try:
        with log.open("rb") as file:
            read_heading(file)
            return Terms.decode(next(read_frames(file), b""))
    except OSError as error:
        raise UserError(f"Cannot read {log}: {cause_of(error)}.") from error
    except ProtocolError as error:
        raise UserError(f"The beginning of {log} is damaged: {error}.") from error
    except UserError as error:
        raise UserError(f"{log}: {error}") from error


def keep_evidence(log: bytes) -> Path:
    """For a log that counts nowhere, but may prove something. It is kept apart from the games."""
    path = home.data_folder() / "evidence" / f"{digest('evidence', log)[:8].hex()}{SUFFIX}"
    with home.writing(path):
        replace_file(path, log)
    return path
