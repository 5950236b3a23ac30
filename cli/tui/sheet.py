"""Text that fills a page: to scroll through, or to copy out."""

import os
import sys
from collections.abc import Callable, Sequence
from functools import lru_cache

from cli.present.text import Span, Spans, Text, wrap_all
from cli.tui.kit.canvas import Action, Area
from cli.tui.kit.keys import Key, key, stepper
from cli.tui.kit.screen import Screen, Stage, draw_title


class Sheet(Screen):
    def __init__(self, paragraphs: Callable[[int], Sequence[Text]], margin: int = 1) -> None:
        """`paragraphs` is given the number of columns."""
        self._lines: Callable[[int], list[Spans]] = lru_cache(1)(lambda n: wrap_all(paragraphs(n), n))
        self._margin = margin
        self._top = 0
        self._rows = 1
        self._count = 0

    def draw(self, area: Area) -> None:
        inside = area.inset(self._margin)
        lines = self._lines(inside.width)
        self._count = len(lines)
        self._rows = inside.height - (len(lines) > inside.height)
        self._scroll(0)
        inside.write(lines[self._top : self._top + self._rows])
        more = ("▲" if self._top else "") + ("▼" if self._top + self._rows < len(lines) else "")
        inside.right(self._rows, more and f"{more} more", "accent")

    def keys(self) -> list[Key]:
        scrolls = self._count > self._rows
        return [
            stepper("up", "down", "scroll" if scrolls else "", self._scroll),
            stepper("pageup", "pagedown", "page" if scrolls else "", self._scroll, self._rows - 1),
            stepper("home", "end", "", self._scroll, self._count),
            stepper("wheel-up", "wheel-down", "", self._scroll, 3),
        ]

    def _scroll(self, by: int) -> None:
        self._top = max(0, min(self._top + by, self._count - self._rows))


def _how_to_select() -> str:
    """How this terminal lets the user select text while a program has the mouse."""
    terminal = os.environ.get("TERM_PROGRAM")
    if terminal == "Apple_Terminal":
        return "after Cmd-R"
    # Unlike TERM_PROGRAM, iTerm2's LC_TERMINAL passes through ssh and tmux.
    in_iterm = terminal == "iTerm.app" or os.environ.get("LC_TERMINAL") == "iTerm2"
    option = in_iterm or (terminal == "vscode" and sys.platform == "darwin")
    return f"with {'Option' if option else 'Shift'} held"


class CopyPage(Screen):
    """It has no frame or margin, so that a selection with the mouse takes the text alone."""

    def __init__(self, stage: Stage, title: str, lines: Sequence[str], command: str, back: Action) -> None:
        self.stage = stage
        self.title = title
        self.lines = lines
        self.back = back
        self.sheet = Sheet(lambda _: lines, margin=0)
        self.advice = f"Or select it {_how_to_select()}. `{command}` prints it too."
        self.copied = False

    def draw(self, area: Area) -> None:
        body = draw_title(area, self.title)
        self.sheet.draw(body.part(y=1, height=body.height - 4))
        # A terminal does not say whether it has obeyed.
        done = "Sent to the clipboard. If nothing pastes, this terminal does not allow it."
        body.put(1, body.height - 2, [Span(done, "good")] if self.copied else "Enter copies this.")
        body.put(1, body.height - 1, self.advice, "quiet")

    def keys(self) -> list[Key]:
        back = [key("escape", "back", self.back), key("q", "", self.back)]
        return [key("enter", "copy", self._copy), *self.sheet.keys(), *back]

    def _copy(self) -> None:
        self.stage.copy("\n".join(self.lines))
        self.copied = True
