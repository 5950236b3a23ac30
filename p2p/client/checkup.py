"""Trying each thing that a game on this network needs, and saying what to do about those that fail."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import trio

from p2p.client.nearby import survey
from p2p.errors import UserError, cause_of
from p2p.net import advice, multicast, sockets
from p2p.net.addresses import DEFAULT_PORT, Address, is_loopback, parse_address
from p2p.net.banner import Banner
from p2p.net.channel import CONNECTION_ERRORS
from p2p.net.interfaces import Interface, chosen_interface, in_use
from p2p.store import home, people, settings
from p2p.store.identity import identity
from p2p.store.logs import LogNames
from p2p.store.mend import mended_index
from p2p.wordlist import fingerprint

Status = Literal["ok", "note", "problem"]


@dataclass(frozen=True, slots=True)
class CheckResult:
    check: str
    status: Status
    text: str


def check_up(interface: str | None, typed_address: str, wait_s: float) -> list[CheckResult]:
    interface, address = chosen_interface(interface), parse_address(typed_address)
    if typed_address and not address:
        raise UserError(
            f"{typed_address} is not an address. It should look like 192.168.1.20:{DEFAULT_PORT}."
        )
    used = in_use(interface)
    findings = [_storage(), *_settings(), *_interfaces(interface, used), *_multicast(used)]
    findings += [trio.run(_port, interface), *_tables(interface, wait_s)]
    return [*findings, trio.run(_call, address, interface)] if address else findings


def _storage() -> CheckResult:
    try:
        LogNames(None)
        words = fingerprint(identity().key)
        home.read(people.path())  # Without it, nobody is warned of a friend's new key.
        mended_index().raise_problems()
    except UserError as error:
        return CheckResult("storage", "problem", str(error))
    return CheckResult(
        "storage", "ok", f"Games are kept in {home.data_folder()}. Your fingerprint is {words}."
    )


def _settings() -> Iterator[CheckResult]:
    if problem := settings.problem():
        yield CheckResult("settings", "problem", problem)


def _interfaces(chosen: str | None, used: list[Interface]) -> Iterator[CheckResult]:
    if is_loopback(chosen):
        yield CheckResult("interface", "note", f"Only {chosen} is used, so nothing leaves this machine.")
        return
    if not used:
        yield CheckResult("interface", "problem", "This machine is on no network. Join your friends' Wi-Fi.")
    for name in dict.fromkeys(it.name for it in used):
        alike = [it for it in used if it.name == name]
        best, shown = alike[0], f"{name} {', '.join(str(it.ip) for it in alike)}"
        if best.is_virtual and best.is_scoped:
            continue  # There is one for each container, and none is worth a line.
        if best.is_vpn:
            remark = "looks like a VPN, which may block the local network. Try pausing it."
        elif best.is_virtual:
            remark = "seems to lead only to this machine's containers or virtual machines."
        elif best.ip.is_link_local:
            remark = "has no address from a router. It reaches only machines on the same wire or Wi-Fi."
        else:
            remark = ""
        yield CheckResult("interface", "note" if remark else "ok", f"{shown} {remark}".strip())
    if used and all(it.ip.version == 6 for it in used):
        yield CheckResult("interface", "note", "Only IPv6 is in use, which Dealerless 1.0 cannot reach.")


def _multicast(used: list[Interface]) -> Iterator[CheckResult]:
    """Each IP version is tried once on each link. A failure is a problem only if nothing else works."""
    real = [it for it in used if not it.is_virtual and it.host != "::1"]
    links = {(it.link, it.ip.version): it for it in reversed(real)}
    tried = [_echo(it) for it in real if it in links.values()]
    works = any(finding.status == "ok" for finding in tried)
    return (replace(it, status="note") if works and it.status == "problem" else it for it in tried)


def _echo(interface: Interface) -> CheckResult:
    ip = interface.ip
    try:
        heard = multicast.echoes(interface)
    except OSError as error:
        cure = advice.platform_hint() or advice.BY_ADDRESS
        return CheckResult("multicast", "problem", f"{ip} cannot send multicast: {cause_of(error)}. {cure}")
    if heard:
        return CheckResult(
            "multicast", "ok", f"{ip} can send it. Only finding a table shows that it gets across."
        )
    text = f"{ip} does not hear its own multicast. If there is a firewall, let UDP port 5353 through it."
    return CheckResult("multicast", "note", text)


async def _port(interface: str | None) -> CheckResult:
    try:
        async with await sockets.listen(interface, None) as listener:
            port = listener.socket.getsockname()[1]
    except UserError as error:
        return CheckResult("port", "problem", str(error))
    if port != DEFAULT_PORT:
        text = (
            f"TCP port {DEFAULT_PORT} is in use, perhaps by your own table. Another table would take another."
        )
        return CheckResult("port", "note", text)
    return CheckResult(
        "port", "ok", f"TCP port {port} is free. To open a table, let it through your firewall."
    )


def _tables(interface: str | None, wait_s: float) -> Iterator[CheckResult]:
    seen = survey(interface, wait_s)
    if seen.trouble:
        yield CheckResult("discovery", "problem", seen.trouble)
        return
    yield CheckResult("discovery", "ok", "Listening for tables on UDP port 5353.")
    for address, answer in sorted(seen.answers.items(), key=lambda item: (item[0].is_ipv6, item[0])):
        if isinstance(answer, Banner):
            yield _answered(address, answer)
        else:
            status: Status = "note" if seen.found.nearby else "problem"
            yield CheckResult("table", status, advice.unreachable(address, answer))
    if not seen.answers:
        yield CheckResult("table", "note", seen.found.advice or advice.nothing_found(interface))


async def _call(address: Address, interface: str | None) -> CheckResult:
    try:
        channel, banner = await sockets.dial(address, interface)
    except (UserError, *CONNECTION_ERRORS) as error:
        return CheckResult("table", "problem", advice.unreachable(address, error))
    await channel.stream.aclose()
    return _answered(address, banner)


def _answered(address: Address, banner: Banner) -> CheckResult:
    return CheckResult("table", "ok", f"{banner.table} answers at {address}.")
