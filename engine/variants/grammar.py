"""Reading, completing and drawing a game's sentences, given only their classes.

Words are compared by their stems, so case, spacing, commas and plurals do not matter. A sentence ends at a
full stop, a semicolon or the end of a line, or before "and" or "then" where that is safe. It is not safe in
"if it is red, draw 1 and discard 1", whose last part would always happen; nor in "each player draws 1 and
discards 1", whose last part would be read as an order to the card's own player.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from random import Random
from typing import Any, NamedTuple

from engine.phrases import either
from engine.variants.sentence import INNER, Part, Piece, Sentence, Stems, pattern, render, stem, stems, words

MAX_DEPTH = 2
"""How many sentences may stand inside one another, besides the outermost."""
MAX_TEXT_CHARS = 1000
_MAX_QUOTED_CHARS = 160
_MAX_COMPARED_WORDS = 24
_JOINING = ("and", "then")


class VariantError(ValueError):
    """A variant that cannot be played. The message says where and why, for its author."""


class UnknownSentence(VariantError):
    """Words that fit none of a game's sentences."""


class Completion(NamedTuple):
    text: str
    """The sentence so far, as it is written."""
    whole: bool


class Grammar:
    def __init__(self, *kinds: type[Sentence], limits: Mapping[str, str] | None = None) -> None:
        """`limits` answers common wishes that no sentence grants, for which the nearest would mislead.

        Each key is a regular expression, which is sought in the words of an unknown sentence.
        """
        self.kinds = kinds
        self._limits = limits or {}

    def patterns(self) -> list[str]:
        return [pattern(kind) for kind in self.kinds]

    def reference(self) -> list[str]:
        """The patterns, and then what may fill each of their gaps."""
        gaps: dict[str, str] = {}
        slots = [slot for kind in self.kinds for field, slot in kind.parts() if field and slot is not INNER]
        for slot in sorted(slots, key=lambda slot: not slot.label.isupper()):
            # Slots that share a word in capitals, as in "a KIND card" and "KIND", have the same values.
            for word in filter(str.isupper, slot.label.split()):
                gaps.setdefault(word, either([slot.write(value) for value in slot.values]))
        return [*self.patterns(), "", *(f"{word}: {values}" for word, values in gaps.items())]

    def read(self, text: str, *, advise: bool = True) -> tuple[Sentence, ...]:
        """All the sentences of a text. Raises VariantError. `advise` adds the nearest cure, which is slow."""
        if len(text) > MAX_TEXT_CHARS:
            raise VariantError(f"The text is longer than {MAX_TEXT_CHARS} characters.")
        said: list[str] = []
        clauses: dict[int, str] = {}  # By the number of words before each.
        for clause in re.split(r"[.;!\n]", text):
            if found := words(clause):
                clauses[len(said)] = clause.strip()
                said += map(stem, found)
        typed, at, sentences = tuple(said), 0, []
        while at < len(typed):
            start = next((place for place in range(at, len(typed)) if typed[place] not in _JOINING), at)
            readings = [(end, sentence) for sentence, end in self._sentences(typed, start, 0)]
            joined = [(end, it) for end, it in readings if end < len(typed) and typed[end] in _JOINING]
            whole = [(end, it) for end, it in readings if end in clauses or end == len(typed)]
            whole += [(end, it) for end, it in joined if _may_be_joined(it)]
            if not whole:
                begun = max(place for place in clauses if place <= start)
                clause = _at_fault(text, clauses[begun], start - begun)
                told = f"{quoted(clause)} is not a known sentence."
                if joined:
                    first = max(joined, key=lambda reading: reading[0])[1]
                    raise UnknownSentence(f"{told} Write '{first}' and then a whole sentence of its own.")
                raise UnknownSentence(f"{told} {self._advice(clause)}" if advise else told)
            at, sentence = max(whole, key=lambda reading: (reading[0], not _fault(reading[1])))
            if fault := _fault(sentence):
                raise VariantError(f"'{sentence}' cannot work. {fault}")
            sentences.append(sentence)
        return tuple(sentences)

    def nearest(self, text: str) -> Sentence:
        """The sentence that the fewest changes of words would make of a text."""
        from engine.variants.nearest import ranked

        found = ranked(self.kinds, stems(text)[:_MAX_COMPARED_WORDS])
        return next(sound for sentence in found if (sound := _mended(sentence, text)))

    def complete(self, text: str) -> list[Completion]:
        """The ways in which one half-typed sentence can go on, each as far as the next choice."""
        typed = words(text)
        found: dict[Completion, None] = {}
        for kind in self.kinds:
            for pieces, whole in self._drafts(kind.parts(), typed, 0):
                draft = render(pieces, "." if whole else "")
                if not whole or self._reads(draft):
                    found[Completion(draft, whole)] = None
        return list(found)

    def draw(self, rng: Random, depth: int = 0) -> Sentence:
        """A random sentence that makes sense."""
        while True:
            kind = rng.choice(self._kinds_at(depth))
            values = {
                field: self.draw(rng, depth + 1) if slot is INNER else rng.choice(list(slot.values))
                for field, slot in kind.parts()
                if field
            }
            if not (sentence := kind(**values)).fault():
                return sentence

    def _advice(self, clause: str) -> str:
        """The nearest sentence, and the typed words that it lacks, since it may mean something else."""
        for wish, answer in self._limits.items():
            if re.search(wish, " ".join(words(clause))):
                return answer
        nearest = str(self.nearest(clause))
        kept = {*stems(nearest), "1", "the"}
        lost = [quoted(word) for word in dict.fromkeys(words(clause)) if stem(word) not in kept]
        return f"The nearest is '{nearest}'" + (f" It has no {either(lost)}." if 0 < len(lost) <= 4 else "")

    def _kinds_at(self, depth: int) -> list[type[Sentence]]:
        kinds = [kind for kind in self.kinds if kind.NESTS or not depth]
        return [kind for kind in kinds if depth < MAX_DEPTH or kind.parts()[-1].slot is not INNER]

    def _sentences(self, typed: Stems, at: int, depth: int) -> Iterator[tuple[Sentence, int]]:
        """Each sentence that begins at a word, and where it ends."""
        for kind in self._kinds_at(depth):
            for form in (kind.FORM, *kind.ALSO):
                for values, end in self._values(kind.parts(form), typed, at, depth):
                    yield kind(**values), end

    def _values(
        self, form: Sequence[Part], typed: Stems, at: int, depth: int
    ) -> Iterator[tuple[dict[str, Any], int]]:
        if not form:
            yield {}, at
            return
        field, slot = form[0]
        fits = [
            (value, at + len(it)) for it, value in slot.spellings.items() if typed[at : at + len(it)] == it
        ]
        for value, after in self._sentences(typed, at, depth + 1) if slot is INNER else fits:
            for values, end in self._values(form[1:], typed, after, depth):
                yield ({field: value, **values} if field else values), end

    def _drafts(
        self, form: Sequence[Part], typed: list[str], depth: int
    ) -> Iterator[tuple[list[Piece], bool]]:
        """Beginnings of a form that cover the typed words and go one step further; and if each is whole."""
        if not form:
            if not typed:
                yield [], True
            return
        slot, rest = form[0].slot, form[1:]
        if slot is INNER:
            for kind in self._kinds_at(depth + 1):
                yield from self._drafts(kind.parts(), typed, depth + 1)
        for value, spellings in slot.values.items():
            for spelling in map(words, spellings):
                if list(map(stem, typed[: len(spelling)])) == list(map(stem, spelling)):
                    for pieces, whole in self._drafts(rest, typed[len(spelling) :], depth):
                        yield [Piece(slot, value), *pieces], whole
                elif _begins(spelling, typed):
                    fixed = [Piece(rest[0].slot, None)] if rest and not rest[0].field else []
                    yield [Piece(slot, value), *fixed], len(rest) == len(fixed)

    def _reads(self, text: str) -> bool:
        typed = stems(text)
        return any(end == len(typed) and not _fault(it) for it, end in self._sentences(typed, 0, 0))


def _at_fault(text: str, clause: str, words_read: int) -> str:
    # A sentence may have been wrapped over several lines, so quote it up to its full stop.
    whole = next(part for part in re.split(r"[.;!]", text) if clause in part)
    if "." in text:
        clause = whole[whole.index(clause) :]
    return " ".join(words(clause)[words_read:]) if words_read else clause


def quoted(text: str) -> str:
    """Someone's words in a message: short, on one line, and with nothing that a terminal would act on."""
    line = " ".join(text[: 2 * _MAX_QUOTED_CHARS].split())
    shown = "".join(letter if letter.isprintable() else "?" for letter in line[:_MAX_QUOTED_CHARS])
    return f"'{shown}{'...' if len(line) > _MAX_QUOTED_CHARS else ''}'"


def _may_be_joined(sentence: Sentence) -> bool:
    return sentence.parts()[-1].slot is not INNER and not {"player", "if"} & {*words(str(sentence))}


def _fault(sentence: Sentence) -> str | None:
    inner = (_fault(value) for value in vars(sentence).values() if isinstance(value, Sentence))
    return sentence.fault() or next(inner, None)


def _mended(sentence: Sentence, text: str) -> Sentence | None:
    """The sentence if it makes sense. Otherwise the one most like the text that differs in one slot."""
    if not _fault(sentence):
        return sentence
    others = (
        replace(sentence, **{field: value})
        for field, slot in sentence.parts()
        if field
        for value in slot.values
    )
    sound = (other for other in others if not _fault(other))
    return max(sound, key=lambda it: SequenceMatcher(None, words(str(it)), words(text)).ratio(), default=None)


def _begins(spelling: list[str], typed: list[str]) -> bool:
    """Whether the typed words begin a spelling. The last of them may be unfinished."""
    if not typed or len(typed) > len(spelling):
        return not typed
    *done, last = typed
    word = spelling[len(done)]
    agree = list(map(stem, done)) == list(map(stem, spelling[: len(done)]))
    return agree and (word.startswith(last) or stem(word) == stem(last))
