"""The games that this process follows, and which connections carry each of them."""

from collections.abc import Callable
from typing import Any

import trio

from p2p.client.game import GameDriver
from p2p.errors import ProtocolError
from p2p.net.connection import Connection
from p2p.store.stored_game import StoredGame

MAX_GAMES = 3
"""Finished games stay a while, for openings and for anyone who comes back late."""
MAX_OFFER_BYTES = 64 * 1024


class GameRouter:
    """A connection carries a game once both ends have named it, by sending its terms."""

    def __init__(self, nursery: trio.Nursery) -> None:
        self.games: list[GameDriver] = []
        """Oldest first."""
        self._nursery = nursery
        self._offers: dict[Connection, list[bytes]] = {}

    @property
    def latest(self) -> GameDriver | None:
        return self.games[-1] if self.games else None

    @property
    def peers(self) -> list[Connection]:
        return list(self._offers)

    def has_seat(self, key: bytes) -> bool:
        return any(game.terms.seat_of(key) is not None for game in self.games)

    def start(self, game: GameDriver, open_game: Callable[[], StoredGame]) -> None:
        self.games.append(game)
        if len(self.games) > MAX_GAMES:
            self.games.pop(0).stop()
        self._nursery.start_soon(game.run, open_game)
        terms = game.terms.encode()
        for peer, offers in self._offers.items():
            peer.send(("game", terms))
            if terms in offers:
                game.connect(peer)

    def discard_latest(self) -> None:
        self.games.pop().stop(discard=True)

    def connect(self, peer: Connection) -> None:
        self._offers[peer] = []
        for game in self.games:
            peer.send(("game", game.terms.encode()))

    def disconnect(self, peer: Connection) -> None:
        del self._offers[peer]
        for game in self.games:
            game.disconnect(peer)

    def take_offer(self, peer: Connection, terms: bytes) -> None:
        if len(terms) > MAX_OFFER_BYTES or peer not in self._offers:
            raise ProtocolError("a game's terms are too long")
        self._offers[peer] = [*self._offers[peer], terms][-MAX_GAMES:]
        for game in self.games:
            if game.terms.encode() == terms:
                game.connect(peer)

    async def receive(self, peer: Connection, game_id: bytes, message: tuple[Any, ...]) -> None:
        for game in [game for game in self.games if game.terms.id == game_id]:
            await game.receive(peer, message)
