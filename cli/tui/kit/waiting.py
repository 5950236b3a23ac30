"""A box with a bar that fills while another thread works."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from cli.present.text import Span
from cli.tui.kit.canvas import Action, Area
from cli.tui.kit.dialogs import TEXT_COLUMNS, Pager, box
from cli.tui.kit.keys import Key, key
from cli.tui.kit.screen import Screen, Stage
from p2p.errors import UserError
from p2p.progress import Progress

T = TypeVar("T")


class _Abandoned(Exception):
    pass


class Waiting(Screen):
    """It opens itself over a screen, and is that screen's dialog for as long as the user waits."""

    def __init__(self, stage: Stage, over: Screen, title: str, doing: str) -> None:
        self.stage, self.over, self.title, self.doing = stage, over, title, doing
        self.filled = 0
        over.dialog = self

    def start(self, work: Callable[[Progress], T], then: Callable[[T], object]) -> None:
        """`then` gets the result, in the screen's thread. The work stops if the user stops waiting."""

        def run() -> None:
            try:
                with suppress(_Abandoned):
                    self.stage.post(partial(self._finish, partial(then, work(self._progress))))
            except UserError as error:
                tell = partial(self.over.open, partial(Pager, {self.title: [str(error)]}))
                self.stage.post(partial(self._finish, tell))

        self.stage.spawn(run)

    def _progress(self, done: float) -> None:
        if self.over.dialog is not self:
            raise _Abandoned
        if (filled := round(done * TEXT_COLUMNS)) > self.filled:
            self.filled = filled
            self.stage.post(lambda: None)

    def draw(self, area: Area) -> None:
        bar = [Span("█" * self.filled, "accent"), Span("░" * (TEXT_COLUMNS - self.filled), "quiet")]
        box(area, self.title, TEXT_COLUMNS, 3).write([f"{self.doing}…", "", bar])

    def keys(self) -> list[Key]:
        return [key("escape", "stop waiting", self.over.close_dialog)]

    def _finish(self, action: Action) -> None:
        if self.over.dialog is self:
            self.over.close_dialog()
            action()
