"""The register of games.

A log names its game and rules version, and must be readable for ever. So rules that change get a new
version, and every older one stays registered beside it.

The terms of a game have one field for its rules, a tuple of strings. It holds the names of the house rules,
or, for a variant that is more than that, one string: the variant's canonical text.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache

from engine.game import AnyGame
from engine.variants.grammar import VariantError, quoted
from engine.variants.model import Variant


@cache
def _pokeruno() -> Sequence[AnyGame]:
    from engine.pokeruno.spec import Pokeruno

    return Pokeruno(1), Pokeruno(2), Pokeruno(3)


@cache
def _dvorak() -> Sequence[AnyGame]:
    from engine.dvorak.spec import Dvorak

    return Dvorak(1), Dvorak(2), Dvorak(3)


VERSIONS: dict[str, Callable[[], Sequence[AnyGame]]] = {"pokeruno": _pokeruno, "dvorak": _dvorak}
"""Each game's versions, oldest first. A game is imported when first needed, which keeps the launch quick."""


class _Newest(Mapping[str, AnyGame]):
    def __getitem__(self, name: str) -> AnyGame:
        return VERSIONS[name]()[-1]

    def __iter__(self) -> Iterator[str]:
        return iter(VERSIONS)

    def __len__(self) -> int:
        return len(VERSIONS)


GAMES: Mapping[str, AnyGame] = _Newest()
"""The newest version of each game, which offers all its house rules."""


def title_of(name: str) -> str:
    """A later release's game goes by its name."""
    return GAMES[name].title if name in GAMES else name


def spec_for(name: str, rules_version: int) -> AnyGame:
    """Raises KeyError if this program does not know those rules."""
    return {spec.rules_version: spec for spec in VERSIONS[name]()}[rules_version]


def rules_version_for(name: str, signed: Sequence[str]) -> int:
    """The oldest version that has all these rules, so that older programs can play where possible."""
    versions = VERSIONS[name]()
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
