"""A plain dealer that checks, at every operation, what the cryptographic dealer relies on."""

from engine.cards import ALL_CARDS, HIDDEN
from engine.game import DECK, Choose, Deal, Over, Shed, Show, Shuffle, Take, TurnUp
from engine.plain import PlainDealer


class Referee(PlainDealer):
    """`leaving(need)` may name seats that leave just before a need is met."""

    searched = False
    shown = None

    def __init__(self, *args):
        self.needs = []
        self.leaving = lambda need: ()
        super().__init__(*args)

    @property
    def left(self):
        return self.game.seating(self.state).left

    def _run(self):
        while True:
            need = self.game.need(self.state)
            self._check_piles()
            if isinstance(need, Over):
                return need
            if isinstance(need, Choose) and need.source == DECK:
                assert self.deck, "searched an empty deck"
                assert not self.searched, "searched twice with no shuffle"
                self.searched = True
            if seats := self.leaving(need):
                self.shown = None
                self.leave(seats)
                return self.need
            self.needs.append(need)
            if isinstance(need, Choose):
                self.shown = None
                assert need.seat not in self.left
                return super()._run()
            self._check_operation(need)
            self.state, events = self.game.dealt(self.state, self._carry_out(need))
            self.events += events

    def _check_piles(self):
        assert self.game.sizes(self.state) == (len(self.deck), tuple(map(len, self.hands)))
        everything = [
            *self.deck,
            *(card for hand in self.hands for card in hand),
            *self.game.face_up(self.state),
        ]
        assert tuple(sorted(everything)) == ALL_CARDS
        assert not any(self.hands[seat] for seat in self.left)
        assert _depth(self.game.summary(self.state)) <= 5
        hash(self.state)

    def _check_operation(self, need):
        face_up = set(self.game.face_up(self.state))
        match need:
            case Deal(seats):
                assert seats and not self.searched and set(seats).isdisjoint(self.left)
            case TurnUp(count):
                assert count > 0 and not self.searched
            case Shuffle(cards):
                assert face_up >= set(cards)
                self.searched = False
            case Shed(seat, cards):
                assert cards and self.shown == seat
            case Take(seat, cards):
                assert cards and face_up >= set(cards) and HIDDEN not in cards
        self.shown = need.seat if isinstance(need, Show) else None


def _depth(value):
    if isinstance(value, tuple):
        return 1 + max(map(_depth, value), default=0)
    assert value is None or isinstance(value, int | str)
    return 0
