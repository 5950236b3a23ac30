"""What a log is made of: messages signed by one seat, and two kinds of envelope for them.

Reading a record checks its form and its signatures. Whether it fits the game is the machine's business.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from engine.game import Seat
from p2p import wire
from p2p.errors import ProtocolError
from p2p.hashing import DIGEST_BYTES, digest
from p2p.log.proposal import Proposal, read_proposal
from p2p.log.signing import Signer, check_signature
from p2p.log.terms import Terms

MAX_SIGNED_BYTES = 64 * 1024
MAX_RECORD_BYTES = 9 * MAX_SIGNED_BYTES
BACK, VOTE, REFUSE = "back", "vote", "refuse"


@dataclass(frozen=True, eq=False, repr=False)
class Record:
    raw: bytes
    id: bytes
    """A hash of what was signed, without the signatures."""
    drops: int

    def __repr__(self) -> str:
        return f"{type(self).__name__} {self.id.hex()[:8]}"


@dataclass(frozen=True, eq=False, repr=False)
class Signed(Record):
    seat: Seat
    slot: Hashable
    """An honest seat signs one record at most for each slot."""


@dataclass(frozen=True, eq=False, repr=False)
class Entry(Signed):
    step: int
    previous: bytes
    state: bytes
    refusals: tuple["Ballot", ...]
    """Refusals of the proposals that the author voted for. They show that it is free to write again."""
    task: str
    payload: bytes

    def is_freed_from(self, proposal: Proposal) -> bool:
        return any(refusal.proposal == proposal for refusal in self.refusals)


@dataclass(frozen=True, eq=False, repr=False)
class Ballot(Signed):
    kind: str
    proposal: Proposal


@dataclass(frozen=True, eq=False, repr=False)
class Vote(Ballot):
    step: int
    head: bytes


class Resignation(Signed):
    pass


@dataclass(frozen=True, eq=False, repr=False)
class Conflict(Record):
    """Two records that no honest seat would both sign, or so their sender says."""

    pair: tuple[Signed, Signed]


@dataclass(frozen=True, eq=False, repr=False)
class Bundle(Record):
    """A whole step of another branch, fetched because a vote leads through it. Its id is its head."""

    parts: tuple[Signed, ...]


def signed_within(record: Record) -> Iterator[Signed]:
    """Everything signed that a record holds, itself included."""
    inner: Sequence[Signed] = ()
    match record:
        case Entry():
            inner = record.refusals
        case Conflict():
            inner = record.pair
        case Bundle():
            inner = record.parts
    if isinstance(record, Signed):
        yield record
    for part in inner:
        yield from signed_within(part)


def head_after(parts: Sequence[Signed]) -> bytes:
    """Each part signs a hash of the log before it, so this covers the whole log."""
    return digest("head", [part.id for part in parts])


def conflict(first: Signed, second: Signed) -> Conflict:
    a, b = sorted((first, second), key=lambda record: record.id)
    return Conflict(wire.pack(("conflict", a.raw, b.raw)), digest("conflict", a.id, b.id), a.drops, (a, b))


def bundle(parts: Sequence[Signed]) -> Bundle:
    raw = wire.pack(("bundle", *(part.raw for part in parts)))
    return Bundle(raw, head_after(parts), parts[0].drops, tuple(parts))


def sign(signer: Signer, terms: Terms, kind: str, drops: int, *fields: object) -> Signed:
    body = wire.pack((kind, terms.id, drops, terms.seat_of(signer.key), *fields))
    return _read_signed(wire.pack(("signed", body, signer.sign("record", body))), terms)


def read(raw: bytes, terms: Terms) -> Record:
    match wire.unpack(raw):
        case ("conflict", first, second):
            made = conflict(_read_signed(first, terms), _read_signed(second, terms))
            if made.raw != raw:
                raise ProtocolError("the two halves of a conflict are out of order")
            return made
        case ("bundle", *parts) if 0 < len(parts) <= len(terms.players):
            return bundle([_read_signed(part, terms) for part in parts])
    return _read_signed(raw, terms)


def _read_signed(value: object, terms: Terms, only: str | None = None) -> Signed:
    raw = wire.blob(value, "a signed record")
    if len(raw) > MAX_SIGNED_BYTES:
        raise ProtocolError(f"a signed record is over {MAX_SIGNED_BYTES} bytes")
    tag, body, signature = wire.array(wire.unpack(raw), "a signed record", 3)
    fields = wire.array(wire.unpack(wire.blob(body, "a record's body")), "a record's body")
    kind, game, drops, seat = wire.array(fields[:4], "a record's heading", 4)
    if tag != "signed" or only not in (None, kind):
        raise ProtocolError("it is not the kind of record that belongs here")
    if game != terms.id:
        raise ProtocolError("it belongs to another game")
    players = len(terms.players)
    wire.integer(drops, "the number of drops", 0, players)
    author = terms.players[wire.integer(seat, "a seat", 0, players - 1)]
    check_signature(author.key, signature, "record", body)

    heading = raw, digest("record", body), drops, seat
    match fields[4:]:
        case () if kind == "resign":
            return Resignation(*heading, (kind, seat))
        case (step, previous, state, refusals, task, payload) if kind == "entry":
            return Entry(
                *heading,
                (kind, seat, drops, wire.integer(step, "a step")),
                step,
                wire.blob(previous, "the log's hash", DIGEST_BYTES),
                wire.blob(state, "the state's hash", DIGEST_BYTES),
                tuple(_read_refusal(refusal, terms) for refusal in wire.array(refusals, "refusals")),
                wire.string(task, "a task"),
                wire.blob(payload, "a payload"),
            )
        case (_, _, _) if kind in (BACK, REFUSE):
            proposal = read_proposal(drops, fields[4:], players)
            return Ballot(*heading, (kind, seat, proposal), kind, proposal)
        case (_, _, _, step, head) if kind == VOTE:
            proposal = read_proposal(drops, fields[4:7], players)
            named = wire.integer(step, "a step"), wire.blob(head, "a head", DIGEST_BYTES)
            return Vote(*heading, (kind, seat, proposal), kind, proposal, *named)
    raise ProtocolError("it is no known kind of record")


def _read_refusal(value: object, terms: Terms) -> Ballot:
    refusal = _read_signed(value, terms, only=REFUSE)
    assert isinstance(refusal, Ballot)
    if refusal.seat not in refusal.proposal.members(len(terms.players)):
        raise ProtocolError("it encloses a refusal by a seat that had no say")
    return refusal
