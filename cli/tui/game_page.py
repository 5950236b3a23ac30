"""A game on the screen, live or for practice: the table, the history, and the making of a move.

The game's `Picker` stages a move and `play` sends it. Each of `heading`, `detail`, `waiting`, `notes`, `keys`
and `table_keys` fills one part of the screen, and subclasses add to them.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from cli.present import evening, fairness, meanwhile
from cli.present.assistance import HINTS_OFF, hints_allowed
from cli.present.games import GAME_TEXTS, describe_move
from cli.present.hint import hint
from cli.present.lobby import chat_line, own_member
from cli.present.scene import Scene, scene_of
from cli.present.text import Span, Spans, Text, spans, wrap, wrap_all
from cli.tui.away import StandingQuestion
from cli.tui.ending import Ending
from cli.tui.games import DISPLAYS
from cli.tui.kit.canvas import Area
from cli.tui.kit.dialogs import Pager
from cli.tui.kit.input_line import InputLine
from cli.tui.kit.keys import Key, key, stepper
from cli.tui.kit.screen import draw_title
from cli.tui.page import Page
from cli.tui.rulebook import hands_pager, rulebook
from cli.tui.table.history import HistoryPanel
from cli.tui.table.layout import Layout, SideNote, draw_heading, draw_note
from cli.tui.table.picker import Controls, Picker
from cli.tui.table.shuffle import draw_first_shuffle
from cli.tui.table.typed import move_input
from cli.tui.visit import Visit
from engine.game import Event, Move
from engine.words import Phrase
from p2p.client.commands import Play, TakeHint
from p2p.client.model import GameStatus, Line

LATECOMER = "You have a seat from the next game."
SPECTATOR = "You check every move, and see no hand."
SHUFFLE_FRAME_S = 0.1
CUT_SHORT = "… (? shows all)"
LEGEND = (
    "A + marks a card that is new since your last turn; so does the heavy line in the history. "
    "There, ! marks what was done to you."
)


class GamePage(Page):
    def __init__(self, visit: Visit, status: GameStatus) -> None:
        super().__init__(visit)
        self.status = status
        self.display = DISPLAYS[status.view.game.name]
        self.text = GAME_TEXTS[status.view.game.name]
        self.history = HistoryPanel()
        self.ending = Ending(self, self.display)
        self.controls = Controls(self.play, self.warn, self.open, self._switch)
        self.scene = self._scene()
        self.picker = Picker(self.scene, self.controls)
        self.choosing_at: tuple[int, int] | None = None
        """The position that the picker is for; None when there is nothing to choose."""
        self.sent_at: tuple[int, int] | None = None
        self.hinted_at: tuple[int, int] | None = None
        self.moved_in: Event | None = None
        """The turn of the user's last move. A further choice in that turn rings no bell."""
        self.read_to = 0
        """The latest play against the user that was on the screen when they pressed a key to choose."""

    def refresh(self) -> None:
        self.status = status = self.visit.snapshot.game or self.status
        self.scene = self.picker.scene = self._scene()
        asked = status.view.choice and not evening.is_away(self.visit.snapshot)
        due = status.position if asked and status.position != self.sent_at else None
        if due != self.choosing_at:
            self._begin_choice(due)
        if self.scene.chooser not in (None, status.view.seat):
            self.moved_in = None

    def least_frame_s(self) -> float:
        """The first shuffle has news every few milliseconds, and drawing it all would slow its proofs."""
        return 0 if self.scene.turn or self.status.result else SHUFFLE_FRAME_S

    def on_input(self) -> None:
        super().on_input()
        if self.choosing_at:
            self.read_to = self._news_to()

    def on_line(self, line: Line) -> None:
        if isinstance(line.command, Play) and line.command.position == self.sent_at:
            self.sent_at = None
            self.refresh()
        elif line.kind != "refused":
            self.history.add_aside(self.scene, chat_line(line))

    def play(self, move: Move) -> None:
        if self.choosing_at is None:
            return
        if reason := self.status.view.refusal(move) or self.objection(move):
            self.warn(reason)
            return
        self.sent_at, self.moved_in = self.choosing_at, self.scene.turn
        self._begin_choice(None)
        self.visit.send(Play(move, self.sent_at))

    def objection(self, move: Move) -> Phrase | None:
        """Why a legal move may not be made at this table."""
        return None

    def warn(self, reason: Phrase) -> None:
        self.visit.flash = self.scene.words(reason, "bad")

    def draw(self, area: Area) -> None:
        scene, status = self.scene, self.status
        body = draw_title(
            area, status.view.game.title, " · ".join(filter(None, self.detail())), self.heading()
        )
        layout = Layout.of(body, self.display, len(scene.names), meanwhile.ROWS)
        if status.result:
            self.ending.draw(layout, scene, status)
        else:
            self._draw_table(layout)
        side = draw_heading(layout.side, self.in_force())
        for note in self.notes():
            side = draw_note(side, note)
        self.history.draw(side, scene)
        if not status.result:
            self._draw_message(body, layout.message)

    def heading(self) -> Spans:
        """The text at the right of the title bar."""
        return []

    def detail(self) -> list[str]:
        """What follows the game's name in the title bar."""
        return [f"turn {self.scene.turn.number}"] if self.scene.turn else []

    def in_force(self) -> list[Text]:
        """What stays in sight above the history."""
        return self.scene.rules_in_force()

    def notes(self) -> list[SideNote]:
        """Boxes under the history, the most urgent first."""
        return []

    def message(self) -> list[Text]:
        flash: list[Text] = [self.visit.flash] if self.visit.flash else []
        return self._choosing_message(flash) if self.choosing_at else self.waiting(flash)

    def waiting(self, flash: list[Text]) -> list[Text]:
        """The message while the user has nothing to choose."""
        awaited = fairness.waiting(self.status, self.scene.names)
        return [awaited, *(flash or [spans(self.text.gloss(self.scene), "quiet")])]

    def keys(self) -> list[Key]:
        return self.picker.all_keys()

    def more_keys(self) -> list[Key]:
        keys = []
        if self.choosing_at:
            typed = partial(self.open, partial(move_input, lambda: self.scene, self.play))
            keys += [
                key("h", "hint" if hints_allowed(self.visit.snapshot) else "", self._hint),
                key("/", "type", typed),
                key(":", "", typed),
            ]
        if self.status.view.hand and not self.status.result:
            keys.append(key("o", "sort", self._sort, optional=True))
        return [
            *keys,
            *self.chat_keys(),
            key("p", "hands", lambda: self.open(partial(hands_pager, self.scene))),
            key("l", "history", self._show_history, optional=True),
            key("?", "rules", self._show_rules),
            *self.table_keys(),
            stepper("wheel-up", "wheel-down", "", self.history.scroll, 2),
            stepper("pageup", "pagedown", "", self.history.scroll, 10),
        ]

    def table_keys(self) -> list[Key]:
        """The keys at the end of the key bar's lower row."""
        return [key("q", "leave", self.visit.leave)]

    def _draw_table(self, layout: Layout) -> None:
        if not self.scene.turn:
            draw_first_shuffle(layout.felt, self.status, self.scene.names)
            return
        self.display.draw_felt(layout.felt.filled("felt"), self.scene, self.picker)
        if self.status.view.seat is not None:
            self.picker.draw_hand(layout.hand)
        else:
            layout.hand.centre(2, LATECOMER if own_member(self.visit.snapshot.lobby) else SPECTATOR, "quiet")

    def _draw_message(self, body: Area, place: Area) -> None:
        """Draw what was done to the user, and then the message.

        If there are too few rows for both, the news gives way once the user has pressed a key. A staged move
        is never cut short: if its words need more rows, they cover the foot of the table.
        """
        lines = wrap_all(self.message(), place.width)
        unread = self.choosing_at and self.read_to < self._news_to()
        rows = meanwhile.ROWS if unread else place.height - len(lines)
        lines = [*meanwhile.in_rows(self.scene, place.width, rows), *lines]
        extra = len(lines) - place.height
        if extra > 0 and self.picker.staged():
            place = body.part(y=max(0, place.y - body.y - extra), height=len(lines)).filled().inset(1)
        elif extra > 0 and self.choosing_at and not unread:
            last = wrap(lines[place.height - 1], place.width - len(CUT_SHORT))[0]
            lines[place.height - 1] = [*last, Span(CUT_SHORT, "quiet")]
        place.write(lines)

    def _news_to(self) -> int:
        return max((report.play for report in meanwhile.reports(self.scene)), default=0)

    def _switch(self, picker: Picker) -> None:
        self.picker = picker

    def _scene(self) -> Scene:
        scene = scene_of(self.status, sort=self.visit.preferences.now.sort, ascii=self.visit.stage.ascii)
        return replace(scene, away=evening.stand_ins(self.visit.snapshot))

    def _begin_choice(self, position: tuple[int, int] | None) -> None:
        self.choosing_at = position
        self.picker = (self.display.picker if position else Picker)(self.scene, self.controls)
        if not isinstance(self.dialog, InputLine | Pager | StandingQuestion):
            self.close_dialog()
        if position:
            self.history.back = 0
            if self.moved_in != self.scene.turn:
                self.visit.ring()

    def prompt(self) -> Text:
        return self.picker.staged_prompt() if self.picker.staged() else self.picker.prompt()

    def _choosing_message(self, flash: list[Text]) -> list[Text]:
        """A staged move's words come before all else, so that nothing can push them off the screen."""
        prompt = [Span(" Your move ", "badge"), Span(" "), *spans(self.prompt())]
        if (move := self.picker.staged()) is None:
            return [prompt, *flash, *self.picker.preview()]
        words, *outcome = describe_move(self.scene, move)
        staged = [Span("► ", "accent"), *spans(words, "strong")]
        return [prompt, staged, *flash, *self.picker.staged_options(), *outcome]

    def _sort(self) -> None:
        self.visit.flash = [Span(self.visit.preferences.change_sort(), "quiet")]
        self.scene = self.picker.scene = self._scene()

    def hinter(self) -> Callable[[], tuple[Move, Spans]]:
        """Work that finds a hint for the present choice, and its reason, to be done in another thread."""
        return partial(hint, self.scene)

    def _hint(self) -> None:
        if not hints_allowed(self.visit.snapshot):
            self.visit.flash = [Span(HINTS_OFF, "bad")]
            return
        position, choose = self.choosing_at, self.hinter()
        self.visit.flash = [Span("Thinking of a hint…", "quiet")]
        if self.hinted_at == position:
            return
        self.hinted_at = position

        def think() -> None:
            self.visit.stage.post(partial(show, *choose()))

        def show(move: Move, why: Spans) -> None:
            self.hinted_at = None
            if self.choosing_at == position:
                self.visit.send(TakeHint(self.status.position))
                self.picker.suggest(move)
                self.visit.flash = [Span("Hint: ", "accent"), *why]

        self.visit.stage.spawn(think)

    def _show_history(self) -> None:
        lines: list[Spans] = [item.text for item in self.history.newest_first(self.scene)]
        self.open(partial(Pager, {"History": lines[::-1] or ["Nothing yet."]}, from_end=True))

    def _show_rules(self) -> None:
        view = self.status.view
        now = self.scene.rules_now() if self.scene.turn and not self.status.result else []
        keys = ", ".join(f"{next(iter(k.actions))} {k.label}" for k in self.more_keys() if k.label)
        self.open(partial(rulebook, view.variant, [*now, "", LEGEND, f"Keys: {keys}."] if now else []))
