"""A stay at one table: it joins the lobby, the games, the network and the front end."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import trio

from p2p import wire
from p2p.audit.ledger import Ledger
from p2p.audit.match import GameResult, Stamp
from p2p.client import model
from p2p.client.bookmark import Bookmark
from p2p.client.clock import TurnClock
from p2p.client.game import GameDriver
from p2p.client.log_exchange import LogExchange
from p2p.client.model import Options, Snapshot
from p2p.client.news import lobby_news
from p2p.client.publisher import Publisher
from p2p.client.router import GameRouter
from p2p.client.seated_programs import SeatedPrograms
from p2p.errors import ProtocolError, UserError
from p2p.lobby.evening import short_id
from p2p.lobby.following import Begin, CallOff, Order
from p2p.lobby.model import Lobby
from p2p.lobby.notes import Note
from p2p.lobby.peer import LobbyPeer
from p2p.lobby.succession import Claim
from p2p.lobby.view import lobby_of
from p2p.lockstep.keyring import LocalSeat
from p2p.log.terms import Terms
from p2p.net.addresses import Address, literal_address
from p2p.net.banner import Banner
from p2p.net.connection import Connection
from p2p.net.endpoint import Endpoint
from p2p.net.tasks import Signal
from p2p.store.logs import LogNames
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
        saved: SavedTable,
        options: Options,
        logs: LogNames,
        publisher: Publisher,
        past_logs: dict[bytes, Path],
    ) -> None:
        self.peer = peer
        self.router = GameRouter(nursery)
        self.exchange = LogExchange(peer, self.router, past_logs, self.wake, self.notice)
        self.programs = SeatedPrograms(options, self.notice)
        self.lobby: Lobby | None = None
        self.endpoint: Endpoint | None = None
        self.settled = Signal()
        """Fired once each change has been acted on and shown."""
        self._options, self._logs, self._publisher = options, logs, publisher
        self._bookmark, self._clock, self._people = Bookmark(saved), TurnClock(), People()
        self._hints: tuple[Address, ...] = ()
        self._opener: bytes | None = None
        self._shown: GameDriver | None = None
        self._woken = trio.Event()
        for task in (self.programs.close_when_cancelled, self._bookmark.run):
            nursery.start_soon(task)

    def go_online(self, endpoint: Endpoint, hints: tuple[Address, ...]) -> None:
        self.endpoint, self._hints = endpoint, hints

    def resume(self, stored: StoredGame) -> None:
        self._start_game(stored.node.terms, lambda: stored)

    def handle(self, command: model.Command) -> None:
        peer, now_s = self.peer, trio.current_time()
        try:
            match command:
                case _ if isinstance(command, model.GameCommand) and self._shown:
                    self._shown.handle(command)
                case model.Say(text):
                    peer.chat.say(peer.name_of(peer.key), text, now_s)
                case model.Nudge():
                    peer.chat.nudge(peer.game.status if peer.game.is_busy else None, now_s)
                case model.Rematch():
                    peer.get_ready()
                case model.SitOut(wanted):
                    peer.sit_out(wanted)
                case model.StandIn(wanted):
                    peer.stand_in(wanted)
                case model.Pause(wanted):
                    peer.pause(wanted)
                case model.Start():
                    peer.as_host().ask_to_start()
                    if not peer.attendance.sitting_out:
                        peer.get_ready()
                case model.AddBot(level):
                    peer.as_host().add_bot(level)
                case model.TurnAway(key):
                    peer.as_host().turn_away(key)
                case model.Configure(settings):
                    peer.configure(settings, now_s)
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
        lobby, host = self.lobby, self.peer.host
        seats = lobby.seats if lobby else 0
        return Banner(
            self.peer.id,
            station,
            self._bookmark.table.name,
            lobby.settings.game if lobby else "",
            private=self._bookmark.table.code is not None,
            playing=self.peer.game.in_play,
            gathering=host is not None,
            seated=host.seated() if host else sum(it.connected for it in lobby.members) if lobby else 0,
            seats=seats,
        )

    def is_player(self, key: bytes) -> bool:
        return self.peer.is_player(key) or any(it.terms.seat_of(key) is not None for it in self.router.games)

    def is_spectator(self, key: bytes) -> bool:
        here = self.peer.gossip.heard().get(key)
        return here is not None and here.role == "watch"

    def claim(self) -> Claim:
        return self.peer.claim(trio.current_time())

    def meet(self, key: bytes, claim: object) -> None:
        self.peer.meet(key, Claim.read(claim), trio.current_time())
        self._follow_move()

    def connected(self, connection: Connection) -> None:
        self.peer.gossip.connect(connection.key, trio.current_time())
        self._send_notes()
        self.router.connect(connection)
        self.wake()

    def disconnected(self, connection: Connection) -> None:
        self.peer.gossip.disconnect(connection.key, trio.current_time())
        self.router.disconnect(connection)
        self.wake()

    async def receive(self, connection: Connection, message: tuple[Any, ...]) -> None:
        match message:
            case ("note", note):
                if self.peer.receive(connection.key, Note.read(note), trio.current_time()):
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
        self._count_results()
        orders = self.peer.update(
            now_s, latest.status if latest else None, endpoint.addresses if endpoint else ()
        )
        self._follow_move()
        self._send_notes()
        self._bookmark.update(self._as_saved(), self._players_addresses())
        self._show(now_s)  # First, so that no game is replaced before its result has been shown.
        for order in orders:
            self._carry_out(order)
            self.wake()
        if endpoint:
            stored = filter(None, map(literal_address, self._bookmark.table.addresses))
            endpoint.update(
                (*self._hints, *stored), self.peer.evening.origin, missing=self.peer.misses_someone(now_s)
            )
        self.settled.fire()

    def _as_saved(self) -> SavedTable:
        peer, roster, saved = self.peer, self.peer.roster, self._bookmark.table
        if roster is None:
            return saved
        ledger = Ledger.of(peer.evening.origin, filter(peer.evening.counts, peer.evening.results.values()))
        if stamp := peer.game.terms and Stamp.of(peer.game.terms):
            ledger = replace(ledger, begun=stamp, match=max(stamp.match, ledger.match))
        return replace(
            saved,
            ledger=ledger,
            me=peer.name_of(peer.key) if peer.is_player(peer.key) else peer.player.name,
            table_id=peer.id,
            hosting=peer.host is not None,
            roster=wire.pack(roster.body()),
            settings={"first_to": roster.settings.first_to, "clock_s": roster.settings.clock_s},
            port=self.endpoint.port if self.endpoint else None,
        )

    def _count_results(self) -> None:
        for game in self.router.games:
            if game.status and (result := game.status.result):
                counted = GameResult.of(game.terms, result.winners, result.final, result.disputed)
                self.peer.evening.add(counted, vouched=game.terms.table == self.peer.id)
                if game.log:
                    self.exchange.paths.setdefault(short_id(game.terms.id), game.log)

    def _follow_move(self) -> None:
        if self.endpoint and self.endpoint.mesh.table_id != self.peer.id:
            _log.debug("Moving to the table %s", self.peer.id[:4].hex())
            self.endpoint.mesh.move(self.peer.id)
            self.wake()

    def _send_notes(self) -> None:
        for key, note in self.peer.gossip.outbox():
            if self.endpoint and (connection := self.endpoint.mesh.connections.get(key)):
                connection.send(("note", note))

    def _players_addresses(self) -> list[str]:
        reached = self.endpoint.mesh.reached.values() if self.endpoint else ()
        heard = (here for key, here in self.peer.gossip.heard().items() if self.is_player(key))
        return [*map(str, reached), *(address for here in heard for address in here.addresses)]

    def _carry_out(self, order: Order) -> None:
        now_s, name = trio.current_time(), self._bookmark.table.name

        def begin(terms: Terms, seats: tuple[LocalSeat, ...]) -> StoredGame:
            self._bookmark.flush()  # First, so that whatever is signed can be resumed with its match.
            if seats:
                return StoredGame.begin(terms, seats, self._logs, name, now_s)
            # A player's --log is for the games that they play.
            return StoredGame.watch(
                terms, self._logs if self.peer.player.role == "watch" else LogNames(None), name, now_s
            )

        match order:
            case Begin(terms, seats):
                self._start_game(terms, partial(begin, terms, seats))
            case CallOff():
                self.router.discard_latest()
                self._shown = None

    def _start_game(self, terms: Terms, open_game: Callable[[], StoredGame]) -> None:
        _log.debug("Following the game %s", terms.id[:4].hex())
        game = GameDriver(terms, self._options, self.wake, self._publisher, self.programs)
        if self._options.auto_program and self.endpoint and terms.seat_of(self.peer.key) is not None:
            self.handle(model.Say("(A bot plays this seat.)"))  # Release 1 shows no other mark.
        self.router.start(game, open_game)

    def _show(self, now_s: float) -> None:
        peer, latest, endpoint = self.peer, self.router.latest, self.endpoint
        if latest and latest.status and latest.terms == peer.game.terms:
            self._shown = latest
        if lobby := lobby_of(peer, self._people.has_new_key, now_s):
            addresses, code = endpoint.addresses if endpoint else (), self._bookmark.table.code
            self._change_lobby(lobby._replace(addresses=addresses, code=code, offline=not endpoint))
        advice = TWIN if peer.has_twin else endpoint.discovery.trouble if endpoint else None
        if self._shown:
            snapshot = self._keep_time(self._shown, now_s)
        elif (
            self.lobby and not peer.is_returning and (peer.player.role == "watch" or peer.is_player(peer.key))
        ):
            snapshot = Snapshot("lobby", lobby=self.lobby)
        else:
            snapshot = Snapshot("connecting")
        if endpoint and (snapshot.phase == "connecting" or peer.player.role == "watch"):
            advice = endpoint.why_unreached() or advice
        self._publisher.show(replace(snapshot, advice=advice))

    def _keep_time(self, game: GameDriver, now_s: float) -> Snapshot:
        """Run the clock, and let the bot move for a player who is away or out of time."""
        lobby, status = self.lobby, game.status
        self._clock.update(status, now_s, paused=bool(lobby and lobby.paused))
        left_s = self._clock.left_s(self.peer.game.clock_s)
        due = status.position if status and status.view.choice else None
        game.stand_in(due if self.peer.attendance.stand_in or left_s == 0 else None)
        thinking_s = self._clock.thinking_s
        return Snapshot(
            "game", lobby=lobby, game=status, log=game.log, thinking_s=thinking_s, clock_left_s=left_s
        )

    def _change_lobby(self, lobby: Lobby) -> None:
        for text in lobby_news(self.lobby, lobby):
            self._publisher.tell("notice", text)
        opener = next((member for member in lobby.members if member.opener), None)
        if opener and self._opener not in (None, opener.key):
            who = "You now run" if opener.me else f"{opener.name} now runs"
            self._publisher.tell("notice", f"{who} the table. Its name, settings and score are the same.")
        self.lobby, self._opener = lobby, opener.key if opener else self._opener
