"""A stay at one table: it joins the lobby, the games, the network and the front end."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import trio

from p2p import wire
from p2p.client import model
from p2p.client.changes import Changes
from p2p.client.game import GameDriver
from p2p.client.model import Options, Snapshot
from p2p.client.publisher import Publisher
from p2p.client.router import GameRouter
from p2p.client.seated_programs import SeatedPrograms
from p2p.errors import ProtocolError, UserError
from p2p.lobby.model import Lobby
from p2p.lobby.notes import Note
from p2p.lobby.peer import Begin, CallOff, LobbyPeer, Order
from p2p.lobby.view import lobby_of
from p2p.log.terms import Terms
from p2p.net.addresses import Address, literal_address
from p2p.net.banner import Banner
from p2p.net.connection import Connection
from p2p.net.endpoint import Endpoint
from p2p.net.tasks import Signal
from p2p.store.logs import LogNames
from p2p.store.people import People
from p2p.store.stored_game import StoredGame, Venue
from p2p.wordlist import fingerprint

TICK_S = 1
MAX_STORED_ADDRESSES = 64

_log = logging.getLogger(__name__)


class TableDriver:
    def __init__(
        self,
        nursery: trio.Nursery,
        peer: LobbyPeer,
        venue: Venue,
        options: Options,
        logs: LogNames,
        publisher: Publisher,
    ) -> None:
        self.peer = peer
        self.router = GameRouter(nursery)
        self.lobby: Lobby | None = None
        self.endpoint: Endpoint | None = None
        self.settled = Signal()
        """Fired once each change has been acted on and shown."""
        self._venue, self._options, self._logs, self._publisher = venue, options, logs, publisher
        self._people = People()
        self.programs = SeatedPrograms(options, self.notice)
        nursery.start_soon(self.programs.close_when_cancelled)
        self._hints: tuple[Address, ...] = ()
        self._shown: GameDriver | None = None
        self._woken = trio.Event()

    def go_online(self, endpoint: Endpoint, hints: tuple[Address, ...]) -> None:
        self.endpoint, self._hints = endpoint, hints
        self._venue = replace(self._venue, port=endpoint.port)

    def resume(self, stored: StoredGame) -> None:
        self.peer.resume(stored.node.terms)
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
                    peer.chat.nudge(peer.status if peer.is_busy else None, now_s)
                case model.Rematch():
                    peer.get_ready(now_s)
                case model.Start():
                    peer.as_host().ask_to_start()
                    peer.get_ready(now_s)
                case model.AddBot(level):
                    peer.as_host().add_bot(level)
                case model.TurnAway(key):
                    peer.as_host().turn_away(key)
                case model.Configure(settings):
                    peer.as_host().configure(settings)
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
            self._venue.table,
            lobby.settings.game if lobby else "",
            private=self._venue.code is not None,
            playing=self.peer.in_play,
            gathering=host is not None,
            seated=host.seated() if host else seats,
            seats=seats,
        )

    def is_player(self, key: bytes) -> bool:
        return self.peer.is_player(key) or any(it.terms.seat_of(key) is not None for it in self.router.games)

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
                if self.lobby is None:
                    with suppress(UserError):
                        self.peer.offer(connection.key, Terms.decode(terms))
                    self.wake()
            case (str(), bytes(game_id), *_):
                await self.router.receive(connection, game_id, message)
            case _:
                raise ProtocolError("a message is of no known kind")

    def notice(self, text: str) -> None:
        self._publisher.tell("notice", text)
        self.wake()

    def _settle(self) -> None:
        now_s, latest, endpoint = trio.current_time(), self.router.latest, self.endpoint
        orders = self.peer.update(
            now_s, latest.status if latest else None, endpoint.addresses if endpoint else ()
        )
        self._send_notes()
        self._show(now_s)  # First, so that no game is replaced before its result has been shown.
        for order in orders:
            self._carry_out(order)
            self.wake()
        if endpoint:
            endpoint.update(
                (*self._hints, *self._players_addresses()), missing=self.peer.misses_someone(now_s)
            )
        self.settled.fire()

    def _send_notes(self) -> None:
        for key, note in self.peer.gossip.outbox():
            if self.endpoint and (connection := self.endpoint.mesh.connections.get(key)):
                connection.send(("note", note))

    def _players_addresses(self) -> list[Address]:
        heard = (here for key, here in self.peer.gossip.heard().items() if self.is_player(key))
        return [address for here in heard for address in map(literal_address, here.addresses) if address]

    def _current_venue(self) -> Venue:
        reached = self.endpoint.mesh.reached.values() if self.endpoint else ()
        known = [*map(str, [*reached, *self._players_addresses()]), *self._venue.addresses]
        return replace(self._venue, addresses=tuple(dict.fromkeys(known))[:MAX_STORED_ADDRESSES])

    def _carry_out(self, order: Order) -> None:
        now_s, venue = trio.current_time(), self._current_venue()
        match order:
            case Begin(terms, ()):
                logs = self._logs if self.peer.player.role == "watch" else None
                self._start_game(terms, lambda: StoredGame.watch(terms, logs, now_s))
            case Begin(terms, seats):
                self._start_game(terms, lambda: StoredGame.begin(terms, seats, self._logs, venue, now_s))
            case CallOff():
                self.router.discard_latest()
                self._shown = None

    def _start_game(self, terms: Terms, open_game: Callable[[], StoredGame]) -> None:
        _log.debug("Following the game %s", terms.id[:4].hex())
        game = GameDriver(
            terms, self._options, self._current_venue, self.wake, self._publisher, self.programs
        )
        if self._options.auto_program and self.endpoint and terms.seat_of(self.peer.key) is not None:
            self.handle(model.Say("(A bot plays this seat.)"))  # Terms can mark only the opener's bots.
        self.router.start(game, open_game)

    def _show(self, now_s: float) -> None:
        peer, latest, endpoint = self.peer, self.router.latest, self.endpoint
        if latest and latest.status and latest.terms == peer.terms:
            self._shown = latest
        if lobby := lobby_of(peer, self._venue.table, self._people.has_new_key, now_s):
            addresses = endpoint.addresses if endpoint else ()
            self._change_lobby(
                lobby._replace(addresses=addresses, code=self._venue.code, offline=not endpoint)
            )
        advice = endpoint.discovery.trouble if endpoint else None
        if self._shown:
            snapshot = Snapshot("game", lobby=self.lobby, game=self._shown.status, log=self._shown.log)
        elif self.lobby and (peer.player.role == "watch" or peer.is_player(peer.key)):
            snapshot = Snapshot("lobby", lobby=self.lobby)
        else:
            snapshot = Snapshot("connecting")
            advice = (endpoint.why_unreached() if endpoint else None) or advice
        self._publisher.show(replace(snapshot, advice=advice))

    def _change_lobby(self, lobby: Lobby) -> None:
        changes = Changes(Snapshot("lobby", lobby=self.lobby), Snapshot("lobby", lobby=lobby))
        for member in changes.arrived:
            if self.lobby:
                self.notice(f"{member.name} sat down ({fingerprint(member.key)}).")
            if member.new_key:
                self.notice(f"{member.name} had another key when you last played. Check that it is them.")
        for member in changes.departed:
            if member.connected:
                self.notice(f"{member.name} left the table.")
        self.lobby = lobby
