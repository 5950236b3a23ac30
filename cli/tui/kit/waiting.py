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
from p2p.progress import Cancelled, Meter, Progress

T = TypeVar("T")


def draw_meter(area: Area, meter: Meter) -> None:
    """Three rows: what is being done, how far it has come, and a bar."""
    filled = round(meter.done * area.width)
    bar = [Span("█" * filled, "accent"), Span("░" * (area.width - filled), "quiet")]
    area.write([f"{meter.doing}…", [Span(meter.extent, "quiet")], bar])


class Waiting(Screen):
    """It opens itself over a screen, and is that screen's dialog for as long as the user waits."""

    def __init__(self, stage: Stage, over: Screen, title: str, doing: str) -> None:
        self.stage, self.over, self.title = stage, over, title
        self.meter = Meter(doing, lambda _: stage.post(lambda: None))
        over.dialog = self

    def start(self, work: Callable[[Progress], T], then: Callable[[T], object]) -> None:
        """`then` gets the result, in the screen's thread. The work stops if the user stops waiting."""

        def run() -> None:
            try:
                with suppress(Cancelled):
                    self.stage.post(partial(self._finish, partial(then, work(self._progress))))
            except UserError as error:
                tell = partial(self.over.open, partial(Pager, {self.title: [str(error)]}))
                self.stage.post(partial(self._finish, tell))

        self.stage.spawn(run)

    def _progress(self, done: float) -> None:
        if self.over.dialog is not self:
            raise Cancelled
        self.meter(done)

    def draw(self, area: Area) -> None:
        draw_meter(box(area, self.title, TEXT_COLUMNS, 3), self.meter)

    def keys(self) -> list[Key]:
        return [key("escape", "stop waiting", self.over.close_dialog)]

    def on_hidden(self) -> None:
        """Stop waiting, or the result would act on whatever is shown by then, such as the next game."""
        self.over.close_dialog()

    def _finish(self, action: Action) -> None:
        if self.over.dialog is self:
            self.over.close_dialog()
            action()
