"""The one adapter for what releases 1 and 2 stored, which is format 1. Nothing else knows its fields.

They kept a table's code and addresses with each game, and no ledger. Release 1 kept no table at all, and
release 2 only while something there was unfinished. Their files stay as they are until a game is resumed.
"""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from p2p import wire
from p2p.audit.ledger import Ledger
from p2p.audit.match import EVENING_BYTES, GameResult
from p2p.errors import UserError
from p2p.store import home, logs
from p2p.store.games import PastGame
from p2p.store.tables import SavedTable


def game_from(old: dict[str, Any]) -> PastGame:
    """Raises ValueError, KeyError or TypeError if the fields make no sense."""
    names = home.texts(old["players"])
    keys = old.get("player_keys") or [old["key"] if name == old["me"] else "" for name in names]
    bots = set(names) - {old["me"]} if old["offline"] else old.get("bots", ())
    result = {
        "game_id": old["game_id"],
        "stamp": old.get("stamp"),
        "players": [(key, name, name in bots) for key, name in zip(keys, names, strict=True)],
        "winners": list(map(names.index, old["winners"])),
        # A finished game is settled once everyone has acknowledged it.
        "final": old.get("final", old["outcome"] == "finished" and old["settled"]),
        "disputed": old.get("disputed", False),
        "gone": [(names.index(name), "silent") for name in old["silent"] if old["outcome"] == "finished"],
    }
    new = {"result": result, "presence": old.get("role", "played"), "order": order_at(old["time"])}
    game = PastGame.from_plain({"log_in_home": None, **old, **new})
    # Release 1 stored neither keys nor bots, but the log has them. Without it, a player's key stays empty.
    with contextlib.suppress(UserError):
        if not old.get("player_keys") and (terms := logs.read_terms(game.log)).id == game.game_id:
            it = game.result
            return replace(game, result=GameResult.of(terms, it.winners, it.final, it.disputed, it.gone))
    return game


def table_from(old: dict[str, Any], games: Sequence[PastGame]) -> SavedTable:
    """From release 2's file of an evening. Raises as `game_from` does."""
    settings = {"first_to": old["first_to"], "clock_s": old["clock_s"]}
    new = {"name": old["table"], "clock": "", "settings": settings, "order": order_at(old["time"])}
    table = SavedTable.from_plain({**old, **new, "ledger": Ledger(bytes.fromhex(old["origin"])).plain()})
    own = [game for game in games if game.evening == table.evening]
    return replace(table, ledger=ledger_of(table.ledger.origin, own, table.table_id))


def table_of(last: PastGame, games: Sequence[PastGame]) -> SavedTable:
    """For a seat that has no saved table, from its last game and all the games of that evening."""
    firsts = (game.table_id for game in games if game.table_id.startswith(last.evening))
    ledger = ledger_of(next(firsts, last.evening.ljust(wire.TABLE_ID_BYTES, b"\0")), games, None)
    alone = all(game.is_practice for game in games)
    table = SavedTable(ledger, last.key, last.me, last.table_id, last.table, offline=alone, order=last.order)
    old = home.read_or_nothing(last.path)  # It is empty unless an older release stored the game.
    with contextlib.suppress(KeyError, TypeError, ValueError):
        table = replace(table, offline=bool(old["offline"]), code=home.checked(old["code"], str | None))
        table = replace(table, addresses=home.texts(old["addresses"]))
        table = replace(table, port=range(2**16).index(home.checked(old["port"], int)))
    return table


def ledger_of(origin: bytes, games: Sequence[PastGame], last_table: bytes | None) -> Ledger:
    """What counted at an evening that has no stored ledger. The games are newest first.

    Release 2 let both sides of a split play on, and kept the games of both. Of two rivals, a game between
    people counts before one against bots alone; then one at the table where the evening was last seen; then
    one that was played here. The loser's table is followed no further. Nor do the last games count, if
    someone played them alone at a table that gave way.
    """

    def rank(game: PastGame) -> tuple[bool, ...]:
        return not game.is_practice, game.table_id == last_table, game.presence == "played"

    decided = [game for game in reversed(games) if game.stamp and game.outcome == "finished"]
    decided.sort(key=rank, reverse=True)
    decided.sort(key=lambda game: (game.result.match, game.result.number))
    ledger, kept = Ledger(origin), list[PastGame]()
    beaten: dict[bytes, tuple[bool, ...]] = {}  # For each table, the best rank that lost to a rival.
    for game in decided:
        if game.game_id not in ledger.results and ledger.has_rival(game.result):
            beaten[game.table_id] = max(rank(game), beaten.get(game.table_id, rank(game)))
        elif game.table_id not in beaten or rank(game) > beaten[game.table_id]:
            ledger = ledger.with_result(game.result)
            kept.append(game)
    while kept and last_table and kept[-1].is_practice and kept[-1].table_id != last_table:
        kept.pop()
    ledger = Ledger.of(origin, (game.result for game in kept))
    begun = [game.result.match for game in games[:1] if game.resumable]
    return replace(ledger, match=max([ledger.match, *begun]))


def at_origin(ledger: Ledger, origin: bytes) -> Ledger:
    """Stamps give only the beginning of an origin. If no more was known, a table supplies the rest."""
    return ledger if any(ledger.origin[EVENING_BYTES:]) else replace(ledger, origin=origin)


def order_at(time_s: float) -> float:
    """Older games are in the order of their times, and before all of this release's."""
    return time_s - home.LATEST_TIME_S
