"""A seat with nobody at the keyboard: how long it stays, and when it gives up."""

import trio

from p2p.client.game import GameDriver
from p2p.client.model import Rematch
from p2p.client.table import TableDriver
from p2p.errors import UserError

OPENINGS_TIMEOUT_S = 15
"""How long a seat with no screen waits, after a result, for the others' acknowledgements and openings."""
NO_SEAT_TIMEOUT_S = 20
ALONE_TIMEOUT_S = 60


async def play_through(table: TableDriver) -> None:
    """Stay for one game, or for a whole match if the table has set a goal."""
    last: GameDriver | None = None
    while True:
        await table.settled.until(lambda: _next_game(table, last) or (last and not _match_goes_on(table)))  # noqa: B023
        game = _next_game(table, last)
        if game is None:
            return
        if await _see_out(table, game):
            last = game
            if _match_goes_on(table) and table.peer.player.role != "watch":
                table.handle(Rematch())


async def give_up_in_time(table: TableDriver) -> None:
    """A seat waits for its game for ever, but nothing else is worth waiting long for."""
    peer = table.peer
    with trio.move_on_after(NO_SEAT_TIMEOUT_S) as waiting:
        await table.settled.until(
            lambda: peer.terms or peer.is_player(peer.key) or (peer.roster and peer.player.role == "watch")
        )
    if waiting.cancelled_caught:
        unreached = table.endpoint.why_unreached() if table.endpoint else None
        raise UserError(
            unreached or "Nobody there gives out seats: the table's opener has left, or is out of reach."
        )

    def alone() -> bool:
        return not (peer.gossip.connected or peer.host or peer.is_busy or table.endpoint is None)

    while True:
        await table.settled.until(alone)
        with trio.move_on_after(ALONE_TIMEOUT_S) as waiting:
            await table.settled.until(lambda: not alone())
        if waiting.cancelled_caught:
            raise UserError("The players can no longer be reached, and the game has no result.")


async def _see_out(table: TableDriver, game: GameDriver) -> bool:
    """False if the game was called off."""
    await table.settled.until(lambda: game.has_result or game not in table.router.games)
    if not game.has_result:
        return False
    with trio.move_on_after(OPENINGS_TIMEOUT_S):
        await table.settled.until(lambda: game.is_closed)
    return True


def _next_game(table: TableDriver, last: GameDriver | None) -> GameDriver | None:
    games = table.router.games
    return next(iter(games[games.index(last) + 1 :] if last in games else games), None)


def _match_goes_on(table: TableDriver) -> bool:
    lobby = table.lobby
    return bool(lobby and lobby.settings.first_to and lobby.can_rematch and not lobby.champions)
