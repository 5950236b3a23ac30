"""A grid of characters that knows their width, and what a click on each should do."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import groupby

from cli.screens.kit.text import Line, Span, Text, cells, in_ascii, spans, width

Action = Callable[[], object]

ROUND = "╭╮╰╯─│"
HEAVY = "┏┓┗┛━┃"
DOUBLE = "╔╗╚╝═║"


class Canvas:
    def __init__(self, columns: int, rows: int, *, ascii: bool = False) -> None:
        self.ascii = ascii
        self.grid = [[Span(" ")] * columns for _ in range(rows)]
        self.targets: list[tuple[Area, Action]] = []
        self.whole = Area(self, 0, 0, columns, rows)

    def set(self, x: int, y: int, cell: Span) -> None:
        row = self.grid[y]
        # Half of a wide character cannot be shown, so the half that would be left over is blanked.
        if x + 1 < len(row) and not row[x + 1].text:
            row[x + 1] = Span(" ", row[x + 1].style)
        if cell.text and not row[x].text:
            row[x - 1] = Span(" ", row[x - 1].style)
        row[x] = cell

    def lines(self) -> list[Line]:
        return [
            [
                Span("".join(cell.text for cell in run), style)
                for style, run in groupby(row, lambda c: c.style)
            ]
            for row in self.grid
        ]

    def text(self) -> str:
        return "\n".join("".join(cell.text for cell in row).rstrip() for row in self.grid)

    def click(self, x: int, y: int) -> None:
        for area, action in reversed(self.targets):
            if area.x <= x < area.x + area.width and area.y <= y < area.y + area.height:
                action()
                return


@dataclass(frozen=True, slots=True)
class Area:
    """A rectangle of a canvas. Nothing drawn through it lands outside, and all of it has `style`."""

    canvas: Canvas
    x: int
    y: int
    width: int
    height: int
    style: str = ""

    def part(self, x: int = 0, y: int = 0, width: int | None = None, height: int | None = None) -> "Area":
        """A part of this area, by default reaching to its right and bottom edges."""
        x, y = max(0, x), max(0, y)
        columns = self.width - x if width is None else min(width, self.width - x)
        rows = self.height - y if height is None else min(height, self.height - y)
        return Area(self.canvas, self.x + x, self.y + y, max(0, columns), max(0, rows), self.style)

    def row(self, y: int) -> "Area":
        return self.part(0, y, height=1)

    def inset(self, x: int, y: int = 0) -> "Area":
        return self.part(x, y, self.width - 2 * x, self.height - 2 * y)

    def middle(self, width: int, height: int) -> "Area":
        return self.part((self.width - width) // 2, (self.height - height) // 2, width, height)

    def filled(self, style: str = "") -> "Area":
        """Clear this area, and give it a style of its own."""
        area = replace(self, style=style)
        for y in range(self.height):
            area.put(0, y, " " * self.width)
        return area

    def put(self, x: int, y: int, text: Text, style: str = "") -> int:
        """Write one line. Returns the column after it."""
        for piece, own in spans(text, f"{self.style} {style}".strip()):
            for cell in cells(piece):
                if 0 <= y < self.height and 0 <= x < self.width:
                    self._set(x, y, cell, own)
                x += 1
        return x

    def centre(self, y: int, text: Text, style: str = "") -> None:
        self.put(max(0, (self.width - width(text)) // 2), y, text, style)

    def right(self, y: int, text: Text, style: str = "") -> None:
        self.put(self.width - width(text), y, text, style)

    def write(self, lines: Iterable[Text], style: str = "") -> None:
        for y, line in enumerate(lines):
            self.put(0, y, line, style)

    def framed(self, title: str = "", edge: str = ROUND, style: str = "quiet") -> "Area":
        """Draw a border, and return what is inside it."""
        top_left, top_right, bottom_left, bottom_right, level, upright = list(edge)
        self.put(0, 0, top_left + level * (self.width - 2) + top_right, style)
        for y in range(1, self.height - 1):
            self.put(0, y, upright, style)
            self.put(self.width - 1, y, upright, style)
        self.put(0, self.height - 1, bottom_left + level * (self.width - 2) + bottom_right, style)
        if title:
            self.inset(2).put(0, 0, f" {title} ", "strong")
        return self.inset(1, 1)

    def on_click(self, action: Action) -> None:
        self.canvas.targets.append((self, action))

    def _set(self, x: int, y: int, cell: str, style: str) -> None:
        if self.canvas.ascii:
            cell = in_ascii(cell)
        elif (x == 0 and not cell) or (x == self.width - 1 and len(cells(cell)) > 1):
            cell = " "
        self.canvas.set(self.x + x, self.y + y, Span(cell, style))
