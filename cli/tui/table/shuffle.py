"""The felt before the first deal, while everyone shuffles."""

from collections.abc import Sequence

from cli.present.text import Span, padded, width
from cli.tui.kit.canvas import Area
from p2p.client.model import GameStatus


def draw_first_shuffle(area: Area, status: GameStatus, names: Sequence[str]) -> None:
    felt = area.filled("felt")
    column = min(20, max(map(width, names)))
    inside = felt.middle(min(felt.width - 4, column + 32), len(names) + 3)
    felt.centre(inside.y - felt.y, "There is no dealer: everyone shuffles.", "strong")
    for seat, name in enumerate(names):
        if seat in status.shuffled_by:
            state = Span("✓ shuffled, proof checked")
        elif seat in status.awaited:
            state = Span(f"{status.activity}…", "accent")
        else:
            state = Span("waiting", "quiet")
        inside.put(0, seat + 2, [Span(padded(name, column + 2), "strong"), state])
