"""A stay at one table: it joins the lobby, the games, the network and the front end."""

import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import trio

from p2p import wire
from p2p.audit.match import GameResult
from p2p.client import commands
from p2p.client.assistance import Assistance
from p2p.client.bookmark import Bookmark
from p2p.client.clock import TurnClock
from p2p.client.game import GameDriver
from p2p.client.log_exchange import LogExchange
from p2p.client.model import Snapshot
from p2p.client.news import lobby_news
from p2p.client.plans import Options
from p2p.client.publisher import Publisher
from p2p.client.router import GameRouter
from p2p.client.seated_programs import SeatedPrograms
from p2p.errors import ProtocolError, UserError
from p2p.lobby.following import Begin, CallOff, Order
from p2p.lobby.model import Lobby
from p2p.lobby.peer import LobbyPeer
from p2p.lockstep.keyring import LocalSeat
from p2p.log.terms import Terms
from p2p.net.addresses import Address, is_loopback, literal_address
from p2p.net.banner import Banner
from p2p.net.connection import Connection
from p2p.net.endpoint import Endpoint
from p2p.net.mesh import LAST_RETRY_S
from p2p.net.tasks import Signal
from p2p.store import saved
from p2p.store.logs import LogNames
from p2p.store.mend import mended_index
from p2p.store.people import People
from p2p.store.stored_game import StoredGame
from p2p.store.tables import SavedTable

TICK_S = 1
TWIN = "Another process at this table has your identity. Was your home folder copied?"

_log = logging.getLogger(__name__)


class TableDriver:
    def __init__(
        self,
        nursery: trio.Nursery,
        peer: LobbyPeer,
        table: SavedTable,
        options: Options,
        logs: LogNames,
        publisher: Publisher,
    ) -> None:
        self.peer = peer
        self.router = GameRouter(nursery)
        self.exchange = LogExchange(peer, self.router, table.name, self.wake, self.notice)
        self.programs = SeatedPrograms(options, self.notice)
        self.lobby: Lobby | None = None
        self.endpoint: Endpoint | None = None
        self.settled = Signal()
        """Fired once each change has been acted on and shown."""
        self._options, self._logs, self._publisher = options, logs, publisher
        self._bookmark, self._clock, self._people = Bookmark(table), TurnClock(table.clock), People()
        self._assistance = Assistance(table.assisted)
        self._hints: tuple[Address, ...] = ()
        self._opener: bytes | None = None
        self._shown: GameDriver | None = None
        self._woken, self._reached_at_s = trio.Event(), trio.current_time()
        for task in (self.programs.close_when_cancelled, self._bookmark.run):
            nursery.start_soon(task)

    def go_online(self, endpoint: Endpoint, hints: tuple[Address, ...]) -> None:
        self.endpoint, self._hints = endpoint, hints

    def resume(self, stored: StoredGame) -> None:
        self._start_game(stored.node.terms, lambda: stored)

    def handle(self, command: commands.Command) -> None:
        try:
            if isinstance(command, commands.GameCommand) and self._shown:
                self._shown.handle(command)
            elif isinstance(command, commands.TakeHint):
                self._take_hint(command.position)
            elif isinstance(command, commands.TableCommand):
                self.peer.handle(command, trio.current_time())
        except UserError as error:
            self._publisher.refuse(command, error)
        self.wake()

    def wake(self) -> None:
        self._woken.set()

    async def run(self) -> None:
        next_tick_s = trio.current_time() + TICK_S
        while True:
            self._woken = trio.Event()
            self._settle()
            with trio.move_on_at(next_tick_s):
                await self._woken.wait()
            if (now_s := trio.current_time()) >= next_tick_s:
                next_tick_s = now_s + TICK_S
                for game in self.router.games:
                    game.tick(now_s)

    # What the mesh asks of its owner.

    def banner(self, station: bytes) -> Banner:
        lobby, table = self.lobby, self._bookmark.table
        return Banner(
            self.peer.id,
            station,
            table.name,
            lobby.settings.game if lobby else "",
            private=table.code is not None,
            playing=self.peer.game.in_play,
            gathering=self.peer.is_opener,
            seated=self.peer.seated,
            seats=lobby.seats if lobby else 0,
        )

    def is_player(self, key: bytes) -> bool:
        return self.peer.company.is_player(key) or self.router.has_seat(key)

    def is_spectator(self, key: bytes) -> bool:
        return self.peer.company.is_spectator(key)

    def claim(self) -> object:
        return self.peer.leadership.claim()

    def meet(self, key: bytes, claim: object) -> None:
        self.peer.company.meet(key, claim, trio.current_time())
        self.wake()

    def connected(self, connection: Connection) -> None:
        self.peer.company.connect(connection.key, trio.current_time())
        self._send_notes()
        self.router.connect(connection)
        self.wake()

    def disconnected(self, connection: Connection) -> None:
        self.peer.company.disconnect(connection.key, trio.current_time())
        self.router.disconnect(connection)
        self.wake()

    async def receive(self, connection: Connection, message: tuple[Any, ...]) -> None:
        match message:
            case ("note", note):
                if self.peer.company.receive(connection.key, note, trio.current_time()):
                    self.wake()
                self._send_notes()
            case ("game", terms):
                self.router.take_offer(connection, wire.blob(terms, "a game's terms"))
                with suppress(UserError):
                    self.peer.offer(connection.key, Terms.decode(terms), self._bookmark.table.name)
                self.wake()
            case ("fetch" | "log", *_):
                await self.exchange.receive(connection, message)
            case (str(), bytes(game_id), *_):
                await self.router.receive(connection, game_id, message)
            case _:
                raise ProtocolError("a message is of no known kind")

    def notice(self, text: str) -> None:
        self._publisher.tell("notice", text)
        self.wake()

    def _settle(self) -> None:
        now_s, latest, endpoint = trio.current_time(), self.router.latest, self.endpoint
        status = latest.status if latest else None
        if latest and status:
            self._assistance.follow(status, latest.bot_moves)
            if status.view.seat is not None:
                self.peer.handle(commands.Declare("assisted", self._assistance.fact(status, now_s)), now_s)
        orders = self.peer.update(now_s, status, self._results(), endpoint.addresses if endpoint else ())
        if endpoint and endpoint.mesh.table_id != self.peer.id:
            _log.debug("Moving to the table %s", self.peer.id[:4].hex())
            endpoint.mesh.move(self.peer.id)
            self.wake()
        self._send_notes()
        self._show(now_s)  # First, so that no game is replaced before its result has been shown.
        self._save()
        for order in orders:
            self._carry_out(order)
            self.wake()
        if endpoint:
            known = (*self._hints, *filter(None, map(literal_address, self._bookmark.table.addresses)))
            endpoint.update(known, self.peer.keeper.ledger.origin, missing=self.peer.misses_someone)
        self.settled.fire()

    def _take_hint(self, position: tuple[int, int]) -> None:
        if self._assistance.take_hint(position) and self.lobby and not self.lobby.offline:
            self.notice("You took a hint. Everyone at the table is told.")
            if any(facts.release < 3 for _, facts in self.lobby.facts):
                # Older releases can be told only by chat, which may be over its rate limit.
                with suppress(UserError):
                    self.peer.handle(commands.Say("(Took a hint.)"), trio.current_time())

    def _results(self) -> Iterator[GameResult]:
        for game in self.router.games:
            if game.status and (end := game.status.result):
                if game.log:
                    self.exchange.keep_path(game.terms.id, game.log)
                yield GameResult.of(game.terms, end.winners, end.final, end.disputed, game.status.gone)

    def _save(self) -> None:
        peer, table, endpoint, latest = self.peer, self._bookmark.table, self.endpoint, self.router.latest
        origin = peer.keeper.ledger.origin
        if origin != table.ledger.origin and saved.seats_at(mended_index(), origin, b""):
            raise UserError(
                "This table goes on with an evening that you have saved. Use `dealerless resume`."
            )
        roster, settings = peer.to_save()
        table = replace(
            table,
            ledger=peer.keeper.ledger,
            me=peer.company.name_of(peer.key) if peer.company.is_player(peer.key) else table.me,
            table_id=peer.id,
            port=endpoint.port if endpoint else None,
            hosting=peer.is_opener,
            roster=roster or table.roster,
            settings=settings or table.settings,
            clock=self._clock.saved if peer.game.clock_s else "",
            assisted=self._assistance.saved,
            log=latest.log if latest and latest.log else table.log,
        )
        reached = endpoint.mesh.reached.values() if endpoint else ()
        self._bookmark.update(table, [*map(str, reached), *peer.company.addresses])

    def _send_notes(self) -> None:
        for key, note in self.peer.company.outbox():
            if self.endpoint and (connection := self.endpoint.mesh.connections.get(key)):
                connection.send(("note", note))

    def _carry_out(self, order: Order) -> None:
        now_s, name = trio.current_time(), self._bookmark.table.name

        def begin(terms: Terms, seats: tuple[LocalSeat, ...], place: float) -> StoredGame:
            self._bookmark.flush()  # First, so that whatever is signed can be resumed with its match.
            if seats:
                return StoredGame.begin(terms, seats, self._logs, name, now_s, place)
            # A player's --log names only the games that they play, so a watched game gets a default name.
            logs = self._logs if self.peer.player.watches else LogNames(None)
            return StoredGame.watch(terms, logs, name, now_s)

        match order:
            case Begin(terms, seats):
                self._start_game(terms, partial(begin, terms, seats, self._bookmark.next_order()))
            case CallOff():
                self.router.discard_latest()
                self._shown = None

    def _start_game(self, terms: Terms, open_game: Callable[[], StoredGame]) -> None:
        _log.debug("Following the game %s", terms.id[:4].hex())
        game = GameDriver(terms, self._options, self.wake, self._publisher, self.programs)
        if self._options.auto_program and self.endpoint and terms.seat_of(self.peer.key) is not None:
            self.handle(commands.Say("(A bot plays this seat.)"))  # Release 1 shows no other mark.
        self.router.start(game, open_game)

    def _show(self, now_s: float) -> None:
        peer, latest, endpoint = self.peer, self.router.latest, self.endpoint
        if latest and latest.status and latest.terms == peer.game.terms:
            self._shown = latest
        if lobby := peer.view():
            members = tuple(
                it._replace(new_key=not (it.bot or it.me) and self._people.has_new_key(it.name, it.key))
                for it in lobby.members
            )
            addresses, code = self._addresses_to_give(), self._bookmark.table.code
            self._change_lobby(lobby._replace(members=members, addresses=addresses, code=code))
        advice = TWIN if peer.company.has_twin else endpoint.discovery.trouble if endpoint else None
        is_admitted = peer.player.watches or peer.company.is_player(peer.key)
        if self._shown:
            snapshot = self._keep_time(self._shown, now_s)
        elif self.lobby and is_admitted and not peer.game.is_resumed:
            snapshot = Snapshot("lobby", lobby=self.lobby)
        else:
            snapshot = Snapshot("connecting")
        if endpoint and endpoint.mesh.connections:
            self._reached_at_s = now_s
        is_cut_off = peer.player.watches and now_s - self._reached_at_s > LAST_RETRY_S
        if endpoint and (snapshot.phase == "connecting" or is_cut_off):
            advice = endpoint.why_unreached() or advice
        self._publisher.show(replace(snapshot, advice=advice))

    def _addresses_to_give(self) -> tuple[str, ...]:
        """A spectator does not listen, and so passes on the address at which it reached the opener."""
        if self.endpoint is None:
            return ()
        reached = self.endpoint.mesh.reached.get(self._opener or b"")
        if self.peer.player.watches and reached and not is_loopback(reached.host):
            return (str(reached),)
        return self.endpoint.addresses

    def _keep_time(self, game: GameDriver, now_s: float) -> Snapshot:
        """Run the clock, and let the bot move for a player who is away or out of time."""
        lobby, status = self.lobby, game.status
        self._clock.update(status, now_s, paused=bool(lobby and lobby.paused))
        left_s = self._clock.left_s(self.peer.game.clock_s)
        due = status.position if status and status.view.choice else None
        game.stand_in(due if self.peer.facts.stand_in or left_s == 0 else None)
        game.follow_members(lobby.members if lobby else ())
        return Snapshot(
            "game",
            lobby=lobby,
            game=status,
            log=game.log,
            thinking_s=self._clock.thinking_s,
            clock_left_s=left_s,
            assisted=self._assistance.by_seat(game.terms, self.peer.key),
        )

    def _change_lobby(self, lobby: Lobby) -> None:
        for text in (*lobby_news(self.lobby, lobby), *self._assistance.hear(lobby.members)):
            self._publisher.tell("notice", text)
        opener = lobby.opener
        if opener and self._opener not in (None, opener.key):
            who = "You now run" if opener.me else f"{opener.name} now runs"
            self._publisher.tell("notice", f"{who} the table. Its name, settings and score are the same.")
        self.lobby, self._opener = lobby, opener.key if opener else self._opener
