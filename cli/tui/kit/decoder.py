"""Turns the characters that a terminal sends into keys, clicks and pastes.

An escape sequence is recognised by its shape, as ECMA-48 defines it, and only then looked up. So one that
is unknown, or that arrives in pieces, gives one event or none, and its letters never pass for keys.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

ESCAPE_WAIT_S = 0.05
"""An Esc that nothing follows for this long was the key itself."""
SEQUENCE_WAIT_S = 2.0
"""How long the rest of a sequence may take, as over a bad connection."""
MAX_SEQUENCE_CHARS = 64
MAX_PASTE_CHARS = 4096
PASTE_START, PASTE_END = "\x1b[200~", "\x1b[201~"


class Press(NamedTuple):
    name: str
    """A character, or a word such as `enter`, `c-w` or `alt-b`."""


class Click(NamedTuple):
    x: int
    y: int


class Paste(NamedTuple):
    text: str


class Motion(NamedTuple):
    """The mouse moved."""


InputEvent = Press | Click | Paste | Motion

_STRING = r"(?:\]\d|P[\d>+$!=]|_G)[^\a\x1b\x03]*"
_WHOLE = re.compile(
    rf"\[M...|\[\[[A-E]|\[\d+\$|\[(?![M\[])[0-?]*[ -/]*[@-~]|O[\d;]*[ -/:<-~]|{_STRING}(?:\a|\x1b\\)", re.S
)
"""After ESC: a legacy mouse report; the Linux console's and rxvt's function keys; CSI; SS3; a reply."""
_BEGUN = re.compile(rf"\[M.{{0,2}}|\[\[|\[[0-?]*[ -/]*|O[\d;]*|[\]P_]|{_STRING}\x1b?", re.S)
_MOUSE = re.compile(r"\[(<?)(\d{1,5});(\d{1,5});(\d{1,5})M")
_EXTENDED = (
    re.compile(r"\[(?P<code>\d{1,5})[\d:]*(?:;(?P<held>\d{1,3})(?::[12])?)?u"),
    re.compile(r"\[27;(?P<held>\d{1,3});(?P<code>\d{1,5})~"),
)
"""Ordinary keys under kitty's protocol and xterm's modifyOtherKeys, which a crashed program may leave on."""
_CONTROLS = {
    "\r": "enter",
    "\n": "enter",
    "\t": "tab",
    "\b": "backspace",
    "\x7f": "backspace",
    "\x1b": "escape",
}
_CURSOR = {"A": "up", "B": "down", "C": "right", "D": "left", "H": "home", "F": "end"}
_NUMBERED = {1: "home", 3: "delete", 4: "end", 5: "pageup", 6: "pagedown", 7: "home", 8: "end"}
_NAMES = {
    **{start + letter: name for letter, name in _CURSOR.items() for start in "[O"},
    **{f"[{number}~": name for number, name in _NUMBERED.items()},
    **{"O" + chr(ord("p") + digit): str(digit) for digit in range(10)},
    "OM": "enter",
    "[Z": "s-tab",
}
_SHIFT, _CTRL, _LOCKS = 1, 4, 64 | 128
_BUTTON_MODIFIERS, _MOVED, _LEGACY_OFFSET = 4 | 8 | 16, 32, 32


class Decoder:
    def __init__(self) -> None:
        self._sequence: str | None = None
        """What has come since an ESC, while that may still become a sequence."""
        self._muted = False
        """The sequence is to give no event, because its ESC has already counted as a key."""
        self._paste: str | None = None
        self._previous = ""
        self._last_s = 0.0

    @property
    def holds_escape(self) -> bool:
        """Whether `flush` is due after ESCAPE_WAIT_S."""
        return self._sequence == "" and not self._muted

    def feed(self, data: str, now_s: float) -> Iterator[InputEvent]:
        if now_s - self._last_s > SEQUENCE_WAIT_S:
            self._sequence = self._paste = None
        self._last_s, self._previous = now_s, self._previous.strip("\r")
        for char in data:
            yield from self._take(char)
            self._previous = char

    def flush(self) -> Iterator[InputEvent]:
        if self.holds_escape:
            self._muted = True
            yield Press("escape")

    def _take(self, char: str) -> list[InputEvent]:
        if self._paste is not None:
            # Past the limit, only enough is kept to recognise the end.
            self._paste = (
                self._paste[:MAX_PASTE_CHARS] + self._paste[MAX_PASTE_CHARS:][-len(PASTE_END) :] + char
            )
            if not self._paste.endswith(PASTE_END):
                return []
            text, self._paste = self._paste.removesuffix(PASTE_END), None
            return [Paste(text[:MAX_PASTE_CHARS])]
        if self._sequence is not None and char != "\x03":
            return self._continue(self._sequence, char)
        return self._begin(char)

    def _begin(self, char: str) -> list[InputEvent]:
        self._sequence, self._muted = {"\x1b": "", "\x9b": "["}.get(char), False
        if self._sequence is not None or (self._previous, char) == ("\r", "\n"):
            return []
        if "\ud800" <= char <= "\udfff":  # Windows sends an emoji as two halves.
            pair = (self._previous + char).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
            return [Press(pair)] if pair > "\uffff" and pair != self._previous else []
        return [Press(_key_name(char))]

    def _continue(self, before: str, char: str) -> list[InputEvent]:
        sequence, self._sequence = before + char, None
        if _WHOLE.fullmatch(sequence):
            self._paste = "" if "\x1b" + sequence == PASTE_START else None
            return [] if self._muted else _meaning(sequence)
        if _BEGUN.fullmatch(sequence):
            self._sequence = sequence if len(sequence) < MAX_SEQUENCE_CHARS else before[:2] + char
            return []
        if before or self._muted or char == "\x1b":
            # The sequence is broken off, or its ESC was a key of its own: this character starts afresh.
            return self._begin(char)
        return [Press(f"alt-{_key_name(char)}")]


def _key_name(char: str) -> str:
    return _CONTROLS.get(char) or (f"c-{chr(ord(char) + 64).lower()}" if char < " " else char)


def _meaning(sequence: str) -> list[InputEvent]:
    if sequence in _NAMES:
        return [Press(_NAMES[sequence])]
    if sequence.startswith("[M"):
        # A byte above 127 is not UTF-8, and arrives as a surrogate that holds it.
        return _mouse(
            *((ord(char) & 0xFF if char >= "\udc80" else ord(char)) - _LEGACY_OFFSET for char in sequence[2:])
        )
    if report := _MOUSE.fullmatch(sequence):
        return _mouse(int(report[2]) - (0 if report[1] else _LEGACY_OFFSET), int(report[3]), int(report[4]))
    for form in _EXTENDED:
        if (key := form.fullmatch(sequence)) and int(key["code"]) < 128:
            held, char = int(key["held"] or 1) - 1 & ~_LOCKS, chr(int(key["code"]))
            if held == _CTRL and char.isalpha():
                return [Press(f"c-{char.lower()}")]
            if held in (0, _SHIFT):
                return [Press("s-tab" if held and char == "\t" else _key_name(char))]
    return []


def _mouse(button: int, column: int, row: int) -> list[InputEvent]:
    if button & _MOVED:
        return [Motion()]
    meanings: dict[int, list[InputEvent]] = {
        0: [Click(column - 1, row - 1)],
        64: [Press("wheel-up")],
        65: [Press("wheel-down")],
    }
    return meanings.get(button & ~_BUTTON_MODIFIERS, [])
