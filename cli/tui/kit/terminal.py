"""The real terminal, through prompt_toolkit: keys and clicks in, frames out, and nothing while idle."""

import asyncio
import contextlib
import signal
import threading
from collections.abc import Callable
from functools import partial

from prompt_toolkit.application import Application
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.input import create_input
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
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
from cli.tui.kit.screen import Screen

ESCAPE_WAIT_S = 0.05
_KEY_NAMES = {"c-m": "enter", "c-j": "enter", "c-i": "tab", "c-h": "backspace"}
_WHEEL = {MouseEventType.SCROLL_UP: "wheel-up", MouseEventType.SCROLL_DOWN: "wheel-down"}


class NoConsole(Exception):
    """This console cannot show a full screen."""


class Terminal(UIControl):
    """A `Stage`. `run` returns with the terminal as it was found, however the screens end."""

    def __init__(self, look: Look) -> None:
        self.ascii = look.ascii
        self._colour = look.colour
        self.signalled: int | None = None
        self._screen = Screen()
        self._canvas = Canvas(0, 0)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._after_frame: list[Action] = []
        try:
            output, keyboard = create_output(), create_input()
        except Exception as error:  # Its class, NoConsoleScreenBufferError, can be imported only on Windows.
            raise NoConsole from error
        self._app: Application[None] = Application(
            Layout(Window(self, always_hide_cursor=True)),
            Style.from_dict(palette.COLOUR if look.colour else palette.NO_COLOUR),
            include_default_pygments_style=False,
            key_bindings=self._bindings(),
            full_screen=True,
            color_depth=None if look.colour else ColorDepth.MONOCHROME,
            mouse_support=True,
            after_render=lambda _: self._frame_shown(),
            input=keyboard,
            output=output,
        )
        self._app.ttimeoutlen = ESCAPE_WAIT_S

    def run(self) -> None:
        with caught(self._on_signal), contextlib.suppress(EOFError):  # That means the terminal has gone.
            self._app.run(pre_run=self._begin, set_exception_handler=False)

    def show(self, screen: Screen) -> None:
        self._screen = screen

    def exit(self) -> None:
        if self._app.is_running and not self._app.is_done:
            self._app.exit()

    def bell(self) -> None:
        self._app.output.bell()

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
        self._canvas = self._screen.paint(width, height, ascii=self.ascii, colour=self._colour)
        lines: list[StyleAndTextTuples] = [
            [("class:" + ",".join(style.split()) if style else "", text) for text, style in line]
            for line in self._canvas.lines()
        ]
        return UIContent(lines.__getitem__, len(lines), show_cursor=False)

    def mouse_handler(self, mouse_event: MouseEvent) -> None:
        index, y = mouse_event.position
        if mouse_event.event_type in _WHEEL:
            self._screen.press(_WHEEL[mouse_event.event_type])
        elif mouse_event.event_type == MouseEventType.MOUSE_DOWN and mouse_event.button != MouseButton.RIGHT:
            # prompt_toolkit counts characters, and the canvas columns.
            self._canvas.click(width(unstyled(self._canvas.lines()[y])[:index]), y)

    def _bindings(self) -> KeyBindings:
        bindings = KeyBindings()
        handlers: dict[Keys, Callable[[KeyPressEvent], None]] = {
            Keys.Any: self._on_key,
            Keys.BracketedPaste: lambda event: self._screen.focus().type(event.data),
            Keys.ControlC: lambda _: self._on_signal(signal.SIGINT),
            Keys.SIGINT: lambda _: self._on_signal(signal.SIGINT),
            Keys.ControlL: lambda _: self._app.renderer.clear(),
            Keys.ControlZ: lambda _: self._app.suspend_to_background(),
        }
        for name, handler in handlers.items():
            bindings.add(name)(handler)
        return bindings

    def _on_key(self, event: KeyPressEvent) -> None:
        pressed = event.key_sequence[0].key
        name = pressed.value if isinstance(pressed, Keys) else pressed
        self._screen.press(_KEY_NAMES.get(name, name))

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
        while self._after_frame:
            self._after_frame.pop(0)()

    def _act(self, action: Action) -> None:
        action()
        self._app.invalidate()

    def _work(self, work: Action) -> None:
        try:
            work()
        except Exception as error:
            self.post(partial(self._fail, error))

    def _fail(self, error: BaseException) -> None:
        """Raise from `run`, once the terminal is restored and the message can be read."""
        if self._app.is_running and not self._app.is_done:
            self._app.exit(exception=error)
