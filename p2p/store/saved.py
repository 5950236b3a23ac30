"""Finding what to return to: a saved table with an unfinished game or match, or the latest log."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from filelock import BaseFileLock

from p2p.audit.ledger import Ledger
from p2p.audit.match import EVENING_BYTES
from p2p.errors import UserError
from p2p.store import home, logs, older
from p2p.store.games import PLAYED, PastGame
from p2p.store.identity import lock_seat
from p2p.store.index import Index, read_index
from p2p.store.mend import mended_index
from p2p.store.tables import SavedTable


class NothingToResume(UserError):
    """The stored files were all read, and hold nothing unfinished of what was asked for."""


def to_resume(log: Path | None, key: bytes | None = None) -> list[SavedTable]:
    """The seats to go on with in a log's game or match; or with no log, in whichever was left last."""
    if log:
        return _to_resume_in(home.full_path(log), key)
    index = mended_index()
    own = [table for table in index.tables if table.key and key in (None, table.key)]
    # A seat that was killed at the very end may hold the last move, which the others still wait for.
    latest = [table for table in own if table.unfinished] or [table for table in own[:1] if table.game]
    if not latest:
        index.raise_problems()
        raise NothingToResume("There is no unfinished game to resume. `dealerless games` lists past ones.")
    return [table for table in own if table.evening == latest[0].evening and (table.game or table.in_a_match)]


def seats_at(index: Index, origin: bytes, table_id: bytes) -> list[SavedTable]:
    """This home folder's seats at an evening that goes on at a table, those with a game to finish first."""
    evening = origin[:EVENING_BYTES]
    seats = [it for it in index.tables if it.key and (it.evening == evening or it.table_id == table_id)]
    seats.sort(key=lambda seat: seat.game is None)
    return [replace(seat, ledger=older.at_origin(seat.ledger, origin)) for seat in seats]


def claim(seats: Sequence[SavedTable], name: str) -> tuple[SavedTable, BaseFileLock] | None:
    """A seat that no other process is playing, of this name if there is one, and its lock.

    The table is stored as the latest. That also keeps its code, if an older release had it with the game.
    """
    for seat in sorted(seats, key=lambda seat: seat.me != name):
        if lock := lock_seat(seat.game.table_id if seat.game else seat.table_id, seat.key):
            seat = replace(seat, order=read_index().next_order)
            try:
                seat.save()
            except UserError:
                lock.release()
                raise
            return seat, lock
    return None


def ledger_of(index: Index, origin: bytes) -> Ledger:
    """What has counted at an evening, for a spectator or for a seat that is new to it."""
    known = (table.ledger for table in index.tables if table.evening == origin[:EVENING_BYTES])
    return replace(older.at_origin(next(known, Ledger(origin)), origin), begun=None)


def logs_of(ledger: Ledger) -> dict[bytes, Path]:
    """The logs of a ledger's games, by game id. Of two logs of one game, the longer is chosen."""
    if not ledger.results:
        return {}
    games = [it for it in read_index().games if it.game_id in ledger.results]
    games.sort(key=lambda game: os.path.getsize(game.log) if os.path.isfile(game.log) else 0)
    return {game.game_id: game.log for game in games}


def code_for(table_id: bytes, name: str) -> str | None:
    """The code saved for this table, or else for an unfinished one of the same name that may have moved."""
    tables = sorted(read_index().tables, key=lambda table: table.table_id != table_id)
    fits = (it for it in tables if it.table_id == table_id or (it.name == name and it.unfinished))
    return next((table.code for table in fits if table.code), None)


def has_seat(table_id: bytes) -> bool:
    return any(table.table_id == table_id and table.unfinished for table in read_index().tables)


def has_begun(game_id: bytes) -> bool:
    return any(game.game_id == game_id for game in mended_index().played)


def latest_log() -> Path:
    index = mended_index()
    if hiding := [why for path, why in index.problems.items() if PLAYED in path.parts[-2:]]:
        raise UserError(f"{hiding[0]} So your latest game is not known: name a log.")
    if index.played:
        return index.played[0].log
    index.raise_problems()
    raise UserError("You have played no games yet, so name a log.")


def _to_resume_in(log: Path, key: bytes | None) -> list[SavedTable]:
    index = mended_index(log)
    games = [game for game in _seats_in(log, index) if key in (None, game.key)]
    if not games:
        raise NothingToResume(
            f"You have no seat in {log}. Resume it on the machine that played it, as the same user."
        )
    tables = {(table.evening, table.key): table for table in index.tables}
    seats = []
    for game in games:
        table = tables[game.evening, game.key]
        if not game.settled:
            seats.append(replace(table, game=game))
        elif table.in_a_match:
            seats.append(table)
    if not seats:
        raise NothingToResume("Your part in that game is over. `dealerless replay` shows it.")
    return seats


def _seats_in(log: Path, index: Index) -> list[PastGame]:
    """This home folder's seats in a log's game, wherever the log now is."""
    own = [game for game in index.played if os.path.realpath(game.log) == os.path.realpath(log)]
    try:
        game_id = logs.read_terms(log).id
    except UserError:
        # A crash can leave a log without even its first record. The keys hold enough to start it again.
        if torn := [game for game in own if game.resumable][:1]:
            return torn
        raise
    seats = [game for game in index.played if game.game_id == game_id]
    if not seats:
        hiding = {
            it: why for it, why in index.problems.items() if it.name.startswith((PLAYED, game_id[:12].hex()))
        }
        index._replace(problems=hiding).raise_problems()
    return [game for game in seats if game in own] or [replace(game, log=log) for game in seats]
