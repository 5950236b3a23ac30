"""Pokeruno as a `GameSpec`: its rules, and the parts that are built on them."""

from collections.abc import Mapping, Sequence

from engine.game import Analyst, Bots, Export, Judge, Notation, Seating, Tally
from engine.measure import Measure
from engine.pokeruno.game import PokerunoRules
from engine.pokeruno.sentences import SCHEMA
from engine.pokeruno.state import State
from engine.variants.model import Schema, Variant
from engine.view import View

_HOUSE_RULES = {1: {"separate-piles": "Two cards must go on two different piles."}}
_HOUSE_RULES[2] = _HOUSE_RULES[1] | {
    "score-skips-draw": "Two cards that make a hand draw no card.",
    "stacked-full-house": "A full house also does what a pair and three of a kind do, so it is far commoner.",
}


class Pokeruno(PokerunoRules):
    name = "pokeruno"
    title = "Pokeruno"
    min_players = 2
    max_players = 4

    def __init__(self, rules_version: int) -> None:
        """The versions differ only in the house rules that they offer, and from 3 on, in taking variants."""
        self.rules_version = rules_version
        self.house_rules: Mapping[str, str] = _HOUSE_RULES[min(rules_version, 2)]

    def schema(self) -> Schema | None:
        return SCHEMA if self.rules_version >= 3 else None

    def variant(self, state: State) -> Variant:
        return state.rules.variant

    def seating(self, state: State) -> Seating:
        return state

    def notation(self) -> Notation[View]:
        from engine.pokeruno import notation

        return notation

    def bots(self) -> Bots[View]:
        from engine.pokeruno import bots

        return bots

    def analyst(self, variant: Variant) -> Analyst[View] | None:
        if variant.changes_play:
            return None
        from engine.analyst import NetworkAnalyst
        from engine.pokeruno import bots, evaluation, reasons

        return NetworkAnalyst(evaluation.EVALUATOR, reasons.reason, bots.quick_move)

    def export(self) -> Export[View]:
        from engine.pokeruno import export

        return export

    def judge(self) -> Judge:
        from engine.pokeruno import judge

        return judge

    def tally(self) -> Tally:
        from engine.pokeruno import tally

        return tally

    def measures(self) -> Sequence[Measure]:
        from engine.pokeruno.measures import MEASURES

        return MEASURES
