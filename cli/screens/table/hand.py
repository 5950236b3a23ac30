"""Hands: one's own as cards, and opened ones in a list."""

from collections.abc import Callable, Container, Mapping, Sequence

from cli.screens.kit.canvas import Area
from cli.screens.kit.cards import CHIP, HUGE, LARGE, MEDIUM, SMALL, Mark, draw_row, in_order, labels
from cli.screens.kit.text import Line, Span, cut, width
from cli.screens.table.scene import Scene
from engine.cards import Card, Cards
from engine.game import Seat

GUTTER = 6


def draw_hand(
    area: Area,
    title: tuple[str, str],
    cards: Sequence[Card],
    marks: Mapping[Card, Mark],
    fresh: Container[Card],
    click: Callable[[Card], object],
) -> None:
    size = next((size for size in (HUGE, LARGE, MEDIUM) if size.rows < area.height), SMALL)
    area.part(1, area.height - size.rows + 1, GUTTER - 1).write(title, "quiet")
    if not cards:
        area.put(GUTTER + 1, area.height - size.rows + 2, "is empty", "quiet")
    for card, place in draw_row(area.part(GUTTER), cards, size, marks, click):
        if card in fresh:
            place.put(1, 0, "+", f"face {marks.get(card, '')} spades")


def draw_opened(area: Area, scene: Scene, seats: Sequence[Seat]) -> None:
    """Each seat's hand, as large as there is room for."""
    columns = 1 if len(seats) <= area.height else 2
    rows = -(-len(seats) // columns)
    size = next(
        size for size in (LARGE, MEDIUM, SMALL, CHIP) if size.rows * rows <= area.height or size == CHIP
    )
    names = min(14 // columns, max(width(name) for name in scene.names))
    for at, seat in enumerate(seats):
        place = area.part(
            at // rows * area.width // 2, at % rows * size.rows, area.width // columns, size.rows
        )
        place.put(1, size.rows // 2, cut(scene.names[seat], names), "strong")
        row, hand = place.part(names + 2), scene.hands.get(seat)
        if hand and size != CHIP and len(hand) * size.columns <= row.width:
            draw_row(row, in_order(hand, scene.sort), size)
        else:
            row.put(0, size.rows // 2, hand_in_line(hand, scene.sort, row.width))


def hand_in_line(hand: Cards | None, sort: str, columns: int) -> Line:
    if not hand:
        return [Span("not opened" if hand is None else "no cards", "quiet")]
    cards = in_order(hand, sort)
    shown = len(cards)
    while shown and width(labels(cards[:shown])) + 4 * (shown < len(cards)) > columns:
        shown -= 1
    return [*labels(cards[:shown]), Span(f" +{len(cards) - shown}" if shown < len(cards) else "", "quiet")]
