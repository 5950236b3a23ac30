"""Where each game's face-up cards lie on the page."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypedDict

from cli.present.games.dvorak import standing
from engine import cards
from engine.cards import HIDDEN, Card
from engine.dvorak.state import BANK_SIZE, RIVER_SIZE
from engine.dvorak.state import State as DvorakState
from engine.game import Seat
from engine.pokeruno.state import State as PokerunoState


class Row(TypedDict):
    label: str
    cards: list[str | None]
    """Each card's name, or None for an empty place."""
    depth: int
    """For a pile of which only the top card is drawn, how many it holds; otherwise 0."""


class TableArea(NamedTuple):
    """What lies in front of a player, apart from their hand."""

    rows: list[Row]
    remark: str = ""


class Spread(NamedTuple):
    shared: list[Row]
    places: Mapping[Seat, TableArea]
    """In turn order."""
    banner: str = ""


def row(label: str, lying: Iterable[Card], places: int = 0, depth: int = 0) -> Row:
    names: list[str | None] = list(map(cards.name, lying))
    return Row(label=label, cards=names + [None] * (places - len(names)), depth=depth)


def _deck(size: int) -> Row:
    return row("Deck", [HIDDEN][:size], 1, size)


def _pokeruno(state: PokerunoState) -> Spread:
    piles = [row(f"Pile {number}", [top]) for number, top in enumerate(state.board, 1)]
    places = {seat: TableArea([]) for seat in state.order or state.playing}
    return Spread([_deck(state.deck), *piles], places)


def _dvorak(state: DvorakState) -> Spread:
    def place(seat: Seat) -> TableArea:
        aces = [row("Aside", state.aces[seat])] if state.aces[seat] else []
        return TableArea([row("Bank", sorted(state.banks[seat]), BANK_SIZE), *aces], standing(state, seat))

    shared = [
        _deck(state.deck),
        row("River", state.river, RIVER_SIZE),
        row("In play", state.acting + state.loose, 1),
        row("Discards", state.discards[-1:], 1, len(state.discards)),
    ]
    places = {seat: place(seat) for seat in state.order or state.playing}
    return Spread(shared, places, "" if state.declarer is None else "Showdown")


SPREADS: Mapping[str, Callable[[Any], Spread]] = {"pokeruno": _pokeruno, "dvorak": _dvorak}
