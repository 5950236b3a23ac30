"""Where things are stored, and how: versioned JSON, replaced in one step, for its owner's eyes only."""

import contextlib
import errno
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import platformdirs

from p2p.errors import UserError, cause_of
from p2p.store.files import replace_file

MAX_FILE_BYTES = 16 * 2**20
LATEST_TIME_S = 2**34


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
        cause = _broken_link(path) or (
            "a file stands where a folder should be" if blocked else cause_of(error)
        )
        cure = " DEALERLESS_HOME can name another folder." if path.is_relative_to(data_folder()) else ""
        raise UserError(f"Cannot write {path}: {cause}.{cure}") from error


def write(path: Path, fields: Mapping[str, object]) -> None:
    with writing(path):
        replace_file(path, json.dumps({"format": 1, **fields}, indent=1).encode(), secret=True)


@contextlib.contextmanager
def reading(path: Path) -> Iterator[None]:
    """Pass over a path that is known not to exist, and put any other failure to read it in plain words."""
    try:
        yield
    except (FileNotFoundError, NotADirectoryError) as error:
        if cause := _broken_link(path):
            raise UserError(f"Cannot read {path}: {cause}.") from error
    except OSError as error:
        raise UserError(f"Cannot read {path}: {cause_of(error)}.") from error


def _broken_link(path: Path) -> str | None:
    """Describe a dangling link on the path, such as one to an unplugged drive, if there is one."""
    link = next((it for it in (path, *path.parents) if os.path.islink(it) and not os.path.exists(it)), None)
    return f"{link.name} is a link to {os.readlink(link)}, which is not there" if link else None


def read(path: Path, newest: int = 1) -> dict[str, Any] | None:
    """A stored file's fields, or None if there is no such file. One written by hand need have no format."""
    data = None
    with reading(path), path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if data is None:
        return None
    if len(data) > MAX_FILE_BYTES:
        raise Damaged(f"{path} is over the limit of {MAX_FILE_BYTES // 2**20} MiB.")
    try:
        fields = json.loads(data)
    except json.JSONDecodeError as error:
        fault = f"is damaged, at or just before line {error.lineno}" if data else "is empty"
        raise Damaged(f"{path} {fault}.") from error
    except (ValueError, RecursionError) as error:
        raise Damaged(f"{path} is damaged.") from error
    if not isinstance(fields, dict):
        raise Damaged(f"{path} does not hold a JSON object.")
    if type(fields.setdefault("format", 1)) is not int:
        raise Damaged(f'{path} has a "format" that is not a whole number.')
    if fields["format"] > newest:
        raise TooNew(f"{path} is from a newer Dealerless. Update this one.")
    return fields


def read_or_nothing(path: Path) -> dict[str, Any]:
    """Like `read`, but a missing or bad file gives no fields. Use it for files that a game can do without."""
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
        set_aside(path)
    write(path, {**before, **fields})


def set_aside(path: Path) -> None:
    """Keep a copy of a file that is about to be written over. The file itself may be a link, and stays."""
    with writing(path), contextlib.suppress(FileNotFoundError):
        replace_file(path.with_suffix(".unreadable"), path.read_bytes(), secret=True)


def texts(value: object) -> tuple[str, ...]:
    return tuple(checked(item, str) for item in checked(value, list))


def checked(value: object, kind: Any) -> Any:
    if not isinstance(value, kind):
        raise ValueError(f"expected {kind}")
    return value
