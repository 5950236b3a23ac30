"""The real program in a pseudo-terminal, seen through an emulator."""

import os
import select
import struct
import subprocess
import sys
import time

import pyte

from cli.tui.kit.gate import DOUBLE_CLICK_S, REACTION_S
from tests.support.paths import ROOT

HAS_PTY = hasattr(os, "openpty")
PATIENCE_S = 60
FINAL_KEYS = ("enter", "y", "r", "q")
KEYS = {
    "enter": "\r",
    "tab": "\t",
    "escape": "\x1b",
    "backspace": "\x7f",
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "home": "\x1b[H",
    "end": "\x1b[F",
    "c-c": "\x03",
}
# prompt_toolkit ends every frame by resetting the attributes, so a screen is never judged half drawn.
END_OF_FRAME = (b"\x1b[0m", b"\x07", b"\n")


class Program:
    def __init__(self, *args, size=(80, 24), env=None, module="cli"):
        self.screen = pyte.Screen(*size)
        self.raw = b""
        self._stream = pyte.ByteStream(self.screen)
        self._master, self._slave = os.openpty()
        self._set_size(*size)
        self.modes_before = self.modes
        inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        terminal = {
            "TERM": "xterm-256color",
            "PYTHONIOENCODING": "utf-8",
            "DEALERLESS_INTERFACE": "127.0.0.1",
        }
        self.process = subprocess.Popen(
            [sys.executable, "-m", module, *map(str, args)],
            stdin=self._slave,
            stdout=self._slave,
            stderr=self._slave,
            cwd=ROOT,
            env=inherited | terminal | {name: str(value) for name, value in (env or {}).items()},
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._master)
        os.close(self._slave)

    @property
    def text(self):
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        return "\n".join("".join(row[x].data for x in range(self.screen.columns)).rstrip() for row in rows)

    @property
    def modes(self):
        import termios

        modes = termios.tcgetattr(self._slave)
        modes[3] &= ~termios.PENDIN  # macOS sets this itself on leaving raw mode.
        return modes

    def press(self, *keys):
        """One at a time, as a person does: the screens take keys that come all at once for a slip."""
        for key in keys:
            pause = time.monotonic() + (REACTION_S + 0.05 if key in FINAL_KEYS else 0)
            while self.read(max(0, pause - time.monotonic())):
                pass
            self.send(KEYS.get(key, key))

    def send(self, data):
        os.write(self._master, data.encode())

    def find(self, text):
        """The column and row at which some text begins."""
        for y in range(self.screen.lines):
            cells = [self.screen.buffer[y][x].data for x in range(self.screen.columns)]
            for x, cell in enumerate(cells):
                if cell and "".join(cells[x:]).startswith(text):
                    return x, y
        raise AssertionError(f"{text!r} is not in:\n{self.text}")

    def click(self, text):
        self.expect(text)
        time.sleep(DOUBLE_CLICK_S)
        x, y = self.find(text)
        self.press(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")

    def hang_up(self):
        """Close the window: the terminal goes, and SIGHUP may come late, or more than once."""
        import signal

        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), self._master)
        deadline = time.monotonic() + PATIENCE_S
        while self.process.poll() is None and time.monotonic() < deadline:
            self.process.send_signal(signal.SIGHUP)
            time.sleep(0.02)

    def resize(self, columns, rows):
        import signal

        self.screen.resize(rows, columns)
        self._set_size(columns, rows)
        self.process.send_signal(signal.SIGWINCH)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while self.read(0) or not (self.raw.endswith(END_OF_FRAME) and condition()):
            assert time.monotonic() < deadline, f"Still waiting, with:\n{self.text}"
            if not self.read(0.05) and self.process.poll() is not None and not self.read(0):
                assert condition(), f"The program ended, with:\n{self.text}"
                return

    def expect(self, *texts):
        """Wait until one of these shows."""
        self.until(lambda: any(text in self.text for text in texts))

    def expect_no(self, text):
        self.until(lambda: text not in self.text)

    def answer(self, *keys):
        """Press keys, and wait until something changes."""
        before = self.text
        self.press(*keys)
        self.until(lambda: self.text != before)

    def let_go(self):
        """Turn the wheel, so that Enter after Enter at a steady pace is not taken for a held key."""
        self.send("\x1b[<65;1;1M")

    def wait(self):
        self.until(lambda: self.process.poll() is not None)
        return self.process.returncode

    def read(self, timeout_s):
        if not select.select([self._master], [], [], timeout_s)[0]:
            return False
        data = os.read(self._master, 1 << 16)
        self.raw += data
        self._stream.feed(data)
        return True

    def _set_size(self, columns, rows):
        import fcntl
        import termios

        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
