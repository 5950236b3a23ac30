"""Finding a saved seat to return to."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from filelock import BaseFileLock

from p2p.errors import ProtocolError, UserError
from p2p.log.framing import read_frames, read_heading
from p2p.log.terms import Terms
from p2p.store.games import PastGame, past_games
from p2p.store.identity import lock_seat


def seats_of(log: Path | None) -> list[PastGame]:
    """This home folder's seats in a log's game, wherever the log now is; or in the latest unfinished game."""
    games = past_games()
    if log is None:
        # A seat that was killed at the very end may hold the last move, which the others still wait for.
        latest = [game for game in games if game.resumable] or [
            game for game in games[:1] if not game.settled
        ]
        if not latest:
            raise UserError("There is no unfinished game to resume. `dealerless games` lists past ones.")
        return [game for game in games if game.game_id == latest[0].game_id and not game.settled]

    log = log.expanduser().absolute()
    try:
        game_id = _game_id(log)
    except UserError:
        # A crash can leave a log without even its first record. The keys hold enough to start it again.
        if torn := [game for game in games if game.resumable and _same_file(game.log, log)][:1]:
            return torn
        raise
    seats = [game for game in games if game.game_id == game_id]
    own = [game for game in seats if _same_file(game.log, log)]
    return own or [dataclasses.replace(game, log=log) for game in seats]


def claim(seats: Sequence[PastGame]) -> tuple[PastGame, BaseFileLock] | None:
    """The first of these seats that no other process is playing, and its lock."""
    for seat in seats:
        if lock := lock_seat(seat.table_id, seat.key):
            return seat, lock
    return None


def unfinished_at(table_id: bytes) -> list[PastGame]:
    return [game for game in past_games() if game.table_id == table_id and game.resumable]


def _game_id(log: Path) -> bytes:
    try:
        with log.open("rb") as file:
            read_heading(file)
            return Terms.decode(next(read_frames(file), b"")).id
    except OSError as error:
        raise UserError(f"Cannot read {log}: {(error.strerror or str(error)).lower()}.") from error
    except ProtocolError as error:
        raise UserError(f"The beginning of {log} is damaged: {error}.") from error
    except UserError as error:
        raise UserError(f"{log}: {error}") from error


def _same_file(one: Path, other: Path) -> bool:
    try:
        return one.resolve() == other.resolve()
    except (OSError, RuntimeError):
        return False
