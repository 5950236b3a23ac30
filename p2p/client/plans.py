"""What a front end begins a session with."""

from dataclasses import dataclass
from pathlib import Path

from p2p.client.user_bot import UserBot
from p2p.lobby.model import TableSettings


@dataclass(frozen=True, slots=True)
class Options:
    """How this process takes part, at whatever table."""

    name: str
    auto: str | None = None
    """The level of a bot that plays this seat. The session then asks nothing, and ends with the game."""
    pace_s: float = 0.8
    log: Path | None = None
    keep_secret: bool = False
    drop_after_s: float | None = None
    interface: str | None = None
    no_screen: bool = False
    """For a spectator, what `auto` is for a player."""
    auto_program: UserBot | None = None
    """What plays this seat when `auto` is CUSTOM."""
    level_program: UserBot | None = None
    """What plays each of this process's bots whose level is CUSTOM."""

    @property
    def unattended(self) -> bool:
        return self.auto is not None or self.no_screen


@dataclass(frozen=True, slots=True)
class Host:
    settings: TableSettings
    players: int | None = None
    """All seats, bots included. None leaves the table open up to the game's limit."""
    bots: int = 0
    level: str = "normal"
    table: str | None = None
    first: str | None = None
    port: int | None = None
    code: str | None = None
    offline: bool = False
    """Bots only: no socket is opened, and the game starts at once."""


@dataclass(frozen=True, slots=True)
class Join:
    target: str | None = None
    """A table's name or HOST:PORT. None waits for the only table nearby."""
    code: str | None = None
    watch: bool = False


@dataclass(frozen=True, slots=True)
class Resume:
    log: Path | None = None
    """None is the latest unfinished game or match."""
    key: bytes | None = None
    """Which seat, if this home folder has several in that game. None is any that is free."""


Plan = Host | Join | Resume
