"""Hands: one's own as cards, and opened ones in a list."""

from collections.abc import Callable, Container, Mapping, Sequence

from cli.present.cards import in_order, labels
from cli.present.scene import Scene
from cli.present.text import Span, Spans, cut, width, wrap
from cli.tui.kit.canvas import Area
from cli.tui.kit.cards import FLAT, HUGE, LARGE, MEDIUM, SMALL, Mark, draw_row, fits, has_tiles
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
    if size != HUGE and has_tiles(area):
        size = FLAT
    area.part(0, area.height - size.rows + 1, GUTTER - 1).write(
        (word.rjust(GUTTER - 1) for word in title), "quiet"
    )
    if not cards:
        area.put(GUTTER + 1, area.height - size.rows + 2, "is empty", "quiet")
    draw_row(area.part(GUTTER), cards, size, marks, click, fresh)


def draw_opened(area: Area, scene: Scene, seats: Sequence[Seat]) -> None:
    """Each seat's hand: side by side as cards if there is room, and otherwise a line each."""
    columns = area.width // len(seats)
    if columns >= 4 * MEDIUM.columns - 1:
        for at, seat in enumerate(seats):
            _draw_beside(area.part(at * columns + 1, 0, columns - 2), scene, seat)
        return
    area.put(1, 0, "Cards in hand", "quiet")
    area = area.part(y=1)
    columns = area.width if len(seats) <= area.height else area.width // 2
    rows = len(seats) if columns == area.width else -(-len(seats) // 2)
    names = min(columns // 4, max(width(name) for name in scene.names))
    for at, seat in enumerate(seats):
        place = area.part(at // rows * columns, at % rows, columns, 1)
        place.put(1, 0, cut(scene.names[seat], names), "strong")
        x = place.put(names + 2, 0, "shed " if seat in scene.shed else "", "quiet")
        place.put(x, 0, hand_in_line(scene.hands.get(seat), scene.sort, columns - x))


def _draw_beside(area: Area, scene: Scene, seat: Seat) -> None:
    hand = scene.hands.get(seat)
    x = area.put(0, 0, cut(scene.names[seat], area.width - 7), "strong")
    if hand:
        area.put(x, 0, " shed" if seat in scene.shed else " holds", "quiet")
    sizes = (FLAT, SMALL) if has_tiles(area) else (LARGE, MEDIUM, SMALL)
    size = next(size for size in sizes if size.rows < area.height)
    if hand and fits(len(hand), size, area.width):
        draw_row(area.part(y=1, height=size.rows), in_order(hand, scene.sort), size, fresh=scene.fresh)
    else:
        area.part(y=1).write(wrap(hand_in_line(hand, scene.sort, area.width * 3), area.width))


def hand_in_line(hand: Cards | None, sort: str, columns: int) -> Spans:
    if not hand:
        return [Span("not opened" if hand is None else "no cards", "quiet")]
    cards = in_order(hand, sort)
    shown = len(cards)
    while shown and width(labels(cards[:shown])) + 4 * (shown < len(cards)) > columns:
        shown -= 1
    return [*labels(cards[:shown]), Span(f" +{len(cards) - shown}" if shown < len(cards) else "", "quiet")]
