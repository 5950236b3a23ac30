"""Sentences about choosing and saving a variant."""

from collections.abc import Sequence

from cli.present.text import Span, Text, hanging
from engine.changes import changes, full_title
from engine.games import GAMES, too_small
from engine.phrases import listed
from engine.variants.model import Variant
from p2p.store.variants import Named

MAX_NAMED = 6


def change_lines(variant: Variant) -> list[Text]:
    """A paragraph for each change. Only the program's own words can begin one."""
    return [hanging("- ", [Span(f"{it.heading}: ", "strong"), Span(it.text)]) for it in changes(variant)]


def variant_page(variant: Variant) -> list[Text]:
    by = f", by {variant.by}" if variant.by else ""
    lines = change_lines(variant)
    return [f"{full_title(variant)}{by}. {'What differs:' if lines else 'No rule differs.'}", *lines]


def gist(variant: Variant) -> str:
    """For choosing between variants."""
    best = f"Best for {variant.best_for_in_words} players. " if variant.best_for else ""
    names = [change.name for change in changes(variant)]
    shown = (
        names if len(names) <= MAX_NAMED else [*names[: MAX_NAMED - 1], f"{len(names) - MAX_NAMED + 1} more"]
    )
    return f"{best}What differs: {listed(shown) or 'nothing'}."


def suggested(known: Sequence[Named], now: Variant, players: int) -> Named | None:
    """The shipped variant that was made for a table of this size, unless the table has one already."""
    fitting = (it for it in known if it.shipped and it.variant.game == now.game and it.variant.suits(players))
    return None if now.rewritten else next(fitting, None)


def players_in_words(variant: Variant) -> str:
    """How many its deck is enough for, and how many its author meant it for."""
    game = GAMES[variant.game]
    fitting = [it for it in range(game.min_players, game.max_players + 1) if not too_small(variant, it)]
    best = f", best for {variant.best_for_in_words}" if variant.best_for else ""
    return f"{fitting[0]}{f' to {fitting[-1]}' * (len(fitting) > 1)}{best}"


def saved(name: str, variant: Variant) -> str:
    return f"Saved as {name}. Play it with: dealerless play {variant.game} --variant {name}"


def suggestion(advised: Named, players: int, how: str) -> str:
    return f"The variant {advised.variant.title} was made for a table of {players}. {how}"
