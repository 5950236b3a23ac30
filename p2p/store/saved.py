"""Finding a saved seat to return to."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from filelock import BaseFileLock

from p2p.errors import UserError
from p2p.store.entries import read_terms
from p2p.store.games import PastGame
from p2p.store.identity import lock_seat
from p2p.store.mend import mended_index


def seats_of(log: Path | None) -> list[PastGame]:
    """This home folder's seats in a log's game, wherever the log now is; or in the latest unfinished game."""
    log = log and log.expanduser().absolute()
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


def claim(seats: Sequence[PastGame]) -> tuple[PastGame, BaseFileLock] | None:
    """The first of these seats that no other process is playing, and its lock."""
    for seat in seats:
        if lock := lock_seat(seat.table_id, seat.key):
            return seat, lock
    return None


def unfinished_at(table_id: bytes) -> list[PastGame]:
    return [game for game in mended_index().games if game.table_id == table_id and game.resumable]


def _may_hold(path: Path, game_id: bytes) -> bool:
    return path.name == "seats" or path.name.startswith(game_id[:12].hex())


def _same_file(one: Path, other: Path) -> bool:
    try:
        return one.resolve() == other.resolve()
    except (OSError, RuntimeError):
        return False
