"""Who is still there. Signed heartbeats pass from peer to peer, so a seat is heard by any path."""

from collections import Counter
from collections.abc import Iterable

from engine.game import Seat
from p2p import wire
from p2p.lockstep.keyring import LocalSeat
from p2p.log.signing import check_signature
from p2p.log.terms import Terms

BEAT_EVERY_S = 2
SILENT_AFTER_S = 7.0
ASLEEP_AFTER_S = 5.0
MAX_COUNT = 2**62

Beat = tuple[Seat, int, bytes]


class Heartbeats:
    def __init__(self, terms: Terms, seats: Iterable[LocalSeat], now_s: float) -> None:
        self._terms = terms
        self._local = list(seats)
        self.now_s = now_s
        self._heard_at_s = dict.fromkeys(range(len(terms.players)), now_s)
        self.beats: dict[Seat, Beat] = {}
        self.beats_heard: Counter[Seat] = Counter()
        """How often each seat's count has risen since this process began."""
        self.beat()

    def tick(self, now_s: float) -> None:
        gap_s, self.now_s = now_s - self.now_s, now_s
        if gap_s > ASLEEP_AFTER_S:  # We were not listening, which says nothing of the others.
            self._heard_at_s = {seat: at_s + gap_s for seat, at_s in self._heard_at_s.items()}
        self._heard_at_s.update((local.seat, now_s) for local in self._local)

    def beat(self) -> None:
        """After a restart, peers hand back our last count, and we go on from there."""
        for local in self._local:
            count = self._count(local.seat) + 1
            self.beats[local.seat] = local.seat, count, local.signer.sign("beat", self._terms.id, count)

    def hear(self, value: object) -> None:
        for beat in wire.array(value, "heartbeats")[: len(self._terms.players)]:
            seat, count, signature = wire.array(beat, "a heartbeat", 3)
            wire.integer(seat, "a seat", 0, len(self._terms.players) - 1)
            if wire.integer(count, "a heartbeat's count", 0, MAX_COUNT) > self._count(seat):
                check_signature(self._terms.players[seat].key, signature, "beat", self._terms.id, count)
                self.beats[seat] = seat, count, signature
                self._heard_at_s[seat] = self.now_s
                self.beats_heard[seat] += 1

    def unheard_s(self, seat: Seat) -> float:
        return self.now_s - self._heard_at_s[seat]

    def is_heard(self, seat: Seat) -> bool:
        return self.unheard_s(seat) < SILENT_AFTER_S

    def _count(self, seat: Seat) -> int:
        return self.beats[seat][1] if seat in self.beats else 0
