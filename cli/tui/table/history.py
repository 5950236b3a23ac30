"""The history in plain words, with chat where it was said."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from cli.present.scene import Scene
from cli.present.story import told
from cli.present.text import Span, Spans, wrap
from cli.tui.kit.canvas import Area


class HistoryItem(NamedTuple):
    at: int
    """The index of the event that it tells, or follows."""
    text: Spans


@lru_cache(maxsize=256)
def _wrapped(text: tuple[Span, ...], columns: int) -> list[Spans]:
    """Every frame shows nearly the same sentences as the last."""
    return wrap(text, columns, 1)


class HistoryPanel:
    def __init__(self) -> None:
        self.asides: list[HistoryItem] = []
        self.back = 0
        """How many rows it is scrolled back."""

    def add_aside(self, scene: Scene, text: Spans) -> None:
        self.asides.append(HistoryItem(len(scene.view.history) - 1, text))

    def scroll(self, by: int) -> None:
        self.back = max(0, self.back - by)

    def newest_first(self, scene: Scene) -> Iterator[HistoryItem]:
        history, said = scene.view.history, len(self.asides)
        for at in range(len(history) - 1, -2, -1):
            earlier = bisect_right(self.asides, at - 1, key=lambda aside: aside.at)
            yield from reversed(self.asides[earlier:said])
            said = earlier
            # Opened hands are on the table for all to see.
            if at >= 0 and history[at].kind != "opened" and (text := told(scene, history, at)):
                yield HistoryItem(at, text)

    def draw(self, area: Area, scene: Scene) -> None:
        """Only as much is put into words as shows, so a long game costs no more than a short one."""
        rows: list[Spans] = []
        for at, text in self.newest_first(scene):
            new = at >= scene.since
            lines = _wrapped(tuple(text), area.width - 2)
            rows += [
                [Span("┃ " if new else "│ ", "accent" if new else "quiet"), *row] for row in reversed(lines)
            ]
            if len(rows) >= area.height + self.back:
                break
        self.back = min(self.back, max(0, len(rows) - area.height))
        area.write(["│"] * area.height, "quiet")
        area.write(reversed(rows[self.back : self.back + area.height]))
        if self.back:
            area.right(area.height - 1, " ▼ newer ", "accent")
