"""Dvorak Poker's events in plain words."""

from collections.abc import Sequence

from engine.cards import ACE, name, rank
from engine.dvorak.state import MAX_TURNS
from engine.dvorak.titles import title
from engine.game import Event
from engine.hands import RABBIT, kind
from engine.old_words import STAND_INS
from engine.phrases import cards_in_words, listed, spoken, who_won

ENDINGS = {
    "showdown": "the best hand in the Showdown",
    "limit": f"the game reached {MAX_TURNS:,} turns",
    "alone": "everyone else has left",
}
_SOURCES = {"hand": "", "bank": " from their Bank", "river": " from the River", "turned": ", unmatched"}
_PLAIN = {
    "thing": "{who} banks {cards}.",
    "banked": "{who} banks {cards}.",
    "turned": "{who} turns up {cards}.",
    "river": "{cards} goes into the River.",
    "declared": "{who} declares a Showdown!",
    "stood": "{who} passes.",
    "rabbit": "In this Showdown, a lone pair of twos now beats everything.",
    "no-hands": "Nobody has five cards, so play goes on.",
}


def describe(event: Event, names: Sequence[str] = STAND_INS) -> str | None:
    who = "" if event.seat is None else names[event.seat]
    cards = cards_in_words(event.cards)
    if event.kind in _PLAIN:
        return _PLAIN[event.kind].format(who=who, cards=cards)
    match event:
        case Event("action", cards=(card,)) if rank(card) == ACE:
            return f"{who} sets {cards} aside."
        case Event("action", cards=(card,)):
            return f"{who} plays {cards}: {title(card)}."
        case Event("discarded", word=str(source)):
            return f"{who} discards {cards}{_SOURCES[source]}."
        case Event("found", cards=(card,), word=purpose):
            use = {"bank": "banks it", "hand": "keeps it"}.get(str(purpose), f"plays it: {title(card)}")
            return f"{who} finds {cards} and {use}."
        case Event("found"):
            return f"{who} takes nothing from the deck."
        case Event("targeted", other=int(target), word=colour):
            whom = "themselves" if target == event.seat else names[target]
            return f"{who} targets {whom}{f' and names {colour}' if colour else ''}."
        case Event("showed"):
            return f"{who} shows their hand: {cards}." if event.cards else f"{who} has no cards to show."
        case Event("swapped"):
            return f"{who} swaps {cards_in_words(event.replaced)} out of their Bank for {cards}."
        case Event("moved"):
            takes = [
                f"{name(card)} from {names[seat]}"
                for card, seat in zip(event.cards, event.seats, strict=True)
            ]
            return f"{who} takes {listed(takes)}." if takes else f"{who} leaves the Banks as they are."
        case Event("replaced", other=owner):
            place = "the River" if owner is None else f"{names[owner]}'s Bank"
            place = "their Bank" if owner == event.seat else place
            return f"{who} puts {cards} in place of {cards_in_words(event.replaced)} in {place}."
        case Event("hand", number=int(strength), word=str(hand)):
            made = "a lone pair of twos" if kind(strength) == RABBIT else spoken(hand)
            return f"{who} has {made}: {cards}."
        case Event("left") if event.cards:
            return f"{who}'s face-up cards are discarded: {cards}."
        case Event("over", word=str(how)):
            return f"{who_won(event.seats).plain(names)}: {ENDINGS[how]}."
    return None
