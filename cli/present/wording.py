"""The engine's sentences, with their cards in colour and their jokers called jokers."""

import re
from collections.abc import Sequence

from cli.present.cards import named
from cli.present.text import Span, Spans, unstyled
from engine.cards import NAMES, is_joker
from engine.game import AnyGame, Event
from engine.notation import describe

_FIRST_STAND_IN = 0xE000
_PIECE = re.compile(rf"([\ue000-\ue0ff])|\b({'|'.join(NAMES)})\b(?! (?:a|an|the|things|your)\b)")
"""A stand-in or a card. "As" before an article is the English word, not the ace of spades."""


class Wording:
    """The engine is given `stand_ins` for names, so that a player called "Ks" is not taken for a card."""

    def __init__(self, names: Sequence[str], *, symbols: bool = True) -> None:
        self.symbols = symbols
        self.names = names
        self.stand_ins = [chr(_FIRST_STAND_IN + seat) for seat in range(len(names))]

    def __call__(self, sentence: str, style: str = "") -> Spans:
        line, done = [], 0
        for match in _PIECE.finditer(sentence):
            line.append(Span(sentence[done : match.start()], style))
            line += [self._name(match[1], style)] if match[1] else self._card(match, style)
            done = match.end()
        return [*line, Span(sentence[done:], style)]

    def _card(self, match: re.Match[str], style: str) -> Spans:
        card, before = NAMES.index(match[2]), match.string[: match.start()]
        if not is_joker(card):
            return [named(card) if self.symbols else Span(match[2])]
        neighbours = (*before.split()[-1:], *match.string[match.end() :].split()[:1])
        if any(word.rstrip(".,:") in NAMES for word in neighbours) or before.endswith(" one "):
            return [named(card)]
        return [Span("The " if before.rstrip()[-1:] in ".?!" else "the ", style), named(card)]

    def _name(self, stand_in: str, style: str) -> Span:
        known = stand_in in self.stand_ins
        return Span(self.names[self.stand_ins.index(stand_in)] if known else "?", style)


def in_plain_text(game: AnyGame, event: Event, names: Sequence[str]) -> str:
    """An event as a command prints it, with cards spelled as they are typed; empty if it needs no telling."""
    wording = Wording(names, symbols=False)
    return unstyled(wording(describe(game, event, wording.stand_ins) or ""))
