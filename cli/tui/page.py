"""What every page of a visit to a table has."""

from cli.tui.kit.input_line import InputLine
from cli.tui.kit.keys import Key, key
from cli.tui.kit.screen import Screen
from cli.tui.visit import Visit
from p2p.client.commands import Say


class Page(Screen):
    def __init__(self, visit: Visit) -> None:
        self.visit = visit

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

    def web_keys(self, *, labelled: bool = True) -> list[Key]:
        return (
            [key("w", "web" * labelled, self.visit.show_link, optional=True)] if self.visit.show_link else []
        )

    def chat_keys(self) -> list[Key]:
        return [key("c", "chat", self.open_chat)] if self.visit.has_company else []
