"""A card that is being invented, and what may be typed next. Both editors are built on this."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import NamedTuple

from engine.amendment import amended, open_names, schema_of
from engine.games import GAMES, too_small
from engine.variants.grammar import Grammar, VariantError
from engine.variants.model import MAX_SENTENCES, Section, Variant
from engine.variants.sentence import Sentence, stem, words
from p2p.client.model import Lobby
from p2p.progress import Progress
from p2p.text import for_parsing

MAX_SEARCH_WORDS = 3


class Offer(NamedTuple):
    """A way to go on with a sentence."""

    text: str
    whole: bool
    rest: str = ""
    """What is still to be chosen."""


@dataclass
class Draft:
    """A card being written. It outlasts its editor, so that a refusal or a new game loses no typing."""

    game: str
    name: str = ""
    title: str = ""
    """If it is empty, the card keeps the title that it has."""
    sentences: list[Sentence] = field(default_factory=list)

    def section(self, variant: Variant, by: str) -> Section:
        schema = schema_of(variant)
        title = self.title or schema.section(variant, self.name).title
        return Section(self.name, title, by, schema.arranged(tuple(self.sentences)))

    def fault(self, variant: Variant) -> str:
        """Why it cannot be proposed as it is, if it cannot."""
        return _fault(variant, self.section(variant, ""))

    def write(self, text: str, at: int) -> None:
        """Put sentences in the place of one, or after the last. Raises VariantError, and changes nothing."""
        schema = schema_of(Variant(self.game))
        sentences = [*self.sentences[:at], *schema.grammar.read(text), *self.sentences[at + 1 :]]
        if len(sentences) > MAX_SENTENCES:
            raise VariantError(f"A card has at most {MAX_SENTENCES} sentences. Remove one first.")
        if clash := schema.clash(sentences):
            raise VariantError(clash)
        self.sentences = list(schema.arranged(tuple(sentences)))

    def is_printed_as(self, card: Section) -> bool:
        return (self.name, tuple(self.sentences)) == (card.name, card.sentences)


@lru_cache(maxsize=8)
def _fault(variant: Variant, section: Section) -> str:
    try:
        amended(variant, section)
    except VariantError as error:
        return str(error)
    return ""


def names_like(variant: Variant, typed: str) -> list[str]:
    """The cards or hands whose name or title begins as typed. One that is typed in full comes first."""
    schema, text = schema_of(variant), for_parsing(typed)
    names, begun = open_names(variant), " ".join(words(text))

    def fits(name: str) -> bool:
        spellings = (*schema.names.values[name], schema.section(variant, name).title)
        return any(f" {begun}" in " " + " ".join(words(it)) for it in spellings)

    exact = []
    with suppress(KeyError):
        exact = [schema.names.read(text)]
    return [name for name in dict.fromkeys([*exact, *filter(fits, names)]) if name in names]


@lru_cache(maxsize=64)
def offers(grammar: Grammar, typed: str) -> list[Offer]:
    """How a half-typed sentence can go on. Each offer leads to a sound sentence.

    Words that continue no sentence are searched for, so "river" is enough for "the River". A space at the end
    says that the last choice has been made. Without one, that choice is itself the first offer.
    """
    text = for_parsing(typed).strip()
    said, is_chosen = words(text), typed.endswith(" ")
    if not said:
        return _openings(grammar)
    found = _as_written(grammar, text)
    if not is_chosen:
        found += (it for it in _after(grammar, " ".join(said[:-1])) if words(it.text) == said)
    for kept in range(len(said), max(0, len(said) - MAX_SEARCH_WORDS - 1), -1):
        fitting = [it for it in _after(grammar, " ".join(said[:kept])) if _has(it.text, said[kept:], kept)]
        # List last the offers that match only by another spelling, as "y" matches "your opponent".
        found += sorted(fitting, key=lambda it: not _has(it.text, said[-1:], kept - 1))
        if found:
            break
    if not (found and is_chosen):
        found += (it for it in _openings(grammar) if _has(it.text + it.rest, said, 0))
    return [it for it in dict.fromkeys(found) if it.whole or not is_chosen or words(it.text) != said]


def nearest(grammar: Grammar, typed: str) -> str:
    """The closest sentence to words that have no offer. It can take a second, so do not call it per key."""
    return str(grammar.nearest(for_parsing(typed)))


def playtest(lobby: Lobby, card: Section, progress: Progress) -> list[str]:
    """A few seconds of bots' games with and without a card, at a table of this size."""
    from cli.present.playtesting import try_change  # It is slow to import.

    before = lobby.settings.variant
    players = max(GAMES[before.game].min_players, sum(it.connected for it in lobby.members))
    try:
        after = amended(before, card)
    except VariantError as error:
        return [str(error)]
    reason = too_small(after, players)
    return [reason] if reason else try_change(before, after, card.name, players, progress)


@cache
def _openings(grammar: Grammar) -> list[Offer]:
    """The offers for an empty line: one for each kind of sentence, then the same for other players."""
    ranked = []
    for kind in grammar.kinds:
        parts = kind.parts()
        rest = "".join(it.slot.label for it in parts[2 if parts[0].field else 1 :]).replace("(s)", "s")
        for rank, (text, whole) in enumerate(Grammar(kind).complete("")):
            ranked.append((rank, Offer(text, whole, "" if whole else f" {rest.strip()}.")))
    return [offer for _, offer in sorted(ranked, key=lambda it: it[0])]


@lru_cache(maxsize=64)
def _after(grammar: Grammar, text: str) -> list[Offer]:
    if not text:
        return _openings(grammar)
    openings = {it.text: it for it in reversed(_openings(grammar))}
    return [openings.get(it.text, Offer(*it, "" if it.whole else " …")) for it in grammar.complete(text)]


def _as_written(grammar: Grammar, text: str) -> list[Offer]:
    """Offer the text itself if it is complete, and after a full stop, its one-choice variations too."""
    try:
        sentences = grammar.read(text, advise=False)
    except VariantError:
        return []
    found = [" ".join(map(str, sentences))]
    if text.endswith(".") and len(sentences) == 1:
        slots = (it for it in sentences[0].parts() if it.field)
        near = (replace(sentences[0], **{str(name): it}) for name, slot in slots for it in slot.values)
        found += (str(it) for it in near if not it.fault())
    return [Offer(it, True) for it in found]


def _has(text: str, sought: list[str], after: int) -> bool:
    """Whether each sought word begins some word of the text, ignoring the text's first `after` words."""
    rest = words(text)[after:]
    return all(any(it.startswith(word) or stem(it) == stem(word) for it in rest) for word in sought)
