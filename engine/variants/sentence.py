"""What a sentence of a variant is: a written form, and slots with small vocabularies.

    @dataclass(frozen=True)
    class Draw(Sentence):
        FORM = "Draw {count} card(s)."
        count: Count

Signed logs hold sentences as they are written here. So a released `FORM`, and the first spelling of each
value of a slot, must never change. More sentences, values and other spellings may be added.
"""

import re
import textwrap
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from string import Formatter
from typing import Annotated, Any, ClassVar, NamedTuple, get_type_hints

from engine.cards import plain_spelling

Stems = tuple[str, ...]
"""Words as they are compared."""

_NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_DIGITS = {"a": "1", "an": "1", **{word: str(number) for number, word in enumerate(_NUMBER_WORDS)}}


def words(text: str) -> list[str]:
    """The words of a text, in lower case and without punctuation. A minus sign stays with its number."""
    return re.findall(r"(?<!\w)-\d+|\w+", re.sub(r"['`\u2018\u2019]|\(e?s\)", "", plain_spelling(text)))


def stem(word: str) -> str:
    """Makes "cards" equal to "card", and "two" to "2". Short words keep their "s", for the sake of "10s"."""
    word = word.removesuffix("s") if len(word) > 3 else word
    return _DIGITS.get(word, word)


def stems(text: str) -> Stems:
    return tuple(map(stem, words(text)))


class Slot:
    """A gap in a sentence, and the values that may fill it."""

    def __init__(self, label: str, values: Mapping[Any, str | Sequence[str]], counts: bool = False) -> None:
        """Each value has its spellings. The first is the one that is written, and may be empty.

        `label` stands for the slot in a pattern, as N does. If it `counts`, a later "(s)" agrees with it.
        """
        self.label = label
        self.counts = counts
        self.values = {value: (it,) if isinstance(it, str) else tuple(it) for value, it in values.items()}

    @cached_property
    def spellings(self) -> dict[Stems, Any]:
        return {stems(spelling): value for value, spellings in self.values.items() for spelling in spellings}

    def read(self, text: str) -> Any:
        """The value that the whole text spells. Raises KeyError if there is none."""
        return self.spellings[stems(text)]

    def write(self, value: Hashable) -> str:
        return self.values[value][0]


@dataclass(frozen=True)
class Sentence:
    """Each field of a subclass is annotated with its `Slot`, and named in its `FORM`."""

    FORM: ClassVar[str]
    ALSO: ClassVar[tuple[str, ...]] = ()
    """Other forms that are read as this one. They may leave out fields that have a default."""
    NESTS: ClassVar[bool] = True
    """Whether it may stand inside another sentence."""

    def fault(self) -> str | None:
        """Why these values make no sense together, if they do not."""
        return None

    def __str__(self) -> str:
        return render(self._pieces())

    @classmethod
    @cache
    def parts(cls, form: str = "") -> tuple["Part", ...]:
        """The fixed words and the slots of `FORM`, or of another of its forms."""
        hints = get_type_hints(cls, include_extras=True)
        found = []
        for fixed, field, _, _ in Formatter().parse((form or cls.FORM).removesuffix(".")):
            if fixed:
                found.append(Part(None, Slot(fixed, {None: fixed})))
            if field:
                found.append(Part(field, hints[field].__metadata__[0]))
        return tuple(found)

    def _pieces(self) -> list["Piece"]:
        pieces = []
        for field, slot in self.parts():
            value = getattr(self, field) if field else None
            pieces += value._pieces() if isinstance(value, Sentence) else [Piece(slot, value)]
        return pieces


NUMBER = Slot("N", {number: str(number) for number in range(1, 10)}, counts=True)
INNER = Slot("SENTENCE", {})
"""Filled by another sentence. It must be the last thing in a form."""
Count = Annotated[int, NUMBER]
Inner = Annotated[Sentence, INNER]


class Part(NamedTuple):
    """A stretch of a form. Fixed words have no field, and a slot whose one value is None."""

    field: str | None
    slot: Slot


class Piece(NamedTuple):
    slot: Slot
    value: Any


def render(pieces: Iterable[Piece], end: str = ".") -> str:
    """Pieces as English: one capital to begin with, and plurals and articles that agree."""
    text, plural, inside = "", "s", False
    for slot, value in pieces:
        if slot.counts:
            plural = "" if value == 1 else "s"
        piece = slot.write(value).replace("(s)", plural).replace("(es)", plural and "es")
        # A sentence that stands inside another follows a comma, and loses its capital.
        text += piece[:1].lower() + piece[1:] if inside else piece
        inside = text.endswith(", ")
    text = re.sub(r"\ba (?=[aeiouAEIOU8])", "an ", " ".join(text.split()))
    return text[:1].upper() + text[1:] + end


def pattern(kind: type[Sentence]) -> str:
    """A form with its slots' labels, as a manual gives it: "Draw N cards."."""
    return "".join(slot.label for _, slot in kind.parts()).replace("(s)", "s") + "."


def written(sentences: Iterable[Sentence]) -> str:
    return " ".join(map(str, sentences))


def bullet(text: str) -> str:
    """An item of a list, wrapped like the pages of rules."""
    return textwrap.fill(f"- {text}", 78, subsequent_indent="  ", break_on_hyphens=False)
