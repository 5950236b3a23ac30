"""Signed notes: all that is said at a table outside its games. Anyone may pass them on."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from engine.games import GAMES
from p2p import wire
from p2p.errors import ProtocolError, Unreadable
from p2p.hashing import DIGEST_BYTES, digest
from p2p.lobby.model import Member, TableSettings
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

    @property
    def playing(self) -> Terms | None:
        return None if self.scored else self.terms

    def member(self, key: bytes) -> Member | None:
        return next((member for member in self.members if member.key == key), None)

    def champions(self) -> tuple[str, ...]:
        goal = self.settings.first_to
        return tuple(member.name for member in self.members if goal and member.wins >= goal)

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
        (game, house_rules, first_to), members = self.settings, [member[:6] for member in self.members]
        lobby = self.table, game, house_rules, self.seats, members, self.first, first_to
        latest = self.terms.encode() if self.terms else None
        return self.salt, *lobby, self.games_played, latest, self.scored, self.called_off, self.refusals

    @classmethod
    def read(cls, value: object, author: bytes, table: bytes) -> "Roster":
        """Raises Unreadable if the table's true opener names rules that this version lacks."""
        salt, name, game, house_rules, seats, members, first, first_to, *rest = wire.array(
            value, "a roster", 13
        )
        played, latest, scored, called_off, refusals = rest
        if table_id(author, wire.blob(salt, "a salt", SALT_BYTES)) != table:
            raise ProtocolError("a roster is not from the table's opener")
        rules = GAMES.get(wire.string(game, "a game"))
        if rules is None or any(rule not in rules.house_rules for rule in _some(house_rules, MAX_LISTED)):
            raise Unreadable(
                "This table plays by rules that your Dealerless lacks. You need to update yours."
            )
        terms = None if latest is None else Terms.decode(wire.blob(latest, "the terms"))
        if terms and terms.table != table:
            raise ProtocolError("a roster holds another table's terms")
        goal = None if first_to is None else wire.integer(first_to, "a match's goal", 1, MAX_FIRST_TO)
        return cls(
            salt,
            tidy(wire.string(name, "a table's name", MAX_TABLE_CHARS), MAX_TABLE_CHARS),
            TableSettings(game, house_rules, goal),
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
