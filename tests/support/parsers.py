"""What must hold of each parser for any input. The property tests and the fuzzer both use these."""

import io
from contextlib import suppress
from functools import cache

from p2p import wire
from p2p.audit.report import verify
from p2p.deck.task_name import TaskName
from p2p.errors import ProtocolError, Unreadable
from p2p.log import records
from p2p.log.framing import frame, read_frames
from p2p.log.terms import Terms
from tests.support.sitting import Sitting


@cache
def sittings():
    """Games that between them hold every task, on whichever group is in use."""
    found = [Sitting("pokeruno", 3).until("move").resign(1).drop().finish()]
    while {step.task.name for sitting in found for step in sitting.machine.line} != set(TaskName):
        found.append(Sitting("dvorak", 2, seed=len(found)).finish())
        assert len(found) < 50
    return found


@cache
def positions():
    found = {}
    for sitting in sittings():
        for step in sitting.machine.line[1:]:
            if isinstance(entry := step.parts[0], records.Entry):
                ask = getattr(getattr(step.parent.task, "choose", None), "ask", None)
                found.setdefault((sitting.terms.game, entry.task, ask), (sitting, step.parent, entry))
    return list(found.values())


def frames(data):
    """What is read is exactly what was there, and a value has one encoding."""
    taken = b""
    with suppress(ProtocolError):
        for raw in read_frames(io.BytesIO(data)):
            taken += frame(raw)
    assert data.startswith(taken)
    with suppress(ProtocolError):
        assert wire.pack(wire.unpack(data)) == data
    with suppress(ProtocolError, Unreadable):
        assert Terms.decode(data).encode() == data


def entries(data):
    """The first byte picks a position. The rest is signed, once as a record's body and once as a payload."""
    sitting, step, honest = positions()[data[0] % len(positions()) if data else 0]
    signature = sitting.seats[honest.seat].signer.sign("record", data[1:])
    with suppress(ProtocolError):
        records.read(wire.pack(("signed", data[1:], signature)), sitting.terms)
    with suppress(ProtocolError):
        checked = step.task.check(step.context(honest.seat), wire.unpack(data[1:]))
        assert data[1:] == honest.payload or not checked.proofs or honest.task == "move"
        if len(step.task.writers) == 1:
            step.after_entries({honest.seat: (honest, checked)})


def logs(data):
    report = verify(data)
    assert report.culprit is None
    assert report.status == "valid" or report.reason
    if report.status == "valid":
        assert report.head == sittings()[0].tip.ending[1]


def examples(target):
    sitting = sittings()[0]
    if target is logs:
        return [sitting.log()[:size] for size in (300, 2000, 6000, None)]
    if target is frames:
        return [sitting.terms.encode(), b"".join(frame(r.raw) for r in sitting.machine.kept[:3])]
    found = [bytes([index]) + entry.payload for index, (_, _, entry) in enumerate(positions())]
    kinds = {type(record): record for record in sitting.machine.kept if record.seat == 0}
    return [*found, *(b"\0" + wire.unpack(record.raw)[1] for record in kinds.values())]
