"""One process in one game: it judges what comes in, signs what is due, saves it, and only then sends it."""

import logging
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from engine.game import Move, Seat
from engine.view import IllegalMove, View
from p2p.deck.choice import Choice
from p2p.deck.rounds import Mixing
from p2p.errors import ProtocolError, UserError, cause_of
from p2p.lockstep import author, voting
from p2p.lockstep.catch_up import CatchUp
from p2p.lockstep.gossip import Gossip, Message
from p2p.lockstep.heartbeats import Heartbeats
from p2p.lockstep.journal import File
from p2p.lockstep.keyring import Keyring, LocalSeat
from p2p.lockstep.status import GameStatus
from p2p.lockstep.status_builder import StatusBuilder
from p2p.lockstep.storage import Storage
from p2p.lockstep.voter import Voter
from p2p.log.machine import Verdict
from p2p.log.proposal import Proposal
from p2p.log.records import Bundle, Entry, Record
from p2p.log.terms import Terms
from p2p.progress import Progress, unwatched

_log = logging.getLogger(__name__)

BEHIND = "This log is older than what your seat has already signed. Waiting for another player to fill it in."
CATCHING_UP = "Your seat signs nothing until it has caught up with the other players."


class Node:
    """Not thread-safe. Call `advance` until it is False after anything else, and send `outbox` as you go."""

    def __init__(
        self,
        keyring: Keyring,
        log: File | None,
        now_s: float,
        *,
        resumed: bool = False,
        progress: Progress = unwatched,
    ) -> None:
        self.terms = keyring.terms
        self.seats = tuple(keyring.seats.values())
        self.drop_after_s: float | None = None
        self._keyring = keyring
        self._storage = Storage(keyring, log, progress)
        self.machine = self._storage.machine
        self._storage.save()
        self._heartbeats = Heartbeats(self.terms, self.seats, now_s)
        self._gossip = Gossip(self.machine, self._heartbeats)
        self._voter = Voter(self.machine, self._heartbeats, keyring.seats)
        others = [seat for seat in self.machine.tip.state.staying if resumed and seat not in keyring.seats]
        self._catch_up = CatchUp(self.machine, self._heartbeats, others)
        self._status = StatusBuilder(self.machine, self.seats, self._voter)
        self._missing: list[Record] = [r for r in keyring.signed.values() if r not in self.machine]
        """Signed by us, and not in the log, which must be an older copy."""
        self._ahead: Record | None = None
        """Our own shuffle, saved and sent, and next to be checked."""
        self._resigning: set[Seat] = set()
        self._disk_trouble: str | None = None
        self._own_fault: str | None = None
        self._idle = False

    @classmethod
    def begin(cls, terms: Terms, seats: Sequence[LocalSeat], log: File, keys: File, now_s: float) -> "Node":
        with _disk_errors():
            return cls(Keyring.create(terms, seats, keys), log, now_s)

    @classmethod
    def resume(
        cls, log: File, keys: File, now_s: float, *, keep_secret: bool = False, progress: Progress = unwatched
    ) -> "Node":
        """Restore a node from its files. `keep_secret` applies even if the game began without it."""
        with _disk_errors():
            keyring = Keyring.load(keys)
            for seat, local in keyring.seats.items():
                if keep_secret and local.bot is None:
                    keyring.seats[seat] = replace(local, keep_secret=True)
            return cls(keyring, log, now_s, resumed=True, progress=progress)

    @classmethod
    def watch(cls, terms: Terms, log: File | None, now_s: float) -> "Node":
        with _disk_errors():
            return cls(Keyring(terms, (), None), log, now_s)

    def connect(self, connection: Hashable, key: bytes) -> None:
        self._gossip.connect(connection, key)

    def disconnect(self, connection: Hashable) -> None:
        """What it has sent is still judged: a peer's last words are often its resignation or its opening."""
        self._gossip.disconnect(connection)

    def receive(self, connection: Hashable, message: object) -> None:
        """Raises ProtocolError if the connection should be closed."""
        self._idle = False
        try:
            self._gossip.receive(connection, message, self._shared())
        except ProtocolError as fault:
            _log.debug("Rejected a peer's message: %s", fault)
            raise

    def outbox(self) -> list[tuple[Hashable, Message]]:
        leaving = not self.machine.resigned.keys().isdisjoint(self.machine.tip.state.staying)
        ending = leaving or self.machine.tip.ending is not None
        idle = self._idle and not self._disk_trouble
        return list(self._gossip.outbox(self._shared(), idle=idle, ending=ending))

    def tick(self, now_s: float) -> None:
        self._voter.tick()
        self._heartbeats.tick(now_s)
        self._gossip.tick()
        if self._disk_trouble:
            self._save()

    def advance(self) -> bool:
        """Sign or judge one record. False when there is nothing to do."""
        self._idle = bool(self._disk_trouble) or not (self._sign_next() or self._take_next())
        if self._idle and not self._disk_trouble:
            self._gossip.departed.clear()
            self._idle = not self._catch_up.update(self._gossip.peers.values())
        return not self._idle

    def choice(self) -> View | None:
        seat = self._due()
        choosing = seat is not None and isinstance(self.machine.tip.task, Choice)
        return self._status.view(seat, choosing=True) if choosing else None

    def play(self, move: Move) -> None:
        view = self.choice()
        if view is None or view.seat is None:
            behind = None if self._catch_up.allows_entries() else CATCHING_UP
            raise IllegalMove(self._trouble() or behind or "It is not your turn.")
        if reason := view.refusal(move):
            raise IllegalMove(reason)
        with self._signing():
            self._commit(author.entry(self.machine, self._keyring, view.seat, move))

    def resign(self, seat: Seat) -> None:
        self._resigning.add(seat)

    def want_dropped(self, seats: Iterable[Seat]) -> None:
        """The wish to drop a seat lapses when that seat comes back, or writes its next entry."""
        self._voter.want_dropped(seats)

    def status(self, seat: Seat | None) -> GameStatus:
        view = self._status.view(seat, choosing=seat is not None and seat == self._due())
        awaited = () if self._catch_up.allows_entries() else sorted(self._catch_up.awaited)
        return self._status.status(view, self._trouble(), tuple(awaited), self._superseding())

    def delivered(self) -> bool:
        pending = any(map(self._may_resign, self._resigning))
        count = len(self.machine.kept) if self.seats else 0
        return not pending and all(peer.confirmed >= count for peer in self._gossip.peers.values())

    def _shared(self) -> int:
        """How many records may be sent: those that are saved. A spectator sends none, as none is taken."""
        return self._storage.saved if self.seats else 0

    def _superseding(self) -> Proposal | None:
        return voting.superseding(self.machine, self._gossip.held()) if self.machine.tip.drops else None

    def _playing(self) -> list[Seat]:
        staying = () if self._superseding() else self.machine.tip.state.staying
        return [seat for seat in self._keyring.seats if seat in staying and seat not in self.machine.resigned]

    def _trouble(self) -> str | None:
        behind = any(record.drops >= self.machine.tip.drops for record in self._missing)
        return self._disk_trouble or self._own_fault or (BEHIND if behind else None)

    def _due(self) -> Seat | None:
        """A seat of ours that should write the next entry."""
        if self._trouble() or voting.binding(self.machine, self._keyring.seats):
            return None
        if not self._catch_up.allows_entries():
            return None
        awaited = set(self.machine.tip.task.writers).difference(self.machine.filed)
        return next((seat for seat in self._playing() if seat in awaited), None)

    def _may_resign(self, seat: Seat) -> bool:
        return seat in self._playing() and self.machine.tip.ending is None

    def _sign_next(self) -> bool:
        if self._trouble():
            return False
        with self._signing():
            if self._ahead:
                record, self._ahead = self._ahead, None
                self._commit(record)
                return True
            if fresh := self._next_record():
                shuffled = isinstance(fresh, Entry) and isinstance(self.machine.tip.task, Mixing)
                (self._send_ahead if shuffled else self._commit)(fresh)
                return True
        return False

    def _send_ahead(self, shuffle: Record) -> None:
        """Checking a shuffle of the deck is slow, so the others begin on ours while we do."""
        self._ahead = shuffle
        self._storage.note_ahead(shuffle)
        self._save()
        if not self._disk_trouble:
            self._gossip.send_now(shuffle)

    def _next_record(self) -> Record | None:
        machine, playing = self.machine, self._playing()
        for seat, local in self._keyring.seats.items():
            # A seat that is leaving wants no drop, so it refuses what it backed, and frees those who voted.
            resigning = seat in self._resigning and self._may_resign(seat)
            wanted = (
                self._voter.wanted(local, self.drop_after_s) if seat in playing and not resigning else None
            )
            ballot = voting.next_ballot(machine, seat, wanted, self._voter.is_ready)
            if ballot and self._catch_up.allows_ballots(wanted):
                return author.ballot(machine, self._keyring, seat, *ballot)
            if resigning and self._catch_up.heard_all_present:
                return self._keyring.sign(seat, "resign", machine.tip.drops)
        due = self._due()
        if due is None or isinstance(machine.tip.task, Choice):
            return None
        return author.entry(machine, self._keyring, due)

    @contextmanager
    def _signing(self) -> Iterator[None]:
        try:
            yield
        except ProtocolError as fault:
            self._own_fault = f"Your own next record failed its check ({fault}), so no more are signed."

    def _commit(self, record: Record) -> None:
        if isinstance(record, Entry):
            # Validate first, because `offer` would record a bad entry as evidence against our own seat.
            self.machine.validate(self.machine.tip, record)
        if self.machine.offer(record) is not Verdict.KEPT:
            raise ProtocolError("the log does not take it")
        self._save()

    def _save(self) -> None:
        try:
            with _disk_errors():
                self._storage.save()
        except UserError as trouble:
            self._disk_trouble = f"{trouble} Nothing is sent until it is saved; you can also resume later."
        else:
            self._disk_trouble = None

    def _take_next(self) -> bool:
        bound = voting.binding(self.machine, self._keyring.seats)
        sources = [(peer.held, peer.has) for peer in self._gossip.sources()]
        for held, peer_has in ((self._missing, set[bytes]()), *sources):
            for record in list(held):
                verdict = Verdict.KNOWN if record in self.machine else self._offer(record, bound)
                if verdict is not Verdict.EARLY:
                    held.remove(record)
                if verdict in (Verdict.KEPT, Verdict.KNOWN) and record in self.machine:
                    peer_has.add(record.raw)
                if verdict is Verdict.KEPT:
                    self._save()
                    return True
        return False

    def _offer(self, record: Record, bound: Proposal | None) -> Verdict:
        if voting.must_hold(self.machine, record, bound, self._keyring.acknowledgers):
            return Verdict.EARLY
        unknown_step = isinstance(record, Bundle) and record.id not in self.machine.steps
        if unknown_step and record.id not in self._gossip.wanted_heads():
            return Verdict.EARLY
        try:
            verdict = self.machine.offer(record)
        except ProtocolError as fault:
            _log.debug("Rejected a peer's %s: %s", record, fault)
            return Verdict.STALE
        if verdict in (Verdict.STALE, Verdict.OUT_OF_STEP):
            _log.debug("Rejected a peer's %s at step %d: %s", record, self.machine.tip.number, verdict.name)
        if verdict is Verdict.OUT_OF_STEP and isinstance(record, Entry):
            self._voter.note_out_of_step(record)
        return verdict


@contextmanager
def _disk_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        where = f" in {error.filename}" if error.filename else ""
        raise UserError(f"Cannot keep the game{where}: {cause_of(error)}.") from error
