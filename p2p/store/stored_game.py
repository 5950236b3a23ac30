"""One game's node with its files: the log, the seat's keys, and its entry in the index."""

import contextlib
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from p2p.errors import UserError
from p2p.lockstep.keyring import LocalSeat
from p2p.lockstep.node import Node
from p2p.lockstep.status import GameStatus
from p2p.log.terms import Terms
from p2p.store import people
from p2p.store.files import AppendFile
from p2p.store.games import Outcome, PastGame
from p2p.store.logs import LogNames


@dataclass(frozen=True, slots=True)
class Venue:
    """What a seat needs, to find its table again."""

    table: str
    code: str | None = None
    port: int | None = None
    addresses: tuple[str, ...] = ()
    offline: bool = False


class StoredGame:
    """Every method may wait for the disk, so none is called on the network's thread."""

    def __init__(self, node: Node, files: Sequence[AppendFile], entry: PastGame | None) -> None:
        self.node = node
        self.log: Path | None = files[0].path if files else None
        self.own = next((local for local in node.seats if local.bot is None), None)
        self._files, self._entry = files, entry

    @classmethod
    def begin(
        cls, terms: Terms, seats: Sequence[LocalSeat], logs: LogNames, venue: Venue, now_s: float
    ) -> "StoredGame":
        own = next(local for local in seats if local.bot is None)
        entry = PastGame(
            terms.id,
            own.signer.key,
            logs.take(terms.game),
            terms.game,
            terms.names,
            terms.names[own.seat],
            time.time(),
            terms.table,
            venue.table,
            keep_secret=own.keep_secret,
            offline=venue.offline,
            code=venue.code,
            port=venue.port,
            addresses=venue.addresses,
        )
        log, keys = _files(entry)
        made = (log.path,) if os.path.lexists(keys.path) else (log.path, keys.path)
        try:
            node = Node.begin(terms, seats, log, keys, now_s)
            entry.save()  # Nothing is signed until the node advances, so whatever is signed can be resumed.
        except UserError:
            log.close()
            keys.close()
            for path in made:
                with contextlib.suppress(OSError):
                    path.unlink()
            raise
        with contextlib.suppress(UserError):
            met = zip(terms.names, terms.players, strict=True)
            people.remember((name, player.key) for name, player in met if not player.bot)
        return cls(node, (log, keys), entry)

    @classmethod
    def watch(cls, terms: Terms, logs: LogNames | None, now_s: float) -> "StoredGame":
        log = AppendFile(logs.take(terms.game), secret=False) if logs else None
        return cls(Node.watch(terms, log, now_s), (log,) if log else (), None)

    @classmethod
    def resume(cls, entry: PastGame, keep_secret: bool, now_s: float) -> "StoredGame":
        entry = replace(entry, time=time.time(), keep_secret=entry.keep_secret or keep_secret)
        log, keys = _files(entry)
        node = Node.resume(log, keys, now_s, keep_secret=entry.keep_secret)
        entry.save()
        return cls(node, (log, keys), entry)

    def status(self) -> GameStatus:
        return self.node.status(self.own.seat if self.own else None)

    def index(self, status: GameStatus, venue: Venue, *, delivered: bool) -> None:
        """Bring the entry up to date. If the disk refuses, the next call tries again."""
        if self._entry is None or self.own is None:
            return
        own, winners = status.seats[self.own.seat], status.result.winners if status.result else ()
        gone: Outcome = "resigned" if own.resigned else "dropped" if own.out else "unfinished"
        # A resignation still needs telling until another player has it.
        left = all(seat.out or (seat.resigned and delivered) for seat in status.seats if seat.local)
        entry = replace(
            self._entry,
            outcome="finished" if status.result else gone,
            winners=tuple(status.seats[seat].name for seat in winners),
            silent=tuple(
                seat.name
                for seat in status.seats
                if seat.out == "silent" or not (status.result or seat.out or seat.silent_s is None)
            ),
            settled=self._entry.settled or status.is_acknowledged or left or (venue.offline and own.resigned),
            port=venue.port,
            addresses=venue.addresses,
        )
        if entry != self._entry and not status.trouble:
            with contextlib.suppress(UserError):
                entry = replace(entry, time=time.time())
                entry.save()
                self._entry = entry

    def close(self, *, discard: bool = False) -> None:
        for file in self._files:
            file.close()
        with contextlib.suppress(OSError, UserError):
            if discard and self.log:
                self.log.unlink(missing_ok=True)
            if self._entry and discard:
                self._entry.forget()
            elif self._entry and self._entry.settled:
                self._entry.keys.unlink(missing_ok=True)


def _files(entry: PastGame) -> tuple[AppendFile, AppendFile]:
    return AppendFile(entry.log, secret=False), AppendFile(entry.keys, secret=True)
