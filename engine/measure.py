"""Ways of scoring an opening hand, which `engine.luck` holds against chance."""

from collections.abc import Callable
from typing import NamedTuple

Scoring = Callable[[int, int, int], int]
"""A rank's part of a hand's score, from the rank, how many of it the hand holds, and how many lie face up."""


class Measure(NamedTuple):
    name: str
    one: str
    many: str
    """What it counts, in the singular and the plural."""
    meaning: str
    score: Scoring


def strong_cards(meaning: str, score: Scoring) -> Measure:
    return Measure("opening-strong-cards", "strong card", "strong cards", meaning, score)


def worth(meaning: str, score: Scoring) -> Measure:
    return Measure("opening-worth", "card point", "card points", meaning, score)
