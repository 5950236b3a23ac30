"""What a simulation counts in Dvorak Poker."""

from collections.abc import Iterator, Sequence

from engine.cards import RANKS, rank
from engine.game import Event
from engine.hands import HANDS, kind

_RANK_NAMES = [*RANKS, "joker"]
_HAND_NAMES = [*HANDS, "lone-twos"]
TABLES = {
    "showdowns": ["declarer-won", "declarer-lost", "no-hands"],
    "winning_hands": _HAND_NAMES,
    "actions": _RANK_NAMES,
    "things": _RANK_NAMES,
    "fetched_by_joker": _RANK_NAMES[:-2],
}


def tally(events: Sequence[Event]) -> Iterator[tuple[str, str]]:
    declarer, best = None, 0
    for event in events:
        match event:
            case Event("action" | "thing", cards=(card,)):
                yield f"{event.kind}s", _RANK_NAMES[rank(card)]
            case Event("found", cards=(card,), word="action"):
                yield "fetched_by_joker", _RANK_NAMES[rank(card)]
            case Event("declared"):
                declarer = event.seat
            case Event("no-hands"):
                yield "showdowns", "no-hands"
            case Event("hand", number=int(strength)):
                best = max(best, strength)
            case Event("over", word="showdown"):
                yield "showdowns", "declarer-won" if declarer in event.seats else "declarer-lost"
                yield "winning_hands", _HAND_NAMES[kind(best)]
