"""The messages between the nodes of one game. Everyone passes on everything, so any connected graph plays."""

from collections.abc import Hashable, Iterator

from p2p import wire
from p2p.errors import Invalid
from p2p.hashing import DIGEST_BYTES
from p2p.lockstep.link import MAX_BATCH_RECORDS, Link
from p2p.lockstep.presence import Presence
from p2p.log import records
from p2p.log.machine import Machine, heads_under
from p2p.log.proposal import CHEATED
from p2p.log.records import MAX_RECORD_BYTES, Ballot, Bundle, Entry, Record, Vote

STATUS_EVERY_TICKS = 2
MAX_HEADS_WANTED = 16

Message = tuple[object, ...]


class Gossip:
    def __init__(self, machine: Machine, presence: Presence) -> None:
        self._machine = machine
        self._presence = presence
        self.links: dict[Hashable, Link] = {}
        self._in_log: dict[bytes, bytes] = {}
        self._indexed = 0
        self._ticks = 0

    def connect(self, name: Hashable, key: bytes) -> None:
        self.links[name] = Link(self._machine.terms.seat_of(key))
        self.links[name].allow_requests()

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
                if step and step.parts and link.may_request():
                    link.replies.append(records.bundle(step.parts).raw)
            case _:
                raise Invalid("a message is of no known kind")

    def _take_batch(self, link: Link, start: int, end: int, value: object) -> None:
        raws = [wire.blob(raw, "a record") for raw in wire.array(value, "records")]
        if len(raws) > MAX_BATCH_RECORDS or any(len(raw) > MAX_RECORD_BYTES for raw in raws):
            raise Invalid("a batch of records is over its limit")
        if link.seat is not None and raws:
            # What we asked for is let in regardless: it may be all that the held records wait for.
            room = link.has_room(self._machine.tip.drops)
            if not room and end > 0:
                return
            self._index()
            held = {record.raw for record in link.held}
            for raw in raws:
                if raw in self._in_log:
                    link.has.add(self._in_log[raw])
                elif raw not in held:
                    record = records.read(raw, self._machine.terms)
                    if room or record.id in self.wanted():
                        link.held.append(record)
                        held.add(raw)
        link.note_batch(start, end, sum(map(len, raws)))

    def _index(self) -> None:
        kept = self._machine.kept
        self._in_log.update((record.raw, record.raw) for record in kept[self._indexed :])
        self._indexed = len(kept)

    def wanted(self) -> set[bytes]:
        """Steps off our own branch that a vote leads through, or that evidence against a leaver rests on."""
        held = [record for link in self.links.values() for record in link.held]
        ballots = [record for record in held if isinstance(record, Ballot)]
        accused = {seat for ballot in ballots for seat, why in ballot.proposal.leavers if why == CHEATED}
        unproven = accused.difference(self._machine.cheats)
        queue: list[Record] = [ballot for ballot in ballots if isinstance(ballot, Vote)]
        queue += (record for record in held if isinstance(record, Entry) and record.seat in unproven)
        bundles = {record.id: record for record in held if isinstance(record, Bundle)}
        wanted: set[bytes] = set()
        while queue:
            for head in heads_under(queue.pop()):
                if head not in self._machine.steps and head not in wanted:
                    wanted.add(head)
                    queue += [bundles[head]] if head in bundles else []
        return wanted

    def outbox(self, saved: int, *, idle: bool, ending: bool) -> Iterator[tuple[Hashable, Message]]:
        """While the game is `ending`, everything is confirmed at once, so that peers can leave."""
        game, log = self._machine.terms.id, self._machine.kept
        fetched = {record.id for link in self.links.values() for record in link.held}
        wanted = sorted(self.wanted() - fetched)[:MAX_HEADS_WANTED] if idle and fetched else []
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
