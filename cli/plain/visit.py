"""The state of one visit to a table in the plain mode, which typed commands read and change."""

import threading
from abc import ABC, abstractmethod
from typing import Protocol

from cli.plain.console import Console, News
from cli.plain.narrator import Narrator
from cli.present.drafting import Draft
from cli.present.evening import is_away
from cli.present.practice import PracticeSession
from cli.present.preferences import Preferences
from cli.web.live import ShowableSession
from engine.variants.model import Variant
from p2p.client.commands import Leave
from p2p.client.model import Snapshot
from p2p.client.plans import Host, Options, Plan
from p2p.progress import Meter


class Editor(Protocol):
    """A dialogue that, while it is open, is offered each line before the table's commands are."""

    def takes(self, line: str, *, is_a_command: bool) -> bool: ...

    def close(self) -> None: ...


class PlainVisit(ABC):
    session: ShowableSession | PracticeSession

    def __init__(self, narrator: Narrator) -> None:
        self.console = narrator.console
        self.write = narrator.write
        self.narrator = narrator
        self.snapshot = Snapshot("connecting")
        self.played: tuple[bytes, tuple[int, int]] | None = None
        """The game and position of the move that was sent last."""
        self.rematch_of: bytes | None = None
        self.started = isinstance(narrator.plan, Host) and narrator.plan.offline
        self.leaving = False
        self.printed: Variant | None = None
        """The variant that was last printed whole."""
        self.drafts: dict[str, Draft] = {}
        """By game: the card that the user is inventing, until it goes in."""
        self.editor: Editor | None = None
        self.playtest: Meter | None = None
        self.amended: set[bytes] = set()
        """Proposals that took the place of one which the user may have been about to accept."""

    @abstractmethod
    def start(self) -> None:
        """Set the session going."""

    def next_news(self, *, reading: bool) -> News:
        return self.console.next(reading=reading)

    @property
    def choosing(self) -> bool:
        status = self.snapshot.game
        asked = status and status.view.choice and not is_away(self.snapshot)
        return bool(status and asked and self.played != (status.game_id, status.position))

    def leave(self, *, resign: bool = False) -> None:
        self.leaving = self.narrator.leaving = True
        self.session.send(Leave(resign))


class LiveVisit(PlainVisit):
    session: ShowableSession

    def __init__(self, console: Console, preferences: Preferences, plan: Plan, options: Options) -> None:
        super().__init__(Narrator(console, preferences, plan))
        self.session = ShowableSession(plan, options, console.news.put)

    def start(self) -> None:
        threading.Thread(target=self._run_session, daemon=True).start()

    def _run_session(self) -> None:
        try:
            self.session.run()
        except Exception as error:
            self.console.news.put(error)
