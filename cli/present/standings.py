"""Standings as a sheet to pin up, and a night as a few lines for a chat."""

import time
from collections.abc import Iterator, Sequence

from cli.present.highlights import moments
from cli.present.matches import is_or_are, match_doubts, match_sentence
from cli.present.past import day
from cli.present.text import Span, Text, padded, width
from engine.games import title_of
from engine.phrases import count_of, listed
from p2p.store.standings import (
    BREAK_S,
    AllStandings,
    Standing,
    Totals,
    is_decided,
    latest_night,
    was_left,
)

GAP = "  "


def sheets(record: AllStandings) -> dict[str, Totals]:
    """The totals for the latest night, all time and practice, keyed by their titles."""
    games = record.night.games
    recent = not games or time.time() - games[0].time < BREAK_S
    night = "Tonight" if recent else f"Night of {day(games[-1])}"
    return {night: record.night, "All time": record.all_time, "Practice against bots": record.practice}


def sheet(totals: Totals, columns: int, most: int | None = None) -> list[Text]:
    """The tables fit in `columns`; the sentences are left to wrap. `most` shortens the longer lists."""
    lines = _players(totals, columns) if totals.rows else []
    lines += [[Span(note, "quiet")] for note in _notes(totals)]
    played = [
        " ".join([f"  {day(last):6} ", match_sentence(score), *match_doubts(score)])
        for score, last in totals.matches
    ]
    for title, rows in (("Head to head", _rivalries(totals, columns)), ("Matches", played)):
        if rows:
            more = [f"  And {len(rows) - most} more."] if most and len(rows) > most else []
            lines += ["", [Span(title, "strong")], *rows[:most], *more]
    return lines


def recap(record: AllStandings) -> list[str]:
    """The latest night as lines for a chat, or the latest practice if nobody else has played.

    Nothing is aligned in columns, because chat programs use proportional fonts.
    """
    totals = record.night
    if not totals.games:
        totals = Totals.of(latest_night(record.practice.games), totals.names, record.practice.matches)
    if not (rows := [row for row in totals.rows if row.played]):
        return []
    counted = [game for game in totals.games if is_decided(game) or was_left(game)]
    date = time.strftime("%A ", time.localtime(totals.games[-1].time)) + day(totals.games[-1])
    kinds = listed([title_of(kind) for kind in totals.by_game])
    practice = "" if record.night.games else ", against bots"
    lines = [f"Dealerless, {date}: {count_of(len(counted), 'game')} of {kinds}{practice}"]
    for row in rows:
        place = 1 + sum(other.wins > row.wins for other in rows)
        lines.append(f"{place}. {_name(totals, row)} won {_won(totals, row)}")
    if len(totals.by_game) > 1:
        for kind, its in totals.by_game.items():
            if winners := [f"{row.name} {row.wins}" for row in its if row.wins]:
                lines.append(f"{title_of(kind)}: {', '.join(winners)}.")
    lines += [" ".join([match_sentence(score), *match_doubts(score)]) for score, _ in totals.matches[::-1]]
    names, streak = totals.longest_streak()
    if streak > 1:
        lines.append(f"Longest streak: {listed(names)}, {streak} in a row.")
    return [*lines, *moments(totals), *_notes(totals)]


def _players(totals: Totals, columns: int) -> list[Text]:
    kinds = {
        title_of(kind): {row.name: row for row in rows if row.played}
        for kind, rows in totals.by_game.items()
        if len(totals.by_game) > 1
    }
    table = [["Player", "Won", "Rate", *kinds, *(["Matches"] if totals.matches else [])]]
    for row in totals.rows:
        rate = f"{row.wins / row.played:.0%}" if row.played else "-"
        parts = (rows.get(row.name) for rows in kinds.values())
        each = [f"{part.wins} of {part.played}" if part else "-" for part in parts]
        won = [str(totals.matches_won(row.name) or "-")] if totals.matches else []
        table.append([_name(totals, row), _won(totals, row), rate, *each, *won])
    heading, *rows = _lined_up(table, columns)
    return [[Span(heading, "strong")], *rows]


def _lined_up(table: Sequence[Sequence[str]], columns: int) -> list[str]:
    """A column of names, which gives way if there is too little room, and columns of figures."""
    names, *others = (max(map(width, column)) for column in zip(*table, strict=True))
    names = max(len(table[0][0]), min(names, columns - sum(others) - len(GAP) * len(others)))
    return [GAP.join([padded(name, names), *map(str.rjust, figures, others)]) for name, *figures in table]


def _rivalries(totals: Totals, columns: int) -> list[str]:
    if len(totals.rows) < 3 or not totals.rivalries:  # With two players, the first table says it all.
        return []
    room = max(8, (columns - 32) // 2)
    left = min(room, max(width(row.one) for row in totals.rivalries))
    right = min(room, max(width(row.other) for row in totals.rivalries))
    digits = len(str(max(row.wins for row in totals.rivalries)))
    return [
        f"  {padded(row.one, left)}  {row.wins:{digits}} - {row.losses:<{digits}}  "
        f"{padded(row.other, right)}  in {count_of(row.games, 'game')}"
        for row in totals.rivalries
    ]


def _name(totals: Totals, row: Standing) -> str:
    is_bot = row.name in totals.names.bots
    return f"{row.name} (bot)" if is_bot and "bot" not in row.name.lower() else row.name


def _won(totals: Totals, row: Standing) -> str:
    return f"{row.wins}{'*' * bool(row.provisional)} of {row.played}"


def _notes(totals: Totals) -> Iterator[str]:
    games = totals.games
    if count := sum(game.provisional and is_decided(game) for game in games):
        yield f"* {count_of(count, 'result')} {is_or_are(count)} provisional: not every player has confirmed."
    if count := sum(game.disputed for game in games):
        yield f"{count_of(count, 'disputed game')} {is_or_are(count)} left out."
    if count := sum(game.weight == "discarded" for game in games):
        yield f"{count_of(count, 'game')} that the table did not count {is_or_are(count)} left out."
    if count := sum(game.weight == "split" for game in games):
        yield f"{count_of(count, 'game')} of a split match {is_or_are(count)} left out."
    if count := sum(map(was_left, games)):
        leavers = listed(
            sorted({name for it in games if was_left(it) for name in totals.names.among(it, [it.me])})
        )
        yield f"{leavers} left {count_of(count, 'game')} early: counted as lost, winner not known here."
    if silent := [f"{row.name} in {count_of(row.abandoned, 'game')}" for row in totals.rows if row.abandoned]:
        yield f"Went silent: {', '.join(silent)}."
