"""A box with a bar that fills while another thread works."""

from cli.present.text import Span
from cli.tui.kit.canvas import Area
from cli.tui.kit.dialogs import TEXT_COLUMNS, box
from cli.tui.kit.keys import Key, key
from cli.tui.kit.screen import Screen, Stage


class Waiting(Screen):
    """It opens itself over a screen, and is that screen's dialog for as long as the user waits."""

    def __init__(self, stage: Stage, over: Screen, title: str, doing: str) -> None:
        self.stage, self.over, self.title, self.doing = stage, over, title, doing
        self.filled = 0
        over.dialog = self

    def progress(self, done: float) -> None:
        """From any thread."""
        if (filled := round(done * TEXT_COLUMNS)) > self.filled:
            self.filled = filled
            self.stage.post(lambda: None)

    def draw(self, area: Area) -> None:
        bar = [Span("█" * self.filled, "accent"), Span("░" * (TEXT_COLUMNS - self.filled), "quiet")]
        box(area, self.title, TEXT_COLUMNS, 3).write([f"{self.doing}…", "", bar])

    def keys(self) -> list[Key]:
        return [key("escape", "stop waiting", self.over.close_dialog)]
