"""Follows one visit to a table, from finding it to leaving, and shows the page that fits each snapshot."""

from collections.abc import Callable
from functools import partial

from cli.present import evening, proposals
from cli.present.lobby import own_member
from cli.present.preferences import Preferences
from cli.present.text import Span
from cli.tui.editor import Editor
from cli.tui.finding import FindingPage
from cli.tui.kit.screen import Stage
from cli.tui.link import LinkDialog
from cli.tui.live import TablePage
from cli.tui.lobby import LobbyPage
from cli.tui.page import Page
from cli.tui.practice import GuidePage
from cli.tui.proposal import ProposalPage
from cli.tui.visit import Visit
from cli.web.link import LIVE
from cli.web.live import ShowableSession
from p2p.client.changes import Changes
from p2p.client.commands import Command
from p2p.client.model import Line, Snapshot
from p2p.client.plans import Options, Plan
from p2p.errors import UserError

MAX_LINES = 500


class Router:
    def __init__(
        self,
        stage: Stage,
        preferences: Preferences,
        plan: Plan,
        send: Callable[[Command], None],
        ended: Callable[[Snapshot], object],
    ) -> None:
        self.visit = Visit(
            stage,
            preferences,
            plan,
            send,
            self.show_table,
            self.show_lobby,
            show_guide=self.show_guide,
            show_review=self.show_review,
            show_proposal=self.show_proposal,
        )
        self.ended = ended
        self.table: TablePage | None = None
        self.page: Page = FindingPage(self.visit)
        self._presented: set[bytes] = set()
        """The proposals that have come onto the screen by themselves. Each does so once."""

    def update(self, snapshot: Snapshot) -> None:
        if snapshot.phase == "ended":
            self.ended(snapshot)
            return
        changes, self.visit.snapshot = Changes(self.visit.snapshot, snapshot), snapshot
        self._turn_to_page(changes)
        if self.table:
            self.table.refresh()
        if self.page is not self.table:
            self.page.refresh()
        for line in changes.lines:
            self._on_line(line)
        if _must_read(snapshot) and not _must_read(changes.before) and self.page is self.table:
            self.show_lobby()
        self._follow_proposals(changes)
        if evening.time_grew_short(changes):
            self.visit.ring()
        if evening.time_ran_out(changes):
            self.visit.flash = [Span(evening.OUT_OF_TIME, "bad")]
        if changes.before.lobby and changes.arrived and isinstance(self.page, LobbyPage):
            self.visit.ring()

    def show(self, page: Page) -> None:
        # Chat that is being typed moves to the new page, or its remaining letters would act as keys there.
        if self.page.chat:
            self.page.close_dialog()
            page.open_chat()
        # `--web` shows its link before the table is found, and the user has yet to scan it.
        if isinstance(self.page, FindingPage) and isinstance(dialog := self.page.dialog, LinkDialog):
            page.open(dialog.moved)
        if isinstance(self.page.dialog, Editor):
            self.page.dialog.close()
        self.page = page
        self.visit.stage.show(page)

    def show_table(self) -> None:
        if self.table:
            self.show(self.table)

    def show_lobby(self) -> None:
        self.show(LobbyPage(self.visit))

    def show_proposal(self) -> None:
        if proposal := proposals.to_look_at(self.visit.snapshot.lobby):
            self._presented.add(proposal.id)
            self.show(ProposalPage(self.visit, proposal))

    def show_review(self) -> None:
        from cli.tui.review import ReviewPage

        visit = self.visit
        assert visit.snapshot.log
        visit.stage.show(
            ReviewPage(visit.stage, visit.preferences, visit.snapshot.log, None, self.show_table)
        )

    def show_guide(self) -> None:
        visit = self.visit
        assert visit.snapshot.game
        self.show(
            GuidePage(visit.stage, visit.preferences, visit.snapshot.game.view.game.name, self.show_table)
        )

    def show_link(self, session: ShowableSession) -> None:
        try:
            self.page.open(partial(LinkDialog, self.visit.stage, session.show(), LIVE, session.stop_showing))
        except UserError as error:
            self.visit.flash = [Span(str(error), "bad")]

    def _turn_to_page(self, changes: Changes) -> None:
        status, lobby = self.visit.snapshot.game, self.visit.snapshot.lobby
        if status and self.visit.snapshot.phase == "game":
            if self.table is None or changes.new_game:
                self.table, self.visit.flash = TablePage(self.visit, status), []
                self.show(self.table)
            elif not lobby and self.page is not self.table:
                self.show(self.table)
            return
        self.table = None
        gathering = lobby and self.visit.snapshot.phase == "lobby" and not lobby.offline
        wanted = LobbyPage if gathering else FindingPage
        if not (isinstance(self.page, wanted) or (lobby and isinstance(self.page, ProposalPage))):
            self.show(wanted(self.visit))

    def _follow_proposals(self, changes: Changes) -> None:
        """A card that needs the user comes up once no dialog is open, other than chat, which stays open."""
        lobby, page = changes.after.lobby, self.page
        proposals.drop_drafts_that_are_in(self.visit.drafts, changes)
        asked_before = {it.id for it in proposals.asking(changes.before.lobby)}
        if any(it.id not in asked_before for it in proposals.asking(lobby)):
            self.visit.ring()
        is_answering = isinstance(page, ProposalPage) and page.proposal.asks_me
        is_busy = is_answering or (page.dialog and not page.chat)
        due = proposals.to_present(lobby, self._presented)
        if due and not is_busy and not isinstance(page, FindingPage):
            self._presented.add(due.id)
            self.show(ProposalPage(self.visit, due))

    def _on_line(self, line: Line) -> None:
        if line.kind == "refused":
            self.visit.flash = [Span(line.text, "bad")]
        else:
            self.visit.lines = [*self.visit.lines[-MAX_LINES:], line]
        if line.kind == "nudge":
            self.visit.ring()
        if self.table:
            self.table.on_line(line)


def _must_read(snapshot: Snapshot) -> bool:
    """Whether the game is over, and the next waits for the user to read its variant."""
    me = own_member(snapshot.lobby)
    return bool(me and me.facts.reading and snapshot.game and snapshot.game.result)


def visit_table(
    stage: Stage,
    preferences: Preferences,
    plan: Plan,
    options: Options,
    ended: Callable[[Snapshot], object],
    *,
    web: bool = False,
) -> ShowableSession:
    """Start a session, and show it. With `web`, browsers are shown it too."""
    session = ShowableSession(plan, options, lambda snapshot: stage.post(partial(router.update, snapshot)))
    router: Router = Router(stage, preferences, plan, session.send, ended)
    router.visit.show_link = partial(router.show_link, session)
    if web:
        session.show()  # A failure is the command's error, before any screen is drawn.
        router.show_link(session)
    stage.show(router.page)
    stage.spawn(session.run)
    return session
