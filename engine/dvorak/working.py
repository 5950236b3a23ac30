"""A working copy of the public position, on which the rules move cards about."""

from operator import attrgetter

from engine.cards import Card, Cards, without
from engine.dvorak.state import DvorakStep, State
from engine.game import Event, Need, Over, Seat
from engine.seating import Seats

_other_fields = attrgetter(*State._fields[3:])


class WorkingState:
    """It has the fields of a State, and gathers the events of one change."""

    def __init__(self, state: State) -> None:
        self.hands = list(state.hands)
        self.banks = list(state.banks)
        self.aces = list(state.aces)
        self.order = state.order
        self.seven_matches_bank = state.seven_matches_bank
        self.steps = state.steps
        self.left = state.left
        self.turn = state.turn
        self.seat = state.seat
        self.may_bank = state.may_bank
        self.may_act = state.may_act
        self.deck = state.deck
        self.searched = state.searched
        self.river = state.river
        self.discards = state.discards
        self.acting = state.acting
        self.loose = state.loose
        self.declarer = state.declarer
        self.to_play = state.to_play
        self.twos = state.twos
        self.locked_banks = state.locked_banks
        self.events: list[Event] = []

    def state(self, need: Need) -> State:
        self.need = need
        return State(tuple(self.hands), tuple(self.banks), tuple(self.aces), *_other_fields(self))

    @property
    def playing(self) -> Seats:
        return without(self.order or tuple(range(len(self.hands))), self.left)

    def then(self, *steps: DvorakStep) -> None:
        """Do these next."""
        self.steps = steps + self.steps

    def tell(self, kind: str, seat: Seat, cards: Cards = (), word: str | None = None) -> None:
        self.events.append(Event(kind, seat, cards, None, None, word))

    def owner(self, card: Card) -> Seat | None:
        """Whose Bank holds a card, if anyone's."""
        return next((seat for seat, bank in enumerate(self.banks) if card in bank), None)

    def bank(self, seat: Seat, cards: Cards) -> None:
        self.banks[seat] += cards
        self.then(DvorakStep("trim", seat))

    def discard_from_hand(self, seat: Seat, cards: Cards) -> None:
        self.hands[seat] -= len(cards)
        self.discard(seat, cards, "hand")

    def discard_from_bank(self, seat: Seat, cards: Cards) -> None:
        self.banks[seat] = without(self.banks[seat], cards)
        self.discard(seat, cards, "bank")

    def discard_from_river(self, seat: Seat, cards: Cards) -> None:
        self.river = without(self.river, cards)
        self.discard(seat, cards, "river")

    def discard(self, seat: Seat, cards: Cards, source: str) -> None:
        self.discards += cards
        self.tell("discarded", seat, cards, source)

    def end(self, winners: Seats, how: str) -> Over:
        self.events.append(Event("over", seats=winners, word=how))
        return Over(winners)
