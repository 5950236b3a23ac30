"""Between logs and the index: making a game's entry, reading its result back, and filing a fetched log."""

import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from p2p.audit.match import GameResult, Stamp, in_order
from p2p.audit.report import Report
from p2p.errors import ProtocolError, UserError
from p2p.log.framing import read_frames, read_heading
from p2p.log.terms import Player, Terms
from p2p.store import home
from p2p.store.files import sync
from p2p.store.games import Outcome, PastGame, read_index
from p2p.store.logs import LogNames


def entry_for(terms: Terms, key: bytes, log: Path, table: str) -> PastGame:
    """The entry of a game that is about to begin. A spectator has no key."""
    seat = terms.seat_of(key)
    me = "" if seat is None else terms.names[seat]
    entry = PastGame(terms.id, key, log, terms.game, terms.names, me, time.time(), terms.table, table)
    return with_terms(replace(entry, role="watched" if seat is None else "played"), terms)


def with_terms(entry: PastGame, terms: Terms) -> PastGame:
    """The entry, with those facts of the terms that the first release did not store."""
    return replace(
        entry,
        player_keys=tuple(player.key for player in terms.players),
        bots=tuple(name for name, player in zip(terms.names, terms.players, strict=True) if player.bot),
        stamp=Stamp.of(terms),
    )


def as_logged(entry: PastGame, report: Report) -> PastGame:
    """The entry, saying what a verified log of its game says."""
    assert report.machine
    terms, gone = report.machine.terms, dict(report.machine.tip.gone)
    seat = terms.seat_of(entry.key)
    left: Outcome = (
        "resigned" if seat in report.machine.resigned else "dropped" if seat in gone else "unfinished"
    )
    return replace(
        with_terms(entry, terms),
        outcome="finished" if report.head else left,
        winners=tuple(terms.names[winner] for winner in report.winners),
        silent=tuple(name for other, name in enumerate(terms.names) if gone.get(other) == "silent"),
        settled=entry.settled or report.final or seat is None or seat in gone,
        final=report.final,
        disputed=report.disputed,
    )


def result_of(entry: PastGame) -> GameResult | None:
    """Its players have no nonces, since the index keeps only their stamp."""
    if entry.outcome != "finished" or not entry.player_keys:
        return None
    seated = zip(entry.player_keys, entry.players, strict=True)
    return GameResult(
        entry.game_id,
        entry.stamp and Stamp(*entry.stamp),
        tuple(Player(key, name, b"", name in entry.bots) for key, name in seated),
        tuple(seat for seat, name in enumerate(entry.players) if name in entry.winners),
        entry.final,
        entry.disputed,
    )


class Filed(NamedTuple):
    result: GameResult
    log: Path


def evening_games(evening: bytes) -> list[Filed]:
    """One for each game of an evening that has a result here, whether it was played, watched or missed."""
    games = [game for game in read_index().games if game.stamp and game.stamp[0] == evening]
    results = in_order(filter(None, map(result_of, games)))
    best = {game.game_id: game for game in sorted(games, key=lambda g: (g.outcome == "finished", g.final))}
    return [Filed(result, best[result.game_id].log) for result in results]


def file_log(log: bytes, report: Report, table: str, me: bytes = b"", logs: LogNames | None = None) -> Path:
    """Keep a verified log that another player sent, and return the path of the game's best log here.

    It completes the entries that the game has here, or else is listed as a missed game. The user's own log is
    never written over, since it may be evidence against this one. A log that adds nothing is not kept.
    """
    if report.terms is None or report.head is None:
        raise ValueError("only a log with a result can be filed")
    terms = report.terms
    known = [game for game in read_index().games if game.game_id == terms.id]
    updates = [(game, _completed(game, report)) for game in known]
    if known and all(before == after for before, after in updates):
        return max(known, key=lambda game: game.final).log
    path = (logs or LogNames(None)).take(terms.game)
    with home.writing(path), path.open("wb") as file:
        file.write(log)
        file.flush()
        sync(file.fileno())
    # An entry that keeps its own result, now disputed, keeps its own log too.
    filed = [
        new if new == replace(old, disputed=True) else replace(new, log=path)
        for old, new in updates
        if new != old
    ]
    if not known:
        new = entry_for(terms, b"" if terms.seat_of(me) is None else me, path, table)
        began = float(min(terms.opened_at, new.time))
        filed = [
            as_logged(replace(new, role="played" if new.key else "missed", time=began, settled=True), report)
        ]
    for entry in filed:
        entry.save()
    return filed[0].log


def _completed(entry: PastGame, report: Report) -> PastGame:
    """As in `one_each`, a final result replaces a provisional one, and equals that differ are disputed."""
    logged = as_logged(entry, report)
    if entry.outcome != "finished" or (logged.final and not entry.final):
        return logged
    rivals = logged.final == entry.final and logged.winners != entry.winners
    return replace(entry, disputed=entry.disputed or logged.disputed or rivals)


def read_terms(log: Path) -> Terms:
    try:
        with log.open("rb") as file:
            read_heading(file)
            return Terms.decode(next(read_frames(file), b""))
    except OSError as error:
        raise UserError(f"Cannot read {log}: {(error.strerror or str(error)).lower()}.") from error
    except ProtocolError as error:
        raise UserError(f"The beginning of {log} is damaged: {error}.") from error
    except UserError as error:
        raise UserError(f"{log}: {error}") from error
