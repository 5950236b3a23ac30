"""This machine's own addresses: which are in use, and which a friend in the room can most likely reach."""

import errno
import ipaddress
import os
import re
import socket
import sys
from typing import NamedTuple

import ifaddr

from p2p.errors import UserError
from p2p.net.addresses import IP, LOOPBACK, ip_of, unscoped
from p2p.text import for_parsing

MAX_OWN_ADDRESSES = 8
"""As many as an announcement or a `here` note may hold."""
MDNS_GROUP = "224.0.0.251"

# These are set aside for documentation, so the only route that leads to them is the default one.
_BEYOND_THE_ROUTER = ("192.0.2.1", "2001:db8::1")
_VPN = re.compile(r"^(u?tun|tap|wg|zt|ppp|ipsec)|vpn|wireguard|wintun|tailscale|zerotier", re.IGNORECASE)
_VIRTUAL = re.compile(r"^(docker|br-|bridge|veth|vir|vm|vbox|awdl|llw|anpi)|virtual|hyper-v", re.IGNORECASE)
_APPLE_ONLY = re.compile(r"^(awdl|llw|anpi|ap|nan|gif|stf)\d+$")
"""The links that macOS keeps for AirDrop and its other own uses."""
_APPLE_T2 = "fe80::aede:48ff:fe00:1122"
"""An Intel Mac's link to its own security chip, which is named like an Ethernet adapter."""


class Interface(NamedTuple):
    """One address of one network adapter."""

    name: str
    description: str
    """Windows has a second name for an adapter: its make and model."""
    link: int
    """The system's number for the adapter."""
    ip: IP
    prefix_bits: int
    routed: bool = False
    """The default route leaves by this adapter."""

    @property
    def host(self) -> str:
        """The address as a socket binds it: with its scope, if it needs one."""
        return f"{self.ip}%{self.link}" if self.is_scoped else str(self.ip)

    @property
    def is_scoped(self) -> bool:
        return self.ip.version == 6 and self.ip.is_link_local

    @property
    def is_vpn(self) -> bool:
        """A VPN takes the default route for itself, so only its name gives it away."""
        return any(map(_VPN.search, (self.name, self.description)))

    @property
    def is_virtual(self) -> bool:
        """It seems to lead only to a VPN, or to this machine's containers and virtual machines."""
        return self.is_vpn or (not self.routed and any(map(_VIRTUAL.search, (self.name, self.description))))

    @property
    def is_dead_end(self) -> bool:
        """No friend can reach it. A tunnel that is in use has an address besides its link-local one."""
        private = self.is_vpn or bool(_APPLE_ONLY.match(self.name)) or str(self.ip) == _APPLE_T2
        return self.ip.is_link_local and private

    def shares_subnet(self, other: IP) -> bool:
        bits = self.prefix_bits if self.ip.version == 4 else min(self.prefix_bits, 64)  # DHCPv6 gives a /128.
        return other in ipaddress.ip_network((self.ip, bits), strict=False)


def interfaces() -> list[Interface]:
    """The addresses that lead off this machine and are up, the likeliest to reach a friend first."""
    sources = {_source_for(host) for host in _BEYOND_THE_ROUTER}
    listed = _listed()
    loopback = {it.name for it in listed if it.ip.is_loopback}  # It has other addresses too, such as fe80::1.
    found = [it for it in listed if it.name not in loopback and not it.is_dead_end and _is_up(it)]
    routed = {it.link for it in found if it.ip in sources}

    def rank(it: Interface) -> tuple[object, ...]:
        adapter = (it.is_vpn, not it.routed, it.is_virtual)
        return (*adapter, it.ip.is_link_local, it.ip.version, it.ip not in sources, it.name, it.ip)

    return sorted((it._replace(routed=it.link in routed) for it in found), key=rank)


def in_use(interface: str | None) -> list[Interface]:
    """The addresses to announce, best first. An adapter gives two of IPv6 at most, one link-local."""
    if interface:
        return [it for it in _listed() if it.host == interface][:1]
    best: dict[object, Interface] = {}
    for it in interfaces():
        best.setdefault(it.ip if it.ip.version == 4 else (it.link, it.is_scoped), it)
    return list(best.values())


def own_hosts(interface: str | None) -> list[str]:
    """Where this process sends and hears announcements: loopback only if there is nothing else."""
    return [interface] if interface else [it.host for it in in_use(None)] or [LOOPBACK]


def to_announce(hosts: list[str]) -> list[str]:
    """The best of these, as others are told them. After the first, the shorter IPv4 addresses lead."""
    first, *others = list(dict.fromkeys(map(unscoped, hosts)))[:MAX_OWN_ADDRESSES]
    return [first, *sorted(others, key=lambda host: ":" in host)]


def chosen_interface(text: str | None) -> str | None:
    """The address of an interface that was named by address or by name. None is all of them."""
    text = for_parsing(text or os.environ.get("DEALERLESS_INTERFACE", "")).strip()
    if text in ("", "0.0.0.0", "::"):
        return None
    host = LOOPBACK if text.lower() == "localhost" else text.strip("[]")
    ip = ip_of(unscoped(host))
    if ip and ip.is_loopback and _can_bind(str(ip)):
        return str(ip)
    known = sorted(_listed(), key=lambda it: (it.ip.is_link_local, it.ip.version))
    named = [
        it
        for it in known
        if text.casefold() in (it.name.casefold(), it.description.casefold())
        or (it.ip == ip and host.partition("%")[2] in ("", it.name, str(it.link)))
    ]
    if chosen := next(filter(_is_up, named), None):
        return chosen.host
    if named:
        raise UserError(f"The interface {text} is down. Connect it, or choose another.")
    choices = ", ".join(f"{it.ip} ({it.name})" for it in known) or "none"
    raise UserError(f"This machine has no interface {text}. It has: {choices}.")


def is_neighbour(ip: IP) -> bool:
    """Whether a caller is from nearby. IPv6 has no NAT to keep the rest of the internet from a table."""
    return ip.version == 4 or not ip.is_global or any(it.shares_subnet(ip) for it in _listed())


def family_of(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET


def socket_address(host: str, port: int) -> tuple[str, int] | tuple[str, int, int, int]:
    """`host` is an IP address, whose scope, if any, is an adapter's number."""
    ip, _, scope = host.partition("%")
    return (ip, port, 0, int(scope or 0)) if ":" in ip else (ip, port)


def _listed() -> list[Interface]:
    return [
        Interface(it.nice_name, adapter.nice_name, adapter.index or 0, ip, it.network_prefix)
        for adapter in ifaddr.get_adapters()
        for it in adapter.ips
        if (ip := ip_of(it.ip if isinstance(it.ip, str) else it.ip[0]))
    ]


def _source_for(host: str) -> IP | None:
    """The address that the routing table would send from. Connecting a UDP socket sends nothing."""
    try:
        with socket.socket(family_of(host), socket.SOCK_DGRAM) as probe:
            probe.connect((host, 9))
            return ip_of(unscoped(probe.getsockname()[0]))
    except OSError:
        return None


def _is_up(it: Interface) -> bool:
    """An adapter that is down is listed too. Windows will not bind to it; Linux has no route from it."""
    if not _can_bind(it.host):
        return False
    if sys.platform != "linux" or it.ip.version == 6 or it.ip.is_loopback:
        return True
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        try:
            probe.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, it.ip.packed)
            probe.connect((MDNS_GROUP, 9))
        except OSError as error:
            return error.errno != errno.ENETUNREACH
    return True


def _can_bind(host: str) -> bool:
    try:
        with socket.socket(family_of(host), socket.SOCK_DGRAM) as probe:
            probe.bind(socket_address(host, 0))
    except OSError:
        return False
    return True
