"""mDNS and DNS-SD. What it finds is only ever a hint of where to dial."""

import contextlib
import logging
import secrets
import threading
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import trio

from p2p.net.addresses import Address
from p2p.net.interfaces import own_hosts, to_announce
from p2p.wire import TABLE_ID_BYTES

if TYPE_CHECKING:
    from p2p.net.mdns import Advert, Responder, Service

INTERFACE_POLL_S = 2
RETRY_S = 10
MAX_SERVICES = 256
"""A service that is heard over both IP versions counts twice."""
OPENING_QUERIES_S, LAST_OPENING_GAP_S = 14, 9
"""A new zeroconf browser asks by itself at 0, 1, 5 and 14 seconds."""
MIN_GAP_S, MAX_GAP_S = 1, 3600
ANY_TABLE = bytes(TABLE_ID_BYTES)
"""Announced in place of a table's id, it asks openers to call."""


_log = logging.getLogger(__name__)
_Heard = Callable[[int, str, "Service | None"], None]
"""Takes an IP version, and then a responder's report."""


class QuerySchedule:
    """When to ask again. Each gap is twice the last, up to an hour, as RFC 6762 section 5.2 requires."""

    def __init__(self, browser_began_s: float) -> None:
        self._asked_s = browser_began_s + OPENING_QUERIES_S
        self._gap_s: float | None = 2 * LAST_OPENING_GAP_S
        """None while nobody is looked for. The next search is a new question, and starts with short gaps."""

    def is_due(self, now_s: float, *, searching: bool) -> bool:
        waited_s = now_s - self._asked_s
        if not searching:
            self._gap_s = None
        if not searching or waited_s < (self._gap_s or MIN_GAP_S):
            return False
        self._asked_s = now_s
        self._gap_s = min(2 * waited_s, MAX_GAP_S) if self._gap_s else MIN_GAP_S
        return True


class Discovery:
    """Browses, and announces once asked to. zeroconf has threads of its own; all else is on trio's."""

    def __init__(self, interface: str | None) -> None:
        self.changed: Callable[[], None] = lambda: None
        self._hosts = own_hosts(interface)
        self.trouble: str | None = None
        self.searching = True
        """Someone has yet to be found, so it is worth asking again now and then."""
        self.started = trio.Event()
        self.interface = interface
        self._found: dict[tuple[int, str], Service] = {}
        self._advert: Advert | None = None
        self._announced: Advert | None = None
        self._responders: list[Responder] = []
        self._wake = trio.Event()

    @property
    def ips(self) -> list[str]:
        """Where others can reach this process, the likeliest first."""
        return to_announce(self._hosts)

    def addresses(self, table_id: bytes | None = None) -> list[Address]:
        """Of one table and those that have taken over from it, or of all tables."""
        wanted = (
            it
            for it in self._found.values()
            if (it.table_id != ANY_TABLE if table_id is None else table_id in (it.table_id, it.origin))
        )
        return list(dict.fromkeys(address for service in wanted for address in service.addresses))

    def table_at(self, address: Address) -> bytes | None:
        return next((it.table_id for it in reversed(self._found.values()) if address in it.addresses), None)

    def announce(self, advert: "Advert | None") -> None:
        if advert != self._advert:
            self._advert = advert
            self._wake.set()

    async def run(self) -> None:
        token = trio.lowlevel.current_trio_token()

        def heard(version: int, name: str, service: "Service | None") -> None:
            with contextlib.suppress(trio.RunFinishedError):
                token.run_sync_soon(self._note, (version, name), service)

        schedule = QuerySchedule(trio.current_time())
        try:
            while True:
                self._wake = trio.Event()
                before, responders = (self._hosts, self.trouble), self._responders
                await trio.to_thread.run_sync(self._keep_up, heard)
                if self._responders is not responders:
                    schedule = QuerySchedule(trio.current_time())
                if schedule.is_due(trio.current_time(), searching=self.searching):
                    for responder in self._responders:
                        responder.ask_again()
                self.started.set()
                if before != (self._hosts, self.trouble):
                    self.changed()
                with trio.move_on_after(RETRY_S if self.trouble else INTERFACE_POLL_S):
                    await self._wake.wait()
        finally:
            with trio.CancelScope(shield=True):
                await trio.to_thread.run_sync(_close, self._responders)

    def _keep_up(self, heard: _Heard) -> None:
        """zeroconf does not notice new addresses, so on each change it starts afresh, under a new name.

        The old name is withdrawn only after the new one is out, so that the table never leaves a list.
        """
        from p2p.net import mdns  # Importing zeroconf is slow, and offline games never need it.

        logging.getLogger("zeroconf").setLevel(logging.CRITICAL)  # It would write over the screen.
        hosts, advert = own_hosts(self.interface), self._advert
        retired: list[Responder] = []
        try:
            if not self._responders or hosts != self._hosts or self._announced not in (None, advert):
                retired, self._responders, self._hosts, self._announced = self._responders, [], hosts, None
                self._responders = _start_responders(hosts, heard)
            if advert and not self._announced:
                suffix = secrets.token_hex(4)
                for responder in self._responders:
                    responder.announce(advert, self.ips, suffix)
                self._announced = advert
            self.trouble = None
        except mdns.ERRORS as error:
            retired, self._responders = retired + self._responders, []
            self.trouble = mdns.explain(error)
        _close(retired)

    def _note(self, key: tuple[int, str], service: "Service | None") -> None:
        if self._found.get(key) == service:
            return
        self._found.pop(key, None)
        if service:
            self._found[key] = service
        if len(self._found) > MAX_SERVICES:
            del self._found[next(iter(self._found))]
        self.changed()


def _start_responders(hosts: list[str], heard: _Heard) -> list["Responder"]:
    """Start a responder for each IP version. Only a failure on the likeliest address is an error."""
    from p2p.net import mdns

    by_version: dict[int, list[str]] = {}
    for host in hosts:
        by_version.setdefault(6 if ":" in host else 4, []).append(host)
    started: list[Responder] = []
    for version, alike in by_version.items():
        try:
            started.append(mdns.Responder(alike, partial(heard, version)))
        except mdns.ERRORS as error:
            if not started:
                raise
            _log.debug("no mDNS over IPv%d: %s", version, error)
    return started


def _close(responders: list["Responder"]) -> None:
    """Each takes a quarter of a second to say goodbye, so they do it side by side."""
    threads = [threading.Thread(target=responder.close) for responder in responders]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
