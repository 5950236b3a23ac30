"""The history in plain words, with chat where it was said.

Thefts, losses and a Showdown's replies since the user's last turn are marked, and stay in sight at the top
when later lines would push them out. Routine lines give way as soon as another line follows.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from cli.present.scene import Scene
from cli.present.story import is_routine, told
from cli.present.text import Span, Spans, wrap
from cli.tui.kit.canvas import Area
from engine.incidents import Kind

AT_ME, NOTABLE = Span("!", "bad"), Span("►", "accent")
LATEST_ROWS = 3
"""The rows reserved for the latest lines, however much is pinned above them."""


class HistoryItem(NamedTuple):
    at: int
    """The index of the event that it tells, or follows."""
    text: Spans
    aside: bool = False


class _Block(NamedTuple):
    rows: list[Spans]
    marked: bool


@lru_cache(maxsize=256)
def _wrapped(text: tuple[Span, ...], columns: int) -> list[Spans]:
    """A cached `wrap`, because each frame shows nearly the same sentences as the last."""
    return wrap(text, columns, 1)


class HistoryPanel:
    def __init__(self) -> None:
        self.asides: list[HistoryItem] = []
        self.back = 0
        """How many rows it is scrolled back."""

    def add_aside(self, scene: Scene, text: Spans) -> None:
        self.asides.append(HistoryItem(len(scene.view.history) - 1, text, aside=True))

    def scroll(self, by: int) -> None:
        self.back = max(0, self.back - by)

    def newest_first(self, scene: Scene, *, brief: bool = False) -> Iterator[HistoryItem]:
        history, said, followed = scene.view.history, len(self.asides), False
        first_turn = next((at for at, event in enumerate(history) if event.kind == "turn"), len(history))
        for at in range(len(history) - 1, -2, -1):
            earlier = bisect_right(self.asides, at - 1, key=lambda aside: aside.at)
            yield from reversed(self.asides[earlier:said])
            said = earlier
            # Opened hands are on the table for all to see.
            if at < 0 or history[at].kind == "opened":
                continue
            gives_way = brief and followed and at > first_turn and is_routine(history, at)
            if not gives_way and (text := told(scene, history, at)):
                followed = True
                yield HistoryItem(at, text)

    def draw(self, area: Area, scene: Scene) -> None:
        blocks = self._blocks(scene, area.width, area.height + self.back)
        self.back = min(self.back, max(0, _height(blocks) - area.height))
        pinned, latest = ([], blocks) if self.back else _pin(blocks, area.height)
        area.write(["│"] * area.height, "quiet")
        if pinned:
            area.write([*_rows(pinned), [Span("│ … l shows all", "quiet")]])
            area = area.part(y=area.height - _height(latest))
        rows = _rows(latest)[: -self.back or None]
        area.write(rows[-area.height :])
        if self.back:
            area.right(area.height - 1, " ▼ newer ", "accent")

    def _blocks(self, scene: Scene, columns: int, rows: int) -> list[_Block]:
        """Newest first. Only what may show is put into words, so that a long game costs no more."""
        history, marks = scene.view.history, _marks(scene)
        oldest_mark = min(marks, default=len(history))
        blocks: list[_Block] = []
        for at, text, aside in self.newest_first(scene, brief=True):
            if rows <= 0 and at < oldest_mark:
                break
            edge = Span("┃", "accent") if at >= scene.since else Span("│", "quiet")
            mark = None if aside else marks.get(at)
            # Cards keep their own colours, or a spade would turn red.
            styled = (Span(it.text, it.style or mark.style) if mark else it for it in text)
            first, *others = _wrapped(tuple(styled), columns - 2)
            lines = [[mark or edge, Span(" "), *first], *([edge, Span(" "), *row] for row in others)]
            blocks.append(_Block(lines, mark is not None))
            rows -= len(lines)
        return blocks


def _marks(scene: Scene) -> dict[int, Span]:
    marks = {}
    for at, _, by, deed in scene.incidents:
        done_to_me = deed.on is not None and deed.on == scene.view.seat and deed.on != by
        if done_to_me and deed.kind > Kind.EXPOSURE:
            marks[at] = AT_ME
        elif deed.kind in (Kind.REPLY, Kind.THEFT, Kind.SHOWDOWN):
            marks.setdefault(at, NOTABLE)
    return marks


def _pin(blocks: list[_Block], height: int) -> tuple[list[_Block], list[_Block]]:
    """The marked blocks that would be out of sight, and the blocks that go under them."""
    taken = 0
    while True:
        latest = _fitting(blocks, height - taken)
        pinned = _fitting([it for it in blocks[len(latest) :] if it.marked], height - LATEST_ROWS - 1)
        if not pinned:
            return [], blocks
        if _height(pinned) < taken:
            return pinned, latest
        taken = _height(pinned) + 1


def _fitting(blocks: list[_Block], height: int) -> list[_Block]:
    return blocks[: bisect_right(list(accumulate(len(it.rows) for it in blocks)), height)]


def _height(blocks: Sequence[_Block]) -> int:
    return sum(len(block.rows) for block in blocks)


def _rows(blocks: Sequence[_Block]) -> list[Spans]:
    return [row for block in reversed(blocks) for row in block.rows]
