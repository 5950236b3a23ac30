import pytest

from p2p.deck import group
from p2p.deck.cipher import card_point
from p2p.deck.group import BASE, IDENTITY, ORDER, add, combine, mul, sub
from p2p.errors import ProtocolError
from tests.support.points import bad_points

P = mul(12345, BASE)


def test_arithmetic_covers_the_cases_that_libsodium_refuses():
    assert mul(0, P) == mul(ORDER, P) == mul(7, IDENTITY) == mul(0, BASE) == sub(P, P) == IDENTITY
    assert mul(-1, P) == sub(IDENTITY, P)
    assert mul(2**300 + 5, P) == mul((2**300 + 5) * 12345, BASE)
    assert add(P, IDENTITY) == P
    assert combine([], []) == IDENTITY


@pytest.mark.parametrize("count", [1, 2, 5, 6, 7, 54])
def test_a_combination_split_over_threads_is_the_plain_sum(count):
    points = [mul(i + 2, BASE) for i in range(count)]
    assert combine(range(count), points) == mul(sum(i * (i + 2) for i in range(count)), BASE)
    assert group.each(lambda i: i * i, range(count)) == [i * i for i in range(count)]


@pytest.mark.parametrize("kind", bad_points())
def test_a_bad_point_is_refused_however_it_is_read(kind):
    bad = bad_points(P)[kind]
    with pytest.raises(ProtocolError, match="point"):
        group.read_points(P + bad, 2)
    for scalar in (0, 1, 8):
        with pytest.raises(ProtocolError, match="point"):
            mul(scalar, group.read_factors(bad, 1)[0])


def test_scalars_must_be_reduced_and_counted():
    assert group.read_scalars(group.write_scalars([-1, 0]), 2) == (ORDER - 1, 0)
    with pytest.raises(ProtocolError, match="not reduced"):
        group.read_scalars(ORDER.to_bytes(32, "little"), 1)
    with pytest.raises(ProtocolError, match="64 bytes"):
        group.read_scalars(bytes(32), 2)


def test_cards_and_generators_are_distinct_members_of_the_group():
    points = [*map(card_point, range(54)), *(group.hashed_point("generator", i) for i in range(55)), BASE]
    assert len(set(map(group.check_point, points))) == 110
