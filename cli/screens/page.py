"""What every page of a visit to a table has."""

from functools import partial
from typing import TYPE_CHECKING

from cli.screens.kit.entry import Entry
from cli.screens.kit.keys import Key, key
from cli.screens.kit.screen import Screen
from p2p.table.model import Say

if TYPE_CHECKING:
    from cli.screens.visit import Visit


class Page(Screen):
    def __init__(self, visit: "Visit") -> None:
        self.visit = visit

    def refresh(self) -> None:
        """A new snapshot has come."""

    def press(self, name: str) -> None:
        self.visit.flash = []
        super().press(name)

    def chat_keys(self) -> list[Key]:
        if not self.visit.has_company:
            return []
        entry = partial(Entry, "Say", "send", lambda text: self.visit.send(Say(text)))
        return [key("c", "chat", partial(self.open, entry))]
