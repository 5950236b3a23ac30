"""The prime-order subgroup of edwards25519, written additively. All use of libsodium is here.

libsodium's multiplication refuses a zero scalar, the identity, and any point that is not a canonical member
of the subgroup. Its addition takes any point of the curve. It releases the GIL, so threads help.
"""

import itertools
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, reduce
from typing import TypeVar

from nacl import bindings as sodium
from nacl.exceptions import CryptoError

from p2p import wire, workers
from p2p.errors import ProtocolError
from p2p.hashing import digest

Point = bytes
Scalar = int

SIZE = 32
ORDER = 2**252 + 27742317777372353535851937790883648493
IDENTITY: Point = (1).to_bytes(SIZE, "little")
BASE: Point = b"\x58" + b"\x66" * 31

_NOT_A_MEMBER = "a point is the identity, is outside the group, or is not canonically encoded"
_MAX_THREADS = 4
_MIN_ITEMS_PER_THREAD = 3
_pool = ThreadPoolExecutor(_MAX_THREADS - 1, thread_name_prefix="group")

A = TypeVar("A")
B = TypeVar("B")


def add(p: Point, q: Point) -> Point:
    return sodium.crypto_core_ed25519_add(p, q)


def sub(p: Point, q: Point) -> Point:
    return sodium.crypto_core_ed25519_sub(p, q)


def total(points: Iterable[Point]) -> Point:
    rest = iter(points)
    return reduce(add, rest, next(rest, IDENTITY))


def mul(scalar: Scalar, point: Point) -> Point:
    """Raises ProtocolError unless the point is in the group."""
    scalar %= ORDER
    if point == IDENTITY:
        return IDENTITY
    if scalar == 0:
        check_point(point)
        return IDENTITY
    encoded = scalar.to_bytes(SIZE, "little")
    if point == BASE:
        return sodium.crypto_scalarmult_ed25519_base_noclamp(encoded)
    try:
        return sodium.crypto_scalarmult_ed25519_noclamp(encoded, point)
    except CryptoError as error:
        raise ProtocolError(_NOT_A_MEMBER) from error


def combine(scalars: Iterable[Scalar], points: Iterable[Point]) -> Point:
    """The sum of each point times its scalar."""
    terms = list(zip(scalars, points, strict=True))
    return total(_in_parts(lambda part: total(itertools.starmap(mul, part)), terms))


def each(work: Callable[[A], B], items: Sequence[A]) -> list[B]:
    """Map group arithmetic over items, on several cores. `work` must not itself use `each` or `combine`."""
    return [done for part in _in_parts(lambda part: [work(item) for item in part], items) for done in part]


def _in_parts(work: Callable[[Sequence[A]], B], items: Sequence[A]) -> list[B]:
    count = max(min(workers.cores(), _MAX_THREADS, len(items) // _MIN_ITEMS_PER_THREAD), 1)
    mine, *theirs = (items[len(items) * i // count : len(items) * (i + 1) // count] for i in range(count))
    futures = [_pool.submit(work, part) for part in theirs]
    return [work(mine), *(future.result() for future in futures)]


@cache
def hashed_point(label: str, index: int) -> Point:
    """A point whose logarithm nobody knows: the first hash that lies on the curve, times the cofactor."""
    for attempt in range(256):
        point = digest(label, index, attempt)
        try:
            for _ in range(3):
                point = add(point, point)
        except CryptoError:
            continue
        return point
    raise AssertionError("half of all hashes lie on the curve")


def to_scalar(wide: bytes) -> Scalar:
    return int.from_bytes(wide, "little") % ORDER


def check_point(point: bytes) -> Point:
    if not sodium.crypto_core_ed25519_is_valid_point(point):
        raise ProtocolError(_NOT_A_MEMBER)
    return point


def read_points(value: object, count: int) -> tuple[Point, ...]:
    return tuple(each(check_point, read_factors(value, count)))


def read_factors(value: object, count: int) -> tuple[Point, ...]:
    """Points whose first use must be in `mul` or `combine`, which finish the check that this begins.

    Checking them here as well would add an eighth to the cost of verifying a shuffle.
    """
    points = _split(value, count, "points")
    if IDENTITY in points:
        raise ProtocolError(_NOT_A_MEMBER)
    return points


def read_scalars(value: object, count: int) -> tuple[Scalar, ...]:
    scalars = tuple(int.from_bytes(part, "little") for part in _split(value, count, "scalars"))
    if any(scalar >= ORDER for scalar in scalars):
        raise ProtocolError("a scalar is not reduced")
    return scalars


def write_scalars(scalars: Iterable[Scalar]) -> bytes:
    return b"".join((scalar % ORDER).to_bytes(SIZE, "little") for scalar in scalars)


def _split(value: object, count: int, what: str) -> tuple[bytes, ...]:
    data = wire.blob(value, f"{count} {what}", count * SIZE)
    return tuple(data[start : start + SIZE] for start in range(0, len(data), SIZE))
