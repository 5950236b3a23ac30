"""One game's node with its files: the log, the seat's keys, and the `PastGame` that lists it."""

import contextlib
import os
import time
from collections.abc import Sequence
from dataclasses import replace

from filelock import BaseFileLock

from p2p.audit.match import GameResult
from p2p.audit.report import highlights_in
from p2p.errors import UserError
from p2p.lockstep.keyring import LocalSeat
from p2p.lockstep.node import Node
from p2p.lockstep.status import GameStatus
from p2p.log.terms import Terms
from p2p.progress import Progress, unwatched
from p2p.store import people
from p2p.store.files import AppendFile
from p2p.store.games import Outcome, PastGame
from p2p.store.identity import lock_seat
from p2p.store.index import read_game, read_index
from p2p.store.logs import LogNames
from p2p.store.own_seats import keep_seed


class StoredGame:
    """Every method may wait for the disk, so none is called on the network's thread."""

    def __init__(self, node: Node, files: Sequence[AppendFile], game: PastGame) -> None:
        self.node = node
        self.log = files[0].path
        self.own = next((local for local in node.seats if local.bot is None), None)
        self._files, self._game = files, game
        self._watching: BaseFileLock | None = None

    @classmethod
    def begin(
        cls,
        terms: Terms,
        seats: Sequence[LocalSeat],
        logs: LogNames,
        table: str,
        now_s: float,
        order: float,
    ) -> "StoredGame":
        """The caller supplies `order`, because reading every past game to find it would hold up the deal."""
        own = next(local for local in seats if local.bot is None)
        game = PastGame.of(terms, own.signer.key, logs.take(terms.game), table, order)
        game = replace(game, keep_secret=own.keep_secret)
        log, keys = _files(game)
        made = (log.path,) if os.path.lexists(keys.path) else (log.path, keys.path)
        try:
            node = Node.begin(terms, seats, log, keys, now_s)
            game.save()  # Nothing is signed until the node advances, so whatever is signed can be resumed.
        except UserError:
            log.close()
            keys.close()
            for path in made:
                with contextlib.suppress(OSError):
                    path.unlink()
            raise
        with contextlib.suppress(UserError):
            people.remember((it.name, it.key) for it in game.result.players if not it.bot)
        return cls(node, (log, keys), game)

    @classmethod
    def watch(cls, terms: Terms, logs: LogNames, table: str, now_s: float) -> "StoredGame":
        """Someone who comes back to a game goes on in the log that they began, unless that is in use."""
        index, lock = read_index(), lock_seat(terms.id, b"")
        seen = (it.log for it in index.games if it.game_id == terms.id and not it.key)
        begun = next(filter(os.path.isfile, seen), None) if lock and not logs.named else None
        path = begun or logs.take(terms.game)
        game, log = PastGame.of(terms, b"", path, table, index.next_order), AppendFile(path, secret=False)
        stored = cls(Node.watch(terms, log, now_s), (log,), game)
        stored._watching = lock
        with contextlib.suppress(UserError):
            stored._save(game)
        return stored

    @classmethod
    def resume(
        cls, game: PastGame, keep_secret: bool, now_s: float, progress: Progress = unwatched
    ) -> "StoredGame":
        game = replace(game, time=time.time(), keep_secret=game.keep_secret or keep_secret)
        if game.resumable:
            game = replace(game, order=read_index().next_order)
        if not os.path.isdir(game.log.parent):  # It has moved or gone, and is not to be made again.
            game = replace(game, log=LogNames(None).take(game.game))
        log, keys = _files(game)
        node = Node.resume(log, keys, now_s, keep_secret=game.keep_secret, progress=progress)
        game.save()
        return cls(node, (log, keys), game)

    def status(self) -> GameStatus:
        return self.node.status(self.own.seat if self.own else None)

    def index(self, status: GameStatus, *, delivered: bool) -> None:
        """Bring the listing up to date. If the disk refuses, the next call tries again."""
        if status.trouble:
            return
        end, disputed = status.result, status.rival_winners is not None
        winners, final = (end.winners, end.final) if end else ((), False)
        own = self.own and status.seats[self.own.seat]
        left: Outcome = "resigned" if own and own.resigned else "dropped" if own and own.out else "unfinished"
        # A resignation still needs telling until another player has it, if there is one.
        told = all(seat.out or (seat.resigned and delivered) for seat in status.seats if seat.local)
        alone = left == "resigned" and all(seat.local for seat in status.seats)
        game = replace(
            self._game,
            result=GameResult.of(self.node.terms, winners, final, disputed, status.gone),
            outcome="finished" if end else left,
            silent=self._silent(status),
            settled=self._game.settled or status.is_acknowledged or told or alone,
        )
        if game != self._game:
            game = replace(game, highlights=highlights_in(self.node.machine) if end else ())
            with contextlib.suppress(UserError):
                self._save(game)

    def close(self, *, discard: bool = False) -> None:
        for file in self._files:
            file.close()
        if self._watching:
            self._watching.release()
        if discard:
            with contextlib.suppress(OSError, UserError):
                self._game.forget()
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
        silent = (seat for seat in status.seats if seat.out == "silent" or seat in unheard)
        # One who said goodbye did not go silent, and may have taken the bots with them.
        goodbye = any(seat.has_left for seat in status.seats)
        return tuple(seat.name for seat in silent if not (seat.has_left or (seat.bot and goodbye)))

    def _save(self, game: PastGame) -> None:
        """Once the file says that the seat is settled, it is never resumed, so its keys have no more use."""
        if game.outcome != self._game.outcome or not self._game.settled:
            game = replace(game, time=time.time())
        if game.result.final or not _is_further(game):
            game.save()
        self._game = game
        if self.own and game.settled:
            keep_seed(game)
            with contextlib.suppress(OSError):  # The next start tries again.
                self._files[1].delete()


def _is_further(game: PastGame) -> bool:
    """Has a log that was fetched, or watched before, already given the stored game a surer result?"""
    try:
        stored = read_game(game.path)
    except UserError:
        return False
    if not (stored and stored.settled and stored.outcome == "finished"):
        return False
    return stored.result.final or game.outcome != "finished"


def _files(game: PastGame) -> tuple[AppendFile, AppendFile]:
    return AppendFile(game.log, secret=False), AppendFile(game.keys, secret=True)
