"""The games, by name. Each is a package with `game`, `words`, `bots` and `rules.md` in it."""

from collections.abc import Mapping

from engine.dvorak.game import Dvorak
from engine.game import AnyGame
from engine.pokeruno.game import Pokeruno

GAMES: Mapping[str, AnyGame] = {"pokeruno": Pokeruno(), "dvorak": Dvorak()}
