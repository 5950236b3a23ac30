"""A session, from its plan to its end: it gets a seat at a table, stays there, and leaves."""

import threading
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial

import trio

from p2p.client import unattended
from p2p.client.arrival import Arrival, ArrivalBuilder
from p2p.client.commands import Leave
from p2p.client.finder import TableFinder
from p2p.client.leaving import leave
from p2p.client.mailbox import Mailbox
from p2p.client.model import Snapshot
from p2p.client.plans import Host, Join, Options, Plan, Resume
from p2p.client.publisher import Publisher
from p2p.client.table import TableDriver
from p2p.deck import shuffle
from p2p.errors import UserError
from p2p.net import sockets
from p2p.net.discovery import Discovery
from p2p.net.endpoint import Endpoint
from p2p.net.interfaces import chosen_interface
from p2p.net.mesh import LAST_RETRY_S, Mesh
from p2p.store import identity, variants
from p2p.store.logs import LogNames
from p2p.text import tidy

TWIN_FOUND = "Someone here has a copy of your home folder, and so your identity. You play under another."
CRASHED = "Dealerless stopped unexpectedly. An unfinished game is saved for `dealerless resume`."


class Session:
    def __init__(
        self, plan: Plan, options: Options, commands: Mailbox, publish: Callable[[Snapshot], None]
    ) -> None:
        self._plan, self._options = plan, replace(options, name=tidy(options.name) or "Player")
        self._commands, self._publisher = commands, Publisher(publish)
        self._cleanup = ExitStack()
        self._arrivals = ArrivalBuilder(self._options, self._publisher, self._cleanup)
        self._discovery: Discovery | None = None
        self._left = False

    def run(self) -> None:
        threading.Thread(target=shuffle.prepare, name="points").start()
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
            self._keep_new_cards()
            self._publisher.end(error)

    def _keep_new_cards(self) -> None:
        """Save variants with cards accepted since the last game. No log has them, so they could be lost."""
        last = self._publisher.last
        if last and last.lobby and not self._options.unattended and (grown := last.lobby.newly_grown):
            # If saving fails, `saved_as` stays empty and the session still ends normally.
            with suppress(UserError):
                self._publisher.show(replace(last, saved_as=tuple(variants.save(it)[0] for it in grown)))

    async def _sit(self, outer: trio.Nursery) -> None:
        plan, taken = self._plan, set[bytes]()
        logs = LogNames(None if isinstance(plan, Resume) else self._options.log)
        while arrival := await self._arrive(plan, logs, taken, outer):
            async with trio.open_nursery() as nursery:
                table = await self._start(arrival, nursery, outer)
                await self._stay(table, in_a_match=isinstance(plan, Resume) and not arrival.resumed)
                nursery.cancel_scope.cancel()
            if not self._gives_way(table):
                return
            taken.add(table.peer.key)
            self._publisher.tell("notice", TWIN_FOUND)
            # Let the other process with this key reconnect first, so that it keeps its name.
            await trio.sleep(LAST_RETRY_S)

    async def _arrive(
        self, plan: Plan, logs: LogNames, taken: set[bytes], outer: trio.Nursery
    ) -> Arrival | None:
        """None if the user leaves first."""
        match plan:
            case Host():
                return self._arrivals.open(plan, logs)
            case Join():
                if not plan.watch:
                    identity.identity()  # If it is damaged, say so before any waiting.
                finder = TableFinder(plan, self._options, self._discover(outer), self._publisher)
                contact = await finder.find(self._commands)
                if contact is None:
                    return None
                return await self._arrivals.join(contact, logs, watch=plan.watch, taken=taken)
            case Resume():
                self._publisher.show(Snapshot("connecting"))
                return await self._arrivals.resume(plan)

    async def _start(self, arrival: Arrival, nursery: trio.Nursery, outer: trio.Nursery) -> TableDriver:
        peer, saved = arrival.peer, arrival.table
        table = TableDriver(nursery, peer, saved, self._options, arrival.logs, self._publisher)
        if not saved.offline:
            discovery, watching = self._discover(outer), peer.player.watches
            asked, liked = (saved.port, None) if isinstance(self._plan, Host) else (None, saved.port)
            listener = None if watching else await sockets.listen(discovery.interface, asked, liked)
            dial = partial(sockets.dial, interface=discovery.interface)
            mesh = Mesh(nursery, table, peer.player.signer, peer.id, arrival.keys, dial)
            table.go_online(Endpoint(nursery, mesh, discovery, listener), arrival.hints)
            discovery.changed = table.wake
            nursery.start_soon(table.exchange.run)
        if arrival.resumed:
            table.resume(arrival.resumed)
        nursery.start_soon(self._hold_seat, table)
        nursery.start_soon(table.run)
        return table

    async def _hold_seat(self, table: TableDriver) -> None:
        """The seat's lock follows the evening from table to table."""
        peer = table.peer
        if not peer.player.watches:
            self._arrivals.hold(peer.keeper.ledger.origin, peer.key)
            while True:
                self._arrivals.hold(held := peer.id, peer.key)
                await table.settled.until(lambda: peer.id != held)

    async def _stay(self, table: TableDriver, *, in_a_match: bool) -> None:
        resign = False

        async def handle() -> None:
            nonlocal resign
            while not isinstance(command := await self._commands.get(), Leave):
                table.handle(command)
                await table.settled.wait()  # Each command meets the table as the one before it left it.
            resign, self._left = command.resign, True

        endings: list[Callable[[], Awaitable[None]]] = [
            handle,
            partial(table.settled.until, lambda: table.peer.ended or self._gives_way(table)),
        ]
        if self._options.unattended:
            # Naming a finished game's log must not hang a script whose friends have gone.
            patient = not (isinstance(self._plan, Join) or (in_a_match and self._plan != Resume()))
            endings += [
                partial(unattended.play_through, table, in_a_match=in_a_match),
                partial(unattended.give_up_in_time, table, patient=patient),
            ]
        await _first_of(endings)
        # The table would take our goodbye as coming from the other process with this key.
        if not self._gives_way(table):
            ended = table.peer.ended
            await leave(table, resign=resign)
            if ended:
                raise UserError(ended)

    def _gives_way(self, table: TableDriver) -> bool:
        """A guest whose key is in use at the table, and who has yet to play, comes in again with another."""
        peer = table.peer
        has_played = peer.game.is_busy or table.router.has_seat(peer.key)
        return peer.company.has_twin and isinstance(self._plan, Join) and not (has_played or self._left)

    def _discover(self, nursery: trio.Nursery) -> Discovery:
        if self._discovery is None:
            self._discovery = Discovery(chosen_interface(self._options.interface))
            nursery.start_soon(self._discovery.run)
        return self._discovery


async def _first_of(tasks: list[Callable[[], Awaitable[None]]]) -> None:
    async def run(task: Callable[[], Awaitable[None]]) -> None:
        await task()
        nursery.cancel_scope.cancel()

    async with trio.open_nursery() as nursery:
        for task in tasks:
            nursery.start_soon(run, task)
