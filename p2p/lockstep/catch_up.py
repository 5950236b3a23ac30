"""What a resumed process must hear before it signs (protocol.md, section 11).

A home folder that was restored from a backup has a log and a key file that agree with each other, and lack
what the seat signed afterwards. Nothing on disk shows it. If the seat made its move again, differently, the
two signatures would prove a cheat. So after every restart it first takes in the other seats' logs, which hand
its own records back. If a seat stays away, the only thing that it helps with is to drop that seat.
That is a risk, taken so that a majority can go on: if the absent seat alone holds a forgotten record, the
vote may contradict it (section 12).
"""

from collections.abc import Collection, Iterable

from engine.game import Seat
from p2p.lockstep.heartbeats import BEAT_EVERY_S, SILENT_AFTER_S, Heartbeats
from p2p.lockstep.peer_sync import PeerSync
from p2p.log.machine import Machine
from p2p.log.proposal import Proposal

RELAYED_AFTER_BEATS = 4
"""A seat that has been heard this often through other peers has had time to give them its log."""
GIVE_UP_AFTER_BEATS = 30
GIVE_UP_AFTER_S = 60.0
"""A peer that is there, yet never finishes sending its log, must not keep us from playing."""


class CatchUp:
    def __init__(self, machine: Machine, heartbeats: Heartbeats, seats: Collection[Seat]) -> None:
        self._machine = machine
        self._heartbeats = heartbeats
        self._since_s = heartbeats.now_s
        self.awaited = set(seats)
        """The seats whose logs we have yet to take in."""
        self.heard_all_present = not seats
        """Those still awaited have had time to connect, and have not."""

    def update(self, connected: Iterable[PeerSync]) -> bool:
        """Call when all that has come is judged. True if more may now be signed."""
        if not self.awaited:
            return False
        before = len(self.awaited), self.heard_all_present
        peers = [peer for peer in connected if peer.seat is not None]
        waited_s = self._heartbeats.now_s - self._since_s
        synced = all(peer.has_sent_all for peer in peers)
        self.awaited.difference_update(peer.seat for peer in peers if peer.has_sent_all)
        for seat in list(self.awaited):
            beats = self._beats(seat, waited_s)
            # A bot has no connection of its own. Its log is that of the seat whose machine runs it.
            relayed = self._machine.terms.players[seat].bot or beats >= RELAYED_AFTER_BEATS
            dropped = seat not in self._machine.tip.state.staying and (synced or waited_s >= GIVE_UP_AFTER_S)
            if (peers and synced and relayed) or dropped or beats >= GIVE_UP_AFTER_BEATS:
                self.awaited.remove(seat)
        self.heard_all_present = not self.awaited or waited_s >= (
            SILENT_AFTER_S if synced else GIVE_UP_AFTER_S
        )
        return before != (len(self.awaited), self.heard_all_present)

    def _beats(self, seat: Seat, waited_s: float) -> float:
        """How many of a seat's heartbeats count.

        A heartbeat does not say when it was signed, and a peer can replay any number of old ones at once. So
        they count no faster than a seat signs them, and only while they keep coming. That gives a seat that
        is present the time to connect, and to send its log itself.
        """
        heard = self._heartbeats.beats_heard[seat] if self._heartbeats.is_heard(seat) else 0
        return min(heard, waited_s / BEAT_EVERY_S)

    def allows_ballots(self, wanted: Proposal | None) -> bool:
        leavers = dict(wanted.leavers) if wanted else {}
        return self.heard_all_present and self.awaited <= leavers.keys()

    def allows_entries(self) -> bool:
        """After the result there is no choice left to make twice, and the others may have left for good."""
        return not self.awaited or (self.heard_all_present and self._machine.tip.ending is not None)
