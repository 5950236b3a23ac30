"""The real table over a game on the plain dealer: any position against any bot, and the guided games."""

from collections.abc import Callable
from functools import partial

from cli.present.guide import GuidedGame
from cli.present.lessons import with_cards
from cli.present.practice import PracticeGame, PracticeSession
from cli.present.preferences import Preferences
from cli.present.text import Span, Spans, Text, spans
from cli.tui.game_page import GamePage
from cli.tui.kit.canvas import Action
from cli.tui.kit.keys import Key, key
from cli.tui.kit.screen import Stage
from cli.tui.table.layout import SideNote
from cli.tui.visit import Visit
from engine.game import Move
from engine.words import Phrase
from p2p.client.model import Snapshot
from p2p.client.plans import Join

BOT_PAUSE_S = 0.8


class PracticePage(GamePage):
    """`stage.show(PracticePage(...))` starts it, and `back` is called when the user leaves."""

    closing_title = "How it went"

    def __init__(self, stage: Stage, preferences: Preferences, game: PracticeGame, back: Action) -> None:
        self.game = game
        self.back = back
        session = PracticeSession(
            game,
            lambda snapshot: stage.post(partial(self._update, snapshot)),
            lambda work: stage.later(BOT_PAUSE_S, partial(stage.spawn, work)),
        )
        snapshot, show = game.snapshot(), partial(stage.show, self)
        assert snapshot.game
        super().__init__(Visit(stage, preferences, Join(), session.send, show, show, snapshot), snapshot.game)
        self.closing: list[Text] = []
        self.refresh()
        session.run()

    def heading(self) -> Spans:
        return [Span(f"{self.game.title}: nothing is signed or kept", "quiet")]

    def keys(self) -> list[Key]:
        return [key("enter", "done", self.visit.leave)] if self.status.result else super().keys()

    def notes(self) -> list[SideNote]:
        text = [span for paragraph in self.closing for span in (*spans(paragraph), Span(" "))]
        return [SideNote(self.closing_title, text)] if text else super().notes()

    def objection(self, move: Move) -> Phrase | None:
        return self.game.objection(move)

    def _update(self, snapshot: Snapshot) -> None:
        if snapshot.phase == "ended":
            self.back()
            return
        self.visit.snapshot = snapshot
        self.refresh()
        if self.status.result:
            self.closing = self.game.closing()


class GuidePage(PracticePage):
    closing_title = "Well played"

    def __init__(self, stage: Stage, preferences: Preferences, game: str, back: Action) -> None:
        self.guide = GuidedGame(game, preferences.name)
        preferences.note_guide_offered(game)
        super().__init__(stage, preferences, self.guide, back)

    def refresh(self) -> None:
        super().refresh()
        if self.choosing_at and (move := self.guide.wanted()).kind != "discard":
            self.picker.advised = move.cards

    def notes(self) -> list[SideNote]:
        if not self.choosing_at:
            return super().notes()
        return [SideNote(self.guide.progress, self.scene.words(with_cards(self.guide.step.idea)))]

    def prompt(self) -> Text:
        move = self.picker.staged() if len(self.status.view.moves()) > 1 else None
        if move and not self.objection(move):
            return "That is it. Enter confirms the move."
        if move and not self.guide.is_begun_by(move):
            return "That is not this step's move. Press Esc to take it back."
        return self.scene.words(with_cards(self.guide.step.keys))

    def hinter(self) -> Callable[[], tuple[Move, Spans]]:
        move = self.guide.wanted()
        return lambda: (move, [Span("It is the move that this step teaches.")])
