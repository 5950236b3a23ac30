"""A variant of Dvorak Poker in the form that play looks things up in."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from engine.cards import Cards
from engine.variants.model import Variant

if TYPE_CHECKING:
    from engine.dvorak.printed import Action


@dataclass(frozen=True)
class Rules:
    variant: Variant
    deck: Cards = field(compare=False)
    actions: tuple["Action", ...] = field(compare=False, repr=False)
    """By card."""
    starting_hand: int = field(compare=False)
    hand_limit: int = field(compare=False)
    refill_to: int = field(compare=False)
    seven_matches_bank: bool = field(compare=False)
    locked_banks: bool = field(compare=False)
    standard_play: bool = field(compare=False)
    """Whether it plays as the designer's game does, with or without house rules and new titles."""

    @staticmethod
    @lru_cache(maxsize=64)
    def of(variant: Variant) -> "Rules":
        # The sentences take long to import, and the launch does not need them.
        from engine.dvorak.printed import actions_of
        from engine.dvorak.schema import HAND_LIMIT, REFILL_TO, STARTING_HAND

        return Rules(
            variant,
            variant.deck,
            actions_of(variant),
            starting_hand=STARTING_HAND.of(variant),
            hand_limit=HAND_LIMIT.of(variant),
            refill_to=REFILL_TO.of(variant),
            seven_matches_bank="seven-matches-bank" in variant.house_rules,
            locked_banks="locked-banks" in variant.house_rules,
            standard_play=not variant.changes_play,
        )

    def printed(self) -> dict["Action", Cards]:
        """The deck's different Actions, each with the cards that bear it, lowest first."""
        found: dict[Action, Cards] = {}
        for card in self.deck:
            found[self.actions[card]] = (*found.get(self.actions[card], ()), card)
        return found
