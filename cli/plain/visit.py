"""The state of one visit to a table in the plain mode, which typed commands read and change."""

from cli.plain.console import Console
from cli.plain.narrator import Narrator
from cli.present.evening import is_away
from cli.present.preferences import Preferences
from p2p.client.background import SessionThread
from p2p.client.model import Host, Leave, Options, Plan, Snapshot


class PlainVisit:
    def __init__(self, console: Console, preferences: Preferences, plan: Plan, options: Options) -> None:
        self.console = console
        self.write = console.write
        self.narrator = Narrator(console, preferences, plan)
        self.session = SessionThread(plan, options, console.news.put)
        self.snapshot = Snapshot("connecting")
        self.played: tuple[bytes, tuple[int, int]] | None = None
        """The game and position of the move that was sent last."""
        self.rematch_of: bytes | None = None
        self.started = isinstance(plan, Host) and plan.offline
        self.leaving = False

    @property
    def choosing(self) -> bool:
        status = self.snapshot.game
        asked = status and status.view.choice and not is_away(self.snapshot)
        return bool(status and asked and self.played != (status.game_id, status.position))

    def leave(self, *, resign: bool = False) -> None:
        self.leaving = self.narrator.leaving = True
        self.session.send(Leave(resign))
