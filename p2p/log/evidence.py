"""Pairs of records that no honest seat would both sign. They convict with no other part of the log."""

from collections import defaultdict
from collections.abc import Hashable

from engine.game import Seat
from p2p.log.records import REFUSE, VOTE, Ballot, Entry, Signed, Vote


def contradiction(one: Signed, other: Signed) -> str | None:
    """What their author did, if the two cannot both be honest."""
    if one.seat != other.seat or one.id == other.id:
        return None
    if one.slot == other.slot:
        what = f"entries for step {one.step}" if isinstance(one, Entry) else "messages where one is allowed"
        return f"signed two different {what}"
    vote, rest = (one, other) if isinstance(one, Vote) else (other, one)
    if not isinstance(vote, Vote):
        return None
    if isinstance(rest, Ballot) and rest.kind == REFUSE and rest.proposal == vote.proposal:
        return "both voted for a drop and refused it"
    if isinstance(rest, Entry) and rest.drops == vote.drops and _breaks(rest, vote):
        return f"voted to stop at step {vote.step}, yet wrote step {rest.step}"
    return None


def _breaks(entry: Entry, vote: Vote) -> bool:
    """Whether an entry breaks its author's vote, by being for a later step with no refusal to free it."""
    return entry.step > vote.step and not entry.is_freed_from(vote.proposal)


class SignedIndex:
    """All that each seat has signed, arranged so as to find contradictions."""

    def __init__(self) -> None:
        self._slots: dict[Hashable, Signed] = {}
        self._votes: dict[tuple[Seat, int], list[Signed]] = defaultdict(list)
        self._latest: dict[tuple[Seat, int], Entry] = {}

    def add(self, record: Signed) -> None:
        if self._slots.setdefault(record.slot, record) is not record:
            return
        author = record.seat, record.drops
        if isinstance(record, Vote):
            self._votes[author].append(record)
        elif isinstance(record, Entry) and record.step > self.latest_step(*author):
            self._latest[author] = record

    def latest_step(self, seat: Seat, drops: int) -> int:
        entry = self._latest.get((seat, drops))
        return entry.step if entry else -1

    def contradicted_by(self, record: Signed) -> Signed | None:
        """An earlier record that this one contradicts."""
        author = record.seat, record.drops
        suspects = [self._slots.get(record.slot)]
        if isinstance(record, Entry):
            suspects += self._votes.get(author, [])
        elif isinstance(record, Ballot):
            suspects += [self._slots.get((kind, record.seat, record.proposal)) for kind in (VOTE, REFUSE)]
            suspects.append(self._latest.get(author))
        return next((other for other in suspects if other and contradiction(other, record)), None)
