"""One connection to each peer that can be reached, by whichever side and address gets through.

Theory of operation (docs/wire.md, "Mesh"). Every process dials every address that it knows for its table, for
as long as the process at that address is not connected, and accepts calls from anyone. So a pair connects if
either can reach the other, and nobody has to notice a failure in order to repair it.

The invariant is that a process holds at most one connection for each key, and that both ends hold the same
one. Two peers often dial each other at once. If each simply kept the connection that finished last, they
could keep different ones, close the other, and start over for ever. So the handshake gives every connection
a rank that both ends know, and both keep the higher. A connection from another station replaces the old one
whatever its rank, because it means that the peer has restarted.

The mesh reads no message. Its owner says which keys are players, and everyone else shares a small allowance.
A table of the same name with another id may be this one's successor, so the mesh has the two exchange claims
(see p2p.lobby.succession), and leaves the rest to its owner.
"""

import contextlib
import itertools
import logging
import secrets
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, Protocol

import trio

from p2p import wire
from p2p.errors import ProtocolError, UserError
from p2p.log.signing import Signer
from p2p.net.acceptor import Acceptor
from p2p.net.addresses import Address
from p2p.net.banner import STATION_BYTES, Banner
from p2p.net.channel import CONNECTION_ERRORS, Channel, TableKeys, WrongVersion
from p2p.net.connection import Connection
from p2p.net.tasks import Signal, TaskSet
from p2p.ratelimit import TokenBucket

HANDSHAKE_TIMEOUT_S = 10
FIRST_RETRY_S = 0.2
LAST_RETRY_S = 3
MAX_GUESTS = 24
"""The limit for spectators, and separately for those who want a seat, so that neither crowds the other."""
MAX_GUESTS_PER_ADDRESS = 12
ALL_GUESTS_MESSAGES_PER_S = 100
GOODBYE_TIMEOUT_S = 1

_log = logging.getLogger(__name__)

Dial = Callable[[Address], Awaitable[tuple[Channel, Banner]]]


class Owner(Protocol):
    """Whoever the connections are for."""

    def banner(self, station: bytes) -> Banner: ...

    def is_player(self, key: bytes) -> bool: ...

    def is_spectator(self, key: bytes) -> bool: ...

    def claim(self) -> object:
        """How this table stands, for another of the same name."""

    def meet(self, key: bytes, claim: object) -> None:
        """Take another table's claim. It may raise ProtocolError."""

    def connected(self, connection: Connection) -> None: ...

    def disconnected(self, connection: Connection) -> None: ...

    async def receive(self, connection: Connection, message: tuple[Any, ...]) -> None:
        """Raising ProtocolError closes the connection."""

    def notice(self, text: str) -> None: ...


class Mesh:
    def __init__(
        self,
        nursery: trio.Nursery,
        owner: Owner,
        signer: Signer,
        table_id: bytes,
        keys: TableKeys,
        dial: Dial,
    ) -> None:
        self.station = secrets.token_bytes(STATION_BYTES)
        self.connections: dict[bytes, Connection] = {}
        self.reached: dict[bytes, Address] = {}
        """Where each key last answered a call."""
        self.failure: tuple[Address, Exception] | None = None
        self._nursery, self.owner, self._signer = nursery, owner, signer
        self.table_id, self._keys, self._dial = table_id, keys, dial
        self.acceptor = Acceptor()
        self._all_guests = TokenBucket(ALL_GUESTS_MESSAGES_PER_S, 4 * ALL_GUESTS_MESSAGES_PER_S)
        self._ranks = itertools.count(1)
        self._diallers = TaskSet(nursery, self._keep_dialling)
        self._changed = Signal()
        self._told_version = False
        self._leaving = False

    def dial(self, addresses: Iterable[Address]) -> None:
        """Dial these, and no others, for as long as whoever is there is not connected."""
        self._diallers.keep(() if self._leaving else addresses)

    def move(self, table_id: bytes) -> None:
        """Serve another table from now on. Everyone is called afresh."""
        self.table_id = table_id
        self.dial(())
        for connection in list(self.connections.values()):
            self._remove(connection)

    def thin_out(self) -> None:
        """Close the newest spectator's connection if there are too many.

        The handshake cannot refuse it, since a guest says that it only watches once it is connected.
        """
        spectators = (it for it in reversed(self.connections.values()) if self.owner.is_spectator(it.key))
        if (newest := next(spectators, None)) and self._is_crowded(newest.key, newest.caller):
            self._remove(newest)

    async def leave(self) -> None:
        self._leaving = True
        self.dial(())
        for connection in self.connections.values():
            connection.finish()
        with trio.move_on_after(GOODBYE_TIMEOUT_S):
            await self._changed.until(lambda: not self.connections)

    async def answer(self, stream: trio.abc.Stream, host: str) -> None:
        async with stream:
            channel, connection = Channel(stream, dialled=False), None
            banner = self.owner.banner(self.station)
            try:
                with self.acceptor.waiting(host), trio.fail_after(HANDSHAKE_TIMEOUT_S):
                    await channel.show_banner(banner)
                    if self.acceptor.allows_handshake(host):
                        await channel.encrypt(await self._keys.of(banner.table_id))
                        await channel.prove(self._signer, self.station)
                        connection = await self._agree(channel, *await channel.check_proof(), host)
            except WrongVersion as error:
                if not self._told_version:
                    self.owner.notice(f"Someone at {host} could not connect. {error}")
                self._told_version = True
            except (UserError, *CONNECTION_ERRORS) as error:
                _log.debug("A call from %s ended in its handshake: %r", host, error)
            if connection and banner.table_id == self.table_id and self._adopt(connection):
                await self._run(connection)

    async def _keep_dialling(self, address: Address) -> None:
        retry_s = FIRST_RETRY_S
        while True:
            began_s = trio.current_time()
            try:
                station = await self._call(address)
            except (UserError, *CONNECTION_ERRORS) as error:
                _log.debug("A call to %s failed: %r", address, error)
                self.failure = (address, error)
            else:
                while any(connection.station == station for connection in self.connections.values()):
                    await self._changed.wait()
                if trio.current_time() - began_s > LAST_RETRY_S:
                    retry_s = FIRST_RETRY_S
            await trio.sleep(retry_s)
            retry_s = min(2 * retry_s, LAST_RETRY_S)

    async def _call(self, address: Address) -> bytes:
        """Connect to the station at an address, unless it is connected already, and say which it is."""
        channel, banner = await self._dial(address)
        async with contextlib.AsyncExitStack() as unless_adopted:
            await unless_adopted.enter_async_context(channel.stream)
            ours, elsewhere = self.owner.banner(self.station), banner.table_id != self.table_id
            if banner.private != ours.private or (elsewhere and banner.table != ours.table):
                raise UserError("Another table is there now.")
            stations = (self.station, *(connection.station for connection in self.connections.values()))
            if banner.station in stations:
                return banner.station
            with trio.fail_after(HANDSHAKE_TIMEOUT_S):
                await channel.encrypt(await self._keys.of(banner.table_id))
                key, station = await channel.check_proof()
                if elsewhere:
                    self.owner.meet(key, await channel.meet(self._signer, self.station, self.owner.claim()))
                    raise UserError("Another table is there now.")
                await channel.prove(self._signer, self.station)
                connection = await self._agree(channel, key, station, None)
            if self.owner.is_player(key):
                self.reached[key] = address
            if banner.table_id == self.table_id and self._adopt(connection):
                unless_adopted.pop_all()
                self._nursery.start_soon(self._run_dialled, connection, channel)
        return station

    async def _agree(self, channel: Channel, key: bytes, station: bytes, host: str | None) -> Connection:
        """Each side says whether it keeps the connection, whose rank is the lower key's number."""
        refusal, ours = self._refusal(key, host), next(self._ranks)
        await channel.send(wire.pack(("refuse", refusal) if refusal else ("keep", ours)))
        # Read even after refusing. Closing with unread bytes resets the connection, which could lose our
        # refusal.
        verdict, detail = wire.array(await channel.receive(), "a verdict", 2)
        if verdict == "meet" and not channel.dialled:
            await channel.send(wire.pack(("meet", self.owner.claim())))
            if detail is not None:
                self.owner.meet(key, detail)
            raise UserError("It only asked how this table stands.")
        if refusal:
            raise UserError(_REFUSALS[refusal])
        if verdict == "refuse":
            raise UserError(_REFUSALS.get(detail, "It refused the connection."))
        if verdict != "keep":
            raise ProtocolError("its verdict is unknown")
        theirs = wire.integer(detail, "a connection's number")
        return Connection(channel, key, station, ours if self._signer.key < key else theirs, host)

    def _refusal(self, key: bytes, host: str | None) -> str | None:
        if self._leaving:
            return "closing"
        if key == self._signer.key:
            return "same-key"
        return "crowded" if key not in self.connections and self._is_crowded(key, host) else None

    def _is_crowded(self, key: bytes, host: str | None) -> bool:
        """Are there too many others of this guest's kind, or from its address?"""
        owner, kind = self.owner, self.owner.is_spectator(key)
        guests = [it for it in self.connections.values() if it.key != key and not owner.is_player(it.key)]
        alike = [it for it in guests if owner.is_spectator(it.key) == kind]
        neighbours = sum(host is not None and it.caller == host for it in alike)
        return not owner.is_player(key) and (len(alike) >= MAX_GUESTS or neighbours >= MAX_GUESTS_PER_ADDRESS)

    def _adopt(self, connection: Connection) -> bool:
        """A new connection replaces the old. If two dials cross, both ends keep the one of higher rank."""
        old = self.connections.get(connection.key)
        if old and old.station == connection.station and old.rank > connection.rank:
            return False
        if self._refusal(connection.key, connection.caller):  # Others may have come in during the handshake.
            return False
        if old:
            self._remove(old)
        _log.debug("Connected to %s", connection.key[:4].hex())
        self.connections[connection.key] = connection
        self.owner.connected(connection)
        return True

    def _remove(self, connection: Connection) -> None:
        connection.close()
        if self.connections.get(connection.key) is connection:
            del self.connections[connection.key]
            self.owner.disconnected(connection)
            self._changed.fire()

    async def _run(self, connection: Connection) -> None:
        await connection.run(self.owner.receive, self.owner.is_player, self._all_guests)
        self._remove(connection)

    async def _run_dialled(self, connection: Connection, channel: Channel) -> None:
        async with channel.stream:
            await self._run(connection)


_REFUSALS = {
    "closing": "Its table is closing.",
    "same-key": "It has the same identity as this process. Was a home folder copied?",
    "crowded": "It has too many spectators already.",
}
