"""Stamps, and the score that follows from a match's results."""

import itertools
import json
import random
import shutil
from dataclasses import replace

import pytest

from cli.main import main
from p2p.audit.match import GameResult, Score, Stamp
from p2p.log.machine import Machine
from p2p.log.terms import NONCE_BYTES, Player, Terms
from tests.support.sitting import Sitting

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
    assert (score.rows, score.champion) == ((("Ann", 2), ("Bob", 1)), None)


def test_nobody_is_champion_while_missing_games_could_level_the_score():
    """A player who comes back sees the latest game before the logs of those that they missed."""
    games = [result(1, 0), result(2, 1), result(3, 0, 1), result(4, 1)]
    for size in range(len(games)):
        assert {Score.of(some).champion for some in itertools.combinations(games, size)} <= {None, "Bob"}
    assert Score.of([result(1, 0), result(3, 0)]).champion == "Ann"


def test_a_disputed_game_does_not_count_and_is_not_missing_but_no_dispute_undoes_a_final_result():
    disputed = result(1, 0, final=False, disputed=True)
    score = Score.of([result(1, 0, final=False), disputed, result(2, 1)])
    assert (score.games, score.rows, score.missing) == (1, (("Bob", 1), ("Ann", 0)), ())
    assert Score.of([result(1, 0), disputed]).rows == (("Ann", 1), ("Bob", 0))


@pytest.mark.parametrize("rival", [result(2, 1), result(2, 0)._replace(game_id=b"another game")])
def test_rival_results_split_a_match_and_nothing_is_added_up_from_there_on(rival):
    score = Score.of([result(1, 0), result(2, 0), rival, result(3, 0)])
    assert (score.split, score.rows, score.champion) == ((2,), (("Ann", 1), ("Bob", 0)), None)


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


def logs_of_a_match(folder, numbers, *, first_to=2, bots=()):
    """East wins each game, since North resigns it."""
    for seed, number in enumerate(numbers):
        table = Sitting(seed=seed)
        players = tuple(
            player._replace(
                nonce=Stamp(EVENING, 1, number, first_to).nonce() if number else player.nonce,
                bot=seat == 0 and number in bots,
            )
            for seat, player in enumerate(table.terms.players)
        )
        table.terms = replace(table.terms, players=players)
        table.machine = Machine(table.terms)
        (folder / f"{seed}.log").write_bytes(table.until("shuffle").resign(0).drop().finish().log())
    return str(folder)


@pytest.mark.parametrize(
    ("numbers", "bots", "expected"),
    [
        (
            (2, 1),
            (),
            "East won the match, first to 2: East 2, North 0. Game 1, of North and East: East wins.",
        ),
        ((1, 4), (), "East 2, North 0. Games 2 and 3 are missing."),
        ((1, 2), (2,), "Game 2, of North and East: East wins. WARNING: it rests on the word of East alone."),
        ((1, 1), (), "no game counts. The match is SPLIT: game 1 has rival results"),
        ((0, 0), (), "After 2 games, with no goal: East 2, North 0."),
    ],
)
def test_verify_totals_a_match(tmp_path, capsys, numbers, bots, expected):
    assert main(["verify", logs_of_a_match(tmp_path, numbers, bots=bots)]) == 0
    assert expected in " ".join(capsys.readouterr().out.split())


def test_verify_counts_a_game_once_and_a_spoilt_log_not_at_all(tmp_path, capsys):
    logs_of_a_match(tmp_path, (1, 2, 3), first_to=3)
    shutil.copy(tmp_path / "0.log", tmp_path / "copy.log")
    spoilt = bytearray((tmp_path / "1.log").read_bytes())
    spoilt[-5] ^= 1
    (tmp_path / "1.log").write_bytes(spoilt)
    assert main(["verify", str(tmp_path), "--json"]) == 1
    first, second, third, copy = (json.loads(line)["match"] for line in capsys.readouterr().out.splitlines())
    assert second is None and first == copy == third | {"number": 1}
    assert third == {
        "minority": [],
        "evening": EVENING.hex(),
        "serial": 1,
        "number": 3,
        "first_to": 3,
        "games": 2,
        "score": {"East": 2, "North": 0},
        "champion": None,
        "provisional": 0,
        "missing": [2],
        "split": [],
    }
    main(["verify", str(tmp_path)])
    out = capsys.readouterr().out
    assert "Game 2 is missing" in out and "may change this score" in out and "is not over" not in out
