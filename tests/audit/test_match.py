"""Stamps, and the score that follows from a match's results."""

import itertools
import random

import pytest

from p2p.audit.match import GameResult, Score, Stamp
from p2p.log.terms import NONCE_BYTES, Player, Terms

EVENING = b"sunday"
ANN, BOB, CAT = (Player(name.encode() * 8, name, b"", False) for name in ("Ann", "Bob", "Cat"))


def result(number, *winners, players=(ANN, BOB), first_to=2, final=True, disputed=False):
    stamp = Stamp(EVENING, 1, number, first_to)
    return GameResult(b"game %d" % number, stamp, players, winners, final, disputed)


def terms_with(*nonces):
    players = tuple(Player(bytes([seat]) * 32, "Ann", nonce, False) for seat, nonce in enumerate(nonces))
    return Terms("pokeruno", 1, (), None, players, bytes(16), 0)


@pytest.mark.parametrize("stamp", [Stamp(EVENING, 0, 1, None), Stamp(EVENING, 65535, 65535, 255)])
def test_a_stamp_is_read_back_from_nonces_that_differ(stamp):
    one, other = stamp.nonce(), stamp.nonce()
    assert one != other and len(one) == NONCE_BYTES
    assert Stamp.read(one) == Stamp.read(other) == stamp


def test_a_random_or_altered_nonce_is_no_stamp():
    rng, nonce = random.Random(1), Stamp(EVENING, 1, 2, 3).nonce()
    altered = [nonce[:at] + bytes([nonce[at] ^ 1]) + nonce[at + 1 :] for at in range(NONCE_BYTES)]
    others = [b"", nonce[:-1], nonce + b"x", Stamp(EVENING, 1, 0, 3).nonce()]
    assert not any(map(Stamp.read, [*altered, *others, *(rng.randbytes(NONCE_BYTES) for _ in range(1000))]))


def test_a_game_has_the_stamp_that_most_seats_signed():
    one, other, none = Stamp(EVENING, 1, 1, 3), Stamp(EVENING, 1, 2, 3), bytes(NONCE_BYTES)
    assert Stamp.of(terms_with(none, none)) is None
    assert Stamp.of(terms_with(none, none, other.nonce())) == other
    assert Stamp.of(terms_with(none, other.nonce(), one.nonce())) == other
    assert Stamp.of(terms_with(one.nonce(), other.nonce(), other.nonce())) == other


def test_a_result_has_names_that_can_be_told_apart():
    made = GameResult.of(terms_with(b"", b""), [1], True, False)
    assert [player.name for player in made.players] == ["Ann", "Ann 2"] and made.winners == (1,)


def test_order_and_repeats_make_no_difference():
    results = [result(1, 1, final=False), result(1, 0), result(2, 1, final=False), result(4, 0), result(4, 0)]
    scores = [Score.of(order) for order in itertools.permutations(results)]
    score = scores[0]
    assert all(other == score for other in scores)
    assert (score.games, score.provisional, score.missing) == (3, 1, (3,))
    assert (score.rows, score.champion) == ((("Ann", 2), ("Bob", 1)), "Ann")


@pytest.mark.parametrize("rival", [result(1, 0, final=False, disputed=True), result(1, 1)])
def test_a_disputed_game_does_not_count_and_is_not_missing(rival):
    score = Score.of([result(1, 0), rival, result(2, 1)])
    assert (score.games, score.rows, score.missing) == (1, (("Bob", 1), ("Ann", 0)), ())


def test_level_leaders_play_a_decider():
    level = [result(1, 0), result(2, 1), result(3, 0, 1)]
    assert Score.of(level).champion is None
    assert Score.of([*level, result(4, 1)]).champion == "Bob"


def test_without_a_goal_or_a_game_there_is_no_champion():
    assert Score.of([result(1, 0, first_to=None)]).champion is None
    assert (Score.of([]).champion, Score.of([]).games, Score.of([]).missing) == (None, 0, ())


def test_people_are_known_by_key_and_bots_by_name():
    bot, other_ann = Player(b"one", "Hal", b"", True), CAT._replace(name="Ann")
    score = Score.of(
        [
            result(1, 0, 1, players=(BOB, bot)),
            result(2, 0, 1, players=(BOB._replace(name="Rob"), bot._replace(key=b"two"))),
            result(3, 0, players=(ANN, bot)),
            result(4, 1, players=(other_ann, bot)),
        ]
    )
    assert score.rows == (("Hal", 3), ("Rob", 2), ("Ann", 1), ("Ann 2", 0))
    assert score.wins(b"three", "Hal", True) == 3 and score.wins(BOB.key, "Bobby", False) == 2
    assert score.wins(CAT.key, "Ann", False) == score.wins(b"one", "Hal", False) == 0
