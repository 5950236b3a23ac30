"""mDNS and DNS-SD. What it finds is only ever a hint of where to dial."""

import contextlib
import logging
import secrets
from collections.abc import Callable
from typing import TYPE_CHECKING

import trio

from p2p.net.addresses import Address, own_ips
from p2p.wire import TABLE_ID_BYTES

if TYPE_CHECKING:
    from p2p.net.mdns import Advert, Report, Responder

INTERFACE_POLL_S = 2
RETRY_S = 10
ASK_AGAIN_S = 10
MAX_SERVICES = 128
ANY_TABLE = bytes(TABLE_ID_BYTES)
"""Announced in place of a table's id, it asks openers to call."""


class Discovery:
    """Browses, and announces once asked to. zeroconf has a thread of its own; all else is on trio's."""

    def __init__(self, interface: str | None) -> None:
        self.changed: Callable[[], None] = lambda: None
        self.ips = own_ips(interface)
        self.trouble: str | None = None
        self.searching = True
        """Someone has yet to be found, so it is worth asking again now and then."""
        self.started = trio.Event()
        self.interface = interface
        self._found: dict[str, tuple[bytes, tuple[Address, ...]]] = {}
        self._advert: Advert | None = None
        self._responder: Responder | None = None
        self._wake = trio.Event()

    def addresses(self, table_id: bytes | None = None) -> list[Address]:
        """Of one table, or of them all."""
        wanted = (
            addresses
            for table, addresses in self._found.values()
            if (table != ANY_TABLE if table_id is None else table == table_id)
        )
        return [address for addresses in wanted for address in addresses]

    def table_at(self, address: Address) -> bytes | None:
        return next((table for table, known in reversed(self._found.values()) if address in known), None)

    def announce(self, advert: "Advert | None") -> None:
        if advert != self._advert:
            self._advert = advert
            self._wake.set()

    async def run(self) -> None:
        token = trio.lowlevel.current_trio_token()

        def report(name: str, table_id: bytes, addresses: tuple[Address, ...]) -> None:
            with contextlib.suppress(trio.RunFinishedError):
                token.run_sync_soon(self._note, name, table_id, addresses)

        asked_at_s = trio.current_time()
        try:
            while True:
                self._wake = trio.Event()
                before = (self.ips, self.trouble)
                if ask := self.searching and trio.current_time() - asked_at_s >= ASK_AGAIN_S:
                    asked_at_s = trio.current_time()
                await trio.to_thread.run_sync(self._keep_up, report, ask)
                self.started.set()
                if before != (self.ips, self.trouble):
                    self.changed()
                with trio.move_on_after(RETRY_S if self.trouble else INTERFACE_POLL_S):
                    await self._wake.wait()
        finally:
            with trio.CancelScope(shield=True):
                await trio.to_thread.run_sync(self._stop)

    def _keep_up(self, report: "Report", ask: bool) -> None:
        """zeroconf does not notice new addresses, so on each change it starts afresh, under a new name."""
        from p2p.net import mdns  # Importing zeroconf is slow, and offline games never need it.

        logging.getLogger("zeroconf").setLevel(logging.CRITICAL)  # It would write over the screen.
        ips, advert = own_ips(self.interface), self._advert
        if ips != self.ips or (self._responder and self._responder.advert not in (None, advert)):
            self._stop()
            self.ips = ips
        try:
            if self._responder and ask:
                self._responder.ask_again()
            self._responder = self._responder or mdns.Responder(ips, report)
            if advert and not self._responder.advert:
                self._responder.announce(advert, secrets.token_hex(4))
            self.trouble = None
        except mdns.ERRORS as error:
            self._stop()
            self.trouble = mdns.explain(error)

    def _stop(self) -> None:
        responder, self._responder = self._responder, None
        if responder:
            responder.close()

    def _note(self, name: str, table_id: bytes, addresses: tuple[Address, ...]) -> None:
        if self._found.get(name) == (table_id, addresses):
            return
        self._found.pop(name, None)
        if addresses:
            self._found[name] = (table_id, addresses)
        if len(self._found) > MAX_SERVICES:
            del self._found[next(iter(self._found))]
        self.changed()
