"""The engine's sentences, with their cards in colour."""

import re
from collections.abc import Sequence

from cli.present.cards import label
from cli.present.text import Span, Spans
from engine.cards import NAMES

_FIRST_STAND_IN = 0xE000
_PIECE = re.compile(rf"([\ue000-\ue0ff])|\b({'|'.join(NAMES)})\b(?! (?:a|an|the|things)\b)")
"""A stand-in or a card. The words that may follow rule out the English "As"."""


class Wording:
    """The engine is given `stand_ins` for names, so that a player called "Ks" is not taken for a card."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self.stand_ins = [chr(_FIRST_STAND_IN + seat) for seat in range(len(names))]

    def __call__(self, sentence: str, style: str = "") -> Spans:
        line, done = [], 0
        for match in _PIECE.finditer(sentence):
            line.append(Span(sentence[done : match.start()], style))
            line.append(self._name(match[1], style) if match[1] else label(NAMES.index(match[2])))
            done = match.end()
        return [*line, Span(sentence[done:], style)]

    def _name(self, stand_in: str, style: str) -> Span:
        known = stand_in in self.stand_ins
        return Span(self.names[self.stand_ins.index(stand_in)] if known else "?", style)
