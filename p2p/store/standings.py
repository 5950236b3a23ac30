"""Totals over past games. A person is a key, whatever they were called, and a bot is a name."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from p2p.audit.match import GameResult, Identity, Score, identity
from p2p.store.games import PastGame
from p2p.text import distinct, folded

BREAK_S = 6 * 3600
"""A longer gap between two games ends a night. Midnight does not."""


class Names:
    """The players of some games, given newest first. Each has their latest name, numbered if it is taken."""

    def __init__(self, games: Sequence[PastGame]) -> None:
        players = [player for game in games for player in game.result.players]
        # Release 1 stored no keys. If the log has gone too, the latest person of that name is meant.
        self._keys = {folded(it.name): it.key for it in reversed(players) if it.key and not it.bot}
        self._shown: dict[Identity, str] = {}
        for game in games:
            for who, name in zip(self._seated(game), game.players, strict=True):
                self._shown[who] = self._shown.get(who) or distinct(name, list(self._shown.values()))
        self.bots = {name for who, name in self._shown.items() if isinstance(who, str)}

    def seated(self, game: PastGame) -> list[str]:
        return [self._shown[who] for who in self._seated(game)]

    def among(self, game: PastGame, names: Iterable[str]) -> list[str]:
        """What these players of a game are called now."""
        return [now for now, then in zip(self.seated(game), game.players, strict=True) if then in names]

    def result(self, game: PastGame) -> GameResult:
        named = zip(game.result.players, self.seated(game), strict=True)
        return game.result._replace(players=tuple(player._replace(name=name) for player, name in named))

    def _seated(self, game: PastGame) -> list[Identity]:
        return [
            identity(it.key or self._keys.get(folded(it.name), folded(it.name).encode()), it.name, it.bot)
            for it in game.result.players
        ]


@dataclass(frozen=True, slots=True)
class Standing:
    name: str
    played: int
    """Games whose result is known, and games that the user lost by leaving them."""
    wins: int
    abandoned: int
    """Games in which they went silent."""
    provisional: int = 0
    """How many of the wins are not yet final."""


class Rivalry(NamedTuple):
    """Over the games in which both had a seat. `one` has won at least as many as `other`."""

    one: str
    other: str
    wins: int
    losses: int
    games: int


class Match(NamedTuple):
    score: Score
    last: PastGame
    """Its last game between people, or if it had none, its last game."""


def once_each(games: Sequence[PastGame]) -> list[PastGame]:
    """Each game as it is best known, in the same order: a home folder may hold several of its seats."""
    ranked = sorted(games, key=lambda it: (it.outcome == "finished", it.result.certainty, bool(it.key)))
    best = {game.game_id: game for game in ranked}
    return [game for game in games if best[game.game_id] is game]


def is_decided(game: PastGame) -> bool:
    return game.outcome == "finished" and game.weight == "counted" and not game.disputed


def was_left(game: PastGame) -> bool:
    """The user resigned or was dropped, and has not seen the result. Whoever won, the user did not."""
    return game.outcome in ("resigned", "dropped") and not game.disputed


def standings(games: Sequence[PastGame], names: Names) -> list[Standing]:
    """Most wins first; then the fewest games."""
    once = [game for game in once_each(games) if game.weight == "counted"]
    played, wins, silent, unsure = (Counter[str]() for _ in range(4))
    for game in once:
        if is_decided(game):
            played.update(names.seated(game))
            wins.update(names.among(game, game.winners))
            if game.provisional:
                unsure.update(names.among(game, game.winners))
        silent.update(names.among(game, game.silent))
    ended = {game.game_id for game in games if game.outcome == "finished"}
    for game in games:
        if was_left(game) and game.game_id not in ended:
            played.update(names.among(game, [game.me]))
    everyone = {name for game in once for name in names.seated(game)}
    table = (Standing(name, played[name], wins[name], silent[name], unsure[name]) for name in everyone)
    return sorted(table, key=lambda row: (-row.wins, not row.played, row.played, row.name))


def head_to_head(games: Sequence[PastGame], names: Names) -> list[Rivalry]:
    """For each pair of people, most games first. A game that both or neither won is a win for neither."""
    met, beat = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for game in filter(is_decided, once_each(games)):
        people = sorted(names.among(game, [it.name for it in game.result.players if not it.bot]))
        won = names.among(game, game.winners)
        met.update(itertools.combinations(people, 2))
        beat.update((a, b) for a, b in itertools.permutations(people, 2) if a in won and b not in won)
    pairs = ((b, a, n) if beat[b, a] > beat[a, b] else (a, b, n) for (a, b), n in met.items())
    found = (Rivalry(one, other, beat[one, other], beat[other, one], count) for one, other, count in pairs)
    return sorted(found, key=lambda row: (-row.games, row.one, row.other))


def matches(games: Sequence[PastGame], names: Names) -> list[Match]:
    """Those that had a goal, newest first."""
    grouped = defaultdict[tuple[bytes, int], list[PastGame]](list)
    for game in once_each(games):
        if game.stamp and game.stamp.first_to and game.outcome == "finished" and game.weight != "discarded":
            grouped[game.stamp[:2]].append(game)
    return [
        Match(Score.of(map(names.result, its)), min(its, key=lambda game: game.is_practice))
        for its in grouped.values()
    ]


def latest_night(games: Sequence[PastGame]) -> list[PastGame]:
    """The newest games, back to the first long break. The games are newest first."""
    pairs = enumerate(itertools.pairwise(games), 1)
    gaps = (at for at, (game, before) in pairs if abs(game.time - before.time) > BREAK_S)
    return list(games[: next(gaps, len(games))])


class Totals(NamedTuple):
    games: list[PastGame]
    """Each game once, newest first."""
    names: Names
    rows: list[Standing]
    by_game: dict[str, list[Standing]]
    rivalries: list[Rivalry]
    matches: list[Match]

    @classmethod
    def of(cls, games: Sequence[PastGame], names: Names, every_match: Sequence[Match]) -> "Totals":
        """A match is included, with all its games, if its `last` game is among these."""
        ids = {game.game_id for game in games}
        kinds = sorted({game.game for game in games if is_decided(game) or was_left(game)})
        return cls(
            once_each(games),
            names,
            standings(games, names),
            {kind: standings([game for game in games if game.game == kind], names) for kind in kinds},
            head_to_head(games, names),
            [match for match in every_match if match.last.game_id in ids],
        )

    def matches_won(self, name: str) -> int:
        return sum(match.score.champion == name for match in self.matches)

    def longest_streak(self) -> tuple[list[str], int]:
        """Who won the most of their games in a row, and how many."""
        running, best = Counter[str](), Counter[str]()
        for game in filter(is_decided, reversed(self.games)):
            for seat, name in enumerate(self.names.seated(game)):
                running[name] = running[name] + 1 if seat in game.result.winners else 0
                best[name] = max(best[name], running[name])
        most = max(best.values(), default=0)
        return sorted(name for name in best if best[name] == most), most


class AllStandings(NamedTuple):
    """Games that were watched or missed count for those who played them."""

    night: Totals
    """The latest night with other people, at however many tables."""
    all_time: Totals
    practice: Totals
    """Games of one person against bots, which count nowhere else."""

    @classmethod
    def of(cls, games: Sequence[PastGame]) -> "AllStandings":
        real = [game for game in games if not game.is_practice]
        practice = [game for game in games if game.is_practice]
        names = Names([*real, *practice])
        played = matches(games, names)
        return cls(*(Totals.of(chosen, names, played) for chosen in (latest_night(real), real, practice)))
