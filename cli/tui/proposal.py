"""A proposed card, as everyone sees it: to answer, to talk over, and to follow to its outcome."""

from functools import partial

from cli.present import proposals
from cli.present.lobby import own_member
from cli.present.text import Span, Spans, Text, wrap_all
from cli.tui.editor import Editor, run_playtest
from cli.tui.kit.canvas import Area
from cli.tui.kit.keys import Final, Key, key
from cli.tui.kit.screen import draw_title
from cli.tui.page import Page
from cli.tui.printed_card import LEAST_CARD_ROWS, draw_change, rows_for
from cli.tui.variant import save_variant
from cli.tui.visit import Visit
from p2p.client.card_news import outcome
from p2p.client.commands import Answer, Withdraw
from p2p.client.model import Proposal, Standing

STATUS_ROWS = 3
_VERBS = {True: "accept", False: "refuse"}


class ProposalPage(Page):
    """It comes up unasked, so an answer takes two keys: one to choose it, and Enter."""

    def __init__(self, visit: Visit, proposal: Proposal) -> None:
        super().__init__(visit)
        self.proposal = proposal
        self.variant = self.lobby.settings.variant
        self.staged: bool | None = None

    def refresh(self) -> None:
        """Follow this proposal only. If it has gone, as after an amendment, show it as withdrawn."""
        gone = self.proposal._replace(asks_me=False)
        if gone.standing in (Standing.OPEN, Standing.REFUSED):
            gone = gone._replace(standing=Standing.WITHDRAWN)
        self.proposal = next((it for it in self.lobby.proposals if it.id == self.proposal.id), gone)

    def draw(self, area: Area) -> None:
        it = self.proposal
        title = f"{'You propose' if it.mine else f'{it.author} proposes'} {proposals.a_thing(self.variant)}"
        left = f"{it.left_s // 60}:{it.left_s % 60:02} to answer" if it.standing is Standing.OPEN else ""
        body = draw_title(area, title, right=left)
        rows = max(LEAST_CARD_ROWS, rows_for(body.width - 2, self.variant, it.card, it.replaces))
        rows = min(rows, body.height - STATUS_ROWS)
        labels = ("Before", "From the next game") if it.standing.is_in else ("Now", "Proposed")
        draw_change(
            body.part(height=rows).filled("felt").inset(1), self.variant, it.card, it.replaces, labels
        )
        status = wrap_all(self._status(), body.width - 2)[:STATUS_ROWS]
        gap = body.height - rows > STATUS_ROWS + 4
        body.part(1, rows + gap).write(status)
        chat = body.part(y=rows + gap + STATUS_ROWS, height=body.height - rows - gap - STATUS_ROWS - 1)
        if chat.height > 2 and self.visit.has_company:
            self.draw_chat(chat.framed("Chat").inset(1))
        elif self.visit.has_company and rows + len(status) < body.height:
            self.draw_chat(body.row(body.height - 1).inset(1))

    def keys(self) -> list[Key]:
        it, keys = self.proposal, []
        if it.asks_me:
            if self.staged is not None:
                answer = Answer(it.id, self.staged)
                keys.append(key("enter", "confirm", Final(partial(self.visit.send, answer), answer)))
            keys += [
                key("y", "accept", partial(self._stage, True)),
                key("n", "refuse", partial(self._stage, False)),
            ]
        elif it.mine and not it.standing.is_in and proposals.may_propose(self.lobby):
            keys.append(key("a", "amend", self._open_editor))
            if proposals.own_proposal(self.lobby):
                keys.append(key("w", "withdraw", self._withdraw))
        elif it.standing is not Standing.OPEN:
            keys.append(key("enter", "go on", self._back))
        if it.standing.is_in:
            keys.append(key("s", "save the variant", self._save))
        elif self.variant.game == self.lobby.settings.game:
            keys.append(key("t", "playtest it", partial(run_playtest, self.visit, self, it.card)))
        return keys

    def more_keys(self) -> list[Key]:
        inventing = self.proposal.standing.is_in and proposals.may_propose(self.lobby)
        return [
            key("escape", "answer later" if self.proposal.asks_me else "back", self._back),
            *self.chat_keys(),
            *([key("i", "invent another", self._open_editor)] if inventing else []),
        ]

    def on_input(self) -> None:
        """A key between choosing an answer and confirming it takes the choice back."""
        super().on_input()
        self.staged = None

    def _status(self) -> list[Text]:
        it = self.proposal
        flash = [self.visit.flash] if self.visit.flash else []
        if it.asks_me:
            return [self._question(), proposals.tally(it), *flash]
        if it.standing in (Standing.OPEN, Standing.ENTERED):
            return [[Span(proposals.tally(it), "strong")], *flash]
        badge = {
            Standing.AGREED: Span(" It's in! ", "badge"),
            Standing.IMPOSED: Span(" Not agreed ", "alarm"),
        }
        lines: list[Text] = [[badge.get(it.standing, Span(" Not in ", "alarm")), Span(f" {outcome(it)}")]]
        if it.mine and not it.standing.is_in:
            lines.append("Your draft is kept. Press a to amend it and propose it again.")
        return [*lines, *flash]

    def _question(self) -> Spans:
        if self.staged is None:
            ask = "Press y to accept or n to refuse. It goes in if all accept."
        else:
            ask = f"Press Enter to {_VERBS[self.staged]} it."
        return [
            Span(" Your say ", "badge"),
            Span(f" {ask}", "accent" if self.staged is not None else "strong"),
        ]

    def _stage(self, agrees: bool) -> None:
        self.staged = agrees

    def _open_editor(self) -> None:
        self.open(partial(Editor, self.visit))

    def _withdraw(self) -> None:
        self.visit.send(Withdraw())
        self._back()

    def _save(self) -> None:
        self.visit.flash = save_variant(self.lobby.settings.variant)

    def _back(self) -> None:
        me = own_member(self.lobby)
        at_table = self.visit.snapshot.game and not (me and me.facts.reading)
        (self.visit.show_table if at_table else self.visit.show_lobby)()
