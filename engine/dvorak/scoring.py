"""Hands made from a Bank and the River."""

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from engine.cards import ALL_CARDS, BLACK_JOKER, JOKER, Card, Cards, is_joker, rank, suit
from engine.dvorak.state import State
from engine.game import Seat
from engine.hands import NO_HAND, RABBIT, STRAIGHTS, hand_name, kind, strength
from engine.phrases import spoken


class Hand(NamedTuple):
    name: str
    """One of `engine.hands.HANDS`."""
    strength: int
    cards: Cards
    """The five, those that share a rank first, then falling."""

    @property
    def rabbit(self) -> bool:
        """It is a lone pair of twos, which a 2's Action has put above every other hand."""
        return kind(self.strength) == RABBIT


def bank_strength(bank: Cards, river: Cards, twos: bool = False) -> int:
    """A joker is wild in the Bank, and a blank in the River."""
    naturals = [card for card in river if card < BLACK_JOKER]
    return strength([*bank, *naturals], len(river) - len(naturals), twos)


@lru_cache(maxsize=64)  # Screens ask at every frame, and an untrimmed River has many fives.
def best_hand(bank: Cards, river: Cards, twos: bool = False) -> Hand | None:
    """The best five cards; None if there are fewer."""
    best = bank_strength(bank, river, twos)
    if best == NO_HAND:
        return None
    five = next(
        five
        for five in combinations(sorted(bank + river), 5)
        if best == bank_strength(_among(five, bank), _among(five, river), twos)
    )
    ranks = [rank(card) for card in five]
    cards = sorted(five, key=lambda card: (not is_joker(card), ranks.count(rank(card)), card), reverse=True)
    return Hand(hand_name(best), best, tuple(cards))


def hand_words(hand: Hand | None) -> str:
    if hand is None:
        return "no hand"
    return "a lone pair of twos" if hand.rabbit else spoken(hand.name)


def standings(state: State) -> list[tuple[Seat, Hand | None]]:
    """Everyone's best hand as things stand, the best first: at the end, the Showdown's outcome."""
    hands = [(seat, best_hand(state.banks[seat], state.river, state.twos)) for seat in state.playing]
    return sorted(hands, key=lambda entry: -(entry[1].strength if entry[1] else NO_HAND))


@lru_cache(maxsize=64)
def completers(bank: Cards, river: Cards) -> frozenset[Card]:
    """What Four Score may fetch: cards that, with four of these, can make a hand that takes all five."""
    naturals = [card for card in bank + river if not is_joker(card)]
    wilds = sum(map(is_joker, bank))
    if len(naturals) + wilds < 4:
        return frozenset()
    ranks, suits = [rank(card) for card in naturals], [suit(card) for card in naturals]
    counts = [ranks.count(each) for each in range(JOKER)]
    present = sum(1 << each for each in set(ranks))
    lacking = 4 - wilds

    good_suits = {each for each in range(4) if suits.count(each) >= lacking}
    good_ranks = set()
    for new in range(JOKER):
        same, others = counts[new], max(counts[:new] + counts[new + 1 :])
        full_house = max(min(same, 2) + min(others, 2), min(same, 1) + min(others, 3)) >= lacking
        straight = any(
            run >> new & 1 and (present & run & ~(1 << new)).bit_count() >= lacking for run in STRAIGHTS
        )
        if full_house or straight or same >= lacking:
            good_ranks.add(new)
    if good_suits or good_ranks:
        good_ranks.add(JOKER)
    return frozenset(card for card in ALL_CARDS if rank(card) in good_ranks or suit(card) in good_suits)


def _among(cards: Cards, place: Cards) -> Cards:
    return tuple(card for card in cards if card in place)
