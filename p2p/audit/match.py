"""A match is its games' logs: whoever holds them can work out the score, and needs nobody's word for it.

Each player says which game of which match it is sitting down to by a stamp in its own nonce, which is part
of the terms that everyone signs. The stamp is no part of a log's validity (protocol.md, "Matches").
"""

import functools
import secrets
import struct
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from engine.game import Seat
from p2p.hashing import digest
from p2p.log.terms import Player, Terms
from p2p.text import distinct, folded

EVENING_BYTES = 6
MAX_SERIAL = 2**16 - 1
MAX_FIRST_TO = 2**8 - 1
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

    def nonce(self) -> bytes:
        """A fresh nonce that carries this stamp."""
        fresh = secrets.token_bytes(_RANDOM_BYTES)
        body = _BODY.pack(fresh, self.evening, self.match, self.number, self.first_to or 0)
        return body + _check(body)

    @classmethod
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
    """With the names that are safe to show."""
    winners: tuple[Seat, ...]
    final: bool
    disputed: bool

    @classmethod
    def of(cls, terms: Terms, winners: Iterable[Seat], final: bool, disputed: bool) -> "GameResult":
        players = (p._replace(name=name) for p, name in zip(terms.players, terms.names, strict=True))
        return cls(terms.id, Stamp.of(terms), tuple(players), tuple(winners), final, disputed)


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
    _wins: Mapping[Identity, int]

    @classmethod
    def of(cls, results: Iterable[GameResult]) -> "Score":
        """From the results of one match. Neither their order nor repeats make any difference."""
        games = in_order(results)
        counted = [game for game in games if not game.disputed]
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
        rows = sorted(zip(shown, wins.values(), strict=True), key=lambda row: (-row[1], folded(row[0])))
        numbers = {_number(game) for game in games}
        return cls(
            next((game.stamp.first_to for game in games if game.stamp), None),
            len(counted),
            tuple(rows),
            sum(not game.final for game in counted),
            tuple(number for number in range(1, max(numbers, default=0)) if number not in numbers),
            dict(wins),
        )

    def wins(self, key: bytes, name: str, is_bot: bool) -> int:
        return self._wins.get(identity(key, name, is_bot), 0)

    def as_json(self) -> dict[str, object]:
        plain = ("first_to", "games", "champion", "provisional", "missing")
        return {"score": dict(self.rows), **{name: getattr(self, name) for name in plain}}

    @property
    def champion(self) -> str | None:
        """A sole leader who has reached the goal. Level leaders play a decider."""
        if self.first_to is None or not self.rows:
            return None
        (name, most), *others = self.rows
        return name if most >= self.first_to and all(wins < most for _, wins in others) else None


def one_each(results: Iterable[GameResult]) -> list[GameResult]:
    """One result for each game: a final one before a provisional one.

    A game is disputed if any of its results is, or if equally good results name different winners.
    """
    by_game = defaultdict[bytes, list[GameResult]](list)
    for result in results:
        by_game[result.game_id].append(result)
    merged = []
    for reports in by_game.values():
        best = [report for report in reports if report.final] or reports
        disputed = any(report.disputed for report in reports) or len({r.winners for r in best}) > 1
        merged.append(min(best, key=lambda report: report.winners)._replace(disputed=disputed))
    return merged


def in_order(results: Iterable[GameResult]) -> list[GameResult]:
    """One result for each game, by number."""
    return sorted(one_each(results), key=lambda game: (_number(game), game.game_id))


def _number(result: GameResult) -> int:
    return result.stamp.number if result.stamp else 0


def _check(body: bytes) -> bytes:
    return digest("stamp", body)[:_CHECK_BYTES]
