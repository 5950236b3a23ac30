"""The register of games.

A log names its game and rules version, and must be readable for ever. So rules that change get a new
version, and every older one stays registered beside it.

The terms of a game have one field for its rules, a tuple of strings. It holds the names of the house rules,
or, for a variant that is more than that, one string: the variant's canonical text.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from engine.dvorak.spec import Dvorak
from engine.game import AnyGame, GameSpec
from engine.pokeruno.spec import Pokeruno
from engine.variants.grammar import VariantError, quoted
from engine.variants.model import Variant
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


def rules_version_for(name: str, signed: Sequence[str]) -> int:
    """The oldest version that has all these rules, so that older programs can play where possible."""
    versions = (spec for spec in _VERSIONS.values() if spec.name == name)
    if holds_a_variant(signed):
        return next(spec.rules_version for spec in versions if spec.schema())
    return next(spec.rules_version for spec in versions if set(signed) <= set(spec.house_rules))


def holds_a_variant(signed: Sequence[object]) -> bool:
    """Whether the terms' field of rules has the shape of a variant, and not that of a list of house rules."""
    return len(signed) == 1 and isinstance(signed[0], str) and "\n" in signed[0]


def signed_form(variant: Variant) -> tuple[str, ...]:
    """A variant as the terms hold it."""
    schema = GAMES[variant.game].schema()
    if schema is None or not variant.rewritten:
        return tuple(sorted(set(variant.house_rules)))
    from engine.variants import file

    return (file.canonical(variant, schema),)


@lru_cache(maxsize=32)
def variant_of(name: str, signed: tuple[str, ...]) -> Variant:
    """The variant that some terms hold. Raises VariantError unless it is sound and in canonical form."""
    game = GAMES[name]
    if holds_a_variant(signed):
        variant = read_variant(signed[0], advise=False)
        if variant.game != name or signed_form(variant) != signed:
            raise VariantError("The variant is not in its canonical form.")
        return variant
    for rule in signed:
        if rule not in game.house_rules:
            raise VariantError(
                f"{game.title} has no house rule {quoted(str(rule))}. It has {', '.join(game.house_rules)}."
            )
    return Variant(name, tuple(sorted(set(signed))))


def read_variant(text: str, *, advise: bool = True) -> Variant:
    """The variant in the text of a file. Raises VariantError; without `advise`, quickly."""
    from engine.variants import file

    return file.read(text, GAMES, advise=advise)


def too_small(variant: Variant, players: int) -> str | None:
    """Why a variant's deck will not do for so many players, if it will not."""
    schema = GAMES[variant.game].schema()
    return schema.too_small(variant, players) if schema else None


register(Pokeruno(1), Pokeruno(2), Pokeruno(3), Dvorak(1), Dvorak(2), Dvorak(3))
