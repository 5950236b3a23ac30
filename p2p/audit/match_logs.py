"""Sorting verified logs into matches."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from p2p.audit.ledger import Ledger
from p2p.audit.match import GameResult, Score, Stamp, in_order
from p2p.audit.report import Report


def result_in(report: Report) -> GameResult | None:
    """The result in a verified log. None if the log is unsound, or has neither a result nor a dispute."""
    if report.machine is None or report.status == "invalid" or not (report.head or report.disputed):
        return None
    return result_so_far(report)


def result_so_far(report: Report) -> GameResult:
    """What a sound log says of its game. It has no winners if the game is unfinished."""
    assert report.machine
    gone = tuple(sorted(report.machine.tip.gone))
    return GameResult.of(report.machine.terms, report.winners, report.final, report.disputed, gone)


def minority_games(games: Sequence[GameResult]) -> list[GameResult]:
    """Those games of a match, in order, that most of its people did not sign.

    A table allows one only after enough of the others have said goodbye, which no log shows.
    """
    found, last, ledger = [], None, Ledger(b"")
    for game in games:
        if game.stamp is None or ledger.allows(last, game.people):
            last, ledger = game, ledger.with_result(game)
        else:
            found.append(game)
    return found


class MatchId(NamedTuple):
    evening: bytes
    serial: int | None
    """None for games with no stamp, which are totalled by table; `evening` is then the table's id."""


class MatchGame(NamedTuple):
    """Where a log's game belongs, and all that the match needs of it."""

    match: MatchId
    number: int | None
    result: GameResult | None

    @classmethod
    def of(cls, report: Report) -> "MatchGame | None":
        """None if the log is unsound."""
        if report.terms is None or report.status == "invalid":
            return None
        stamp = Stamp.of(report.terms)
        match = MatchId(stamp.evening, stamp.match) if stamp else MatchId(report.terms.table, None)
        return cls(match, stamp.number if stamp else None, result_in(report))


class MatchLogs:
    def __init__(self, places: Iterable[MatchGame | None]) -> None:
        self._results = defaultdict[MatchId, list[GameResult]](list)
        for place in places:
            if place and place.result:
                self._results[place.match].append(place.result)

    def matches(self) -> Iterator[list[GameResult]]:
        """The games of each match, in order. One game with no goal makes no match."""
        for games in map(in_order, self._results.values()):
            if games[1:] or Score.of(games).first_to:
                yield games

    def as_json(self, place: MatchGame | None) -> dict[str, object] | None:
        if place is None:
            return None
        where = {"evening": place.match.evening.hex(), "serial": place.match.serial, "number": place.number}
        games = in_order(self._results.get(place.match, ()))
        return where | Score.of(games).as_json() | {"minority": [it.number for it in minority_games(games)]}
