"""The seats that this process plays: their secrets, and a copy of all that they have signed."""

import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from engine.game import Seat
from p2p import wire
from p2p.deck.task_name import TaskName
from p2p.errors import ProtocolError, UserError
from p2p.hashing import digest
from p2p.lockstep.journal import File, Journal
from p2p.log import records
from p2p.log.evidence import SignedIndex
from p2p.log.framing import frame, read_frames
from p2p.log.records import Entry, Record, Signed
from p2p.log.signing import Signer
from p2p.log.terms import Terms

KEYS_HEADING = b"dealerless keys 1\n"


@dataclass(frozen=True, slots=True)
class LocalSeat:
    seat: Seat
    signer: Signer
    seed: bytes = field(repr=False)
    bot: str | None = None
    keep_secret: bool = False


def read_secrets(data: bytes, name: str) -> tuple[Terms, list[LocalSeat]]:
    """The first record of the key file of that name."""
    try:
        first = next(read_frames(io.BytesIO(data[len(KEYS_HEADING) :])), b"")
    except ProtocolError:
        first = b""
    if not data.startswith(KEYS_HEADING) or first[:32] != digest("keys", first[32:]):
        raise UserError(f"The seat's keys in {name} are missing, damaged or from a newer version.")
    encoded, secrets = wire.unpack(first[32:])
    return Terms.decode(encoded), [LocalSeat(seat, Signer(secret), *rest) for seat, secret, *rest in secrets]


class Keyring:
    def __init__(self, terms: Terms, seats: Sequence[LocalSeat], journal: Journal | None) -> None:
        self.terms = terms
        self.seats = {local.seat: local for local in seats}
        self.journal = journal
        self.signed: dict[bytes, Signed] = {}
        self.acknowledgers: set[Seat] = set()
        """The seats that have acknowledged a result."""
        self._index = SignedIndex()

    @classmethod
    def create(cls, terms: Terms, seats: Sequence[LocalSeat], file: File) -> "Keyring":
        secrets = [(s.seat, s.signer.secret, s.seed, s.bot, s.keep_secret) for s in seats]
        body = wire.pack((terms.encode(), secrets))
        if file.read():
            raise UserError(f"This seat has already begun this game; its keys are in {file.name}.")
        journal = Journal(file, 0)
        journal.add([digest("keys", body) + body], KEYS_HEADING)
        journal.flush(sync=True)
        return cls(terms, seats, journal)

    @classmethod
    def load(cls, file: File) -> "Keyring":
        data = file.read()
        keyring = cls(*read_secrets(data, file.name), None)
        frames = read_frames(io.BytesIO(data[len(KEYS_HEADING) :]))
        size = len(KEYS_HEADING) + len(frame(next(frames)))
        with suppress(ProtocolError):  # A torn record was never sent.
            for raw in frames:
                keyring.remember(records.read(raw, keyring.terms))
                size += len(frame(raw))
        file.cut(size)
        file.sync()
        keyring.journal = Journal(file, size)
        return keyring

    def remember(self, record: Record) -> None:
        """Note a record if it is ours and new."""
        if not isinstance(record, Signed) or record.seat not in self.seats or record.id in self.signed:
            return
        self.signed[record.id] = record
        self._index.add(record)
        if isinstance(record, Entry) and record.task == TaskName.ACKNOWLEDGE:
            self.acknowledgers.add(record.seat)
        if self.journal:
            self.journal.add([record.raw])

    def sign(self, seat: Seat, kind: str, drops: int, *fields: object) -> Signed:
        """Whatever the log says, refuse to sign a record that contradicts one in the key file."""
        record = records.sign(self.seats[seat].signer, self.terms, kind, drops, *fields)
        if self._index.contradicted_by(record):
            raise ProtocolError("it would contradict something that this seat has signed")
        return record
