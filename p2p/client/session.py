"""A session, from its plan to its end: it gets a seat at a table, stays there, and leaves."""

import contextlib
import secrets
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import trio
from filelock import BaseFileLock

from p2p.client import unattended
from p2p.client.finder import TableFinder
from p2p.client.leaving import leave
from p2p.client.mailbox import Mailbox
from p2p.client.model import Host, Join, Leave, Options, Plan, Resume, Snapshot
from p2p.client.publisher import Publisher
from p2p.client.table import TableDriver
from p2p.errors import UserError
from p2p.lobby.host import LobbyHost
from p2p.lobby.model import Member
from p2p.lobby.notes import SALT_BYTES, Role, Roster, table_id
from p2p.lobby.peer import LobbyPeer, LocalPlayer
from p2p.log.signing import Signer
from p2p.net import sockets
from p2p.net.addresses import Address, literal_address
from p2p.net.channel import stretch
from p2p.net.discovery import Discovery
from p2p.net.endpoint import Endpoint
from p2p.net.interfaces import chosen_interface
from p2p.net.mesh import Mesh
from p2p.store import identity, saved
from p2p.store.games import PastGame
from p2p.store.logs import LogNames
from p2p.store.stored_game import StoredGame, Venue
from p2p.text import MAX_TABLE_CHARS, tidy
from p2p.wordlist import normal_code

CRASHED = "Dealerless stopped unexpectedly. An unfinished game is saved for `dealerless resume`."


class _Arrival(NamedTuple):
    """What each kind of plan comes down to."""

    signer: Signer
    role: Role
    table_id: bytes
    venue: Venue
    psk: bytes | None = None
    hints: tuple[Address, ...] = ()
    host: LobbyHost | None = None
    resumed: StoredGame | None = None


class Session:
    def __init__(
        self, plan: Plan, options: Options, commands: Mailbox, publish: Callable[[Snapshot], None]
    ) -> None:
        self._plan, self._options = plan, replace(options, name=tidy(options.name) or "Player")
        self._commands, self._publisher = commands, Publisher(publish)
        self._cleanup = contextlib.ExitStack()
        self._discovery: Discovery | None = None

    def run(self) -> None:
        trio.run(self.run_in_trio)

    async def run_in_trio(self) -> None:
        error: str | None = CRASHED
        try:
            with self._cleanup:
                async with trio.open_nursery() as nursery:
                    await self._sit(nursery)
                    nursery.cancel_scope.cancel()
            error = None
        except* UserError as errors:
            first: BaseException = errors
            while isinstance(first, BaseExceptionGroup):
                first = first.exceptions[0]
            error = str(first)
        finally:
            self._publisher.end(error)

    async def _sit(self, nursery: trio.Nursery) -> None:
        plan = self._plan
        logs = LogNames(None if isinstance(plan, Resume) else self._options.log)
        match plan:
            case Host():
                arrival: _Arrival | None = await self._open(plan)
            case Join():
                arrival = await self._join(plan, nursery)
            case Resume():
                arrival = await self._return(plan)
        if arrival:
            await self._stay(await self._arrive(arrival, logs, nursery))

    async def _open(self, plan: Host) -> _Arrival:
        if plan.offline:
            if plan.bots < 1:
                raise UserError("A game against bots needs at least one.")
            plan = replace(plan, players=plan.bots + 1, code=None)
        if plan.code is not None and not normal_code(plan.code):
            raise UserError("A code needs some letters or digits.")
        signer, salt = identity.identity(), secrets.token_bytes(SALT_BYTES)
        self._hold(identity.lock_seat(table_id(signer.key, salt), signer.key))
        eager = plan.offline or self._options.unattended
        me = Member(signer.key, self._options.name)
        name = tidy(plan.table or "", MAX_TABLE_CHARS) or f"{me.name}'s table"
        roster = Roster(salt, name, plan.settings, 0, (me,), tidy(plan.first or "") or None)
        host = LobbyHost(signer.key, roster, plan.players, starts_when_full=eager)
        host.open_with(plan.bots, plan.level)
        venue = Venue(name, plan.code, plan.port, offline=plan.offline)
        psk = await _psk(plan.code, host.table_id)
        return _Arrival(signer, "open", host.table_id, venue, psk, host=host)

    async def _join(self, plan: Join, nursery: trio.Nursery) -> _Arrival | None:
        if not plan.watch:
            identity.identity()  # If it is damaged, say so before any waiting.
        discovery = self._discover(nursery)
        contact = await TableFinder(plan, self._options, discovery, self._publisher).find(self._commands)
        if contact is None:
            return None
        table, hints = contact.found.banner.table_id, (contact.found.address,)
        venue = Venue(contact.found.banner.table, contact.code)
        if plan.watch:
            return _Arrival(Signer(secrets.token_bytes(32)), "watch", table, venue, contact.psk, hints)
        if claimed := saved.claim(saved.unfinished_at(table)):
            self._publisher.tell("notice", "You have a seat in an unfinished game here, and return to it.")
            arrival = await self._reopen(*claimed)
            return arrival._replace(hints=(*hints, *arrival.hints))
        signer, lock = identity.free_identity(table, besides=contact.key)
        self._hold(lock)
        return _Arrival(signer, "sit", table, venue, contact.psk, hints)

    async def _return(self, plan: Resume) -> _Arrival:
        self._publisher.show(Snapshot("connecting"))
        seats = [seat for seat in saved.seats_of(plan.log) if plan.key in (None, seat.key)]
        if not seats:
            raise UserError(
                f"You have no seat in {plan.log}. Resume it on the machine that played it, as the same user."
            )
        if all(seat.settled for seat in seats):
            raise UserError("Your part in that game is over. `dealerless replay` shows it.")
        seats.sort(key=lambda seat: seat.me != self._options.name)
        claimed = saved.claim([seat for seat in seats if not seat.settled])
        if claimed is None:
            raise UserError(f"Another process is playing {seats[0].me}'s seat in that game already.")
        return await self._reopen(*claimed)

    async def _reopen(self, seat: PastGame, lock: BaseFileLock) -> _Arrival:
        self._hold(lock)
        stored = await trio.to_thread.run_sync(
            StoredGame.resume, seat, self._options.keep_secret, trio.current_time()
        )
        self._cleanup.callback(stored.close)
        assert stored.own
        self._options = replace(self._options, name=seat.me)
        venue = Venue(seat.table, seat.code, seat.port, seat.addresses, seat.offline)
        hints = tuple(filter(None, map(literal_address, seat.addresses)))
        psk = await _psk(seat.code, seat.table_id)
        return _Arrival(stored.own.signer, "sit", seat.table_id, venue, psk, hints, resumed=stored)

    async def _arrive(self, arrival: _Arrival, logs: LogNames, nursery: trio.Nursery) -> TableDriver:
        venue, options, watching = arrival.venue, self._options, arrival.role == "watch"
        looks_on = watching or not options.unattended
        player = LocalPlayer(arrival.signer, options.name, arrival.role, looks_on, options.keep_secret)
        peer = LobbyPeer(player, arrival.table_id, arrival.host, self._publisher.tell, time.time)
        table = TableDriver(nursery, peer, venue, options, logs, self._publisher)
        if not venue.offline:
            discovery = self._discover(nursery)
            asked, liked = (venue.port, None) if arrival.host else (None, venue.port)
            listener = None if watching else await sockets.listen(discovery.interface, asked, liked)
            dial = partial(sockets.dial, interface=discovery.interface)
            mesh = Mesh(nursery, table, arrival.signer, arrival.table_id, arrival.psk, dial)
            table.go_online(Endpoint(nursery, mesh, discovery, listener), arrival.hints)
            discovery.changed = table.wake
        if arrival.resumed:
            table.resume(arrival.resumed)
        nursery.start_soon(table.run)
        return table

    async def _stay(self, table: TableDriver) -> None:
        resign = False

        async def handle() -> None:
            nonlocal resign
            while not isinstance(command := await self._commands.get(), Leave):
                table.handle(command)
                await table.settled.wait()  # Each command meets the table as the one before it left it.
            resign = command.resign

        endings: list[Callable[[], Awaitable[None]]] = [
            handle,
            partial(table.settled.until, lambda: table.peer.ended),
        ]
        if self._options.unattended:
            endings += [partial(unattended.play_through, table), partial(unattended.give_up_in_time, table)]
        await _first_of(endings)
        ended = table.peer.ended
        await leave(table, resign=resign)
        if ended:
            raise UserError(ended)

    def _discover(self, nursery: trio.Nursery) -> Discovery:
        if self._discovery is None:
            self._discovery = Discovery(chosen_interface(self._options.interface))
            nursery.start_soon(self._discovery.run)
        return self._discovery

    def _hold(self, lock: BaseFileLock | None) -> None:
        if lock:
            self._cleanup.callback(lock.release)


async def _psk(code: str | None, table: bytes) -> bytes | None:
    return await trio.to_thread.run_sync(stretch, code, table) if code else None


async def _first_of(tasks: list[Callable[[], Awaitable[None]]]) -> None:
    async def run(task: Callable[[], Awaitable[None]]) -> None:
        await task()
        nursery.cancel_scope.cancel()

    async with trio.open_nursery() as nursery:
        for task in tasks:
            nursery.start_soon(run, task)
