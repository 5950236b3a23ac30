"""Poker hands, with wild jokers and blanks.

A set of ranks is a 13-bit mask, so that the higher set is the greater number. A hand's strength is its
kind, then the ranks that make it, then its kickers, packed into one integer.
"""

from collections.abc import Iterable
from functools import cache

from engine.cards import ACE, BLACK_JOKER, Card

HANDS = (
    "high-card",
    "pair",
    "two-pair",
    "three-of-a-kind",
    "straight",
    "flush",
    "full-house",
    "four-of-a-kind",
    "straight-flush",
    "five-of-a-kind",
)
HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH, FIVES = range(10)
RABBIT = 10
"""The kind of a lone pair of twos, when it beats everything."""
NO_HAND = -1
"""The strength of fewer than five cards."""

ALL_RANKS = (1 << 13) - 1
STRAIGHTS = (*(0b11111 << low for low in range(8, -1, -1)), 1 << ACE | 0b1111)
"""The ranks of each straight, best first."""

# A lane of 13 bits for each suit, and above them a count of the jokers.
_BITS = (*(1 << 13 * (card & 3) + (card >> 2) for card in range(BLACK_JOKER)), 1 << 52, 1 << 52)


def strength(cards: Iterable[Card], blanks: int = 0, twos: bool = False) -> int:
    """How good the best five of these cards and blanks are. Jokers among `cards` are wild.

    With `twos`, five cards that make a pair of twos and nothing better are the best of all.
    """
    bits = 0
    for card in cards:
        bits += _BITS[card]
    wilds = bits >> 52
    suits = c, d, h, s = (
        bits & ALL_RANKS,
        bits >> 13 & ALL_RANKS,
        bits >> 26 & ALL_RANKS,
        bits >> 39 & ALL_RANKS,
    )
    if bits.bit_count() + (wilds >> 1) + blanks < 5:
        return NO_HAND
    ranks = c | d | h | s
    pairs = (c | d) & (h | s) | c & d | h & s
    if twos and (kickers := _rabbit_kickers(ranks, pairs, wilds, blanks)):
        return RABBIT << 26 | 1 << 13 | kickers
    at_least = (ALL_RANKS, ranks, pairs, c & d & (h | s) | h & s & (c | d), c & d & h & s, 0)

    if fives := at_least[5 - wilds]:
        return FIVES << 26 | _highest(fives, 1) << 13
    flush = 0
    for suited in suits:
        if suited.bit_count() + wilds >= 5:
            run = _straight(suited, wilds)
            flush = max(flush, STRAIGHT_FLUSH << 26 | run if run else FLUSH << 26 | _fill(suited, wilds, 5))
    if flush >> 26 == STRAIGHT_FLUSH:
        return flush
    if quads := at_least[4 - wilds]:
        return _made(QUADS, _highest(quads, 1), ranks, 1)
    trips = _highest(at_least[3 - wilds], 1)
    if trips and pairs & ~trips:
        return _made(FULL_HOUSE, trips, pairs, 1)
    if flush:
        return flush
    if run := _straight(ranks, wilds):
        return STRAIGHT << 26 | run
    if trips:
        return _made(TRIPS, trips, ranks, 2)
    if pairs & pairs - 1:
        return _made(TWO_PAIR, _highest(pairs, 2), ranks, 1)
    if pair := at_least[2 - wilds]:
        return _made(PAIR, _highest(pair, 1), ranks, 3)
    return _highest(ranks, 5)


def kind(value: int) -> int:
    """A strength's kind, from HIGH_CARD to RABBIT; -1 for NO_HAND."""
    return value >> 26


def hand_name(value: int) -> str:
    """One of HANDS, for any strength but NO_HAND."""
    return HANDS[PAIR if kind(value) == RABBIT else kind(value)]


def is_part(card: Card, value: int) -> bool:
    """Whether one of a hand's five cards helps to make it, rather than being a kicker."""
    return kind(value) in (STRAIGHT, FLUSH, FULL_HOUSE, STRAIGHT_FLUSH) or bool(value >> 13 + (card >> 2) & 1)


def _made(hand: int, makers: int, ranks: int, kickers: int) -> int:
    return hand << 26 | makers << 13 | _highest(ranks & ~makers, kickers)


def _highest(ranks: int, count: int) -> int:
    while ranks.bit_count() > count:
        ranks &= ranks - 1
    return ranks


def _fill(ranks: int, wilds: int, count: int) -> int:
    """The `count` highest ranks, after each wild card has become the highest rank that is missing."""
    return _highest(ranks | _highest(ALL_RANKS & ~ranks, wilds) if wilds else ranks, count)


@cache
def _straight(ranks: int, wilds: int) -> int:
    """From 10 for ace-high down to 1 for five-high; 0 for no straight."""
    for place, run in enumerate(STRAIGHTS):
        if (ranks & run).bit_count() + wilds >= 5:
            return len(STRAIGHTS) - place
    return 0


def _rabbit_kickers(ranks: int, pairs: int, wilds: int, blanks: int) -> int:
    """The best kickers beside a lone pair of twos; 0 if there is no such hand."""
    spare = wilds - (2 - (ranks & 1) - (pairs & 1))
    if spare < 0:
        return 0
    kickers = _fill(ranks & ~1, spare, 3)
    return kickers if kickers.bit_count() + blanks >= 3 else 0
