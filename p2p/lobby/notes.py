"""What is said at a table outside its games, as values. `formats` has how they are sent."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from p2p import wire
from p2p.audit.ledger import Excuse, Held
from p2p.audit.match import Stamp
from p2p.hashing import digest
from p2p.lobby.model import Facts, Member, TableSettings
from p2p.log.terms import NONCE_BYTES, Terms

SALT_BYTES = 16

Purpose = Literal["open", "sit", "watch"]


def table_id(opener: bytes, salt: bytes) -> bytes:
    """A table's id commits to its opener's key, so a roster proves itself by whatever path it comes."""
    return digest("table", opener, salt)[: wire.TABLE_ID_BYTES]


class Here(NamedTuple):
    """Someone's presence, and what they want."""

    name: str
    purpose: Purpose
    ready: bool
    nonce: bytes = bytes(NONCE_BYTES)
    """Fresh bytes, with a stamp, that the terms of their next game must hold."""
    game: bytes | None = None
    """The game whose terms they last signed."""
    seen: bytes | None = None
    """The outline of the roster that they have."""
    addresses: tuple[str, ...] = ()
    linked: tuple[bytes, ...] = ()
    """Those who have this note straight from its author, so that nobody need pass it to them."""
    leaving: bool = False
    origin: bytes = b""
    """The id of the evening's first table."""
    held: tuple[Held, ...] = ()
    excuses: tuple[Excuse, ...] = ()
    facts: Facts = Facts()
    settings: tuple[tuple[str, Any], ...] = ()
    """From whoever runs the table: by name, its settings other than the game and rules."""
    pauses: int = 0
    """For release 2: see `older.PauseCount`."""


Present = dict[bytes, Here]


class Refusal(NamedTuple):
    key: bytes
    nonce: bytes
    """The nonce of the `Here` that was refused, so that a later try is judged afresh."""
    reason: str


@dataclass(frozen=True, slots=True)
class Roster:
    """The lobby, as its opener keeps it."""

    salt: bytes
    table: str
    settings: TableSettings
    seats: int
    members: tuple[Member, ...]
    first: str | None = None
    games_played: int = 0
    terms: Terms | None = None
    """Of the latest game."""
    scored: bool = False
    called_off: tuple[bytes, ...] = ()
    refusals: tuple[Refusal, ...] = ()

    @classmethod
    def of_game(cls, terms: Terms, table: str) -> "Roster":
        """As much as a game's terms tell of their table, for when its roster is not to be had.

        They tell of no limit on seats: someone who missed this game may well belong here.
        """
        members = tuple(
            Member(player.key, name, "normal" if player.bot else None, ready=False)
            for player, name in zip(terms.players, terms.names, strict=True)
        )
        stamp = Stamp.of(terms)
        settings = TableSettings(terms.game, terms.house_rules, stamp.first_to if stamp else None)
        return cls(bytes(SALT_BYTES), table, settings, terms.rules.max_players, members, terms=terms)

    @property
    def people(self) -> list[Member]:
        return [member for member in self.members if not member.bot]

    @property
    def playing(self) -> Terms | None:
        return None if self.scored else self.terms

    def member(self, key: bytes) -> Member | None:
        return next((member for member in self.members if member.key == key), None)

    def first_after(self, began: bytes) -> str | None:
        """Who goes first in the next game, if this key went first in the last."""
        at = next((at for at, member in enumerate(self.members, 1) if member.key == began), 0)
        return next((it.name for it in self.members[at:] + self.members[:at] if it.connected), None)

    def outline(self) -> bytes:
        """A hash of all that terms are checked against."""
        members = [(member.key, member.name, member.bot is not None) for member in self.members]
        return digest("lobby", self.settings.game, self.settings.house_rules, self.first, members)

    def shows(self, terms: Terms) -> bool:
        """Are these terms what a player looking at this lobby would expect?"""
        members = {(member.key, member.name, member.bot is not None) for member in self.members}
        names = [player.name for player in terms.players]
        return (
            (terms.game, terms.house_rules) == (self.settings.game, self.settings.house_rules)
            and all((player.key, player.name, player.bot) in members for player in terms.players)
            and terms.first == (names.index(self.first) if self.first in names else None)
        )
