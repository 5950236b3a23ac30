"""How notes are signed, written and read (docs/wire.md, "Notes"). Only this module knows their layout.

Release 1 checks the length of a `here` and of a `roster`, so neither can grow. Release 2 added the
`attendance`, whose further fields it ignores. So one `Here` travels as two notes, and all that is new is at
the end of the second.
"""

import struct
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from engine.games import GAMES, rules_version_for
from engine.variants.grammar import VariantError
from p2p import wire
from p2p.audit.ledger import SHORT_ID_BYTES, Excuse, Held
from p2p.errors import ProtocolError, Unreadable, UserError
from p2p.hashing import DIGEST_BYTES
from p2p.lobby.model import MAX_CLOCK_S, MAX_FIRST_TO, MIN_CLOCK_S, Facts, Member, TableSettings
from p2p.lobby.notes import SALT_BYTES, Here, Refusal, Roster, table_id
from p2p.log.signing import KEY_BYTES, Signer, check_key, check_signature
from p2p.log.terms import NONCE_BYTES, Terms
from p2p.text import MAX_NAME_CHARS, MAX_TABLE_CHARS, distinct, tidy, tidy_chat

MAX_CHAT_CHARS = 300
MAX_ADDRESSES = 8
MAX_LISTED = 48
MAX_BODY_BYTES = 64 * 1024
MAX_NOTE_SERIAL = 2**62
MAX_HELD, MAX_HELD_SENT, MAX_EXCUSES = 1000, 600, 24
"""Fewer games are listed than are read, since older releases refuse a note of over 16 KiB."""
UNSAID = {"facts": Facts(release=1)}
"""What is known of someone who has sent no attendance."""
PACKED_RULES = "packed"
"""Releases 1 and 2 take this for a house rule that they lack, and tell their user to update."""
_HELD, _OUTCOME = struct.Struct(f">{SHORT_ID_BYTES}sHB"), struct.Struct(">HH")

Content = dict[str, Any] | Roster | str | tuple[bytes, ...]
"""Some fields of a `Here`, a roster, a line of chat, or the keys that are nudged."""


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
        kind = wire.string(kind, "a note's kind")
        serial = wire.integer(serial, "a serial", high=MAX_NOTE_SERIAL)
        return cls(wire.blob(author, "an author", KEY_BYTES), kind, serial, body, signature)

    def check(self, table: bytes) -> None:
        key = check_key(self.author)
        check_signature(key, self.signature, "note", table, self.kind, self.serial, self.body)

    def open(self, table: bytes) -> Content:
        """Raises Unreadable if the table's true opener names rules that this version lacks."""
        self.check(table)
        body = wire.unpack(self.body)
        match self.kind:
            case "here":
                return _read_here(body)
            case "attendance":
                return _read_attendance(body)
            case "roster":
                salt = wire.blob(wire.array(body, "a roster", 13)[0], "a salt")
                if table_id(self.author, salt) != table:
                    raise ProtocolError("a roster is not from the table's opener")
                if (roster := read_roster(body)).terms and roster.terms.table != table:
                    raise ProtocolError("a roster holds another table's terms")
                return roster
            case "chat":
                return tidy_chat(wire.string(body, "a line of chat", MAX_CHAT_CHARS), MAX_CHAT_CHARS)
            case _:
                return _keys(body)


def release_needed(settings: TableSettings) -> int:
    """The oldest release that can play by these rules. Raises UserError if this one cannot."""
    if settings.game not in GAMES:
        raise UserError(f"There is no game called {tidy(settings.game)}.")
    try:
        return rules_version_for(settings.variant.game, settings.house_rules)
    except VariantError as error:
        raise UserError(str(error)) from None


def further_settings(settings: TableSettings) -> tuple[tuple[str, Any], ...]:
    """Those that a roster has no room for."""
    return tuple(settings._asdict().items())[2:]


def write_here(here: Here) -> tuple[object, ...]:
    return here[:9]


def write_attendance(here: Here) -> tuple[object, ...]:
    games, settings, facts = here.held[-MAX_HELD_SENT:], dict(here.settings), here.facts
    held = b"".join(_HELD.pack(it.short_id, it.match, 2 if it.disputed else it.final) for it in games)
    outcomes = b"".join(_OUTCOME.pack(it.number, sum(1 << seat for seat in it.winners or ())) for it in games)
    excuses = [it for it in here.excuses if it.signature][-MAX_EXCUSES:]
    table = bool(settings), settings.get("first_to"), settings.get("clock_s")
    older = here.origin, held, *table, facts.stand_in, facts.sitting_out, here.pauses
    return *older, outcomes, tuple(facts._asdict().items()), here.settings[2:], excuses


@lru_cache(maxsize=1)
def write_roster(roster: Roster) -> tuple[object, ...]:
    (game, house_rules, first_to, *_), terms = roster.settings, roster.terms
    rules: tuple[object, ...] = house_rules
    needed = release_needed(roster.settings)
    # Leave out a finished game's terms if they would turn away a release that could play the next game.
    is_left_out = terms and roster.scored and terms.rules_version > min(needed, 2)
    latest = terms.encode() if terms and not is_left_out else None
    if needed > 2:  # A variant is sent once, and packed, so that an older release reads as far as this rule.
        unsaid = None if latest and terms and terms.house_rules == rules else rules
        rules, latest = (PACKED_RULES, zlib.compress(wire.pack((unsaid, latest)))), None
    *_, second, most = sorted([0, 0, *(member.wins for member in roster.members)])
    # Release 1 would end a tied match here. Sending a higher goal keeps it for the deciding game.
    if first_to and second == most >= first_to:
        first_to = min(most + 1, MAX_FIRST_TO)
    members = tuple(member[:6] for member in roster.members)
    lobby = roster.salt, roster.table, game, rules, roster.seats, members, roster.first, first_to
    games = roster.games_played, latest, roster.scored, roster.called_off
    return *lobby, *games, roster.refusals[-MAX_LISTED:]


def read_roster(value: object) -> Roster:
    salt, name, game, rules, seats, members, first, first_to, *rest = wire.array(value, "a roster", 13)
    played, latest, scored, called_off, refusals = rest
    if wire.array(rules, "the rules")[:1] == (PACKED_RULES,):
        try:
            packed = zlib.decompressobj().decompress(wire.blob(rules[-1], "the rules"), MAX_BODY_BYTES)
        except zlib.error as error:
            raise ProtocolError("a roster's rules cannot be unpacked") from error
        rules, latest = wire.array(wire.unpack(packed), "the packed rules", 2)
    terms = None if latest is None else Terms.decode(wire.blob(latest, "the terms"))
    rules = terms.house_rules if terms and rules is None else rules
    rules = tuple(wire.string(rule, "a rule", MAX_BODY_BYTES) for rule in _some(rules))
    settings = TableSettings(wire.string(game, "a game"), rules, _goal(first_to))
    try:
        release_needed(settings)
    except UserError:
        raise Unreadable(
            "This table plays by rules that your Dealerless lacks. You need to update yours."
        ) from None
    return Roster(
        wire.blob(salt, "a salt", SALT_BYTES),
        tidy(wire.string(name, "a table's name", MAX_TABLE_CHARS), MAX_TABLE_CHARS),
        settings,
        wire.integer(seats, "the seats", GAMES[game].min_players, GAMES[game].max_players),
        _members(members),
        None if first is None else _name(first),
        wire.integer(played, "the games played"),
        terms,
        wire.flag(scored, "scored"),
        _keys(called_off),
        tuple(map(_refusal, _some(refusals))),
    )


def write_saved(roster: Roster) -> bytes:
    return wire.pack(write_roster(roster))


def read_saved(roster: bytes, settings: Mapping[str, Any]) -> Roster | None:
    with suppress(ProtocolError):
        saved = read_roster(wire.unpack(roster))
        further = _read_settings(settings.get("first_to"), settings.get("clock_s"), tuple(settings.items()))
        return replace(saved, settings=saved.settings._replace(**dict(further)))
    return None


def _read_settings(first_to: object, clock_s: object, others: object) -> tuple[tuple[str, Any], ...]:
    clock_s = None if clock_s is None else wire.integer(clock_s, "a clock", MIN_CLOCK_S, MAX_CLOCK_S)
    defaults = dict(further_settings(TableSettings(""))[2:])
    return ("first_to", _goal(first_to)), ("clock_s", clock_s), *_named(others, defaults).items()


def _read_here(value: object) -> dict[str, Any]:
    name, purpose, ready, nonce, game, seen, addresses, linked, leaving = wire.array(value, "a presence", 9)
    if purpose not in ("open", "sit", "watch"):
        raise ProtocolError("a purpose is unknown")
    return {
        "name": _name(name),
        "purpose": purpose,
        "ready": wire.flag(ready, "ready"),
        "nonce": wire.blob(nonce, "a nonce", NONCE_BYTES),
        "game": None if game is None else wire.blob(game, "a game", DIGEST_BYTES),
        "seen": None if seen is None else wire.blob(seen, "an outline", DIGEST_BYTES),
        "addresses": tuple(wire.string(address, "an address") for address in _some(addresses, MAX_ADDRESSES)),
        "linked": _keys(linked),
        "leaving": wire.flag(leaving, "leaving"),
    }


def _read_attendance(value: object) -> dict[str, Any]:
    fields = wire.array(value, "an attendance")
    release_2_part = wire.array(fields[:8], "an attendance", 8)
    origin, held, runs_table, first_to, clock_s, away, out, pauses = release_2_part
    older = None, (("release", 2), ("stand_in", away), ("unattended", away), ("sitting_out", out)), (), ()
    outcomes, facts, settings, excuses = wire.array(fields[8:12] or older, "an attendance's additions", 4)
    count, rest = divmod(len(wire.blob(held, "the games held")), _HELD.size)
    if rest or count > MAX_HELD:
        raise ProtocolError("a list of games is cut off or too long")
    games = [Held(game, match, sure == 1, sure == 2) for game, match, sure in _HELD.iter_unpack(held)]
    if outcomes is not None:
        numbered = _OUTCOME.iter_unpack(wire.blob(outcomes, "the games' outcomes", count * _OUTCOME.size))
        games = [
            game._replace(number=number, winners=tuple(n for n in range(won.bit_length()) if won >> n & 1))
            for game, (number, won) in zip(games, numbered, strict=True)
        ]
    is_opener = wire.flag(runs_table, "runs_table")
    return {
        "origin": wire.blob(origin, "a table id", wire.TABLE_ID_BYTES),
        "held": tuple(games),
        "excuses": tuple(map(_excuse, _some(excuses, MAX_EXCUSES))),
        "facts": Facts(**_named(facts, Facts()._asdict())),
        "settings": _read_settings(first_to, clock_s, settings) if is_opener else (),
        "pauses": wire.integer(pauses, "the pauses"),
    }


@lru_cache(maxsize=256)
def _excuse(value: object) -> Excuse:
    key, game_id, signature = wire.array(value, "an excuse", 3)
    check_signature(check_key(key), signature, "excuse", wire.blob(game_id, "a game", DIGEST_BYTES))
    return Excuse(key, game_id, signature)


def _named(value: object, defaults: dict[str, Any]) -> dict[str, Any]:
    """A name that is unknown here belongs to a later release."""
    pairs = (wire.array(pair, "a named value", 2) for pair in _some(value))
    known = {name: given for name, given in pairs if name in defaults}
    if any(type(given) is not type(defaults[name]) for name, given in known.items()):
        raise ProtocolError("a named value has the wrong type")
    return defaults | known


def _some(value: object, limit: int = MAX_LISTED) -> tuple[Any, ...]:
    if len(items := wire.array(value, "a note's list")) > limit:
        raise ProtocolError(f"a list has more than {limit} items")
    return items


def _keys(value: object) -> tuple[bytes, ...]:
    return tuple(wire.blob(key, "a key", KEY_BYTES) for key in _some(value))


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
        name = distinct(_name(name), [member.name for member in members.values()])
        state = wire.flag(connected, "connected"), wire.flag(ready, "ready"), wire.integer(wins, "the wins")
        members[key] = Member(key, name, None if bot is None else _name(bot), *state)
    return tuple(members.values())


def _refusal(value: object) -> Refusal:
    key, nonce, reason = wire.array(value, "a refusal", 3)
    return Refusal(wire.blob(key, "a key"), wire.blob(nonce, "a nonce"), wire.string(reason, "a reason"))
