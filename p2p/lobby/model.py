"""The lobby as values: what is played, who sits here, and all that a screen shows of it."""

from enum import Enum
from pathlib import Path
from typing import Literal, NamedTuple

from engine.games import variant_of
from engine.variants.model import Section, Variant

LineKind = Literal["chat", "nudge", "notice", "refused"]

RELEASE = 3
"""This program's. Release N knows the rules up to version N."""
MIN_CLOCK_S, MAX_CLOCK_S, MAX_FIRST_TO = 1, 3600, 99
CUSTOM = "custom"
"""The level of every user's bot. Which program it is never leaves the computer that runs it."""


class TableSettings(NamedTuple):
    """What is played at a table, from its next game on. To add a setting, add a field as for `Facts`."""

    game: str
    house_rules: tuple[str, ...] = ()
    """As the terms hold them: names, or the text of a variant."""
    first_to: int | None = None
    """The wins that take a match. None just keeps score."""
    clock_s: int | None = None
    """The time for each choice, after which a player's own program moves for them."""
    hints: bool = True
    """Whether players' programs give hints. Those before release 3 give them regardless."""

    @property
    def variant(self) -> Variant:
        return variant_of(self.game, self.house_rules)


class Facts(NamedTuple):
    """What each person tells everyone at the table.

    To add a fact, add a field here, with a default of its type: a bool, int, str, bytes or tuple. Set it with
    the command `Declare`, and read it from `Member.facts` or `Lobby.facts`. It is sent by name, and a program
    that does not know it has the default. Only its type is checked, so tidy any text before showing it.
    """

    release: int = RELEASE
    stand_in: bool = False
    """A bot on their own computer plays for them."""
    sitting_out: bool = False
    pausing: bool = False
    """They have stopped the clock for a break."""
    unattended: bool = False
    """Nobody is at their keyboard."""
    waiting: bool = False
    """As they see it, the match cannot go on."""
    wants_new_match: bool = False
    assisted: tuple[object, ...] = ()
    """A game's id, the hints that they have taken in it, and the moves that a bot has made for them."""
    showing: bool = False
    """Their computer shows the table to browsers."""
    reading: bool = False
    """Their screen has yet to show them all of the next game's variant, so they will not sign."""
    writing: bool = False
    """They are inventing a card."""
    proposal: tuple[object, ...] = ()
    answers: tuple[object, ...] = ()
    """The card that they propose, and what they say to each proposal. Only `proposals` reads these."""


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
    has_left: bool = False
    """Is not connected because they left, and not because they were cut off."""
    facts: Facts = Facts()

    @property
    def stand_in(self) -> bool:
        return self.facts.stand_in

    @property
    def sitting_out(self) -> bool:
        return self.facts.sitting_out

    @property
    def outdated(self) -> bool:
        """Has release 1, which has no clock, and cannot follow the table if it changes hands."""
        return self.facts.release <= 1


class Wait(NamedTuple):
    """Why a match cannot go on with those who are here."""

    game: int
    """The number of the game that waits."""
    names: tuple[str, ...]
    """Who is away, of the people whom it needs."""
    needed: int
    """How many of them must come back. With 0, the game has begun, and only its result is awaited."""


class Difference(NamedTuple):
    """Someone who is present counts a game of this match that does not count here."""

    game: int
    name: str
    rival: bool
    """Their log contradicts one that counts here."""
    evidence: Path | None


class Standing(Enum):
    """What has become of a proposal."""

    OPEN = "open"
    REFUSED = "refused, and its author may still amend it"
    LAPSED = "not answered in time"
    WITHDRAWN = "taken back, or its author has gone"
    OVERTAKEN = "what it would have replaced has changed"
    ENTERED = "in the variant, while an answer may still be on its way"
    AGREED = "in the variant, and everyone was heard to accept it"
    IMPOSED = "in the variant, though not everyone was heard to accept it"

    @property
    def is_in(self) -> bool:
        return self in (Standing.ENTERED, Standing.AGREED, Standing.IMPOSED)


class Proposal(NamedTuple):
    """A proposed card, with the answers that this process has itself heard."""

    id: bytes
    author: str
    card: Section
    replaces: Section
    """Both are as they are printed."""
    standing: Standing = Standing.OPEN
    agreed: tuple[str, ...] = ()
    refused: tuple[str, ...] = ()
    awaited: tuple[str, ...] = ()
    mine: bool = False
    asks_me: bool = False
    left_s: int = 0
    obstacle: str = ""
    """Why no card can go in at this table for now, whatever the answers."""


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
    paused_by: tuple[str, ...] = ()
    """Who has stopped the clock. It runs again when each of them has ended their break, or left."""
    wait: Wait | None = None
    other_match: Literal["new", "begun"] | None = None
    """The opener has turned to another match. The user keeps their score until they are ready again."""
    differences: tuple[Difference, ...] = ()
    facts: tuple[tuple[str, Facts], ...] = ()
    """The name and facts of everyone present, spectators included."""
    proposals: tuple[Proposal, ...] = ()
    """Each person's latest since the last game, oldest first."""
    set_aside: tuple[Variant, ...] = ()
    """The variant that this table had when it last turned from a game to another."""
    offline: bool = False
    """Against bots alone, with no network."""

    @property
    def opener(self) -> Member | None:
        return next((member for member in self.members if member.opener), None)

    @property
    def paused(self) -> bool:
        return bool(self.paused_by)

    def variant_for(self, game: str) -> Variant:
        """What the table goes back to if it chooses this game, so that its own cards are not lost."""
        return next((it for it in (self.settings.variant, *self.set_aside) if it.game == game), Variant(game))

    @property
    def newly_grown(self) -> list[Variant]:
        """The variants with a card that the user's table has taken in since its last game."""
        names = {it.card.name for it in self.proposals if it.standing is Standing.AGREED}
        known = (self.settings.variant, *self.set_aside) if any(it.me for it in self.members) else ()
        return [variant for variant in known if any(it.name in names for it in variant.sections)]

    @property
    def shown_by(self) -> tuple[str, ...]:
        return tuple(name for name, facts in self.facts if facts.showing)
