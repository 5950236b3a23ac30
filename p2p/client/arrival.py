"""What each kind of plan comes down to: a key, a table, and whatever of the evening was saved."""

import contextlib
import secrets
import time
from dataclasses import dataclass, replace

import trio

from p2p.audit.ledger import Ledger
from p2p.client.finder import Contact
from p2p.client.model import Snapshot
from p2p.client.plans import Host, Options, Resume
from p2p.client.publisher import Publisher
from p2p.errors import UserError
from p2p.lobby.attendee import LocalPlayer
from p2p.lobby.peer import LobbyPeer
from p2p.log.signing import Signer
from p2p.net.addresses import Address
from p2p.net.channel import TableKeys
from p2p.progress import Meter
from p2p.store import identity, saved
from p2p.store.logs import LogNames, read_terms
from p2p.store.mend import mended_index
from p2p.store.stored_game import StoredGame
from p2p.store.tables import SavedTable
from p2p.text import MAX_TABLE_CHARS, tidy
from p2p.wordlist import normal_code

PROGRESS_EVERY_S = 0.5


@dataclass
class Arrival:
    peer: LobbyPeer
    table: SavedTable
    keys: TableKeys
    logs: LogNames
    hints: tuple[Address, ...] = ()
    resumed: StoredGame | None = None


class ArrivalBuilder:
    """Its methods raise UserError. The locks and files that they take are released with `cleanup`."""

    def __init__(self, options: Options, publisher: Publisher, cleanup: contextlib.ExitStack) -> None:
        self._options, self._cleanup = options, cleanup
        self._tell, self._show = publisher.tell, publisher.show

    def hold(self, table_id: bytes, key: bytes) -> None:
        """Keep other processes of this home folder out of our seat at a table."""
        if lock := identity.lock_seat(table_id, key):
            self._cleanup.callback(lock.release)

    def open(self, plan: Host, logs: LogNames) -> Arrival:
        if plan.offline:
            if plan.bots < 1:
                raise UserError("A game against bots needs at least one.")
            plan = replace(plan, players=plan.bots + 1, code=None)
        if plan.code is not None and not normal_code(plan.code):
            raise UserError("A code needs some letters or digits.")
        name = tidy(plan.table or "", MAX_TABLE_CHARS) or f"{self._options.name}'s table"
        player = self._player(identity.identity(), self._options.name, offline=plan.offline)
        peer = LobbyPeer(player, b"", Ledger(b""), self._tell, time.time)
        first = tidy(plan.first or "")
        peer.leadership.open_table(name, plan.settings, first, plan.players, plan.bots, plan.level)
        table = SavedTable(peer.keeper.ledger, peer.key, player.name, peer.id, name, plan.code, plan.port)
        table = replace(table, offline=plan.offline, order=mended_index().next_order)
        return Arrival(peer, table, TableKeys(plan.code), logs)

    async def join(self, contact: Contact, logs: LogNames, *, watch: bool, taken: set[bytes]) -> Arrival:
        """Choose a key for this table, and restore any saved seat.

        `taken` holds those of our keys that are in use there already, by a copy of this home folder.
        """
        banner, hints, taken = contact.found.banner, (contact.found.address,), {contact.key, *taken}
        index = mended_index()
        seats, code = saved.seats_at(index, contact.origin, banner.table_id), contact.keys.code
        # Any table can claim an evening's origin, which is announced. Only the code proves that it is ours.
        if any(seat.code and normal_code(seat.code) != normal_code(code or "") for seat in seats):
            raise UserError(
                f"{banner.table} passes itself off as a private table of yours, but lacks its code. "
                "Choose another, or let `dealerless resume` look for the true one."
            )
        free = [] if watch else [seat for seat in seats if seat.key not in taken]
        if claimed := saved.claim(free, self._options.name):
            seat, lock = claimed
            self._cleanup.callback(lock.release)
            if seat.game:
                self._tell("notice", "You have a seat in an unfinished game here, and return to it.", None)
            hosting = seat.hosting and seat.table_id == banner.table_id
            me = seat.me if seat.game else self._options.name
            arrival = await self._restore(
                replace(seat, me=me, table_id=banner.table_id, hosting=hosting, code=code, offline=False)
            )
            return replace(arrival, keys=contact.keys, hints=hints, logs=logs)
        if watch:
            signer = Signer(secrets.token_bytes(32))
        else:
            signer, lock = identity.free_identity(contact.origin, taken)
            self._cleanup.callback(lock.release)
        player = self._player(signer, self._options.name, watches=watch)
        ledger = saved.ledger_of(index, contact.origin)
        peer = LobbyPeer(player, banner.table_id, ledger, self._tell, time.time, met=contact.key)
        table = SavedTable(ledger, b"" if watch else peer.key, player.name, peer.id, banner.table, code)
        return Arrival(peer, replace(table, order=index.next_order), contact.keys, logs, hints)

    async def resume(self, plan: Resume) -> Arrival:
        seats = saved.to_resume(plan.log, plan.key)
        if (claimed := saved.claim(seats, self._options.name)) is None:
            raise UserError(f"Another process is playing {seats[0].me}'s seat in that game already.")
        seat, lock = claimed
        self._cleanup.callback(lock.release)
        return await self._restore(seat)

    def _show_progress(self, words: str) -> None:
        """From the thread that checks the log."""
        trio.from_thread.run_sync(self._show, Snapshot("connecting", advice=words))

    async def _restore(self, seat: SavedTable) -> Arrival:
        stored, now_s = None, trio.current_time()
        if seat.game:
            progress = Meter("Checking the saved game", self._show_progress, PROGRESS_EVERY_S)
            stored = await trio.to_thread.run_sync(
                StoredGame.resume, seat.game, self._options.keep_secret, now_s, progress
            )
            self._cleanup.callback(stored.close)
        signer = stored.own.signer if stored and stored.own else identity.identity_with(seat.key)
        player = self._player(signer, seat.me, offline=seat.offline)
        peer = LobbyPeer(player, seat.table_id, seat.ledger, self._tell, time.time)
        terms = stored.node.terms if stored else None
        last = terms or (read_terms(seat.log) if seat.log and not seat.roster else None)
        peer.restore(seat.roster, seat.settings, seat.name, last, resumes=terms is not None)
        if seat.hosting or seat.offline:
            bots = [local.signer for local in stored.node.seats] if stored else []
            peer.leadership.reopen(bots, saved.has_begun, trio.current_time())
        logs = LogNames.after(seat.log) if seat.log else LogNames(None)
        return Arrival(peer, seat, TableKeys(seat.code), logs, (), stored)

    def _player(
        self, signer: Signer, name: str, *, watches: bool = False, offline: bool = False
    ) -> LocalPlayer:
        return LocalPlayer(
            signer, name, watches, self._options.unattended, self._options.keep_secret, offline
        )
