"""Keeping on disk where this evening stands, so that `resume` finds its table again."""

import contextlib
import threading
import time
from collections.abc import Iterable
from dataclasses import replace

import trio

from p2p import wire
from p2p.errors import UserError
from p2p.lobby.peer import LobbyPeer
from p2p.net.tasks import Signal
from p2p.store.evenings import SavedEvening
from p2p.store.stored_game import Venue

MAX_ADDRESSES = 64


class Bookmark:
    def __init__(self, peer: LobbyPeer, venue: Venue) -> None:
        self.venue = venue
        self._peer = peer
        self._wanted: SavedEvening | None = None
        self._written: SavedEvening | None = None
        self._lock, self._changed = threading.Lock(), Signal()

    def update(self, port: int | None, addresses: Iterable[str]) -> None:
        """The latest addresses go first, and earlier ones are kept, since someone may come back to one."""
        known = tuple(dict.fromkeys([*addresses, *self.venue.addresses]))[:MAX_ADDRESSES]
        self.venue = venue = replace(self.venue, port=port, addresses=known)
        peer, roster = self._peer, self._peer.roster
        if roster is None or not (peer.game.terms or peer.evening.results) or peer.player.role == "watch":
            return
        game, _, first_to, clock_s = roster.settings
        begun = peer.game.is_busy or peer.game.in_play or peer.score.games
        self._wanted = SavedEvening(
            origin=peer.evening.origin,
            key=peer.key,
            me=peer.name_of(peer.key) if peer.is_player(peer.key) else peer.player.name,
            table_id=peer.id,
            table=venue.table,
            game=game,
            roster=wire.pack(roster.body()),
            first_to=first_to,
            clock_s=clock_s,
            hosting=peer.host is not None,
            unfinished=bool(first_to and begun and not peer.score.champion),
            known=tuple(sorted(peer.evening.known)),
            code=venue.code,
            port=venue.port,
            addresses=venue.addresses,
            offline=venue.offline,
        )
        if self._wanted != self._written:
            self._changed.fire()

    def flush(self) -> None:
        """In a worker thread. A failure is left to the game, which writes to the same disk and says so."""
        with self._lock, contextlib.suppress(UserError):
            if (wanted := self._wanted) and wanted != self._written:
                self._written = wanted
                wanted._replace(time=time.time()).save()

    async def run(self) -> None:
        try:
            while True:
                await self._changed.until(lambda: self._wanted != self._written)
                await trio.to_thread.run_sync(self.flush)
        finally:
            with trio.CancelScope(shield=True):
                await trio.to_thread.run_sync(self.flush)
            if self._wanted and not (self._wanted.unfinished or self._peer.game.is_busy):
                self._wanted.forget()
