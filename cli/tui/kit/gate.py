"""The one way from the keyboard and mouse to a screen. It lets through only what the user can have meant.

- A screen that is not shown, because the window is too small, takes nothing.
- A `Final` action runs only if a frame has offered it. If it appeared by itself, it must also have been there
  long enough to be read.
- A held key counts once, except for moving and typing. A terminal reports no release, and a hold's first
  repeat looks like a second press. So a second press waits a moment, and is dropped if a third follows.
- A key that repeats too slowly for that still does only one final thing, as `Streak` explains.
- The second half of a double click does nothing if the first half changed what is offered.
- When a dialog goes away by itself, the keys that were on their way to it are dropped.

The gate has no clock and no terminal: it is told the time, and asks to be woken at `due_s`.
"""

from collections.abc import Hashable
from typing import NamedTuple

from cli.present.text import cut
from cli.tui.kit.canvas import Action, Canvas
from cli.tui.kit.decoder import ESCAPE_WAIT_S, Click, Decoder, InputEvent, Motion, Paste, Press
from cli.tui.kit.keys import Final, key_cap
from cli.tui.kit.screen import KEY_ROWS, Screen, is_big_enough
from cli.tui.kit.streak import Streak

REPEAT_S = 0.15
"""The same key within this time is a repeat. Keyboards repeat every 0.03 to 0.09 s by default."""
HELD_REPEAT_S = 0.35
"""The same, once the key is known to be held, so that a hiccup does not look like a release."""
FIRST_REPEAT_S = 1.1
"""A keyboard waits at most this long before it begins to repeat."""
DOUBLE_CLICK_S = 0.5
REACTION_S = 0.35
TYPING_PAUSE_S = 1.0
NOTICE_S = 3.0

_MOVING = frozenset(
    ("left", "right", "up", "down", "pageup", "pagedown", "wheel-up", "wheel-down", "tab", "s-tab")
)
_CHANGED = "The screen has just changed. Look, then press again."


class _Offer(NamedTuple):
    """What input would act on."""

    focus: Screen
    finals: frozenset[Hashable]


class InputGate:
    def __init__(self, commands: dict[str, Action], on_motion: Action = lambda: None) -> None:
        """`commands` are keys that work whatever is shown, such as Ctrl-C."""
        self.screen = Screen()
        self._commands = commands
        self._on_motion = on_motion
        self._decoder = Decoder()
        self._canvas: Canvas | None = None
        self._shown = self._expected = self._offer()
        """What the latest frame offered, and what the latest input left."""
        self._was_dialog = False
        self._seen: frozenset[Hashable] = frozenset()
        """The final actions that have been on offer ever since a frame showed them."""
        self._deaf_until_s = self._unready_until_s = self._notice_until_s = self._input_s = 0.0
        self._lost_line = False
        self._notice = ""
        self._last: tuple[InputEvent | None, float] = (None, 0.0)
        self._repeats = 0
        self._clicked: _Offer | None = None
        self._waiting: str | None = None
        """A second press, which may yet turn out to be a hold."""
        self._wait_s = REPEAT_S
        self._streak = Streak()

    @property
    def due_s(self) -> float | None:
        """When `wake` has something to do."""
        times = (
            (self._decoder.holds_escape, self._input_s + ESCAPE_WAIT_S),
            (self._waiting, self._last[1] + self._wait_s),
            (self._notice, self._notice_until_s),
        )
        return min((time_s for applies, time_s in times if applies), default=None)

    def paint(
        self, columns: int, rows: int, now_s: float, *, ascii: bool = False, colour: bool = True
    ) -> Canvas:
        self._detect_changes(now_s)
        canvas = self.screen.paint(columns, rows, ascii=ascii, colour=colour)
        if not is_big_enough(columns, rows):
            self._canvas = None
            return canvas
        if self._canvas is None:
            self._unready_until_s = now_s + REACTION_S
        self._canvas, self._shown, self._seen = canvas, self._expected, self._expected.finals
        if self._notice:
            canvas.whole.right(rows - KEY_ROWS - 1, cut(f" {self._notice} ", columns), "bar")
        return canvas

    def feed(self, data: str, now_s: float) -> bool:
        """Take what the terminal sent. Returns whether a new frame is needed."""
        self._input_s = now_s
        handled = [self.handle(event, now_s) for event in self._decoder.feed(data, now_s)]
        return any(handled)

    def wake(self, now_s: float) -> None:
        if now_s >= self._notice_until_s:
            self._notice = ""
        if now_s >= self._last[1] + self._wait_s:
            self._release(now_s)
        if now_s >= self._input_s + ESCAPE_WAIT_S:
            for event in self._decoder.flush():
                self.handle(event, now_s)

    def handle(self, event: InputEvent, now_s: float) -> bool:
        if isinstance(event, Motion):
            self._on_motion()
            return False
        if isinstance(event, Press) and event.name in self._commands:
            self._commands[event.name]()
            return True
        last, last_s = self._last
        gap_s, self._last = now_s - last_s, (event, now_s)
        again = isinstance(event, Press) and isinstance(last, Press) and event == last
        # A long gap among repeats may mean that this process has stalled.
        may_be_held = again and (gap_s < FIRST_REPEAT_S or self._repeats > 0)
        self._repeats = (
            self._repeats + 1 if again and gap_s < (HELD_REPEAT_S if self._repeats > 2 else REPEAT_S) else 0
        )
        if (again and gap_s < self._wait_s) or self._repeats:
            self._waiting = None
        self._release(now_s)
        self._streak.follow(event.name if isinstance(event, Press) else None, gap_s)
        self._detect_changes(now_s)
        if self._canvas is None:
            return False
        self._notice = ""
        match event:
            case Paste(text):
                if not self.screen.focus().takes_text:
                    self._say("There is nowhere to paste text here.", now_s)
                self.screen.focus().type(text)
            case Click(x, y):
                near = isinstance(last, Click) and abs(x - last.x) <= 1 and abs(y - last.y) <= 1
                self._click(self._canvas.action_at(x, y), now_s, double=near and gap_s < DOUBLE_CLICK_S)
            case Press(name) if self._may_repeat(name):
                self._press(name, now_s)
            case Press(name) if self._repeats:
                self._say(f"{key_cap(name)} counts once while it is held. Let go, and press it again.", now_s)
            case Press(name) if may_be_held:
                final = isinstance(self.screen.action_for(name), Final)
                self._waiting, self._wait_s = name, max(REPEAT_S, final * self._streak.patience_s)
            case Press(name):
                self._press(name, now_s)
        self._expect()
        return True

    def _offer(self) -> _Offer:
        focus = self.screen.focus()
        actions = (action for key in focus.keys() + focus.more_keys() for action in key.actions.values())
        return _Offer(focus, frozenset(action.subject for action in actions if isinstance(action, Final)))

    def _expect(self) -> None:
        self._expected = self._offer()
        self._was_dialog = self._expected.focus is not self.screen
        self._seen &= self._expected.finals

    def _detect_changes(self, now_s: float) -> None:
        """Briefly hold off input if the screen has changed for any reason other than the user's input."""
        before, was_dialog = self._expected, self._was_dialog
        self._expect()
        now = self._expected
        if now.finals - before.finals:
            self._unready_until_s = now_s + REACTION_S
        goes_on = now.focus is before.focus or (now.focus.takes_text and before.focus.takes_text)
        if was_dialog and not goes_on:
            self._lost_line = before.focus.takes_text
            self._deaf_until_s = now_s + (TYPING_PAUSE_S if self._lost_line else REACTION_S)

    def _may_repeat(self, name: str) -> bool:
        return name in _MOVING or (self.screen.focus().takes_text and name not in ("enter", "escape"))

    def _release(self, now_s: float) -> None:
        name, self._waiting = self._waiting, None
        if name and self._canvas:
            self._detect_changes(now_s)
            self._press(name, now_s)
            self._expect()

    def _press(self, name: str, now_s: float) -> None:
        if now_s < self._deaf_until_s and name not in _MOVING:
            if self._lost_line:  # The rest of the line is dropped too, up to its Enter.
                self._deaf_until_s = now_s + TYPING_PAUSE_S * (name not in ("enter", "escape"))
            self._say(_CHANGED, now_s)
        elif action := self.screen.action_for(name):
            if isinstance(action, Final) and self._streak.may_be_held:
                self._say(f"{key_cap(name)} may be held down. Wait a moment, and press it again.", now_s)
            elif self._run(action, now_s) and isinstance(action, Final):
                self._streak.begin(name)
        elif not name.startswith("wheel"):
            foreign = name.isalpha() and not name.isascii()
            why = (
                "The keys are Latin letters: switch your keyboard."
                if foreign
                else "The keys are shown below."
            )
            self._say(f"{key_cap(name)} does nothing here. {why}", now_s)

    def _click(self, action: Action | None, now_s: float, *, double: bool) -> None:
        if double and (self._clicked != self._expected or isinstance(action, Final)):
            return
        self._clicked = self._expected
        if self._shown != self._expected or now_s < self._deaf_until_s:
            self._say(_CHANGED, now_s)
        elif action:
            self._run(action, now_s)

    def _run(self, action: Action, now_s: float) -> bool:
        """Returns whether it was run."""
        if isinstance(action, Final) and (action.subject not in self._seen or now_s < self._unready_until_s):
            self._say(_CHANGED, now_s)
            return False
        self.screen.on_input()
        action()
        return True

    def _say(self, notice: str, now_s: float) -> None:
        self._notice, self._notice_until_s = notice, now_s + NOTICE_S
