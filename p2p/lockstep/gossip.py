"""The messages between the nodes of one game. Everyone passes on everything, so any connected graph plays."""

from collections import deque
from collections.abc import Hashable, Iterator

from p2p import wire
from p2p.errors import ProtocolError
from p2p.hashing import DIGEST_BYTES
from p2p.lockstep.link import MAX_BATCH_RECORDS, Link
from p2p.lockstep.presence import Presence
from p2p.lockstep.wants import Wants
from p2p.log import records
from p2p.log.machine import Machine
from p2p.log.records import MAX_RECORD_BYTES, Bundle, Record

STATUS_EVERY_TICKS = 2
MAX_HEADS_WANTED = 16
MAX_DEPARTED = 8

Message = tuple[object, ...]


class Gossip:
    def __init__(self, machine: Machine, presence: Presence) -> None:
        self._machine = machine
        self._presence = presence
        self.links: dict[Hashable, Link] = {}
        self.departed: deque[Link] = deque(maxlen=MAX_DEPARTED)
        self.wants = Wants(machine, self.held)
        self._in_log: dict[bytes, bytes] = {}
        self._indexed = 0
        self._ticks = 0

    def connect(self, name: Hashable, key: bytes) -> None:
        self.links[name] = Link(self._machine.terms.seat_of(key))
        self.links[name].allow_requests()

    def disconnect(self, name: Hashable) -> None:
        if (link := self.links.pop(name, None)) and link.held:
            self.departed.append(link)

    def hurry(self, record: Record) -> None:
        """Send a record of ours that is on disk, before it has its place in the log."""
        for link in self.links.values():
            link.replies.append(record.raw)

    def sources(self) -> list[Link]:
        return [*self.departed, *self.links.values()]

    def tick(self) -> None:
        self._ticks += 1
        beating = self._ticks % STATUS_EVERY_TICKS == 0
        if beating:
            self._presence.beat()
        for link in self.links.values():
            link.tick()
            link.status_due |= beating

    def receive(self, name: Hashable, message: object, saved: int) -> None:
        _, game = wire.array(wire.array(message, "a message")[:2], "a message's heading", 2)
        link = self.links.get(name)
        if link is None or game != self._machine.terms.id:  # A straggler from the game before.
            return
        match message:
            case ("records", _, start, end, raws):
                self._take_batch(link, wire.integer(start, "a start"), wire.integer(end, "an end"), raws)
            case ("status", _, count, bool(missed), beats):
                link.confirm(min(wire.integer(count, "a count"), saved), missed)
                if link.seat is not None:
                    self._presence.hear(beats)
            case ("want", _, head):
                step = self._machine.steps.get(wire.blob(head, "a head", DIGEST_BYTES))
                if step and step.parts and len(link.replies) < MAX_HEADS_WANTED and link.may_request():
                    link.replies.append(records.bundle(step.parts).raw)
            case _:
                raise ProtocolError("a message is of no known kind")

    def _take_batch(self, link: Link, start: int, end: int, value: object) -> None:
        raws = [wire.blob(raw, "a record") for raw in wire.array(value, "records")]
        if len(raws) > MAX_BATCH_RECORDS or any(len(raw) > MAX_RECORD_BYTES for raw in raws):
            raise ProtocolError("a batch of records is over its limit")
        if link.seat is not None and raws:
            # What we asked for is let in regardless: it may be all that the held records wait for.
            room = self._make_room(link)
            if not room and end > 0:
                return
            self._index()
            held = {record.raw for record in link.held}
            for raw in raws:
                if raw in self._in_log:
                    link.has.add(self._in_log[raw])
                elif raw not in held:
                    record = records.read(raw, self._machine.terms)
                    if room or record.id in self.wants.heads():
                        link.held.append(record)
                        held.add(raw)
        link.note_batch(start, end, sum(map(len, raws)))

    def held(self) -> list[Record]:
        return [record for link in self.sources() for record in link.held]

    def _make_room(self, link: Link) -> bool:
        """A full link does without what came before the last drop, and bundles, which can be asked for."""
        if link.is_full:
            wanted, drops = self.wants.heads(), self._machine.tip.drops
            link.held = [
                record
                for record in link.held
                if record.id in wanted or (record.drops >= drops and not isinstance(record, Bundle))
            ]
        return not link.is_full

    def _index(self) -> None:
        kept = self._machine.kept
        self._in_log.update((record.raw, record.raw) for record in kept[self._indexed :])
        self._indexed = len(kept)

    def outbox(self, saved: int, *, idle: bool, ending: bool) -> Iterator[tuple[Hashable, Message]]:
        """While the game is `ending`, everything is confirmed at once, so that peers can leave."""
        game, log = self._machine.terms.id, self._machine.kept
        fetched = {record.id for record in self.held()}
        wanted = sorted(self.wants.heads() - fetched)[:MAX_HEADS_WANTED] if idle and fetched else []
        for name, link in self.links.items():
            while batch := link.next_batch(log, saved, even_if_empty=ending or link.status_due):
                yield name, ("records", game, *batch[:2], tuple(batch[2]))
            if status := link.take_status(promptly=ending):
                yield name, ("status", game, *status, tuple(self._presence.beats.values()))
            if saved == len(log):
                while link.replies:
                    yield name, ("records", game, 0, 0, (link.replies.pop(),))
            for head in wanted:
                if link.seat is not None and head not in link.asked:
                    link.asked.add(head)
                    yield name, ("want", game, head)
