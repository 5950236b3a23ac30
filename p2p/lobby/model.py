"""The lobby as values: what is played, who sits here, and all that a screen shows of it."""

from typing import Literal, NamedTuple

LineKind = Literal["chat", "nudge", "notice", "refused"]

CUSTOM = "custom"
"""The level of every user's bot. Which program it is never leaves the computer that runs it."""


class TableSettings(NamedTuple):
    """What is played at a table, from its next game on."""

    game: str
    house_rules: tuple[str, ...] = ()
    first_to: int | None = None
    """The wins that take a match. None just keeps score."""


class Member(NamedTuple):
    """Someone with a seat at the table. The first six fields are sent in the roster."""

    key: bytes
    name: str
    bot: str | None = None
    connected: bool = True
    ready: bool = True
    """Wants the next game. True on sitting down; after a game, once they ask for a rematch."""
    wins: int = 0
    me: bool = False
    opener: bool = False
    new_key: bool = False
    """This name was met before, with another key."""


class Lobby(NamedTuple):
    table: str
    settings: TableSettings
    seats: int
    members: tuple[Member, ...]
    """Latecomers are listed at once, and play from the next game."""
    spectators: int = 0
    addresses: tuple[str, ...] = ()
    """HOST:PORT to read out, the likeliest first."""
    code: str | None = None
    first: str | None = None
    games_played: int = 0
    champions: tuple[str, ...] = ()
    """Who has won the match, once someone has reached `first_to`."""
    can_rematch: bool = True
    """False when there is no opener to gather another game: they left, or this game was resumed."""
    offline: bool = False
    """Against bots alone, with no network."""
