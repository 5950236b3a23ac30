"""One stay at a table, from finding it to leaving: takes snapshots, and shows the page that fits."""

from collections.abc import Callable
from functools import partial

from cli.screens import words
from cli.screens.finding import FindingPage
from cli.screens.kit.screen import Stage
from cli.screens.kit.text import Line, Span
from cli.screens.link import Link
from cli.screens.lobby import LobbyPage
from cli.screens.page import Page
from cli.screens.preferences import Preferences
from cli.screens.table.live import TablePage
from p2p.table import model
from p2p.table.model import Command, Leave, Options, Plan, Snapshot

MAX_LINES = 500


class Visit:
    def __init__(
        self,
        stage: Stage,
        preferences: Preferences,
        plan: Plan,
        send: Callable[[Command], None],
        ended: Callable[[Snapshot], object],
    ) -> None:
        self.stage = stage
        self.preferences = preferences
        self.plan = plan
        self.send = send
        self.ended = ended
        self.snapshot = Snapshot("connecting")
        self.lines: list[model.Line] = []
        self.flash: Line = []
        """A message that stays until the next key."""
        self.table: TablePage | None = None
        self.page: Page = FindingPage(self)
        self._serial = -1

    @property
    def has_company(self) -> bool:
        return not words.is_offline(self.plan) and words.own_member(self.snapshot.lobby) is not None

    def update(self, snapshot: Snapshot) -> None:
        if snapshot.phase == "ended":
            self.ended(snapshot)
            return
        before, self.snapshot = self.snapshot, snapshot
        self._turn_to_page()
        if self.table:
            self.table.refresh()
        if self.page is not self.table:
            self.page.refresh()
        for line in snapshot.lines:
            if line.serial > self._serial:
                self._hear(line)
        if before.lobby and snapshot.lobby and isinstance(self.page, LobbyPage):
            people = [sum(not member.bot for member in now.members) for now in (before.lobby, snapshot.lobby)]
            if people[1] > people[0]:
                self.ring()

    def show(self, page: Page) -> None:
        # Otherwise the rest of a sentence would be taken for commands.
        if chat := self.page.chat:
            self.page.close_dialog()
            page.open_chat(chat.field.text)
        self.page = page
        self.stage.show(page)

    def show_table(self) -> None:
        if self.table:
            self.show(self.table)

    def show_lobby(self) -> None:
        self.show(LobbyPage(self))

    def ring(self) -> None:
        if self.preferences.now.bell:
            self.stage.bell()

    def leave(self, *, resign: bool = False) -> None:
        self.flash = [Span("Leaving the table…", "quiet")]
        self.send(Leave(resign))

    def _turn_to_page(self) -> None:
        status, lobby = self.snapshot.game, self.snapshot.lobby
        if status and self.snapshot.phase == "game":
            if self.table is None or self.table.status.game_id != status.game_id:
                self.table, self.flash = TablePage(self, status), []
                self.show(self.table)
            elif not lobby and self.page is not self.table:
                self.show(self.table)
            return
        self.table = None
        gathering = lobby and self.snapshot.phase == "lobby" and not words.is_offline(self.plan)
        wanted = LobbyPage if gathering else FindingPage
        if not isinstance(self.page, wanted):
            self.show(wanted(self))

    def _hear(self, line: model.Line) -> None:
        self._serial = line.serial
        if line.kind == "refused":
            self.flash = [Span(line.text, "bad")]
        else:
            self.lines = [*self.lines[-MAX_LINES:], line]
        if line.kind == "nudge":
            self.ring()
        if self.table:
            self.table.hear(line)


def visit_table(
    stage: Stage,
    preferences: Preferences,
    plan: Plan,
    options: Options,
    ended: Callable[[Snapshot], object],
    on_snapshot: Callable[[Snapshot], None] | None = None,
) -> Link:
    """Start a session, and show it."""

    def publish(snapshot: Snapshot) -> None:
        if on_snapshot:
            on_snapshot(snapshot)
        stage.post(partial(visit.update, snapshot))

    link = Link(plan, options, publish)
    visit = Visit(stage, preferences, plan, link.send, ended)
    stage.show(visit.page)
    stage.spawn(link.run)
    return link
