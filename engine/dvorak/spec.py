"""Dvorak Poker as a `GameSpec`: its rules, and the parts that are built on them."""

from collections.abc import Mapping, Sequence

from engine.dvorak.game import DvorakRules
from engine.dvorak.state import State
from engine.game import Analyst, Bots, Export, Judge, Notation, Seating, Tally
from engine.measure import Measure
from engine.variants.model import Schema, Variant
from engine.view import View

_HOUSE_RULES = {
    1: {"seven-matches-bank": "Lucky Seven also banks cards that match a rank in the player's Bank."}
}
_HOUSE_RULES[2] = _HOUSE_RULES[1] | {
    "locked-banks": "After your Showdown play, no King or ace reaches your Bank, so declaring is safer."
}


class Dvorak(DvorakRules):
    name = "dvorak"
    title = "Dvorak Poker"
    min_players = 2
    max_players = 8

    def __init__(self, rules_version: int) -> None:
        """The versions differ only in the house rules that they offer, and from 3 on, in taking variants."""
        self.rules_version = rules_version
        self.house_rules: Mapping[str, str] = _HOUSE_RULES[min(rules_version, 2)]

    def schema(self) -> Schema | None:
        from engine.dvorak.schema import SCHEMA

        return SCHEMA if self.rules_version >= 3 else None

    def variant(self, state: State) -> Variant:
        return state.rules.variant

    def seating(self, state: State) -> Seating:
        return state

    def notation(self) -> Notation[View]:
        from engine.dvorak import notation

        return notation

    def bots(self) -> Bots[View]:
        from engine.dvorak import bots

        return bots

    def analyst(self, variant: Variant) -> Analyst[View] | None:
        if variant.changes_play:
            return None
        from engine.analyst import NetworkAnalyst
        from engine.dvorak import bots, evaluation, reasons

        return NetworkAnalyst(evaluation.EVALUATOR, reasons.reason, bots.quick_move)

    def export(self) -> Export[View]:
        from engine.dvorak import export

        return export

    def judge(self) -> Judge:
        from engine.dvorak import judge

        return judge

    def tally(self) -> Tally:
        from engine.dvorak import tally

        return tally

    def measures(self) -> Sequence[Measure]:
        from engine.dvorak.measures import MEASURES

        return MEASURES
