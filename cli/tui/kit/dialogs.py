"""Boxes over a screen. The last positional argument of each is the action that closes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from cli.present.text import Text, width, wrap, wrap_all
from cli.tui.kit.canvas import Action, Area
from cli.tui.kit.field import Field
from cli.tui.kit.keys import Final, Key, key, stepper
from cli.tui.kit.menu import Item, Menu
from cli.tui.kit.screen import Screen

TEXT_COLUMNS = 60


def box(area: Area, title: str, columns: int, rows: int) -> Area:
    """Clear a framed place in the middle, and return its inside, which has this size if there is room."""
    band = area.part(y=1).recede().middle(area.width, rows + 4).filled()
    inside = band.middle(columns + 6, band.height).framed(title, style="accent")
    return inside.inset(2, 1 if inside.height >= rows + 2 else 0)


class Question(Screen):
    def __init__(self, title: str, text: Sequence[Text], items: Sequence[Item], close: Action) -> None:
        self.title = title
        self.text = text
        self.items = [replace(item, action=_closing(close, item.action)) for item in items]
        self.close = close
        self.menu = Menu()

    def draw(self, area: Area) -> None:
        room = area.height - 3 - len(self.items)
        lines = wrap_all([*self.text, ""] if self.text else [], TEXT_COLUMNS + 10)[:room]
        inside = box(area, self.title, max([TEXT_COLUMNS, *map(width, lines)]), len(lines) + len(self.items))
        inside.write(lines)
        self.menu.draw(inside.part(y=len(lines)), self.items)

    def keys(self) -> list[Key]:
        return [*self.menu.keys(self.items), key("escape", "back", self.close)]


class Prompt(Screen):
    """Asks for a line. `answer` returns what is wrong with it, if anything. Esc does nothing if `needed`."""

    takes_text = True

    def __init__(
        self,
        title: str,
        text: str,
        field: Field,
        answer: Callable[[str], str | None],
        close: Action,
        *,
        needed: bool = False,
    ) -> None:
        self.title = title
        self.text = text
        self.field = field
        self.answer = answer
        self.close = close
        self.needed = needed
        self.fault = ""
        self.untouched = True

    def draw(self, area: Area) -> None:
        lines = wrap(self.text, TEXT_COLUMNS)
        inside = box(area, self.title, TEXT_COLUMNS, len(lines) + 3)
        inside.write(lines)
        inside.put(0, len(lines) + 1, "►", "accent")
        self.field.draw(inside.part(2, len(lines) + 1))
        inside.put(2, len(lines) + 2, self.fault, "bad")

    def keys(self) -> list[Key]:
        back = [] if self.needed else [key("escape", "back", self.close)]
        return [key("enter", "done", self._submit), *back, *self.field.keys()]

    def type(self, text: str) -> None:
        if self.untouched and self.field.caret == len(self.field.text) and self.needed:
            self.field.set("")  # What was there was only a suggestion.
        self.untouched = False
        self.field.type(text)

    def _submit(self) -> None:
        self.fault = self.answer(self.field.text.strip()) or ""
        if not self.fault:
            self.close()


class Pager(Screen):
    """Text to scroll through, by page title. Tab turns to the next page."""

    def __init__(self, pages: dict[str, Sequence[Text]], close: Action, *, from_end: bool = False) -> None:
        self.pages = list(pages.items())
        self.close = close
        self.top = 1_000_000 if from_end else 0
        self.rows = 1
        self.scrolls = True
        self.at_end = False

    def draw(self, area: Area) -> None:
        title, paragraphs = self.pages[0]
        columns = min(area.width - 8, 92)
        lines = wrap_all(paragraphs, columns)
        inside = box(area, title, columns, len(lines))
        self.rows, self.scrolls = inside.height, len(lines) > inside.height
        self.top = max(0, min(self.top, len(lines) - inside.height))
        inside.write(lines[self.top :])
        edge = area.part(inside.x - area.x, 0, inside.width)
        if self.top:
            edge.right(inside.y - area.y - 1, " ▲ more ", "accent")
        self.at_end = self.top + inside.height >= len(lines)
        if not self.at_end:
            edge.right(inside.y - area.y + inside.height, " ▼ more ", "accent")

    def keys(self) -> list[Key]:
        turn = [key("tab", self.pages[1][0].lower(), self._turn)] if len(self.pages) > 1 else []
        return [
            key("escape", "close", self.close),
            key(("enter", "q", "?"), "", self.close),
            stepper("up", "down", "scroll" if self.scrolls else "", self._scroll),
            stepper("pageup", "pagedown", "page" if self.scrolls else "", self._scroll, self.rows - 1),
            stepper("b", " ", "", self._scroll, self.rows - 1),
            stepper("home", "end", "", self._scroll, 1_000_000),
            stepper("wheel-up", "wheel-down", "", self._scroll, 3),
            *turn,
        ]

    def _scroll(self, by: int) -> None:
        self.top = max(0, self.top + by)

    def _turn(self) -> None:
        self.pages.append(self.pages.pop(0))
        self.top = 0


@dataclass(frozen=True, slots=True)
class Dial:
    """A row of a form: a setting whose values go round."""

    label: str
    value: str
    turn: Callable[[int], object]
    help: str = ""


class Form(Screen):
    """Dials, then Enter. The rows are asked for anew each time, since one may change what the others are."""

    def __init__(
        self, title: str, dials: Callable[[], Sequence[Dial]], verb: str, done: Action, close: Action
    ) -> None:
        self.title = title
        self.dials = dials
        self.verb = verb
        self.done = _closing(close, done)
        self.close = close
        self.cursor = 0

    @property
    def rows(self) -> int:
        return len(self.dials()) + 6

    def draw(self, area: Area) -> None:
        dials = self.dials()
        inside = box(area, self.title, TEXT_COLUMNS, self.rows)
        for y, dial in enumerate(dials):
            row = inside.row(y).filled("chosen") if y == self.cursor else inside.row(y)
            row.put(1, 0, dial.label)
            row.part(24, 0, 30).centre(0, dial.value)
            row.on_click(partial(self._turn, 1, y))
            row.part(21, 0, 3).on_click(partial(self._turn, -1, y))
            for x, arrow in ((22, "◄"), (55, "►")):
                row.put(x, 0, arrow, "key" if y == self.cursor else "quiet")
        inside.part(1, len(dials) + 1).write(wrap(dials[self.cursor].help, TEXT_COLUMNS - 2)[:3])
        button = inside.row(len(dials) + 5)
        button.centre(0, f"  Enter: {self.verb}  ", "badge")
        button.on_click(self.done)

    def keys(self) -> list[Key]:
        return [
            key("enter", self.verb, self.done),
            stepper("up", "down", "setting", self._step),
            stepper("s-tab", "tab", "", self._step),
            stepper("left", "right", "change", self._turn),
            key(" ", "", partial(self._turn, 1)),
            key("escape", "back", self.close),
        ]

    def _step(self, by: int) -> None:
        self.cursor = (self.cursor + by) % len(self.dials())

    def _turn(self, by: int, row: int | None = None) -> None:
        self.cursor = self.cursor if row is None else row
        self.dials()[self.cursor].turn(by)


def _closing(close: Action, action: Action) -> Action:
    if isinstance(action, Final):
        return replace(action, action=_closing(close, action.action))
    return lambda: (close(), action())
