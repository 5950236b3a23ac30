"""A seat with nobody at the keyboard: how long it stays, and when it gives up."""

import trio

from p2p.client.commands import Rematch
from p2p.client.game import GameDriver
from p2p.client.table import TableDriver
from p2p.errors import UserError

OPENINGS_TIMEOUT_S = 15
"""How long a seat with no screen waits, after a result, for the others' acknowledgements and openings."""
CATCHING_UP_TIMEOUT_S = 30
"""How long it then stays for someone who came back late, and is still fetching the logs."""
NO_SEAT_TIMEOUT_S = 20
ALONE_TIMEOUT_S = 60


async def play_through(table: TableDriver, *, in_a_match: bool) -> None:
    """Stay for one game, or for a whole match if the table has set a goal."""
    await _play(table, in_a_match=in_a_match)
    with trio.move_on_after(CATCHING_UP_TIMEOUT_S):
        await table.settled.until(lambda: not table.peer.keeper.are_others_behind())


async def _play(table: TableDriver, *, in_a_match: bool) -> None:
    peer, seen = table.peer, set[bytes]()

    def next_game() -> GameDriver | None:
        """The next game to stay for. A latecomer skips games until it first has a seat."""
        counts = in_a_match or peer.player.watches
        games = (game for game in table.router.games if game.terms.id not in seen)
        return next((game for game in games if counts or game.terms.seat_of(peer.key) is not None), None)

    def is_over() -> bool:
        undecided = table.lobby and table.lobby.settings.first_to and not table.lobby.champions
        return in_a_match and not undecided and not table.exchange.is_behind

    await table.settled.wait()
    while True:
        await table.settled.until(lambda: next_game() or is_over())
        if (game := next_game()) is None:
            return
        in_a_match |= await _see_out(table, game)
        seen.add(game.terms.id)
        seen.update(it.terms.id for it in table.router.games if it.is_closed)
        await table.settled.until(lambda: not table.exchange.is_behind)
        if is_over():
            return
        if not (peer.player.watches or peer.game.is_busy):
            table.handle(Rematch())


async def give_up_in_time(table: TableDriver, *, patient: bool) -> None:
    """End an unattended stay that gets no seat, or is left alone for too long.

    There is no time limit while this seat is in a game, or if it is `patient`, as it is when it opened or
    resumed the table and is waiting for others to come.
    """
    peer = table.peer

    def is_admitted() -> object:
        return peer.game.terms or peer.company.is_player(peer.key) or (table.lobby and peer.player.watches)

    with trio.move_on_after(NO_SEAT_TIMEOUT_S) as waiting:
        await table.settled.until(is_admitted)
    if waiting.cancelled_caught:
        unreached = table.endpoint.why_unreached() if table.endpoint else None
        raise UserError(
            unreached or "Nobody there gives out seats: the table's opener has left, or is out of reach."
        )

    def alone() -> bool:
        lobby = table.lobby
        has_bots = peer.is_opener and lobby and lobby.games_played and any(it.bot for it in lobby.members)
        waits = lobby and lobby.wait and not peer.player.watches
        return not (patient or (has_bots and not waits) or peer.company.other_players or peer.game.is_busy)

    while True:
        await table.settled.until(alone)
        with trio.move_on_after(ALONE_TIMEOUT_S) as waiting:
            await table.settled.until(lambda: not alone())
        if waiting.cancelled_caught and peer.keeper.ledger.results and not peer.game.in_play:
            table.notice("The others have gone. `dealerless resume` returns to the match.")
            return
        if waiting.cancelled_caught:
            raise UserError("The players can no longer be reached, and the game has no result.")


async def _see_out(table: TableDriver, game: GameDriver) -> bool:
    """False if the game was called off, or the table has gone on to another without its result."""
    await table.settled.until(lambda: game.has_result or game is not table.router.latest)
    with trio.move_on_after(OPENINGS_TIMEOUT_S):
        await table.settled.until(
            lambda: game.is_closed or not game.has_result or game is not table.router.latest
        )
    return game.has_result
