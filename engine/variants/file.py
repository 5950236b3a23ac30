"""A variant as text: the file that people write, and the one canonical form of it that players sign."""

import configparser
import io
import re
import textwrap
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from itertools import islice
from typing import Protocol

from engine.cards import ALL_CARDS, SUIT_NAMES, Cards, suit
from engine.phrases import either
from engine.variants.grammar import MAX_TEXT_CHARS, UnknownSentence, VariantError, quoted
from engine.variants.model import Schema, Section, Variant
from engine.variants.names import RANK_NAMES, RANKS_AND_CARDS, cards_named, names_of
from engine.variants.sentence import stems, words, written

MAX_FILE_CHARS = 128 * 1024
MAX_CANONICAL_BYTES = 48 * 1024
"""Enough for 54 cards that each have a title, an author and four sentences."""
MAX_FAULTS_TOLD = 5
HEADER = "[variant]"

_COMMON_KEYS = ("game", "title", "by", "best for", "house rules", "leave out")
_SYNONYMS = {"name": "title", "author": "by", "house rule": "house rules", "reshuffle": "reshuffles"}
_Fields = dict[str, str]


class Game(Protocol):
    """As much of a `GameSpec` as a file needs."""

    name: str
    title: str
    min_players: int
    max_players: int
    house_rules: Mapping[str, str]

    def schema(self) -> Schema | None: ...


def read(text: str, games: Mapping[str, Game], *, advise: bool = True) -> Variant:
    """The variant in a file's text. Raises VariantError, also if its deck is too small for any table."""
    sections = _sections(text)
    heads = [name for name in sections if stems(name) == ("variant",)]
    if not heads:
        raise VariantError(
            f"The file has no {HEADER} section. Begin it with {HEADER}, and a line 'game = ...'."
        )
    if len(heads) > 1:
        raise VariantError(f"{HEADER} comes twice.")
    head = sections.pop(heads[0])
    game, schema = _game(head, games)
    _known_keys(HEADER, head, _head_keys(schema))
    variant = Variant(
        game.name,
        _house_rules(head.get("house rules", ""), game),
        _line(HEADER, head, "title"),
        _line(HEADER, head, "by"),
        tuple((it.name, _number(it.name, head[it.name])) for it in schema.settings if it.name in head),
        _left_out(head.get("leave out", "")),
        tuple(_read_sections(sections, game, schema, advise)),
        _best_for(head.get("best for", ""), game),
    )
    variant = schema.checked(variant)
    if reason := schema.too_small(variant, game.min_players):
        raise VariantError(f"{HEADER} {reason}")
    if (size := len(canonical(variant, schema).encode())) > MAX_CANONICAL_BYTES:
        raise VariantError(f"The variant takes {size} bytes to send. The most is {MAX_CANONICAL_BYTES}.")
    return variant


def canonical(variant: Variant, schema: Schema) -> str:
    """What differs from the standard game, and nothing else. protocol.md fixes this form for ever."""
    lines = [HEADER, *_entries({**_head(variant), **{name: str(it) for name, it in variant.settings}})]
    for section in variant.sections:
        fields = {"title": section.title, "by": section.by, schema.key: written(section.sentences)}
        lines += [f"[{section.name}]", *_entries(fields)]
    return "\n".join(lines)


def whole(variant: Variant, schema: Schema) -> str:
    """A file to edit, which also says all that the variant leaves as it was."""
    lines = [HEADER, *(f"{key} = {value}".rstrip() for key, value in _head(variant).items())]
    for setting in schema.settings:
        lines += textwrap.wrap(setting.meaning, 100, initial_indent="# ", subsequent_indent="# ")
        lines.append(f"{setting.name} = {setting.of(variant)}")
    changed = {section.name: section for section in variant.sections}
    for name in schema.names.values:
        # A card's own section says only what it changes, so that it follows later edits to its rank's.
        if section := changed.get(name) if name in schema.parents else schema.section(variant, name):
            sentences = f"\n{' ' * len(schema.key)}   ".join(map(str, section.sentences))
            fields = {"title": section.title, "by": section.by, schema.key: sentences}
            lines += ["", f"[{name}]", *_entries(fields)]
    return "\n".join(lines) + "\n"


def _head(variant: Variant) -> _Fields:
    return {
        "game": variant.game,
        "title": variant.title,
        "by": variant.by,
        "best for": variant.best_for_in_words,
        "house rules": ", ".join(variant.house_rules),
        "leave out": ", ".join(names_of(variant.left_out)),
    }


def _entries(fields: _Fields) -> list[str]:
    return [f"{key} = {value}" for key, value in fields.items() if value]


class _Parser(configparser.ConfigParser):
    SECTCRE = re.compile(r"\[(?P<header>[^]]+)\]\s*(?:[#;].*)?$")
    """The usual pattern would silently drop whatever follows a section's name on its line."""

    def optionxform(self, optionstr: str) -> str:
        key = " ".join(re.sub("[-_]", " ", optionstr).lower().split())
        return _SYNONYMS.get(key, key)


def _sections(text: str) -> dict[str, _Fields]:
    if len(text) > MAX_FILE_CHARS:
        raise VariantError(f"The file is longer than {MAX_FILE_CHARS} characters.")
    # No section can be called by a line break, so [DEFAULT] has no special meaning.
    parser, lines = _Parser(interpolation=None, default_section="\n"), list(io.StringIO(text, newline=None))
    try:
        parser.read_file(lines)
    except configparser.DuplicateSectionError as error:
        raise VariantError(f"Line {error.lineno}: the section {quoted(error.section)} comes twice.") from None
    except configparser.DuplicateOptionError as error:
        twice = f"{quoted(error.option)} comes twice in the section {quoted(error.section)}"
        raise VariantError(f"Line {error.lineno}: {twice}. Is a [heading] missing above it?") from None
    except configparser.MissingSectionHeaderError as error:
        raise VariantError(
            f"Line {error.lineno}: {quoted(error.line)} comes before any section. "
            f"Begin the file with {HEADER}, and begin a comment with #."
        ) from None
    except configparser.ParsingError as error:
        number = error.errors[0][0]
        raise VariantError(
            f"Line {number}: {quoted(lines[number - 1])} is neither a [heading] nor 'name = value'. "
            "If it continues the line above, put spaces before it."
        ) from None
    sections = {name: dict(parser[name]) for name in parser.sections()}
    for name, fields in sections.items():
        for key, value in fields.items():
            if found := re.search(r"\n(\[.*|[\w ]+=.*)", value):
                raise VariantError(
                    f"{quoted(found[1])} is read as part of {quoted(key)} in the section {quoted(name)}. "
                    "Remove the spaces before that line."
                )
    return sections


def _game(head: _Fields, games: Mapping[str, Game]) -> tuple[Game, Schema]:
    typed = _uncommented(head.get("game", ""), "#;")
    for game in games.values():
        if words(typed) in (words(game.name), words(game.title)) and (schema := game.schema()):
            return game, schema
    cure = either([f"'game = {name}'" for name, game in games.items() if game.schema()])
    fault = f"game: {quoted(typed)} is not a game that has variants" if typed else "does not name its game"
    raise VariantError(f"{HEADER} {fault}. Write {cure}.")


def _read_sections(
    sections: Mapping[str, _Fields], game: Game, schema: Schema, advise: bool
) -> list[Section]:
    """With `advise`, several faults are told together, a line each."""
    found: dict[str, Section] = {}
    faults: list[VariantError] = []
    for typed, fields in sections.items():
        try:
            if (name := _section_name(typed, schema)) in found:
                raise VariantError(f"[{name}] comes twice, the second time as {quoted(typed)}.")
        except VariantError as error:
            faults.append(error)
        else:
            try:
                found[name] = _read_section(name, fields, schema)
            except VariantError as error:
                unknown = _unknown_sentences(name, fields, schema) if advise else ()
                advised = list(islice(unknown, MAX_FAULTS_TOLD - len(faults)))
                faults += advised if advised and isinstance(error, UnknownSentence) else [error, *advised]
        if len(faults) >= (MAX_FAULTS_TOLD if advise else 1):
            break
    if faults:
        lines = list(map(str, faults[:MAX_FAULTS_TOLD]))
        if advise and any(isinstance(fault, UnknownSentence) for fault in faults):
            lines.append(f"For all the sentences, run: dealerless variant {game.name} --sentences")
        raise VariantError("\n".join(lines))
    return list(found.values())


def _unknown_sentences(name: str, fields: _Fields, schema: Schema) -> Iterator[UnknownSentence]:
    """Each is read by itself, so that one mistake does not hide the next."""
    text = _uncommented(fields.get(schema.key, ""))
    for part in re.findall(r"[^.]+\.?", text) if len(text) <= MAX_TEXT_CHARS else ():
        try:
            schema.grammar.read(part)
        except VariantError as error:
            if isinstance(error, UnknownSentence):
                yield UnknownSentence(f"[{name}] {schema.key}: {error}")


def _section_name(typed: str, schema: Schema) -> str:
    try:
        return str(schema.names.read(typed))
    except KeyError:
        spellings = {it.lower(): name for name, spelled in schema.names.values.items() for it in spelled}
        near = get_close_matches(typed.lower()[:40], spellings, 1, 0)[0]
        fault = f"The section [{quoted(typed)[1:-1]}] is not {schema.names.label}."
        raise VariantError(f"{fault} The nearest is [{spellings[near]}].") from None


def _read_section(name: str, fields: _Fields, schema: Schema) -> Section:
    where = f"[{name}]"
    if misplaced := [key for key in fields if key in _head_keys(schema) and key not in ("title", "by")]:
        raise VariantError(f"{where} {misplaced[0]}: Move this line up, to the section {HEADER}.")
    _known_keys(where, fields, [schema.key, "title", "by"] if schema.titled else [schema.key, "by"])
    try:
        sentences = schema.grammar.read(_uncommented(fields.get(schema.key, "")), advise=False)
    except VariantError as error:
        raise type(error)(f"{where} {schema.key}: {error}") from None
    if schema.key in fields and not sentences:
        raise VariantError(
            f"{where} {schema.key}: It is empty. Write 'Nothing happens.', or remove the line."
        )
    return Section(name, _line(where, fields, "title"), _line(where, fields, "by"), sentences)


def _head_keys(schema: Schema) -> list[str]:
    return [*_COMMON_KEYS, *(setting.name for setting in schema.settings)]


def _known_keys(where: str, fields: _Fields, keys: Collection[str]) -> None:
    for key in fields:
        if key not in keys:
            near = get_close_matches(key[:40], keys, 1)
            cure = f"Did you mean '{near[0]}'?" if near else f"Write {either([f'{it!r}' for it in keys])}."
            if key.count(" ") > 1:
                cure += " If the line continues the one above, put spaces before it."
            raise VariantError(f"{where} {quoted(key)} cannot be set here. {cure}")


def _line(where: str, fields: _Fields, key: str) -> str:
    first, _, rest = fields.get(key, "").strip().partition("\n")
    if rest:
        raise VariantError(
            f"{where} {key}: {quoted(rest)} would be part of it. Remove the spaces before that line."
        )
    return first


def _uncommented(value: str, marks: str = "#") -> str:
    """configparser could do this for every value, but a title may hold a #, and a list a semicolon."""
    return re.sub(rf"(?m)(?<!\S)[{marks}].*", "", value).strip()


def _items(value: str) -> list[str]:
    items = (item.strip() for item in re.split(r"(?i)[,;\n]|\band\b", _uncommented(value)))
    return [item for item in items if item and words(item) not in (["none"], ["nothing"])]


def _number(key: str, value: str) -> int:
    typed = _uncommented(value, "#;")
    found = re.fullmatch(r"(-?\d{1,9})( card| time)?", " ".join(stems(typed)))
    if not found:
        raise VariantError(f"{HEADER} {key}: {quoted(typed)} is not a whole number. Write one in digits.")
    return int(found[1])


def _best_for(value: str, game: Game) -> tuple[int, ...]:
    if not (typed := _uncommented(value, "#;")):
        return ()
    found = re.fullmatch(r"(\d)(?:(?: to| or| and)? (\d))?(?: player)?", " ".join(stems(typed)))
    if found and game.min_players <= int(found[1]) <= int(found[2] or found[1]) <= game.max_players:
        return int(found[1]), int(found[2] or found[1])
    raise VariantError(
        f"{HEADER} best for: {quoted(typed)} is not a number of players that {game.title} takes. "
        f"Write one number, or a range within '{game.min_players} to {game.max_players}'."
    )


def _house_rules(value: str, game: Game) -> tuple[str, ...]:
    known, rules = {stems(rule): rule for rule in game.house_rules}, []
    for item in _items(value):
        for typed in [item] if stems(item) in known else item.split():
            if stems(typed) not in known:
                raise VariantError(
                    f"{HEADER} house rules: {game.title} has no house rule {quoted(item)}. "
                    f"Write {either(list(game.house_rules))}."
                )
            rules.append(known[stems(typed)])
    return tuple(rules)


def _left_out(value: str) -> Cards:
    if not value:  # Most variants leave nothing out, and the table of spellings is slow to make.
        return ()
    named = {spelling: cards_named(name) for spelling, name in RANKS_AND_CARDS.spellings.items()}
    for number, name in enumerate(SUIT_NAMES):
        named[stems(name)] = tuple(card for card in ALL_CARDS if suit(card) == number)
    cards: list[int] = []
    for item in _items(re.sub(r"(?i)\b(the|all)\b", "", value)):
        if ranks := _run_of_ranks(item):
            cards += [card for name in ranks for card in cards_named(name)]
            continue
        # Spaces may part short names, as in "2 3 Qh"; but "2 jokers" does not mean the twos.
        short = max(map(len, item.split())) <= 3
        for typed in item.split() if short and stems(item) not in named else [item]:
            if stems(typed) not in named:
                raise VariantError(
                    f"{HEADER} leave out: {quoted(item)} is not a rank, a suit or a card. "
                    "Write a list such as '2 to 4, Qh, black joker'."
                )
            cards += named[stems(typed)]
    return tuple(cards)


def _run_of_ranks(item: str) -> tuple[str, ...]:
    """The ranks in "2 to 5" or "2-5". It is empty for anything else."""
    ends = [RANKS_AND_CARDS.spellings.get(stems(end)) for end in re.split(r"(?i)[-\u2013]| to ", item)]
    places = [RANK_NAMES.index(end) for end in ends if end in RANK_NAMES]
    return RANK_NAMES[places[0] : places[1] + 1] if len(places) == len(ends) == 2 else ()
