"""The parts of a game's package that are loaded only when wanted: words, bots, judge and tally."""

from importlib import import_module
from typing import Any

from engine.game import AnyGame


def part(game: AnyGame, name: str) -> Any:
    return import_module(f"engine.{game.name}.{name}")
