"""Which players and cards an Action can reach."""

from collections.abc import Collection

from engine.cards import ALL_CARDS, Card, Cards, rank, suit, without
from engine.dvorak.kinds import AKIN, COMPLETING, KINDS
from engine.dvorak.scoring import completers
from engine.dvorak.steps import ANY_BANK, DISCARDS, EVERYONE, NEXT, OTHERS, RIVER, DvorakStep, Place
from engine.dvorak.working import Position
from engine.game import Seat
from engine.seating import Seats, round_from

GIFTS = ("give", "tribute", "relay")


def targets(position: Position, card: Card) -> Seats:
    """Whom the one now playing may target with a card. Once it has a target, there is no other."""
    if position.target is not None and card == position.acting[-1]:
        return without((position.target,), position.left)
    seats = position.playing if position.declarer is None else position.to_play
    return without(seats, (position.seat,)) if position.rules.actions[card].spares_self else seats


def group(position: Position, who: int) -> Seats:
    """Who is meant by YOU, EVERYONE, OTHERS or NEXT, in turn order from the one now playing."""
    if who not in (EVERYONE, OTHERS, NEXT):
        return (position.seat,)
    in_showdown = position.declarer is not None
    seats = position.to_play if in_showdown else round_from(position.seat, position.order, position.left)
    return {EVERYONE: seats, OTHERS: seats[1:], NEXT: seats[1:2]}[who]


def giving(position: Position, step: DvorakStep) -> tuple[Seat, Seat]:
    """The giver and receiver at a step of GIFTS. They are the same seat if nobody else is left."""
    if step.name == "relay":
        seats = group(position, EVERYONE)
        return step.seat, seats[(seats.index(step.seat) + 1) % len(seats)]
    return (position.seat, step.seat) if step.name == "give" else (step.seat, position.seat)


def within_reach(position: Position) -> Cards:
    """The cards of "any Bank": those that a King may take, or an ace replace."""
    if position.rules.locked_banks and position.declarer is not None:
        return sum([position.banks[seat] for seat in sorted(position.to_play)], ())
    return sum(position.banks, ())


def banker(position: Position, card: Card) -> Seat | None:
    """Whose Bank holds a card, if anyone's."""
    return next((seat for seat, bank in enumerate(position.banks) if card in bank), None)


def lying_in(position: Position, place: Place, owner: Seat) -> Cards:
    """The cards of a face-up place."""
    if place == ANY_BANK:
        return within_reach(position)
    return {RIVER: position.river, DISCARDS: position.discards}.get(place, position.banks[owner])


def wanted(position: Position, kind: str, searcher: Card) -> Collection[Card]:
    """The cards of a kind that a search may look for."""
    if kind == COMPLETING:
        return completers(position.banks[position.seat], position.river)
    if kind == AKIN:
        return [card for card in ALL_CARDS if rank(card) == rank(searcher) or suit(card) == suit(searcher)]
    return KINDS[kind]
