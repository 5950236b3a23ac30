"""A variant as a value, and what a game declares so that it can have variants.

A `Variant` holds only what differs from the standard game. The game's `Schema` supplies the rest, and its
`checked` gives the one form that all equal variants share.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

from engine.cards import ALL_CARDS, Cards, without
from engine.variants.grammar import Grammar, VariantError, quoted
from engine.variants.sentence import Sentence, Slot

MAX_TITLE_CHARS = 40
MAX_AUTHOR_CHARS = 40
MAX_SENTENCES = 4

_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u206f\ud800-\udfff\ufeff\ufff9-\ufffb]")
"""What a terminal would act on. It is a fixed list, so that every Python accepts the same titles."""


@dataclass(frozen=True)
class Section:
    """What a rank, a card or a hand is called, and what it does. An empty field stays as it would be."""

    name: str
    title: str = ""
    by: str = ""
    sentences: tuple[Sentence, ...] = ()


@dataclass(frozen=True)
class Variant:
    game: str
    house_rules: tuple[str, ...] = ()
    title: str = ""
    by: str = ""
    settings: tuple[tuple[str, int], ...] = ()
    left_out: Cards = ()
    sections: tuple[Section, ...] = ()
    best_for: tuple[int, ...] = ()
    """The least and the most players that its author advises, if they do. It binds nobody."""

    @property
    def rewritten(self) -> bool:
        """Whether it is more than a choice of house rules, if only by a title."""
        return self != Variant(self.game, self.house_rules)

    @property
    def changes_play(self) -> bool:
        """Whether it plays differently from the standard game with the same house rules."""
        return bool(self.settings or self.left_out or any(section.sentences for section in self.sections))

    @property
    def label(self) -> str | None:
        """What to call it; None for the standard game, with or without house rules."""
        return self.title or ("Untitled variant" if self.rewritten else None)

    @property
    def best_for_in_words(self) -> str:
        return " to ".join(map(str, dict.fromkeys(self.best_for)))

    def suits(self, players: int) -> bool:
        return bool(self.best_for) and self.best_for[0] <= players <= self.best_for[1]

    @property
    def deck(self) -> Cards:
        return without(ALL_CARDS, self.left_out)


class Setting(NamedTuple):
    """A number that a variant may set."""

    name: str
    standard: int
    low: int
    high: int
    meaning: str

    def of(self, variant: Variant) -> int:
        return dict(variant.settings).get(self.name, self.standard)


class Schema:
    """What the variants of one game may say. Each game has a subclass."""

    grammar: ClassVar[Grammar]
    settings: ClassVar[tuple[Setting, ...]]
    names: ClassVar[Slot]
    """The names of the sections, in the order in which they are written. Its label says what they name."""
    standard: ClassVar[tuple[Section, ...]]
    """The designers' sections. Every name has one, or has a parent that has one."""
    parents: ClassVar[Mapping[str, str]] = {}
    """The section that supplies what another does not say, as a rank does for its cards."""
    key: ClassVar[str]
    """What a section's sentences are called in a file: `action` or `effect`."""
    titled: ClassVar[bool] = True
    """Whether sections have titles."""

    def cards_needed(self, variant: Variant, players: int) -> int:
        """The smallest deck with which so many can begin."""
        raise NotImplementedError

    def arranged(self, sentences: tuple[Sentence, ...]) -> tuple[Sentence, ...]:
        """A section's sentences in the order in which they are carried out."""
        return sentences

    def clash(self, sentences: Sequence[Sentence]) -> str | None:
        """Why these sentences cannot share a section, if they cannot."""
        return None

    def fault(self, variant: Variant) -> str | None:
        """Why no table could play a variant whose parts are each in order, if none could."""
        return None

    def section(self, variant: Variant, name: str) -> Section:
        """A section as it is played, with nothing left to look up."""
        own = next((section for section in variant.sections if section.name == name), Section(name))
        base = self._inherited(variant, name)
        by = own.by or ("" if own.sentences else base.by)
        return Section(name, own.title or base.title, by, own.sentences or base.sentences)

    def with_section(self, variant: Variant, section: Section) -> Variant:
        """The variant with one section added or replaced. Raises VariantError."""
        others = [other for other in variant.sections if other.name != section.name]
        return self.checked(replace(variant, sections=(*others, section)))

    def checked(self, variant: Variant) -> Variant:
        """The variant in order, less what it only repeats of the standard game. Raises VariantError."""
        made = replace(
            variant,
            house_rules=tuple(sorted(set(variant.house_rules))),
            title=_text(variant.title, "[variant] title", MAX_TITLE_CHARS),
            by=_text(variant.by, "[variant] by", MAX_AUTHOR_CHARS),
            settings=tuple(changed for setting in self.settings if (changed := _setting(setting, variant))),
            left_out=tuple(sorted(set(variant.left_out))),
            sections=(),
        )
        given = {section.name: section for section in variant.sections}
        for name in self.names.values:  # Parents come first, so each section is compared with a settled one.
            if name in given and (section := self._changes(made, given[name])) != Section(name):
                made = replace(made, sections=(*made.sections, section))
        if fault := self.fault(made):
            raise VariantError(f"[variant] {fault}")
        return made

    def too_small(self, variant: Variant, players: int) -> str | None:
        """Why the deck will not do for so many players, if it will not."""
        needed, size = self.cards_needed(variant, players), len(variant.deck)
        if needed <= size:
            return None
        cure = "Leave out fewer cards, or lower" if variant.left_out else "Lower"
        return (
            f"The deck is too small for {players} players: it has {size} cards, and they need {needed}. "
            f"{cure} the starting hand."
        )

    def _inherited(self, variant: Variant, name: str) -> Section:
        if name in self.parents:
            return self.section(variant, self.parents[name])
        return next(section for section in self.standard if section.name == name)

    def _changes(self, variant: Variant, section: Section) -> Section:
        where, base = f"[{section.name}]", self._inherited(variant, section.name)
        title = _text(section.title, f"{where} title", MAX_TITLE_CHARS)
        by = _text(section.by, f"{where} by", MAX_AUTHOR_CHARS)
        if (count := len(section.sentences)) > MAX_SENTENCES:
            raise VariantError(f"{where} {self.key}: It has {count} sentences. The most is {MAX_SENTENCES}.")
        if clash := self.clash(section.sentences):
            raise VariantError(f"{where} {self.key}: {clash}")
        title = title if self.titled and title != base.title else ""
        sentences = self.arranged(section.sentences)
        sentences = () if sentences == base.sentences else sentences
        return Section(section.name, title, by if title or sentences else "", sentences)


def _setting(setting: Setting, variant: Variant) -> tuple[str, int] | None:
    value = setting.of(variant)
    if not setting.low <= value <= setting.high:
        raise VariantError(f"[variant] {setting.name}: {value} is not from {setting.low} to {setting.high}.")
    return None if value == setting.standard else (setting.name, value)


def _text(text: str, where: str, limit: int) -> str:
    line = " ".join(re.sub(r'^\s*"([^"]*)"\s*$', r"\1", text).split())  # Many put a value in quotes.
    if len(line) > limit:
        raise VariantError(f"{where}: {quoted(line)} has {len(line)} characters. The most is {limit}.")
    if _NOT_TEXT.search(line):
        raise VariantError(f"{where}: {quoted(line)} holds a control character.")
    return line
