"""What Banks and cards are worth to one seat, in points, by rules of thumb."""

from functools import cached_property, lru_cache

from engine.cards import Card, Cards, is_joker, without
from engine.dvorak.state import State
from engine.dvorak.steps import RIVER, TARGET, Place
from engine.game import Seat
from engine.hands import ALL_RANKS, strength

_KIND_POINTS = (0, 6, 13, 19, 26, 31, 36, 42, 48, 53, 60)
CARD_POINTS = 8
"""The points for each card that brings a Bank closer to five."""
NO_HAND_POINTS = -100


@lru_cache(maxsize=1 << 10)
def points(bank: Cards, river: Cards, twos: bool) -> float:
    """What a Bank is worth. Between hands of five cards, it rises with their strength."""
    value = strength(bank + tuple([card for card in river if not is_joker(card)]), 5, twos)
    makers = value >> 13 & ALL_RANKS
    within_kind = 0.25 * makers.bit_length() + 0.2 * (value & (1 << 26) - 1) / (1 << 26)
    return CARD_POINTS * min(5, len(bank) + len(river)) + _KIND_POINTS[value >> 26] + within_kind


class Judgement:
    """One seat's opinion of changes to the table, from the public state and its own hand."""

    def __init__(self, state: State, seat: Seat, hand: Cards) -> None:
        self.state, self.seat, self.hand = state, seat, hand
        self.actions = state.rules.actions
        self.bank = state.banks[seat]
        self.showdown = state.declarer is not None
        self.rivals = {
            other: self.worth(other, state.banks[other])
            for other in state.order
            if other != seat and other not in state.left
        }
        self.mine = self.worth(seat, self.bank)
        self.best_rival = max(self.rivals.values())

    @cached_property
    def unseen(self) -> frozenset[Card]:
        """What the deck may hold."""
        state = self.state
        seen = sum(state.banks + state.aces, self.hand + state.river + state.discards + state.acting)
        return frozenset(state.rules.deck).difference(seen)

    def worth(self, seat: Seat, bank: Cards, river: Cards | None = None, twos: bool = False) -> float:
        state = self.state
        river = state.river if river is None else river
        value = points(bank, river, twos or state.twos)
        if self.showdown and (lacking := 5 - len(bank) - len(river)) > 0:
            if lacking == 1 and seat != self.seat and seat in state.to_play:
                return value + CARD_POINTS
            return value + NO_HAND_POINTS
        return value

    def banking(self, bank: Cards) -> float:
        """What is gained if this seat's Bank becomes this."""
        return self.worth(self.seat, bank) - self.mine

    def harming(self, rival: Seat, bank: Cards) -> float:
        """What is gained if a rival's Bank becomes this. Only the leader matters much."""
        after = self.worth(rival, bank)
        best = max([after, *[value for other, value in self.rivals.items() if other != rival]])
        return 0.9 * (self.best_rival - best) + 0.1 * (self.rivals[rival] - after)

    def everyone(self, river: Cards, twos: bool = False, lost: Cards = ()) -> float:
        """What is gained if the River becomes this, and the Banks have `lost` some cards."""
        banks = [without(bank, lost) for bank in self.state.banks]
        best = max([self.worth(other, banks[other], river, twos) for other in self.rivals])
        return self.worth(self.seat, banks[self.seat], river, twos) - self.mine + self.best_rival - best

    def spite(self, rival: Seat) -> float:
        """The gain for each unit of harm to a rival's hand. It is higher against the leading rival."""
        return 0.5 + 0.3 * (self.rivals[rival] == self.best_rival)

    def mates(self, card: Card) -> int:
        return sum([other >> 2 == card >> 2 for other in self.hand if other != card])

    def keep(self, card: Card) -> float:
        """What a card is worth in the hand."""
        return self.actions[card].keep + 2 * self.mates(card) + 0.4 * self.banking((*self.bank, card))

    def taking(self, card: Card) -> float:
        """Like `keep`, for a card that may arrive in time to be banked this turn."""
        return self.keep(card) + 0.4 * self.banking((*self.bank, card)) * bool(self.state.may_bank)

    def shift(self, cards: Cards, to: Place, target: Seat | None) -> float:
        """What is gained if some cards leave wherever they are for a place."""
        state, owner = self.state, target if to.whose == TARGET else self.seat
        gain = 0.0
        if not self.showdown:
            gain -= 0.5 * sum([self.keep(card) for card in cards if card in self.hand])
            if to.pile == "hand" and owner is not None:
                mine = owner == self.seat
                gain += 0.6 * sum(map(self.taking, cards)) if mine else -2 * len(cards) * self.spite(owner)
        if to == RIVER:
            return gain + self.everyone(state.river + cards, lost=cards)
        if (river := without(state.river, cards)) != state.river:
            # A Bank gains nothing from a River card that it could already use, but the others lose it.
            gain += self.everyone(river)
            if to.pile == "bank" and owner == self.seat:
                return gain + self.mine - self.worth(self.seat, self.bank, river)
        for seat in (self.seat, *self.rivals):
            old = state.banks[seat]
            new = old + without(cards, old) if to.pile == "bank" and seat == owner else without(old, cards)
            if new != old:
                gain += self.banking(new) if seat == self.seat else self.harming(seat, new)
        return gain
