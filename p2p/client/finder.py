"""From what the user typed to a table that answers and, if it is private, a code that fits."""

import secrets
from contextlib import suppress
from dataclasses import dataclass

import trio

from p2p.client.commands import Leave, Pick
from p2p.client.mailbox import Mailbox
from p2p.client.model import Snapshot, tables_called
from p2p.client.plans import Join, Options
from p2p.client.publisher import Publisher
from p2p.errors import UserError
from p2p.lobby.succession import Claim
from p2p.log.signing import Signer
from p2p.net import advice
from p2p.net.addresses import Address, parse_address
from p2p.net.banner import STATION_BYTES, Banner, FoundTable
from p2p.net.channel import CONNECTION_ERRORS, TableKeys, WrongCode
from p2p.net.discovery import Discovery
from p2p.net.prober import Prober
from p2p.net.reverse import ReverseDialer
from p2p.net.tasks import Signal
from p2p.store import saved
from p2p.wordlist import normal_code

OTHER_TABLES_WAIT_S = 0.5
"""How long to wait for other tables after the first is found."""
RETRY_S = 0.5
GIVE_UP_AFTER_S = 15
"""How long an unattended process searches, since nobody is there to act on advice."""


@dataclass(frozen=True, slots=True)
class Contact:
    """A table that has been reached, with the code that opens it."""

    found: FoundTable
    key: bytes
    """That of whoever answered."""
    keys: TableKeys
    origin: bytes
    """The id of the evening's first table."""


class TableFinder:
    def __init__(self, plan: Join, options: Options, discovery: Discovery, publisher: Publisher) -> None:
        self._target, self._code, self._watch = (plan.target or "").strip(), plan.code, plan.watch
        self._options, self._discovery, self._publisher = options, discovery, publisher
        self._address: Address | None = None
        self._keys = TableKeys(None)
        self._dialer = ReverseDialer(discovery)
        self._left = False

    async def find(self, commands: Mailbox) -> Contact | None:
        """None if the user leaves first. Each `Pick` starts the search over."""
        self._address = parse_address(self._target)
        contact = None
        async with trio.open_nursery() as search:
            search.start_soon(self._dialer.run)
            while not (contact or self._left):
                async with trio.open_nursery() as attempt:
                    attempt.start_soon(self._handle, commands, attempt.cancel_scope)
                    contact = await self._try()
                    attempt.cancel_scope.cancel()
            search.cancel_scope.cancel()
        return None if self._left else contact

    async def _handle(self, commands: Mailbox, attempt: trio.CancelScope) -> None:
        while not attempt.cancel_called:
            match await commands.get():
                case Leave():
                    self._left = True
                    attempt.cancel()
                case Pick(target, code) as pick:
                    try:
                        if target is not None:
                            self._address, self._target = parse_address(target), target.strip()
                    except UserError as error:
                        self._publisher.refuse(pick, error)
                    self._code = code or self._code
                    attempt.cancel()

    async def _try(self) -> Contact:
        give_up_s = trio.current_time() + GIVE_UP_AFTER_S
        while True:
            address = self._address or await self._search()
            last = self._publisher.last
            if not last or last.phase != "connecting" or last.needs_code:
                self._publisher.show(Snapshot("connecting"))
            try:
                return await self._greet(address)
            except WrongCode as error:
                if self._options.unattended:
                    raise UserError(f"{error} Give it with --code.") from error
                self._address = address
                self._publisher.show(Snapshot("connecting", needs_code=True, advice=str(error)))
                await trio.sleep_forever()
            except CONNECTION_ERRORS as error:
                why = advice.unreachable(address, error)
                if self._address and self._options.unattended and trio.current_time() > give_up_s:
                    raise UserError(why) from error
                self._publisher.show(Snapshot("connecting", advice=why))
            await trio.sleep(RETRY_S)

    async def _greet(self, address: Address) -> Contact:
        """A handshake that is then dropped: it tests the code, and shows the listener's key but not ours."""
        channel, banner = await self._dialer.dial(address)
        async with channel.stream:
            code = self._code or (saved.code_for(banner.table_id, banner.table) if banner.private else None)
            if banner.private and not normal_code(code or ""):
                raise WrongCode(f"{banner.table} is private. Its opener can read out the code.")
            if code and not banner.private:
                # Going on would let anyone pose as the private table that the user meant.
                raise UserError(
                    f"{banner.table} has no code, so it may not be the table you mean. Try without."
                )
            self._keys = self._keys if self._keys.code == code else TableKeys(code)
            await channel.encrypt(await self._keys.of(banner.table_id))
            key, _ = await channel.check_proof()
            origin = banner.table_id
            with suppress(*CONNECTION_ERRORS):  # Release 1 hangs up, and its tables are all first tables.
                claim = await channel.meet(Signer(secrets.token_bytes(32)), bytes(STATION_BYTES), None)
                origin = Claim.read(claim).origin
        return Contact(FoundTable(address, banner), key, self._keys, origin)

    async def _search(self) -> Address:
        changed = Signal()
        prober = Prober(self._discovery, self._dialer, changed.fire)
        first_seen_s: float | None = None
        async with trio.open_nursery() as nursery:
            nursery.start_soon(prober.run)
            while True:
                tables = prober.tables()
                fitting = self._fitting(tables)
                first_seen_s = (first_seen_s or trio.current_time()) if fitting else None
                settled_at_s = first_seen_s + OTHER_TABLES_WAIT_S if first_seen_s else float("inf")
                settled = trio.current_time() >= settled_at_s
                if settled and len(fitting) == 1:
                    nursery.cancel_scope.cancel()
                    return fitting[0].address
                if settled and self._options.unattended:
                    listed = ", ".join(f"{found.banner.table} at {found.address}" for found in fitting)
                    raise UserError(
                        f"There are {len(fitting)} tables nearby: {listed}. Name the one you want."
                    )
                why = prober.advice() or (self._why_none(tables) if tables and not fitting else None)
                self._publisher.show(Snapshot("searching", nearby=tuple(fitting or tables), advice=why))
                with trio.move_on_at(float("inf") if settled else settled_at_s):
                    await changed.wait()
        raise AssertionError("the search ends only by returning")

    def _fitting(self, tables: list[FoundTable]) -> list[FoundTable]:
        if self._target:
            return tables_called(self._target, tables)
        return [
            found
            for found in tables
            if (found.banner.private or not self._code) and (self._watch or _has_seat(found.banner))
        ]

    def _why_none(self, tables: list[FoundTable]) -> str:
        if self._target:
            return f"No table nearby is called {self._target}. Still looking."
        if self._code and not any(found.banner.private for found in tables):
            return "You gave a code, but no table nearby is private. Still looking."
        return "No table nearby has a free seat. Still looking; `dealerless watch` needs none."


def _has_seat(banner: Banner) -> bool:
    return banner.seated < banner.seats or saved.has_seat(banner.table_id)
