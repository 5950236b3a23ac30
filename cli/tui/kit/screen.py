"""A screen is small state, a way to draw it, and its keys. It knows nothing of the terminal."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from cli.present.text import Text, cut, width, wrap
from cli.tui.kit.canvas import Action, Area, Canvas
from cli.tui.kit.keys import Key, action_for, as_latin, draw_keys

MIN_COLUMNS = 80
MIN_ROWS = 24
HELD_BACK_COLUMNS = 1
"""On Windows, prompt_toolkit leaves the last column unused, and reports a window of 80 as 79."""
KEY_ROWS = 2


class Stage(Protocol):
    """What a screen may ask of the terminal that shows it."""

    ascii: bool
    interface: str | None
    """The user's `--interface`, which any screen that starts a server keeps to."""

    def show(self, screen: "Screen") -> None: ...

    def exit(self) -> None: ...

    def bell(self) -> None: ...

    def copy(self, text: str) -> None:
        """Ask the terminal to put text on the clipboard. Not all will."""

    def post(self, action: Action) -> None:
        """From any thread: act in the screen's thread, then redraw."""

    def later(self, seconds: float, action: Action) -> None: ...

    def spawn(self, work: Action) -> None:
        """Work in another thread. If it raises, so does the program."""


class Screen:
    dialog: "Screen | None" = None
    """Drawn on top, and given all keys and clicks."""
    takes_text = False
    """Whether characters go to `type`."""

    def draw(self, area: Area) -> None:
        raise NotImplementedError

    def dialog_area(self, area: Area) -> Area:
        """Where a dialog goes. It leaves the first row, usually a title, as it is."""
        return area

    def keys(self) -> list[Key]:
        """The upper row of the key bar: for what is being done now."""
        return []

    def more_keys(self) -> list[Key]:
        """The lower row: for what can be done at any time."""
        return []

    def type(self, text: str) -> None:
        """Take text that was pasted, or typed and bound to nothing."""

    def open(self, make: "Callable[[Action], Screen]") -> None:
        """Open a dialog, which is made from the action that closes it."""
        self.dialog = make(self.close_dialog)

    def close_dialog(self) -> None:
        self.dialog = None

    def focus(self) -> "Screen":
        return self.dialog.focus() if self.dialog else self

    def least_frame_s(self) -> float:
        """How long a frame stands before news replaces it. A key is always answered at once."""
        return 0

    def on_hidden(self) -> None:
        """Called when another screen takes its place."""
        if self.dialog:
            self.dialog.on_hidden()

    def on_input(self) -> None:
        """Called before each key or click acts."""

    def action_for(self, name: str) -> Action | None:
        focus = self.focus()
        keys = focus.keys() + focus.more_keys()
        if focus.takes_text:
            return action_for(keys, name) or (partial(focus.type, name) if len(name) == 1 else None)
        return action_for(keys, name) or action_for(keys, as_latin(name))

    def paint(self, columns: int, rows: int, *, ascii: bool = False, colour: bool = True) -> Canvas:
        canvas = Canvas(columns, rows, ascii=ascii, colour=colour)
        if not is_big_enough(columns, rows):
            advice = f"This window is {columns}x{rows}. Make it {MIN_COLUMNS}x{MIN_ROWS} or larger"
            canvas.whole.write(wrap(f"{advice}, or press Ctrl-C and start again with --plain.", columns))
            return canvas
        area = canvas.whole.part(height=rows - KEY_ROWS)
        layer: Screen | None = self
        while layer:
            canvas.targets.clear()
            layer.draw(area)
            area, layer = layer.dialog_area(area), layer.dialog
        draw_keys(canvas.whole.row(rows - 2), self.focus().keys())
        draw_keys(canvas.whole.row(rows - 1), self.focus().more_keys())
        return canvas


def is_big_enough(columns: int, rows: int) -> bool:
    return columns + HELD_BACK_COLUMNS >= MIN_COLUMNS and rows >= MIN_ROWS


def draw_title(area: Area, title: str, detail: str = "", right: Text = "") -> Area:
    """Draw the bar along the top, and return what is under it."""
    bar = area.row(0).filled("bar").inset(1)
    x = bar.put(0, 0, title, "strong")
    bar.put(x + 2, 0, cut(detail, bar.width - x - width(right) - 4), "quiet")
    bar.right(0, right)
    return area.part(y=1)
