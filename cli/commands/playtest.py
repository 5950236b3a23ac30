"""`dealerless playtest`: bots play a variant beside the standard rules."""

import argparse

from cli import arguments
from cli.output import emit, say, tell
from cli.present import playtest
from cli.present.playtesting import compare
from cli.progress import ProgressLine
from cli.web import playtest_page
from engine.bots import LEVELS
from engine.games import GAMES, too_small
from engine.playtest.comparison import Comparison, Plan
from engine.playtest.findings import findings
from engine.variants.model import Variant
from p2p.errors import UserError
from p2p.store import home, variants

USUAL_GAMES = 2000
USUAL_S = 26
MAX_GAMES = 1_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("variant", metavar="GAME|NAME|FILE", help="a game's standard rules, or a variant")
    parser.add_argument(
        "--players", type=int, metavar="N", help="by default 2, or the fewest that the variant is best for"
    )
    parser.add_argument(
        "--games",
        type=arguments.number(1, MAX_GAMES),
        metavar="N",
        help=f"by default {USUAL_GAMES:,}, or as many as fit in {USUAL_S} seconds",
    )
    parser.add_argument("--seed", metavar="S", type=int, default=0, help="the same seed gives the same games")
    parser.add_argument(
        "--level",
        type=arguments.one_of(LEVELS, "a level"),
        default="normal",
        help=f"the bots' level: {', '.join(LEVELS)} (default normal)",
    )
    parser.add_argument("--html", type=home.full_path, metavar="FILE", help="also draw it as one web page")
    arguments.add_json(parser)


def run(args: argparse.Namespace) -> int:
    variant = variants.find(args.variant)
    plan = Plan(variant, Variant(variant.game), _players(variant, args.players), args.level, args.seed)
    if args.html:
        playtest_page.check_room(args.html)
    games = args.games or USUAL_GAMES
    with ProgressLine("Playtesting", logged=True) as progress:
        comparison = compare(plan, games, None if args.games else USUAL_S, progress)
    if args.json:
        emit(_as_json(comparison))
    else:
        say("\n".join(playtest.in_lines(comparison)))
    if comparison.games < games:
        tell(
            f"{USUAL_S} seconds allowed {comparison.games:,} of {games:,} games. --games N has no time limit."
        )
    if args.html:
        playtest_page.save(comparison, args.html)
        (tell if args.json else say)(f"Saved {args.html}")
    return 0


def _players(variant: Variant, asked: int | None) -> int:
    game = GAMES[variant.game]
    players = min(variant.best_for, default=game.min_players) if asked is None else asked
    if not game.min_players <= players <= game.max_players:
        raise UserError(f"{game.title} is for {game.min_players} to {game.max_players} players.")
    if reason := too_small(variant, players):
        raise UserError(reason)
    return players


def _as_json(comparison: Comparison) -> dict[str, object]:
    found, (variant, standard) = findings(comparison), comparison.reports()
    return {
        "players": comparison.plan.players,
        "games": comparison.games,
        "variant": variant,
        "standard": standard,
        "findings": [it._asdict() for it in found.own],
        "inherited": [it._asdict() for it in found.inherited],
    }
