"""How a variant differs from the standard game, in words. Every screen and page that says so starts here."""

from typing import NamedTuple

from engine.games import GAMES
from engine.phrases import in_quotes, listed
from engine.variants.model import Variant
from engine.variants.names import names_of
from engine.variants.sentence import written


class Change(NamedTuple):
    """One rule of a table. Its title and author are anyone's text, and must be shown as text."""

    name: str
    """What is changed: a setting, a house rule, or a section of the file, such as `K` or `flush`."""
    text: str
    title: str = ""
    by: str = ""

    @property
    def heading(self) -> str:
        """The quotation marks keep a title from passing for a rule."""
        title, by = in_quotes(self.title), in_quotes(self.by)
        return " ".join(filter(None, (self.name, title, by and f"by {by}")))

    def __str__(self) -> str:
        return f"{self.heading}: {self.text}"


def summary(variant: Variant) -> str:
    """A few words that can stay in sight: "variant Kinder Kings". Empty for the standard game."""
    if variant.rewritten:
        return f"variant {variant.title}" if variant.title else "an untitled variant"
    rules = variant.house_rules
    return f"house {'rules' if len(rules) > 1 else 'rule'} {listed(rules)}" if rules else ""


def full_title(variant: Variant) -> str:
    return ", ".join(filter(None, (GAMES[variant.game].title, summary(variant))))


def changes(variant: Variant) -> list[Change]:
    """Everything that differs, with each changed section as it is played."""
    game = GAMES[variant.game]
    found = [Change(f"house rule {rule}", game.house_rules[rule]) for rule in variant.house_rules]
    if schema := game.schema():
        for setting in schema.settings:
            if (value := setting.of(variant)) != setting.standard:
                text = f"{value}, instead of {setting.standard}. {setting.meaning}"
                found.append(Change(setting.name, text))
        if variant.left_out:
            cards = listed(names_of(variant.left_out))
            found.append(Change("left out", f"{cards}. The deck has {len(variant.deck)} cards."))
        for changed in variant.sections:
            section = schema.section(variant, changed.name)
            found.append(Change(section.name, written(section.sentences), section.title, section.by))
    return found
