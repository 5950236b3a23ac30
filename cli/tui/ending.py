"""After a game: how it was won, the opened hands, the score, and what next."""

from functools import partial

from cli.present.alerts import standing
from cli.present.lobby import game_title, may_start, own_member
from cli.present.scene import Scene
from cli.present.score import match_state, result_headline, score_line
from cli.present.text import Span, Spans, Text, cut, width, wrap_all
from cli.tui import forms
from cli.tui.kit.keys import Key, key
from cli.tui.page import Page
from cli.tui.replay import open_replay
from cli.tui.table.display import GameDisplay
from cli.tui.table.hand import draw_opened
from cli.tui.table.layout import Layout
from engine.phrases import listed
from p2p.client.model import GameStatus, Lobby, Rematch, Start


class Ending:
    def __init__(self, page: Page, display: GameDisplay) -> None:
        self.page = page
        self.visit = page.visit
        self.display = display

    def draw(self, layout: Layout, scene: Scene, status: GameStatus) -> None:
        self.display.draw_ending(layout.felt.filled("felt"), scene)
        draw_opened(layout.hand, scene, range(len(scene.names)))
        columns = layout.message.width
        layout.message.write(wrap_all(self._message(scene, status, columns), columns))

    def keys(self) -> list[Key]:
        lobby, keys = self.visit.snapshot.lobby, []
        me = own_member(lobby)
        if lobby and me:
            if not me.ready:
                label = "new match" if lobby.champions else "rematch"
                keys.append(key("r", label, partial(self.visit.send, Rematch())))
            elif may_start(lobby):
                keys.append(key("s", "start now", partial(self.visit.send, Start())))
            if me.opener:
                form = partial(forms.next_game, lobby, self.visit.send)
                keys.append(key("g", "change game", partial(self.page.open, form)))
            keys.append(key("t", "seats", self.visit.show_lobby))
        if self.visit.snapshot.log:
            keys.append(key("v", "replay", self._replay))
        return keys

    def _message(self, scene: Scene, status: GameStatus, columns: int) -> list[Text]:
        lobby = self.visit.snapshot.lobby
        headline = [Span(f" {result_headline(status, scene.names)} ", "badge"), Span(f" {scene.ending()}")]
        doubt = [Span(text, "bad")] if (text := standing(status, scene.names)) else []
        if lobby is None or not lobby.games_played or status.rival_winners is not None:
            return [headline, self.visit.flash or doubt]
        state = Span(f"{match_state(lobby)}: ", "accent" if lobby.champions else "")
        score = Span(cut(score_line(lobby), 2 * columns - 10 - width([state])), "strong")
        return [headline, [state, score], self.visit.flash or doubt or _next(lobby)]

    def _replay(self) -> None:
        assert self.visit.snapshot.log
        open_replay(self.visit.stage, self.page, self.visit.snapshot.log, self.visit.show_table)


def _next(lobby: Lobby) -> Spans:
    me = own_member(lobby)
    if me is None:
        return [Span("Stay, and you will see the next game.", "quiet")]
    people = [member for member in lobby.members if member.connected and not member.bot and not member.me]
    game = game_title(lobby.settings.game)
    if me.ready:
        awaited = listed([member.name for member in people if not member.ready]) or "more players"
        return [Span(f"Next: {game}. Waiting for {awaited}.")]
    if keen := [member.name for member in people if member.ready]:
        return [
            Span(
                f"{listed(keen)} {'are' if keen[1:] else 'is'} ready for {game}. Press r to join in.",
                "accent",
            )
        ]
    return [Span(f"Press r for another game of {game}.")]
