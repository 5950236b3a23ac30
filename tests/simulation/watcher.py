"""What must hold in every simulated world."""

import itertools

from p2p.audit.report import verify
from p2p.lockstep import voting
from p2p.log import finality, records
from p2p.log.evidence import SignedIndex, contradiction
from p2p.log.records import Entry, Signed


class Watcher:
    def __init__(self):
        self._index = SignedIndex()
        self._seen = set()
        self._heads = {}
        self._drops = {}
        self._lines = {}
        self._acknowledged = {}
        self._sent = {}
        self.excused = False
        self.grew_at_s = 0

    def on_send(self, host, message):
        for raw in message[4] if message[0] == "records" and host.honest else ():
            record = records.read(raw, host.world.terms)
            if raw not in self._seen:
                self._seen.add(raw)
                self.grew_at_s = host.world.now_s
            if isinstance(record, Signed) and record.seat == host.seat:
                assert _is_saved(host.disk, record), f"seat {host.seat} sent a record before saving it"
                earlier = self._index.contradicted_by(record)
                if earlier and _could_not_know(host, earlier):
                    host.honest, self.excused = False, True
                    return
                assert not earlier, f"honest seat {host.seat} {contradiction(earlier, record)}"
                if record.id not in self._sent:
                    self._sent[record.id] = record
                    self._index.add(record)

    def after_restore(self, host):
        """What the host has forgotten, and nobody else received, was as good as never signed."""
        own = [record for record in self._sent.values() if record.seat == host.seat]
        host.forgotten = {record.id for record in own if record.raw not in host.disk.keys.data}
        others = [other for other in host.world.hosts if other is not host]
        held = {record.id for other in others if other.node for record in other.node._gossip.held()}
        for record in own:
            logged = any(record.raw in other.disk.log.data for other in others)
            judged = any(other.node and record in other.node.machine for other in others)
            if record.id in host.forgotten - held and not (logged or judged):
                del self._sent[record.id]
        self._index, self._heads = SignedIndex(), {}
        for record in self._sent.values():
            self._index.add(record)

    def after_work(self, host):
        if not host.honest:
            return
        machine, liars = host.node.machine, {other.seat for other in host.world.hosts if not other.honest}
        assert set(machine.cheats) <= liars, f"an honest seat is blamed: {machine.cheats}"
        assert not host.node._own_fault, host.node._own_fault
        if host.seat in machine.tip.state.staying and not (host.forgotten or host.node._trouble()):
            ending = self._acknowledged.get(host)
            assert ending in (None, machine.tip.ending), "a seat gave up a result that it had acknowledged"
            if host.seat in machine.filed and machine.tip.ending:
                self._acknowledged[host] = machine.tip.ending
        # A move that a full disk has kept in memory is no part of any log yet, and a crash may lose it.
        if liars or host.node._storage.saved < len(machine.kept):
            return
        # With no liar there are no branches, and a drop undoes no step of a seat that stays.
        tip = machine.tip
        position = tip.drops, tip.gone, tip.number
        assert self._heads.setdefault(position, tip.head) == tip.head, "honest seats disagree"
        # A seat may be left alone with a drop that the others superseded, but no game goes on from there.
        if tip.drops and _went_on(tip):
            assert self._drops.setdefault(tip.drops, tip.gone) == tip.gone, "the table has split in two"
        node, before = self._lines.get(host, (None, None))
        if node is host.node and host.seat in tip.state.staying:
            assert machine.line[before.number] is before, "a drop undid a step of a seat that stays"
        self._lines[host] = host.node, tip


def _went_on(tip):
    """Has a majority of the seats that the last drop left written a step since?"""
    since = itertools.takewhile(lambda step: not step.carried_out, tip.back_to(None))
    return 2 * len({part.seat for step in since for part in step.parts}) > len(tip.state.staying)


def _could_not_know(host, earlier):
    """A restored seat cannot get back a record that only an absent seat has."""
    peers = [other for pair in host.world.connections if host in pair for other in pair if other is not host]
    return (
        earlier.id in host.forgotten
        and not any(peer.node and earlier in peer.node.machine for peer in peers)
        and bool(host.node._catch_up.awaited)
    )


def _is_saved(disk, record):
    """Only a shuffle of the deck may go out before it is in the log."""
    ahead = isinstance(record, Entry) and record.task in ("shuffle", "rebuild-shuffle")
    return disk.keys.holds_durably(record.raw) and (ahead or disk.log.holds_durably(record.raw))


def stayers(world):
    """The honest hosts that are still in the game, as the one that has come furthest sees it."""
    present = [h for h in world.hosts if h.honest and h.node and not h.node._superseding()]
    if not present:
        return []
    machine = max((host.node.machine for host in present), key=lambda m: (m.tip.drops, m.tip.number))
    return [h for h in present if h.seat in machine.tip.state.staying and h.seat not in machine.resigned]


def _has_opened(host):
    machine = host.node.machine
    opened = host.seat in machine.seeds or machine.tip.task.name == "closed"
    return opened and host.node._storage.saved == len(machine.kept)


def finished(world):
    hosts = stayers(world)
    ready = all(host.node or host.gone_for_good for host in world.hosts)
    return ready and all(map(_has_opened, hosts))


def outcome(world):
    """How the game ended. Raises if the honest seats disagree, or a willing majority stands still."""
    hosts = stayers(world)
    if world.watcher.excused:
        return "a restored seat contradicted what only an absent seat had"
    if all(host.honest for host in world.hosts):
        results = [host.node.status(None).result for host in world.hosts if host.node]
        assert len({result.head for result in results if result and result.final}) < 2, "two final results"
    if not hosts:
        return "no honest seat left"
    machines = [host.node.machine for host in hosts]
    machine = min(machines, key=lambda m: m.tip.drops)
    reports = [verify(host.disk.log.read()) for host in hosts]
    for report, live in zip(reports, machines, strict=True):
        assert report.machine.tip.head == live.tip.head, (
            f"a log does not lead to its node's state: {report.reason}"
        )
        assert report.status == "valid" or not live.tip.ending, report.reason
    if len(endings := {m.tip.ending for m in machines}) > 1 and not all(h.honest for h in world.hosts):
        assert not any(report.final for report in reports), "a final result is not everyone's"
        if len({m.tip.drops for m in machines}) == 1:
            for live in machines:
                rivals = {ending[0] for ending in endings if ending} - {(live.tip.ending or [None])[0]}
                assert not rivals or finality.rival_winners(live), "a dispute is not reported"
        return "provisional for good: a liar forked the end of the game"
    if finished(world):
        assert len(endings) == 1 and all(report.final for report in reports)
        return "finished after a drop" if machine.tip.drops else "finished"
    absent = set(machine.tip.state.staying) - {host.seat for host in hosts}
    if machine.tip.number == 0 and absent:
        return "never began: a seat left before signing the terms"
    unproven = absent - set(machine.cheats) - set(machine.resigned)
    if unproven and len(hosts) <= len(absent):
        return "waits: no majority remains"
    for host in hosts:
        if proposal := voting.binding(host.node.machine, [host.seat]):
            members = proposal.members(len(world.seats))
            if 2 * len(absent.intersection(members)) > len(members):
                return "waits: most members of a drop that may have gone through are away"
    positions = {host.seat: (host.node.status(None).position, host.node.status(None).task) for host in hosts}
    raise AssertionError(f"the game stands still at {positions}")
