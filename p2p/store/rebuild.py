"""Making a lost entry of the index again, from the seat's keys and the game's log."""

import contextlib
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from p2p.audit.report import verify
from p2p.audit.source import read_log
from p2p.errors import UserError
from p2p.lockstep.keyring import Keyring, LocalSeat
from p2p.log.terms import Terms
from p2p.store import home, logs
from p2p.store.entries import as_logged, entry_for, read_terms
from p2p.store.files import AppendFile
from p2p.store.games import PastGame
from p2p.store.identity import lock_seat
from p2p.store.own_seats import keep_seed


def delete_keys(game: PastGame) -> None:
    """Of a settled game. A process that holds the seat deletes them itself."""
    with contextlib.suppress(OSError, UserError):
        if lock := lock_seat(game.table_id, game.key):
            try:
                keep_seed(game)
                game.keys.unlink(missing_ok=True)
            finally:
                lock.release()


def rebuild(path: Path, others: Sequence[PastGame], hint: Path | None) -> UserError | None:
    """Store an entry at `path` in place of a missing or damaged one, or say why that cannot be done."""
    try:
        entry = _entry(path, others, hint)
        # A game that is just beginning has keys and no entry yet, and its process holds the seat.
        if lock := lock_seat(entry.table_id, entry.key):
            try:
                if os.path.lexists(path):
                    with home.writing(path):
                        path.replace(path.with_suffix(".unreadable"))
                entry.save()
            finally:
                lock.release()
    except UserError as why:
        state, remains = (
            ("damaged", path) if os.path.lexists(path) else ("missing", path.with_suffix(".keys"))
        )
        cure = f"To give that game up, move {remains.name} out of the folder."
        return home.Damaged(f"{path} is {state}, and cannot be made again. {why} {cure}")
    except OSError as error:
        return UserError(f"Cannot read {error.filename}: {(error.strerror or str(error)).lower()}.")
    if entry.settled:
        delete_keys(entry)
    return None


def _entry(path: Path, others: Sequence[PastGame], hint: Path | None) -> PastGame:
    """The file's name holds the beginnings of the game's id and of the seat's key."""
    game, _, key_start = path.stem.partition("-")
    remains, keys = _remains(path), path.with_suffix(".keys")
    keyring = Keyring.load(_Untouched(keys, secret=True)) if keys.exists() else None
    log, terms = next(_logs_of(game, hint, remains.get("log")), (None, keyring.terms if keyring else None))
    if terms is None:
        raise UserError("No log of its game was found.")
    key = next((p.key for p in terms.players if key_start and p.key.hex().startswith(key_start)), b"")
    entry = entry_for(terms, key, log or logs.folder() / f"{terms.game}-{game}{logs.SUFFIX}", "")
    if entry.path != path:
        raise UserError("Its name does not fit its game.")

    # Only the entry knew the table's name, code and addresses, but another game at that table knows them too.
    if sibling := next((g for g in others if g.table_id == terms.table and g.role == "played"), None):
        entry = replace(entry, table=sibling.table, code=sibling.code, addresses=sibling.addresses)
    entry = replace(
        entry,
        table=remains.get("table") or entry.table or f"{terms.names[0]}'s table",
        code=remains.get("code") or entry.code,
        time=(log or keys).stat().st_mtime,
        offline=len(entry.bots) == len(entry.players) - 1 and bool(key),
    )
    if keyring:
        entry = _with_seats(entry, list(keyring.seats.values()))
    if log and (report := verify(read_log(log))).machine and report.status != "invalid":
        entry = as_logged(entry, report)
    # Without its keys a seat can sign nothing more.
    return replace(
        entry, settled=entry.settled or not keyring or (entry.offline and entry.outcome == "resigned")
    )


def _with_seats(entry: PastGame, seats: Sequence[LocalSeat]) -> PastGame:
    secret = any(local.keep_secret for local in seats if local.bot is None)
    return replace(entry, keep_secret=secret, offline=len(seats) == len(entry.players))


def _logs_of(game: str, hint: Path | None, stored: str | None) -> Iterator[tuple[Path, Terms]]:
    """The logs of the game whose id begins so: the one that its entry named, the hint, then the longest."""
    kept = sorted(logs.folder().glob(f"*{logs.SUFFIX}"), key=lambda log: -log.lstat().st_size)
    for log in filter(None, (logs.locate(stored, None) if stored else None, hint, *kept)):
        with contextlib.suppress(UserError):
            if os.path.isfile(log) and (terms := read_terms(log)).id[:12].hex() == game:
                yield log, terms


def _remains(path: Path) -> dict[str, str]:
    """The texts that can still be read in a damaged entry, which has one field on each line."""
    found: dict[str, Any] = {}
    with contextlib.suppress(FileNotFoundError), path.open("rb") as file:
        for line in file.read(home.MAX_FILE_BYTES).splitlines():
            with contextlib.suppress(ValueError, RecursionError):
                found |= json.loads(b"{%s}" % line.rstrip(b","))
    return {name: value for name, value in found.items() if isinstance(value, str)}


class _Untouched(AppendFile):
    """A key file that is only looked at: another process may be writing it."""

    def cut(self, size: int, *, keep_copy: bool = False) -> None:
        pass

    def sync(self) -> None:
        pass
