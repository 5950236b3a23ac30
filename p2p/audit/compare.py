"""Holding two logs of one game against each other."""

from dataclasses import replace
from typing import NamedTuple

from engine.game import Seat
from p2p.log.evidence import SignedIndex, contradiction
from p2p.log.machine import Machine
from p2p.log.records import Entry, Signed, signed_within


class LogSummary(NamedTuple):
    """As much of a log as a comparison needs, so that a folder of them fits in memory."""

    game: bytes
    head: bytes | None
    cheats: frozenset[Seat]
    signed: tuple[Signed, ...]

    @classmethod
    def of(cls, machine: Machine) -> "LogSummary":
        signed = tuple(_slim(part) for record in machine.kept for part in signed_within(record))
        ending = machine.tip.ending
        return cls(machine.terms.id, ending[1] if ending else None, frozenset(machine.cheats), signed)


def disagreement(one: LogSummary, other: LogSummary) -> dict[Seat, str] | None:
    """If two logs of a game tell different stories, whose signatures are to blame, and for what."""
    index, blamed = SignedIndex(), dict[Seat, str]()
    for record in (*one.signed, *other.signed):
        if (earlier := index.contradicted_by(record)) and (did := contradiction(earlier, record)):
            blamed.setdefault(record.seat, did)
        index.add(record)
    results_differ = None not in (one.head, other.head) and one.head != other.head
    return blamed if results_differ or blamed.keys() - one.cheats - other.cheats else None


def _slim(record: Signed) -> Signed:
    return replace(record, raw=b"", payload=b"") if isinstance(record, Entry) else record
