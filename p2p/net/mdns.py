"""All that touches zeroconf."""

import asyncio
import contextlib
import errno
from collections.abc import Callable
from typing import Any, NamedTuple

import zeroconf
from zeroconf import (  # type: ignore[attr-defined]  # Its __all__ leaves out the DNS records.
    DNSOutgoing,
    DNSPointer,
    DNSQuestion,
    DNSQuestionType,
    ServiceInfo,
    ServiceStateChange,
    Zeroconf,
)
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo

from p2p.errors import cause_of
from p2p.net.addresses import LOOPBACK, Address, is_loopback, literal_address
from p2p.net.interfaces import MAX_OWN_ADDRESSES

SERVICE = "_dealerless._tcp.local."
TYPE_PTR, CLASS_IN = 12, 1
MAX_LOOKUPS = 64
LOOKUP_TIMEOUT_MS = 3000
LOOP_TIMEOUT_S = 10
MAX_LABEL_BYTES = 48
ERRORS = (OSError, RuntimeError, zeroconf.Error)


class Service(NamedTuple):
    table_id: bytes
    origin: bytes
    addresses: tuple[Address, ...]


Advert = tuple[bytes, str, int, bytes]
"""A table's id and name, the port, and the table's origin: the id of the evening's first table."""
Report = Callable[[str, Service | None], None]
"""Takes a service's name and what it announces, which is None once it is gone."""


class _LoopbackZeroconf(Zeroconf):
    """zeroconf listens on every interface whichever it was given, and would answer a query from any."""

    def async_send(self, out: Any, addr: str | None = None, *args: Any, **kwargs: Any) -> None:
        if addr is None or is_loopback(addr):
            super().async_send(out, addr, *args, **kwargs)


class Responder:
    """Browses and announces over one IP version, since macOS cannot do both on one socket.

    Its methods block, and `report` is called from zeroconf's thread.
    """

    def __init__(self, hosts: list[str], report: Report) -> None:
        self._report = report
        self._lookups: set[asyncio.Task[None]] = set()
        self._resolved: set[str] = set()
        self._browser: AsyncServiceBrowser | None = None
        if is_loopback(hosts[0]):
            # IPv6's loopback carries no multicast.
            self._zeroconf: Zeroconf = _LoopbackZeroconf([LOOPBACK] if ":" in hosts[0] else hosts)
        else:
            # An IPv6 link is named by its number, since one link-local address can be on several.
            links = [int(host.partition("%")[2]) if "%" in host else host for host in hosts]
            self._zeroconf = Zeroconf(links)
        assert self._zeroconf.loop
        self._loop = self._zeroconf.loop
        self._loop.set_exception_handler(lambda *_: None)  # A bad packet must not write over the screen.
        self._loop.call_soon_threadsafe(self._browse)

    def announce(self, advert: Advert, ips: list[str], suffix: str) -> None:
        table_id, table, port, origin = advert
        label = table.replace(".", " ").encode()[:MAX_LABEL_BYTES].decode(errors="ignore")
        info = ServiceInfo(
            SERVICE,
            f"{label} {suffix}.{SERVICE}",
            port=port,
            properties={"txtvers": "1", "id": table_id.hex(), "origin": origin.hex()},
            server=f"dealerless-{suffix}.local.",
            parsed_addresses=ips,
        )
        # The name is random, so there is no need to spend a second probing for a clash.
        registering = self._zeroconf.async_register_service(info, cooperating_responders=True)
        asyncio.run_coroutine_threadsafe(registering, self._loop).result(timeout=LOOP_TIMEOUT_S)

    def ask_again(self) -> None:
        """A browser falls silent after its first few queries, so a lost announcement would stay lost."""
        self._loop.call_soon_threadsafe(self._ask)

    def close(self) -> None:
        with contextlib.suppress(*ERRORS):
            asyncio.run_coroutine_threadsafe(self._stop_browsing(), self._loop).result(timeout=LOOP_TIMEOUT_S)
        with contextlib.suppress(*ERRORS):
            self._zeroconf.close()

    def _browse(self) -> None:
        # A unicast answer reaches only one of the processes that share port 5353, so ask for multicast.
        self._browser = AsyncServiceBrowser(
            self._zeroconf, SERVICE, handlers=[self._on_change], question_type=DNSQuestionType.QM
        )

    def _ask(self) -> None:
        """The query lists the services that are known already, and those keep quiet (RFC 6762, 7.1)."""
        query, now_ms = DNSOutgoing(flags=0), zeroconf.current_time_millis()
        query.add_question(DNSQuestion(SERVICE, TYPE_PTR, CLASS_IN))
        for known in self._zeroconf.cache.get_all_by_details(SERVICE, TYPE_PTR, CLASS_IN):
            if isinstance(known, DNSPointer) and known.alias in self._resolved and not known.is_stale(now_ms):
                query.add_answer_at_time(known, now_ms)
        self._zeroconf.async_send(query)

    async def _stop_browsing(self) -> None:
        if self._browser:
            browser, self._browser = self._browser, None
            await browser.async_cancel()
        for lookup in self._lookups:
            lookup.cancel()
        await asyncio.gather(*self._lookups, return_exceptions=True)

    def _on_change(self, name: str, state_change: ServiceStateChange, **_: object) -> None:
        if state_change is ServiceStateChange.Removed:
            self._resolved.discard(name)
            self._report(name, None)
        elif len(self._lookups) < MAX_LOOKUPS:
            lookup = self._loop.create_task(self._look_up(name))
            self._lookups.add(lookup)
            lookup.add_done_callback(self._lookups.discard)

    async def _look_up(self, name: str) -> None:
        with contextlib.suppress(ValueError, *ERRORS):
            info = AsyncServiceInfo(SERVICE, name)
            if await info.async_request(self._zeroconf, LOOKUP_TIMEOUT_MS, DNSQuestionType.QM):
                found = (literal_address(str(Address(ip, info.port or 0))) for ip in info.parsed_addresses())
                table_id = bytes.fromhex(info.decoded_properties.get("id") or "")
                origin = bytes.fromhex(info.decoded_properties.get("origin") or "") or table_id
                self._resolved.add(name)
                self._report(name, Service(table_id, origin, tuple(filter(None, found))[:MAX_OWN_ADDRESSES]))


def explain(error: Exception) -> str:
    cause = cause_of(error) if isinstance(error, OSError) else str(error) or type(error).__name__
    if getattr(error, "errno", None) in (errno.EADDRINUSE, errno.EACCES):
        cause = "another program has UDP port 5353 to itself"
    return f"Tables cannot be found or announced here: {cause}. Joining by address still works."
