"""A stand-in for the curve, hundreds of times faster and with no secrecy: the integers modulo its order.

Every proof is still made and checked. It is for tests that need many games and are not about the curve.
"""

from contextlib import contextmanager
from unittest import mock

from p2p import workers
from p2p.deck import cipher, group, shuffle


def _value(point):
    return int.from_bytes(point, "little") - 1


def _point(value):
    return (value % group.ORDER + 1).to_bytes(32, "little")


class _Sodium:
    @staticmethod
    def crypto_core_ed25519_add(p, q):
        return _point(_value(p) + _value(q))

    @staticmethod
    def crypto_core_ed25519_sub(p, q):
        return _point(_value(p) - _value(q))

    @staticmethod
    def crypto_scalarmult_ed25519_noclamp(scalar, point):
        return _point(int.from_bytes(scalar, "little") * _value(point))

    @staticmethod
    def crypto_scalarmult_ed25519_base_noclamp(scalar):
        return _point(int.from_bytes(scalar, "little") * _value(group.BASE))

    @staticmethod
    def crypto_core_ed25519_is_valid_point(point):
        return point != group.IDENTITY


def _forget_points():
    for cached in (group.hashed_point, cipher.cards_by_point, shuffle._generator_sum):
        cached.cache_clear()


@contextmanager
def toy_group():
    _forget_points()
    try:
        with mock.patch.object(group, "sodium", _Sodium), mock.patch.object(workers, "CORES", 1):
            yield
    finally:
        _forget_points()
