"""A grid of characters that knows their width, and what a click on each should do."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter

from cli.present.text import Span, Spans, Text, cells, in_ascii, spans, width

Action = Callable[[], object]

ROUND = "╭╮╰╯─│"
HEAVY = "┏┓┗┛━┃"
DOUBLE = "╔╗╚╝═║"
_RIMS = ("▄", "▀")


class Canvas:
    def __init__(self, columns: int, rows: int, *, ascii: bool = False, colour: bool = True) -> None:
        self.ascii = ascii
        self.colour = colour
        self.cells = [[" "] * columns for _ in range(rows)]
        """The right half of a wide character is empty."""
        self.styles = [[""] * columns for _ in range(rows)]
        self.targets: list[tuple[Area, Action]] = []
        self.whole = Area(self, 0, 0, columns, rows)

    def set(self, x: int, y: int, run: Sequence[str], style: str) -> None:
        row, end = self.cells[y], x + len(run)
        # Half of a wide character cannot be shown, so a half that would be left over is blanked.
        if not row[x]:
            row[x - 1] = " "
        if end < len(row) and not row[end]:
            row[end] = " "
        row[x:end] = run
        self.styles[y][x:end] = [style] * len(run)

    def lines(self) -> list[Spans]:
        return [
            [
                Span("".join(cell for _, cell in run), style)
                for style, run in groupby(zip(*row, strict=True), itemgetter(0))
            ]
            for row in zip(self.styles, self.cells, strict=True)
        ]

    def text(self) -> str:
        return "\n".join("".join(row).rstrip() for row in self.cells)

    def action_at(self, x: int, y: int) -> Action | None:
        for area, action in reversed(self.targets):
            if area.x <= x < area.x + area.width and area.y <= y < area.y + area.height:
                return action
        return None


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
        for y in range(self.y, self.y + self.height) if self.width else ():
            self.canvas.set(self.x, y, [" "] * self.width, style.strip())
        return replace(self, style=style)

    def put(self, x: int, y: int, text: Text, style: str = "") -> int:
        """Write one line. Returns the column after it."""
        for piece, own in spans(text, f"{self.style} {style}".strip()):
            whole = cells(piece)
            start, end = max(0, -x), min(len(whole), self.width - x)
            if 0 <= y < self.height and start < end:
                self.canvas.set(self.x + x + start, self.y + y, self._cut(whole, start, end), own)
            x += len(whole)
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

    def recede(self) -> "Area":
        """Make what is drawn here a grey backdrop."""
        for y in range(self.y, self.y + self.height):
            self.canvas.set(0, y, [" " if cell in _RIMS else cell for cell in self.canvas.cells[y]], "quiet")
        return self

    def on_click(self, action: Action) -> None:
        self.canvas.targets.append((self, action))

    def _cut(self, whole: Sequence[str], start: int, end: int) -> list[str]:
        run = list(whole[start:end])
        if self.canvas.ascii:
            return list(map(in_ascii, run))
        run[0] = run[0] or " "
        if end < len(whole) and not whole[end]:
            run[-1] = " "
        return run
