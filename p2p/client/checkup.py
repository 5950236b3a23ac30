"""Trying each thing that a game on this network needs, and saying what to do about those that fail."""

import secrets
import socket
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import trio

from p2p.client.nearby import survey
from p2p.errors import UserError
from p2p.net import addresses, advice, sockets
from p2p.net.addresses import DEFAULT_PORT, Address
from p2p.net.banner import Banner
from p2p.net.channel import CONNECTION_ERRORS
from p2p.store import home
from p2p.store.identity import identity
from p2p.store.logs import LogNames
from p2p.wordlist import fingerprint

MDNS_GROUP = "224.0.0.251"
ECHO_TIMEOUT_S = 1


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    status: Literal["ok", "note", "problem"]
    text: str


def check_up(interface: str | None, typed_address: str, wait_s: float) -> list[Finding]:
    interface, address = addresses.chosen_interface(interface), addresses.parse_address(typed_address)
    if typed_address and not address:
        raise UserError(
            f"{typed_address} is not an address. It should look like 192.168.1.20:{DEFAULT_PORT}."
        )
    findings = [_storage(), *_interfaces(interface), *map(_multicast, addresses.own_ips(interface))]
    findings += [trio.run(_port, interface), *_tables(interface, wait_s)]
    return [*findings, trio.run(_call, address, interface)] if address else findings


def _storage() -> Finding:
    try:
        LogNames(None)
        words = fingerprint(identity().key)
    except UserError as error:
        return Finding("storage", "problem", str(error))
    return Finding("storage", "ok", f"Games are kept in {home.data_folder()}. Your fingerprint is {words}.")


def _interfaces(chosen: str | None) -> Iterator[Finding]:
    if addresses.is_loopback(chosen):
        yield Finding("interface", "note", f"Only {chosen} is used, so nothing leaves this machine.")
        return
    used = [
        it for it in addresses.interfaces() if not addresses.is_loopback(it.ip) and chosen in (None, it.ip)
    ]
    if not used:
        yield Finding("interface", "problem", "This machine is on no network. Join your friends' Wi-Fi.")
    for it in used:
        if it.virtual:
            text = "looks like a VPN or a container. A VPN may block the local network: try pausing it."
            yield Finding("interface", "note", f"{it.name} {it.ip} {text}")
        elif it.ip.startswith("169.254."):
            text = "gave itself this address, since no router did. It reaches only others that did the same."
            yield Finding("interface", "note", f"{it.name} {it.ip} {text}")
        else:
            yield Finding("interface", "ok", f"{it.name} {it.ip}")


def _multicast(ip: str) -> Finding:
    """Send to the mDNS group on a port of our own, and see the datagram looped back."""
    token, local = secrets.token_bytes(16), socket.inet_aton(ip)
    try:
        with socket.socket(type=socket.SOCK_DGRAM) as sock:
            sock.settimeout(ECHO_TIMEOUT_S)
            sock.bind(("", 0))
            sock.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, socket.inet_aton(MDNS_GROUP) + local)
            sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, local)
            sock.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_TTL, struct.pack("B", 1))
            sock.sendto(token, (MDNS_GROUP, sock.getsockname()[1]))
            heard = sock.recv(len(token)) == token
    except TimeoutError:
        heard = False
    except OSError as error:
        text = f"{ip} cannot send multicast: {error.strerror}. {advice.platform_hint() or advice.BY_ADDRESS}"
        return Finding("multicast", "problem", text)
    if heard:
        return Finding(
            "multicast", "ok", f"{ip} can send it. Only finding a table shows that it gets across."
        )
    text = f"{ip} does not hear its own multicast. If there is a firewall, let UDP port 5353 through it."
    return Finding("multicast", "note", text)


async def _port(interface: str | None) -> Finding:
    try:
        async with await sockets.listen(interface, None) as listener:
            port = listener.socket.getsockname()[1]
    except UserError as error:
        return Finding("port", "problem", str(error))
    if port != DEFAULT_PORT:
        text = (
            f"TCP port {DEFAULT_PORT} is in use, perhaps by your own table. Another table would take another."
        )
        return Finding("port", "note", text)
    return Finding("port", "ok", f"TCP port {port} is free. To open a table, let it through your firewall.")


def _tables(interface: str | None, wait_s: float) -> Iterator[Finding]:
    seen = survey(interface, wait_s)
    if seen.trouble:
        yield Finding("discovery", "problem", seen.trouble)
        return
    yield Finding("discovery", "ok", "Listening for tables on UDP port 5353.")
    for address, answer in sorted(seen.answers.items(), key=lambda item: item[0]):
        if isinstance(answer, Banner):
            yield _answered(address, answer)
        else:
            yield Finding(
                "table", "note" if seen.found.nearby else "problem", advice.unreachable(address, answer)
            )
    if not seen.answers:
        yield Finding("table", "note", advice.nothing_found(interface))


async def _call(address: Address, interface: str | None) -> Finding:
    try:
        channel, banner = await sockets.dial(address, interface)
    except (UserError, *CONNECTION_ERRORS) as error:
        return Finding("table", "problem", advice.unreachable(address, error))
    await channel.stream.aclose()
    return _answered(address, banner)


def _answered(address: Address, banner: Banner) -> Finding:
    return Finding("table", "ok", f"{banner.table} answers at {address}.")
