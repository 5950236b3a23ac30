"""The engine's words as styled text: cards in colour, jokers called jokers, and seats by their names."""

from collections.abc import Sequence

from cli.present.cards import labels, named
from cli.present.text import Span, Spans, unstyled
from engine.cards import is_joker, name
from engine.game import AnyGame, Event
from engine.notation import describe
from engine.words import CardsPiece, Phrase, Words


def styled(words: Phrase, names: Sequence[str] = (), style: str = "", *, symbols: bool = True) -> Spans:
    """Without `symbols`, cards other than jokers are spelled as they are typed."""
    line: Spans = []
    for piece in Words.of(words):
        if not isinstance(piece, CardsPiece):
            line.append(Span(Words.of(piece).plain(names), style))
            continue
        if len(piece.cards) == 1 and is_joker(piece.cards[0]) and not piece.bare:
            begins_sentence = unstyled(line).rstrip()[-1:] in ".?!"
            line.append(Span("The " if begins_sentence else "the ", style))
        line += labels(
            piece.cards, lambda card: named(card) if symbols or is_joker(card) else Span(name(card))
        )
    return line


def in_plain_text(game: AnyGame, event: Event, names: Sequence[str]) -> str:
    """An event as a command prints it; empty if it needs no telling."""
    return unstyled(styled(describe(game, event) or "", names, symbols=False))
