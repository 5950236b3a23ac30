"""One link to each peer that can be reached, by whichever side and address gets through."""

import contextlib
import itertools
import secrets
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, Protocol

import trio

from p2p import wire
from p2p.errors import ProtocolError, UserError
from p2p.log.signing import Signer
from p2p.net.addresses import Address
from p2p.net.channel import LINK_ERRORS, STATION_BYTES, Channel, Sign, WrongVersion
from p2p.net.door import Door
from p2p.net.link import Link
from p2p.net.tasks import Signal, TaskSet
from p2p.ratelimit import TokenBucket

HANDSHAKE_TIMEOUT_S = 10
FIRST_RETRY_S = 0.2
LAST_RETRY_S = 3
MAX_GUESTS = 24
"""Links to those who have no seat: spectators, and people asking for one."""
MAX_GUESTS_PER_ADDRESS = 12
ALL_GUESTS_MESSAGES_PER_S = 100
GOODBYE_TIMEOUT_S = 1

Dial = Callable[[Address], Awaitable[tuple[Channel, Sign]]]


class Owner(Protocol):
    """Whoever the links are for."""

    def sign(self) -> Sign: ...

    def is_player(self, key: bytes) -> bool: ...

    def linked(self, link: Link) -> None: ...

    def unlinked(self, link: Link) -> None: ...

    async def receive(self, link: Link, message: tuple[Any, ...]) -> None:
        """Raising ProtocolError closes the link."""

    def notice(self, text: str) -> None: ...


class Mesh:
    def __init__(
        self,
        nursery: trio.Nursery,
        owner: Owner,
        signer: Signer,
        table_id: bytes,
        psk: bytes | None,
        dial: Dial,
    ) -> None:
        self.station = secrets.token_bytes(STATION_BYTES)
        self.links: dict[bytes, Link] = {}
        self.reached: dict[bytes, Address] = {}
        """Where each key last answered a call."""
        self.failure: tuple[Address, Exception] | None = None
        self._nursery, self._owner, self._signer = nursery, owner, signer
        self._table_id, self._psk, self._dial = table_id, psk, dial
        self.door = Door()
        self._all_guests = TokenBucket(ALL_GUESTS_MESSAGES_PER_S, 4 * ALL_GUESTS_MESSAGES_PER_S)
        self._ranks = itertools.count(1)
        self._diallers = TaskSet(nursery, self._keep_dialling)
        self._changed = Signal()
        self._told_version = False
        self._leaving = False

    def serve(self, listener: trio.SocketListener) -> None:
        self._nursery.start_soon(self.door.serve, listener, self.answer)

    def dial(self, addresses: Iterable[Address]) -> None:
        """Dial these, and no others, for as long as whoever is there is not linked."""
        self._diallers.keep(() if self._leaving else addresses)

    async def leave(self) -> None:
        self._leaving = True
        self.dial(())
        for link in self.links.values():
            link.finish()
        with trio.move_on_after(GOODBYE_TIMEOUT_S):
            await self._changed.until(lambda: not self.links)

    async def answer(self, stream: trio.abc.Stream, host: str) -> None:
        async with stream:
            channel, link = Channel(stream, dialled=False), None
            try:
                with self.door.waiting(host), trio.fail_after(HANDSHAKE_TIMEOUT_S):
                    await channel.show_sign(self._owner.sign())
                    if self.door.allows_handshake(host):
                        await channel.encrypt(self._psk)
                        await channel.prove(self._signer, self.station)
                        link = await self._agree(channel, *await channel.check_proof(), host)
            except WrongVersion as error:
                if not self._told_version:
                    self._owner.notice(f"Someone at {host} could not connect. {error}")
                self._told_version = True
            except (UserError, *LINK_ERRORS):
                pass
            if link and self._adopt(link):
                await self._run(link)

    async def _keep_dialling(self, address: Address) -> None:
        retry_s = FIRST_RETRY_S
        while True:
            began_s = trio.current_time()
            try:
                station = await self._call(address)
            except (UserError, *LINK_ERRORS) as error:
                self.failure = (address, error)
            else:
                while any(link.station == station for link in self.links.values()):
                    await self._changed.wait()
                if trio.current_time() - began_s > LAST_RETRY_S:
                    retry_s = FIRST_RETRY_S
            await trio.sleep(retry_s)
            retry_s = min(2 * retry_s, LAST_RETRY_S)

    async def _call(self, address: Address) -> bytes:
        """Link to the station at an address, unless it is linked already, and say which it is."""
        channel, sign = await self._dial(address)
        async with contextlib.AsyncExitStack() as unless_adopted:
            await unless_adopted.enter_async_context(channel.stream)
            if sign.table_id != self._table_id or sign.private != (self._psk is not None):
                raise UserError("Another table is there now.")
            if sign.station == self.station or any(it.station == sign.station for it in self.links.values()):
                return sign.station
            with trio.fail_after(HANDSHAKE_TIMEOUT_S):
                await channel.encrypt(self._psk)
                key, station = await channel.check_proof()
                await channel.prove(self._signer, self.station)
                link = await self._agree(channel, key, station, None)
            if self._owner.is_player(key):
                self.reached[key] = address
            if self._adopt(link):
                unless_adopted.pop_all()
                self._nursery.start_soon(self._run_dialled, link, channel)
        return station

    async def _agree(self, channel: Channel, key: bytes, station: bytes, host: str | None) -> Link:
        """Each side says whether it keeps the connection. The lower key's number becomes the link's rank."""
        if refusal := self._refusal(key, host):
            await channel.send(wire.pack(("refuse", refusal)))
            await channel.receive()  # Closing on unread bytes could discard the refusal.
            raise UserError(_REFUSALS[refusal])
        ours = next(self._ranks)
        await channel.send(wire.pack(("keep", ours)))
        verdict, detail = wire.array(await channel.receive(), "a verdict", 2)
        if verdict == "refuse":
            raise UserError(_REFUSALS.get(detail, "It refused the connection."))
        if verdict != "keep":
            raise ProtocolError("its verdict is unknown")
        theirs = wire.integer(detail, "a link's number")
        return Link(channel, key, station, ours if self._signer.key < key else theirs, host)

    def _refusal(self, key: bytes, host: str | None) -> str | None:
        if self._leaving:
            return "closing"
        if key == self._signer.key:
            return "same-key"
        if self._owner.is_player(key) or key in self.links:
            return None
        guests = [link for link in self.links.values() if not self._owner.is_player(link.key)]
        neighbours = sum(host is not None and link.caller == host for link in guests)
        return "crowded" if len(guests) >= MAX_GUESTS or neighbours >= MAX_GUESTS_PER_ADDRESS else None

    def _adopt(self, link: Link) -> bool:
        """A new link replaces the old. If two dials cross, both ends keep the one of higher rank."""
        old = self.links.get(link.key)
        if old and old.station == link.station and old.rank > link.rank:
            return False
        if self._refusal(link.key, link.caller):  # Others may have come in during the handshake.
            return False
        if old:
            self._remove(old)
        self.links[link.key] = link
        self._owner.linked(link)
        return True

    def _remove(self, link: Link) -> None:
        link.close()
        if self.links.get(link.key) is link:
            del self.links[link.key]
            self._owner.unlinked(link)
            self._changed.fire()

    async def _run(self, link: Link) -> None:
        await link.run(self._owner.receive, self._owner.is_player, self._all_guests)
        self._remove(link)

    async def _run_dialled(self, link: Link, channel: Channel) -> None:
        async with channel.stream:
            await self._run(link)


_REFUSALS = {
    "closing": "Its table is closing.",
    "same-key": "It has the same identity as this process. Was a home folder copied?",
    "crowded": "It has too many spectators already.",
}
