"""A proposal to go on without some seats, and the majority that it needs."""

from typing import NamedTuple

from engine.game import Seat
from p2p import wire
from p2p.errors import ProtocolError

RESIGNED, CHEATED, SILENT = "resigned", "cheated", "silent"
MAX_ATTEMPTS = 50
"""How often the same leavers may be proposed between two drops."""

Out = tuple[tuple[Seat, str], ...]
"""Seats in rising order, each with the ground for dropping it."""


class Proposal(NamedTuple):
    drops: int
    number: int
    gone: Out
    leavers: Out

    @property
    def out(self) -> Out:
        return tuple(sorted(self.gone + self.leavers))

    def members(self, players: int) -> tuple[Seat, ...]:
        """Those who would stay. Every one of them must vote."""
        out = dict(self.out)
        return tuple(seat for seat in range(players) if seat not in out)

    def has_quorum(self, players: int) -> bool:
        """Silence proves nothing, so it takes a strict majority. A seat's own signature needs none."""
        members = len(self.members(players))
        proven = all(ground != SILENT for _, ground in self.leavers)
        return members > (0 if proven else len(self.leavers))


def read_proposal(drops: int, fields: tuple[object, ...], players: int) -> Proposal:
    number, gone, leavers = fields
    proposal = Proposal(
        drops,
        wire.integer(number, "a proposal's number", 0, MAX_ATTEMPTS - 1),
        _read_out(gone, players),
        _read_out(leavers, players),
    )
    if not proposal.leavers or len(dict(proposal.out)) != len(proposal.out):
        raise ProtocolError("a proposal drops nobody, or names a seat twice")
    return proposal


def _read_out(value: object, players: int) -> Out:
    pairs = (wire.array(pair, "a leaver", 2) for pair in wire.array(value, "the leavers"))
    out = tuple(
        (wire.integer(seat, "a seat", 0, players - 1), wire.string(why, "a ground")) for seat, why in pairs
    )
    if out != tuple(sorted(out)) or not {why for _, why in out} <= {RESIGNED, CHEATED, SILENT}:
        raise ProtocolError("leavers are out of order, or have an unknown ground")
    return out
