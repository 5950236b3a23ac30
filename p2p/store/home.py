"""Where things are stored, and how: versioned JSON, replaced in one step, for its owner's eyes only."""

import contextlib
import errno
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from p2p.errors import UserError, cause_of
from p2p.store.files import replace_file

FORMAT = 1
MAX_FILE_BYTES = 4 * 2**20

T = TypeVar("T")


class Damaged(UserError):
    """A stored file is there, but this version cannot make sense of it."""


class TooNew(Damaged):
    """A newer version wrote it."""


def data_folder() -> Path:
    return _chosen_home() or platformdirs.user_data_path("dealerless", appauthor=False)


def config_folder() -> Path:
    return _chosen_home() or platformdirs.user_config_path("dealerless", appauthor=False)


def _chosen_home() -> Path | None:
    chosen = os.environ.get("DEALERLESS_HOME")
    return full_path(chosen) if chosen else None


def full_path(typed: str | Path) -> Path:
    """A leading `~` is expanded if it names someone's home, and is otherwise part of the name."""
    return Path(os.path.expanduser(typed)).absolute()


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    """Make the path's folder, and put a failure to write there in plain words."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise UserError(
                f"Cannot write {path}: the disk is full. Free some space and try again."
            ) from error
        blocked = isinstance(error, FileExistsError | NotADirectoryError)
        cause = "a file stands where a folder should be" if blocked else cause_of(error)
        cure = " DEALERLESS_HOME can name another folder." if path.is_relative_to(data_folder()) else ""
        raise UserError(f"Cannot write {path}: {cause}.{cure}") from error


def write(path: Path, fields: Mapping[str, object]) -> None:
    with writing(path):
        replace_file(path, json.dumps({"format": FORMAT, **fields}, indent=1).encode(), secret=True)


def read(path: Path) -> dict[str, Any] | None:
    """A stored file's fields, or None if there is no such file."""
    try:
        with path.open("rb") as file:
            fields = json.loads(file.read(MAX_FILE_BYTES))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise UserError(f"Cannot read {path}: {cause_of(error)}.") from error
    except json.JSONDecodeError as error:
        raise Damaged(f"{path} is damaged, at or just before line {error.lineno}.") from error
    except (ValueError, RecursionError) as error:
        raise Damaged(f"{path} is damaged.") from error
    if not isinstance(fields, dict) or type(fields.get("format")) is not int:
        raise Damaged(f"{path} is damaged.")
    if fields.pop("format") > FORMAT:
        raise TooNew(f"{path} is from a newer Dealerless. Update this one.")
    return fields


def read_or_nothing(path: Path) -> dict[str, Any]:
    """For what a game can do without."""
    try:
        return read(path) or {}
    except UserError:
        return {}


def update(path: Path, fields: Mapping[str, object]) -> None:
    """Write some fields and keep the rest. A file that makes no sense is set aside, not lost."""
    try:
        before = read(path) or {}
    except Damaged:
        before = {}
        with writing(path):
            path.replace(path.with_suffix(".unreadable"))
    write(path, {**before, **fields})


def checked(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise ValueError(f"expected {kind}")
    return value
