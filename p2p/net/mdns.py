"""All that touches zeroconf."""

import asyncio
import contextlib
import errno
from collections.abc import Callable
from typing import Any

import zeroconf
from zeroconf import DNSQuestionType, ServiceInfo, ServiceStateChange, Zeroconf
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo

from p2p.net.addresses import Address, is_loopback, literal_address

SERVICE = "_dealerless._tcp.local."
MAX_ADDRESSES = 8
MAX_LOOKUPS = 64
LOOKUP_TIMEOUT_MS = 3000
LOOP_TIMEOUT_S = 10
MAX_LABEL_BYTES = 48
ERRORS = (OSError, RuntimeError, zeroconf.Error)

Advert = tuple[bytes, str, int]
"""A table's id and name, and the port."""
Report = Callable[[str, bytes, tuple[Address, ...]], None]
"""Takes a service's name, its table's id, and its addresses: none once it is gone."""


class _LoopbackZeroconf(Zeroconf):
    """zeroconf listens on every interface whichever it was given, and would answer a query from any."""

    def async_send(self, out: Any, addr: str | None = None, *args: Any, **kwargs: Any) -> None:
        if addr is None or is_loopback(addr):
            super().async_send(out, addr, *args, **kwargs)


class Responder:
    """Its methods block, and `report` is called from zeroconf's thread."""

    def __init__(self, ips: list[str], report: Report) -> None:
        self._ips, self._report = ips, report
        self.advert: Advert | None = None
        self._lookups: set[asyncio.Task[None]] = set()
        self._browser: AsyncServiceBrowser | None = None
        self._zeroconf = (_LoopbackZeroconf if is_loopback(ips[0]) else Zeroconf)(interfaces=ips)
        assert self._zeroconf.loop
        self._loop = self._zeroconf.loop
        self._loop.set_exception_handler(lambda *_: None)  # A bad packet must not write over the screen.
        self._loop.call_soon_threadsafe(self._browse)

    def announce(self, advert: Advert, suffix: str) -> None:
        table_id, table, port = advert
        label = table.replace(".", " ").encode()[:MAX_LABEL_BYTES].decode(errors="ignore")
        info = ServiceInfo(
            SERVICE,
            f"{label} {suffix}.{SERVICE}",
            port=port,
            properties={"txtvers": "1", "id": table_id.hex()},
            server=f"dealerless-{suffix}.local.",
            parsed_addresses=self._ips[:MAX_ADDRESSES],
        )
        # The name is random, so there is no need to spend a second probing for a clash.
        registering = self._zeroconf.async_register_service(info, cooperating_responders=True)
        asyncio.run_coroutine_threadsafe(registering, self._loop).result(timeout=LOOP_TIMEOUT_S)
        self.advert = advert

    def ask_again(self) -> None:
        """A browser falls silent after its first few queries, so a lost announcement would stay lost."""
        asyncio.run_coroutine_threadsafe(self._stop_browsing(), self._loop).result(timeout=LOOP_TIMEOUT_S)
        self._loop.call_soon_threadsafe(self._browse)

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

    async def _stop_browsing(self) -> None:
        if self._browser:
            browser, self._browser = self._browser, None
            await browser.async_cancel()
        for lookup in self._lookups:
            lookup.cancel()
        await asyncio.gather(*self._lookups, return_exceptions=True)

    def _on_change(self, name: str, state_change: ServiceStateChange, **_: object) -> None:
        if state_change is ServiceStateChange.Removed:
            self._report(name, b"", ())
        elif len(self._lookups) < MAX_LOOKUPS:
            lookup = self._loop.create_task(self._look_up(name))
            self._lookups.add(lookup)
            lookup.add_done_callback(self._lookups.discard)

    async def _look_up(self, name: str) -> None:
        with contextlib.suppress(ValueError, *ERRORS):
            info = AsyncServiceInfo(SERVICE, name)
            if await info.async_request(self._zeroconf, LOOKUP_TIMEOUT_MS, DNSQuestionType.QM):
                found = (literal_address(f"{ip}:{info.port}") for ip in info.parsed_addresses())
                table_id = bytes.fromhex(info.decoded_properties.get("id") or "")
                self._report(name, table_id, tuple(filter(None, found))[:MAX_ADDRESSES])


def explain(error: Exception) -> str:
    taken = getattr(error, "errno", None) in (errno.EADDRINUSE, errno.EACCES)
    cause = "another program has UDP port 5353 to itself" if taken else str(error) or type(error).__name__
    return f"Tables cannot be found or announced here: {cause}. Joining by address still works."
