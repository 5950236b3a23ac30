"""The games, by name. Each is a package with a `game`, a `rules.md`, and the parts named in parts.py."""

from collections.abc import Mapping

from engine.dvorak.game import Dvorak
from engine.game import AnyGame
from engine.pokeruno.game import Pokeruno

GAMES: Mapping[str, AnyGame] = {"pokeruno": Pokeruno(), "dvorak": Dvorak()}
