"""The tables nearby: those that discovery has heard of, and that answer when called."""

from collections.abc import Callable
from dataclasses import dataclass

import trio

from p2p.errors import UserError
from p2p.net import advice
from p2p.net.addresses import Address, chosen_interface, may_dial
from p2p.net.callback import Caller
from p2p.net.channel import LINK_ERRORS, Sign, WrongVersion
from p2p.net.discovery import Discovery
from p2p.net.tasks import Mailbox, TaskSet
from p2p.table.model import Nearby

PROBE_EVERY_S = 2
ADVICE_AFTER_S = 4
MAX_PROBES = 128


@dataclass(frozen=True, slots=True)
class Found:
    address: Address
    sign: Sign

    def nearby(self) -> Nearby:
        sign = self.sign
        return Nearby(
            sign.table, sign.game, str(self.address), sign.private, sign.playing, sign.seated, sign.seats
        )


class Scout:
    """Calls every address that discovery knows, all at once and again and again."""

    def __init__(
        self, discovery: Discovery, caller: Caller, interface: str | None, changed: Callable[[], None]
    ) -> None:
        self.answers: dict[Address, Sign | Exception] = {}
        self._discovery, self._interface, self._changed = discovery, interface, changed
        self._caller = caller
        self._patient = True

    def tables(self) -> list[Found]:
        """Each table once, at its opener's address if that answers."""
        signs = [Found(address, sign) for address, sign in self.answers.items() if isinstance(sign, Sign)]
        best: dict[bytes, Found] = {}
        for found in sorted(signs, key=lambda found: not found.sign.gathering):
            best.setdefault(found.sign.table_id, found)
        return sorted(best.values(), key=lambda found: (found.sign.table.casefold(), found.address))

    def advice(self) -> str | None:
        failures = [
            (address, error) for address, error in self.answers.items() if isinstance(error, Exception)
        ]
        for address, error in failures:
            if isinstance(error, WrongVersion):
                return advice.unreachable(address, error)
        if self._discovery.trouble or self.tables() or self._patient:
            return self._discovery.trouble
        for address, error in failures:
            if not isinstance(error, ConnectionRefusedError):  # That is only a table that has closed.
                return "A table is announced but out of reach. " + advice.unreachable(address, error)
        return advice.nothing_found(self._interface)

    def lose_patience(self) -> None:
        """From now on, an empty list explains itself."""
        self._patient = False
        self._changed()

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            probes = TaskSet(nursery, self._probe)

            def follow() -> None:
                known = [it for it in self._discovery.addresses() if may_dial(it, self._interface)]
                probes.keep(known[-MAX_PROBES:])
                self._changed()

            self._discovery.changed = follow
            try:
                follow()
                await trio.sleep(ADVICE_AFTER_S)
                self.lose_patience()
                await trio.sleep_forever()
            finally:
                self._discovery.changed = lambda: None

    async def _probe(self, address: Address) -> None:
        try:
            while True:
                try:
                    channel, self.answers[address] = await self._caller.dial(address)
                    await channel.stream.aclose()
                except (UserError, *LINK_ERRORS) as error:
                    self.answers[address] = error
                self._changed()
                await trio.sleep(PROBE_EVERY_S)
        finally:
            self.answers.pop(address, None)
            self._changed()


class Browser:
    """Publishes the tables nearby, and advice if there are none, whenever either changes."""

    def __init__(
        self, interface: str | None, publish: Callable[[tuple[Nearby, ...], str | None], None]
    ) -> None:
        self._interface, self._publish = interface, publish
        self._stops: Mailbox[None] = Mailbox()

    def run(self) -> None:
        try:
            interface = chosen_interface(self._interface)
        except UserError as trouble:
            self._publish((), str(trouble))
        else:
            trio.run(self._browse, interface)

    def stop(self) -> None:
        self._stops.put(None)

    async def _browse(self, interface: str | None) -> None:
        published = None

        def changed() -> None:
            nonlocal published
            news = (tuple(found.nearby() for found in scout.tables()), scout.advice())
            if news != published and not nursery.cancel_scope.cancel_called:
                published = news
                self._publish(*news)

        async with trio.open_nursery() as nursery:
            _, scout = _start_looking(nursery, interface, changed)
            await self._stops.get()
            nursery.cancel_scope.cancel()


@dataclass(frozen=True, slots=True)
class Survey:
    tables: list[Found]
    answers: dict[Address, Sign | Exception]
    advice: str | None
    trouble: str | None
    """Why discovery is not running, if it is not."""


def survey(interface: str | None, wait_s: float) -> Survey:
    """Look for a while, and say what was there at the end."""

    async def look() -> Survey:
        async with trio.open_nursery() as nursery:
            discovery, scout = _start_looking(nursery, interface, lambda: None)
            await discovery.started.wait()
            await trio.sleep(wait_s)
            scout.lose_patience()
            seen = Survey(scout.tables(), dict(scout.answers), scout.advice(), discovery.trouble)
            nursery.cancel_scope.cancel()
        return seen

    return trio.run(look)


def _start_looking(
    nursery: trio.Nursery, interface: str | None, changed: Callable[[], None]
) -> tuple[Discovery, Scout]:
    discovery = Discovery(interface)
    caller = Caller(discovery, interface)
    scout = Scout(discovery, caller, interface, changed)
    for task in (discovery.run, caller.run, scout.run):
        nursery.start_soon(task)
    return discovery, scout
