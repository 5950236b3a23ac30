"""What every page of a visit to a table has."""

from cli.present.lobby import chat_line
from cli.present.text import Span, wrap
from cli.tui.kit.canvas import Area
from cli.tui.kit.input_line import InputLine
from cli.tui.kit.keys import Key, key
from cli.tui.kit.screen import Screen
from cli.tui.visit import Visit
from p2p.client.commands import Say
from p2p.client.model import Lobby


class Page(Screen):
    def __init__(self, visit: Visit) -> None:
        self.visit = visit

    @property
    def lobby(self) -> Lobby:
        """For the pages that are shown only while there is one."""
        assert self.visit.snapshot.lobby
        return self.visit.snapshot.lobby

    def refresh(self) -> None:
        """A new snapshot has come."""

    def on_input(self) -> None:
        self.visit.flash = []

    @property
    def chat(self) -> InputLine | None:
        """The line of chat that is being typed."""
        return self.dialog if isinstance(self.dialog, InputLine) and not self.dialog.complete else None

    def open_chat(self) -> None:
        def send(text: str) -> None:
            self.visit.chat_draft.set("")
            self.visit.send(Say(text))

        self.dialog = InputLine("Say", "send", send, self.close_dialog, field=self.visit.chat_draft)

    def draw_chat(self, area: Area, if_none: str = "") -> None:
        said = (chat_line(line) for line in self.visit.lines[-area.height :])
        rows = [row for text in said for row in wrap(text, area.width, 2)]
        area.write(rows[-area.height :] or [[Span(if_none, "quiet")]])

    def web_keys(self, *, labelled: bool = True) -> list[Key]:
        show = self.visit.show_link
        return [key("w", "web" if labelled else "", show, optional=True)] if show else []

    def chat_keys(self) -> list[Key]:
        return [key("c", "chat", self.open_chat)] if self.visit.has_company else []
