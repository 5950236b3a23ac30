"""Leaving a table without leaving the others short of anything that was signed here."""

import trio

from p2p.client.game import GameDriver
from p2p.client.table import TableDriver

DELIVERY_TIMEOUT_S = 3


async def leave(table: TableDriver, *, resign: bool) -> None:
    """Stay just long enough for the others to have all that this process has signed."""
    game = table.router.latest
    with trio.move_on_after(DELIVERY_TIMEOUT_S):
        if game:
            await table.settled.until(lambda: game.status)
            if resign:
                await _resign(table, game)
            if game.has_result:
                await table.settled.until(lambda: game.is_closed or not _is_awaited_heard(table, game))
            if resign or game.has_result:
                await game.deliver()
            await table.settled.until(lambda: not table.peer.keeper.are_others_behind())
    table.peer.leave()
    table.wake()
    await table.settled.wait()
    if table.endpoint:
        await table.endpoint.mesh.leave()


async def _resign(table: TableDriver, game: GameDriver) -> None:
    """Bots run in their opener's process, so they resign with it if other people are playing."""
    assert game.status
    own = game.terms.seat_of(table.peer.key)
    with_others = not all(seat.local for seat in game.status.seats)
    leavers = [seat for seat, it in enumerate(game.status.seats) if it.local and (seat == own or with_others)]
    for seat in leavers:
        game.resign(seat)
    await table.settled.until(lambda: game.has_result or all(map(game.has_left, leavers)))


def _is_awaited_heard(table: TableDriver, game: GameDriver) -> bool:
    """Is everyone whom the game waits for still there?"""
    assert game.status
    awaited = (game.terms.players[seat] for seat in game.status.awaited)
    return all(player.bot or player.key in table.peer.company.present for player in awaited)
