"""`dealerless games`: past games and standings."""

import argparse
import dataclasses
import shutil
import time
from collections.abc import Sequence

from cli import arguments
from cli.output import emit, say
from cli.present.past import outcome_in_full
from cli.present.standings import recap, sheet, sheets
from cli.present.text import unstyled
from engine.games import title_of
from p2p.errors import UserError
from p2p.store.games import PastGame
from p2p.store.index import Index
from p2p.store.mend import mended_index
from p2p.store.standings import AllStandings, Totals, is_decided, standings

SHOWN = 20
SHOWN_OF_EACH_LIST = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help=f"list every game, not just the latest {SHOWN}")
    parser.add_argument("--recap", action="store_true", help="sum up the latest night, to paste into a chat")
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    index = mended_index()
    record = AllStandings.of(index.games)
    if args.recap:
        if not (text := "\n".join(recap(record))):
            index.raise_problems()
            raise UserError("There is nothing to recap: no game of the latest night has a result.")
        emit({"event": "recap", "text": text}) if args.json else say(text)
    elif args.json:
        _emit_all(index, record)
    elif index.games:
        _say_games(index.games, everything=args.all)
        _say_standings(record, everything=args.all)
    elif not index.problems:
        say("No games yet. Try `dealerless play pokeruno`.")
    index.raise_problems()
    return 0


def _say_games(games: Sequence[PastGame], *, everything: bool) -> None:
    for game in games if everything else games[:SHOWN]:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(game.time))
        title = title_of(game.game) + ("" if game.presence == "played" else f" ({game.presence})")
        say(f"{when}  {title}: {', '.join(game.players)}. {outcome_in_full(game)}\n    {game.log}")
    if len(games) > SHOWN and not everything:
        say(f"And {len(games) - SHOWN} more: see --all.")


def _say_standings(record: AllStandings, *, everything: bool) -> None:
    columns = shutil.get_terminal_size().columns - 1
    most = None if everything else SHOWN_OF_EACH_LIST
    for title, totals in sheets(record).items():
        # After a first evening, the all-time sheet would only repeat tonight's.
        if totals.games and not (totals is record.all_time and totals == record.night):
            say("\n".join(["", title, "=" * len(title), *map(unstyled, sheet(totals, columns, most))]))


def _emit_all(index: Index, record: AllStandings) -> None:
    for game in index.played:
        emit({"event": "game", **_line(game), "me": game.me, "resumable": game.resumable})
    for standing in standings(index.played, record.all_time.names):
        emit({"event": "standing", **dataclasses.asdict(standing)})
    for game in index.games:
        if game.presence != "played":
            emit({"event": game.presence, **_line(game)})
    for scope, totals in zip(("evening", "all_time", "practice"), record, strict=True):
        if totals.games:
            emit({"event": "totals", "scope": scope, **_totals(totals)})


def _line(game: PastGame) -> dict[str, object]:
    fields = ("game", "table", "players", "outcome", "winners", "silent", "disputed")
    return {
        **{name: getattr(game, name) for name in fields},
        "final": game.result.final,
        "counted": is_decided(game),
        "time": int(game.time),
        "log": str(game.log),
    }


def _totals(totals: Totals) -> dict[str, object]:
    return {
        "players": [
            dataclasses.asdict(row) | {"matches": totals.matches_won(row.name)} for row in totals.rows
        ],
        "by_game": {kind: list(map(dataclasses.asdict, rows)) for kind, rows in totals.by_game.items()},
        "head_to_head": [row._asdict() for row in totals.rivalries],
        "matches": [match.score.as_json() for match in totals.matches],
    }
