"""Lines in and out. Input is read in a thread, so that the game can speak while nobody types."""

import codecs
import os
import queue
import sys
import threading
from collections.abc import Iterator

from cli.look import Look
from cli.output import say, tell
from cli.present.text import Text, as_ascii, unstyled
from p2p.client.model import Snapshot

MAX_LINE_BYTES = 4096
WAKE_S = 0.5
"""On Windows, Ctrl-C cannot interrupt a wait that has no end."""

_LETTERS = str.maketrans({"♣": "c", "♦": "d", "♥": "h", "♠": "s", "…": "...", "✓": "", "►": "*"})


class EndOfInput:
    pass


News = str | EndOfInput | Snapshot | Exception | None
"""A typed line, the end of the input, a snapshot, an error in the session, or None after a signal."""


class Console:
    def __init__(self, look: Look) -> None:
        self.look = look
        self.typed = sys.stdin.isatty()
        """A person is typing, as opposed to a pipe that holds all its lines already."""
        self.signalled: int | None = None
        self.news: queue.SimpleQueue[News] = queue.SimpleQueue()
        self.put_back: Snapshot | None = None
        """It is the next news, since any snapshot in the queue is newer."""
        self._wanted = threading.Semaphore(0)
        self._asked = False
        threading.Thread(target=self._read, daemon=True).start()

    def write(self, *paragraphs: Text) -> None:
        """Cards are written as they are typed, which a screen reader can also say."""
        for paragraph in paragraphs:
            text = unstyled(paragraph).translate(_LETTERS)
            if self.look.ascii:
                text = "\n".join(map(as_ascii, text.split("\n")))
            (tell if self.look.json else say)(text)

    def bell(self) -> None:
        if self.typed and sys.stderr.isatty():
            print("\a", end="", file=sys.stderr, flush=True)

    def next(self, *, reading: bool = True) -> News:
        """Wait for news. Lines are read one at a time, and only when wanted, so an endless pipe is fine."""
        if snapshot := self.put_back:
            self.put_back = None
            return snapshot
        if reading and not self._asked:
            self._asked = True
            self._wanted.release()
        while True:
            try:
                news = self.news.get(timeout=WAKE_S)
            except queue.Empty:
                continue
            if isinstance(news, str | EndOfInput):
                self._asked = False
            return news

    def ask(self, question: str = "") -> str | None:
        """Ask for a line. Returns None at the end of the input, or after a signal."""
        if question:
            self.write(question)
        while not isinstance(news := self.next(), str | EndOfInput | None):
            pass
        return news if isinstance(news, str) else None

    def on_signal(self, number: int) -> None:
        self.signalled = number
        self.news.put(None)

    def _read(self) -> None:
        lines = _lines()
        while self._wanted.acquire():
            self.news.put(next(lines, EndOfInput()))


def _lines() -> Iterator[str]:
    # Not through sys.stdin: a thread that holds its lock when Python exits would abort the process.
    encoding = os.device_encoding(0) or "utf-8"
    pending = b""
    while chunk := _read_some():
        *whole, pending = (pending + chunk).split(b"\n")
        pending = pending[:MAX_LINE_BYTES]
        yield from (_decoded(line, encoding) for line in whole)
    if pending:
        yield _decoded(pending, encoding)


def _read_some() -> bytes:
    try:
        return os.read(0, MAX_LINE_BYTES)
    except OSError:
        return b""


def _decoded(line: bytes, encoding: str) -> str:
    return line[:MAX_LINE_BYTES].removeprefix(codecs.BOM_UTF8).decode(encoding, "replace").strip()
