"""Passing notes round: the latest of each kind from each author, and who is still there. No I/O, no clock."""

import logging
import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from p2p.lobby import formats
from p2p.lobby.formats import MAX_NOTE_SERIAL, Content, Note
from p2p.lobby.notes import Here, Present
from p2p.log.signing import Signer
from p2p.ratelimit import TokenBucket

REFRESH_S = 5
ABSENT_AFTER_S = 16
RECONNECT_GRACE_S = 2
"""A lost connection may only be giving way to a new one."""
MAX_AUTHORS = 64
MAX_JUST_SAID = 32

# Each kind's rate a second, and its burst.
RATES = {"here": (4, 40), "attendance": (4, 40), "roster": (20, 200), "chat": (1, 10), "nudge": (0.2, 2)}
GUEST_CHAT_RATE = (0.5, 8)
"""One allowance shared by all who have no seat, since anyone can make any number of keys."""
LASTING = ("attendance", "roster", "here")
"""In the order in which they are sent, so that a `here` with no attendance before it means release 1."""

T = TypeVar("T")
_log = logging.getLogger(__name__)


@dataclass
class _Author:
    notes: dict[str, Note] = field(default_factory=dict)
    buckets: dict[str, TokenBucket] = field(
        default_factory=lambda: {k: TokenBucket(*r) for k, r in RATES.items()}
    )
    said: dict[str, Any] = field(default_factory=lambda: dict(formats.UNSAID))
    here: Here | None = None
    present_until_s: float = -math.inf


class LobbyGossip:
    def __init__(self, signer: Signer, table: bytes, is_player: Callable[[bytes], bool], serial: int) -> None:
        """Serials should start above any that this key has used here: the time in milliseconds will do."""
        self.connected: set[bytes] = set()
        self.overtaken_by: deque[bytes] = deque(maxlen=6)
        """The latest `here` notes with this key that this process did not write."""
        self._signer, self._table, self._is_player, self._serial = signer, table, is_player, serial
        self._authors = {signer.key: _Author()}
        self._posted: dict[str, tuple[object, object, float]] = {}
        self._guest_chat = TokenBucket(*GUEST_CHAT_RATE)
        self._outbox: list[tuple[bytes, Note]] = []
        self._just_said: deque[tuple[Note, float]] = deque(maxlen=MAX_JUST_SAID)
        """Chat and nudges, with their times. A connection that gives way loses those still on their way."""

    def outbox(self) -> list[tuple[bytes, Note]]:
        taken, self._outbox = self._outbox, []
        return taken

    def connect(self, key: bytes, now_s: float) -> None:
        self.connected.add(key)
        present = self.present(now_s)
        for kind in LASTING:
            for author, known in self._authors.items():
                if kind in known.notes and (kind == "roster" or author in (*present, key, self._signer.key)):
                    self._outbox.append((key, known.notes[kind]))
        self._outbox += ((key, note) for note, at_s in self._just_said if now_s - at_s < RECONNECT_GRACE_S)

    def disconnect(self, key: bytes, now_s: float) -> None:
        self.connected.discard(key)
        if key in self._authors:
            self._authors[key].present_until_s = now_s + RECONNECT_GRACE_S

    def heard(self) -> Present:
        """The last word from everyone else, there or not."""
        return {key: author.here for key, author in self._authors.items() if author.here}

    def present(self, now_s: float) -> Present:
        return {
            key: here
            for key, here in self.heard().items()
            if not here.leaving and (key in self.connected or now_s < self._authors[key].present_until_s)
        }

    def post(self, kind: str, body: object, now_s: float) -> None:
        self._serial = min(self._serial + 1, MAX_NOTE_SERIAL)
        note = Note.sign(self._signer, self._table, kind, self._serial, body)
        self._authors[note.author].notes[kind] = note
        self._send(note, self.connected, now_s)

    def keep_posted(self, kind: str, value: T, write: Callable[[T], object], now_s: float) -> None:
        """Post a lasting note if it has changed, or is due to be repeated."""
        last, body, at_s = self._posted.get(kind, (None, None, now_s))
        written = body if value == last else write(value)
        is_due = (
            written != body or now_s - at_s >= REFRESH_S or kind not in self._authors[self._signer.key].notes
        )
        self._posted[kind] = value, written, now_s if is_due else at_s
        if is_due:
            self.post(kind, written, now_s)

    def receive(self, sender: bytes, note: Note, now_s: float) -> Content | None:
        """What the note says, if it is news. Raises ProtocolError if no honest peer would send it."""
        if note.author == self._signer.key:
            self._skip_serials(note)
            return None
        author = self._authors.get(note.author) or _Author()
        last = author.notes.get(note.kind)
        if (
            note.kind not in RATES
            or (last and last.serial >= note.serial)
            or not self._accepts(sender, note, now_s)
        ):
            return None
        content = note.open(self._table)
        self._authors[note.author] = author
        guest_chat = note.kind not in LASTING and not self._is_player(note.author)
        if not author.buckets[note.kind].allows(now_s) or (guest_chat and not self._guest_chat.allows(now_s)):
            _log.debug("Ignoring a %s note of %s: it is over the rate", note.kind, note.author[:4].hex())
            return None
        author.notes[note.kind] = note
        if isinstance(content, dict):
            author.said |= content
            author.here = Here(**author.said) if "here" in author.notes else None
        if note.kind == "here":
            author.present_until_s = now_s + ABSENT_AFTER_S
        served = author.here.linked if author.here and note.kind in LASTING else ()
        self._send(note, self.connected.difference(served, (sender, note.author)), now_s)
        return content if note.kind not in LASTING or not last or last.body != note.body else None

    def _send(self, note: Note, keys: set[bytes], now_s: float) -> None:
        self._outbox += ((key, note) for key in keys)
        if note.kind not in LASTING:
            self._just_said.append((note, now_s))

    def _accepts(self, sender: bytes, note: Note, now_s: float) -> bool:
        """A stranger may speak for itself, but cannot bring in a crowd."""
        if note.kind == "roster" or note.author in self._authors or self._is_player(note.author):
            return True
        if len(self._authors) >= MAX_AUTHORS:
            self._forget_strangers(now_s)
        return note.author == sender or (self._is_player(sender) and len(self._authors) < MAX_AUTHORS)

    def _forget_strangers(self, now_s: float) -> None:
        for key, author in list(self._authors.items()):
            needed = key == self._signer.key or key in self.connected or self._is_player(key)
            if not needed and (now_s >= author.present_until_s or len(self._authors) > 2 * MAX_AUTHORS):
                del self._authors[key]

    def _skip_serials(self, note: Note) -> None:
        """A note of ours has a higher serial: the clock was set back, or another process has this key."""
        own = self._authors[note.author].notes
        if note.kind in LASTING and (note.kind not in own or note.serial > own[note.kind].serial):
            note.check(self._table)
            self._serial = max(self._serial, note.serial + 10_000)
            if own.pop(note.kind, None) and note.kind == "here":
                self.overtaken_by.append(note.body)
