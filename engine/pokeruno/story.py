"""Pokeruno's events in plain words."""

from engine.game import Event
from engine.phrases import cards_in_words, count_of, listed, spoken, who_won
from engine.words import Words

ENDINGS = {
    "out": "no cards left",
    "shed": "that hand sheds the last cards",
    "deck": "fewest cards when the deck ran out",
    "alone": "everyone else has left",
}


def describe(event: Event) -> Words | None:
    who = "" if event.seat is None else Words.seat(event.seat)
    match event.kind:
        case "board":
            return Words("The board is {}.", cards_in_words(event.cards))
        case "played":
            puts = [
                Words("{} on {}", Words.card(card), Words.card(top))
                for card, top in zip(event.cards, event.replaced, strict=True)
            ]
            play = Words("{} plays {}", who, listed(puts))
            return (play if event.word == "high-card" else play.detailed(spoken(str(event.word)))) + "."
        case "stuck":
            return Words("{} cannot play{}.", who, ", and the deck is empty" if event.word == "pass" else "")
        case "skipped":
            return Words("{} misses a turn.", who)
        case "reset":
            return Words("The board is reset with {}.", cards_in_words(event.cards))
        case "reshuffled":
            times = event.number
            more = f"That can happen {count_of(times, 'more time')}" if times else "It is the last"
            return Words("The covered cards are the new deck. {}.", more)
        case "over":
            return who_won(event.seats).detailed(f"{ENDINGS[str(event.word)]}.")
    return None
