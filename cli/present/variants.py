"""Sentences about choosing and saving a variant."""

from engine.games import GAMES, too_small
from engine.variants.model import Variant


def players_in_words(variant: Variant) -> str:
    """How many its deck is enough for, and how many its author meant it for."""
    game = GAMES[variant.game]
    fitting = [it for it in range(game.min_players, game.max_players + 1) if not too_small(variant, it)]
    best = f", best for {variant.best_for_in_words}" if variant.best_for else ""
    return f"{fitting[0]}{f' to {fitting[-1]}' * (len(fitting) > 1)}{best}"


def saved(name: str, variant: Variant) -> str:
    return f"Saved as {name}. Play it with: dealerless play {variant.game} --variant {name}"
