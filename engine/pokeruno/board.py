"""What may be put on the five piles, and which hand it makes."""

from array import array
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations_with_replacement

from engine.cards import ALL_CARDS, Card, Cards, colour, is_joker, rank, suit
from engine.hands import FLUSH, HANDS, HIGH_CARD, STRAIGHT, STRAIGHT_FLUSH, is_part, kind, strength
from engine.words import Phrase, Words

PILES = 5
Piles = tuple[int, ...]
Claims = tuple[str, ...]


def _matches(card: Card, top: Card) -> bool:
    if is_joker(top):
        return is_joker(card) or colour(card) == colour(top)
    return is_joker(card) or rank(card) == rank(top) or suit(card) == suit(top)


COVERS = tuple(frozenset(card for card in ALL_CARDS if _matches(card, top)) for top in ALL_CARDS)
"""For each card, those that may cover it."""


def playable(board: Cards) -> frozenset[Card]:
    return frozenset().union(*(COVERS[top] for top in board))


def is_good_start(board: Cards) -> bool:
    return kind(strength(board)) == HIGH_CARD


def put(board: Cards, cards: Cards, piles: Piles) -> tuple[Cards, Cards]:
    """The board after cards go down in order, and the card that each covered."""
    tops, covered = list(board), []
    for card, pile in zip(cards, piles, strict=True):
        covered.append(tops[pile])
        tops[pile] = card
    return tuple(tops), tuple(covered)


def misfit(board: Cards, cards: Cards, piles: Piles, separate: bool) -> Phrase | None:
    """Why cards may not go on these piles, if they may not."""
    if not 1 <= len(cards) <= 2:
        return "Play one card or two."
    for card in cards:
        if (cards + board).count(card) > 1:
            return Words("There is only one {}.", Words.card(card, bare=True))
    if len(piles) != len(cards) or not all(0 <= pile < PILES for pile in piles):
        return "Each card goes on one of the piles 1 to 5."
    if separate and len(set(piles)) < len(piles):
        return "At this table, two cards must go on two different piles."
    for card, top in zip(cards, put(board, cards, piles)[1], strict=True):
        if card not in COVERS[top]:
            needs = f"a {colour(top)} card or a joker" if is_joker(top) else "the same rank or suit"
            return Words("{} cannot go on {}: that takes {}.", Words.card(card), Words.card(top), needs)
    return None


def claims(board: Cards, cards: Cards, piles: Piles) -> Claims:
    """The hands that a play may claim, best first."""
    showing = dict(zip(piles, cards, strict=True))
    old = [top for pile, top in enumerate(board) if pile not in showing and not is_joker(top)]
    new = [card for card in showing.values() if not is_joker(card)]
    blanks = PILES - len(showing) - len(old)
    kinds = set()
    for stand_ins in _stand_ins(old + new, len(showing) - len(new)):
        value = strength(old + new + stand_ins, blanks)
        kinds.add(kind(value) if any(is_part(card, value) for card in new + stand_ins) else HIGH_CARD)
    if STRAIGHT_FLUSH in kinds:
        kinds |= {STRAIGHT, FLUSH}
    return tuple(HANDS[hand] for hand in sorted(kinds, reverse=True))


def _stand_ins(showing: list[Card], jokers: int) -> Iterator[list[Card]]:
    """Cards that jokers may stand for: of any ranks, and both for and against a possible flush."""
    if not jokers:
        yield []
        return
    main = showing[0] & 3
    others = [other for other in range(4) if other != main]
    suited = all(card & 3 == main for card in showing)
    for suits in ([*others, main], [main, *others])[: 1 + suited]:
        free = [[4 * r + s for s in suits if 4 * r + s not in showing] for r in range(13)]
        for ranks in combinations_with_replacement(range(13), jokers):
            cards = [card for r in set(ranks) for card in free[r][: ranks.count(r)]]
            if len(cards) == jokers:
                yield cards


# Claims depend only on the ranks that stay, the ranks played, and whether one suit can run through them all.
# That is a play's shape. Each has a place in one table, so memory does not grow as games are played.
_TALLY = tuple(1 << 3 * rank(card) for card in ALL_CARDS)
"""Adding these for some cards counts the cards of each rank, in three bits for each."""
_PAIRS = list(combinations_with_replacement(_TALLY[::4], 2))
_STAYING = [sum(ranks) for size in (3, 4) for ranks in combinations_with_replacement(_TALLY[::4], size)]
_ROW = {tally: 2 * len(_PAIRS) * row for row, tally in enumerate(_STAYING)}
_COLUMN = {sum(ranks): 2 * column for column, ranks in enumerate(_PAIRS)}
_COLUMN |= {tally: 2 * column for column, tally in enumerate(_TALLY[::4])}
_OLD_SUIT = tuple(0 if is_joker(card) else 1 << (card & 3) for card in ALL_CARDS)
_NEW_SUIT = tuple(suits or 0b1111 for suits in _OLD_SUIT)
_OTHER_PILES = [[[k for k in range(PILES) if k not in (i, j)] for j in range(PILES)] for i in range(PILES)]
_claims_of_shape = array("H", [0]) * (2 * len(_PAIRS) * len(_STAYING))
"""A bit for each hand that may be claimed; 0 until it has been worked out."""


def plays(board: Cards, hand: Sequence[Card], separate: bool) -> list[tuple[Cards, Piles, Claims]]:
    """Every play, with its claims. Cards for two piles are listed once, the lower pile first."""
    known, found = _claims_of_shape, []
    for cards, piles, shape in _shapes(board, hand, separate):
        if not known[shape]:
            known[shape] = sum([1 << HANDS.index(claim) for claim in claims(board, cards, piles)])
        found.append((cards, piles, _named(known[shape])))
    return found


@cache
def _named(hands: int) -> Claims:
    return tuple(claim for bit, claim in enumerate(HANDS) if hands >> bit & 1)[::-1]


def _shapes(board: Cards, hand: Sequence[Card], separate: bool) -> Iterator[tuple[Cards, Piles, int]]:
    total = sum([_TALLY[top] for top in board])
    fits = [[card for card in hand if card in COVERS[top]] for top in board]
    suits = [_OLD_SUIT[top] for top in board]
    for i, firsts in enumerate(fits):
        if not firsts:
            continue
        rest = total - _TALLY[board[i]]
        a, b, c, d = suits[:i] + suits[i + 1 :]
        row, shared = _ROW[rest], a & b & c & d
        for first in firsts:
            yield (first,), (i,), row + _COLUMN[_TALLY[first]] + (shared & _NEW_SUIT[first] > 0)
            for second in () if separate else hand:
                if second in COVERS[first] and second != first:
                    suited = shared & _NEW_SUIT[second] > 0
                    yield (first, second), (i, i), row + _COLUMN[_TALLY[second]] + suited
        for j in range(i + 1, PILES):
            x, y, z = _OTHER_PILES[i][j]
            row, shared, piles = _ROW[rest - _TALLY[board[j]]], suits[x] & suits[y] & suits[z], (i, j)
            for second in fits[j]:
                for first in firsts:
                    if first != second:
                        suited = shared & _NEW_SUIT[first] & _NEW_SUIT[second] > 0
                        yield (first, second), piles, row + _COLUMN[_TALLY[first] + _TALLY[second]] + suited
