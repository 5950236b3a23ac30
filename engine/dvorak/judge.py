"""What hand do this Bank and River make?"""

from collections.abc import Collection, Mapping

from engine.cards import name, parse_cards, spelled
from engine.dvorak.scoring import best_hand
from engine.dvorak.state import BANK_SIZE, RIVER_SIZE
from engine.variants.model import Variant

QUESTION = ("the Bank, like 'As Ks BJ'", "the River, like 'Qs Js'")
FLAGS: Mapping[str, str] = {"twos": "judge as if a 2 had been played"}


def judge(banked: str, shared: str, flags: Collection[str], variant: Variant) -> dict[str, object]:
    """Raises ValueError if the question cannot be read."""
    bank, river = (parse_cards(text.strip().strip("-")) for text in (banked, shared))
    if len(bank) > BANK_SIZE or len(river) > RIVER_SIZE:
        raise ValueError("A Bank holds five cards at most, and so does the River.")
    if both := [card for card in bank if card in river]:
        raise ValueError(f"There is only one {name(both[0])}.")
    hand = best_hand(bank, river, "twos" in flags)
    if hand is None:
        return {"hand": None, "strength": None}
    return {"hand": hand.name, "strength": hand.strength, "cards": spelled(hand.cards)}
