"""A user's bot as a running process, which is trusted neither to read, nor to answer, nor to stop.

Each pipe has a thread of its own, so the caller only ever waits on a queue, and with a time limit. The bot
leads its own process group, so that whatever it starts can be ended with it.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Lock, Semaphore, Thread
from typing import IO

from engine import notation
from engine.cards import names as card_names
from engine.game import Move
from engine.view import IllegalMove, View
from p2p.client.bot_protocol import Conversation
from p2p.client.user_bot import UserBot, environment_for
from p2p.errors import UserError
from p2p.text import tidy

ANSWER_WITHIN_S = 20.0
EXIT_WITHIN_S = 1.0
MAX_ANSWER_BYTES = 65_536
QUOTED_CHARS = 200


class BotFailure(UserError):
    """The message says what the bot was asked, and what it did."""


class BotProcess:
    """It starts at the first choice. `close` may be called from any thread, and ends a wait in `choose`."""

    def __init__(self, bot: UserBot, *, at_table: bool) -> None:
        """At a table, the bot's standard error is kept off the screen, and its hand out of messages."""
        self.bot, self._at_table = bot, at_table
        self._conversation = Conversation()
        self._child: subprocess.Popen[bytes] | None = None
        self._closed, self._lock = False, Lock()
        self._outgoing: SimpleQueue[bytes] = SimpleQueue()
        self._incoming: SimpleQueue[bytes] = SimpleQueue()
        self._wanted = Semaphore(1)
        """Output is read one line ahead at most, so a flood fills the pipe and not this process's memory."""
        self._errors = b""
        """The end of its standard error."""
        self._threads: list[Thread] = []

    def choose(self, view: View, names: Sequence[str]) -> Move:
        """Raises BotFailure, after ending the process."""
        try:
            line = self._ask(self._conversation.question(view, names))
            try:
                return self._conversation.answer(line, view, names)
            except IllegalMove as reason:
                raise BotFailure(f"It said: {_quoted(line)}\n{reason}") from None
        except BotFailure as failure:
            self.close()
            assert view.choice
            hand = "" if self._at_table else f", holding {card_names(view.hand) or 'nothing'}"
            asked = f'"{view.choice.ask}" on turn {view.game.turn(view.state)}{hand}'
            last_line = self._errors.strip().splitlines()[-1:]
            errors = "".join(f"\nIts last words on standard error: {_quoted(it)}" for it in last_line)
            raise BotFailure(
                f"The bot {self.bot.name} failed. "
                f"It was asked {asked}: {notation.prompt(view).plain(names)}\n"
                f"{failure}{errors}"
            ) from None

    def finish(self, view: View, names: Sequence[str]) -> None:
        """Tell the bot how its game ended."""
        self._outgoing.put(self._conversation.result(view, names))

    def close(self) -> None:
        """End the bot's input, give it a moment to exit, then kill it and all that it started."""
        with self._lock:
            child, self._child, self._closed = self._child, None, True
            if child is None:
                return
            self._outgoing.put(b"")
            with suppress(subprocess.TimeoutExpired):
                child.wait(EXIT_WITHIN_S)
            _kill_tree(child.pid)
            child.wait()
            self._incoming.put(b"")
            self._wanted.release()
            for thread in self._threads:
                thread.join(EXIT_WITHIN_S)

    def _ask(self, question: bytes) -> bytes:
        unasked, child = not self._incoming.empty(), self._started()
        self._outgoing.put(question)
        try:
            line = self._incoming.get(timeout=ANSWER_WITHIN_S)
        except Empty:
            raise BotFailure(
                f"It said nothing for {ANSWER_WITHIN_S:g} s. End each answer with a newline, and flush it."
            ) from None
        if not line:
            self.close()
            raise BotFailure(f"It stopped without answering, with exit code {child.returncode}.")
        if len(line) > MAX_ANSWER_BYTES:
            raise BotFailure(f"It wrote over {MAX_ANSWER_BYTES:,} bytes without an answer: {_quoted(line)}")
        if unasked:
            raise BotFailure(f"Before it was asked, it said: {_quoted(line)}\nEach choice gets one answer.")
        self._wanted.release()
        return line

    def _started(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._closed:
                raise BotFailure("It had been stopped.")
            if self._child is None:
                try:
                    self._child = child = subprocess.Popen(
                        self.bot.command,
                        stdin=subprocess.PIPE,
                        stdout=subprocess.PIPE,
                        stderr=subprocess.PIPE if self._at_table else None,
                        start_new_session=True,
                        env=environment_for(self.bot),
                    )
                except OSError as error:
                    raise BotFailure(f"It could not be started: {error.strerror}.") from None
                pumps = (self._write, child.stdin), (self._read, child.stdout), (self._overhear, child.stderr)
                self._threads = [Thread(target=_pump, args=pump, daemon=True) for pump in pumps if pump[1]]
                for thread in self._threads:
                    thread.start()
            return self._child

    def _write(self, pipe: IO[bytes]) -> None:
        while line := self._outgoing.get():
            pipe.write(line)
            pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        """Pass on each line, with any blank lines before it; then b"" for the end."""
        while self._wanted.acquire() and not self._closed:
            line = bytearray()
            while len(line) <= MAX_ANSWER_BYTES and (part := pipe.readline(MAX_ANSWER_BYTES + 1)):
                line += part
                if not part.isspace():
                    break
            self._incoming.put(bytes(line))

    def _overhear(self, pipe: IO[bytes]) -> None:
        while part := os.read(pipe.fileno(), MAX_ANSWER_BYTES):
            self._errors = (self._errors + part)[-MAX_ANSWER_BYTES:]


def _pump(work: Callable[[IO[bytes]], None], pipe: IO[bytes]) -> None:
    with suppress(OSError), pipe:
        work(pipe)


def _kill_tree(pid: int) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(pid)], capture_output=True, check=False)
        else:
            os.killpg(pid, signal.SIGKILL)


def _quoted(line: bytes) -> str:
    return tidy(line.strip().decode(errors="replace"), QUOTED_CHARS) or "nothing printable"
