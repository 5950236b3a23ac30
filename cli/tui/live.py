"""The table of a game that is being played or watched.

The game's `Picker` stages a move and `play` sends it. `message`, `note`, `heading`, `keys` and `more_keys`
each fill one part of the screen, and the practice tables override them.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from cli.present import alerts, evening, fairness, hands
from cli.present.games import GAME_TEXTS, describe_move
from cli.present.hint import hint
from cli.present.lobby import chat_line, own_member
from cli.present.scene import Scene, scene_of
from cli.present.score import score_line
from cli.present.text import Span, Spans, Text, spans, wrap_all
from cli.tui.away import StandingQuestion, away_keys, bot_item
from cli.tui.ending import Ending
from cli.tui.games import DISPLAYS
from cli.tui.kit.canvas import Area
from cli.tui.kit.dialogs import Pager
from cli.tui.kit.input_line import InputLine
from cli.tui.kit.keys import Final, Key, key, stepper
from cli.tui.kit.menu import Item
from cli.tui.kit.screen import draw_title
from cli.tui.page import Page
from cli.tui.rulebook import rulebook
from cli.tui.table.history import HistoryPanel
from cli.tui.table.layout import Layout, SideNote, draw_note
from cli.tui.table.picker import Controls, Picker
from cli.tui.table.shuffle import draw_first_shuffle
from cli.tui.table.typed import move_input
from cli.tui.visit import Visit
from engine.game import Event, Move
from engine.phrases import listed
from engine.words import Phrase
from p2p.client.model import Drop, GameStatus, Line, Nudge, Play
from p2p.store.settings import Settings

LATECOMER = "You have a seat from the next game."
SPECTATOR = "You check every move, and see no hand."
GUIDE_OFFER = "Press g for a guided game, which takes three minutes and needs no poker. This game will wait."
HURRY = "Then a bot moves for you. Press z to stop the clock."
LEGEND = "A + marks a card that is new since your last turn; so does the heavy line in the history."


class TablePage(Page):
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
        self.nudged_at: tuple[int, int] | None = None
        self.moved_in: Event | None = None
        """The turn of the user's last move. A further choice in that turn rings no bell."""
        self.tipping = (
            status.view.seat is not None and status.view.game.name not in self._settings().tips_seen
        )
        lobby = visit.snapshot.lobby
        alone = lobby is not None and lobby.offline  # Nobody is kept waiting while the user learns.
        self.guide_on_offer = alone and visit.preferences.note_guide_offered(status.view.game.name)

    def refresh(self) -> None:
        before, self.status = self.status, self.visit.snapshot.game or self.status
        self.scene = self.picker.scene = self._scene()
        status = self.status
        asked = status.view.choice and not evening.is_away(self.visit.snapshot)
        due = status.position if asked and status.position != self.sent_at else None
        if due != self.choosing_at:
            self._begin_choice(due)
        if self.scene.chooser not in (None, status.view.seat):
            self.moved_in = None
        if status.result and not before.result:
            if isinstance(self.dialog, StandingQuestion):
                self.close_dialog()
            self.visit.flash = []
            if self.tipping:
                self.visit.preferences.change(tips_seen=(*self._settings().tips_seen, status.view.game.name))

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
        self.guide_on_offer = False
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
        body = draw_title(area, status.view.game.title, self._detail(), self.heading())
        layout = Layout.of(body, self.display, len(scene.names))
        if status.result:
            self.ending.draw(layout, scene, status)
        else:
            if scene.turn:
                self.display.draw_felt(layout.felt.filled("felt"), scene, self.picker)
                if status.view.seat is not None:
                    self.picker.draw_hand(layout.hand)
                else:
                    late = own_member(self.visit.snapshot.lobby)
                    layout.hand.centre(2, LATECOMER if late else SPECTATOR, "quiet")
            else:
                draw_first_shuffle(layout.felt, status, scene.names)
            layout.message.write(wrap_all(self.message(), layout.message.width))
        note = self.note()
        self.history.draw(draw_note(layout.side, note) if note else layout.side, scene)

    def heading(self) -> Spans:
        return fairness.seal(self.status)

    def keys(self) -> list[Key]:
        if self.status.result:
            return self.ending.keys()
        keys = self.picker.all_keys()
        if self._offers_guide():
            keys.append(key("g", "", self._take_guide))
        if self.choosing_at is None and self._waiting_for_people():
            keys.append(key("n", "nudge", self._nudge))
        if alerts.backing(self.status):
            keys.append(key("x", "wait", partial(self.visit.send, Drop(()))))
        elif self._to_drop():
            keys.append(key("x", "drop", self._ask_drop))
        if self.choosing_at is None and self.status.view.seat is not None:
            keys.append(key("m", "mute the bell" if self._settings().bell else "bell on my turn", self._mute))
        # A picker's own keys fill the row, so the label waits until there is room for it.
        return keys + away_keys(self, labelled=self.choosing_at is None)

    def more_keys(self) -> list[Key]:
        keys = []
        if self.choosing_at:
            typed = partial(self.open, partial(move_input, lambda: self.scene, self.play))
            keys += [key("h", "hint", self._hint), key("/", "type", typed), key(":", "", typed)]
        if self.status.view.hand and not self.status.result:
            keys.append(key("o", "sort", self._sort, optional=True))
        return [
            *keys,
            *self.chat_keys(),
            key("p", "hands", self._show_hands),
            key("l", "history", self._show_history, optional=True),
            key("f", "fairness", self._show_fairness),
            key("?", "rules", self._show_rules),
            key("q", "leave" if self.status.result else "quit", self._ask_quit),
            stepper("wheel-up", "wheel-down", "", self.history.scroll, 2),
            stepper("pageup", "pagedown", "", self.history.scroll, 10),
        ]

    def _switch(self, picker: Picker) -> None:
        self.picker = picker

    def _settings(self) -> Settings:
        return self.visit.preferences.now

    def _scene(self) -> Scene:
        scene = scene_of(self.status, sort=self._settings().sort, ascii=self.visit.stage.ascii)
        return replace(scene, notes={**evening.stand_ins(self.visit.snapshot), **scene.notes})

    def _begin_choice(self, position: tuple[int, int] | None) -> None:
        self.choosing_at = position
        self.picker = (self.display.picker if position else Picker)(self.scene, self.controls)
        if not isinstance(self.dialog, InputLine | Pager | StandingQuestion):
            self.close_dialog()
        if position:
            self.history.back = 0
            if self.moved_in != self.scene.turn:
                self.visit.ring()

    def _detail(self) -> str:
        lobby, turn = self.visit.snapshot.lobby, self.scene.turn
        parts = [
            evening.clock_face(self.visit.snapshot),
            "watching" if self.status.view.seat is None else "",
            f"turn {turn.number}" if turn else "",
            score_line(lobby) if lobby and lobby.match_games and not self.status.result else "",
        ]
        return " · ".join(filter(None, parts))

    def message(self) -> list[Text]:
        flash: list[Text] = [self.visit.flash] if self.visit.flash else []
        if self.choosing_at:
            return self._choosing_message(flash)
        if alert := self._alert():
            return [[Span(f" {alert.title} ", "alarm"), Span(f" {alert.what}")], alert.remedy, *flash]
        pace = Span(f" {evening.thinking(self.visit.snapshot)}", "quiet")
        waiting: list[Text] = [[*fairness.waiting(self.status, self.scene.names), pace]]
        if evening.is_away(self.visit.snapshot):
            waiting.insert(0, [Span(" Away ", "badge"), Span(f" {evening.STAND_IN}")])
        if self.status.is_shuffling:
            waiting.append(fairness.progress(self.status))
        return [*waiting, *(flash or [spans(self.text.gloss(self.scene), "quiet")])]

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

    def note(self) -> SideNote | None:
        snapshot = self.visit.snapshot
        if self.status.result:
            return self.ending.note()
        if not self.choosing_at:
            return None
        if evening.is_short_of_time(snapshot):
            return SideNote(f"{snapshot.clock_left_s} s left", HURRY, "bad")
        if snapshot.lobby and snapshot.lobby.paused and snapshot.lobby.settings.clock_s:
            return SideNote("On a break", "The clock is stopped. Press z to start it again.")
        if alert := self._alert():
            return SideNote(alert.title, f"{alert.what} {alert.remedy}", "bad")
        if self._offers_guide():
            return SideNote("New to this game?", GUIDE_OFFER)
        me, tips = self.status.view.seat, self.text.tips
        turns = sum(event.kind == "turn" and event.seat == me for event in self.status.view.history)
        if self.tipping and 0 < turns <= len(tips):
            return SideNote(f"Tip {turns} of {len(tips)}", tips[turns - 1])
        return None

    def _offers_guide(self) -> bool:
        return self.guide_on_offer and self.choosing_at is not None

    def _take_guide(self) -> None:
        assert self.visit.show_guide
        self.guide_on_offer = False
        self.visit.show_guide()

    def _alert(self) -> alerts.Alert | None:
        return alerts.alert(self.status, self.scene.names, "press x", "press q")

    def _waiting_for_people(self) -> bool:
        remote = any(not self.status.seats[seat].local for seat in self.status.awaited)
        return remote and self.status.is_choosing and self.status.view.seat is not None

    def _to_drop(self) -> tuple[int, ...]:
        return alerts.to_drop(self.status, stalling=self.nudged_at == self.status.position)

    def _nudge(self) -> None:
        self.nudged_at = self.status.position
        self.visit.send(Nudge())

    def _mute(self) -> None:
        self.visit.preferences.change(bell=not self._settings().bell)

    def _sort(self) -> None:
        self.visit.flash = [Span(self.visit.preferences.change_sort(), "quiet")]
        self.scene = self.picker.scene = self._scene()

    def hinter(self) -> Callable[[], tuple[Move, Spans]]:
        """Work that finds a hint for the present choice, and its reason, to be done in another thread."""
        return partial(hint, self.scene)

    def _hint(self) -> None:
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
                self.picker.suggest(move)
                self.visit.flash = [Span("Hint: ", "accent"), *why]

        self.visit.stage.spawn(think)

    def _show_history(self) -> None:
        lines: list[Spans] = [item.text for item in self.history.newest_first(self.scene)]
        self.open(partial(Pager, {"History": lines[::-1] or ["Nothing yet."]}, from_end=True))

    def _show_hands(self) -> None:
        self.open(
            partial(Pager, {hands.TITLE: self.text.hands_chart(self.scene if self.scene.turn else None)})
        )

    def _show_fairness(self) -> None:
        self.open(partial(Pager, {"Why this game is fair": fairness.summary(self.status, self.scene.names)}))

    def _show_rules(self) -> None:
        view = self.status.view
        now = self.scene.rules_now() if self.scene.turn and not self.status.result else []
        keys = (
            "Keys: "
            + ", ".join(f"{next(iter(k.actions))} {k.label}" for k in self.more_keys() if k.label)
            + "."
        )
        self.open(
            partial(
                rulebook, view.game.name, self.status.house_rules, [*now, "", LEGEND, keys] if now else []
            )
        )

    def _ask_drop(self) -> None:
        seats = self._to_drop()
        names = listed([self.scene.names[seat] for seat in seats])
        items = [
            Item("w", "Keep waiting", self.close_dialog),
            Item("y", "Yes, go on without them", Final(partial(self.visit.send, Drop(seats)), seats)),
        ]
        self.open(partial(StandingQuestion, f"Go on without {names}?", [alerts.DROP_EFFECT], items))

    def _ask_quit(self) -> None:
        me = self.status.view.seat
        if self.status.result or me is None or self.status.seats[me].out:
            self.visit.leave()
            return
        items = [
            Item("s", "Save and leave", self.visit.leave, "resume it later"),
            Item(
                "r", "Resign", Final(partial(self.visit.leave, resign=True), "resign"), "you lose this game"
            ),
            *bot_item(self.visit),
            Item("k", "Keep playing", self.close_dialog),
        ]
        wait = alerts.if_saved(self.status, self.scene.names)
        self.open(partial(StandingQuestion, "Leave this game?", wait, items))
