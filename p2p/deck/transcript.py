"""Where every challenge and every secret value comes from."""

from dataclasses import dataclass, field
from typing import NamedTuple

from p2p.deck.group import Scalar, to_scalar
from p2p.hashing import derive, digest, wide_digest

SEED_BYTES = 32


class Context(NamedTuple):
    """A seat at a position in a game's log. A proof holds in one context only."""

    game: bytes
    drops: int
    step: int
    previous: bytes
    seat: int


@dataclass(frozen=True, slots=True)
class Prover:
    at: Context
    seed: bytes = field(repr=False)
    secret: Scalar = field(repr=False)
    """The seat's share of the deck's key, which is also the key of its hand."""


def transcript(label: str, at: Context, *statement: object) -> bytes:
    return digest(label, at, *statement)


def challenges(label: str, about: bytes, count: int, *messages: object) -> list[Scalar]:
    root = digest(label, about, *messages)
    return [to_scalar(wide_digest("expand", root, index)) for index in range(count)]


def secret_scalars(seed: bytes, label: str, about: bytes, count: int) -> list[Scalar]:
    """Secrets derived from a transcript, so a restart repeats them. Another transcript's are unrelated."""
    return [to_scalar(derive(seed, label, about, index)) for index in range(count)]


def permutation(seed: bytes, about: bytes, count: int) -> list[int]:
    """Sorting by independent 512-bit keys favours no order."""
    return sorted(range(count), key=lambda index: derive(seed, "order", about, index))
