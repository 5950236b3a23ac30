"""Reaching an opener whose firewall lets it call out but not be called: we ask it to call us.

Only the TCP connection is reversed. In the channel, the opener is still the listener.
"""

import contextlib
import errno
from collections.abc import Awaitable, Callable

import trio

from p2p.errors import UserError
from p2p.net import sockets
from p2p.net.acceptor import Acceptor
from p2p.net.addresses import Address
from p2p.net.banner import Banner
from p2p.net.channel import CONNECTION_ERRORS, Channel
from p2p.net.discovery import ANY_TABLE, Discovery

INVITATION = b"dealerless call\n"
CALL_EVERY_S = 1
WAIT_S = 4
MAX_SEEKERS = 16
"""The most addresses to call back. Someone who seeks a table usually has two or three."""


class ReverseDialer:
    """Dials a table directly or, if it is announced but does not answer, waits to be called."""

    def __init__(self, discovery: Discovery) -> None:
        self._discovery, self._interface = discovery, discovery.interface
        self._needed = trio.Event()
        self._firewalled: set[Address] = set()
        self._acceptor = Acceptor()
        self._waiting: dict[trio.MemorySendChannel[tuple[Channel, Banner]], bytes] = {}

    async def run(self) -> None:
        await self._needed.wait()
        with contextlib.suppress(UserError):
            listener = await sockets.listen(self._interface, 0)
            port = listener.socket.getsockname()[1]
            self._discovery.announce((ANY_TABLE, "Looking for a table", port, ANY_TABLE))
            try:
                await self._acceptor.serve(listener, self._answer)
            finally:
                self._discovery.announce(None)

    async def dial(self, address: Address) -> tuple[Channel, Banner]:
        if address in self._firewalled and (call := await self._be_called(address)):
            return call
        try:
            return await sockets.dial(address, self._interface)
        except (OSError, trio.TooSlowError) as error:
            # A refusal nearly always means that the table has closed, and with no route we could not reply.
            no_route = isinstance(error, OSError) and error.errno == errno.ENETUNREACH
            hopeless = no_route or isinstance(error, ConnectionRefusedError)
            if hopeless or not (call := await self._be_called(address)):
                raise
            return call

    async def _be_called(self, address: Address) -> tuple[Channel, Banner] | None:
        self._firewalled.discard(address)
        if table_id := self._discovery.table_at(address):
            self._needed.set()
            send, calls = trio.open_memory_channel[tuple[Channel, Banner]](0)
            self._waiting[send] = table_id
            try:
                with trio.move_on_after(WAIT_S):
                    call = await calls.receive()
                    self._firewalled.add(address)
                    return call
            finally:
                del self._waiting[send]
        return None

    async def _answer(self, stream: trio.abc.Stream, host: str) -> None:
        async with contextlib.AsyncExitStack() as unless_wanted:
            await unless_wanted.enter_async_context(stream)
            with (
                contextlib.suppress(UserError, *CONNECTION_ERRORS),
                self._acceptor.waiting(host),
                trio.move_on_after(WAIT_S),
            ):
                await stream.send_all(INVITATION)
                channel = Channel(stream, dialled=True)
                banner = await channel.read_banner()
                for waiter, table_id in self._waiting.items():
                    if table_id == banner.table_id and waiter.statistics().tasks_waiting_receive:
                        waiter.send_nowait((channel, banner))
                        unless_wanted.pop_all()
                        return


async def keep_calling(
    nursery: trio.Nursery,
    answer: Callable[[trio.abc.Stream, str], Awaitable[None]],
    interface: str | None,
    address: Address,
) -> None:
    """The opener's side. It sends nothing to an address that does not invite it."""
    while True:
        with contextlib.suppress(UserError, *CONNECTION_ERRORS), trio.move_on_after(WAIT_S):
            nursery.start_soon(answer, await _invited(address, interface), address.host)
        await trio.sleep(CALL_EVERY_S)


async def _invited(address: Address, interface: str | None) -> trio.abc.Stream:
    stream, heard = await sockets.connect(address, interface), b""
    try:
        while heard != INVITATION:
            heard += (more := await stream.receive_some(len(INVITATION) - len(heard)))
            if not (more and INVITATION.startswith(heard)):
                raise trio.BrokenResourceError("it asked for no call")
    except BaseException:
        await trio.aclose_forcefully(stream)
        raise
    return stream
