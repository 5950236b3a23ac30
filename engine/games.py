"""The register of games.

A log names its game and rules version, and must be readable for ever. So rules that change get a new
version, and every older one stays registered beside it.
"""

from collections.abc import Iterable
from typing import Any

from engine.dvorak.spec import Dvorak
from engine.game import AnyGame, GameSpec
from engine.pokeruno.spec import Pokeruno
from engine.view import View

GAMES: dict[str, AnyGame] = {}
"""The newest version of each game, which offers all its house rules."""
_VERSIONS: dict[tuple[str, int], AnyGame] = {}


def register(*specs: GameSpec[Any, View]) -> None:
    """Add games. The versions of one game must come oldest first."""
    for spec in specs:
        GAMES[spec.name] = _VERSIONS[spec.name, spec.rules_version] = spec


def spec_for(name: str, rules_version: int) -> AnyGame:
    """Raises KeyError if this program does not know those rules."""
    return _VERSIONS[name, rules_version]


def rules_version_for(name: str, house_rules: Iterable[str]) -> int:
    """The oldest version that has all these house rules, so that older programs can play where possible."""
    wanted = set(house_rules)
    versions = (spec for spec in _VERSIONS.values() if spec.name == name)
    return next(spec.rules_version for spec in versions if wanted <= set(spec.house_rules))


register(Pokeruno(1), Pokeruno(2), Dvorak(1), Dvorak(2))
