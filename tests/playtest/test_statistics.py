"""The playtest's intervals and tests, on made-up games whose true figures are known."""

from math import comb
from random import Random

import pytest

from engine.figures import HOLDER_WINS, PLAYED, SEATS, UNFINISHED
from engine.games import read_variant
from engine.playtest.comparison import Comparison, Plan
from engine.playtest.estimates import Estimate, Sample
from engine.playtest.findings import findings, shown
from engine.variants.model import Variant


def sample_of(pairs):
    return sum((Sample.of(*pair) for pair in pairs), Sample())


def holders(rng):
    """One or both of two players hold a card. If both do, exactly one of them wins."""
    return (1, 2) if rng.random() < 0.25 else (rng.random() < 0.5, 1)


def streaks(rng):
    """A game's ten draws of a card are all played, or none is."""
    return 10 * (rng.random() < 0.2), 10


def turns(rng):
    return 1 + int(rng.expovariate(0.1)), 1


@pytest.mark.parametrize(
    ("game", "truth", "unit"), [(holders, 0.5, "share"), (streaks, 0.2, "share"), (turns, 10.508, "turns")]
)
def test_intervals_cover_the_truth_19_times_in_20_and_a_copy_differs_once(game, truth, unit):
    rng, covered, differing = Random(1), 0, 0
    for _ in range(400):
        sample = sample_of((game(rng), game(rng)) for _ in range(100))
        low, high = sample.estimate(0, unit).interval()
        covered += low < truth < high
        differing += abs(sample.standard_errors_apart()) > 1.96
    assert 368 <= covered <= 392 and 8 <= differing <= 32


@pytest.mark.parametrize("limit", [1 / 2, 1 / 4, 1 / 8, 0.1, 0.005])
@pytest.mark.parametrize("games", [20, 30, 60, 150, 400])
def test_few_games_pass_the_strict_test_no_more_often_than_it_claims(limit, games):
    """By the exact binomial chances, on each side. Beyond 3.5 standard errors lies 0.00023."""
    chances = {False: 0, True: 0}
    for wins in range(games + 1):
        share = wins / games
        if Estimate(share, share * (1 - share) / games, games, "share").differs_from(limit, 3.5):
            chances[share > limit] += comb(games, wins) * limit**wins * (1 - limit) ** (games - wins)
    assert 0 < max(chances.values()) < 0.0003


def test_luck_that_both_sides_share_cancels():
    lost, won = (0, 1), (1, 1)
    paired = [(won, won)] * 480 + [(lost, lost)] * 490 + [(won, lost)] * 30
    unpaired = [(won, won)] * 245 + [(lost, lost)] * 255 + [(won, lost)] * 265 + [(lost, won)] * 235
    apart = [sample_of(pairs).standard_errors_apart() for pairs in (paired, unpaired)]
    assert apart == pytest.approx([5.38, 1.34], abs=0.01)


def made_up(text):
    variant = read_variant(f"[variant]\ngame = dvorak\ntitle = Test\n{text}")
    return Comparison(Plan(variant, Variant("dvorak"), 2))


def shares(new, old, games=1000):
    return sample_of(((game < new * games, 1), (game >= (1 - old) * games, 1)) for game in range(games))


def test_54_new_cards_that_are_all_fair_are_seldom_accused():
    cards = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"] + ["red joker", "black joker"]
    comparison = made_up("".join(f"[{card}]\naction = Draw 1 card.\n" for card in cards))
    rng, accused, by_plain_intervals = Random(2), 0, 0
    for _ in range(20):
        for card in comparison.plan.cards():
            sample = sample_of(((rng.random() < 0.5, 1), (rng.random() < 0.5, 1)) for _ in range(100))
            comparison.samples[HOLDER_WINS.of(card)] = sample
        found = findings(comparison)
        accused += bool(found.own or found.differing)
        by_plain_intervals += any(row.new.interval()[0] > 0.5 for row in comparison.rows() if row.new)
    assert accused <= 1 and by_plain_intervals > 10


@pytest.mark.parametrize(
    ("figure", "sample", "own", "inherited"),
    [
        (SEATS[0], shares(0.6, 0.59), [], ["seat-edge"]),
        (SEATS[0], shares(0.58, 0.52), [], ["seat-edge"]),
        (SEATS[0], shares(0.75, 0.59), ["seat-edge"], []),
        (SEATS[0], shares(0.4, 0.59), ["seat-edge"], []),
        (SEATS[0], shares(0.5, 0.7), ["difference"], []),
        (SEATS[0], shares(1, 0, games=15), [], []),
        (UNFINISHED, shares(0.1, 0, games=10), ["unfinished"], []),
        (HOLDER_WINS.of("K"), shares(0.6, 0.6), [], ["too-strong"]),
        (HOLDER_WINS.of("Q"), shares(0.6, 0.6), ["too-strong"], []),
        (HOLDER_WINS.of("Q"), shares(0.53, 0.53, games=8000), [], []),
        (PLAYED.of("Q"), shares(0, 0.5), ["never-played"], []),
        (PLAYED.of("Q"), shares(0, 0, games=40), [], []),
    ],
)
def test_a_fault_must_be_proved_and_is_blamed_on_the_right_rules(figure, sample, own, inherited):
    comparison = made_up("[Q]\naction = Draw 1 card.")
    comparison.samples[figure] = sample
    found = findings(comparison)
    assert [[it.kind for it in group] for group in (found.own, found.inherited)] == [own, inherited]


def test_only_a_certainty_is_shown_as_one():
    values = 0, 0.0004, 0.004, 0.5, 0.996, 0.9996, 1
    assert [shown(it, "share") for it in values] == ["0%", "<0.1%", "0.4%", "50%", "99.6%", ">99.9%", "100%"]
