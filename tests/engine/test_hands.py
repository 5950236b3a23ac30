from collections import Counter
from itertools import combinations, product
from random import Random

import pytest
import treys

from engine.cards import ALL_CARDS, BLACK_JOKER, NAMES, RED_JOKER, parse_cards, rank
from engine.dvorak.scoring import bank_strength, best_hand, completers
from engine.hands import HANDS, NO_HAND, hand_name, kind, strength


def value(bank, river="", twos=False):
    return bank_strength(parse_cards(bank), parse_cards(river), twos)


def test_all_hands_with_both_jokers_wild():
    counts = Counter(map(kind, map(strength, combinations(ALL_CARDS, 5))))
    assert {HANDS[hand]: count for hand, count in counts.items()} == {
        "five-of-a-kind": 78,
        "straight-flush": 624,
        "four-of-a-kind": 9_360,
        "full-house": 9_360,
        "flush": 11_388,
        "straight": 34_704,
        "three-of-a-kind": 232_968,
        "two-pair": 123_552,
        "pair": 1_437_936,
        "high-card": 1_302_540,
    }


def test_all_7462_classes_are_ordered_as_by_treys():
    judge, theirs = treys.Evaluator(), [treys.Card.new(name) for name in NAMES[:BLACK_JOKER]]
    flushes = combinations(range(0, BLACK_JOKER, 4), 5)
    ranks = (
        five for five in product(range(13), repeat=5) if five == tuple(sorted(five)) and five[0] != five[4]
    )
    others = ([4 * each + place % 4 for place, each in enumerate(five)] for five in ranks)
    pairs = {(judge.evaluate([theirs[c] for c in five], []), strength(five)) for five in (*flushes, *others)}
    ours = [mine for _, mine in sorted(pairs)]
    assert len(set(ours)) == len({their for their, _ in pairs}) == len(pairs) == 7462
    assert ours == sorted(ours, reverse=True)


def crowded(rng, size):
    """Cards from a part of the deck, so that good hands are common."""
    ranks = rng.choice([range(13), [12, 0, 1, 2, 3, 4], [0, 8, 9, 10, 11, 12], [0, 3, 7]])
    suits = rng.choice([range(4), range(2)]) if len(ranks) > 3 else range(4)
    return tuple(rng.sample([4 * r + s for r in ranks for s in suits] + [BLACK_JOKER, RED_JOKER], size))


def test_the_best_of_many_is_the_best_of_their_fives():
    rng = Random(1)
    for _ in range(600):
        cards, split, twos = crowded(rng, rng.randint(5, 10)), rng.randint(0, 5), rng.random() < 0.3
        bank, river = cards[:split], cards[split:]
        fives = [
            bank_strength(tuple(set(five) & set(bank)), tuple(set(five) & set(river)), twos)
            for five in combinations(cards, 5)
        ]
        assert best_hand(bank, river, twos).strength == max(fives)


def test_a_joker_is_the_best_card_that_it_could_be():
    rng = Random(2)
    for _ in range(500):
        four, twos = [card for card in crowded(rng, 6) if card < BLACK_JOKER][:4], rng.random() < 0.5
        if len({rank(card) for card in four}) > 1:
            best = max(strength([*four, card], twos=twos) for card in range(BLACK_JOKER) if card not in four)
            assert strength([*four, RED_JOKER], twos=twos) == best


def can_make_a_hand_of_five(five, river):
    """By trying every rank for each wild joker."""
    naturals = [card for card in five if card < BLACK_JOKER]
    if any(card in river for card in five if card >= BLACK_JOKER):
        return False
    if len({card % 4 for card in naturals}) == 1:
        return True
    for wild in product(range(13), repeat=5 - len(naturals)):
        ranks = sorted([*map(rank, naturals), *wild])
        if sorted(Counter(ranks).values()) in ([2, 3], [5]):
            return True
        if ranks in ([0, 1, 2, 3, 12], list(range(ranks[0], ranks[0] + 5))):
            return True
    return False


def test_four_score_finds_exactly_the_cards_that_complete_a_hand():
    rng = Random(3)
    for _ in range(80):
        cards, split = crowded(rng, rng.randint(3, 6)), rng.randint(2, 5)
        bank, river = cards[:split], cards[split:]
        for card in set(ALL_CARDS) - set(cards):
            expected = any(can_make_a_hand_of_five((*four, card), river) for four in combinations(cards, 4))
            assert (card in completers(bank, river)) == expected


@pytest.mark.parametrize(
    ("bank", "river", "hand"),
    [
        ("As 2d 3c 4h 5s", "", "straight"),
        ("Qs Kd Ac 2h 3s", "", "high-card"),
        ("As Ad Ac Ah BJ", "", "five-of-a-kind"),
        ("As Ks BJ", "Qs Js", "straight-flush"),
        ("As Ks Qs Js", "BJ", "high-card"),
        ("As Kd 9c", "BJ RJ", "high-card"),
    ],
)
def test_kinds(bank, river, hand):
    assert hand_name(value(bank, river)) == hand


def test_ties_and_kickers():
    assert value("As Ks 9s 5s 3s") == value("Ah Kh 9h 5h 3h")
    assert value("As 2d 3c 4h 5s") < value("6s 2d 3c 4h 5s")
    assert value("As Ks 9s 5s BJ") == value("Ah Kh Qh 9h 5h")
    assert value("9s 9d Ac Kh", "BJ") < value("9s 9d Ac Kh 2c")
    assert value("As Ks Qs BJ") == value("BJ RJ As", "Ks") == NO_HAND


def test_a_lone_pair_of_twos():
    lowest = value("2s 2d 3c", "BJ RJ", twos=True)
    assert hand_name(lowest) == "pair"
    assert lowest > value("As Ad Ac Ah BJ", twos=True)
    assert value("2s 2d Ac 4h 3s", twos=True) > value("2c 2h Kc Qh Js", twos=True) > lowest
    assert value("2s BJ Ac Kh 3s", twos=True) == value("2s 2d BJ Kh 3s", twos=True) > lowest
    assert value("2s 2d 2c 9h 9s", "Kd Qc", twos=True) == value("2s 2d Kd Qc 9h", twos=True)
    assert hand_name(value("2s 2d 9c 9h Ks", twos=True)) == "two-pair"
    assert hand_name(value("2s 2d 2c 9h Ks", twos=True)) == "three-of-a-kind"


@pytest.mark.parametrize("text", ["Th As", "10h, AS", "\ufeff th\tas\r\n", "10♥ A♠\ufe0f", "10hAs", "T♡;a♤"])
def test_spellings(text):
    assert parse_cards(text) == (NAMES.index("Th"), NAMES.index("As"))


@pytest.mark.parametrize(
    ("text", "reason"), [("1h", "'1h' is not a card"), ("bj black joker", "only one BJ")]
)
def test_misspellings(text, reason):
    with pytest.raises(ValueError, match=reason):
        parse_cards(text)
