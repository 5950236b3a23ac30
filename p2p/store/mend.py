"""Putting the index right before it is used: after a kill, a full disk, or a careless backup."""

from pathlib import Path

from p2p.store import home
from p2p.store.index import Index, read_index


def mended_index(log: Path | None = None) -> Index:
    """The index, once lost files are rebuilt and spent keys deleted. `log` is one more place to look."""
    index = read_index()
    games = {game.path: game for game in index.games}
    keyed = {keys.with_suffix(".json") for keys in index.key_files}
    spent = [game for path, game in games.items() if game.settled and path in keyed]
    # A file that is unreadable, or comes from a newer version, may be perfectly good.
    damaged = {path for path, why in index.problems.items() if _is_damage(why)}
    missing = keyed - games.keys() - index.problems.keys()
    lost = damaged | {path for path in missing if not _is_empty(path.with_suffix(".keys"))}
    if not (spent or lost):
        return index

    from p2p.store import rebuild  # It is slow to import, and seldom needed.

    for game in spent:
        rebuild.delete_keys(game)
    # A table is made from its games, and the reverse order puts their folders before "evenings".
    failures = {path: why for path in sorted(lost, reverse=True) if (why := rebuild.rebuild(path, log))}
    index = read_index()
    return index._replace(problems=index.problems | failures)


def _is_empty(keys: Path) -> bool:
    """Whether a key file is empty, as after a power cut. Then nothing was signed, and there is no game."""
    try:
        return keys.stat().st_size == 0
    except OSError:
        return False


def _is_damage(why: Exception) -> bool:
    return isinstance(why, home.Damaged) and not isinstance(why, home.TooNew)
