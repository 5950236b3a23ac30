"""Copying the log to one peer, and holding what that peer sends until it can be judged.

Each side sends its own log in order, and the other says how far it has come. So a lost, repeated or late
message costs only time, and a new connection starts from nothing and needs no handshake.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.game import Seat
from p2p.log.records import Record

MAX_BATCH_RECORDS = 64
MAX_BATCH_BYTES = 128 * 1024
MAX_UNCONFIRMED_RECORDS = 256
MAX_UNCONFIRMED_BYTES = 512 * 1024
MAX_HELD_RECORDS = 1024
MAX_HELD_BYTES = 8 * 1024 * 1024
RESEND_AFTER_TICKS = 5
QUIET_STATUSES = 2

Batch = tuple[int, int, list[bytes]]


@dataclass(eq=False)
class PeerSync:
    seat: Seat | None
    """None for a spectator."""

    sent: int = 0
    confirmed: int = 0
    has: set[bytes] = field(default_factory=set)
    """Records that the peer has sent us, and so need not be sent back."""
    replies: list[bytes] = field(default_factory=list)
    requests_left: int = 0
    """How many more times this tick the peer may have something sent again."""
    _stalled_ticks: int = 0

    held: list[Record] = field(default_factory=list)
    received: int = 0
    status_due: bool = True
    missed: bool = True
    """The peer should send again from `received`."""
    asked: set[bytes] = field(default_factory=set)
    _unreported_records: int = 0
    _unreported_bytes: int = 0

    length: int | None = None
    """How many records the peer's log has, when it last said so."""
    told_length: bool = False
    _received_at_status: int = -1
    _quiet_statuses: int = 0

    def tick(self) -> None:
        self._stalled_ticks = self._stalled_ticks + 1 if self.confirmed < self.sent else 0
        if self._stalled_ticks >= RESEND_AFTER_TICKS:
            self.sent, self._stalled_ticks = self.confirmed, 0
        self.asked.clear()
        self.allow_requests()

    def allow_requests(self) -> None:
        self.requests_left = 1 if self.seat is None else 16

    def may_request(self) -> bool:
        self.requests_left -= 1
        return self.requests_left >= 0

    def confirm(self, count: int, missed: bool) -> None:
        if count > self.confirmed:
            self._stalled_ticks = 0
        self.confirmed = count
        self.sent = count if missed and self.may_request() else max(self.sent, count)

    def next_batch(self, log: Sequence[Record], saved: int, *, even_if_empty: bool) -> Batch | None:
        start = end = self.sent
        if start >= saved:
            return None
        flying = sum(len(record.raw) for record in log[self.confirmed : start] if record.raw not in self.has)
        room = min(MAX_BATCH_BYTES, MAX_UNCONFIRMED_BYTES - flying)
        raws: list[bytes] = []
        while end < saved and room > 0 and len(raws) < MAX_BATCH_RECORDS:
            if (raw := log[end].raw) not in self.has:
                if start - self.confirmed >= MAX_UNCONFIRMED_RECORDS:
                    break
                raws.append(raw)
                room -= len(raw)
            end += 1
        if end == start or not (raws or even_if_empty):
            return None
        self.sent = end
        return start, end, raws

    @property
    def is_full(self) -> bool:
        return len(self.held) >= MAX_HELD_RECORDS or sum(len(r.raw) for r in self.held) >= MAX_HELD_BYTES

    @property
    def has_sent_all(self) -> bool:
        return self.length is not None and self.received >= self.length

    def infer_length(self) -> None:
        """Release 1 gives no length. It has sent all once its statuses come with no records between."""
        self._quiet_statuses = self._quiet_statuses + 1 if self.received == self._received_at_status else 0
        self._received_at_status = self.received
        if self._quiet_statuses >= QUIET_STATUSES:
            self.length = self.received

    def note_batch(self, start: int, end: int, size: int) -> None:
        if start > self.received:
            self.missed = self.status_due = True
        elif end > self.received:
            self._unreported_records += end - self.received
            self._unreported_bytes += size
            self.received = end

    def take_status(self, *, promptly: bool) -> tuple[int, bool] | None:
        """What to tell the peer, if it is time. A backlog delays that, which slows the peer down."""
        much = self._unreported_records >= MAX_BATCH_RECORDS or self._unreported_bytes >= MAX_BATCH_BYTES
        wanted = much or (promptly and self._unreported_records)
        if not (self.status_due or (wanted and len(self.held) < MAX_UNCONFIRMED_RECORDS)):
            return None
        status = self.received, self.missed
        self.status_due = self.missed = False
        self._unreported_records = self._unreported_bytes = 0
        return status
