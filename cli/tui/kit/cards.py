"""Cards drawn as cards, in several sizes."""

from collections.abc import Callable, Container, Mapping, Sequence
from functools import partial
from typing import Literal, NamedTuple

from cli.present.cards import card_face, label
from cli.present.text import Span
from cli.tui.kit.canvas import DOUBLE, HEAVY, ROUND, Area
from engine.cards import BLACK_JOKER, HIDDEN, Card

Mark = Literal["", "cursor", "lit", "idle"]
"""Under the cursor, picked or highlighted, or unusable. Each can be told without colour."""


class Size(NamedTuple):
    columns: int
    rows: int


CHIP = Size(4, 1)
SMALL = Size(5, 3)
MEDIUM = Size(7, 4)
LARGE = Size(7, 5)
HUGE = Size(11, 7)
FLAT = Size(6, 5)
"""With no border, for the hand. It needs colour and block characters."""

_EDGES: Mapping[Mark, str] = {"": ROUND, "cursor": DOUBLE, "lit": HEAVY, "idle": ROUND}
_PIPS = {
    "2": "0/1/0/1",
    "3": "0/1/1/1",
    "4": "0/2/0/2",
    "5": "0/2/1/2",
    "6": "0/2/2/2",
    "7": "1/2/2/2",
    "8": "1/2/2/2/1",
    "9": "2/2/1/2/2",
    "10": "2/2/2/2/2",
}
"""How many in each row of the largest cards."""
_CORNER_COLUMNS = 3
"""What must show of a covered card for it to be read."""


def draw_card(area: Area, card: Card, mark: Mark = "", *, fresh: bool = False, covered: bool = False) -> None:
    """Fill the area with a card. A covered card omits its lower rank, where "10" would show as "1"."""
    sign = _sign(mark, fresh)
    if area.height == 1:
        _draw_chip(area, card, mark, sign)
        return
    if card == HIDDEN:
        inside = area.filled("back").framed(style="")
        inside.write(["░" * inside.width] * inside.height)
        return
    if area.height == SMALL.rows and has_tiles(area):
        _draw_tile(area, card, mark, sign)
        return
    rank, suit, style = card_face(card)
    inside = area.filled(f"face {mark}").framed(edge=_EDGES[mark], style="")
    crossed = mark == "idle" and not area.canvas.colour
    area.put(1, 0, "x" if crossed else _sign("", fresh), f"face {mark} spades")
    if inside.height == 1:
        inside.centre(0, [label(card)])
        return
    inside.write([rank, suit], style)
    if card >= BLACK_JOKER:
        inside.centre(inside.height - 1, "JOKER", style)
    elif inside.height > 2 and not covered:
        inside.right(inside.height - 1, rank, style)
    if area.height == HUGE.rows:
        for y, pips in enumerate(_PIPS.get(rank, "0/0/1").split("/")):
            inside.centre(y, ("", suit, f"{suit} {suit}")[int(pips)], style)


def draw_gap(area: Area) -> None:
    """A place for a card."""
    if area.height == 1:
        area.put(2, 0, "·", "quiet")
    elif area.height == SMALL.rows:
        area.part(width=area.width - 1).framed()
    else:
        area.framed()


def has_tiles(area: Area) -> bool:
    """Whether cards can be drawn as blocks of colour, with no border."""
    return area.canvas.colour and not area.canvas.ascii


def fits(count: int, size: Size, columns: int) -> bool:
    """Whether a row of cards can show without scrolling."""
    return size.columns + _tightest(size) * (count - 1) <= columns


def _tightest(size: Size) -> int:
    return size.columns if size.rows < MEDIUM.rows else _CORNER_COLUMNS + (size == FLAT)


def draw_row(
    area: Area,
    cards: Sequence[Card],
    size: Size,
    marks: Mapping[Card, Mark] | None = None,
    on_click: Callable[[Card], object] | None = None,
    fresh: Container[Card] = (),
) -> None:
    """Cards side by side, overlapping if they must, and scrolling with the cursor if even that is too wide.

    With two rows to spare in the area, the card under the cursor is raised. Fresh cards get a plus.
    """
    marks = marks or {}
    room = area.width - size.columns
    gap = 1 if size.rows > SMALL.rows and size != FLAT else 0
    step = max(_tightest(size), min(size.columns + gap, room // max(1, len(cards) - 1)))
    if not fits(len(cards), size, area.width):
        count = max(1, (room - 2) // step + 1)
        cursor = next((at for at, card in enumerate(cards) if marks.get(card) == "cursor"), 0)
        first = max(0, min(cursor - count // 2, len(cards) - count))
        area.put(0, area.height // 2, "◄" if first else "", "accent")
        area.right(area.height // 2, "►" if first + count < len(cards) else "", "accent")
        area, cards = area.inset(1), cards[first : first + count]
    widths = [len(_sign(marks.get(card, ""), card in fresh) + label(card).text) for card in cards]
    spaces = _apart(widths) if size == CHIP else [(at * step, size.columns) for at in range(len(cards))]
    for at, (card, (x, columns)) in enumerate(zip(cards, spaces, strict=True)):
        mark = marks.get(card, "")
        raised = mark == "cursor" and area.height > size.rows + 1
        place = area.part(x, area.height - size.rows - raised, columns, size.rows)
        covered = step < size.columns - 1 and at < len(cards) - 1
        if size == FLAT:
            _draw_flat(place.part(width=step - 1), card, mark, card in fresh)
        else:
            draw_card(place, card, mark, fresh=card in fresh, covered=covered)
        if on_click:
            place.on_click(partial(on_click, card))


def _sign(mark: Mark, fresh: bool) -> str:
    return {"cursor": "►", "lit": "*"}.get(mark, "+" if fresh else "")


def _apart(widths: Sequence[int]) -> list[tuple[int, int]]:
    """Each chip's column and width. They keep to their grid, except to leave a space before a wide one."""
    starts: list[int] = []
    for at in reversed(range(len(widths))):
        end = (at + 1) * CHIP.columns
        starts.insert(0, min([end, *(start - 1 for start in starts)]) - widths[at])
    return [(start - min(0, starts[0]), columns) for start, columns in zip(starts, widths, strict=True)]


def _draw_flat(area: Area, card: Card, mark: Mark, fresh: bool) -> None:
    """A card of the hand. Its top and bottom rows are half empty, which keeps it clear of what is around."""
    rank, suit, style = card_face(card)
    area.write(["▄" * area.width, "", "", "", "▀" * area.width], f"rim {mark}")
    face = area.inset(0, 1).filled(f"face {mark}")
    face.part(int(area.width > _CORNER_COLUMNS)).write([rank, suit], style)
    face.right(0, "*" if mark == "lit" else _sign("", fresh), "spades")
    if mark == "cursor":
        face.centre(2, "▲", "spades")
    elif card >= BLACK_JOKER and area.width >= len("JOKER"):
        face.centre(2, "JOKER", style)


def _draw_tile(area: Area, card: Card, mark: Mark, sign: str) -> None:
    """A small card ends half way through its top and bottom rows, so that its neighbours do not touch it."""
    area.write(["▄" * (area.width - 1), "", "▀" * (area.width - 1)], f"rim {mark}")
    face = area.part(0, 1, area.width - 1, 1).filled(f"face {mark}")
    face.put(0, 0, [Span(sign or " ", "spades"), label(card)])


def _draw_chip(area: Area, card: Card, mark: Mark, sign: str) -> None:
    if mark in ("cursor", "lit"):
        area.right(0, [Span(sign, "spades"), label(card)], f"face {mark}")
    else:
        name = Span(label(card).text, "quiet") if mark == "idle" else label(card)
        area.right(0, [Span(sign, "accent"), name])
