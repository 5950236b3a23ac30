"""Where each game's face-up cards lie on the page."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypedDict

from cli.present.games.dvorak import standing
from cli.present.games.pokeruno import short_effect
from engine import cards
from engine.cards import HIDDEN, Card, Cards
from engine.dvorak.state import BANK_SIZE, RIVER_SIZE
from engine.dvorak.state import State as DvorakState
from engine.game import Seat
from engine.phrases import spoken
from engine.pokeruno.board import PILES
from engine.pokeruno.state import State as PokerunoState
from engine.view import View

DECK_ID, DISCARDS_ID = "deck", "discards"


class Row(TypedDict):
    label: str
    cards: list[str | None]
    """Each card's name, or None for an empty place."""
    places: int
    """How many cards there is room for. More than that overlap."""
    depth: int
    """For a pile of which only the top card is drawn, how many it holds; otherwise 0."""
    id: str
    """Names a pile that cards fly to and from."""


class TableArea(NamedTuple):
    """What lies in front of a player, apart from their hand."""

    rows: list[Row]
    remark: str = ""


class Played(NamedTuple):
    """A play that does something, and what it does."""

    event: int
    """Its index in the history."""
    cards: Cards
    title: str
    text: str
    by: str = ""


class Banner(NamedTuple):
    """A special phase of the game, while it lasts."""

    title: str
    caller: Seat
    since: int
    """The index of the event that began it."""


class Spread(NamedTuple):
    shared: list[Row]
    places: Mapping[Seat, TableArea]
    """In turn order."""
    played: Played | None = None
    """The latest."""
    banner: Banner | None = None
    best: Cards = ()
    """The cards that won the game."""


def row(label: str, lying: Iterable[Card], places: int = 1, depth: int = 0, id: str = "") -> Row:
    names: list[str | None] = list(map(cards.name, lying))
    return Row(label=label, cards=names + [None] * (places - len(names)), places=places, depth=depth, id=id)


def _deck(size: int) -> Row:
    return row("Deck", [HIDDEN][:size], depth=size, id=DECK_ID)


def _pokeruno(view: View) -> Spread:
    state: PokerunoState = view.state
    piles = [row(f"Pile {pile + 1}", state.board[pile : pile + 1]) for pile in range(PILES)]
    places = {seat: TableArea([]) for seat in state.order or state.playing}
    played = None
    for at, event in enumerate(view.history):
        if event.kind == "played" and event.word and event.word != "high-card":
            effect = short_effect(state.effects(len(event.cards))[event.word])
            played = Played(at, event.cards, spoken(event.word).capitalize(), f"{effect.capitalize()}.")
    return Spread([_deck(state.deck), *piles], places, played)


def _dvorak(view: View) -> Spread:
    state: DvorakState = view.state

    def place(seat: Seat) -> TableArea:
        aces = [row("Aside", state.aces[seat])] if state.aces[seat] else []
        bank = row("Bank", sorted(state.banks[seat]), BANK_SIZE)
        return TableArea([bank, *aces], standing(state, seat) if state.turn else "")

    discards = state.discards if state.turn else ()  # Until the first shuffle, they are the deck to be.
    shared = [
        _deck(state.deck),
        row("River", state.river, RIVER_SIZE),
        row("In play", state.acting + state.loose),
        row("Discards", discards[-1:], depth=len(discards), id=DISCARDS_ID),
    ]
    played, banner, hands, best = None, None, dict[Seat | None, Cards](), Cards()
    for at, event in enumerate(view.history):
        if event.kind == "action" or (event.kind, event.word) == ("found", "action"):
            action = state.rules.actions[event.cards[0]]
            played = Played(at, event.cards, action.title, action.text, action.by)
        elif event.kind == "declared" and event.seat is not None:
            banner = Banner("Showdown", event.seat, at)
        elif event.kind == "hand":
            hands[event.seat] = event.cards
        elif event.kind == "over" and event.seats:
            best = hands.get(event.seats[0], ())
    places = {seat: place(seat) for seat in state.order or state.playing}
    return Spread(shared, places, played, None if state.declarer is None else banner, best)


SPREADS: Mapping[str, Callable[[View], Spread]] = {"pokeruno": _pokeruno, "dvorak": _dvorak}
