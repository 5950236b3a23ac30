"""A program that the local user has named as a bot.

A command exists only as a `UserBot`, and only the command line makes one. Levels that come from peers, logs
and saved games are strings, which are never run. Others know every user's bot by the level `custom`.
"""

import os
import re
import shlex
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from p2p.errors import UserError
from p2p.text import for_parsing

RUN_PYTHON = "--run-python"
"""The first argument that makes the single-file build act as a Python interpreter."""
ANSWER_WITHIN_S = 20.0
EXIT_WITHIN_S = 5.0
EXEC = "exec:"
WINDOWS = sys.platform == "win32"
WINDOWS_SUFFIXES = (".exe", ".com", ".bat", ".cmd")
"""Windows starts nothing else without a shell. `shutil.which` in Python 3.11 neither adds nor checks them."""


@dataclass(frozen=True, slots=True)
class UserBot:
    name: str
    """As the user typed it. It is shown on this computer alone."""
    command: tuple[str, ...]
    answer_s: float = ANSWER_WITHIN_S
    exit_s: float = EXIT_WITHIN_S

    def given(self, time_s: float | None) -> "UserBot":
        """The same bot with the time that the user chose, if any."""
        return replace(self, answer_s=time_s, exit_s=max(time_s, self.exit_s)) if time_s else self


def names_a_command(text: str) -> bool:
    return for_parsing(text.strip()[: len(EXEC)]).lower() == EXEC


def names_a_program(text: str) -> bool:
    return names_a_command(text) or for_parsing(_unquoted(text)).lower().endswith(".py")


def user_bot(text: str) -> UserBot:
    """The bot that `FILE.py` or `exec:COMMAND` names. Raises UserError if it could not be started."""
    text = text.strip()
    if names_a_command(text):
        program, *arguments = _words(text[len(EXEC) :].strip()) or [""]
        return UserBot(text, (_program(program), *arguments))
    for name in text, _unquoted(text), for_parsing(_unquoted(text)):  # A file's real name comes first.
        if os.path.isfile(path := os.path.expanduser(name)):
            return UserBot(name, python_command(Path(path).absolute()))
    raise UserError(f"There is no file {text}. For a command with arguments, write exec:COMMAND.")


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if text[:1] == text[-1:] and text[:1] in ("'", '"') else text


def _words(command: str) -> list[str]:
    """Quotes group words, as in a shell. A path that exists is taken as it is, with any apostrophe in it."""

    def protected(word: re.Match[str]) -> str:
        return shlex.quote(word[0]) if os.path.exists(os.path.expanduser(word[0])) else word[0]

    if os.path.isfile(os.path.expanduser(command)):
        return [os.path.expanduser(command)]
    words = shlex.shlex(re.sub(r"""(?<!\S)(?:"[^"]*"|'[^']*'|\S+)""", protected, command), posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.escape = "" if WINDOWS else words.escape
    try:
        return [*map(os.path.expanduser, words)]
    except ValueError:
        raise UserError(f"A quotation mark is not closed in {EXEC}{command}.") from None


def _program(name: str) -> str:
    """It is sought on the PATH, and then in the current folder."""
    from shutil import which

    needs_suffix = WINDOWS and not name.lower().endswith(WINDOWS_SUFFIXES)
    for file in [name + suffix for suffix in WINDOWS_SUFFIXES] if needs_suffix else [name]:
        if found := which(file) or which(os.path.join(os.curdir, file)):
            return found
    if os.path.isfile(name):
        remedy = "Name what runs it" if WINDOWS else "Make it one with chmod +x, or name what runs it"
        raise UserError(f"{name} is a file, but no command. {remedy}, like exec:node mybot.js.")
    cause = f"{name} is a folder" if os.path.isdir(name) else f"There is no program '{name}' that can be run"
    raise UserError(f"{cause}. Name a program, like exec:node mybot.js.")


def script_fault(program: str) -> str | None:
    """What is wrong with a script's first line, which the system reports only as a missing or bad file."""
    try:
        with open(program, "rb") as file:
            line = file.readline(256)
    except OSError:
        return None
    if WINDOWS or b"\0" in line:
        return None
    if line.startswith(b"\xef\xbb\xbf#!"):
        return "Its #! line comes after a byte order mark. Save it as UTF-8 without one."
    if not line.startswith(b"#!") or not line[2:].strip():
        return "It has no #! line to say what runs it. Add one, or name that, like exec:node mybot.js."
    if line.endswith(b"\r\n"):
        return "Its #! line has a Windows line ending (CRLF). Save it with LF."
    interpreter = os.fsdecode(line[2:].split()[0])
    return None if os.path.exists(interpreter) else f"Its #! line names {interpreter}, which does not exist."


def python_command(file: Path) -> tuple[str, ...]:
    """Runs a file with the game's own Python, and with no need to flush its output."""
    return sys.executable, RUN_PYTHON if getattr(sys, "frozen", False) else "-u", str(file)


def run_python(file: str) -> None:
    """The other side of RUN_PYTHON."""
    import io
    import runpy
    import site

    site.setquit()  # The single file starts without `site`, which defines exit(), quit() and help().
    site.sethelper()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    sys.argv, sys.path = [file], [os.path.dirname(file), *sys.path]
    runpy.run_path(file, run_name="__main__")
