"""A variant of Dvorak Poker that uses every kind of step. A stored playthrough depends on it."""

from pathlib import Path

from engine.games import read_variant

EVERY_SENTENCE = read_variant((Path(__file__).parents[1] / "samples" / "every-sentence.ini").read_text())
