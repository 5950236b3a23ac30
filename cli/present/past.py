"""Sentences about past games."""

import time

from cli.present.lobby import game_title
from cli.present.text import Span
from engine.phrases import listed
from p2p.store.games import PastGame


def opponents(game: PastGame) -> str:
    return listed([name for name in game.players if name != game.me])


def title(game: PastGame) -> str:
    return f"{game_title(game.game)} with {opponents(game)}"


def outcome(game: PastGame) -> Span:
    if game.outcome == "finished":
        if game.me in game.winners:
            return Span("you won" if len(game.winners) == 1 else "you shared the win", "good")
        return Span(f"{listed(game.winners)} won" if game.winners else "nobody won")
    if game.outcome != "unfinished":
        return Span("you resigned" if game.outcome == "resigned" else "you were dropped")
    if game.silent:
        return Span(f"abandoned: {listed(game.silent)} went silent", "accent")
    return Span("unfinished", "accent")


def when(game: PastGame) -> str:
    return time.strftime("%d %b %H:%M", time.localtime(game.time))
