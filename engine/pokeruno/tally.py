"""What a simulation counts in Pokeruno."""

from collections.abc import Iterator, Sequence

from engine.game import Event
from engine.pokeruno.rules import STANDARD

TABLES = {"hands": list(STANDARD.effects()), "plays": ["one-card", "two-cards", "forced-draw"]}


def tally(events: Sequence[Event]) -> Iterator[tuple[str, str]]:
    for event in events:
        if event.kind == "played":
            yield "hands", str(event.word)
            yield "plays", "one-card" if len(event.cards) == 1 else "two-cards"
        elif event.kind == "stuck" and event.word == "draw":
            yield "plays", "forced-draw"
