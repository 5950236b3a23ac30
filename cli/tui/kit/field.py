"""One line of typed text."""

from functools import partial

from cli.present.text import width
from cli.tui.kit.canvas import Area
from cli.tui.kit.keys import Key, key, stepper
from p2p.text import printable


class Field:
    def __init__(self, text: str = "", limit: int = 200) -> None:
        self.limit = limit
        self.set(text)

    def set(self, text: str) -> None:
        self.text = text[: self.limit]
        self.caret = len(self.text)

    def type(self, text: str) -> None:
        added = printable(text)[: self.limit - len(self.text)]
        self.text = self.text[: self.caret] + added + self.text[self.caret :]
        self.caret += len(added)

    def keys(self) -> list[Key]:
        word_start, after = self.text[: self.caret].rstrip().rfind(" ") + 1, self.text[self.caret :]
        return [
            stepper("left", "right", "", self._move),
            stepper("home", "end", "", self._move, self.limit),
            stepper("c-a", "c-e", "", self._move, self.limit),
            key("backspace", "", partial(self._erase, self.caret - 1, self.caret)),
            key("delete", "", partial(self._erase, self.caret, self.caret + 1)),
            key("c-u", "", partial(self._erase, 0, self.caret)),
            key(("c-w", "alt-backspace"), "", partial(self._erase, word_start, self.caret)),
            key("alt-b", "", partial(self._move, word_start - self.caret)),
            key("alt-f", "", partial(self._move, len(after) - len(after.lstrip().partition(" ")[2]))),
        ]

    def draw(self, area: Area, placeholder: str = "") -> None:
        before, after = self.text[: self.caret], self.text[self.caret :]
        x = area.put(min(0, area.width - 2 - width(before)), 0, before)
        x = area.put(x, 0, after[:1] or " ", "caret")
        area.put(x, 0, after[1:])
        if not self.text:
            area.put(x + 1, 0, placeholder, "quiet")

    def _move(self, by: int) -> None:
        self.caret = max(0, min(len(self.text), self.caret + by))

    def _erase(self, start: int, end: int) -> None:
        self.caret = max(0, start)
        self.text = self.text[: self.caret] + self.text[end:]
