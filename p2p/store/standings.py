"""Totals over past games. People are known here by name, as they are on a sheet pinned to a wall."""

import contextlib
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from p2p.audit.match import Score
from p2p.errors import UserError
from p2p.store.entries import read_terms, result_of, with_terms
from p2p.store.games import PastGame
from p2p.text import folded

BREAK_S = 6 * 3600
"""A longer gap between two games ends an evening. Midnight does not."""


@dataclass(frozen=True, slots=True)
class Standing:
    name: str
    played: int
    """Games whose result is known, and games that the user lost by leaving them."""
    wins: int
    abandoned: int
    """Games in which they went silent."""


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


def once_each(games: Iterable[PastGame]) -> list[PastGame]:
    """Newest first, with the best entry for each game: a home folder may hold several of its seats."""
    games = list(games)
    ranked = sorted(games, key=lambda game: (game.outcome == "finished", game.final, game.role == "played"))
    best = {game.game_id: game for game in ranked}
    disputed = {game.game_id for game in games if game.disputed}
    merged = (replace(game, disputed=True) if key in disputed else game for key, game in best.items())
    return sorted(merged, key=lambda game: game.time, reverse=True)


def is_decided(game: PastGame) -> bool:
    return game.outcome == "finished" and not game.disputed


def was_left(game: PastGame) -> bool:
    """The user resigned or was dropped, and has not seen the result. Whoever won, the user did not."""
    return game.outcome in ("resigned", "dropped") and not game.disputed


def is_practice(game: PastGame) -> bool:
    return game.offline or len(game.players) - len(game.bots) < 2


def with_bots_known(game: PastGame) -> PastGame:
    """An entry of the first release does not say who was a bot, but its log does."""
    with contextlib.suppress(UserError):
        if not game.player_keys and (terms := read_terms(game.log)).id == game.game_id:
            return with_terms(game, terms)
    return game


def standings(games: Sequence[PastGame]) -> list[Standing]:
    """Most wins first; then the fewest games."""
    once = once_each(games)
    names = spellings(once)
    decided = {game.game_id for game in once if game.outcome == "finished"}
    played, wins, silent = Counter[str](), Counter[str](), Counter[str]()
    for game in once:
        if is_decided(game):
            played.update(map(folded, game.players))
            wins.update(map(folded, game.winners))
        silent.update(map(folded, game.silent))
    played.update(folded(game.me) for game in games if was_left(game) and game.game_id not in decided)
    table = (Standing(name, played[who], wins[who], silent[who]) for who, name in names.items())
    return sorted(table, key=lambda row: (-row.wins, not row.played, row.played, row.name))


def spellings(games: Sequence[PastGame]) -> dict[str, str]:
    """Each player's name as it was last written, by its folded form. The games are newest first."""
    return {folded(name): name for game in reversed(games) for name in game.players}


def head_to_head(games: Sequence[PastGame]) -> list[Rivalry]:
    """For each pair of people, most games first. A game that both or neither won is a win for neither."""
    once = [game for game in once_each(games) if is_decided(game)]
    names, met, beat = spellings(once), Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for game in once:
        people = sorted(folded(name) for name in game.players if name not in game.bots)
        won = set(map(folded, game.winners))
        met.update(itertools.combinations(people, 2))
        beat.update((a, b) for a, b in itertools.permutations(people, 2) if a in won and b not in won)
    found = []
    for (one, other), count in met.items():
        if beat[other, one] > beat[one, other]:
            one, other = other, one
        found.append(Rivalry(names[one], names[other], beat[one, other], beat[other, one], count))
    return sorted(found, key=lambda row: (-row.games, row.one, row.other))


def matches(games: Sequence[PastGame]) -> list[Match]:
    """Those that had a goal, newest first."""
    grouped = defaultdict[tuple[bytes, int], list[PastGame]](list)
    for game in once_each(games):
        if game.stamp and game.outcome == "finished":
            grouped[game.stamp[:2]].append(game)
    found = (
        Match(Score.of(filter(None, map(result_of, its))), min(its, key=is_practice))
        for its in grouped.values()
    )
    return [match for match in found if match.score.first_to]


def latest_evening(games: Sequence[PastGame]) -> list[PastGame]:
    """The newest games, back to the first long break. The games are newest first."""
    gaps = (
        at
        for at, (game, before) in enumerate(itertools.pairwise(games), 1)
        if game.time - before.time > BREAK_S
    )
    return list(games[: next(gaps, len(games))])


def longest_streak(games: Sequence[PastGame]) -> tuple[list[str], int]:
    """Who won the most of their games in a row, and how many."""
    once = once_each(games)
    running, best = Counter[str](), Counter[str]()
    for game in filter(is_decided, reversed(once)):
        for name in game.players:
            who = folded(name)
            running[who] = running[who] + 1 if name in game.winners else 0
            best[who] = max(best[who], running[who])
    most = max(best.values(), default=0)
    return sorted(name for who, name in spellings(once).items() if best[who] == most), most


class Totals(NamedTuple):
    games: list[PastGame]
    """One entry for each, newest first."""
    rows: list[Standing]
    by_game: dict[str, list[Standing]]
    rivalries: list[Rivalry]
    matches: list[Match]

    @classmethod
    def of(cls, games: Sequence[PastGame], every_match: Sequence[Match]) -> "Totals":
        """A match is scored from all its games, and belongs where `last` does."""
        ids = {game.game_id for game in games}
        kinds = sorted({game.game for game in games if is_decided(game) or was_left(game)})
        return cls(
            once_each(games),
            standings(games),
            {kind: standings([game for game in games if game.game == kind]) for kind in kinds},
            head_to_head(games),
            [match for match in every_match if match.last.game_id in ids],
        )

    def matches_won(self, name: str) -> int:
        return sum(folded(match.score.champion or "") == folded(name) for match in self.matches)

    def provisional_wins(self, name: str) -> int:
        unsure = (game for game in self.games if game.provisional and not game.disputed)
        return sum(folded(name) in map(folded, game.winners) for game in unsure)


class AllStandings(NamedTuple):
    """All the standings. Games that were watched or missed count for those who played them."""

    evening: Totals
    """The latest evening with other people."""
    all_time: Totals
    practice: Totals
    """Games of one person against bots, which count nowhere else."""

    @classmethod
    def of(cls, games: Sequence[PastGame]) -> "AllStandings":
        games = [with_bots_known(game) for game in games]
        real, played = [game for game in games if not is_practice(game)], matches(games)
        practice = [game for game in games if is_practice(game)]
        return cls(*(Totals.of(chosen, played) for chosen in (latest_evening(real), real, practice)))
