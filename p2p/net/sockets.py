"""Listening and dialling over IPv4 and IPv6, on every interface or on the chosen one alone."""

import errno
import os
import socket
from collections.abc import Iterable

import trio

from p2p.errors import UserError, cause_of
from p2p.net import interfaces
from p2p.net.addresses import DEFAULT_PORT, Address, ip_of, is_loopback, may_dial, unscoped
from p2p.net.banner import Banner
from p2p.net.channel import Channel
from p2p.net.interfaces import family_of, socket_address

CONNECT_TIMEOUT_S = 3
LOOKUP_TIMEOUT_S = 9
BACKLOG = 512


async def listen(interface: str | None, port: int | None, liked: int | None = None) -> trio.SocketListener:
    """Listen on `port` if it is given. Otherwise try `liked` or the default port, and then any free one."""
    host = interface or ("::" if socket.has_dualstack_ipv6() else "0.0.0.0")
    ports: Iterable[int] = [port] if port is not None else [liked or DEFAULT_PORT, 0]
    for candidate in ports:
        sock = trio.socket.socket(family_of(host))
        try:
            if host == "::":
                sock.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
            if os.name != "nt":  # On Windows, this option would let two listeners share a port.
                sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            await sock.bind(socket_address(host, candidate))
            sock.listen(BACKLOG)
            return trio.SocketListener(sock)
        except (OSError, OverflowError) as error:
            sock.close()
            failure = error
    if getattr(failure, "errno", None) == errno.EADDRINUSE:
        raise UserError(f"Port {port} is taken by another program. Choose another, or leave out --port.")
    where = f"port {port}" if port else interface or "any interface"
    cause = cause_of(failure) if isinstance(failure, OSError) else failure
    raise UserError(f"Cannot listen on {where}: {cause}.")


async def accept(listener: trio.SocketListener) -> tuple[trio.SocketStream, str] | None:
    """The next call and where it is from, or None for one that is not to be answered."""
    sock, caller = await listener.socket.accept()
    # macOS gives no address for a caller that has hung up already.
    if caller and (ip := ip_of(unscoped(caller[0]))) and interfaces.is_neighbour(ip):
        return trio.SocketStream(sock), str(ip)
    sock.close()
    return None


async def connect(address: Address, interface: str | None) -> trio.SocketStream:
    """Every outgoing connection is made here. All the ways to an address are tried at once."""
    if not may_dial(address, interface):
        why = "nothing leaves this machine" if is_loopback(interface) else "that IP version is not used"
        raise UserError(f"{address} is out of reach: on the interface {interface}, {why}.")
    streams: list[trio.SocketStream] = []
    errors: list[OSError] = []

    async def attempt(host: str) -> None:
        try:
            streams.append(await _connect_to(host, address.port, interface))
            race.cancel_scope.cancel()
        except OSError as error:
            errors.append(error)
            if isinstance(error, ConnectionRefusedError) and ip_of(address.host):
                race.cancel_scope.cancel()  # The machine is on this link, so no other will do better.

    ways = await _ways_to(address, interface)
    try:
        async with trio.open_nursery() as race:
            for host in ways:
                race.start_soon(attempt, host)
        if streams:
            return streams.pop(0)
    finally:
        for spare in streams:
            spare.socket.close()
    refusals = [error for error in errors if isinstance(error, ConnectionRefusedError)]
    raise (refusals or errors or [OSError(errno.ENETUNREACH, os.strerror(errno.ENETUNREACH))])[0]


async def _ways_to(address: Address, interface: str | None) -> list[str]:
    """The IP addresses that a host may stand for. A link-local one with no scope may be on any link."""
    hosts = [address.host]
    if not ip_of(address.host):
        family = family_of(interface) if interface else socket.AF_UNSPEC
        try:
            found = await trio.socket.getaddrinfo(*address, family, socket.SOCK_STREAM)
        except UnicodeError as error:
            raise socket.gaierror(socket.EAI_NONAME, "not a host name") from error
        hosts = [str(entry[4][0]) for entry in found]
    ways = []
    for host in dict.fromkeys(hosts):
        bare, _, scope = host.partition("%")
        if (ip := ip_of(bare)) and ip.version == 6 and ip.is_link_local:
            links = {it.link: it for it in interfaces.in_use(interface) if it.ip.version == 6}
            # A scope that names nothing here was copied from the friend's machine.
            named = [index for index, it in links.items() if scope in (it.name, str(index))]
            ways += [f"{bare}%{index}" for index in named or links]
        else:
            ways.append(bare)
    return ways


async def _connect_to(host: str, port: int, interface: str | None) -> trio.SocketStream:
    sock = trio.socket.socket(family_of(host))
    try:
        if interface and not is_loopback(host):
            await sock.bind(socket_address(interface, 0))
        await sock.connect(socket_address(host, port))
        return trio.SocketStream(sock)  # This sets TCP_NODELAY.
    except BaseException:
        sock.close()
        raise


async def dial(address: Address, interface: str | None) -> tuple[Channel, Banner]:
    """Connect, and read the table's banner."""
    with trio.fail_after(CONNECT_TIMEOUT_S if ip_of(address.host) else LOOKUP_TIMEOUT_S):
        channel = Channel(await connect(address, interface), dialled=True)
        try:
            return channel, await channel.read_banner()
        except BaseException:
            await trio.aclose_forcefully(channel.stream)
            raise
