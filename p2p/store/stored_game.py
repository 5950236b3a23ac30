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
from p2p.progress import Progress, unwatched
from p2p.store import people
from p2p.store.entries import entry_for, with_terms
from p2p.store.files import AppendFile
from p2p.store.games import Outcome, PastGame, read_entry
from p2p.store.logs import LogNames
from p2p.store.own_seats import keep_seed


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
        entry = replace(
            entry_for(terms, own.signer.key, logs.take(terms.game), venue.table),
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
        """With `logs`, the game is kept and listed as watched. `index` adds the table's name."""
        if logs is None:
            return cls(Node.watch(terms, None, now_s), (), None)
        entry = replace(entry_for(terms, b"", logs.take(terms.game), ""), settled=True)
        log = AppendFile(entry.log, secret=False)
        node = Node.watch(terms, log, now_s)
        with contextlib.suppress(UserError):
            # Someone who comes back to watch the rest has a longer log than before, unless it was over.
            if not _is_over(entry):
                entry.save()
        return cls(node, (log,), entry)

    @classmethod
    def resume(
        cls, entry: PastGame, keep_secret: bool, now_s: float, progress: Progress = unwatched
    ) -> "StoredGame":
        entry = replace(entry, time=time.time(), keep_secret=entry.keep_secret or keep_secret)
        if not os.path.isdir(entry.log.parent):  # It has moved or gone, and is not to be made again.
            entry = replace(entry, log=LogNames(None).take(entry.game))
        log, keys = _files(entry)
        node = Node.resume(log, keys, now_s, keep_secret=entry.keep_secret, progress=progress)
        entry = with_terms(entry, node.terms)
        entry.save()
        return cls(node, (log, keys), entry)

    def status(self) -> GameStatus:
        return self.node.status(self.own.seat if self.own else None)

    def index(self, status: GameStatus, venue: Venue, *, delivered: bool) -> None:
        """Bring the entry up to date. If the disk refuses, the next call tries again."""
        if self._entry is None or status.trouble:
            return
        result = status.result
        entry = replace(
            self._entry,
            table=self._entry.table or venue.table,
            outcome="finished" if result else "unfinished",
            winners=tuple(status.seats[seat].name for seat in (result.winners if result else ())),
            silent=self._silent(status),
            final=bool(result and result.final),
            disputed=status.rival_winners is not None,
        )
        if self.own:
            own = status.seats[self.own.seat]
            gone: Outcome = "resigned" if own.resigned else "dropped" if own.out else "unfinished"
            # A resignation still needs telling until another player has it.
            left = all(seat.out or (seat.resigned and delivered) for seat in status.seats if seat.local)
            entry = replace(
                entry,
                outcome="finished" if result else gone,
                settled=entry.settled or status.is_acknowledged or left or (venue.offline and own.resigned),
                code=venue.code or entry.code,
                port=venue.port,
                addresses=venue.addresses,
            )
        if entry != self._entry:
            with contextlib.suppress(UserError):
                self._save(entry)

    def close(self, *, discard: bool = False) -> None:
        for file in self._files:
            file.close()
        if discard:
            with contextlib.suppress(OSError, UserError):
                if self._entry:
                    self._entry.forget()
                if self.log:
                    self.log.unlink(missing_ok=True)

    def _silent(self, status: GameStatus) -> tuple[str, ...]:
        """Those whom the log drops for silence, and those who hold up a game that the user is still in.

        To someone whose own network has failed, everyone else is silent. So the unheard are named only if
        they are no more than half of the people, and never by a spectator or a seat that has left.
        """
        players = zip(status.seats, self.node.terms.players, strict=True)
        people = [seat for seat, player in players if not (player.bot or seat.out)]
        unheard = [seat for seat in status.seats if not seat.out and seat.silent_s is not None]
        own = self.own and status.seats[self.own.seat]
        held_up = own and not (status.result or own.out or own.resigned)
        if not held_up or 2 * sum(seat in unheard for seat in people) > len(people):
            unheard = []
        return tuple(seat.name for seat in status.seats if seat.out == "silent" or seat in unheard)

    def _save(self, entry: PastGame) -> None:
        """Once the entry says that the seat is settled, it is never resumed, so its keys have no more use."""
        assert self._entry
        if entry.outcome != self._entry.outcome or not self._entry.settled:
            entry = replace(entry, time=time.time())
        if entry.final or not _is_over(entry):
            entry.save()
        self._entry = entry
        if self.own and entry.settled:
            keep_seed(entry)
            with contextlib.suppress(OSError):  # The next start tries again.
                self._files[1].delete()


def _is_over(entry: PastGame) -> bool:
    """Has another log of this game, fetched or watched before, already given the stored entry its result?"""
    try:
        stored = read_entry(entry.path)
    except UserError:
        return False
    return stored is not None and stored.outcome == "finished" and stored.settled and stored.log != entry.log


def _files(entry: PastGame) -> tuple[AppendFile, AppendFile]:
    return AppendFile(entry.log, secret=False), AppendFile(entry.keys, secret=True)
