"""When and how a visit ends."""

import trio

from p2p.errors import UserError
from p2p.net.runner import Runner
from p2p.net.visit import Visit
from p2p.table.model import Rematch

DELIVERY_TIMEOUT_S = 3
OPENINGS_TIMEOUT_S = 15
"""How long a seat with no screen waits, after a result, for the others' acknowledgements and openings."""
NO_SEAT_TIMEOUT_S = 20
ALONE_TIMEOUT_S = 60


async def leave(visit: Visit, *, resign: bool) -> None:
    """Stay just long enough for the others to have all that this process has signed."""
    game = visit.games[-1] if visit.games else None
    with trio.move_on_after(DELIVERY_TIMEOUT_S):
        if game:
            await visit.settled.until(lambda: game.status)
            if resign:
                await _resign(visit, game)
            if _has_result(game):
                await visit.settled.until(lambda: _is_closed(game) or not _is_awaited_heard(visit, game))
            if resign or _has_result(game):
                await game.deliver()
    visit.table.leave()
    visit.stir()
    await visit.settled.wait()
    if visit.mesh:
        await visit.mesh.leave()


async def play_through(visit: Visit) -> None:
    """With nobody to ask: stay for one game, or for a whole match if the table has set a goal."""
    last: Runner | None = None
    while True:
        await visit.settled.until(lambda: _next_game(visit, last) or (last and not _match_goes_on(visit)))  # noqa: B023
        game = _next_game(visit, last)
        if game is None:
            return
        if await _see_out(visit, game):
            last = game
            if _match_goes_on(visit) and visit.table.guest.role != "watch":
                visit.obey(Rematch())


async def give_up_in_time(visit: Visit) -> None:
    """With nobody to ask: a seat waits for its game for ever, but nothing else is worth waiting long for."""
    table = visit.table
    with trio.move_on_after(NO_SEAT_TIMEOUT_S) as waiting:
        await visit.settled.until(
            lambda: (
                table.terms or table.is_player(table.key) or (table.roster and table.guest.role == "watch")
            )
        )
    if waiting.cancelled_caught:
        unreached = None if table.board.links else visit.why_unreached()
        raise UserError(
            unreached or "Nobody there gives out seats: the table's opener has left, or is out of reach."
        )

    def alone() -> bool:
        return not (table.board.links or table.gathering or table.is_busy or visit.mesh is None)

    while True:
        await visit.settled.until(alone)
        with trio.move_on_after(ALONE_TIMEOUT_S) as waiting:
            await visit.settled.until(lambda: not alone())
        if waiting.cancelled_caught:
            raise UserError("The players can no longer be reached, and the game has no result.")


async def _see_out(visit: Visit, game: Runner) -> bool:
    """False if the game was called off."""
    await visit.settled.until(lambda: _has_result(game) or game not in visit.games)
    if not _has_result(game):
        return False
    with trio.move_on_after(OPENINGS_TIMEOUT_S):
        await visit.settled.until(lambda: _is_closed(game))
    return True


async def _resign(visit: Visit, game: Runner) -> None:
    """Bots run in their opener's process, so they resign with it if other people are playing."""
    assert game.status
    own, company = game.terms.seat_of(visit.table.key), not all(seat.local for seat in game.status.seats)
    leavers = [seat for seat, it in enumerate(game.status.seats) if it.local and (seat == own or company)]
    for seat in leavers:
        game.resign(seat)
    await visit.settled.until(lambda: _has_result(game) or _have_resigned(game, leavers))


def _have_resigned(game: Runner, seats: list[int]) -> bool:
    return game.status is not None and all(
        game.status.seats[seat].resigned or game.status.seats[seat].out for seat in seats
    )


def _next_game(visit: Visit, last: Runner | None) -> Runner | None:
    later = visit.games[visit.games.index(last) + 1 :] if last in visit.games else visit.games
    return later[0] if later else None


def _match_goes_on(visit: Visit) -> bool:
    lobby = visit.lobby
    return lobby is not None and lobby.first_to is not None and lobby.can_rematch and not lobby.champions


def _has_result(game: Runner) -> bool:
    return game.status is not None and game.status.result is not None


def _is_closed(game: Runner) -> bool:
    return game.status is not None and game.status.closed


def _is_awaited_heard(visit: Visit, game: Runner) -> bool:
    """Is everyone whom the game waits for still there?"""
    assert game.status
    present = visit.table.present(trio.current_time())
    awaited = (game.terms.players[seat] for seat in game.status.awaited)
    return all(player.bot or player.key in present for player in awaited)
