"""A variant of Dvorak Poker that uses every kind of step. A stored playthrough depends on it."""

from engine.games import read_variant
from tests.support.paths import SAMPLES

EVERY_SENTENCE = read_variant((SAMPLES / "every-sentence.ini").read_text())
