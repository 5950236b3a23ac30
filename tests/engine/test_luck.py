from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb
from random import Random
from statistics import fmean

import pytest

from engine.cards import ALL_CARDS, HIDDEN, parse_cards, without
from engine.distribution import FLOOR, Distribution, of_sum
from engine.games import GAMES
from engine.luck import DealtHand, Luck
from tests.support.deals import Slipping, deals, has_joker, hiding

BOARD = parse_cards("2c 5d 9h Js Kc")


def finding(luck, measure, player="North"):
    return next(it for it in luck.findings if (it.player, it.measure.name) == (player, measure))


def opening(game, hand, face_up=()):
    return DealtHand(game, "North", hand, face_up, False, None)


@pytest.mark.parametrize(("game", "face_up"), [("pokeruno", BOARD), ("dvorak", ())])
def test_each_distribution_is_that_of_all_possible_hands(game, face_up):
    hands = [Luck.of([opening(game, hand, face_up)]) for hand in combinations(without(ALL_CARDS, face_up), 2)]
    for same in zip(*(luck.findings for luck in hands), strict=True):
        counts, chance = Counter(it.observed for it in same), same[0].chance
        expected = [counts[value] / len(hands) for value in range(min(counts), max(counts) + 1)]
        assert (chance.low, chance.chances) == (min(counts), pytest.approx(expected))


def test_a_hand_worked_out_on_paper():
    luck = Luck.of([opening("pokeruno", parse_cards("BJ RJ 2d 2h 7s 7d Kh"), BOARD)])
    jokers, strong, worth = luck.findings
    assert (jokers.observed, strong.observed, worth.observed) == (2, 3, 20 + 3 + 2)
    assert jokers.chance.mean == pytest.approx(7 * 2 / 49)
    assert strong.chance.mean == pytest.approx(7 * 15 / 49)
    assert jokers.p == pytest.approx(2 * (7 * 6) / (49 * 48))
    assert luck.alarm_at(jokers) is None


def test_a_long_sum_matches_the_binomial_distribution_far_into_its_tail():
    total = of_sum([Distribution(0, (0.75, 0.25))] * 600)
    for least in (150, 180, 220):
        exact = Fraction(sum(comb(600, k) * 3 ** (600 - k) for k in range(least, 601)), 4**600)
        assert total.at_least(least) == pytest.approx(float(exact), rel=1e-6)
    assert total.at_least(400) < FLOOR


@pytest.mark.parametrize("game", GAMES)
def test_honest_dealing_is_suspected_in_at_most_one_run_of_twenty(game):
    rng = Random(game)
    runs = [Luck.of(deals(game, 2 + run % 3, 15, rng)) for run in range(80)]
    assert sum(bool(luck.suspicious) for luck in runs) <= len(runs) / 20
    findings = [it for luck in runs for it in luck.findings]
    assert 0.01 < fmean(it.p < 0.05 for it in findings) < 0.05
    for name in {it.measure.name for it in findings}:
        same = [it for it in findings if it.measure.name == name]
        assert sum(it.observed for it in same) == pytest.approx(sum(it.chance.mean for it in same), rel=0.08)


@pytest.mark.parametrize("game", GAMES)
def test_a_dealer_who_slips_a_joker_in_a_third_of_100_games_is_caught(game):
    for seed in range(4):
        luck = Luck.of(deals(game, 2, 100, Random(seed), Slipping))
        jokers = finding(luck, "opening-jokers")
        assert jokers in luck.suspicious
        alarm = luck.alarm_at(jokers)
        assert jokers.p_regardless_of(alarm) <= luck.threshold < jokers.p_regardless_of(alarm - 1)


@pytest.mark.parametrize("secret", [has_joker, lambda hand: not has_joker(hand)])
def test_opening_only_when_it_suits_cannot_make_an_honest_dealer_suspicious(secret):
    dealt = deals("pokeruno", 2, 100, Random(1))
    luck = Luck.of(hiding(dealt, secret))
    assert not luck.suspicious
    assert finding(luck, "opening-jokers") in luck.inconclusive
    for hidden, whole in zip(luck.findings, Luck.of(dealt).findings, strict=True):
        assert hidden.p_regardless >= whole.p - 1e-9


def test_a_few_secret_hands_do_not_save_a_crook():
    luck = Luck.of(hiding(deals("dvorak", 2, 100, Random(1), Slipping), lambda hand: sum(hand) % 10 == 0))
    assert finding(luck, "opening-jokers").unknown
    assert finding(luck, "opening-jokers") in luck.suspicious


def test_going_first_counts_where_the_coin_chose_even_if_nobody_opened():
    always = [DealtHand("dvorak", "North", (HIDDEN,) * 5, (), True, among) for among in (2, 4, 8, 8, None)]
    first = finding(Luck.of(always), "going-first")
    assert (first.observed, first.chance.mean, first.p) == (4, 1, 2 / 512)
    assert Luck.of(always).suspicious == [first]
