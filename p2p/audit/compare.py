"""Holding two logs of one game against each other."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from engine.game import Seat
from p2p.log.evidence import Testimony, contradiction
from p2p.log.machine import Machine
from p2p.log.records import Bundle, Conflict, Entry, Record, Signed


class Outline(NamedTuple):
    """As much of a log as a comparison needs, so that a folder of them fits in memory."""

    game: bytes
    head: bytes | None
    cheats: frozenset[Seat]
    signed: tuple[Signed, ...]

    @classmethod
    def of(cls, machine: Machine) -> "Outline":
        signed = tuple(_slim(part) for record in machine.kept for part in _parts(record))
        ending = machine.tip.ending
        return cls(machine.terms.id, ending[1] if ending else None, frozenset(machine.cheats), signed)


def disagreement(one: Outline, other: Outline) -> dict[Seat, str] | None:
    """If two logs of a game tell different stories, whose signatures are to blame, and for what."""
    testimony, blamed = Testimony(), dict[Seat, str]()
    for record in (*one.signed, *other.signed):
        if (earlier := testimony.against(record)) and (did := contradiction(earlier, record)):
            blamed.setdefault(record.seat, did)
        testimony.add(record)
    results_differ = None not in (one.head, other.head) and one.head != other.head
    return blamed if results_differ or blamed.keys() - one.cheats - other.cheats else None


def _parts(record: Record) -> Iterator[Signed]:
    if isinstance(record, Signed):
        yield record
    elif isinstance(record, Conflict):
        yield from record.pair
    elif isinstance(record, Bundle):
        yield from record.parts


def _slim(record: Signed) -> Signed:
    return replace(record, raw=b"", payload=b"") if isinstance(record, Entry) else record
