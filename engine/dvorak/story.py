"""Dvorak Poker's events in plain words."""

from engine.dvorak.kinds import predicate
from engine.dvorak.state import MAX_ACTIONS, MAX_TURNS
from engine.dvorak.steps import PILE_NAMES
from engine.game import Event, Seat
from engine.hands import RABBIT, kind
from engine.phrases import cards_in_words, listed, spoken, who_won
from engine.words import Phrase, Words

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
    "aside": "{who} sets {cards} aside.",
    "declared": "{who} declares a Showdown!",
    "stood": "{who} passes.",
    "stalled": "{who} will miss a turn.",
    "skipped": "{who} misses a turn.",
    "rabbit": "In this Showdown, a lone pair of twos now beats everything.",
    "no-hands": "Nobody has five cards, so play goes on.",
}
_EXTRAS = {
    "action": "{} may play another Action.",
    "thing": "{} may bank another card.",
    "limit": f"{{}} gets no further Action, since a turn has at most {MAX_ACTIONS}.",
}


def describe(event: Event) -> Words | None:
    who = Words() if event.seat is None else Words.seat(event.seat)
    cards = cards_in_words(event.cards)
    match event:
        case Event("river") if event.cards[1:]:
            return Words("{} go into the River.", cards)
        case Event("rabbit", word="next"):
            return Words("In the next Showdown, a lone pair of twos will beat everything.")
        case Event(plain) if plain in _PLAIN:
            return Words(_PLAIN[plain], who=who, cards=cards)
        case Event("action", title=""):
            return Words(_PLAIN["aside"], who=who, cards=cards)
        case Event("action"):
            return Words("{} plays {}", who, cards).detailed(event.title) + "."
        case Event("discarded", word=str(source)):
            return Words("{} discards {}{}.", who, cards, _SOURCES[source])
        case Event("found", word="action"):
            return Words("{} finds {} and plays it", who, cards).detailed(event.title) + "."
        case Event("found", word="bank" | "hand" as pile, other=None):
            return Words("{} finds {} and {} it.", who, cards, "banks" if pile == "bank" else "keeps")
        case Event("found", word=str(pile)):
            return Words("{} finds {} and puts it in {}.", who, cards, _place(event, pile, event.other))
        case Event("found"):
            return Words("{} takes nothing from the deck.", who)
        case Event("put"):
            return _put(event, who, cards)
        case Event("hit" | "missed", word=str(wanted)):
            return Words("{} is {}{}.", cards, "not " if event.kind == "missed" else "", predicate(wanted))
        case Event("extra", word=str(what)):
            return Words(_EXTRAS[what], who)
        case Event("reversed"):
            order = listed([*map(Words.seat, event.seats)], "then")
            return Words("The turn order is reversed").detailed(order) + "."
        case Event("targeted", other=int(target), word=colour):
            whom = "themselves" if target == event.seat else Words.seat(target)
            return Words("{} targets {}{}.", who, whom, f" and names {colour}" if colour else "")
        case Event("showed") if event.cards:
            return Words("{} shows their hand", who).detailed(cards) + "."
        case Event("showed"):
            return Words("{} has no cards to show.", who)
        case Event("swapped"):
            return Words("{} swaps {} out of their Bank for {}.", who, cards_in_words(event.replaced), cards)
        case Event("moved") if event.cards:
            takes = [
                Words("{} from {}", Words.card(card), Words.seat(seat))
                for card, seat in zip(event.cards, event.seats, strict=True)
            ]
            return Words("{} takes {}.", who, listed(takes))
        case Event("moved"):
            return Words("{} leaves the Banks as they are.", who)
        case Event("replaced", other=owner):
            place = _place(event, "river" if owner is None else "bank", owner)
            gone = cards_in_words(event.replaced)
            return Words("{} puts {} in place of {} in {}.", who, cards, gone, place)
        case Event("hand", number=int(strength), word=str(hand)):
            made = "a lone pair of twos" if kind(strength) == RABBIT else spoken(hand)
            return Words("{} has {}", who, made).detailed(cards) + "."
        case Event("left") if event.cards:
            return Words("{}'s face-up cards are discarded", who).detailed(cards) + "."
        case Event("over", word=str(how)):
            return who_won(event.seats).detailed(ENDINGS[how]) + "."
    return None


def _put(event: Event, who: Words, cards: Words) -> Words:
    if event.word is None:
        return Words("{} moves nothing.", who)
    source, pile = event.word.split("-")
    if source == "turned":
        verb = "go" if event.cards[1:] else "goes"
        return Words("{} {} to {}.", cards, verb, _place(None, pile, event.other))
    origin = _place(event, source, event.seats[0] if event.seats else None)
    return Words("{} moves {} from {} to {}.", who, cards, origin, _place(event, pile, event.other))


def _place(event: Event | None, pile: str, owner: Seat | None) -> Phrase:
    """A pile, which is "their" own if the event's player owns it."""
    if owner is None:
        return PILE_NAMES[pile]
    if event and owner == event.seat:
        return f"their {PILE_NAMES[pile]}"
    return Words("{}'s {}", Words.seat(owner), PILE_NAMES[pile])
