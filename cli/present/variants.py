"""Sentences about choosing and saving a variant."""

from cli.present.text import Span, Text, at_most, hanging
from engine.changes import changes, full_title
from engine.games import GAMES, too_small
from engine.phrases import listed
from engine.variants.model import Variant
from p2p.client.model import Lobby
from p2p.store.variants import Named, shipped

MAX_NAMED = 6


def change_lines(variant: Variant) -> list[Text]:
    """A paragraph for each change. None begins with an author's words, which could pass for a rule."""
    return [hanging("- ", [Span(f"{it.heading}: ", "strong"), Span(it.text)]) for it in changes(variant)]


def variant_page(variant: Variant) -> list[Text]:
    by = f", by {variant.by}" if variant.by else ""
    lines = change_lines(variant)
    return [f"{full_title(variant)}{by}. {'What differs:' if lines else 'No rule differs.'}", *lines]


def gist(variant: Variant) -> str:
    """A short description of a variant, for a list to choose from."""
    best = f"Best for {variant.best_for_in_words} players. " if variant.best_for else ""
    names = [change.name for change in changes(variant)]
    return f"{best}What differs: {listed(at_most(names, MAX_NAMED)) or 'nothing'}."


def suggested(now: Variant, players: int) -> Named | None:
    """The shipped variant that was made for a table of this size, unless the table has one already."""
    fitting = (it for it in shipped() if it.variant.game == now.game and it.variant.suits(players))
    return None if now.rewritten else next(fitting, None)


def players_in_words(variant: Variant) -> str:
    """How many players the variant's deck allows, and how many its author recommends."""
    game = GAMES[variant.game]
    fitting = [it for it in range(game.min_players, game.max_players + 1) if not too_small(variant, it)]
    best = f", best for {variant.best_for_in_words}" if variant.best_for else ""
    return f"{fitting[0]} to {fitting[-1]}{best}" if len(fitting) > 1 else f"{fitting[0]}{best}"


def saved(name: str) -> str:
    return f"Saved as {name}. Choose it in a table's form, or with --variant."


def suggestion(now: Variant, players: int, how: str) -> str:
    """`how` says how to choose it, and may hold its `{name}`."""
    if (advised := suggested(now, players)) is None:
        return ""
    return f"For {players} players, try the variant {advised.variant.title}: {how.format(name=advised.name)}."


def suggestion_at(lobby: Lobby, how: str) -> str:
    """The suggestion of a variant that the opener sees before the table's first game."""
    choosing = any(it.me and it.opener for it in lobby.members) and not (lobby.games_played or lobby.playing)
    return suggestion(lobby.settings.variant, len(lobby.members), how) if choosing else ""
