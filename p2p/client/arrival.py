"""What each kind of plan comes down to: a key, a table, and whatever of the evening was saved."""

import contextlib
import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import trio

from p2p import wire
from p2p.audit.ledger import Ledger
from p2p.client.finder import Contact
from p2p.client.model import Host, Options, Resume, Snapshot
from p2p.client.publisher import Publisher
from p2p.errors import ProtocolError, UserError
from p2p.lobby.evening import Evening, short_id
from p2p.lobby.host import LobbyHost
from p2p.lobby.model import Member
from p2p.lobby.notes import SALT_BYTES, Role, Roster
from p2p.lobby.peer import LobbyPeer, LocalPlayer, expect_back
from p2p.log.signing import Signer
from p2p.net.addresses import Address
from p2p.net.channel import TableKeys
from p2p.progress import Meter
from p2p.store import identity, saved
from p2p.store.logs import LogNames, read_terms
from p2p.store.stored_game import StoredGame
from p2p.store.tables import SavedTable
from p2p.text import MAX_TABLE_CHARS, tidy
from p2p.wordlist import normal_code

PROGRESS_EVERY_S = 0.5


@dataclass
class Arrival:
    peer: LobbyPeer
    saved: SavedTable
    keys: TableKeys
    logs: LogNames
    hints: tuple[Address, ...] = ()
    resumed: StoredGame | None = None
    past_logs: dict[bytes, Path] = field(default_factory=dict)


class ArrivalBuilder:
    """Its methods raise UserError. The locks and files that they take are released with `cleanup`."""

    def __init__(self, options: Options, publisher: Publisher, cleanup: contextlib.ExitStack) -> None:
        self._options, self._tell, self._cleanup = options, publisher.tell, cleanup
        self._show = publisher.show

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
        signer = identity.identity()
        me = Member(signer.key, self._options.name)
        name = tidy(plan.table or "", MAX_TABLE_CHARS) or f"{me.name}'s table"
        roster = Roster(
            secrets.token_bytes(SALT_BYTES), name, plan.settings, 0, (me,), tidy(plan.first or "") or None
        )
        host = LobbyHost(
            signer.key, roster, plan.players, starts_when_full=plan.offline or self._options.unattended
        )
        host.open_with(plan.bots, plan.level)
        peer = self._peer(signer, me.name, "open", host.table_id, Evening(host.table_id))
        peer.run_table(host)
        table = SavedTable(Ledger(peer.id), signer.key, me.name, peer.id, name, plan.code, plan.port)
        return Arrival(peer, replace(table, offline=plan.offline), TableKeys(plan.code), logs)

    async def join(self, contact: Contact, logs: LogNames, *, watch: bool, taken: set[bytes]) -> Arrival:
        """`taken` are keys of this home folder's that a copy of it is using at the table."""
        banner, hints, taken = contact.found.banner, (contact.found.address,), {contact.key, *taken}
        seats = [] if watch else saved.seats_at(contact.origin, banner.table_id)
        if claimed := saved.claim([seat for seat in seats if seat.key not in taken], self._options.name):
            seat, lock = claimed
            self._cleanup.callback(lock.release)
            if seat.game:
                self._tell("notice", "You have a seat in an unfinished game here, and return to it.", None)
            seat = seat if seat.game else replace(seat, me=self._options.name)
            arrival = await self._restore(seat, banner.table_id)
            table = replace(arrival.saved, code=contact.keys.code)
            return replace(arrival, saved=table, keys=contact.keys, hints=hints, logs=logs)
        if watch:
            signer = Signer(secrets.token_bytes(32))
        else:
            signer, lock = identity.free_identity(contact.origin, taken)
            self._cleanup.callback(lock.release)
        role: Role = "watch" if watch else "sit"
        evening, paths = _recall(ledger := saved.ledger_of(contact.origin), [contact.key])
        peer = self._peer(signer, self._options.name, role, banner.table_id, evening)
        key = b"" if watch else signer.key
        table = SavedTable(ledger, key, self._options.name, peer.id, banner.table, contact.keys.code)
        return Arrival(peer, table, contact.keys, logs, hints, None, paths)

    async def resume(self, plan: Resume) -> Arrival:
        seats = saved.to_resume(plan.log, plan.key)
        if (claimed := saved.claim(seats, self._options.name)) is None:
            raise UserError(f"Another process is playing {seats[0].me}'s seat in that game already.")
        seat, lock = claimed
        self._cleanup.callback(lock.release)
        return await self._restore(seat, seat.table_id)

    def _show_progress(self, words: str) -> None:
        """From the thread that checks the log."""
        trio.from_thread.run_sync(self._show, Snapshot("connecting", advice=words))

    async def _restore(self, seat: SavedTable, table_id: bytes) -> Arrival:
        game, stored = seat.game, None
        if game:
            progress = Meter("Checking the saved game", self._show_progress, PROGRESS_EVERY_S)
            stored = await trio.to_thread.run_sync(
                StoredGame.resume, game, self._options.keep_secret, trio.current_time(), progress
            )
            self._cleanup.callback(stored.close)
        terms = stored.node.terms if stored else None
        roster = _saved_roster(seat)
        if roster is None and seat.log:
            roster = Roster.of_game(terms or read_terms(seat.log), seat.name)
        if roster is None:
            raise UserError(
                "What was saved of that match is damaged. Join its table again, or open a new one."
            )
        evening, paths = _recall(seat.ledger, (it.key for it in roster.people))
        signer = stored.own.signer if stored and stored.own else identity.identity_with(seat.key)
        peer = self._peer(signer, seat.me, "sit", table_id, evening)
        if seat.hosting and seat.table_id == table_id and _saved_roster(seat):
            bots = (local.signer for local in stored.node.seats) if stored else ()
            host = LobbyHost.carrying_on(
                seat.key, roster, bots, starts_when_full=seat.offline or self._options.unattended
            )
            if (
                roster.playing
                and roster.playing.seat_of(seat.key) is not None
                and not saved.has_begun(roster.playing.id)
            ):
                host.call_off(trio.current_time())
            expect_back(host, peer.player, trio.current_time())
            peer.run_table(host)
        peer.restore(roster, terms)
        latest_log = game.log if game else seat.log
        logs = LogNames.after(latest_log) if latest_log else LogNames(None)
        return Arrival(peer, seat, TableKeys(seat.code), logs, (), stored, paths)

    def _peer(self, signer: Signer, name: str, role: Role, table_id: bytes, evening: Evening) -> LobbyPeer:
        player = LocalPlayer(signer, name, role, self._options.unattended, self._options.keep_secret)
        return LobbyPeer(player, table_id, evening, self._tell, time.time)


def _recall(ledger: Ledger, known: Iterable[bytes]) -> tuple[Evening, dict[bytes, Path]]:
    """An evening with the games that count in it, and where their logs are."""
    paths = {short_id(game): log for game, log in saved.logs_of(ledger).items()}
    people = {*known, *(key for result in ledger.results.values() for key in result.people)}
    return Evening(ledger.origin, people, ledger.results.values()), paths


def _saved_roster(table: SavedTable) -> Roster | None:
    with contextlib.suppress(ProtocolError):
        roster = Roster.decode(wire.unpack(table.roster))
        return replace(roster, settings=roster.settings._replace(**table.settings))
    return None
