"""Where each game's log goes. An existing file is never written over."""

import itertools
import os
import tempfile
import time
from pathlib import Path

from p2p.errors import UserError
from p2p.store import home

SUFFIX = ".log"


class LogNames:
    def __init__(self, asked: Path | None) -> None:
        """Raises UserError at once if logs cannot be kept, before anyone else is kept waiting."""
        self._asked = asked.expanduser().absolute() if asked else None
        self._empty_one_given = False
        first = self._asked or _folder() / "logs"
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
                tempfile.TemporaryFile(dir=first.parent).close()

    def take(self, game: str) -> Path:
        """Create an empty file for the next log: game.log, then game-2.log, and so on."""
        first = self._asked or _folder() / f"{time.strftime('%Y-%m-%d-%H%M')}-{game}{SUFFIX}"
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


def _folder() -> Path:
    return home.data_folder() / "games"
