"""`dealerless games`: past games and standings."""

import argparse
import dataclasses
import time

from cli import arguments
from cli.output import emit, say
from cli.present.columns import columns
from cli.present.lobby import game_title
from cli.present.score import who_won
from p2p.store.games import PastGame, past_games
from p2p.store.standings import standings

SHOWN = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help=f"list every game, not just the latest {SHOWN}")
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    games = past_games()
    if args.json:
        for game in games:
            emit(_line(game))
        for standing in standings(games):
            emit({"event": "standing", **dataclasses.asdict(standing)})
        return 0
    if not games:
        say("No games yet. Try `dealerless play pokeruno`.")
        return 0
    for game in games if args.all else games[:SHOWN]:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(game.time))
        say(f"{when}  {game_title(game.game)}: {', '.join(game.players)}. {_outcome(game)}\n    {game.log}")
    if len(games) > SHOWN and not args.all:
        say(f"And {len(games) - SHOWN} more: see --all.")
    rows = [(row.name, str(row.wins), str(row.played), str(row.abandoned)) for row in standings(games)]
    say("\n" + columns([("Player", "Won", "Played", "Went silent"), *rows]))
    return 0


def _outcome(game: PastGame) -> str:
    silent = f" {', '.join(game.silent)} went silent." if game.silent else ""
    return {
        "finished": who_won(game.winners) + silent,
        "unfinished": f"{'Abandoned' if silent else 'Unfinished'}, and can be resumed.{silent}",
        "resigned": "You resigned.",
        "dropped": "You were dropped.",
    }[game.outcome]


def _line(game: PastGame) -> dict[str, object]:
    fields = ("game", "table", "players", "me", "outcome", "winners", "silent", "resumable")
    plain = {name: getattr(game, name) for name in fields}
    return {"event": "game", **plain, "time": int(game.time), "log": str(game.log)}
