"""Proposed cards, for the tests of the lobby and of the screens."""

from engine.games import GAMES
from engine.variants.model import Section


def card(name="K", text="Draw 2 cards.", title="Ransom", by=""):
    return Section(name, title, by, GAMES["dvorak"].schema().grammar.read(text))


def effect(name="pair", text="Discard up to 9 cards.", by=""):
    return Section(name, "", by, GAMES["pokeruno"].schema().grammar.read(text))
