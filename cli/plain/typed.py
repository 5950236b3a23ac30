"""What a typed command is, and the checks that many of them begin with."""

from collections.abc import Callable
from typing import NamedTuple

from cli.plain.visit import PlainVisit
from cli.present.lobby import own_member
from p2p.client.model import GameStatus, Lobby
from p2p.text import as_typed


class NotNow(Exception):
    """A command cannot run yet. A piped line is kept until it can, and a person is told why."""


class TypedCommand(NamedTuple):
    usage: str
    help: str
    run: Callable[[PlainVisit, str], None]


def by_name(*commands: TypedCommand) -> dict[str, TypedCommand]:
    return {command.usage.split()[0]: command for command in commands}


def first_word(line: str) -> tuple[str, str]:
    """A line's first word, as a command is spelled, and the rest of the line."""
    word, *rest = line.split(maxsplit=1) or [""]
    return as_typed(word), "".join(rest).strip()


def status_of(visit: PlainVisit) -> GameStatus:
    if visit.snapshot.game is None:
        raise NotNow("No game has begun.")
    return visit.snapshot.game


def choice(visit: PlainVisit) -> GameStatus:
    status = status_of(visit)
    if status.result:
        raise ValueError("The game is over.")
    if not visit.choosing:
        raise NotNow("It is not your move.")
    return status


def lobby_of(visit: PlainVisit, *, as_opener: bool = False) -> Lobby:
    lobby = visit.snapshot.lobby
    if lobby is None:
        raise NotNow("You are not at a table yet.")
    me = own_member(lobby)
    if as_opener and not (me and me.opener):
        raise ValueError("Only the player who runs the table can do that.")
    return lobby
