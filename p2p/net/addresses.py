"""This machine's addresses, those that people type, and which of them may be dialled. IPv4 only."""

import functools
import ipaddress
import os
import re
import socket
from typing import NamedTuple

import ifaddr

from p2p.errors import UserError

DEFAULT_PORT = 27454
MAX_PORT = 65535
LOOPBACK = "127.0.0.1"
EVERY_INTERFACE = "0.0.0.0"

# Containers, virtual machines and VPNs: reachable by some, but seldom by the friend across the room.
_VIRTUAL = re.compile(r"docker|br-|veth|vir|vm|vbox|tun|tap|utun|wg|tailscale|zt|hyper-v|vpn", re.IGNORECASE)
_TYPED = re.compile(r"(?:\w+://)?(?P<host>[\w.-]+)(?:(?:\s*:\s*|\s+(?:port\s+)?)(?P<port>\d{1,9}))?/?")


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


class Interface(NamedTuple):
    name: str
    ip: str

    @property
    def virtual(self) -> bool:
        return bool(_VIRTUAL.match(self.name)) or "virtual" in self.name.lower()


def parse_address(text: str) -> Address | None:
    """What someone typed, if it is an address and not a table's name."""
    text = re.sub(r"(?<=\d)\s*\.\s*(?=\d)", ".", text.strip().rstrip(".,;"))
    if text.count(":") > 1 and "://" not in text and re.fullmatch(r"[\da-fA-F:\[\]]+(%\S+)?", text):
        raise UserError(f"{text} looks like an IPv6 address. Use the IPv4 one that the table's lobby shows.")
    found = _TYPED.fullmatch(text)
    if not found and re.match(r"(\w+://)?\d+(\.\d+){3}", text):
        raise UserError(
            f"{text} is not an address: only a port may follow, as in 192.168.1.20:{DEFAULT_PORT}."
        )
    if not found:
        return None
    host, port = found["host"].lower(), int(found["port"] or DEFAULT_PORT)
    if re.fullmatch(r"\d+(\.\d+){2,}", host):
        host = ".".join(part.lstrip("0") or "0" for part in host.split("."))
        if not is_ip(host):
            raise UserError(f"{text} is not an address: it takes four numbers up to 255, as in 192.168.1.20.")
    elif not (host == "localhost" or host.endswith(".local") or (found["port"] and ":" in text)):
        return None
    if not 1 <= port <= MAX_PORT:
        raise UserError(f"{port} is not a port: they go from 1 to {MAX_PORT}.")
    return Address(LOOPBACK if host == "localhost" else host, port)


@functools.lru_cache(maxsize=512)
def literal_address(text: str) -> Address | None:
    """An address from a peer or a file: IP:PORT exactly, never a name to look up."""
    host, _, port = text.partition(":")
    if not (is_ip(host) and re.fullmatch(r"[0-9]{1,5}", port) and 1 <= int(port) <= MAX_PORT):
        return None
    ip = ipaddress.IPv4Address(host)
    return None if ip.is_multicast or ip.is_unspecified or ip.is_reserved else Address(host, int(port))


def is_ip(host: str) -> bool:
    try:
        ipaddress.IPv4Address(host)
    except ValueError:
        return False
    return True


def is_loopback(host: str | None) -> bool:
    return host is not None and is_ip(host) and host.startswith("127.")


def may_dial(address: Address, interface: str | None) -> bool:
    return is_loopback(address.host) or not is_loopback(interface)


def interfaces() -> list[Interface]:
    """Every address of this machine, the likeliest to reach a friend first."""
    found = {
        Interface(adapter.nice_name, ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    }
    return sorted(found, key=lambda it: (is_loopback(it.ip), it.virtual, it.ip.startswith("169.254."), it))


def own_ips(interface: str | None) -> list[str]:
    """Where others can reach this process: loopback only if there is nothing else."""
    if interface:
        return [interface]
    return list(dict.fromkeys(it.ip for it in interfaces() if not is_loopback(it.ip))) or [LOOPBACK]


def chosen_interface(text: str | None) -> str | None:
    """The address of an interface that was named by address or by name. None is all of them."""
    text = (text or os.environ.get("DEALERLESS_INTERFACE", "")).strip()
    if text in ("", EVERY_INTERFACE):
        return None
    known = interfaces()
    named = {"localhost": LOOPBACK, **{it.name: it.ip for it in reversed(known)}}
    ip = named.get(text, text)
    if any(it.ip == ip for it in known) or (is_loopback(ip) and _can_bind(ip)):
        return ip
    choices = ", ".join(f"{it.ip} ({it.name})" for it in known) or "none"
    raise UserError(f"This machine has no interface {text}. It has: {choices}.")


def _can_bind(ip: str) -> bool:
    with socket.socket() as probe:
        try:
            probe.bind((ip, 0))
        except OSError:
            return False
    return True
