"""The tables nearby: those that discovery has heard of, and that answer when called."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import trio

from p2p.errors import UserError
from p2p.net import advice
from p2p.net.addresses import Address, may_dial
from p2p.net.banner import Banner, FoundTable
from p2p.net.channel import CONNECTION_ERRORS, WrongVersion
from p2p.net.discovery import Discovery
from p2p.net.reverse import ReverseDialer
from p2p.net.tasks import TaskSet

PROBE_EVERY_S = 2
ADVICE_AFTER_S = 4
MAX_PROBES = 128


class Prober:
    """Calls every address that discovery knows, all at once and again and again."""

    def __init__(self, discovery: Discovery, dialer: ReverseDialer, changed: Callable[[], None]) -> None:
        self.answers: dict[Address, Banner | Exception] = {}
        self.discovery, self._dialer, self._changed = discovery, dialer, changed
        self._advising = False

    def tables(self) -> list[FoundTable]:
        """Each table once, at its opener's address if that answers, and over IPv4 if both versions do."""
        banners = [FoundTable(address, it) for address, it in self.answers.items() if isinstance(it, Banner)]
        best: dict[bytes, FoundTable] = {}
        for found in sorted(banners, key=lambda found: (not found.banner.gathering, found.address.is_ipv6)):
            best.setdefault(found.banner.table_id, found)
        return sorted(best.values(), key=lambda found: (found.banner.table.casefold(), found.address))

    def is_calling_new_table(self) -> bool:
        """A table is announced that has not answered, and a first call to it is still under way."""
        answering = {found.banner.table_id for found in self.tables()}
        waited_for = (it for it in self._wanted() if it not in self.answers)
        return any(self.discovery.table_at(it) not in answering for it in waited_for)

    def advice(self) -> str | None:
        failures = [(address, it) for address, it in self.answers.items() if isinstance(it, Exception)]
        failures.sort(key=lambda failure: failure[0].is_ipv6)
        for address, error in failures:
            if isinstance(error, WrongVersion):
                return advice.unreachable(address, error)
        if self.discovery.trouble or self.tables() or not self._advising:
            return self.discovery.trouble
        for address, error in failures:
            # A refusal only means that the table has closed.
            if not isinstance(error, ConnectionRefusedError):
                return "A table is announced but out of reach. " + advice.unreachable(address, error)
        if self.is_calling_new_table():
            return "A table is announced, but has not answered yet."
        return advice.nothing_found(self.discovery.interface)

    def start_advising(self) -> None:
        """From now on, `advice` also explains an empty list."""
        self._advising = True
        self._changed()

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            probes = TaskSet(nursery, self._probe)

            def follow() -> None:
                probes.keep(self._wanted())
                self._changed()

            self.discovery.changed = follow
            try:
                follow()
                await trio.sleep(ADVICE_AFTER_S)
                self.start_advising()
                await trio.sleep_forever()
            finally:
                self.discovery.changed = lambda: None

    def _wanted(self) -> list[Address]:
        known = [it for it in self.discovery.addresses() if may_dial(it, self.discovery.interface)]
        return known[-MAX_PROBES:]

    async def _probe(self, address: Address) -> None:
        try:
            while True:
                try:
                    channel, self.answers[address] = await self._dialer.dial(address)
                    await channel.stream.aclose()
                except (UserError, *CONNECTION_ERRORS) as error:
                    self.answers[address] = error
                self._changed()
                await trio.sleep(PROBE_EVERY_S)
        finally:
            self.answers.pop(address, None)
            self._changed()


@asynccontextmanager
async def probing(interface: str | None, changed: Callable[[], None]) -> AsyncIterator[Prober]:
    """Look for tables for as long as the block lasts."""
    discovery = Discovery(interface)
    dialer = ReverseDialer(discovery)
    prober = Prober(discovery, dialer, changed)
    async with trio.open_nursery() as nursery:
        for task in (discovery.run, dialer.run, prober.run):
            nursery.start_soon(task)
        yield prober
        nursery.cancel_scope.cancel()
