"""A stay at one table: it joins the table's logic, its games, the mesh and the screen."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import trio

from p2p import wire
from p2p.errors import ProtocolError, UserError
from p2p.log.terms import Terms
from p2p.net import advice
from p2p.net.addresses import Address, literal_address, may_dial
from p2p.net.callback import MAX_SEEKERS, keep_calling
from p2p.net.channel import Sign
from p2p.net.discovery import ANY_TABLE, Discovery
from p2p.net.link import Link
from p2p.net.mesh import Mesh
from p2p.net.outlet import Outlet
from p2p.net.runner import Runner
from p2p.net.tasks import Signal, TaskSet
from p2p.store.keeper import Keeper, Venue
from p2p.store.logs import LogNames
from p2p.store.people import People
from p2p.table import lobby
from p2p.table.model import Command, Drop, Lobby, Options, Play, Snapshot
from p2p.table.notes import Note
from p2p.table.table import Begin, CallOff, Table

TICK_S = 1
MAX_GAMES = 3
"""Finished games stay a while, for openings and for anyone who comes back late."""
MAX_OFFER_BYTES = 4096
MAX_STORED_ADDRESSES = 64


class Visit:
    def __init__(
        self,
        nursery: trio.Nursery,
        table: Table,
        venue: Venue,
        options: Options,
        logs: LogNames,
        outlet: Outlet,
    ) -> None:
        self.table = table
        self.games: list[Runner] = []
        self.lobby: Lobby | None = None
        self.mesh: Mesh | None = None
        self.settled = Signal()
        """Fired once each change has been acted on and shown."""
        self._nursery, self._venue, self._options, self._logs, self._outlet = (
            nursery,
            venue,
            options,
            logs,
            outlet,
        )
        self._people = People()
        self._discovery: Discovery | None = None
        self._hints: list[Address] = []
        self._seekers: TaskSet[Address] | None = None
        self._offers: dict[Link, list[bytes]] = {}
        self._shown: Runner | None = None
        self._stirred = trio.Event()

    def go_online(self, mesh: Mesh, discovery: Discovery, hints: list[Address]) -> None:
        self.mesh, self._discovery, self._hints = mesh, discovery, hints
        discovery.changed = self.stir
        if self.table.gathering:
            call = partial(keep_calling, self._nursery, mesh.answer, self._options.interface)
            self._seekers = TaskSet(self._nursery, call)

    def resume(self, keeper: Keeper) -> None:
        self.table.resume(keeper.node.terms)
        self._run_game(keeper.node.terms, lambda: keeper)

    def obey(self, command: Command) -> None:
        match command:
            case Play(move, position) if self._shown:
                self._shown.play(move, position)
            case Drop(seats) if self._shown:
                self._shown.want_dropped(seats)
            case _:
                self.table.obey(command, trio.current_time())
        self.stir()

    def stir(self) -> None:
        self._stirred.set()

    async def run(self) -> None:
        next_tick_s = trio.current_time() + TICK_S
        while True:
            self._stirred = trio.Event()
            self._settle()
            with trio.move_on_at(next_tick_s):
                await self._stirred.wait()
            if (now_s := trio.current_time()) >= next_tick_s:
                next_tick_s = now_s + TICK_S
                for game in self.games:
                    game.tick(now_s)

    def why_unreached(self) -> str | None:
        return advice.unreachable(*self.mesh.failure) if self.mesh and self.mesh.failure else None

    # What the mesh asks of its owner.

    def sign(self) -> Sign:
        assert self.mesh
        shown, table = self.lobby, self.table
        seated = table.gathering.seated() if table.gathering else shown.seats if shown else 0
        return Sign(
            table.id,
            self.mesh.station,
            self._venue.table,
            shown.game if shown else "",
            private=self._venue.code is not None,
            playing=table.in_play,
            gathering=table.gathering is not None,
            seated=seated,
            seats=shown.seats if shown else 0,
        )

    def is_player(self, key: bytes) -> bool:
        return self.table.is_player(key) or any(game.terms.seat_of(key) is not None for game in self.games)

    def linked(self, link: Link) -> None:
        self._offers[link] = []
        self.table.board.link(link.key, trio.current_time())
        self._send_notes()
        for game in self.games:
            link.send(("game", game.terms.encode()))
        self.stir()

    def unlinked(self, link: Link) -> None:
        del self._offers[link]
        self.table.board.unlink(link.key, trio.current_time())
        for game in self.games:
            game.disconnect(link)
        self.stir()

    async def receive(self, link: Link, message: tuple[Any, ...]) -> None:
        match message:
            case ("note", note):
                if self.table.receive(link.key, Note.read(note), trio.current_time()):
                    self.stir()
                self._send_notes()
            case ("game", terms):
                self._take_offer(link, wire.blob(terms, "a game's terms"))
            case (str(), bytes(game_id), *_):
                for game in [game for game in self.games if game.terms.id == game_id]:
                    await game.receive(link, message)
            case _:
                raise ProtocolError("a message is of no known kind")

    def notice(self, text: str) -> None:
        self._outlet.tell("notice", text)
        self.stir()

    def _take_offer(self, link: Link, encoded: bytes) -> None:
        """A link carries a game once both ends have named it."""
        if len(encoded) > MAX_OFFER_BYTES or link not in self._offers:
            raise ProtocolError("a game's terms are too long")
        self._offers[link] = [*self._offers[link], encoded][-MAX_GAMES:]
        for game in self.games:
            if game.terms.encode() == encoded:
                game.connect(link)
        if self.lobby is None:
            with suppress(UserError):
                self.table.offer(link.key, Terms.decode(encoded))
            self.stir()

    def _settle(self) -> None:
        table, now_s = self.table, trio.current_time()
        if self.games and self.games[-1].terms == table.terms:
            table.status = self.games[-1].status
        if self._discovery and self._venue.port:
            table.addresses = tuple(f"{ip}:{self._venue.port}" for ip in self._discovery.ips)
        orders = table.update(now_s)
        self._send_notes()
        for order in orders:
            self._show(now_s)  # So that no game is replaced before its result has been shown.
            self._carry_out(order)
            self.stir()
        if self.mesh and self._discovery:
            known = [*self._hints, *self._players_addresses(), *self._discovery.addresses(table.id)]
            self.mesh.dial(address for address in known if may_dial(address, self._options.interface))
            if self._seekers:
                self._seekers.keep(self._discovery.addresses(ANY_TABLE)[-MAX_SEEKERS:])
            self._discovery.searching = missing = table.misses_someone(now_s)
            self.mesh.door.in_play = table.in_play and not missing
        self._show(now_s)
        self.settled.fire()

    def _send_notes(self) -> None:
        for key, note in self.table.board.outbox():
            if self.mesh and key in self.mesh.links:
                self.mesh.links[key].send(("note", note))

    def _players_addresses(self) -> list[Address]:
        heard = (here for key, here in self.table.board.heard().items() if self.is_player(key))
        return [address for here in heard for address in map(literal_address, here.addresses) if address]

    def _current_venue(self) -> Venue:
        reached = self.mesh.reached.values() if self.mesh else ()
        known = [*map(str, [*reached, *self._players_addresses()]), *self._venue.addresses]
        return replace(self._venue, addresses=tuple(dict.fromkeys(known))[:MAX_STORED_ADDRESSES])

    def _carry_out(self, order: Begin | CallOff) -> None:
        now_s, venue = trio.current_time(), self._current_venue()
        match order:
            case Begin(terms, ()):
                logs = self._logs if self.table.guest.role == "watch" else None
                self._run_game(terms, lambda: Keeper.watch(terms, logs, now_s))
            case Begin(terms, seats):
                self._run_game(terms, lambda: Keeper.begin(terms, seats, self._logs, venue, now_s))
            case CallOff():
                self.games.pop().stop(discard=True)
                self._shown = None

    def _run_game(self, terms: Terms, open_game: Callable[[], Keeper]) -> None:
        game = Runner(terms, self._options, self._current_venue, self.stir, self._outlet.tell)
        self.games.append(game)
        if len(self.games) > MAX_GAMES:
            self.games.pop(0).stop()
        self._nursery.start_soon(game.run, open_game)
        for link, offers in self._offers.items():
            link.send(("game", terms.encode()))
            if terms.encode() in offers:
                game.connect(link)

    def _show(self, now_s: float) -> None:
        if self.games and self.games[-1].status and self.games[-1].terms == self.table.terms:
            self._shown = self.games[-1]
        shown = lobby.picture(
            self.table, self._venue.table, self._venue.code, self._people.has_new_key, now_s
        )
        if shown and shown != self.lobby:
            for text in lobby.news(self.lobby, shown):
                self._outlet.tell("notice", text)
            self.lobby = shown
        if self._shown:
            snapshot = Snapshot("game", lobby=self.lobby, game=self._shown.status, log=self._shown.log)
        elif self.lobby and (self.table.guest.role == "watch" or self.table.is_player(self.table.key)):
            snapshot = Snapshot("lobby", lobby=self.lobby)
        else:
            snapshot = Snapshot("connecting", advice=None if self._offers else self.why_unreached())
        trouble = self._discovery.trouble if self._discovery else None
        self._outlet.show(replace(snapshot, advice=snapshot.advice or trouble))
