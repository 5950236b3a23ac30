"""A user's bot as a running process, which is trusted neither to read, nor to answer, nor to stop.

Each pipe has a thread of its own, so the caller only ever waits on a queue, and with a time limit. Another
thread waits for the process to end, and then kills whatever it started.
"""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Lock, Semaphore, Thread
from typing import IO

from engine import notation
from engine.cards import names as card_names
from engine.game import Move
from engine.view import IllegalMove, View
from p2p.client.bot_protocol import Conversation
from p2p.client.process_tree import ProcessTree
from p2p.client.user_bot import UserBot, script_fault
from p2p.errors import UserError, cause_of
from p2p.text import tidy

MOMENT_S = 1.0
"""How long a bot that has failed, or is still thinking, has to exit."""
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
        self._tree: ProcessTree | None = None
        self._idle, self._ended = Event(), Event()
        """`_idle` is set while the bot owes no answer; `_ended` once it and all that it started are gone."""
        self._closed, self._lock = False, Lock()
        self._outgoing: SimpleQueue[bytes] = SimpleQueue()
        self._incoming: SimpleQueue[bytes] = SimpleQueue()
        self._wanted = Semaphore(1)
        """Output is read one line ahead at most, so a flood fills the pipe and not this process's memory."""
        self._errors = b""
        """The end of its standard error."""

    def choose(self, view: View, names: Sequence[str]) -> Move:
        """Raises BotFailure, after ending the process."""
        try:
            line = self._ask(self._conversation.question(view, names))
            try:
                return self._conversation.answer(line, view, names)
            except IllegalMove as reason:
                raise BotFailure(f"It said: {_quoted(line)}\n{reason}") from None
        except BotFailure as failure:
            self._idle.clear()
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

    def close(self) -> bool:
        """End the bot's input, and give it time to exit. Returns whether it used that up, and was killed."""
        with self._lock:
            tree, self._tree, self._closed = self._tree, None, True
            if tree is None:
                return False
            tree.note_descendants()
            self._outgoing.put(b"")
            self._wanted.release()
            self._ended.wait(MOMENT_S)
            overdue = self._idle.is_set() and not self._ended.wait(self.bot.exit_s - MOMENT_S)
            tree.root.kill()
            self._ended.wait()
            return overdue

    def _ask(self, question: bytes) -> bytes:
        unasked, tree = not self._incoming.empty(), self._started()
        self._idle.clear()
        self._outgoing.put(question)
        try:
            line = self._incoming.get(timeout=self.bot.answer_s)
        except Empty:
            raise BotFailure(
                f"It said nothing for {self.bot.answer_s:g} s. If it needs longer, add --bot-time SECONDS.\n"
                "If not, check that it ends each answer with a newline, and flushes it."
            ) from None
        if not line:
            self._idle.clear()
            self.close()
            fault = script_fault(self.bot.command[0]) or ""
            raise BotFailure(
                f"It stopped without answering, with exit code {tree.root.returncode}. {fault}".strip()
            )
        if len(line) > MAX_ANSWER_BYTES:
            raise BotFailure(f"It wrote over {MAX_ANSWER_BYTES:,} bytes without an answer: {_quoted(line)}")
        if unasked:
            raise BotFailure(f"Before it was asked, it said: {_quoted(line)}\nEach choice gets one answer.")
        self._wanted.release()
        return line

    def _started(self) -> ProcessTree:
        with self._lock:
            if self._closed:
                raise BotFailure("It had been stopped.")
            if self._tree is None:
                try:
                    self._tree = ProcessTree(self.bot.command, capture_errors=self._at_table)
                except OSError as error:
                    if fault := script_fault(self.bot.command[0]):
                        raise BotFailure(f"It could not be started. {fault}") from None
                    raise BotFailure(f"It could not be started: {cause_of(error)}.") from None
                Thread(target=self._supervise, args=(self._tree,), daemon=True).start()
            return self._tree

    def _supervise(self, tree: ProcessTree) -> None:
        try:
            _pump(self._write, tree.root.stdin)
            readers = _pump(self._read, tree.root.stdout), _pump(self._overhear, tree.root.stderr)
            tree.wait()
            for reader in readers:  # A process that left the tree may hold the pipes open for ever.
                reader.join(MOMENT_S)
        finally:
            self._incoming.put(b"")
            self._ended.set()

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
            self._idle.set()
            self._incoming.put(bytes(line))
        while pipe.read(MAX_ANSWER_BYTES):  # What it prints as it exits must neither block nor break it.
            pass

    def _overhear(self, pipe: IO[bytes]) -> None:
        while part := os.read(pipe.fileno(), MAX_ANSWER_BYTES):
            self._errors = (self._errors + part)[-MAX_ANSWER_BYTES:]


def _pump(work: Callable[[IO[bytes]], None], pipe: IO[bytes] | None) -> Thread:
    def run() -> None:
        if pipe:
            with suppress(OSError), pipe:
                work(pipe)

    thread = Thread(target=run, daemon=True)
    thread.start()
    return thread


def _quoted(line: bytes) -> str:
    return tidy(line.strip().decode(errors="replace"), QUOTED_CHARS) or "nothing printable"
