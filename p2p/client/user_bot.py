"""A program that the local user has named as a bot.

A command exists only as a `UserBot`, and only the command line makes one. Levels that come from peers, logs
and saved games are strings, which are never run. Others know every user's bot by the level `custom`.
"""

import os
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from p2p.errors import UserError

RUN_PYTHON = "--run-python"
"""The first argument that makes the single-file build act as a Python interpreter."""


@dataclass(frozen=True, slots=True)
class UserBot:
    name: str
    """As the user typed it. It is shown on this computer alone."""
    command: tuple[str, ...]


def names_a_program(text: str) -> bool:
    return text.strip().lower().startswith("exec:") or text.strip().lower().endswith(".py")


def user_bot(text: str) -> UserBot:
    """The bot that `FILE.py` or `exec:COMMAND` names. Raises UserError if it could not be started."""
    from shutil import which

    text = text.strip()
    if not text.lower().startswith("exec:"):
        if not os.path.isfile(path := os.path.expanduser(text)):
            raise UserError(f"There is no file {text}. For a command with arguments, write exec:COMMAND.")
        return UserBot(text, python_command(Path(path).absolute()))
    words = shlex.shlex(text[len("exec:") :], posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.escape = "" if sys.platform == "win32" else words.escape
    try:
        program, *arguments = map(os.path.expanduser, [*words] or [""])
    except ValueError:
        raise UserError(f"A quotation mark is not closed in {text}.") from None
    if not (found := which(program)):
        if os.path.isfile(program):
            raise UserError(
                f"{program} is a file, but no command. Name what runs it, like exec:node mybot.js."
            )
        raise UserError(
            f"There is no program '{program}' that can be run. Name one, like exec:node mybot.js."
        )
    return UserBot(text, (found, *arguments))


def python_command(file: Path) -> tuple[str, ...]:
    """Runs a file with the game's own Python, and with no need to flush its output."""
    return sys.executable, RUN_PYTHON if getattr(sys, "frozen", False) else "-u", str(file)


def environment_for(bot: UserBot) -> dict[str, str]:
    """The single-file build points the loader at its own libraries, which would break another program."""
    env = dict(os.environ)
    if getattr(sys, "frozen", False) and bot.command[0] != sys.executable:
        env.pop("LD_LIBRARY_PATH", None)
        if original := env.pop("LD_LIBRARY_PATH_ORIG", None):
            env["LD_LIBRARY_PATH"] = original
    return env


def run_python(file: str) -> None:
    """The other side of RUN_PYTHON."""
    import io
    import runpy

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    sys.argv, sys.path = [file], [os.path.dirname(file), *sys.path]
    runpy.run_path(file, run_name="__main__")
