"""Real games in a home folder, stored as a session would store them."""

from dataclasses import replace

from p2p.audit.ledger import Ledger
from p2p.audit.match import Stamp
from p2p.store.index import read_index
from p2p.store.logs import LogNames
from p2p.store.stored_game import StoredGame
from p2p.store.tables import SavedTable
from tests.support.past import past_games
from tests.support.sitting import Sitting

ORIGIN = b"friday".ljust(16, b"!")
EVENING = ORIGIN[:6]


def sitting(players=3, number=1):
    table = Sitting("high-card", players, seed=number)
    stamp = Stamp(EVENING, 0, number, 2)
    seated = tuple(player._replace(nonce=stamp.nonce()) for player in table.terms.players)
    table.terms = replace(table.terms, players=seated)
    table.machine = type(table.machine)(table.terms)
    return table


def begin(table, log=None):
    return StoredGame.begin(table.terms, table.seats[:1], LogNames(log), "Friday", 0, read_index().next_order)


def catch_up(stored, table, unheard=(), delivered=False):
    """Give the stored node all that the table has signed, and index it."""
    for record in table.machine.kept:
        stored.node.machine.offer(record)
    stored.node._storage.save()
    status = stored.status()
    seats = tuple(replace(s, silent_s=30 if n in unheard else None) for n, s in enumerate(status.seats))
    stored.index(replace(status, seats=seats), delivered=delivered)


def saved_game(table, log=None):
    stored = begin(table, log)
    catch_up(stored, table)
    stored.close()
    return next(game for game in past_games() if game.game_id == table.terms.id)


def saved_table(*games, **changes):
    """The table of the first game's seat, at which these games count."""
    ledger = Ledger.of(ORIGIN, (game.result for game in games if game.outcome == "finished"))
    table = SavedTable(ledger, games[0].key, games[0].me, games[0].table_id, "Friday", "apple-banjo")
    table = replace(table, **{"settings": {"first_to": 2, "clock_s": 30}, **changes})
    table.save()
    return table


def cut_to(share):
    return lambda path: path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
