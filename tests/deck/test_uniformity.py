"""Card-by-position counts of the real permutation source, against chi-squared."""

import pytest

from p2p.deck import shuffle
from p2p.deck.cipher import in_the_open
from p2p.deck.group import BASE
from p2p.deck.transcript import Context
from tests.support.sitting import fixed

CARDS, DEALS = 54, 1080
PILE = in_the_open(range(CARDS), BASE)
FIXED_ORDER = [(5 * place + 3) % CARDS for place in range(CARDS)]


def deviations(orders):
    """How many standard deviations the statistic lies from its mean."""
    counts = [[0] * CARDS for _ in range(CARDS)]
    for order in orders:
        for place, card in enumerate(order):
            counts[card][place] += 1
    expected = len(orders) / CARDS
    statistic = sum((count - expected) ** 2 / expected for row in counts for count in row)
    # Whole permutations fix every row and column sum, which scales the statistic by n / (n - 1).
    freedom = (CARDS - 1) ** 2
    return (statistic * (CARDS - 1) / CARDS - freedom) / (2 * freedom) ** 0.5


def deal(number, honest):
    deck = list(range(CARDS))
    for seat in range(3):
        at = Context(fixed("game", number), 0, 3 + seat, bytes(32), seat)
        psi = (
            shuffle.witness(at, fixed("seed", number, seat), BASE, PILE).psi
            if seat in honest
            else FIXED_ORDER
        )
        deck = [deck[place] for place in psi]
    return deck


@pytest.mark.parametrize("honest", [{0, 1, 2}, {0}, {1}, {2}], ids=str)
def test_one_honest_shuffler_makes_every_place_equally_likely(honest):
    assert abs(deviations([deal(number, honest) for number in range(DEALS)])) < 4


def test_the_statistic_notices_a_shuffle_that_is_skipped_one_time_in_fifty():
    assert deviations([deal(number, {0} if number % 50 else ()) for number in range(DEALS)]) > 4
