"""A working copy of the public position, on which the rules move cards about."""

from operator import attrgetter

from engine.cards import Cards, without
from engine.dvorak.state import State
from engine.dvorak.steps import TARGET, DvorakStep, Place
from engine.game import Event, Need, Over, Seat
from engine.seating import Seats

_other_fields = attrgetter(*State._fields[3:])


class WorkingState:
    """It has the fields of a State, and gathers the events of one change."""

    def __init__(self, state: State) -> None:
        (
            hands,
            banks,
            aces,
            self.order,
            self.rules,
            self.steps,
            self.discards,
            self.need,
            self.left,
            self.turn,
            self.seat,
            self.may_bank,
            self.may_act,
            self.acted,
            self.deck,
            self.searched,
            self.river,
            self.acting,
            self.target,
            self.loose,
            self.misses,
            self.declarer,
            self.to_play,
            self.twos,
        ) = state
        self.hands, self.banks, self.aces = list(hands), list(banks), list(aces)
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

    def whose(self, step: DvorakStep, place: Place) -> Seat:
        """The owner of a hand or Bank that a step names."""
        return step.seat if place.whose == TARGET else self.seat

    def bank(self, seat: Seat, cards: Cards) -> None:
        self.banks[seat] += cards
        self.then(DvorakStep("trim", seat))

    def lay(self, cards: Cards, pile: str, seat: Seat) -> None:
        """Put face-up cards that are in no pile into one. `seat` owns it, or trims it if it is the River."""
        match pile:
            case "bank":
                self.bank(seat, cards)
            case "hand":
                self.loose += cards
                self.then(DvorakStep("take", seat, cards=cards))
            case "river":
                self.river += cards
                self.then(DvorakStep("river-limit", seat))
            case _:
                self.discards += cards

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


Position = State | WorkingState
