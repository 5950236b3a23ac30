"""The options of the commands that sit at a table, read as people type them."""

import argparse
import contextlib
import dataclasses
import math
from collections.abc import Callable, Collection
from typing import Any

from cli import look
from cli.output import tell
from engine.bots import LEVELS
from engine.games import GAMES, signed_form, too_small, variant_of
from engine.variants.grammar import VariantError
from engine.variants.model import Variant
from p2p.client.model import CUSTOM, MAX_CLOCK_S, TableSettings
from p2p.client.plans import Host, Join, Options
from p2p.client.user_bot import ANSWER_WITHIN_S, UserBot, names_a_program, user_bot
from p2p.errors import UserError
from p2p.store import home, settings
from p2p.text import as_typed, printable, tidy
from p2p.wordlist import WORDS, normal_code

MAX_SECONDS = 10**6


def one_of(choices: Collection[str], what: str) -> Callable[[str], str]:
    """A parser of one choice. It ignores case and punctuation, and takes any unambiguous prefix."""

    def read(text: str) -> str:
        typed = normal_code(text).removesuffix("poker") or normal_code(text)
        fitting = [choice for choice in choices if typed and normal_code(choice).startswith(typed)]
        if len(fitting) != 1:
            raise argparse.ArgumentTypeError(
                f"{tidy(text)!r} is not {what}; choose from {', '.join(choices)}"
            )
        return fitting[0]

    return read


def level(text: str) -> str | UserBot:
    if not names_a_program(text):
        try:
            return one_of(LEVELS, "a level")(text)
        except argparse.ArgumentTypeError as error:
            raise argparse.ArgumentTypeError(f"{error}, or your own FILE.py or exec:COMMAND") from None
    try:
        return user_bot(text)
    except UserError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def seconds(text: str) -> float:
    with contextlib.suppress(ValueError):
        value = float(as_typed(text).removesuffix("s").replace(",", "."))
        if math.isfinite(value) and 0 <= value <= MAX_SECONDS:
            return value
    raise argparse.ArgumentTypeError(f"{tidy(text)!r} is not a number of seconds, such as 0 or 2.5")


def clock(text: str) -> int | None:
    """A clock's time in whole seconds, rounded up. 0 gives None, which means no clock."""
    if (value := seconds(text)) > MAX_CLOCK_S:
        raise argparse.ArgumentTypeError(f"a clock gives at most {MAX_CLOCK_S} seconds")
    return math.ceil(value) or None


def bot_time(text: str) -> float:
    if not (value := seconds(text)):
        raise argparse.ArgumentTypeError("a bot needs more than 0 seconds")
    return value


def number(low: int, high: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        with contextlib.suppress(ValueError):
            if low <= int(text) <= high:
                return int(text)
        raise argparse.ArgumentTypeError(f"{tidy(text)!r} is not a whole number from {low} to {high}")

    return read


def add_interface(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--interface", metavar="ADDRESS", help="listen and discover there alone (or set DEALERLESS_INTERFACE)"
    )


def add_wait(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--wait", type=seconds, default=2.0, metavar="SECONDS", help="how long to look (default 2)"
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="write one JSON object a line")


def add_bot_time(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--bot-time",
        type=bot_time,
        metavar="SECONDS",
        help=f"the time that your own bot has for each answer (default {ANSWER_WITHIN_S:g})",
    )


def add_bots(parser: argparse.ArgumentParser, **how: Any) -> None:
    """The abbreviations of --bots keep working, though --bot-time begins with them too."""
    parser.add_argument("--bots", **how)
    how["help"] = argparse.SUPPRESS
    parser.add_argument("--bot", "--bo", "--b", dest="bots", **how)


def add_visitor(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--name", help="your name, which is remembered")
    parser.add_argument("--log", type=home.full_path, metavar="FILE", help="where the game's log goes")
    parser.add_argument("--web", action="store_true", help="show the table to browsers on this network")
    add_interface(parser)
    add_json(parser)
    look.add_arguments(parser)


def add_player(parser: argparse.ArgumentParser) -> None:
    add_visitor(parser)
    parser.add_argument(
        "--auto",
        type=level,
        metavar="LEVEL",
        help="a bot plays your seat, with no screen",
    )
    add_bot_time(parser)
    parser.add_argument("--pace", type=seconds, metavar="SECONDS", help="a bot's pause before each turn")
    parser.add_argument("--keep-secret", action="store_true", help="do not open your cards after the game")
    parser.add_argument(
        "--drop-after",
        type=seconds,
        metavar="SECONDS",
        help="propose dropping a seat that has been unreachable this long, without asking",
    )


def add_variant(parser: argparse.ArgumentParser, house_rules: Collection[str], *, check: bool = True) -> None:
    """With `check`, an unknown house rule is a misuse of the command, and has that exit code."""
    parser.add_argument(
        "--rule",
        type=one_of(house_rules, "a house rule") if check else as_typed,
        action="append",
        default=[],
        metavar="HOUSE-RULE",
        help=" or ".join(house_rules),
    )
    parser.add_argument(
        "--variant", metavar="FILE|NAME", help="a variant file, or a name that `dealerless variant` lists"
    )


def add_rules(parser: argparse.ArgumentParser, *, check: bool = True) -> None:
    """The game, its house rules and its variant. `variant` reads them."""
    parser.add_argument(
        "game",
        nargs="?",
        type=one_of(GAMES, "a game"),
        metavar="GAME",
        help=f"{' or '.join(GAMES)}; with --variant, it may be left out",
    )
    add_variant(parser, [rule for game in GAMES.values() for rule in game.house_rules], check=check)
    parser.set_defaults(misused=parser.error)


def add_terms(parser: argparse.ArgumentParser, *, bots: int) -> None:
    most = max(game.max_players for game in GAMES.values())
    add_rules(parser)
    add_bots(
        parser,
        type=number(bots, most - 1),
        default=bots,
        metavar="N",
        help=f"how many bots (default {bots})",
    )
    parser.add_argument(
        "--level",
        type=level,
        default="normal",
        help=f"the bots' level: {', '.join(LEVELS)}, or your own FILE.py or exec:COMMAND (default normal)",
    )
    parser.add_argument(
        "--first", metavar="NAME", help="who plays first, or `me`; by default, a coin decides"
    )
    parser.add_argument("--first-to", type=number(1, 99), metavar="N", help="play a match, to N wins")
    parser.add_argument(
        "--clock", type=clock, metavar="SECONDS", help="the time for each choice; then a bot moves for you"
    )


def add_destination(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "table", nargs="*", metavar="TABLE | HOST:PORT", help="by default, the only table nearby"
    )
    parser.add_argument("--code", nargs="+", default=[], metavar="WORDS", help="a private table's code")


def variant(args: argparse.Namespace, players: int = 0) -> Variant:
    """The variant that the arguments ask for, plus any --rule. It must allow this many players."""
    if args.variant is not None:
        from p2p.store import variants

        chosen = variants.find(args.variant)
    else:
        chosen = Variant(args.game or args.misused("the following arguments are required: GAME"))
    if args.game not in (None, chosen.game):
        raise UserError(
            f"{printable(args.variant)} is a variant of {GAMES[chosen.game].title}, "
            f"not of {GAMES[args.game].title}."
        )
    try:
        rules = variant_of(chosen.game, (*chosen.house_rules, *args.rule)).house_rules
    except VariantError as error:
        raise UserError(str(error)) from None
    if reason := too_small(chosen, min(players, GAMES[chosen.game].max_players)):
        raise UserError(f"{printable(args.variant)}: [variant] {reason}")
    return dataclasses.replace(chosen, house_rules=rules)


def terms(args: argparse.Namespace) -> Host:
    rules = variant(args, getattr(args, "players", None) or args.bots + 1)
    settings = TableSettings(rules.game, signed_form(rules), args.first_to, args.clock)
    return Host(
        settings,
        bots=args.bots,
        level=CUSTOM if isinstance(args.level, UserBot) else args.level,
        first=args.first,
    )


def destination(args: argparse.Namespace) -> Join:
    """A code needs no quotes. After its first word, whatever is not a code word names the table."""
    code, rest = args.code[:1], args.code[1:]
    while rest and (args.table or normal_code(rest[0]) in ("", *WORDS)):
        code.append(rest.pop(0))
    return Join(" ".join([*args.table, *rest]) or None, " ".join(code) or None)


def visitor(args: argparse.Namespace) -> Options:
    return Options(_name(args.name), log=args.log, interface=args.interface)


def player(args: argparse.Namespace) -> Options:
    options, bots = visitor(args), getattr(args, "level", None)
    usual_pace_s = 0 if args.auto else options.pace_s
    return dataclasses.replace(
        options,
        auto=CUSTOM if isinstance(args.auto, UserBot) else args.auto,
        auto_program=args.auto.given(args.bot_time) if isinstance(args.auto, UserBot) else None,
        level_program=bots.given(args.bot_time) if isinstance(bots, UserBot) else None,
        pace_s=usual_pace_s if args.pace is None else args.pace,
        keep_secret=args.keep_secret,
        drop_after_s=args.drop_after,
    )


def _name(given: str | None) -> str:
    stored = settings.load()
    if problem := settings.problem():
        tell(problem)
    if given is None:
        return stored.name or settings.default_name()
    if not (name := tidy(given)):
        raise UserError("A name needs at least one visible character.")
    if name != stored.name:
        with contextlib.suppress(UserError):  # If the folder cannot be written, the session will say so.
            settings.save(dataclasses.replace(stored, name=name))
    return name
