"""What a card's Action is worth: the sum of its sentences, each of which puts its questions to a `Trial`."""

from collections.abc import Collection
from functools import lru_cache
from itertools import islice
from math import sqrt

from engine.cards import Card, Cards, without
from engine.dvorak import reach
from engine.dvorak.choices import unplayable
from engine.dvorak.judgement import CARD_POINTS, NO_HAND_POINTS, Judgement, points
from engine.dvorak.kinds import of_kind
from engine.dvorak.printed import Action
from engine.dvorak.scoring import best_hand
from engine.dvorak.state import MAX_ACTIONS
from engine.dvorak.steps import HAND, NEXT, TARGET, Place
from engine.game import Seat
from engine.seating import Seats, round_from

_LIKELIEST_FETCHES = 2


def action_worth(judge: Judgement, card: Card) -> float:
    """What a card's Action would gain now, with its best target."""
    seats = reach.targets(judge.state, card) if judge.actions[card].has_target else ()
    if not seats:
        return CardTrial(judge, card).worth()
    return max([CardTrial(judge, card, seat).worth() for seat in seats])


def why_futile(judge: Judgement, card: Card) -> str | None:
    """Why the player can see that none of a card's sentences would do anything for them, if they can."""
    trial, action = CardTrial(judge, card), judge.actions[card]
    reasons = [sentence.futile(trial) for sentence in action.sentences if sentence.steps()]
    if not reasons:
        return "it has no effect"
    # A sentence that does something may well give the next something to do.
    return reasons[-1] if all(reasons) else None


class CardTrial:
    """A `Trial`, answered by a seat's judgement."""

    __slots__ = ("card", "judge", "miss_chance", "room", "seat", "showdown", "state", "target")

    def __init__(self, judge: Judgement, card: Card, target: Seat | None = None) -> None:
        self.judge, self.card, self.target = judge, card, target
        self.state, self.seat, self.showdown = judge.state, judge.seat, judge.showdown
        self.room = 5 - len(judge.bank) - len(self.state.river)
        self.miss_chance = 0.0

    def worth(self) -> float:
        had_hand = self.room <= 0
        gain = sum([sentence.worth(self) for sentence in self.judge.actions[self.card].sentences])
        return gain + NO_HAND_POINTS * (self.showdown and had_hand and self.room > 0)

    @property
    def hand(self) -> Cards:
        return without(self.judge.hand, (self.card,))

    @property
    def last_play(self) -> bool:
        return self.showdown and not self.judge.actions[self.card].grants_play

    @property
    def can_draw(self) -> bool:
        return bool(self.state.deck or self.state.discards)

    @property
    def can_search(self) -> bool:
        return bool(self.state.deck)

    @property
    def twos(self) -> bool:
        return self.state.twos

    def bank(self, seat: Seat) -> Cards:
        return self.state.banks[seat]

    def held(self, seat: Seat) -> int:
        return len(self.hand) if seat == self.seat else self.state.hands[seat]

    def seats(self, who: int) -> Seats:
        if who != TARGET:
            return reach.group(self.state, who)
        return () if self.target is None else (self.target,)

    def reached(self, who: int) -> Seats:
        return reach.targets(self.state, self.card) if who == TARGET else reach.group(self.state, who)

    def cards_in(self, place: Place) -> Cards:
        if place == HAND:
            return self.hand
        theirs = place.whose in (TARGET, NEXT)
        owners = self.seats(place.whose) or self.reached(place.whose) if theirs else (self.seat,)
        return sum([reach.lying_in(self.state, place, owner) for owner in owners], ())

    def wanted(self, kind: str) -> Collection[Card]:
        return reach.wanted(self.state, kind, self.card)

    def sought(self, kind: str) -> frozenset[Card]:
        return self.judge.unseen.intersection(self.wanted(kind))

    def has_lone_twos(self) -> bool:
        hand = best_hand(self.judge.bank, self.state.river, twos=True)
        return bool(hand and hand.rabbit)

    def spite(self, rival: Seat) -> float:
        return self.judge.spite(rival)

    def shift(self, cards: Cards, to: Place) -> float:
        if to.whose == NEXT:
            return sum([self.judge.shift(cards, to.in_step, seat) for seat in self.seats(NEXT)])
        return self.judge.shift(cards, to, self.target)

    def rebanking(self, seat: Seat, bank: Cards) -> float:
        return self.judge.banking(bank) if seat == self.seat else self.judge.harming(seat, bank)

    def favouring_twos(self) -> float:
        return self.judge.everyone(self.state.river, twos=True)

    def reversing(self) -> float:
        """The gain from reversing play, which is positive if it makes the stronger neighbour wait."""
        seats = round_from(self.seat, self.state.order, self.state.left)
        return max(-1, min(1, self.judge.rivals[seats[1]] - self.judge.rivals[seats[-1]]))

    def drawing(self, seat: Seat, count: int) -> float:
        if seat == self.seat:
            return 0 if self.last_play else 4 * min(count, 5) / 3
        return -min(count, 5) * self.spite(seat) / sqrt(len(self.judge.rivals))

    def discarding(self, seat: Seat, count: int) -> float:
        if seat != self.seat:
            return 1.5 * min(count, self.held(seat), 5) * self.spite(seat)
        spare = max(0, len(self.hand) - self.state.may_bank - self.state.rules.hand_limit)
        return 0 if self.last_play else -0.5 * sum(sorted(map(self.judge.keep, self.hand))[spare:count])

    def thinning(self, seat: Seat, count: int) -> float:
        river = self.state.river
        before = bank = self.state.banks[seat]
        for _ in range(min(count, len(bank))):
            bank = max([without(bank, (card,)) for card in bank], key=lambda it: points(it, river, False))
        if seat != self.seat:
            return self.judge.harming(seat, bank)
        self.room += len(before) - len(bank)
        return points(bank, river, False) - points(before, river, False)

    def filling(self, seat: Seat, count: int) -> float:
        """The gain from adding unknown cards to a Bank. Even a full Bank may be improved by one."""
        if seat != self.seat:
            room = 5 - len(self.state.banks[seat]) - len(self.state.river)
            return -self.spite(seat) * (CARD_POINTS * max(0, min(count, room)) + count)
        filled = max(0, min(count, self.room))
        self.room -= count
        return count - (not self.judge.bank) + CARD_POINTS * filled

    def flooding(self, count: int) -> float:
        """The gain from adding unknown cards to the River, which brings the longest Bank to five first."""
        lead = len(self.judge.bank) - max([len(self.state.banks[other]) for other in self.judge.rivals])
        filled = max(0, min(count, self.room))
        self.room -= count
        return 2 * lead * filled + max(map(self.unsettling, self.judge.rivals))

    def unsettling(self, rival: Seat) -> float:
        """The gain from a random change to a rival's hand, in a Showdown that they would win."""
        return 0.5 * (self.showdown and self.judge.rivals[rival] > self.judge.mine)

    def fetching(self, kind: str) -> float:
        """The best of the strongest few Actions that the deck may hold."""
        strongest = _strongest(self.judge.actions, self.state.rules.deck, kind)
        cards = (card for card in strongest if not unplayable(self.state, card))
        return max([action_worth(self.judge, card) for card in islice(cards, _LIKELIEST_FETCHES)], default=0)

    def another_action(self) -> float:
        """A little more than the best other Action, so that this card is played first."""
        if self.state.acted + self.state.may_act >= MAX_ACTIONS:
            return 0
        cards = [card for card in self.hand if not unplayable(self.state, card)]
        cards = [card for card in cards if not self.judge.actions[card].plays_others]
        best = max([0, *[action_worth(self.judge, card) for card in cards]])
        return best + 0.5 * (best > 0)

    def another_thing(self) -> float:
        judge = self.judge
        gains = sorted([judge.banking((*judge.bank, card)) for card in self.hand], reverse=True)
        spoken_for = 0 if judge.showdown else self.state.may_bank
        return gains[spoken_for] if spoken_for < len(gains) else 0


@lru_cache(maxsize=64)
def _strongest(printed: tuple[Action, ...], deck: Cards, kind: str) -> Cards:
    """A card of each Action that is worth fetching, best first. One that needs a target is less sure."""
    cards = {printed[card]: card for card in reversed(of_kind(kind, deck))}
    actions = [action for action in cards if action.fetchable and not action.plays_others]
    return tuple([cards[it] for it in sorted(actions, key=lambda it: it.has_target - it.keep)])
