"""What a simulation counts, and a playtest measures, in Pokeruno."""

from collections.abc import Iterator, Mapping, Sequence

from engine.cards import Cards
from engine.figures import FINISHES, PLAYS, Figure, Observed
from engine.game import Event
from engine.pokeruno.rules import STANDARD
from engine.pokeruno.sentences import SCHEMA
from engine.pokeruno.state import State
from engine.variants.model import Variant

TABLES = {"hands": list(STANDARD.effects()), "plays": ["one-card", "two-cards", "forced-draw"]}

GOING_OUT = Figure("going_out", "Won by going out", 0.05)
DECK_OUT = Figure("deck_out", "Ended by the deck")
FIGURES: tuple[Figure, ...] = (GOING_OUT, DECK_OUT)
SECTION_FIGURES: tuple[Figure, ...] = (PLAYS, FINISHES)


def tally(events: Sequence[Event]) -> Iterator[tuple[str, str]]:
    for event in events:
        if event.kind == "played":
            yield "hands", str(event.word)
            yield "plays", "one-card" if len(event.cards) == 1 else "two-cards"
        elif event.kind == "stuck" and event.word == "draw":
            yield "plays", "forced-draw"


def sections(variant: Variant) -> dict[str, Cards]:
    return {section.name: () for section in SCHEMA.standard}


def observe(events: Sequence[Event], state: State, sections: Mapping[str, Cards]) -> Observed:
    hands = [str(event.word).replace("-", " ") for event in events if event.kind == "played"]
    went_out = events[-1].word in ("out", "shed")
    seen: Observed = {GOING_OUT: (went_out, 1), DECK_OUT: (events[-1].word == "deck", 1)}
    for name in sections:
        seen[PLAYS.of(name)] = hands.count(name), len(hands)
        seen[FINISHES.of(name)] = events[-1].word == "shed" and hands[-1] == name, 1
    return seen
