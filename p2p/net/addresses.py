"""Addresses of both IP versions: those that people type, those that peers send, and which may be dialled.

A link-local IPv6 address (fe80::...) means something only on one link, which a scope such as `%eth0` names.
A scope is a fact about this machine, so none is ever sent or accepted from a peer. Instead, `sockets.connect`
tries such an address on every link.
"""

import functools
import ipaddress
import re
from typing import NamedTuple

from p2p.errors import UserError
from p2p.text import for_parsing

DEFAULT_PORT = 27454
MAX_PORT = 65535
LOOPBACK = "127.0.0.1"

IP = ipaddress.IPv4Address | ipaddress.IPv6Address

_SCHEME, _PORT = r"(?:\w+://)?", r"(?:(?:\s*:\s*|\s+(?:port\s+)?)(?P<port>[0-9]{1,9}))?/?"
_NAME_OR_IPV4 = re.compile(rf"{_SCHEME}(?P<host>[\w.-]+){_PORT}")
_BRACKETED_IPV6 = re.compile(rf"{_SCHEME}\[\s*(?P<host>[\w:.]*:[\w:.]*(?:%[^\]]+?)?)\s*\]{_PORT}")
# With no brackets, only a space or a fifth digit shows that a number is the port and not the last group.
_BARE_IPV6 = re.compile(
    r"(?P<host>[\da-fA-F]*:[\da-fA-F]*:[\da-fA-F:.]*?(?:%[^\s:]+)?)"
    r"(?:(?::(?=[0-9]{5})|\s+(?:port\s+)?)(?P<port>[0-9]{1,9}))?"
)
_LITERAL = re.compile(r"(?:(?P<v4>[0-9.]+)|\[(?P<v6>[0-9a-f:]+)\]):(?P<port>[0-9]{1,5})")
_QUOTES = "\"'\u2018\u2019\u201c\u201d"


class Address(NamedTuple):
    host: str
    port: int

    @property
    def is_ipv6(self) -> bool:
        return ":" in self.host

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if self.is_ipv6 else f"{self.host}:{self.port}"


def parse_address(text: str) -> Address | None:
    """What someone typed, if it is an address and not a table's name."""
    text = for_parsing(text).strip().rstrip(".,;").strip(_QUOTES)
    text = re.sub(r"(?<=\d)\s*\.\s*(?=\d)", ".", text)
    if found := _BRACKETED_IPV6.fullmatch(text) or _BARE_IPV6.fullmatch(text):
        if not (ip := ip_of(found["host"])):
            raise UserError(f"{text} is not an IPv6 address. One looks like [fe80::1a2b]:{DEFAULT_PORT}.")
        host = str(ip)
    elif found := _NAME_OR_IPV4.fullmatch(text):
        host = found["host"].lower()
        if re.fullmatch(r"\d+(\.\d+){2,}", host):
            host = ".".join(part.lstrip("0") or "0" for part in host.split("."))
            if not ip_of(host):
                raise UserError(
                    f"{text} is not an address: it takes four numbers up to 255, as in 192.168.1.20."
                )
        elif not (host == "localhost" or host.endswith(".local") or (found["port"] and ":" in text)):
            return None
    elif re.match(rf"{_SCHEME}(\d+(\.\d+){{3}}|\[[\da-fA-F]*:[\da-fA-F]*:)", text):
        example = "[fe80::1a2b]" if "[" in text else "192.168.1.20"
        raise UserError(f"{text} is not an address: only a port may follow, as in {example}:{DEFAULT_PORT}.")
    else:
        return None
    if not 1 <= (port := int(found["port"] or DEFAULT_PORT)) <= MAX_PORT:
        raise UserError(f"{port} is not a port: they go from 1 to {MAX_PORT}.")
    return Address(LOOPBACK if host == "localhost" else host, port)


@functools.lru_cache(maxsize=512)
def literal_address(text: str) -> Address | None:
    """An address from a peer or a file: one machine's IP:PORT or [IP]:PORT, never a name to look up."""
    found = _LITERAL.fullmatch(text)
    ip = found and ip_of(found["v4"] or found["v6"])
    if not (found and ip and 1 <= int(found["port"]) <= MAX_PORT):
        return None
    if ip.is_multicast or ip.is_unspecified or (ip.is_reserved and not ip.is_loopback):
        return None
    return Address(str(ip), int(found["port"]))


@functools.lru_cache(maxsize=512)
def ip_of(host: str) -> IP | None:
    """None for a name. An IPv4 address in IPv6's form, as a dual-stack socket gives it, is unwrapped."""
    try:
        ip = ipaddress.ip_address(host)
    except ValueError:
        return None
    return (ip.ipv4_mapped or ip) if isinstance(ip, ipaddress.IPv6Address) else ip


def is_loopback(host: str | None) -> bool:
    return bool(host and (ip := ip_of(host)) and ip.is_loopback)


def unscoped(host: str) -> str:
    return host.partition("%")[0]


def may_dial(address: Address, interface: str | None) -> bool:
    """Whether a process that is kept to one address, or to none, may call another."""
    if interface is None or is_loopback(address.host):
        return True
    same_version = not ip_of(address.host) or address.is_ipv6 == (":" in interface)
    return same_version and not is_loopback(interface)
