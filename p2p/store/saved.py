"""Finding a saved seat to return to: in an unfinished game, or between the games of a match."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from filelock import BaseFileLock

from p2p.errors import UserError
from p2p.store import home
from p2p.store.entries import read_terms
from p2p.store.evenings import SavedEvening, saved_evenings
from p2p.store.games import PastGame
from p2p.store.identity import lock_seat
from p2p.store.mend import mended_index


class SavedSeat(NamedTuple):
    """One of `game` and `evening` is always there. Release 1 saved no evenings."""

    key: bytes
    me: str
    game: PastGame | None
    """Unless the seat is between games."""
    evening: SavedEvening | None

    @property
    def table_id(self) -> bytes:
        return self.evening.table_id if self.evening else self.game.table_id if self.game else b""


def to_resume(log: Path | None) -> list[SavedSeat]:
    """The seats to go on with in a log's game or match; or with no log, in whichever was left last."""
    evenings = saved_evenings()
    matches = [evening for evening in evenings if evening.unfinished]
    try:
        games = seats_of(log)
    except UserError:
        if log or not matches:
            raise
        games = []
    if log is None and matches and not (games and games[0].time >= matches[0].time):
        return seats_at(matches[0].origin, matches[0].table_id)
    seats = [
        SavedSeat(game.key, game.me, game, _evening_of(game, evenings)) for game in games if not game.settled
    ]
    keys = {game.key for game in games} if log else {match.key for match in matches}
    for match in matches:
        if match.key in keys.difference(seat.key for seat in seats) and any(
            _is_in(game, match.origin) for game in games
        ):
            seats += [seat for seat in seats_at(match.origin, match.table_id) if seat.key == match.key]
    return seats


def seats_at(origin: bytes, table_id: bytes) -> list[SavedSeat]:
    """This home folder's seats at an evening, those with an unfinished game first."""
    evenings = {evening.key: evening for evening in saved_evenings() if evening.origin == origin}
    played = [game for game in mended_index().played if game.table_id == table_id or _is_in(game, origin)]
    latest = {game.key: game for game in sorted(played, key=lambda game: (game.stamp or (b"", 0, 0))[1:3])}
    games = {key: game for key, game in latest.items() if not game.settled}
    return [
        *(SavedSeat(key, game.me, game, evenings.get(key)) for key, game in games.items()),
        *(SavedSeat(key, evening.me, None, evening) for key, evening in evenings.items() if key not in games),
    ]


def seats_of(log: Path | None) -> list[PastGame]:
    """This home folder's seats in a log's game, wherever the log now is; or in the latest unfinished game."""
    log = log and home.full_path(log)
    index = mended_index(log)
    games = index.played
    if log is None:
        # A seat that was killed at the very end may hold the last move, which the others still wait for.
        latest = [game for game in games if game.resumable] or [
            game for game in games[:1] if not game.settled
        ]
        if not latest:
            index.raise_problems()
            raise UserError("There is no unfinished game to resume. `dealerless games` lists past ones.")
        return [game for game in games if game.game_id == latest[0].game_id and not game.settled]

    try:
        game_id = read_terms(log).id
    except UserError:
        # A crash can leave a log without even its first record. The keys hold enough to start it again.
        if torn := [game for game in games if game.resumable and _same_file(game.log, log)][:1]:
            return torn
        raise
    seats = [game for game in games if game.game_id == game_id]
    if not seats:
        # Only a folder or an entry that may hold this game is in the way.
        hiding = {path: why for path, why in index.problems.items() if _may_hold(path, game_id)}
        index._replace(problems=hiding).raise_problems()
    own = [game for game in seats if _same_file(game.log, log)]
    return own or [dataclasses.replace(game, log=log) for game in seats]


def claim(seats: Sequence[SavedSeat], name: str) -> tuple[SavedSeat, BaseFileLock] | None:
    """A seat that no other process is playing, of this name if there is one, and its lock."""
    for seat in sorted(seats, key=lambda seat: seat.me != name):
        if lock := lock_seat(seat.game.table_id if seat.game else seat.table_id, seat.key):
            return seat, lock
    return None


def unfinished_at(table_id: bytes) -> list[PastGame]:
    return [game for game in mended_index().games if game.table_id == table_id and game.resumable]


def has_begun(game_id: bytes) -> bool:
    return any(game.game_id == game_id for game in mended_index().played)


def _is_in(game: PastGame, origin: bytes) -> bool:
    return game.stamp is not None and origin.startswith(game.stamp[0])


def _evening_of(game: PastGame, evenings: Sequence[SavedEvening]) -> SavedEvening | None:
    return next((it for it in evenings if it.key == game.key and _is_in(game, it.origin)), None)


def _may_hold(path: Path, game_id: bytes) -> bool:
    return path.name == "seats" or path.name.startswith(game_id[:12].hex())


def _same_file(one: Path, other: Path) -> bool:
    try:
        return one.resolve() == other.resolve()
    except (OSError, RuntimeError):
        return False
