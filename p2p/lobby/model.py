"""The lobby as values: what is played, who sits here, and all that a screen shows of it."""

from typing import Literal, NamedTuple

from engine.games import variant_of
from engine.variants.model import Variant

LineKind = Literal["chat", "nudge", "notice", "refused"]

MIN_CLOCK_S, MAX_CLOCK_S = 1, 3600
CUSTOM = "custom"
"""The level of every user's bot. Which program it is never leaves the computer that runs it."""


class TableSettings(NamedTuple):
    """What is played at a table, from its next game on."""

    game: str
    house_rules: tuple[str, ...] = ()
    first_to: int | None = None
    """The wins that take a match. None just keeps score."""
    clock_s: int | None = None
    """The time for each choice, after which a player's own program moves for them."""

    @property
    def variant(self) -> Variant:
        return variant_of(self.game, self.house_rules)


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
    """Runs the table now: the one who opened it, or whoever has taken over."""
    new_key: bool = False
    """This name was met before, with another key."""
    stand_in: bool = False
    """A bot on their own computer plays for them."""
    sitting_out: bool = False
    outdated: bool = False
    """Their program is release 1, which knows no clock and cannot follow a table that moves."""


class Lobby(NamedTuple):
    table: str
    settings: TableSettings
    seats: int
    members: tuple[Member, ...]
    """Latecomers are listed at once, and play from the next game."""
    spectators: tuple[str, ...] = ()
    addresses: tuple[str, ...] = ()
    """HOST:PORT to read out, the likeliest first."""
    code: str | None = None
    first: str | None = None
    games_played: int = 0
    """In the whole evening."""
    match_games: int = 0
    """In the present match, which is what `score` counts."""
    score: tuple[tuple[str, int], ...] = ()
    """Names and wins: the members, then anyone else who has played in this match."""
    provisional: int = 0
    """How many of those games have a result that someone has not acknowledged."""
    champions: tuple[str, ...] = ()
    """Who has won the match. Only a table that release 1 runs can have several."""
    playing: frozenset[bytes] = frozenset()
    """The keys of those in the game that is being signed or played. Empty between games."""
    paused: bool = False
    """The clock is stopped for a break."""
    offline: bool = False
    """Against bots alone, with no network."""
