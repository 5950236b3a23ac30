"""What a Bank makes with the River, and would make with one card more or less, for the network's inputs."""

from functools import lru_cache

from engine.cards import BLACK_JOKER, Cards, without
from engine.dvorak.kinds import highest
from engine.dvorak.scoring import completers
from engine.hands import strength
from engine.masks import JOKERS, RANK_MASKS, SUIT_MASKS, mask

_FIVE_CARDS = 1 << 30
"""Added to a strength of five cards or more, which alone counts in a Showdown."""


class BankProfile:
    """The strength of a Bank with the River, as it is and with one card more or less."""

    def __init__(self, cards: Cards, river: Cards, twos: bool) -> None:
        self.cards, self.count = cards, len(cards) + len(river)
        self.shared = tuple([card for card in river if card < BLACK_JOKER])
        self.all = cards + self.shared
        self.now = strength_of(self.all, twos)
        self.with_two = strength_of(self.all, True)
        self.less = [strength_of(without(self.all, (card,)), twos) for card in cards]
        self.robbed = min(self.less, default=self.now)
        self.beheaded = max([self.less[cards.index(card)] for card in highest(cards)], default=self.now)
        self.plus, self.levels = _additions(_pattern(self.all), twos)
        self.threat = 6 * min(5, self.count) + 5 * (self.now >> 26) + self.now / _FIVE_CARDS
        self.completers = _completers(cards, river) if self.count >= 4 else 0
        self.improvers = self.above(self.now | (1 << 26) - 1)

    def counted(self, value: int, extra: int = 0) -> int:
        """A strength as a Showdown would count it, with so many cards more."""
        return value + _FIVE_CARDS if self.count + extra >= 5 else 0

    def above(self, value: int) -> int:
        """The cards that would each lift this Bank above a strength."""
        cards = 0
        for level, lifting in self.levels:
            if level <= value:
                break
            cards |= lifting
        return cards

    def tops(self, counted: int) -> int:
        """The cards that would each make this Bank beat a counted strength."""
        return self.above(counted - _FIVE_CARDS) if self.count >= 4 else 0

    def best(self, cards: int) -> int:
        """The strength with the best one card of a mask."""
        for level, lifting in self.levels:
            if lifting & cards:
                return level
        return self.now


bank_profile = lru_cache(maxsize=1 << 9)(BankProfile)


@lru_cache(maxsize=1 << 12)
def strength_of(cards: Cards, twos: bool) -> int:
    return strength(cards, 5, twos)


@lru_cache(maxsize=1 << 8)
def _completers(bank: Cards, river: Cards) -> int:
    return mask(completers(bank, river))


def _pattern(cards: Cards) -> Cards:
    """The cards in order, with suits normalised unless a flush is near, so that more Banks look alike."""
    held = mask(cards)
    if len(cards) > 6 or any((held & (suit | JOKERS)).bit_count() >= 4 for suit in SUIT_MASKS):
        return tuple(sorted(cards))
    return tuple([c & ~3 | place & (3 if c < BLACK_JOKER else 1) for place, c in enumerate(sorted(cards))])


@lru_cache(maxsize=1 << 11)
def _additions(cards: Cards, twos: bool) -> tuple[list[int], list[tuple[int, int]]]:
    """The strength with each card added; and each such strength, falling, with a mask of its cards."""
    held = mask(cards)
    flushes = sum([suit for suit in SUIT_MASKS if (held & (suit | JOKERS)).bit_count() >= 4])
    plus: list[int] = []
    for rank in RANK_MASKS:
        cards_of_rank = range(len(plus), len(plus) + rank.bit_count())
        free = [card for card in cards_of_rank if card not in cards]
        plain = [card for card in free if not flushes >> card & 1] or free
        usual = strength((*cards, *plain[:1]), 5, twos)
        plus += [
            strength((*cards, card), 5, twos) if flushes >> card & 1 and card in free else usual
            for card in cards_of_rank
        ]
    levels: dict[int, int] = {}
    for card, value in enumerate(plus):
        levels[value] = levels.get(value, 0) | 1 << card
    return plus, sorted(levels.items(), reverse=True)
