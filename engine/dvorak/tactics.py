"""Rules of thumb for Dvorak Poker: what each move gains at once, in points, with no look-ahead."""

from collections.abc import Sequence
from functools import lru_cache

from engine.cards import (
    ACE,
    EIGHT,
    FIVE,
    FOUR,
    JACK,
    JOKER,
    KING,
    NINE,
    QUEEN,
    SEVEN,
    SIX,
    TEN,
    THREE,
    TWO,
    Card,
    Cards,
    is_joker,
    rank,
    without,
)
from engine.dvorak.actions import highest, targets, within_reach
from engine.dvorak.scoring import completers
from engine.dvorak.state import BANK_SIZE, State
from engine.game import Choose, Move, Seat
from engine.hands import ALL_RANKS, strength

_KIND_POINTS = (0, 6, 13, 19, 26, 31, 36, 42, 48, 53, 60)
_CARD_POINTS = 8
"""For each card toward five."""
_NO_HAND_POINTS = -100
KEEP = (0.5, 1.5, 3, 0.5, 0.5, 0.5, 2, 1, 1.5, 2, 3.5, 6, 2, 7)
"""What a card of each rank is worth in the hand, for its Action."""
_LEAD_TO_DECLARE = 4
PATIENCE_TURNS = 120
"""After this, bots only bank and declare. A deck worn down to the Kings would keep them robbing for ever."""


@lru_cache(maxsize=1 << 10)
def points(bank: Cards, river: Cards, twos: bool) -> float:
    """What a Bank is worth. Between hands of five cards, it rises with their strength."""
    value = strength(bank + tuple([card for card in river if not is_joker(card)]), 5, twos)
    makers = value >> 13 & ALL_RANKS
    within_kind = 0.25 * makers.bit_length() + 0.2 * (value & (1 << 26) - 1) / (1 << 26)
    return _CARD_POINTS * min(5, len(bank) + len(river)) + _KIND_POINTS[value >> 26] + within_kind


class Judgement:
    """One seat's opinion of the moves open to it, from the public state and its own hand."""

    def __init__(self, state: State, seat: Seat, hand: Cards) -> None:
        self.state, self.seat, self.hand = state, seat, hand
        self.bank = state.banks[seat]
        self.showdown = state.declarer is not None
        self.rivals = {
            other: self.worth(other, state.banks[other]) for other in state.order if self._rival(other)
        }
        self.mine = self.worth(seat, self.bank)
        self.best_rival = max(self.rivals.values())

    def rate(self, moves: Sequence[Move]) -> list[float]:
        assert isinstance(self.state.need, Choose)
        ask = self.state.need.ask
        if ask == "play":
            return [self._play(move) for move in moves]
        if ask == "declare":
            return [0 if move.kind == "draw" else self._declaring() for move in moves]
        return [self._answer(ask, move) for move in moves]

    def worth(self, seat: Seat, bank: Cards, river: Cards | None = None, twos: bool = False) -> float:
        state = self.state
        river = state.river if river is None else river
        value = points(bank, river, twos or state.twos)
        if self.showdown and (lacking := 5 - len(bank) - len(river)) > 0:
            if lacking == 1 and seat != self.seat and seat in state.to_play:
                return value + _CARD_POINTS
            return value + _NO_HAND_POINTS
        return value

    def _rival(self, seat: Seat) -> bool:
        return seat != self.seat and seat not in self.state.left

    def _banking(self, bank: Cards) -> float:
        return self.worth(self.seat, bank) - self.mine

    def _harming(self, rival: Seat, bank: Cards) -> float:
        """What is gained if a rival's Bank becomes this. Only the leader matters much."""
        after = self.worth(rival, bank)
        best = max([after, *[value for other, value in self.rivals.items() if other != rival]])
        return 0.9 * (self.best_rival - best) + 0.1 * (self.rivals[rival] - after)

    def _everyone(self, river: Cards, twos: bool = False) -> float:
        banks = self.state.banks
        best = max([self.worth(other, banks[other], river, twos) for other in self.rivals])
        return self.worth(self.seat, self.bank, river, twos) - self.mine + self.best_rival - best

    def _mates(self, card: Card) -> int:
        return sum([other >> 2 == card >> 2 for other in self.hand if other != card])

    def _keep(self, card: Card) -> float:
        return KEEP[rank(card)] + 2 * self._mates(card) + 0.4 * self._banking((*self.bank, card))

    def _play(self, move: Move) -> float:
        if move.kind == "pass":
            return 0
        if move.kind != "thing" and self.state.turn > PATIENCE_TURNS and not self.showdown:
            return -1
        if move.kind == "ace":
            return self._ace(int(move.args[0]), int(move.args[1])) - (0 if self.showdown else 4)
        card = move.cards[0]
        if move.kind == "thing":
            gain = self._banking((*self.bank, card))
            if self.showdown:
                return gain
            return gain + 3 * self._mates(card) * (len(self.bank) < BANK_SIZE) - 0.6 * KEEP[rank(card)]
        if self.showdown:
            return self._action(card)
        gain = self._action(card) - 0.5 * KEEP[rank(card)] - 2 * self._mates(card)
        # A card that would improve the Bank is better spent there.
        gain -= max(0, self._banking((*self.bank, card)) - _CARD_POINTS * (len(self.bank) < BANK_SIZE)) / 2
        # Cards are best fetched before the Thing is chosen.
        return gain + 6 * (gain > 0 and self.state.may_bank and rank(card) in (THREE, EIGHT, JACK))

    def _action(self, card: Card) -> float:
        state, action = self.state, rank(card)
        if action == KING:
            return max([self._king((card,)) for card in without(within_reach(state), self.bank)], default=0)
        if action in (NINE, TEN, JACK, QUEEN):
            return max([self._target(card, seat) for seat in targets(state, card)], default=0)
        if action == FOUR:
            seen = sum(state.banks, self.hand + state.river + state.discards)
            unseen = completers(self.bank, state.river).difference(seen) if state.deck else ()
            return 0.9 * max([self._banking((*self.bank, card)) for card in unseen], default=0)
        if action == JOKER:
            return 0.9 * max(self._action(4 * FOUR), self._action(4 * KING)) if state.deck else 0
        if action == TWO:
            return self._everyone(state.river, twos=True)
        if action == FIVE:
            if not self.bank:
                return _CARD_POINTS
            spare = max([points(without(self.bank, (card,)), state.river, False) for card in self.bank])
            lost = points(self.bank, state.river, False) - spare
            return 1 + _CARD_POINTS * (len(self.bank) + len(state.river) <= 5) - lost
        if action == SIX:
            lead = len(self.bank) - max([len(state.banks[other]) for other in self.rivals])
            return 2 * lead if len(self.bank) + len(state.river) < 5 else 0
        if action == SEVEN:
            return 3.5
        return 0 if self.showdown else {THREE: 4, EIGHT: 4, ACE: 3}[action]

    def _king(self, cards: Cards) -> float:
        moving = without(cards, self.bank)
        gain = self._banking(self.bank + moving)
        for other in self.rivals:
            if (bank := without(self.state.banks[other], moving)) != self.state.banks[other]:
                gain += self._harming(other, bank)
        return gain

    def _ace(self, ace: Card, card: Card) -> float:
        if card in self.bank:
            return self._banking((*without(self.bank, (card,)), ace))
        for other in self.rivals:
            if card in (bank := self.state.banks[other]):
                return self._harming(other, (*without(bank, (card,)), ace))
        return self._everyone((*without(self.state.river, (card,)), ace))

    def _target(self, card: Card, seat: Seat) -> float:
        action, bank, held = rank(card), self.state.banks[seat], self.state.hands[seat]
        if seat == self.seat:
            if action != NINE:
                return -10
            swaps = [(*without(bank, (old,)), new) for old in bank for new in self.hand if new != card]
            return max(map(self._banking, swaps), default=0)
        leading = self.rivals[seat] == self.best_rival
        if action == QUEEN:
            return self._harming(seat, without(bank, highest(bank)[:1])) + (held > 0)
        if action == NINE:
            return 0
        return min(held, 4) * (0.5 + 0.3 * leading + 0.2 * (action == JACK))

    def _declaring(self) -> float:
        """Declare when well ahead of all who could make a hand; ask less of the lead as the game drags on."""
        state = self.state
        mine = max([self.mine, *[self.worth(self.seat, (*self.bank, card)) for card in self.hand]])
        threats = [
            value + _CARD_POINTS * (count == 4)
            for other, value in self.rivals.items()
            if (count := len(state.banks[other]) + len(state.river)) >= 4
        ]
        return mine - max(threats, default=0) - _LEAD_TO_DECLARE + state.turn / 8

    def _answer(self, ask: str, move: Move) -> float:
        state = self.state
        named: Cards = tuple([arg for arg in move.args if isinstance(arg, int)])
        match ask:
            case "discard" | "behead-hand":
                return -sum([self._keep(card) for card in move.cards])
            case "search" if not move.cards:
                return -1
            case "search" if rank(state.action) == FOUR:
                return self._banking(self.bank + move.cards)
            case "search" if rank(state.action) == JOKER:
                return self._action(move.cards[0])
            case "search" | "steal":
                return (
                    self._keep(move.cards[0]) + 0.4 * self._banking(self.bank + move.cards) * state.may_bank
                )
            case "target":
                return self._target(state.action, named[0])
            case "king":
                return self._king(named)
            case "river":
                return self._everyone(without(state.river, named))
        kept = sum([KEEP[rank(card)] for card in named]) - sum([KEEP[rank(card)] for card in move.cards])
        return self._banking(without(self.bank, named) + move.cards) + 0.2 * kept * (ask == "swap")
