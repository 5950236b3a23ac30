"""Styled text, measured in terminal columns."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from p2p.text import printable

MAX_MARKS = 2
"""Accents on one letter. A taller stack would spill into the line above."""

_UNEVEN = ("VARIATION", "TAG", "CANCEL TAG")
"""Characters that are not drawn, because terminals disagree on the width of what they modify."""
_ASCII = dict(
    zip("♣♦♥♠★╭╮╰╯─│╔╗╚╝═║┏┓┗┛━┃►◄▲▼·•…✓■░█\N{EN DASH}—", "cdhs*..''-|####=#++++=+><^v-*~+#:#--", strict=True)
)


class Span(NamedTuple):
    text: str
    style: str = ""
    """Names from the palette, separated by spaces."""


Spans = list[Span]
Text = str | Sequence[Span]


def spans(text: Text, style: str = "") -> Spans:
    if isinstance(text, str):
        return [Span(text, style)]
    return [Span(span.text, f"{style} {span.style}".strip()) for span in text]


def unstyled(text: Text) -> str:
    return text if isinstance(text, str) else "".join(span.text for span in text)


@lru_cache(maxsize=4096)
def cells(text: str) -> tuple[str, ...]:
    """What each column holds: a character with its accents, or nothing to the right of a wide one."""
    from wcwidth import wcwidth  # Its tables are slow to load, and `verify` measures no text.

    found: list[str] = []
    for char in printable(text):
        columns = wcwidth(char)
        if columns > 0:
            found += [" " if char.isspace() else char] + [""] * (columns - 1)
        elif found and not unicodedata.name(char, "").startswith(_UNEVEN):
            base = -1 if found[-1] else -2
            found[base] = (found[base] + char)[: 1 + MAX_MARKS]
    return tuple(found)


@lru_cache(maxsize=1024)
def in_ascii(cell: str) -> str:
    """The nearest ASCII character to what a column holds."""
    letter = _ASCII.get(cell) or unicodedata.normalize("NFKD", cell)[:1]
    return letter if letter and letter.isascii() else "?"


def as_ascii(line: str) -> str:
    return "".join(map(in_ascii, cells(line)))


def width(text: Text) -> int:
    return len(cells(text)) if isinstance(text, str) else sum(len(cells(span.text)) for span in text)


def cut(text: str, columns: int) -> str:
    """The text, shortened with an ellipsis if it is too wide."""
    if width(text) <= columns:
        return text
    return _split(text, columns - 1)[0] + "…" if columns > 0 else ""


def at_most(items: list[str], most: int) -> list[str]:
    """The items of a list in a sentence. If they are too many, the last is a count of the rest."""
    return items if len(items) <= most else [*items[: most - 1], f"{len(items) - most + 1} more"]


def padded(text: str, columns: int) -> str:
    short = cut(text, columns)
    return short + " " * (columns - width(short))


def wrap(text: Text, columns: int, indent: int = 0) -> list[Spans]:
    """Break inside a word only if it is wider than a line. Later lines are indented."""
    columns = max(columns, indent + 2)
    lines: list[Spans] = [[]]
    used = 0
    for word in _words(spans(text)):
        size = width(word)
        if unstyled(word).isspace():
            if used + size <= columns:
                lines[-1] += word
            used += size
            continue
        if used + size > columns and size <= columns - indent:
            used = columns
        for piece, style in word:
            while used + width(piece) > columns:
                head, piece = _split(piece, columns - used)
                lines[-1].append(Span(head, style))
                lines.append([Span(" " * indent)])
                used = indent
            lines[-1].append(Span(piece, style))
            used += width(piece)
    return lines


def hanging(lead: str, text: Text) -> Spans:
    """An item of a list, or a row of a table. `wrap_all` begins its later lines under its text."""
    return [Span(lead, "lead"), *spans(text)]


def wrap_all(paragraphs: Iterable[Text], columns: int) -> list[Spans]:
    """Later lines of a paragraph are indented by its lead, or else as far as its first line."""
    lines = []
    for paragraph in paragraphs:
        lead = "".join(span.text for span in spans(paragraph) if "lead" in span.style.split())
        text = unstyled(paragraph)
        lines += wrap(paragraph, columns, width(lead) or len(text) - len(text.lstrip(" ")))
    return lines


def _split(text: str, columns: int) -> tuple[str, str]:
    row = cells(text)
    at = max(0, columns)
    if at < len(row) and not row[at]:
        at -= 1
    return "".join(row[:at]), "".join(row[at:])


def _words(line: Spans) -> list[Spans]:
    """Runs of spaces, and words. A word ends at a hyphen, and may change its style, as "K♠," does."""
    words: list[Spans] = []
    for text, style in line:
        for piece in re.findall(r" +|[^ -]+-?|-", text):
            last = words[-1][-1].text if words else "-"
            if piece.isspace() == last.isspace() and not last.endswith("-"):
                words[-1].append(Span(piece, style))
            else:
                words.append([Span(piece, style)])
    return words
