"""Sentences about past games."""

import time

from cli.present.text import Span
from engine.games import title_of
from engine.phrases import listed, who_won
from p2p.errors import UserError
from p2p.progress import Progress
from p2p.store.games import PastGame

_WHY_NOT = {"discarded": " The table went on without it.", "split": " Its match was split."}


def opponents(game: PastGame) -> str:
    return listed([name for name in game.players if name != game.me])


def title(game: PastGame) -> str:
    if game.presence != "played":
        return f"{title_of(game.game)}, {game.presence}: {opponents(game)}"
    return f"{title_of(game.game)} with {opponents(game)}"


def outcome(game: PastGame) -> Span:
    """A game's outcome for a list. Any doubt comes first, so that long names cannot hide it."""
    if game.disputed:
        return Span("Disputed", "bad")
    if game.outcome == "finished":
        me = game.winners.index(game.me) if game.me in game.winners else None
        won = who_won(range(len(game.winners)), you=me, past=True).plain(game.winners)
        if game.weight != "counted":
            return Span(f"Not counted: {won}", "quiet")
        return Span(f"Provisional: {won}" if game.provisional else won, "" if me is None else "good")
    if game.outcome != "unfinished":
        return Span("You resigned" if game.outcome == "resigned" else "You were dropped")
    if game.presence != "played":
        return Span("Not seen to its end", "quiet")
    return Span(f"Abandoned: {listed(game.silent)} went silent" if game.silent else "Unfinished", "accent")


def outcome_in_full(game: PastGame) -> str:
    told = game.outcome == "unfinished" and game.presence == "played"
    silent = f" {listed(game.silent)} went silent." if game.silent and not told else ""
    resume = " It can be resumed." if game.resumable else ""
    advice = " See `dealerless verify`." if game.disputed else resume
    return f"{outcome(game).text}.{silent}{_WHY_NOT.get(game.weight, '')}{advice}"


def summary(game: PastGame) -> str:
    """A game's full description, which its row in the list may have cut, and its place in its match."""
    stamp = game.stamp
    place = f" Game {stamp.number} of a match, first to {stamp.first_to}." if stamp and stamp.first_to else ""
    table = "" if game.is_practice or not game.table else f", at {game.table}"
    return f"{title(game)}{table}. {outcome_in_full(game)}{place}"


def checked(game: PastGame, progress: Progress) -> list[str]:
    """What `verify` says of its log. This takes a while."""
    # These are imported late, because the home screen uses this module and must start quickly.
    from cli.present.receipt import receipt
    from p2p.audit.report import verify
    from p2p.audit.source import read_log

    try:
        report = verify(read_log(game.log), progress)
    except UserError as error:
        return [str(game.log), str(error)]
    if report.terms and report.terms.id != game.game_id:
        return [str(game.log), "That file now holds another game."]
    return [*receipt(report), "", f"Log: {game.log}"]


def day(game: PastGame) -> str:
    """The day on which a game was played, with the year unless it is this one."""
    then = time.localtime(game.time)
    return f"{then.tm_mday} " + time.strftime("%b" if _is_this_year(then) else "%b %Y", then)


def when(game: PastGame) -> str:
    then = time.localtime(game.time)
    return time.strftime("%d %b %H:%M" if _is_this_year(then) else "%d %b  %Y", then)


def _is_this_year(then: time.struct_time) -> bool:
    return then.tm_year == time.localtime().tm_year
