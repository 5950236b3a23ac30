"""Listening and dialling, on every interface or on the chosen one alone."""

import errno
import os
import socket
from collections.abc import Iterable

import trio

from p2p.errors import UserError
from p2p.net.addresses import DEFAULT_PORT, EVERY_INTERFACE, Address, is_ip, is_loopback, may_dial
from p2p.net.banner import Banner
from p2p.net.channel import Channel

CONNECT_TIMEOUT_S = 3
LOOKUP_TIMEOUT_S = 9
BACKLOG = 512


async def listen(interface: str | None, port: int | None, liked: int | None = None) -> trio.SocketListener:
    """Listen on the port that the user asked for; or else on one that is liked, the default, or any."""
    ports: Iterable[int] = [port] if port is not None else [liked or DEFAULT_PORT, 0]
    for candidate in ports:
        sock = trio.socket.socket()
        try:
            if os.name != "nt":  # There, it would let two listeners share a port.
                sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            await sock.bind((interface or EVERY_INTERFACE, candidate))
            sock.listen(BACKLOG)
            return trio.SocketListener(sock)
        except (OSError, OverflowError) as error:
            sock.close()
            failure = error
    if getattr(failure, "errno", None) == errno.EADDRINUSE:
        raise UserError(f"Port {port} is taken by another program. Choose another, or leave out --port.")
    where = f"port {port}" if port else interface or "any interface"
    raise UserError(f"Cannot listen on {where}: {getattr(failure, 'strerror', failure)}.")


async def connect(address: Address, interface: str | None) -> trio.SocketStream:
    """Every outgoing connection is made here."""
    if not may_dial(address, interface):
        raise UserError(
            f"{address} is out of reach: on the interface {interface}, nothing leaves this machine."
        )
    sock = trio.socket.socket()
    try:
        if interface and not is_loopback(address.host):
            await sock.bind((interface, 0))
        try:
            await sock.connect(address)
        except UnicodeError as error:
            raise socket.gaierror(socket.EAI_NONAME, "not a host name") from error
        return trio.SocketStream(sock)  # This sets TCP_NODELAY.
    except BaseException:
        sock.close()
        raise


async def dial(address: Address, interface: str | None) -> tuple[Channel, Banner]:
    """Connect, and read the table's banner."""
    with trio.fail_after(CONNECT_TIMEOUT_S if is_ip(address.host) else LOOKUP_TIMEOUT_S):
        channel = Channel(await connect(address, interface), dialled=True)
        try:
            return channel, await channel.read_banner()
        except BaseException:
            await trio.aclose_forcefully(channel.stream)
            raise
