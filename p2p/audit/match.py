"""A game's stamp and result, and the score that follows from the results of one match.

Each player says which game of which match it is sitting down to by a stamp in its own nonce, which is part
of the terms that everyone signs. The stamp is no part of a log's validity (protocol.md, "Matches").
"""

import functools
import secrets
import struct
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.game import Seat
from p2p.hashing import digest
from p2p.log.proposal import RESIGNED, Out
from p2p.log.terms import Player, Terms
from p2p.text import distinct, folded, tidy

EVENING_BYTES = 6
MAX_SERIAL = 2**16 - 1
_RANDOM_BYTES = 16
_CHECK_BYTES = 5
_BODY = struct.Struct(f">{_RANDOM_BYTES}s{EVENING_BYTES}sHHB")

Identity = bytes | str
"""A person's key, or a bot's name: a bot's key changes from one sitting to the next."""


def identity(key: bytes, name: str, is_bot: bool) -> Identity:
    return folded(name) if is_bot else key


class Stamp(NamedTuple):
    evening: bytes
    """The first EVENING_BYTES of the id of the evening's first table."""
    match: int
    """The match's serial within the evening."""
    number: int
    """The game's number within the match, from 1."""
    first_to: int | None

    def plain(self) -> list[Any]:
        return [self.evening.hex(), *self[1:]]

    @classmethod
    def from_plain(cls, values: object) -> "Stamp | None":
        match values:
            case None:
                return None
            case [str(evening), int(match), int(number), int() | None as first_to] if (
                0 <= match <= MAX_SERIAL and 0 < number <= MAX_SERIAL and 0 <= (first_to or 0) < 256
            ):
                return cls(bytes.fromhex(evening), match, number, first_to)
        raise ValueError("not a stamp")

    def nonce(self) -> bytes:
        """A fresh nonce that carries this stamp."""
        fresh = secrets.token_bytes(_RANDOM_BYTES)
        body = _BODY.pack(fresh, self.evening, self.match, self.number, self.first_to or 0)
        return body + _check(body)

    @classmethod
    @functools.lru_cache(maxsize=64)
    def read(cls, nonce: bytes) -> "Stamp | None":
        body, check = nonce[: _BODY.size], nonce[_BODY.size :]
        if check != _check(body):
            return None
        _, evening, match, number, first_to = _BODY.unpack(body)
        return cls(evening, match, number, first_to or None) if number else None

    @classmethod
    def of(cls, terms: Terms) -> "Stamp | None":
        """The stamp that most seats signed; among equals, the earliest seat's."""
        return _commonest(tuple(player.nonce for player in terms.players))


@functools.lru_cache(maxsize=8)
def _commonest(nonces: tuple[bytes, ...]) -> Stamp | None:
    signed = Counter(filter(None, map(Stamp.read, nonces)))
    return max(signed, key=signed.__getitem__, default=None)


class GameResult(NamedTuple):
    game_id: bytes
    stamp: Stamp | None
    players: tuple[Player, ...]
    """With the names that are safe to show, and without nonces."""
    winners: tuple[Seat, ...]
    final: bool
    disputed: bool
    gone: Out = ()

    @classmethod
    def of(
        cls, terms: Terms, winners: Iterable[Seat], final: bool, disputed: bool, gone: Out = ()
    ) -> "GameResult":
        players = (
            p._replace(name=name, nonce=b"") for p, name in zip(terms.players, terms.names, strict=True)
        )
        return cls(terms.id, Stamp.of(terms), tuple(players), tuple(winners), final, disputed, gone)

    @property
    def match(self) -> int:
        return self.stamp.match if self.stamp else 0

    @property
    def number(self) -> int:
        return self.stamp.number if self.stamp else 0

    @property
    def certainty(self) -> int:
        return 2 if self.final else int(self.disputed)

    @property
    def people(self) -> frozenset[bytes]:
        """The keys of those who signed it. Bots are not people."""
        return frozenset(player.key for player in self.players if not player.bot)

    @property
    def willing(self) -> frozenset[bytes]:
        """The game's people less those who resigned, unless that leaves one person in a match with a goal."""
        left = self.people - {self.players[seat].key for seat, why in self.gone if why == RESIGNED}
        return self.people if len(left) < 2 and self.stamp and self.stamp.first_to else left

    @property
    def stayers(self) -> frozenset[bytes]:
        """The `willing` people who were not dropped, or all of them if half or more were dropped."""
        left = self.people - {self.players[seat].key for seat, _ in self.gone}
        return left if 2 * len(left) > len(self.willing) else self.willing or self.people

    def merged(self, later: "GameResult") -> "GameResult":
        """The one rule for two results of a game: a final one stands, and any other gives way."""
        return self if self.final else later

    def plain(self) -> dict[str, Any]:
        return self._asdict() | {
            "game_id": self.game_id.hex(),
            "stamp": self.stamp and self.stamp.plain(),
            "players": [[player.key.hex(), player.name, player.bot] for player in self.players],
        }

    @classmethod
    def from_plain(cls, values: Any) -> "GameResult":
        """Raises ValueError, KeyError or TypeError if the values make no sense."""
        players = tuple(
            Player(bytes.fromhex(k), tidy(name), b"", bool(bot)) for k, name, bot in values["players"]
        )
        seat = range(len(players)).index
        return cls(
            bytes.fromhex(values["game_id"]),
            Stamp.from_plain(values["stamp"]),
            players,
            tuple(map(seat, values["winners"])),
            bool(values["final"]),
            bool(values["disputed"]),
            tuple((seat(number), str(why)) for number, why in values["gone"]),
        )


@dataclass(frozen=True, slots=True)
class Score:
    first_to: int | None
    games: int
    """How many games count."""
    rows: tuple[tuple[str, int], ...]
    """Each player's latest name and wins, most wins first. No two rows have one name."""
    provisional: int
    """How many of the games that count are not yet final."""
    missing: tuple[int, ...]
    """The numbers below the highest for which there is no result."""
    split: tuple[int, ...]
    """The numbers that have rival results. No game counts from the first of them on."""
    _rows: Mapping[Identity, tuple[str, int]]

    @classmethod
    def of(cls, results: Iterable[GameResult]) -> "Score":
        """From the results of one match. Neither their order nor repeats make any difference."""
        games = in_order(results)
        rivals = Counter(game.number or game.game_id for game in games)
        numbers = {game.number for game in games}
        split = tuple(sorted(number for number in numbers if rivals[number] > 1))
        counted = [
            game
            for game in games
            if not (game.disputed or rivals[game.game_id] > 1 or (split and game.number >= split[0]))
        ]
        names: dict[Identity, str] = {}
        wins = Counter[Identity]()
        for game in counted:
            for seat, player in enumerate(game.players):
                who = identity(player.key, player.name, player.bot)
                names[who] = player.name
                wins[who] += seat in game.winners
        shown: list[str] = []
        for name in names.values():
            shown.append(distinct(name, shown))
        rows = dict(zip(wins, zip(shown, wins.values(), strict=True), strict=True))
        return cls(
            next((game.stamp.first_to for game in games if game.stamp), None),
            len(counted),
            tuple(sorted(rows.values(), key=lambda row: (-row[1], folded(row[0])))),
            sum(not game.final for game in counted),
            tuple(number for number in range(1, max(numbers, default=0)) if number not in numbers),
            split,
            rows,
        )

    def wins(self, key: bytes, name: str, is_bot: bool) -> int:
        return self._rows.get(identity(key, name, is_bot), ("", 0))[1]

    def rows_without(self, players: Iterable[Identity]) -> list[tuple[str, int]]:
        others = self._rows.keys() - set(players)
        return [row for who, row in self._rows.items() if who in others]

    def as_json(self) -> dict[str, object]:
        plain = ("first_to", "games", "champion", "provisional", "missing", "split")
        return {"score": dict(self.rows), **{name: getattr(self, name) for name in plain}}

    @property
    def champion(self) -> str | None:
        """A leader at the goal whom no missing game could catch up with. Level leaders play a decider."""
        if self.first_to is None or not self.rows:
            return None
        (name, most), *others = self.rows
        runner_up = max((wins for _, wins in others), default=0)
        return name if most >= self.first_to and most > runner_up + len(self.missing) else None


def in_order(results: Iterable[GameResult]) -> list[GameResult]:
    """Each game's surest result, by number. Equally sure results that name other winners are all kept."""
    ranked = sorted(results, key=lambda result: (result.certainty, result.gone))
    best: dict[bytes, GameResult] = {}
    for result in ranked:
        best[result.game_id] = best.get(result.game_id, result).merged(result)
    kept = {
        (it.number, it.game_id, it.winners): it for it in ranked if it.certainty == best[it.game_id].certainty
    }
    return [kept[place] for place in sorted(kept)]


def _check(body: bytes) -> bytes:
    return digest("stamp", body)[:_CHECK_BYTES]
