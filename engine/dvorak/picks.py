"""Steps at which a player picks some cards: from which, and how many at a time.

A variant can make a hand or a pile huge. Where there would be too many ways to pick, the cards are picked
one at a time. That depends only on public numbers, so it tells nobody anything.
"""

from math import comb
from typing import NamedTuple

from engine.cards import Cards, without
from engine.dvorak.kinds import KINDS, highest, of_kind
from engine.dvorak.reach import GIFTS, giving, lying_in
from engine.dvorak.state import BANK_SIZE, RIVER_SIZE
from engine.dvorak.steps import ANY_BANK, HAND, TARGET, DvorakStep
from engine.dvorak.working import Position
from engine.game import Move

MAX_WAYS = 500
"""With more ways than this, cards are picked singly. Logs depend on it, so it must never change."""


class Pick(NamedTuple):
    kind: str
    """The kind of move that makes the pick."""
    hidden: bool
    """Whether the cards come out of a hand. If not, they lie face up."""
    among: Cards | None
    """The cards that qualify; None for any in the hand."""
    due: int
    """How many are still to be picked."""
    now: int
    """How many this choice picks: all that are due, or one."""
    optional: bool
    """Whether fewer will do. Nobody can see that a hand holds no more of a kind."""

    def offered(self, source: Cards) -> Cards:
        if self.among is None:
            return source
        return tuple([card for card in self.among if card in source]) if self.hidden else self.among

    def move(self, cards: Cards) -> Move:
        return Move(self.kind, cards) if self.hidden else Move(self.kind, (), cards)


def pick(position: Position, step: DvorakStep) -> Pick:
    held, bank = position.hands[step.seat], position.banks[step.seat]
    match step.name:
        case "hand-limit":
            return _from_hand(position, "discard", held, held - position.rules.hand_limit)
        case "discard":
            return _from_hand(position, "discard", held, step.number)
        case "behead-hand":
            return _from_hand(position, "discard", held, 1)._replace(among=step.cards)
        case "steal":
            return _from_hand(position, "take", held, step.number)
        case name if name in GIFTS:
            giver, taker = giving(position, step)
            return _from_hand(position, "give", position.hands[giver], 0 if giver == taker else step.number)
        case "move" if (
            step.source.pile == step.to.pile and step.source != ANY_BANK and step.seat == position.seat
        ):
            return _face_up(position, "move", (), 0)  # The player is their own target.
        case "move" if step.source == HAND:
            among = KINDS[step.kind] if step.kind else None
            return _from_hand(position, "move", position.hands[position.seat], step.number, among)
        case "move":
            owner = step.seat if step.source.whose == TARGET else position.seat
            cards = lying_in(position, step.source, owner)
            return _face_up(position, "move", of_kind(step.kind, without(cards, step.cards)), step.number)
        case "trim":
            return _face_up(position, "remove", bank, len(bank) - BANK_SIZE)
        case "river-limit":
            return _face_up(position, "remove", position.river, len(position.river) - RIVER_SIZE)
    return _face_up(position, "remove", highest(bank) if step.name == "behead-bank" else bank, step.number)


def swap_limit(position: Position, step: DvorakStep) -> tuple[Cards, int]:
    """The Bank's cards that may still be swapped, and how many at most in this choice."""
    bank = step.cards or position.banks[step.seat]
    ways = comb(position.hands[step.seat] + len(bank), len(bank)) - 1
    return bank, BANK_SIZE if not step.cards and _few(position, ways) else 1


def _from_hand(position: Position, kind: str, held: int, due: int, among: Cards | None = None) -> Pick:
    due = max(0, min(due, held))
    ways = comb(held, due) if among is None else sum(comb(held, count) for count in range(due + 1))
    return Pick(kind, True, among, due, due if _few(position, ways) else 1, among is not None)


def _face_up(position: Position, kind: str, cards: Cards, due: int) -> Pick:
    due = max(0, min(due, len(cards)))
    return Pick(kind, False, cards, due, due if _few(position, comb(len(cards), due)) else 1, False)


def _few(position: Position, ways: int) -> bool:
    """Whether to pick all at once. The standard game always does, as its existing logs require."""
    return ways <= MAX_WAYS or position.rules.standard_play
