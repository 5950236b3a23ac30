"""After a game: how it was won, the opened hands, the score, and what next."""

from functools import partial

from cli.present import meanwhile
from cli.present.alerts import standing
from cli.present.evening import cautions, next_step
from cli.present.lobby import may_start, own_member, settings_summary
from cli.present.proposals import invitation_to_invent
from cli.present.scene import Scene
from cli.present.score import match_state, result_headline, short_score
from cli.present.text import Span, Text, cut, width, wrap_all
from cli.tui import forms
from cli.tui.away import away_keys, new_match_keys
from cli.tui.kit.keys import Key, key
from cli.tui.page import Page
from cli.tui.replay import open_replay
from cli.tui.table.display import GameDisplay
from cli.tui.table.hand import draw_opened
from cli.tui.table.layout import Layout, SideNote
from p2p.client.commands import Rematch, Start
from p2p.client.model import GameStatus

NAME_COLUMNS = 16


class Ending:
    def __init__(self, page: Page, display: GameDisplay) -> None:
        self.page = page
        self.visit = page.visit
        self.display = display

    def draw(self, layout: Layout, scene: Scene, status: GameStatus) -> None:
        self.display.draw_ending(layout.felt.filled("felt"), scene)
        draw_opened(layout.hand, scene, range(len(scene.names)))
        columns = layout.message.width
        lines = wrap_all(self._message(scene, status, columns), columns)
        layout.message.write([*meanwhile.in_rows(scene, columns, layout.message.height - len(lines)), *lines])

    def keys(self) -> list[Key]:
        lobby, keys = self.visit.snapshot.lobby, []
        me = own_member(lobby)
        if lobby and me:
            if not me.ready:
                label = "new match" if lobby.champions else "rematch"
                keys.append(key("r", label, partial(self.visit.send, Rematch())))
            if (me.ready or me.sitting_out) and may_start(lobby):
                keys.append(key("s", "start now", partial(self.visit.send, Start())))
            if me.opener:
                form = partial(forms.next_game, lobby, partial(self.visit.reconfigure, lobby.settings))
                keys.append(key("g", "change game", partial(self.page.open, form)))
            keys += [*new_match_keys(self.page), *away_keys(self.page)]
        if lobby:
            keys.append(
                key("t", "read the variant" if me and me.facts.reading else "seats", self.visit.show_lobby)
            )
        if self.visit.snapshot.log:
            keys.append(key("v", "replay", self._replay))
            if self.visit.show_review:
                keys.append(key("a", "review", self.visit.show_review))
        return keys

    def _message(self, scene: Scene, status: GameStatus, columns: int) -> list[Text]:
        lobby = self.visit.snapshot.lobby
        headline = [Span(f" {result_headline(status, scene.names)} ", "badge"), Span(f" {scene.ending()}")]
        doubt = [Span(text, "bad")] if (text := standing(status, scene.names)) else []
        if lobby is None or not lobby.games_played or status.rival_winners is not None:
            return [headline, self.visit.flash or doubt]
        state = Span(f"{match_state(lobby)}: ")
        step = next_step(lobby, "Press r", "Press s")
        aside = self.visit.flash or doubt
        rows = 1 if aside or width(headline) > columns or width(step) > columns else 2
        score = cut(short_score(lobby, NAME_COLUMNS), rows * (columns - 5) - width([state]))
        return [headline, [state, Span(score, "strong")], *([aside] if aside else []), [Span(step, "accent")]]

    def note(self) -> SideNote | None:
        """A note of the next game's terms, which the user agrees to by being ready."""
        lobby = self.visit.snapshot.lobby
        if lobby is None or own_member(lobby) is None:
            return None
        facts = [f"{settings_summary(lobby)}.", *cautions(lobby), invitation_to_invent(lobby, "Press i")]
        return SideNote("Next game", " ".join(filter(None, facts)), "")

    def _replay(self) -> None:
        assert self.visit.snapshot.log
        open_replay(self.visit.stage, self.page, self.visit.snapshot.log, self.visit.show_table)
