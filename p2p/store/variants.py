"""Variants by name: those that the program ships, those that the user has saved, and any file or log."""

import io
import itertools
import os
import re
import sys
from collections.abc import Callable
from contextlib import nullcontext
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import NamedTuple

from engine.games import GAMES, read_variant
from engine.variants import file
from engine.variants.grammar import VariantError, quoted
from engine.variants.model import Variant
from p2p.audit import carrier
from p2p.errors import ProtocolError, UserError, cause_of
from p2p.store import home
from p2p.store.files import replace_file
from p2p.text import folded, printable

SUFFIX = ".ini"
MAX_NAME_CHARS = 40
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
_NOT_THE_USERS = re.compile(r"^[.~]|\.sync-conflict-|conflicted copy")
"""Hidden files, and the copies that editors and syncing programs leave."""


class Named(NamedTuple):
    name: str
    variant: Variant
    shipped: bool


def folder() -> Path:
    return home.data_folder() / "variants"


def listed(complain: Callable[[str], object] | None = None) -> list[Named]:
    """The shipped variants, and then the saved ones. `complain` is told of each file that cannot be used."""
    found = []
    for name, (path, is_shipped) in _files(complain).items():
        try:
            found.append(Named(name, _read(path, advise=complain is not None), is_shipped))
        except UserError as error:
            if complain:
                complain(str(error))
    return found


@cache
def shipped() -> list[Named]:
    """The saved variants are not read, since there may be many."""
    return [Named(name, _read(path), True) for name, (path, is_shipped) in _files().items() if is_shipped]


def find(given: str) -> Variant:
    """The variant in a file or a log, or with this name; or a game's standard rules. Raises UserError."""
    if given == "-":
        return _read(None)
    problems: list[str] = []
    path, name, known = Path(os.path.expanduser(given)), _as_name(given), _files(problems.append)
    games = {_as_name(it): game.name for game in GAMES.values() for it in (game.name, game.title)}
    # In `dealerless variant dvorak > dvorak`, the shell has already made an empty file.
    if os.path.exists(path) and not path.is_dir() and (path.stat().st_size or name not in (*known, *games)):
        return _read(path)
    if name in games and "." not in given:
        return Variant(games[name])
    if name in known and not re.search(r"[/\\.]", given):
        return _read(known[name][0])
    for named in listed():
        if folded(named.variant.title) == folded(given.strip()) != "":
            return named.variant
    if given and os.path.isdir(path):
        raise UserError(f"{printable(given)} is a folder. Name a variant file in it.")
    near = [it for it in (f"{given}{SUFFIX}", f"{given}.txt") if os.path.isfile(it)]
    near += get_close_matches(name.removesuffix("-ini"), [*known, *GAMES], 1)
    cure = f"Did you mean {printable(near[0])}?" if near else "`dealerless variant` lists the names."
    fault = f"There is no file, and no shipped or saved variant, called {quoted(given)}."
    raise UserError(f"{fault} {problems[0] if problems else cure}")


def save(variant: Variant, name: str = "") -> tuple[str, Path]:
    """Returns its name and file. No file is ever replaced: if the name is taken, it gets a number."""
    stem, known = _as_name(name or variant.title), _files()
    if not stem or stem in GAMES or _WINDOWS_DEVICE.fullmatch(stem):
        stem = f"my-{stem or variant.game}"
    same = {it.name for it in listed() if it.variant == variant and not it.shipped}
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    name = next(it for it in names if it in same or not (it in known or os.path.lexists(_path(it))))
    if name in same:
        return name, Path(str(known[name][0]))
    with home.writing(path := _path(name)):
        replace_file(path, as_file(variant).encode())
    return name, path


def as_file(variant: Variant) -> str:
    game = GAMES[variant.game]
    if (schema := game.schema()) is None:
        raise UserError(f"{game.title} has no variants.")
    return file.whole(variant, schema)


def _path(name: str) -> Path:
    return folder() / f"{name}{SUFFIX}"


def _as_name(text: str) -> str:
    """One word that is safe in a path and on a command line, whatever a peer called their variant."""
    return "-".join(re.findall(r"[^\W_]+", re.sub("['\u2019]", "", folded(text))))[:MAX_NAME_CHARS].strip("-")


def _files(complain: Callable[[str], object] | None = None) -> dict[str, tuple[Traversable, bool]]:
    """A saved variant hides a shipped one, so that a name that the user chose outlives any update."""
    saved: list[Path] = []
    try:
        with home.reading(folder()):
            saved += folder().iterdir()
    except UserError as error:  # It must not keep a table from opening.
        if complain:
            complain(str(error))
    found: dict[str, tuple[Traversable, bool]] = {}
    for paths, is_shipped in (((files("engine.variants") / "shipped").iterdir(), True), (saved, False)):
        for path in sorted(paths, key=lambda path: path.name):
            stem, suffix = os.path.splitext(path.name)
            if suffix.lower() in (SUFFIX, ".txt") and _as_name(stem) and not _NOT_THE_USERS.search(stem):
                found[_as_name(stem)] = path, is_shipped
    return found


def _read(path: Traversable | None, *, advise: bool = True) -> Variant:
    """None is standard input."""
    where = printable(str(path)) if path else "Standard input"
    try:
        with path.open("rb") if path else nullcontext(sys.stdin.buffer) as stream:
            data = stream.read(carrier.MAX_PAGE_BYTES + 1)
        if data.startswith(b"dealerless log") or carrier.is_page(data):
            return _in_log(data)
        return read_variant(data.decode("utf-8-sig"), advise=advise)
    except OSError as error:
        raise UserError(f"Cannot read {where}: {cause_of(error)}.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(
            f"{where}: Line {line} is not UTF-8. Save the file as plain text, in UTF-8."
        ) from error
    except ProtocolError as error:
        raise UserError(f"{where}: The log's terms are refused: {error}.") from error
    except (VariantError, UserError) as error:
        raise UserError(f"{where}: {error}") from error


def _in_log(data: bytes) -> Variant:
    # These are slow to import, and the home screen needs only the list.
    from p2p.audit.source import unwrapped
    from p2p.log.framing import read_frames, read_heading
    from p2p.log.terms import Terms

    log = unwrapped(io.BytesIO(data))
    read_heading(log)
    return Terms.decode(next(read_frames(log), b"")).variant
