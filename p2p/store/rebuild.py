"""Making a lost file again: a game's from the seat's keys and the log, and a table's from its games."""

import contextlib
import json
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from p2p.audit.match_logs import result_so_far
from p2p.audit.report import verify
from p2p.audit.source import read_log
from p2p.errors import UserError, cause_of
from p2p.lockstep.keyring import Keyring
from p2p.log.terms import Terms
from p2p.store import home, logs, older, tables
from p2p.store.files import AppendFile
from p2p.store.games import ORDER_STEP, PastGame
from p2p.store.identity import lock_seat
from p2p.store.index import Index, read_index
from p2p.store.own_seats import keep_seed
from p2p.store.tables import SavedTable


def delete_keys(game: PastGame) -> None:
    """Delete a settled game's keys, unless a process holds the seat. That process deletes them itself."""
    with contextlib.suppress(OSError, UserError):
        if lock := lock_seat(game.table_id, game.key):
            try:
                keep_seed(game)
                game.keys.unlink(missing_ok=True)
            finally:
                lock.release()


def rebuild(path: Path, hint: Path | None) -> UserError | None:
    """Store a game or table at `path` in place of a missing or damaged one, or say why that cannot be."""
    try:
        index = read_index()
        made = _table(path, index) if path.parent.name == tables.FOLDER else _game(path, index, hint)
        # A game that is just beginning has keys and no other file yet, and its process holds the seat.
        if lock := lock_seat(made.table_id, made.key):
            try:
                home.set_aside(path)
                made.save()
            finally:
                lock.release()
    except UserError as why:
        state = "damaged" if os.path.lexists(path) else "missing"
        remains = path if state == "damaged" else path.with_suffix(".keys")
        cure = f"To give it up, move {remains.name} out of the folder."
        return home.Damaged(f"{path} is {state}, and cannot be made again. {why} {cure}")
    except OSError as error:
        return UserError(f"Cannot read {error.filename}: {cause_of(error)}.")
    if isinstance(made, PastGame) and made.settled:
        delete_keys(made)
    return None


def _table(path: Path, index: Index) -> SavedTable:
    """The file's name holds the evening's origin and the beginning of the seat's key."""
    origin, key_start = map(bytes.fromhex, path.stem.split("-"))
    fitting = (it for it in index.tables if origin.startswith(it.evening) and it.key[:8] == key_start)
    if (table := next(fitting, None)) is None:
        raise UserError("No game of its evening was found.")
    stamp = next((game.stamp for game in index.games if game.evening == table.evening), None)
    remains = _remains(path)
    code, offline, clock_s = map(remains.get, ("code", "offline", "clock_s"))
    return replace(
        table,
        ledger=replace(table.ledger, origin=origin),
        code=code if isinstance(code, str) else table.code,
        offline=offline if isinstance(offline, bool) else table.offline,
        settings={
            "first_to": stamp and stamp.first_to,
            "clock_s": clock_s if clock_s in range(tables.HIGHEST["clock_s"] + 1) else None,
        },
    )


def _game(path: Path, index: Index, hint: Path | None) -> PastGame:
    """The file's name holds the beginnings of the game's id and of the seat's key."""
    name, _, key_start = path.stem.partition("-")
    remains = {field: value for field, value in _remains(path).items() if isinstance(value, str)}
    keys = path.with_suffix(".keys")
    keyring = Keyring.load(_Untouched(keys, secret=True)) if keys.exists() else None
    log, terms = next(_logs_of(name, hint, remains.get("log")), (None, keyring.terms if keyring else None))
    if terms is None:
        raise UserError("No log of its game was found.")
    key = next((p.key for p in terms.players if key_start and p.key.hex().startswith(key_start)), b"")
    named = (it.name for it in index.tables if it.table_id == terms.table)
    table = remains.get("table") or next(named, f"{terms.names[0]}'s table")
    time_s = (log or keys).stat().st_mtime
    places = (it.order + ORDER_STEP / 2 for it in index.games if it.time <= time_s)
    order = next(places, older.order_at(time_s))
    game = PastGame.of(terms, key, log or logs.folder() / f"{terms.game}-{name}{logs.SUFFIX}", table, order)
    if game.path != path:
        raise UserError("Its name does not fit its game.")
    if log and (report := verify(read_log(log))).machine and report.status != "invalid":
        game = game.as_logged(result_so_far(report), report)
        if game.resumable and terms.seat_of(key) in report.machine.resigned:
            game = replace(game, outcome="resigned", settled=game.is_practice)
    secret = any(it.keep_secret for it in keyring.seats.values() if it.bot is None) if keyring else False
    # Without its keys a seat can sign nothing more.
    return replace(game, time=time_s, keep_secret=secret, settled=game.settled or not keyring)


def _logs_of(game: str, hint: Path | None, stored: str | None) -> Iterator[tuple[Path, Terms]]:
    """The logs of the game whose id begins so: the one that its file named, the hint, then the longest."""
    kept = sorted(logs.folder().glob(f"[!.]*{logs.SUFFIX}"), key=lambda log: -log.lstat().st_size)
    for log in filter(None, (logs.locate(stored, None) if stored else None, hint, *kept)):
        with contextlib.suppress(UserError):
            if os.path.isfile(log) and (terms := logs.read_terms(log)).id[:12].hex() == game:
                yield log, terms


def _remains(path: Path) -> dict[str, Any]:
    """What can still be read in a damaged file, which has one field on each line."""
    found: dict[str, Any] = {}
    with contextlib.suppress(FileNotFoundError), path.open("rb") as file:
        for line in file.read(home.MAX_FILE_BYTES).splitlines():
            with contextlib.suppress(ValueError, RecursionError):
                found |= json.loads(b"{%s}" % line.rstrip(b","))
    return found


class _Untouched(AppendFile):
    """A key file that is only looked at: another process may be writing it."""

    def cut(self, size: int, *, keep_copy: bool = False) -> None:
        pass

    def sync(self) -> None:
        pass
