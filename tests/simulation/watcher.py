"""What must hold in every simulated world."""

from p2p.audit.report import verify
from p2p.lockstep import voting
from p2p.log import records
from p2p.log.evidence import SignedIndex, contradiction
from p2p.log.records import Entry, Signed


class Watcher:
    def __init__(self):
        self._index = SignedIndex()
        self._seen = {}
        self._heads = {}
        self._drops = {}
        self._lines = {}

    def on_send(self, host, message):
        for raw in message[4] if message[0] == "records" and host.honest else ():
            if raw not in self._seen:
                record = self._seen[raw] = records.read(raw, host.world.terms)
                if isinstance(record, Signed) and record.seat == host.seat:
                    assert _is_saved(host.disk, record), f"seat {host.seat} sent a record before saving it"
                    earlier = self._index.contradicted_by(record)
                    assert not earlier, f"honest seat {host.seat} {contradiction(earlier, record)}"
                    self._index.add(record)

    def after_work(self, host):
        if not host.honest:
            return
        machine, liars = host.node.machine, {other.seat for other in host.world.hosts if not other.honest}
        assert set(machine.cheats) <= liars, f"an honest seat is blamed: {machine.cheats}"
        assert not host.node._own_fault, host.node._own_fault
        # A move that a full disk has kept in memory is no part of any log yet, and a crash may lose it.
        if liars or host.node._storage.saved < len(machine.kept):
            return
        # With no liar there are no branches, and a drop undoes no step of a seat that stays.
        tip = machine.tip
        assert self._heads.setdefault((tip.drops, tip.number), tip.head) == tip.head, "honest seats disagree"
        assert self._drops.setdefault(tip.drops, tip.gone) == tip.gone, "the table has split in two"
        node, before = self._lines.get(host, (None, None))
        if node is host.node and host.seat in tip.state.staying:
            assert machine.line[before.number] is before, "a drop undid a step of a seat that stays"
        self._lines[host] = host.node, tip


def _is_saved(disk, record):
    """Only a shuffle of the deck may go out before it is in the log."""
    ahead = isinstance(record, Entry) and record.task in ("shuffle", "rebuild-shuffle")
    return disk.keys.holds_durably(record.raw) and (ahead or disk.log.holds_durably(record.raw))


def stayers(world):
    """The honest hosts that are still in the game, as the one that has come furthest sees it."""
    present = [host for host in world.hosts if host.honest and host.node]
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
    """How the game ended. Raises if the honest seats disagree, or stand still with no excuse."""
    hosts = stayers(world)
    if not hosts:
        return "no honest seat left"
    machine = hosts[0].node.machine
    if all(host.node.machine.tip.ending for host in hosts):
        for host in hosts:
            report = verify(host.disk.log.read())
            assert (report.status, report.head) == ("valid", machine.tip.ending[1]), report.reason
        if finished(world):
            return "finished after a drop" if machine.tip.drops else "finished"
    absent = set(machine.tip.state.staying) - {host.seat for host in hosts}
    if machine.tip.number == 0 and absent:
        return "never began: a seat left before signing the terms"
    unproven = absent - set(machine.cheats) - set(machine.resigned)
    if unproven and len(hosts) <= len(absent):
        return "waits: no majority remains"
    for host in hosts:
        if proposal := voting.binding(host.node.machine, [host.seat]):
            poll = host.node.machine.polls.get(proposal)
            owing = set(poll.members) - set(poll.votes)
            if owing and owing <= absent - set(machine.resigned):
                return "waits: a voter vanished or lied"
    positions = {host.seat: (host.node.status(None).position, host.node.status(None).task) for host in hosts}
    raise AssertionError(f"the game stands still at {positions}")
