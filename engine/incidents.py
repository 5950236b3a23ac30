"""What players did to each other, read from a game's events alone, so that it holds for any variant's cards.

A kind of event means the same in every game that has it (docs/events.md). An event of a kind that is not
known here is still an incident for each other player whom its sentence names.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from engine.cards import Cards
from engine.game import DECK, AnyGame, Event, Seat
from engine.notation import describe
from engine.phrases import cards_in_words
from engine.words import Words

_PLAYS = frozenset({"turn", "thing", "action", "stood", "replaced", "no-hands"})
"""These say who acts from now on. A Showdown's replies have no turn of their own."""
_HARMLESS = frozenset(
    {"order", "hand", "over", "left", "dropped", "opened", "mixed", "shuffled", "took", "turn", "no-hands"}
)
_PILES = {"hand": "your hand", "bank": "your Bank"}


class Kind(IntEnum):
    """From the least to the most important."""

    REPLY = auto()
    """A play in someone else's turn. What it does to others is an incident of its own."""
    AIM = auto()
    RIVER = auto()
    EXPOSURE = auto()
    OTHER = auto()
    BURDEN = auto()
    LOSS = auto()
    THEFT = auto()
    SHOWDOWN = auto()


class Deed(NamedTuple):
    kind: Kind
    on: Seat | None
    """None if it touches everyone."""
    words: Words
    """As it follows the doer's name, when told to the victim. For `OTHER` it is a whole sentence."""
    cards: Cards = ()
    """Those that the victim lost, or was burdened with."""


class Incident(NamedTuple):
    at: int
    """The index of its event."""
    play: int
    """The index of the event at which the doer's turn, or reply, began."""
    by: Seat
    deed: Deed


def incidents(game: AnyGame, history: Sequence[Event], start: int = 0) -> Iterator[Incident]:
    """Those from the event at `start` on."""
    begun = next((at for at in range(min(start, len(history) - 1), 0, -1) if history[at].kind == "turn"), 0)
    actor, play = None, 0
    for at, event in enumerate(history[begun:], begun):
        if event.kind in _PLAYS and (event.seat != actor or event.kind == "turn"):
            actor, play = event.seat, at
        if actor is None or at < start or event.kind in _HARMLESS:
            continue
        if at == play:
            yield Incident(at, play, actor, Deed(Kind.REPLY, actor, Words()))
        deeds = _deeds(game, history, at, actor)
        yield from (Incident(at, play, actor, deed) for deed in deeds if deed.on != actor)


def _deeds(game: AnyGame, history: Sequence[Event], at: int, actor: Seat) -> Iterator[Deed]:
    event = history[at]
    seat, other = event.seat, event.other

    def deed(kind: Kind, on: Seat | None, template: str, cards: Cards = event.cards, pile: str = "") -> Deed:
        named = {"cards": cards, "new": event.cards, "gone": event.replaced}
        words = Words(template, pile=_PILES.get(pile, ""), **{k: cards_in_words(v) for k, v in named.items()})
        return Deed(kind, on, words, cards)

    match event:
        case Event("declared"):
            yield deed(Kind.SHOWDOWN, None, "declared a Showdown")
        case Event("passed" | "showed" | "put" | "found", cards=()):
            pass
        case Event("moved"):
            for owner in dict.fromkeys(event.seats):
                taken = tuple(card for card, of in zip(event.cards, event.seats, strict=True) if of == owner)
                yield deed(Kind.THEFT, owner, "took {cards} from your Bank", taken)
        case Event("passed", number=to):
            verb = "took {cards} from your hand" if seat == actor else "made you give up {cards}"
            if other != DECK:
                yield deed(Kind.THEFT if to == actor else Kind.LOSS, other, verb)
            if to != DECK:
                yield deed(Kind.BURDEN, to, "gave you {cards}")
        case Event("put", word=str(route)):
            source, pile = route.split("-")
            for loser in event.seats:
                kind = Kind.THEFT if other == actor else Kind.LOSS
                yield deed(kind, loser, "took {cards} from {pile}", pile=source)
            if source == "river":
                yield deed(Kind.RIVER, None, "took {cards} from the River")
            if other is not None:
                yield deed(Kind.BURDEN, other, "put {cards} in {pile}", pile=pile)
        case Event("found", word="hand" | "bank" as pile) if other is not None:
            yield deed(Kind.BURDEN, other, "put {cards} in {pile}", pile=pile)
        case Event("banked"):
            yield deed(Kind.BURDEN, seat, "put {cards} in your Bank")
        case Event("replaced") if other is None:
            yield deed(Kind.RIVER, None, "put {new} in place of {gone} in the River", event.replaced)
        case Event("replaced"):
            yield deed(Kind.LOSS, other, "put {new} in place of {gone} in your Bank", event.replaced)
        case Event("swapped"):
            yield deed(Kind.LOSS, seat, "made you swap {gone} out of your Bank for {new}", event.replaced)
        case Event("discarded", word="river"):
            yield deed(Kind.RIVER, None, "removed {cards} from the River")
        case Event("discarded", word="hand"):
            yield deed(Kind.LOSS, seat, "made you discard {cards}")
        case Event("discarded", word="bank"):
            yield deed(Kind.LOSS, seat, "knocked {cards} out of your Bank")
        case Event("drew"):
            yield deed(Kind.BURDEN, seat, "made you draw {cards}")
        # After a stall, the turn is missed later, through no doing of whoever plays then.
        case Event("stalled" | "skipped") if not _was_stalled(history, at):
            yield deed(Kind.BURDEN, seat, "made you miss a turn")
        case Event("showed"):
            yield deed(Kind.EXPOSURE, seat, "exposed your hand", ())
        case Event("looked") if other != DECK:
            yield deed(Kind.EXPOSURE, other, "saw your cards", ())
        case Event("targeted"):
            yield deed(Kind.AIM, other, "aimed {new} at you", ())
        case _:
            sentence = describe(game, event) or Words()
            yield from (Deed(Kind.OTHER, named, sentence) for named in sorted(sentence.seats))


def _was_stalled(history: Sequence[Event], at: int) -> bool:
    event = history[at]
    return event.kind == "skipped" and any(it[:2] == ("stalled", event.seat) for it in history[:at])
