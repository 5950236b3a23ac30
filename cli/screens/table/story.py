"""The history in plain words, with chat where it was said."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from cli.screens.kit.canvas import Area
from cli.screens.kit.text import Line, Span, wrap
from cli.screens.table.scene import Scene
from engine import words
from engine.game import Event
from engine.phrases import listed


class Entry(NamedTuple):
    at: int
    """The index of the event that it tells, or follows."""
    text: Line


class Story:
    def __init__(self) -> None:
        self.asides: list[Entry] = []
        self.back = 0
        """How many rows it is scrolled back."""

    def add_aside(self, scene: Scene, text: Line) -> None:
        self.asides.append(Entry(len(scene.view.history) - 1, text))

    def scroll(self, by: int) -> None:
        self.back = max(0, self.back - by)

    def newest_first(self, scene: Scene) -> Iterator[Entry]:
        history, said = scene.view.history, len(self.asides)
        for at in range(len(history) - 1, -2, -1):
            earlier = bisect_right(self.asides, at - 1, key=lambda aside: aside.at)
            yield from reversed(self.asides[earlier:said])
            said = earlier
            # Opened hands are on the table for all to see.
            if at >= 0 and history[at].kind != "opened" and (text := told(scene, history, at)):
                yield Entry(at, text)

    def draw(self, area: Area, scene: Scene) -> None:
        """Only as much is put into words as shows, so a long game costs no more than a short one."""
        rows: list[Line] = []
        for at, text in self.newest_first(scene):
            new = at >= scene.since
            lines = wrap(text, area.width - 2, 1)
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


def told(scene: Scene, history: Sequence[Event], at: int) -> Line | None:
    """One event in words. A round of shuffles is told once, at its last."""
    event = history[at]
    if event.kind == "turn" and event.seat is not None:
        return [Span(f"Turn {event.number}: {scene.names[event.seat]}", "strong")]
    if event.kind == "mixed":
        if at + 1 < len(history) and history[at + 1].kind == "mixed":
            return None
        first = at
        while first and history[first - 1].kind == "mixed":
            first -= 1
        names = [scene.names[mix.seat] for mix in history[first : at + 1] if mix.seat is not None]
        again = len(names) > 2 and any(earlier.kind == "turn" for earlier in islice(history, first))
        who = f"All {len(names)}" if again else listed(names)
        return [Span(f"{who} shuffled: {'proofs' if names[1:] else 'proof'} checked.", "good")]
    if event.kind == "shuffled" and at and history[at - 1].kind == "mixed" and not 0 < len(event.cards) <= 3:
        return None
    sentence = words.describe(scene.view.game, event, scene.words.stand_ins)
    return scene.words(sentence) if sentence else None
