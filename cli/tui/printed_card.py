"""A proposed card as it will be printed, beside the one that it replaces."""

from cli.present.cards import label
from cli.present.proposals import byline, scope
from cli.present.text import Span, Spans, Text, hanging, wrap_all
from cli.tui.kit.canvas import DOUBLE, ROUND, Area
from engine.phrases import in_quotes
from engine.variants.model import Section, Variant
from engine.variants.names import cards_named

MOST_COLUMNS = 100
LEAST_OLD_COLUMNS = 20
LEAST_CARD_ROWS = 8
MOST_AIRY_LINES = 8
"""A card with more lines than this has no blank line above its text."""
_MARGINS = 4


def rows_for(columns: int, variant: Variant, card: Section, replaces: Section) -> int:
    """The rows needed to show the new card and the old one in full, side by side at equal widths."""
    half = (min(columns, MOST_COLUMNS) - 3) // 2
    return 2 + max(len(_lines(variant, it, half - _MARGINS)) for it in (card, replaces))


def draw_change(
    area: Area, variant: Variant, card: Section, replaces: Section, labels: tuple[str, str]
) -> None:
    """A long card takes width from the old one, so that every word of it is shown."""
    area = area.middle(MOST_COLUMNS, area.height)
    widths = range((area.width - 3) // 2, area.width - LEAST_OLD_COLUMNS - 2)
    fitting = (it for it in widths if len(_lines(variant, card, it - _MARGINS)) <= area.height - 2)
    old_columns = max(0, area.width - 3 - (columns := next(fitting, area.width)))
    if old_columns:
        _draw_card(area.part(width=old_columns), variant, replaces, labels[0], is_new=False)
        area.put(old_columns + 1, area.height // 2, "►", "accent")
    _draw_card(area.part(area.width - columns), variant, card, labels[1], is_new=True)


def _draw_card(area: Area, variant: Variant, card: Section, title: str, *, is_new: bool) -> None:
    face = area.filled("face lit" if is_new else "face")
    inside = face.framed(edge=DOUBLE if is_new else ROUND, style="").inset(1)
    face.put(2, 0, f" {title} ", "spades")
    lines = _lines(variant, card, inside.width)
    inside.write(lines)
    if len(lines) > inside.height:
        face.inset(2).right(area.height - 1, " … ", "spades")


def _lines(variant: Variant, card: Section, columns: int) -> list[Spans]:
    """A card's lines. The title is quoted, so that a player's words cannot pass for a rule."""
    faces = [span for it in cards_named(card.name) for span in (label(it), Span(" "))]
    paragraphs: list[Text] = [
        [*faces, Span(scope(variant, card.name), "spades" if faces else "spades strong")]
    ]
    title = f"{in_quotes(card.title)} " if card.title else ""
    if title or card.by:
        paragraphs.append([Span(title, "spades strong"), Span(byline(card), "spades")])
    numbered = enumerate(card.sentences, 1)
    text = wrap_all((hanging(f"{n}. ", [Span(str(it), "spades")]) for n, it in numbered), columns)
    gap: list[Spans] = [[]] if len(text) <= MOST_AIRY_LINES else []
    return [*wrap_all(paragraphs, columns), *gap, *text]
