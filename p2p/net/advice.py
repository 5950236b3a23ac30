"""Why players cannot see or reach each other, and what to try."""

import errno
import os
import platform
import socket
import sys

import trio

from p2p.errors import ProtocolError, UserError
from p2p.net.addresses import Address, ip_of, is_loopback
from p2p.net.interfaces import interfaces

BY_ADDRESS = "Their lobby shows an address, which you can give to `dealerless join`."


def nothing_found(interface: str | None) -> str:
    if is_loopback(interface):
        return f"No table found. The interface is {interface}, so only tables on this machine can show."
    if not (known := interfaces()):
        return "No table found, and this machine is on no network. Connect to the same Wi-Fi as your friends."
    causes = "Guest Wi-Fi can hide laptops from each other; a phone's hotspot seldom does."
    if all(it.ip.version == 4 for it in known):  # With no IPv6, another subnet may not even be heard.
        causes += f" This machine is {known[0].ip}/{known[0].prefix_bits}: is theirs in the same subnet?"
    if vpns := [it.name for it in known if it.is_vpn]:
        causes += f" If {vpns[0]} is a VPN, pause it."
    return _joined(
        "No table found. Has a friend opened one on this network?", BY_ADDRESS, causes, platform_hint()
    )


def unreachable(address: Address, error: BaseException) -> str:
    cause = error.__cause__ if isinstance(error, trio.BrokenResourceError) and error.__cause__ else error
    if isinstance(cause, UserError):
        return f"{address}: {cause}"
    if isinstance(cause, ProtocolError):
        return f"Something answers at {address}, but {cause}. Check the port."
    if isinstance(cause, socket.gaierror):
        return (
            f"No machine is known by the name {address.host}. Use the address that the table's lobby shows."
        )
    if isinstance(cause, ConnectionRefusedError):
        return f"No table is open at {address}. Check the address and port that the lobby shows."
    if isinstance(cause, trio.BrokenResourceError | ConnectionError):
        return f"{address} hung up. Its table may be closing."
    if getattr(cause, "errno", None) in (errno.EHOSTUNREACH, errno.ENETUNREACH, errno.EPERM, errno.EACCES):
        return _joined(
            f"There is no route to {address}. Are you both on one network, with no VPN or guest Wi-Fi?",
            _other_subnet(address),
            platform_hint(),
        )
    return _joined(
        f"{address} does not answer. If a firewall there blocks calls, let the game through it "
        "(it is listed as Python, unless it is the single file), "
        "or open the table yourself: those who join need accept no calls.",
        _other_subnet(address),
        platform_hint(),
    )


def _other_subnet(address: Address) -> str:
    if not (ip := ip_of(address.host)) or ip.is_loopback:
        return ""
    ours = [it for it in interfaces() if it.ip.version == ip.version]
    if not ours:
        return f"This machine has no IPv{ip.version} address."
    if ip.version == 6 or any(it.shares_subnet(ip) for it in ours):
        return ""
    return (
        f"It is outside this machine's subnet, {ours[0].ip}/{ours[0].prefix_bits}. "
        "On one wire, IPv6 gets around that if both machines have it on and run the latest Dealerless."
    )


def platform_hint() -> str:
    if sys.platform == "darwin":
        return "On macOS, allow your terminal under System Settings > Privacy & Security > Local Network."
    if sys.platform == "win32":
        program = os.path.basename(sys.executable) if getattr(sys, "frozen", False) else "Python"
        return f"On Windows, mark the network as Private, and allow {program} through the firewall."
    if "microsoft" in platform.release().lower():
        return (
            "WSL hides behind a NAT: set networkingMode=mirrored in .wslconfig, or play from Windows itself."
        )
    return ""


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
