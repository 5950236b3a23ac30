"""Pokeruno's events in plain words."""

from collections.abc import Sequence

from engine.cards import name
from engine.game import Event
from engine.phrases import cards_in_words, listed, spoken, who_won

ENDINGS = {
    "out": "no cards left",
    "shed": "that hand sheds the last cards",
    "deck": "fewest cards when the deck ran out",
    "alone": "everyone else has left",
}


def describe(event: Event, names: Sequence[str]) -> str | None:
    who = "" if event.seat is None else names[event.seat]
    match event.kind:
        case "board":
            return f"The board is {cards_in_words(event.cards)}."
        case "played":
            puts = [
                f"{name(card)} on {name(top)}" for card, top in zip(event.cards, event.replaced, strict=True)
            ]
            made = "" if event.word == "high-card" else f": {spoken(str(event.word))}"
            return f"{who} plays {listed(puts)}{made}."
        case "stuck":
            return f"{who} cannot play{', and the deck is empty' if event.word == 'pass' else ''}."
        case "skipped":
            return f"{who} misses a turn."
        case "reset":
            return f"The board is reset with {cards_in_words(event.cards)}."
        case "over":
            return f"{who_won(event.seats, names)}: {ENDINGS[str(event.word)]}."
    return None
