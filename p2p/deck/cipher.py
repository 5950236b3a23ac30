"""Cards under ElGamal: the card M under the key Y is (a, b) = (rG, M + rY)."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from engine.cards import ALL_CARDS, Card, Cards
from p2p.deck import group
from p2p.deck.group import BASE, Point, Scalar, add, mul, sub


class Cipher(NamedTuple):
    a: Point
    b: Point


Ciphers = tuple[Cipher, ...]


def card_point(card: Card) -> Point:
    return group.hashed_point("card", card)


@cache
def cards_by_point() -> dict[Point, Card]:
    return {card_point(card): card for card in ALL_CARDS}


def in_the_open(cards: Iterable[Card], key: Point) -> Ciphers:
    """Known cards under a key, with r = 1: everyone computes the same, and a shuffle hides them."""
    return tuple(Cipher(BASE, add(card_point(card), key)) for card in cards)


def remask(cipher: Cipher, key: Point, mask: Scalar) -> Cipher:
    return Cipher(add(cipher.a, mul(mask, BASE)), add(cipher.b, mul(mask, key)))


def decrypt(pile: Sequence[Cipher], secret: Scalar) -> Cards:
    by_point = cards_by_point()
    return tuple(group.each(lambda cipher: by_point[sub(cipher.b, mul(secret, cipher.a))], pile))


def points_of(pile: Iterable[Cipher]) -> tuple[Point, ...]:
    return tuple(point for cipher in pile for point in cipher)


def pile_of(points: Sequence[Point]) -> Ciphers:
    return tuple(map(Cipher, points[::2], points[1::2]))


def write_pile(pile: Iterable[Cipher]) -> bytes:
    return b"".join(points_of(pile))


def read_pile(value: object, size: int) -> Ciphers:
    return pile_of(group.read_points(value, 2 * size))
