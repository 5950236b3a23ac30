"""Where the parts of a table go."""

from collections.abc import Sequence
from typing import NamedTuple

from cli.present.text import Span, Text, wrap, wrap_all
from cli.tui.kit.canvas import Area
from cli.tui.kit.cards import HUGE, LARGE, MEDIUM
from cli.tui.table.display import GameDisplay

MESSAGE_ROWS = 4
ROOMY_ROWS = 27
MAX_TABLE_COLUMNS = 120
MAX_FELT_ROWS = 30


class Layout(NamedTuple):
    felt: Area
    hand: Area
    side: Area
    message: Area

    @classmethod
    def of(cls, body: Area, display: GameDisplay, players: int, more_rows: int = 0) -> "Layout":
        """The message gets up to `more_rows` extra, as far as the felt can do without them."""
        gap = int(body.height >= ROOMY_ROWS)
        most = body.height - MESSAGE_ROWS - gap
        beside_hand = most - MEDIUM.rows - 1
        more_rows = max(0, min(more_rows, beside_hand - display.felt_rows(players, beside_hand)))
        rows = min(most - more_rows, MAX_FELT_ROWS + HUGE.rows + 2)
        columns = min(MAX_TABLE_COLUMNS, body.width * 7 // 10 - 1)
        spare = rows - display.felt_rows(players, rows - MEDIUM.rows - 1)
        if spare > 2 * HUGE.rows:
            hand = HUGE.rows + 2
        else:
            hand = (LARGE if gap and spare > LARGE.rows else MEDIUM).rows + 1
        return cls(
            felt=body.part(0, 0, columns, rows - hand),
            hand=body.part(0, rows - hand, columns, hand),
            side=body.part(columns + 1, 0, body.width - columns - 1 - gap, rows),
            message=body.part(1, rows + gap, body.width - 2, MESSAGE_ROWS + more_rows),
        )


class SideNote(NamedTuple):
    title: str
    text: Text
    style: str = "accent"


def draw_note(side: Area, note: SideNote) -> Area:
    """Put a small box at the foot of the side column, and return what is left above it."""
    lines, room = wrap(note.text, side.width - 4), side.height - 2
    if room < 2:
        return side
    if len(lines) > room:
        lines = [*lines[: room - 1], [Span("…")]]
    top = side.height - len(lines) - 2
    side.part(y=top).framed(note.title, style=note.style).inset(1).write(lines)
    return side.part(height=top)


def draw_heading(side: Area, facts: Sequence[Text]) -> Area:
    """Put what must stay in sight at the top of the side column, and return what is left under it."""
    lines = wrap_all(facts, side.width - 2)
    side.part(height=len(lines)).filled("bar").inset(1).write(lines)
    return side.part(y=len(lines))
