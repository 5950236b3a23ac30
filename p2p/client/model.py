"""The snapshots that a front end gets from a session.

The types that a snapshot is made of are offered here too, so that a front end needs no lower layer.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from p2p.lobby.model import CUSTOM as CUSTOM
from p2p.lobby.model import MAX_CLOCK_S as MAX_CLOCK_S
from p2p.lobby.model import Difference as Difference
from p2p.lobby.model import Facts as Facts
from p2p.lobby.model import LineKind
from p2p.lobby.model import Lobby as Lobby
from p2p.lobby.model import Member as Member
from p2p.lobby.model import Proposal as Proposal
from p2p.lobby.model import Standing as Standing
from p2p.lobby.model import TableSettings as TableSettings
from p2p.lobby.model import Wait as Wait
from p2p.lockstep.status import DropStatus as DropStatus
from p2p.lockstep.status import GameStatus as GameStatus
from p2p.lockstep.status import Result as Result
from p2p.lockstep.status import SeatStatus as SeatStatus
from p2p.net.banner import FoundTable as FoundTable
from p2p.wordlist import normal_code

if TYPE_CHECKING:
    from p2p.client.commands import Command


@dataclass(frozen=True, slots=True)
class Line:
    """Chat, a nudge, or a word from the session itself. Serials rise, so a screen can tell what is new."""

    serial: int
    kind: LineKind
    text: str
    name: str | None = None
    command: "Command | None" = None
    """The command that a refusal answers."""


class Assisted(NamedTuple):
    """The help that one player has had in one game, as their own program tells it."""

    hints: int = 0
    bot_moves: int = 0


@dataclass(frozen=True, slots=True)
class Snapshot:
    phase: Literal["searching", "connecting", "lobby", "game", "ended"]
    """The phase stays `game` after a result, until the next game starts or the user leaves."""
    nearby: tuple[FoundTable, ...] = ()
    """While searching. With more than one, the session waits for `Pick`."""
    needs_code: bool = False
    """The table is private, and the code is missing or wrong: the session waits for `Pick`."""
    advice: str | None = None
    """Why nothing is found or reached, and what to try."""
    lobby: Lobby | None = None
    game: GameStatus | None = None
    log: Path | None = None
    thinking_s: int = 0
    """For how long another player's choice has been awaited, in steps of five seconds."""
    clock_left_s: int | None = None
    """At a table with a clock, the time left for the choice that is due."""
    assisted: tuple[Assisted | None, ...] = ()
    """For each seat of the game. None if its program has not said, as those before release 3 do not."""
    lines: tuple[Line, ...] = ()
    saved_as: tuple[str, ...] = ()
    """At the end: the names under which variants with cards that were never played have been saved."""
    error: str | None = None
    """Why the session ended, unless it ended well."""


def tables_called(typed: str, tables: Iterable[FoundTable]) -> list[FoundTable]:
    """Those with this name, or else those whose names begin so. Case, spaces and marks do not count."""
    wanted = normal_code(typed) or typed
    names = [(normal_code(found.banner.table) or found.banner.table, found) for found in tables]
    exact = [found for name, found in names if name == wanted]
    return exact or [found for name, found in names if name.startswith(wanted)]
