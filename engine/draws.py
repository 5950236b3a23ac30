"""A draw's luck: a seat's chance after it, less the mean over other draws that could have come.

Its expected value is zero whatever the evaluator's faults, since the real cards are as random as the others.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from random import Random
from statistics import fmean

from engine.cards import ALL_CARDS, Cards, without
from engine.game import DECK, Deal, Event, Seat, TurnUp
from engine.view import Draw, View

OTHERS = 12
"""How many other draws the real one is set against."""


def gains(draw: Draw) -> Mapping[Seat, float]:
    """The luck of a draw for each seat that saw it and whose cards are known."""
    table = next(iter(draw.before.values()))
    need, deck = table.game.need(table.state), table.game.sizes(table.state)[0]
    assert isinstance(need, Deal | TurnUp)
    put_under = _put_under(table.history)
    if (len(need.seats) if isinstance(need, Deal) else need.count) > deck - len(put_under):
        return {}  # These were put under the deck by choice, so they are not luck.
    seen = [card for view in draw.before.values() for card in (*view.hand, *_put_under(view.history))]
    pool = without(ALL_CARDS, (*table.game.face_up(table.state), *seen))
    found = {}
    for seat, view in draw.before.items():
        if seat in table.seating.playing and (cards := _came(view, draw.after[seat])):
            rng = Random(f"draw/{len(view.history)}/{seat}")
            others = [tuple(sorted(rng.sample(pool, len(cards)))) for _ in range(OTHERS)]
            real, *instead = _chances(view, [cards, *others])
            found[seat] = real - fmean(instead)
    return found


def _came(before: View, after: View) -> Cards:
    turned_up = without(after.game.face_up(after.state), before.game.face_up(before.state))
    return tuple(sorted(turned_up + without(after.hand, before.hand)))


def _chances(view: View, draws: Iterable[Cards]) -> list[float]:
    """The seat's chance after each draw. The history is left out, as it would fit only the real draw."""
    analyst, dealt, chances = view.analyst(), isinstance(view.game.need(view.state), Deal), []
    assert analyst
    for cards in draws:
        state = view.game.dealt(view.state, () if dealt else cards)[0]
        hand = tuple(sorted(view.hand + cards)) if dealt else view.hand
        chances.append(analyst.chance(replace(view, state=state, hand=hand, history=())))
    return chances


def _put_under(history: Iterable[Event]) -> Cards:
    """The cards that went under the deck since it was shuffled."""
    cards: Cards = ()
    for event in history:
        if event.kind == "shuffled":
            cards = ()
        elif event.kind == "passed" and event.number == DECK:
            cards += event.cards
    return cards
