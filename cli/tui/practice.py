"""The real table over a game on the plain dealer: any position against any bot, and the guided games."""

from collections.abc import Callable
from functools import partial

from cli.present.guide import GuidedGame
from cli.present.practice import PracticeGame
from cli.present.preferences import Preferences
from cli.present.text import Span, Spans, Text
from cli.tui.kit.canvas import Action
from cli.tui.kit.keys import Key, key
from cli.tui.kit.screen import Stage
from cli.tui.live import TablePage
from cli.tui.table.layout import SideNote
from cli.tui.visit import Visit
from engine.game import Move
from engine.old_words import from_old
from engine.words import Phrase
from p2p.client.model import Command, Join, Leave, Play

BOT_PAUSE_S = 0.8


class PracticePage(TablePage):
    """`stage.show(PracticePage(...))` starts it, and `back` is called when the user leaves."""

    def __init__(self, stage: Stage, preferences: Preferences, game: PracticeGame, back: Action) -> None:
        self.game = game
        self.back = back
        self.closed = False
        snapshot = game.snapshot()
        assert snapshot.game
        show = partial(stage.show, self)
        super().__init__(Visit(stage, preferences, Join(), self._handle, show, show, snapshot), snapshot.game)
        self.tipping = False
        self._go_on()

    def heading(self) -> Spans:
        return [Span(f"{self.game.title}: nothing is signed or kept", "quiet")]

    def keys(self) -> list[Key]:
        return [key("enter", "done", self.visit.leave)] if self.status.result else self.picker.all_keys()

    def more_keys(self) -> list[Key]:
        return [
            key("q", "leave", self.visit.leave) if "q" in it.actions else it
            for it in super().more_keys()
            if "f" not in it.actions
        ]

    def objection(self, move: Move) -> Phrase | None:
        return self.game.objection(move)

    def _handle(self, command: Command) -> None:
        if isinstance(command, Play):
            self.game.play(command.move)
            self.visit.stage.post(self._go_on)
        elif isinstance(command, Leave):
            self.closed = True
            self.back()

    def _go_on(self) -> None:
        self.visit.snapshot = self.game.snapshot()
        self.refresh()
        stage = self.visit.stage
        if view := self.game.bot_view():
            think = partial(stage.spawn, lambda: stage.post(partial(self._bot_moves, self.game.bot(view))))
            stage.later(BOT_PAUSE_S, think)

    def _bot_moves(self, move: Move) -> None:
        if not self.closed:
            self.game.play(move)
            self._go_on()


class GuidePage(PracticePage):
    def __init__(self, stage: Stage, preferences: Preferences, game: str, back: Action) -> None:
        self.guide = GuidedGame(game, preferences.name)
        preferences.note_guide_offered(game)
        super().__init__(stage, preferences, self.guide, back)

    def refresh(self) -> None:
        super().refresh()
        if self.choosing_at and (move := self.guide.wanted()).kind != "discard":
            self.picker.advised = move.cards

    def note(self) -> SideNote | None:
        if self.status.result:
            return SideNote(
                "Well played", self.scene.words(f"{self.guide.lesson.closing} Press Enter to go back.")
            )
        if not self.choosing_at:
            return None
        step = self.guide.step
        return SideNote(self.guide.progress, self.scene.words(from_old(step.idea)))

    def prompt(self) -> Text:
        move = self.picker.staged() if len(self.status.view.moves()) > 1 else None
        if move and not self.objection(move):
            return "That is it. Enter confirms the move."
        if move and not self.guide.is_begun_by(move):
            return "That is not this step's move. Press Esc to take it back."
        return self.scene.words(from_old(self.guide.step.keys))

    def hinter(self) -> Callable[[], tuple[Move, Spans]]:
        move = self.guide.wanted()
        return lambda: (move, [Span("It is the move that this step teaches.")])
