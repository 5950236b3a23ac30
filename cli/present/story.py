"""A game's events as sentences."""

from collections.abc import Sequence
from itertools import islice

from cli.present.scene import Scene
from cli.present.text import Span, Spans
from engine import notation
from engine.cards import HIDDEN
from engine.game import DECK, Event
from engine.phrases import listed


def told(scene: Scene, history: Sequence[Event], at: int) -> Spans | None:
    """One event in words. A round of shuffles is told once, at its last shuffle."""
    event = history[at]
    if event.kind == "turn" and event.seat is not None:
        return [Span(f"Turn {event.number}: {scene.names[event.seat]}", "strong")]
    if event.kind == "mixed":
        if at + 1 < len(history) and history[at + 1].kind == "mixed":
            return None
        first = at
        while first and history[first - 1].kind == "mixed":
            first -= 1
        names = [scene.names[mix.seat] for mix in history[first : at + 1] if mix.seat is not None]
        again = len(names) > 2 and any(earlier.kind == "turn" for earlier in islice(history, first))
        who = f"All {len(names)}" if again else listed(names)
        return [Span(f"{who} shuffled: {'proofs' if names[1:] else 'proof'} checked.", "good")]
    if event.kind == "shuffled" and at and history[at - 1].kind == "mixed" and not 0 < len(event.cards) <= 3:
        return None
    sentence = notation.describe(scene.view.game, event)
    return scene.words(sentence) if sentence else None


def is_routine(history: Sequence[Event], at: int) -> bool:
    """Whether an event is worth a line only until the next one: a proof, or what the table itself shows."""
    event, before = history[at], history[at - 1]
    if event.kind == "drew":
        return event.cards == (HIDDEN,) and (before.kind, before.seat) == ("turn", event.seat)
    if event.kind == "looked":
        return event.other == DECK
    return event.kind in ("mixed", "shuffled", "hand", "took")
