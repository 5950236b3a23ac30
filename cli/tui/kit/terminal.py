"""The real terminal, through prompt_toolkit: keys and clicks in, frames out, and nothing while idle."""

import asyncio
import base64
import contextlib
import signal
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial

from prompt_toolkit.application import Application
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.input import DummyInput, Input, create_input
from prompt_toolkit.key_binding import KeyBindings, KeyPress
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import Layout, UIContent, UIControl, Window
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType
from prompt_toolkit.output import ColorDepth, create_output
from prompt_toolkit.styles import Style

from cli.look import Look
from cli.present.text import unstyled, width
from cli.signals import caught
from cli.tui.kit import palette
from cli.tui.kit.canvas import Action, Canvas
from cli.tui.kit.decoder import PASTE_END, PASTE_START, Click, Press
from cli.tui.kit.gate import InputGate
from cli.tui.kit.screen import Screen

CLICKS_ONLY = "\x1b[?1003l\x1b[?1000h"
_WHEEL = {MouseEventType.SCROLL_UP: "wheel-up", MouseEventType.SCROLL_DOWN: "wheel-down"}


class _RawInput(DummyInput):
    """Passes on the characters typed. prompt_toolkit gets only the clicks of an old Windows console.

    prompt_toolkit's own parser would turn a sequence that it does not know into Esc and a row of letters.
    """

    def __init__(self, source: Input, feed: Callable[[str], None]) -> None:
        self._source = source
        self._feed = feed

    def read_keys(self) -> list[KeyPress]:
        keys = self._source.read_keys() + self._source.flush_keys()
        typed = (
            PASTE_START + it.data + PASTE_END if it.key == Keys.BracketedPaste else it.data
            for it in keys
            if it.key != Keys.WindowsMouseEvent
        )
        self._feed("".join(typed))
        return [it for it in keys if it.key == Keys.WindowsMouseEvent and "MOUSE_MOVE" not in it.data]

    def fileno(self) -> int:
        return self._source.fileno()

    @property
    def closed(self) -> bool:
        return self._source.closed

    def raw_mode(self) -> AbstractContextManager[None]:
        return self._source.raw_mode()

    def cooked_mode(self) -> AbstractContextManager[None]:
        return self._source.cooked_mode()

    def attach(self, input_ready_callback: Callable[[], None]) -> AbstractContextManager[None]:
        return self._source.attach(input_ready_callback)

    def detach(self) -> AbstractContextManager[None]:
        return self._source.detach()


class NoConsole(Exception):
    """This console cannot show a full screen."""


class Terminal(UIControl):
    """A `Stage`. `run` returns with the terminal as it was found, however the screens end."""

    def __init__(self, look: Look, interface: str | None = None) -> None:
        self.ascii = look.ascii
        self.interface = interface
        self._colour = look.colour
        self.signalled: int | None = None
        commands: dict[str, Action] = {
            "c-c": partial(self._on_signal, signal.SIGINT),
            "c-l": lambda: self._app.renderer.clear(),
            "c-z": lambda: self._app.suspend_to_background(),
        }
        self._gate = InputGate(commands, self._stop_motion_reports)
        self._alarm: asyncio.TimerHandle | None = None
        bindings = KeyBindings()
        bindings.add(Keys.SIGINT)(lambda _: self._on_signal(signal.SIGINT))
        self._canvas = Canvas(0, 0)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._after_frame: list[Action] = []
        self._frame_at_s = 0.0
        self._next_frame: asyncio.TimerHandle | None = None
        try:
            output, keyboard = create_output(), create_input()
        except Exception as error:  # Its class, NoConsoleScreenBufferError, can be imported only on Windows.
            raise NoConsole from error
        self._app: Application[None] = Application(
            Layout(Window(self, always_hide_cursor=True)),
            Style.from_dict(palette.COLOUR if look.colour else palette.NO_COLOUR),
            include_default_pygments_style=False,
            key_bindings=bindings,
            full_screen=True,
            color_depth=None if look.colour else ColorDepth.MONOCHROME,
            mouse_support=True,
            after_render=lambda _: self._frame_shown(),
            input=_RawInput(keyboard, self._feed),
            output=output,
        )

    def run(self) -> None:
        with caught(self._on_signal), contextlib.suppress(EOFError):  # EOFError: the terminal has gone.
            self._app.run(pre_run=self._begin, set_exception_handler=False)

    def show(self, screen: Screen) -> None:
        if self._gate.screen is not screen:
            self._gate.screen.on_hidden()
        self._gate.screen = screen

    def exit(self) -> None:
        if self._app.is_running and not self._app.is_done:
            self._app.exit()

    def bell(self) -> None:
        self._app.output.bell()

    def copy(self, text: str) -> None:
        """With xterm's OSC 52."""
        self._app.output.write_raw(f"\x1b]52;c;{base64.b64encode(text.encode(errors='replace')).decode()}\a")
        self._app.output.flush()

    def post(self, action: Action) -> None:
        if self._loop:
            with contextlib.suppress(RuntimeError):  # The screen has closed, and its loop with it.
                self._loop.call_soon_threadsafe(self._act, action)

    def later(self, seconds: float, action: Action) -> None:
        self._after_frame.append(lambda: asyncio.get_running_loop().call_later(seconds, self._act, action))

    def spawn(self, work: Action) -> None:
        # Not before the next frame is out: the work may begin with slow imports, which hold the GIL.
        self._after_frame.append(threading.Thread(target=self._work, args=(work,), daemon=True).start)

    def create_content(self, width: int, height: int) -> UIContent:
        self._canvas = self._gate.paint(
            width, height, time.monotonic(), ascii=self.ascii, colour=self._colour
        )
        lines: list[StyleAndTextTuples] = [
            [("class:" + ",".join(style.split()) if style else "", text) for text, style in line]
            for line in self._canvas.lines()
        ]
        return UIContent(lines.__getitem__, len(lines), show_cursor=False)

    def mouse_handler(self, mouse_event: MouseEvent) -> None:
        index, y = mouse_event.position
        if mouse_event.event_type in _WHEEL:
            self._gate.handle(Press(_WHEEL[mouse_event.event_type]), time.monotonic())
        elif mouse_event.event_type == MouseEventType.MOUSE_DOWN and mouse_event.button != MouseButton.RIGHT:
            # prompt_toolkit counts characters, and the canvas columns.
            self._gate.handle(Click(width(unstyled(self._canvas.lines()[y])[:index]), y), time.monotonic())

    def _feed(self, data: str) -> None:
        if data and self._gate.feed(data, time.monotonic()):
            self._app.invalidate()
        self._set_alarm()

    def _set_alarm(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        if self._loop and (due_s := self._gate.due_s) is not None:
            self._alarm = self._loop.call_later(due_s - time.monotonic(), self._act, self._wake)

    def _wake(self) -> None:
        # If this process was held up, the repeat that would show a key to be held may be waiting unread.
        self._app.key_processor.feed_multiple(self._app.input.read_keys())
        self._gate.wake(time.monotonic())
        self._set_alarm()

    def _stop_motion_reports(self) -> None:
        """prompt_toolkit asks for a report of every movement of the mouse, and the screens use none."""
        self._app.output.write_raw(CLICKS_ONLY)
        self._app.output.flush()

    def _on_signal(self, number: int) -> None:
        self.signalled = number
        self.post(self.exit)

    def _begin(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._loop.set_exception_handler(
            lambda _, context: self._fail(context.get("exception") or RuntimeError(context["message"]))
        )
        if self.signalled:
            self.post(self.exit)

    def _frame_shown(self) -> None:
        self._frame_at_s = time.monotonic()
        while self._after_frame:
            self._after_frame.pop(0)()

    def _act(self, action: Action) -> None:
        action()
        if self._next_frame:
            self._next_frame.cancel()
        wait_s = self._frame_at_s + self._gate.screen.least_frame_s() - time.monotonic()
        self._next_frame = asyncio.get_running_loop().call_later(wait_s, self._app.invalidate)

    def _work(self, work: Action) -> None:
        try:
            work()
        except Exception as error:
            self.post(partial(self._fail, error))

    def _fail(self, error: BaseException) -> None:
        """Raise from `run`, once the terminal is restored and the message can be read."""
        if self._app.is_running and not self._app.is_done:
            self._app.exit(exception=error)
