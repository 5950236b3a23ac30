"""The events of dealing, made in one place so that both dealers tell the same story."""

from engine.cards import Cards
from engine.game import DECK, Choose, Event, Seat


def shuffled(added: Cards, size: int) -> Event:
    return Event("shuffled", cards=added, number=size)


def drew(seat: Seat, cards: Cards) -> Event:
    return Event("drew", seat, cards, audience=(seat,))


def looked(choice: Choose, cards: Cards) -> Event:
    """`cards` must be sorted: a look shows what a pile holds, not its order."""
    return Event("looked", choice.seat, cards, choice.source, audience=_party(choice))


def passed(choice: Choose, cards: Cards) -> Event:
    return Event("passed", choice.seat, cards, choice.source, choice.unseen_to, audience=_party(choice))


def _party(choice: Choose) -> tuple[Seat, ...]:
    piles = {choice.seat, choice.source, choice.unseen_to}
    return tuple(sorted(pile for pile in piles if pile is not None and pile != DECK))
