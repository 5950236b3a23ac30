"""Sorting verified logs into matches."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from p2p.audit.match import GameResult, Score, Stamp, in_order
from p2p.audit.report import Report


class MatchId(NamedTuple):
    evening: bytes
    serial: int | None
    """None for games with no stamp, which are totalled by table; `evening` is then the table's id."""


class Place(NamedTuple):
    match: MatchId
    number: int | None


class MatchLogs:
    """Keeps only results, so that any number of logs fits in memory."""

    def __init__(self) -> None:
        self._results = defaultdict[MatchId, list[GameResult]](list)

    def add(self, report: Report) -> Place | None:
        """Count a log's result, if it has one. Returns where its game belongs, unless the log is unsound."""
        if report.terms is None or report.status == "invalid":
            return None
        stamp = Stamp.of(report.terms)
        match = MatchId(stamp.evening, stamp.match) if stamp else MatchId(report.terms.table, None)
        if report.head or report.disputed:
            self._results[match].append(
                GameResult.of(report.terms, report.winners, report.final, report.disputed)
            )
        return Place(match, stamp.number if stamp else None)

    def matches(self) -> Iterator[list[GameResult]]:
        """The games of each match, in order. One game with no goal makes no match."""
        for games in map(in_order, self._results.values()):
            if games[1:] or Score.of(games).first_to:
                yield games

    def as_json(self, place: Place | None) -> dict[str, object] | None:
        if place is None:
            return None
        where = {"evening": place.match.evening.hex(), "serial": place.match.serial, "number": place.number}
        return where | Score.of(self._results.get(place.match, ())).as_json()
