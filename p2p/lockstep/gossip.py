"""Gossip: the messages between the nodes of one game (protocol.md, section 11).

Each node copies its whole log to each peer, in order, and not only the records that it wrote. So any
connected graph can play, and a record that reached one honest node reaches them all. Without that, a seat
that died halfway through sending would leave the others at different steps for ever.

The invariant is that a log's order is one in which its records can be accepted, so a peer's stream always
makes progress unless the peer is on another branch. A record that cannot be judged yet is held for its peer,
within bounds, and `WantList` names the steps of other branches that are worth asking for. Only what is on
disk is sent (see `storage`). Heartbeats travel in the status messages (see `heartbeats`).
"""

from collections import deque
from collections.abc import Hashable, Iterator

from p2p import wire
from p2p.errors import ProtocolError
from p2p.hashing import DIGEST_BYTES
from p2p.lockstep.heartbeats import BEAT_EVERY_S, Heartbeats
from p2p.lockstep.peer_sync import MAX_BATCH_RECORDS, PeerSync
from p2p.lockstep.wants import WantList
from p2p.log import records
from p2p.log.machine import Machine
from p2p.log.records import MAX_RECORD_BYTES, Bundle, Record

MAX_HEADS_WANTED = 16
MAX_DEPARTED = 8

Message = tuple[object, ...]


class Gossip:
    def __init__(self, machine: Machine, heartbeats: Heartbeats) -> None:
        self._machine = machine
        self._heartbeats = heartbeats
        self.peers: dict[Hashable, PeerSync] = {}
        self.departed: deque[PeerSync] = deque(maxlen=MAX_DEPARTED)
        self._wants = WantList(machine)
        self._logged: dict[bytes, bytes] = {}
        self._indexed = 0
        self._ticks = 0

    def connect(self, name: Hashable, key: bytes) -> None:
        self.peers[name] = PeerSync(self._machine.terms.seat_of(key))
        self.peers[name].allow_requests()

    def disconnect(self, name: Hashable) -> None:
        if (peer := self.peers.pop(name, None)) and peer.held:
            self.departed.append(peer)

    def send_now(self, record: Record) -> None:
        """Send a record of ours that is on disk, before it has its place in the log."""
        for peer in self.peers.values():
            peer.replies.append(record.raw)

    def sources(self) -> list[PeerSync]:
        return [*self.departed, *self.peers.values()]

    def tick(self) -> None:
        """Call once a second."""
        self._ticks += 1
        beating = self._ticks % BEAT_EVERY_S == 0
        if beating:
            self._heartbeats.beat()
        for peer in self.peers.values():
            peer.tick()
            peer.status_due |= beating

    def receive(self, name: Hashable, message: object, saved: int) -> None:
        _, game = wire.array(wire.array(message, "a message")[:2], "a message's heading", 2)
        peer = self.peers.get(name)
        if peer is None or game != self._machine.terms.id:  # A late message of the game before.
            return
        match message:
            case ("records", _, start, end, raws):
                self._take_batch(peer, wire.integer(start, "a start"), wire.integer(end, "an end"), raws)
            case ("status", _, count, bool(missed), beats):
                peer.confirm(min(wire.integer(count, "a count"), saved), missed)
                if peer.seat is not None:
                    self._heartbeats.hear(beats)
                    _note_length(peer, wire.array(beats, "heartbeats"))
            case ("want", _, head):
                step = self._machine.steps.get(wire.blob(head, "a head", DIGEST_BYTES))
                if step and step.parts and len(peer.replies) < MAX_HEADS_WANTED and peer.may_request():
                    peer.replies.append(records.bundle(step.parts).raw)
            case _:
                raise ProtocolError("a message is of no known kind")

    def _take_batch(self, peer: PeerSync, start: int, end: int, value: object) -> None:
        raws = [wire.blob(raw, "a record") for raw in wire.array(value, "records")]
        if len(raws) > MAX_BATCH_RECORDS or any(len(raw) > MAX_RECORD_BYTES for raw in raws):
            raise ProtocolError("a batch of records is over its limit")
        if peer.seat is not None and raws:
            # A full queue still takes the bundles that we asked for: all that it holds may wait for them.
            room = self._make_room(peer)
            if not room and end > 0:
                return
            self._index_log()
            held = {record.raw for record in peer.held}
            for raw in raws:
                if raw in self._logged:
                    peer.has.add(self._logged[raw])
                elif raw not in held:
                    record = records.read(raw, self._machine.terms)
                    if room or record.id in self.wanted_heads():
                        peer.held.append(record)
                        held.add(raw)
        peer.note_batch(start, end, sum(map(len, raws)))

    def held(self) -> list[Record]:
        return [record for peer in self.sources() for record in peer.held]

    def wanted_heads(self) -> set[bytes]:
        return self._wants.heads(self.held())

    def _make_room(self, peer: PeerSync) -> bool:
        """When a peer's queue is full, discard records from before the last drop, and unwanted bundles."""
        if peer.is_full:
            wanted, drops = self.wanted_heads(), self._machine.tip.drops
            peer.held = [r for r in peer.held if r.id in wanted or _is_current(r, drops)]
        return not peer.is_full

    def _index_log(self) -> None:
        kept = self._machine.kept
        self._logged.update((record.raw, record.raw) for record in kept[self._indexed :])
        self._indexed = len(kept)

    def outbox(self, saved: int, *, idle: bool, ending: bool) -> Iterator[tuple[Hashable, Message]]:
        """While the game is `ending`, everything is confirmed at once, so that peers can leave."""
        game, log = self._machine.terms.id, self._machine.kept
        fetched = {record.id for record in self.held()}
        wanted = sorted(self.wanted_heads() - fetched)[:MAX_HEADS_WANTED] if idle and fetched else []
        # Records that wait to be judged may yet join the log, so a busy node gives no length.
        length = len(log) if idle else None
        for name, peer in self.peers.items():
            if idle and not peer.told_length:
                peer.told_length = peer.status_due = True
            while batch := peer.next_batch(log, saved, even_if_empty=ending or peer.status_due):
                yield name, ("records", game, *batch[:2], tuple(batch[2]))
            if status := peer.take_status(promptly=ending):
                yield name, ("status", game, *status, (*self._heartbeats.beats.values(), (0, 0, length)))
            if saved == len(log):
                while peer.replies:
                    yield name, ("records", game, 0, 0, (peer.replies.pop(),))
            for head in wanted:
                if peer.seat is not None and head not in peer.asked:
                    peer.asked.add(head)
                    yield name, ("want", game, head)


def _note_length(peer: PeerSync, beats: tuple[object, ...]) -> None:
    """The length of a peer's log travels as a last heartbeat with the count 0, which release 1 ignores."""
    match beats:
        case (*_, (0, 0, length)):
            peer.length = peer.length if length is None else wire.integer(length, "a log's length")
        case _:
            peer.infer_length()


def _is_current(record: Record, drops: int) -> bool:
    return record.drops >= drops and not isinstance(record, Bundle)
