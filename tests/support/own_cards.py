"""Positions of Dvorak Poker in which Ann holds a card that a variant has rewritten."""

from engine.cards import names
from engine.games import read_variant
from tests.support.positions import NAMES, dvorak_turn

HANDS = ("7s 2h 3c Kd", "4d 5s Jh", "6h 9c")
BANKS = ("8c 8d", "Ac 2d Td", "Qs")
DECK = "Qh Qd 4s 6s 9h Ts"
FULL_BANK = "2c 3d 4c 5c 9d"


def variant(text):
    return read_variant(f"[variant]\ngame = dvorak\n{text}")


def holding(action, *hands, head="", **more):
    """Ann's 7s has this Action."""
    rules = variant(f"{head}\n[7s]\ntitle = As Good As Gold\naction = {action}")
    return dvorak_turn(
        *hands or HANDS, **{"banks": BANKS, "river": "Jc", "deck": DECK, **more}, variant=rules
    )


def played(action, *hands, **more):
    return holding(action, *hands, **more).do("action 7s")


def in_showdown(action, *hands, **more):
    """Ann has declared, and plays her 7s."""
    more = {"banks": (FULL_BANK, *BANKS[1:]), "start": True, **more}
    return holding(action, *hands, **more).do("showdown", "action 7s")


def places(game):
    state = game.state
    piles = {"river": state.river, "discards": state.discards, "aside": state.aces[0]}
    for seat, name in enumerate(NAMES[: len(game.hands)]):
        piles |= {name: game.hands[seat], f"{name}'s": state.banks[seat]}
    return {place: set(names(pile).split()) for place, pile in piles.items()}
