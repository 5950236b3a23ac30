"""What the players agree to before a game. Its hash names the game."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from engine.game import AnyGame, Seat, Setup
from engine.games import holds_a_variant, spec_for, too_small, variant_of
from engine.variants.grammar import VariantError
from engine.variants.model import Variant
from p2p import wire
from p2p.errors import ProtocolError, Unreadable
from p2p.hashing import digest
from p2p.text import MAX_NAME_CHARS, distinct, tidy

FORMAT_VERSION = 1
NONCE_BYTES = 32
LATEST_TIME_S = 2**35


class Player(NamedTuple):
    key: bytes
    name: str
    nonce: bytes
    bot: bool


@dataclass(frozen=True)
class Terms:
    game: str
    rules_version: int
    house_rules: tuple[str, ...]
    """As they are signed: the names of house rules, or the text of a variant. `variant` reads them."""
    first: Seat | None
    players: tuple[Player, ...]
    table: bytes
    opened_at: int

    @cached_property
    def id(self) -> bytes:
        return digest("game", self.encode())

    @property
    def rules(self) -> AnyGame:
        return spec_for(self.game, self.rules_version)

    @cached_property
    def variant(self) -> Variant:
        return variant_of(self.game, self.house_rules)

    @property
    def setup(self) -> Setup:
        return Setup(len(self.players), self.first, self.variant)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Safe to show, and told apart, whatever was signed."""
        shown: list[str] = []
        for player in self.players:
            shown.append(distinct(tidy(player.name) or "Player", shown))
        return tuple(shown)

    def seat_of(self, key: bytes) -> Seat | None:
        return next((seat for seat, player in enumerate(self.players) if player.key == key), None)

    def encode(self) -> bytes:
        rules = self.game, self.rules_version, self.house_rules, self.first
        return wire.pack(("terms", FORMAT_VERSION, *rules, self.players, self.table, self.opened_at))

    @classmethod
    def decode(cls, data: bytes) -> "Terms":
        fields = wire.array(wire.unpack(data), "the terms")
        if fields[:1] != ("terms",) or len(fields) < 2:
            raise ProtocolError("it does not begin with a table's terms")
        if wire.integer(fields[1], "the format version") != FORMAT_VERSION:
            raise Unreadable(f"The game uses log format {fields[1]}. Update Dealerless to read it.")
        _, _, name, version, house_rules, first, players, table, opened_at = wire.array(
            fields, "the terms", 9
        )
        try:
            game = spec_for(wire.string(name, "the game"), wire.integer(version, "the rules version"))
        except KeyError:
            raise Unreadable(
                f"This Dealerless does not know those rules of {tidy(name)!r}. Update it."
            ) from None

        seated = tuple(map(_read_player, wire.array(players, "the players")))
        wire.integer(len(seated), "the number of players", game.min_players, game.max_players)
        if len({player.key for player in seated}) != len(seated):
            raise ProtocolError("two seats have the same identity key")
        _check_rules(game, wire.array(house_rules, "rules"), len(seated))
        return cls(
            name,
            version,
            house_rules,
            None if first is None else wire.integer(first, "the first player", 0, len(seated) - 1),
            seated,
            wire.blob(table, "the table's id", wire.TABLE_ID_BYTES),
            wire.integer(opened_at, "the time", 0, LATEST_TIME_S),
        )


def _check_rules(game: AnyGame, signed: tuple[Any, ...], players: int) -> None:
    if not (game.schema() and holds_a_variant(signed)):
        if signed != tuple(sorted(rule for rule in game.house_rules if rule in signed)):
            raise ProtocolError("a house rule is unknown, repeated or out of order")
        return
    try:
        reason = too_small(variant_of(game.name, signed), players)
    except VariantError as error:
        reason = str(error)
    if reason:
        raise ProtocolError(f"its variant cannot be played ({reason.removesuffix('.')})")


def _read_player(value: object) -> Player:
    from p2p.log.signing import check_key  # The home screen lists games, and does not wait for the curve.

    key, name, nonce, bot = wire.array(value, "a player", 4)
    wire.string(name, "a name", MAX_NAME_CHARS)
    if not isinstance(bot, bool):
        raise ProtocolError("a player should be marked as a bot or not")
    try:
        check_key(key)
    except ProtocolError as error:
        raise ProtocolError(f"the identity key given for {tidy(name)} is weak or malformed") from error
    return Player(key, name, wire.blob(nonce, "a nonce", NONCE_BYTES), bot)
