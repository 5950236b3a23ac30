"""Signed notes: all that is said at a table outside its games. Anyone may pass them on."""

import struct
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from engine.games import GAMES
from p2p import wire
from p2p.audit.match import Stamp
from p2p.errors import ProtocolError, Unreadable
from p2p.hashing import DIGEST_BYTES, digest
from p2p.lobby.model import MAX_CLOCK_S, MIN_CLOCK_S, Member, TableSettings
from p2p.log.signing import KEY_BYTES, Signer, check_key, check_signature
from p2p.log.terms import NONCE_BYTES, Terms
from p2p.text import MAX_NAME_CHARS, MAX_TABLE_CHARS, distinct, tidy

MAX_CHAT_CHARS = 300
MAX_ADDRESSES = 8
MAX_LISTED = 48
MAX_BODY_BYTES = 16 * 1024
MAX_SERIAL = 2**62
MAX_FIRST_TO = 99
SALT_BYTES = 16
MAX_HELD = 1000
SHORT_ID_BYTES = 8
_HELD = struct.Struct(f">{SHORT_ID_BYTES}sHB")

Role = Literal["open", "sit", "watch"]


def table_id(opener: bytes, salt: bytes) -> bytes:
    """A table's id commits to its opener's key, so a roster proves itself by whatever path it comes."""
    return digest("table", opener, salt)[: wire.TABLE_ID_BYTES]


class Note(NamedTuple):
    author: bytes
    kind: str
    serial: int
    body: bytes
    signature: bytes

    @classmethod
    def sign(cls, signer: Signer, table: bytes, kind: str, serial: int, body: object) -> "Note":
        packed = wire.pack(body)
        return cls(signer.key, kind, serial, packed, signer.sign("note", table, kind, serial, packed))

    @classmethod
    def read(cls, value: object) -> "Note":
        author, kind, serial, body, signature = wire.array(value, "a note", 5)
        if len(wire.blob(body, "a note's body")) > MAX_BODY_BYTES:
            raise ProtocolError("a note is too long")
        return cls(
            wire.blob(author, "an author", KEY_BYTES),
            wire.string(kind, "a note's kind"),
            wire.integer(serial, "a serial", high=MAX_SERIAL),
            body,
            signature,
        )

    def check(self, table: bytes) -> None:
        check_signature(
            check_key(self.author), self.signature, "note", table, self.kind, self.serial, self.body
        )


class Here(NamedTuple):
    """Someone's presence, and what they want."""

    name: str
    role: Role
    ready: bool
    nonce: bytes
    """Fresh bytes that the terms of their next game must hold."""
    game: bytes | None = None
    """The game whose terms they last signed."""
    seen: bytes | None = None
    """The outline of the roster that they have."""
    addresses: tuple[str, ...] = ()
    linked: tuple[bytes, ...] = ()
    """Those who have this note straight from its author, so that nobody need pass it to them."""
    leaving: bool = False

    @classmethod
    def read(cls, value: object) -> "Here":
        name, role, ready, nonce, game, seen, addresses, linked, leaving = wire.array(value, "a presence", 9)
        if role not in ("open", "sit", "watch"):
            raise ProtocolError("a role is unknown")
        return cls(
            _name(name),
            role,
            wire.flag(ready, "ready"),
            wire.blob(nonce, "a nonce", NONCE_BYTES),
            None if game is None else wire.blob(game, "a game", DIGEST_BYTES),
            None if seen is None else wire.blob(seen, "an outline", DIGEST_BYTES),
            tuple(wire.string(address, "an address") for address in _some(addresses, MAX_ADDRESSES)),
            read_keys(linked),
            wire.flag(leaving, "leaving"),
        )


class Held(NamedTuple):
    """A finished game whose log someone has, and will send on request."""

    short_id: bytes
    match: int
    certainty: int
    """0 for a provisional result, 1 for a final one, 2 for a disputed one. A higher one replaces a lower."""


class Attendance(NamedTuple):
    """What `Here` has no room for, in a note that release 1 neither sends nor reads."""

    origin: bytes
    """The id of the evening's first table."""
    held: tuple[Held, ...] = ()
    runs_table: bool = False
    """The next two count only if so. A former opener may be back with the same key, and know nothing yet."""
    first_to: int | None = None
    clock_s: int | None = None
    stand_in: bool = False
    sitting_out: bool = False
    pauses: int = 0
    """How often the clock has been stopped or started. Everyone repeats the highest, and odd is stopped."""

    def body(self) -> tuple[object, ...]:
        return self.origin, b"".join(_HELD.pack(*game) for game in self.held), *self[2:]

    @classmethod
    def read(cls, value: object) -> "Attendance":
        """Further fields are left for later versions."""
        fields = wire.array(wire.array(value, "an attendance")[:8], "an attendance", 8)
        origin, held, runs_table, first_to, clock_s, stand_in, sitting_out, pauses = fields
        if len(wire.blob(held, "the games held")) % _HELD.size or len(held) > MAX_HELD * _HELD.size:
            raise ProtocolError("a list of games is cut off or too long")
        return cls(
            wire.blob(origin, "a table id", wire.TABLE_ID_BYTES),
            tuple(map(Held._make, _HELD.iter_unpack(held))),
            wire.flag(runs_table, "runs_table"),
            _goal(first_to),
            None if clock_s is None else wire.integer(clock_s, "a clock", MIN_CLOCK_S, MAX_CLOCK_S),
            wire.flag(stand_in, "stand_in"),
            wire.flag(sitting_out, "sitting_out"),
            wire.integer(pauses, "the pauses"),
        )


class Refusal(NamedTuple):
    key: bytes
    nonce: bytes
    """That of the presence refused, so that a later try is judged afresh."""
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

    def champions(self) -> tuple[str, ...]:
        """As release 1 reckons them."""
        goal = self.settings.first_to
        return tuple(member.name for member in self.members if goal and member.wins >= goal)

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

    def body(self) -> tuple[object, ...]:
        (game, house_rules, first_to, _), members = self.settings, [member[:6] for member in self.members]
        *_, second, most = sorted([0, 0, *(member.wins for member in self.members)])
        if (
            first_to and second == most >= first_to
        ):  # A higher goal keeps release 1 at the table for the decider.
            first_to = min(most + 1, MAX_FIRST_TO)
        lobby = self.table, game, house_rules, self.seats, members, self.first, first_to
        latest = self.terms.encode() if self.terms else None
        return self.salt, *lobby, self.games_played, latest, self.scored, self.called_off, self.refusals

    @classmethod
    def read(cls, value: object, author: bytes, table: bytes) -> "Roster":
        """Raises Unreadable if the table's true opener names rules that this version lacks."""
        if table_id(author, wire.blob(wire.array(value, "a roster", 13)[0], "a salt", SALT_BYTES)) != table:
            raise ProtocolError("a roster is not from the table's opener")
        roster = cls.decode(value)
        if roster.terms and roster.terms.table != table:
            raise ProtocolError("a roster holds another table's terms")
        return roster

    @classmethod
    def decode(cls, value: object) -> "Roster":
        salt, name, game, house_rules, seats, members, first, first_to, *rest = wire.array(
            value, "a roster", 13
        )
        played, latest, scored, called_off, refusals = rest
        rules = GAMES.get(wire.string(game, "a game"))
        if rules is None or any(rule not in rules.house_rules for rule in _some(house_rules, MAX_LISTED)):
            raise Unreadable(
                "This table plays by rules that your Dealerless lacks. You need to update yours."
            )
        terms = None if latest is None else Terms.decode(wire.blob(latest, "the terms"))
        return cls(
            wire.blob(salt, "a salt", SALT_BYTES),
            tidy(wire.string(name, "a table's name", MAX_TABLE_CHARS), MAX_TABLE_CHARS),
            TableSettings(game, house_rules, _goal(first_to)),
            wire.integer(seats, "the seats", rules.min_players, rules.max_players),
            _members(members),
            None if first is None else _name(first),
            wire.integer(played, "the games played"),
            terms,
            wire.flag(scored, "scored"),
            read_keys(called_off),
            tuple(map(_refusal, _some(refusals, MAX_LISTED))),
        )


def read_keys(value: object) -> tuple[bytes, ...]:
    return tuple(wire.blob(key, "a key", KEY_BYTES) for key in _some(value, MAX_LISTED))


def _some(value: object, limit: int) -> tuple[Any, ...]:
    items = wire.array(value, "a note's list")
    if len(items) > limit:
        raise ProtocolError(f"a list has more than {limit} items")
    return items


def _goal(value: object) -> int | None:
    return None if value is None else wire.integer(value, "a match's goal", 1, MAX_FIRST_TO)


def _name(value: object) -> str:
    return tidy(wire.string(value, "a name", MAX_NAME_CHARS)) or "Player"


def _members(value: object) -> tuple[Member, ...]:
    members: dict[bytes, Member] = {}
    for item in _some(value, wire.MAX_SEATS):
        key, name, bot, connected, ready, wins = wire.array(item, "a member", 6)
        if wire.blob(key, "a key", KEY_BYTES) in members:
            raise ProtocolError("a roster lists a key twice")
        members[key] = Member(
            key,
            distinct(_name(name), [member.name for member in members.values()]),
            None if bot is None else _name(bot),
            wire.flag(connected, "connected"),
            wire.flag(ready, "ready"),
            wire.integer(wins, "the wins"),
        )
    return tuple(members.values())


def _refusal(value: object) -> Refusal:
    key, nonce, reason = wire.array(value, "a refusal", 3)
    return Refusal(wire.blob(key, "a key"), wire.blob(nonce, "a nonce"), wire.string(reason, "a reason"))
