"""Adding one card, or one hand's effect, to the variant that a table plays."""

from dataclasses import replace

from engine.games import GAMES, signed_form, variant_of
from engine.variants.grammar import VariantError, quoted
from engine.variants.model import MAX_TITLE_CHARS, Schema, Section, Variant
from engine.variants.names import cards_named

OWN_TITLE = "Our cards"
_ADDED = f" + {OWN_TITLE.lower()}"


def schema_of(variant: Variant) -> Schema:
    game = GAMES[variant.game]
    if (schema := game.schema()) is None:
        raise VariantError(f"{game.title} has no cards to rewrite.")
    return schema


def open_names(variant: Variant) -> list[str]:
    """The sections that can be rewritten: all but those whose every card is left out."""
    gone = set(variant.left_out)
    names = schema_of(variant).names.values
    return [name for name in names if not (cards := cards_named(name)) or not gone.issuperset(cards)]


def amended(variant: Variant, section: Section) -> Variant:
    """The variant with this section in it. Raises VariantError if a file that said so would be refused."""
    schema, name = schema_of(variant), section.name
    if name not in open_names(variant):
        raise VariantError(f"{quoted(name)} is not {schema.names.label} of this game.")
    if not section.sentences:
        raise VariantError(f"It has no {schema.key} yet. Give it a sentence.")
    # Double quotes are stripped when a file is read, so a player called `"Ann"` could otherwise sign as Ann.
    section = replace(section, by=section.by.replace('"', "'"))
    after = schema.with_section(replace(variant, title=_title_after(variant.title)), section)
    if replace(schema.section(after, name), by="") == replace(schema.section(variant, name), by=""):
        raise VariantError("That is what it does already. Change something first.")
    if variant_of(variant.game, signed_form(after)) != after:
        raise VariantError("It would not read back as it was written. Choose a simpler title.")
    return after


def _title_after(title: str) -> str:
    """The title once a card is added. It differs, so that the new variant cannot pass for the old one."""
    if not title or title == OWN_TITLE or title.endswith(_ADDED):
        return title or OWN_TITLE
    return title[: MAX_TITLE_CHARS - len(_ADDED)].rstrip() + _ADDED
