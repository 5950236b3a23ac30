"""A finished game on the same table: step both ways, jump, autoplay, from any seat."""

from bisect import bisect_right
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from cli.present.hint import hint
from cli.present.scene import Scene, shown_names
from cli.present.story import told
from cli.present.text import Span, Spans, Text, wrap, wrap_all
from cli.tui.games import DISPLAYS
from cli.tui.kit.canvas import Action, Area
from cli.tui.kit.dialogs import Prompt
from cli.tui.kit.field import Field
from cli.tui.kit.keys import Key, cycled, key, stepper
from cli.tui.kit.screen import Screen, Stage, draw_title
from cli.tui.kit.waiting import Waiting
from cli.tui.rulebook import hands_pager, rulebook
from cli.tui.share import Sharing
from cli.tui.table.hand import draw_opened
from cli.tui.table.layout import Layout, draw_heading
from cli.tui.table.picker import Picker
from engine.game import Choose, Seat
from engine.view import View, make_view
from p2p.errors import UserError
from p2p.progress import Progress
from p2p.text import for_parsing

if TYPE_CHECKING:
    from p2p.audit.replay import Replay

PAUSES_S = (3.0, 1.5, 0.7, 0.25)
CHEAT_CAUGHT = Span("✓ verified, and a cheat was caught", "accent")
VERDICTS = {
    "valid": Span("✓ verified: every signature and proof", "good"),
    "unfinished": Span("✓ verified as far as it goes", "good"),
    "invalid": Span("INVALID: shown up to the fault", "bad"),
}


def open_replay(stage: Stage, over: Screen, log: Path, back: Action) -> None:
    """Verify a log in another thread, and then show it, unless the user has stopped waiting."""

    def load(progress: Progress) -> "Replay":
        from p2p.audit.replay import Replay
        from p2p.audit.source import read_log

        try:
            return Replay(read_log(log), progress)
        except UserError as error:
            raise UserError(f"{log}: {error}") from error

    waiting = Waiting(stage, over, "Replay", "Checking every signature and proof in the log")
    waiting.start(load, lambda replay: stage.show(ReplayPage(stage, replay, None, back)))


class ReplayPage(Screen):
    def __init__(self, stage: Stage, replay: "Replay", seat: Seat | None, back: Action) -> None:
        self.stage = stage
        self.replay = replay
        self.seat = seat
        """None shows all the cards that were opened."""
        self.back = back
        self.display = DISPLAYS[replay.terms.game]
        self.names = shown_names(replay.terms.names, ascii=stage.ascii)
        self.last = len(replay) - 1
        history = replay.view(self.last, None).history
        self.turns = [at for at, event in enumerate(history) if event.kind == "turn"]
        self.first = self.index = self._step_of(self.turns[0]) if self.turns else self.last
        self.speed = 1
        self.playing: object | None = None
        """Stands for one run of autoplay, so that the timer of an earlier run does nothing."""
        self.remark: Text = ""
        self.sharing = Sharing(stage, self, replay)

    def scene(self) -> Scene:
        view = self.replay.view(self.index, self.seat)
        since = len(self.replay.view(self.index - 1, self.seat).history) if self.index > self.first else 0
        return Scene(view, self.names, hands=self.replay.hands(self.index), since=since, live=False)

    def draw(self, area: Area) -> None:
        scene = self.scene()
        whose = "all opened cards" if self.seat is None else f"as {self.names[self.seat]} saw it"
        report = self.replay.report
        verdict = CHEAT_CAUGHT if report.stands_despite_a_cheat else VERDICTS[report.status]
        if report.status == "valid" and not report.final:
            verdict = Span(
                f"✓ verified; the result is {'disputed' if report.disputed else 'provisional'}", "accent"
            )
        body = draw_title(area, "Replay", whose, [verdict])
        layout = Layout.of(body, self.display, len(self.names))
        picker = Picker(scene)
        felt = layout.felt.filled("felt")
        if scene.winners is not None:
            self.display.draw_ending(felt, scene)
        elif scene.turn:
            self.display.draw_felt(felt, scene, picker)
        if self.seat in scene.hands:
            picker.draw_hand(layout.hand)
        else:
            draw_opened(layout.hand, scene, range(len(self.names)) if self.seat is None else [self.seat])
        self._draw_moves(draw_heading(layout.side, scene.rules_in_force()), scene)
        self._draw_timeline(layout.message.row(3), scene)
        layout.message.part(height=3).write(wrap_all(self._message(scene), layout.message.width))

    def keys(self) -> list[Key]:
        speed = stepper("-", "+", "speed" if self.playing else "", self._change_speed)
        return [
            stepper("left", "right", "step", lambda by: self.go(self.index + by)),
            stepper("wheel-up", "wheel-down", "", lambda by: self.go(self.index + by)),
            stepper("up", "down", "turn", self._skip),
            stepper("pageup", "pagedown", "", self._skip, 10),
            stepper("home", "end", "first, last", self.go, self.last),
            key("g", "go to", self._ask_turn),
            key(" ", "pause" if self.playing else "autoplay", self._toggle),
            speed,
        ]

    def more_keys(self) -> list[Key]:
        terms = self.replay.terms
        analyse = [key("h", "what would a bot do?", self._analyse)] if self._choosing() else []
        return [
            key("s", "seat", self._next_seat),
            key("p", "hands", lambda: self.open(partial(hands_pager, self.scene()))),
            key("w", "web page", partial(self.sharing.ask, self.seat)),
            key("?", "rules", partial(self.open, partial(rulebook, terms.variant, ()))),
            key("q", "close", self._close),
            key("escape", "", self._close),
            *analyse,
        ]

    def go(self, index: int) -> None:
        self.index, self.remark, self.playing = max(self.first, min(index, self.last)), "", None

    def _step_of(self, event: int) -> int:
        """The first step by which an event has happened."""
        return bisect_right(
            range(self.last), event, key=lambda step: len(self.replay.view(step, None).history)
        )

    def _go_to_event(self, event: int) -> None:
        self.go(self._step_of(event))

    def _skip(self, by: int) -> None:
        begun = bisect_right(self.turns, len(self.replay.view(self.index, None).history) - 1)
        within = by < 0 and begun and self._step_of(self.turns[begun - 1]) < self.index
        turn = max(0, begun - 1 + by + bool(within))
        self.go(self._step_of(self.turns[turn]) if turn < len(self.turns) else self.last)

    def _ask_turn(self) -> None:
        def answer(text: str) -> str | None:
            text = for_parsing(text)
            if not (text.isdecimal() and 1 <= int(text) <= len(self.turns)):
                return f"Type a number from 1 to {len(self.turns)}."
            self._go_to_event(self.turns[int(text) - 1])
            return None

        self.open(
            partial(Prompt, "Go to", f"Which turn? There are {len(self.turns)}.", Field(limit=6), answer)
        )

    def _next_seat(self) -> None:
        self.seat = cycled([None, *range(len(self.names))], self.seat, 1)

    def _change_speed(self, by: int) -> None:
        self.speed = max(0, min(self.speed + by, len(PAUSES_S) - 1))

    def _toggle(self) -> None:
        if self.playing:
            self.playing = None
            return
        self.playing = run = object()
        self._autoplay(run, self.first if self.index == self.last else self.index + 1)

    def _autoplay(self, run: object, index: int) -> None:
        if self.playing is run:
            self.go(index)
            if index < self.last:
                self.playing = run
                self.stage.later(PAUSES_S[self.speed], partial(self._autoplay, run, index + 1))

    def on_hidden(self) -> None:
        super().on_hidden()
        self.playing = None
        self.sharing.stop()

    def _close(self) -> None:
        self.on_hidden()
        self.back()

    def _choosing(self) -> View | None:
        """The view of whoever chooses next, if that is from their own hand and they opened it."""
        view = self.replay.view(self.index, self.seat)
        need = view.game.need(view.state)
        if not isinstance(need, Choose) or need.source != need.seat or self.seat not in (None, need.seat):
            return None
        if need.seat not in self.replay.seeds:
            return None
        own = self.replay.view(self.index, need.seat)
        return make_view(own.game, own.state, need.seat, own.hand, own.hand, own.history)

    def _analyse(self) -> None:
        view, index = self._choosing(), self.index
        assert view and view.seat is not None
        self.go(index)
        self.remark = [Span("Thinking…", "quiet")]
        heading = Span(f"In {self.names[view.seat]}'s place, the expert says: ", "accent")

        def think() -> None:
            scene = Scene(view, self.names)
            move, why = hint(scene)
            self.stage.post(partial(show, [*scene.in_words(move), Span(" "), *why]))

        def show(line: Spans) -> None:
            if self.index == index:
                self.remark = [heading, *line]

        self.stage.spawn(think)

    def _message(self, scene: Scene) -> list[Text]:
        history = scene.view.history
        if self.remark:
            return [self.remark]
        if self.index == self.last and self.replay.report.reason:
            return [[Span(self.replay.report.reason, "accent")]]
        if not scene.since:
            return ["The cards are dealt. Step through the game, or press Space to watch it."]
        news = [
            told(scene, history, at) for at in range(scene.since, len(history)) if history[at].kind != "turn"
        ]
        return [[span for line in news if line for span in (*line, Span(" "))]]

    def _draw_moves(self, area: Area, scene: Scene) -> None:
        """What has happened, then what is still to come, around the present. A click goes there."""
        # From one player's seat, later events are not listed, since that player could not know them.
        history = self.replay.view(self.last if self.seat is None else self.index, self.seat).history
        now = len(scene.view.history)
        rows: list[tuple[int, Spans]] = []
        for at in range(max(0, now - 3 * area.height), min(len(history), now + 3 * area.height)):
            if text := told(scene, history, at):
                text = text if at < now else [Span(span.text, "quiet") for span in text]
                rows += [(at, line) for line in wrap(text, area.width - 2, 1)]
        past = sum(at < now for at, _ in rows)
        top = max(0, min(past - area.height * 2 // 3, len(rows) - area.height))
        for y, (at, line) in enumerate(rows[top : top + area.height]):
            current = (scene.since or now) <= at < now
            area.put(0, y, [Span("┃ ", "accent") if current else Span("│ ", "quiet"), *line])
            area.row(y).on_click(partial(self._go_to_event, at))

    def _draw_timeline(self, row: Area, scene: Scene) -> None:
        turn = scene.turn
        x = row.put(0, 0, f"Turn {turn.number if turn else 0} of {len(self.turns)}".ljust(18), "strong")
        columns, steps = row.width - x, max(1, self.last - self.first)
        here = (self.index - self.first) * (columns - 1) // steps
        row.put(x, 0, [Span("━" * here + "█", "accent"), Span("─" * (columns - 1 - here), "quiet")])
        for column in range(columns):
            row.part(x + column, 0, 1).on_click(
                partial(self.go, self.first + round(column * steps / (columns - 1)))
            )
