"""Everything that this home folder knows of its games, read in one pass.

Each game is joined to the ledgers of its evening, which say whether it counts, and each saved table to its
seat's latest game. The home screen waits for this module, so it imports no cryptography.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from p2p.audit.match import GameResult, Score
from p2p.errors import UserError
from p2p.store import home, logs, older, tables
from p2p.store.games import PLAYED, SEEN, PastGame, Weight, order_after
from p2p.store.tables import SavedTable

_OUR_NAMES = {
    PLAYED: r"[0-9a-f]{24}-[0-9a-f]{16}\.(json|keys)",
    SEEN: r"[0-9a-f]{24}\.json",
    tables.FOLDER: r"[0-9a-f]{32}-([0-9a-f]{16})?\.json",
}
"""Any other file was put there by something else, such as a program that syncs folders."""

T = TypeVar("T")


class Index(NamedTuple):
    games: list[PastGame]
    """Newest first, with those that were watched or missed."""
    tables: list[SavedTable]
    """Newest first, one for each seat at each evening."""
    problems: dict[Path, UserError]
    """The folders and files that cannot be read, and why. Each may hide games."""
    key_files: list[Path]

    @property
    def played(self) -> list[PastGame]:
        return [game for game in self.games if game.presence == "played"]

    @property
    def to_resume(self) -> SavedTable | None:
        """The table that was last left with an unfinished game or match."""
        return next((table for table in self.tables if table.unfinished), None)

    @property
    def next_order(self) -> float:
        return order_after(max([0, *(table.order for table in self.tables)]))

    def raise_problems(self) -> None:
        """Raise if any file was unreadable. Call it before reporting that nothing was found."""
        if self.problems:
            raise UserError("\n".join(dict.fromkeys(map(str, self.problems.values()))))


def read_index() -> Index:
    """Read the index without mending it. A file that cannot be read is left where it is."""
    problems = dict[Path, UserError]()

    def files(folder: Path) -> list[Path]:
        try:
            with home.reading(folder):
                ours = _OUR_NAMES.get(folder.name, "")
                return sorted(folder / name for name in os.listdir(folder) if re.fullmatch(ours, name))
        except UserError as error:
            problems[folder] = error
        return []

    def read_all(paths: Sequence[Path], read: Callable[[Path], T | None]) -> list[T]:
        found = []
        for path in (path for path in paths if path.suffix == ".json"):
            try:
                found.append(read(path))
            except UserError as error:
                problems[path] = error
        return [it for it in found if it]

    seats, seen, evenings = (files(home.data_folder() / name) for name in _OUR_NAMES)
    files(logs.folder())  # Only to note a problem if the folder cannot be read.
    games = sorted(read_all(seats + seen, read_game), key=lambda game: (game.order, game.time), reverse=True)
    stored = read_all(
        evenings, lambda path: _read(path, SavedTable.from_plain, lambda old: older.table_from(old, games))
    )
    saved = _tables(stored, games)
    return Index(_weighed(games, saved), saved, problems, [path for path in seats if path.suffix == ".keys"])


def read_game(path: Path) -> PastGame | None:
    """The game as it was stored. Only `read_index` says whether it counts."""
    return _read(path, PastGame.from_plain, older.game_from)


def _read(path: Path, new: Callable[[dict[str, Any]], T], old: Callable[[dict[str, Any]], T]) -> T | None:
    if (fields := home.read(path, newest=2)) is None:
        return None
    try:
        return new(fields) if fields["format"] == 2 else old(fields)
    except (KeyError, TypeError, ValueError) as error:
        raise home.Damaged(f"{path} is damaged.") from error


def _tables(stored: Sequence[SavedTable], games: Sequence[PastGame]) -> list[SavedTable]:
    evenings = defaultdict[bytes, list[PastGame]](list)
    for game in games:
        evenings[game.evening].append(game)
    found = {(table.evening, table.key): table for table in stored}
    known = {table.evening for table in stored}
    for game in sorted(games, key=lambda game: not game.key):
        if (game.evening, game.key) not in found and (game.key or game.evening not in known):
            found[game.evening, game.key] = older.table_of(game, evenings[game.evening])
            known.add(game.evening)
    joined = (_with_latest(table, evenings[table.evening]) for table in found.values())
    return sorted(joined, key=lambda table: table.order, reverse=True)


def _with_latest(table: SavedTable, games: Sequence[PastGame]) -> SavedTable:
    table = replace(table, order=max([table.order, *(game.order for game in games[:1])]))
    if (last := next((game for game in games if game.key == table.key != b""), None)) is None:
        return table
    # A result is stored a moment before the ledger that counts it, and a kill can come between the two.
    if last.outcome == "finished" and last.stamp and last.order > 0:
        table = replace(table, ledger=table.ledger.with_result(last.result))
    return replace(table, game=None if last.settled else last, log=last.log)


def _weighed(games: Sequence[PastGame], saved: Sequence[SavedTable]) -> list[PastGame]:
    """Mark whether each game counts. Ledgers are pooled, as two seats may have seen a split differently."""
    matches = defaultdict[tuple[bytes, int], list[GameResult]](list)
    for table in saved:
        for serial, results in table.ledger.matches.items():
            matches[table.evening, serial] += results
    counted = {result.game_id: result for results in matches.values() for result in results}
    splits = {match: Score.of(results).split for match, results in matches.items()}

    def weighed(game: PastGame) -> PastGame:
        if game.outcome != "finished" or game.stamp is None:
            return game
        if (held := counted.get(game.game_id)) is None:
            return replace(game, weight="discarded")
        split = splits.get((game.evening, held.match))
        weight: Weight = "split" if split and held.number >= split[0] else "counted"
        return replace(game, result=game.result.merged(held), weight=weight)

    return list(map(weighed, games))
