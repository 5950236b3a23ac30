"""A variant of Pokeruno in the form that play looks things up in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache, reduce

from engine.cards import Cards
from engine.pokeruno.sentences import RESHUFFLES, SCHEMA, STARTING_HAND, Effect, HandSentence
from engine.variants.model import Variant

Effects = Mapping[str, Effect]
"""By the name that a play claims, such as `two-pair`; the lowest hand first."""


@dataclass(frozen=True)
class Rules:
    variant: Variant
    deck: Cards = field(compare=False)
    starting_hand: int = field(compare=False)
    reshuffles: int = field(compare=False)
    separate_piles: bool = field(compare=False)
    score_skips_draw: bool = field(compare=False)
    after_one: Effects = field(compare=False)
    after_two: Effects = field(compare=False)
    """What each hand does when it is made with two cards, including the draw that those cost."""

    @staticmethod
    @lru_cache(maxsize=64)
    def of(variant: Variant) -> "Rules":
        one = {section.name.replace(" ", "-"): _effect(variant, section.name) for section in SCHEMA.standard}
        if "stacked-full-house" in variant.house_rules:
            one["full-house"] = one["full-house"].plus(one["pair"]).plus(one["three-of-a-kind"])
        skips_draw = "score-skips-draw" in variant.house_rules
        two = {
            hand: effect if skips_draw and hand != "high-card" else effect.plus(Effect(own_draws=1))
            for hand, effect in one.items()
        }
        hand_size, reshuffles = STARTING_HAND.of(variant), RESHUFFLES.of(variant)
        separate = "separate-piles" in variant.house_rules
        return Rules(variant, variant.deck, hand_size, reshuffles, separate, skips_draw, one, two)

    def effects(self, cards_played: int = 1) -> Effects:
        return self.after_one if cards_played == 1 else self.after_two

    def wins(self, cards_left: int, claim: str) -> bool:
        """Whether a hand lets its player shed all the cards that they still hold."""
        effect = self.after_one[claim]
        return cards_left <= effect.discard + effect.give

    def gain(self, claim: str, cards_played: int) -> int:
        """In cards, beyond the one that every play sheds. A gift counts twice, and a missed turn once."""
        effect = self.effects(cards_played)[claim]
        shed = cards_played - 1 - effect.own_draws + effect.discard
        return shed + 2 * effect.give + effect.other_draws + effect.each_other_draws + effect.skip


def _effect(variant: Variant, hand: str) -> Effect:
    sentences = SCHEMA.section(variant, hand).sentences
    return reduce(Effect.plus, [it.effect() for it in sentences if isinstance(it, HandSentence)])


STANDARD = Rules.of(Variant("pokeruno"))
