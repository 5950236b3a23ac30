"""The user's settings, as the screens change them."""

import contextlib
from dataclasses import replace
from typing import Any

from p2p.errors import UserError
from p2p.store import settings


class Preferences:
    def __init__(self) -> None:
        self.now = settings.load()

    @property
    def name(self) -> str:
        return self.now.name or settings.default_name()

    def note_guide_offered(self, game: str) -> bool:
        """Returns whether this is the first time, for someone who has not played that game."""
        first = game not in self.now.guides_offered + self.now.tips_seen
        if first:
            self.change(guides_offered=(*self.now.guides_offered, game))
        return first

    def change_sort(self) -> str:
        """Sort hands the other way, and say so."""
        self.change(sort="suit" if self.now.sort == "rank" else "rank")
        return f"Your hand is sorted by {self.now.sort}."

    def change(self, **values: Any) -> None:
        self.now = replace(self.now, **values)
        # A setting that cannot be stored still holds for this run, and is no reason to stop a game.
        with contextlib.suppress(UserError):
            settings.save(replace(settings.load(), **values))
