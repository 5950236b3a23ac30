"""The four rules that decide what counts in an evening."""

import itertools
import json
from dataclasses import replace

import pytest

from p2p.audit.ledger import Excuse, Held, Ledger
from p2p.audit.match import GameResult, Stamp
from p2p.log.terms import Player

ORIGIN = b"sunday" + bytes(10)


def game(number, people, winner=0, *, match=0, final=True, gone=()):
    """Each letter is a person's key and name. A digit is a bot's."""
    players = tuple(Player(name.encode(), name, b"", name.isdigit()) for name in people)
    stamp = Stamp(ORIGIN[:6], match, number, 3)
    game_id = f"{match}{number}{people}".encode().ljust(32)
    return GameResult(game_id, stamp, players, (winner,), final, False, gone)


def keys(people):
    return {name.encode() for name in people}


def accounts(**counted):
    return {name.encode(): list(map(Held.of, results)) for name, results in counted.items()}


def subsets(people):
    return [set(some) for size in range(len(people) + 1) for some in itertools.combinations(people, size)]


def test_a_final_result_stands_and_a_provisional_one_gives_way():
    final = game(1, "AB")
    ledger = Ledger.of(ORIGIN, [game(1, "AB", 1, final=False), final])
    for rival in (game(1, "AB", 1), final._replace(final=False, disputed=True), game(1, "BZ")):
        assert ledger.has_rival(rival) and not ledger.accepts(rival, accounts(B=[rival]), invited=True)
        assert list(ledger.with_result(rival).results.values()) == [final]
    assert not ledger.has_rival(final._replace(final=False))


@pytest.mark.parametrize(
    ("last", "signers", "allowed"),
    [
        (game(1, "ABCD"), "AB", False),
        (game(1, "ABCD"), "ABXYZ", False),
        (game(1, "ABCD"), "ABC", True),
        (game(1, "ABCD", gone=((3, "silent"),)), "AB", True),
        (game(1, "A1B", gone=((2, "silent"),)), "A", False),
        (game(1, "A1B", gone=((2, "resigned"),)), "A", False),
        (game(1, "A1B", gone=((2, "resigned"),))._replace(stamp=Stamp(ORIGIN[:6], 0, 1, None)), "A", True),
        (game(1, "ABCD", gone=((2, "resigned"), (3, "resigned"))), "AB", True),
        (game(1, "A1", 1, gone=((0, "resigned"),)), "A", True),
    ],
)
def test_the_next_game_needs_most_of_the_people_who_stayed(last, signers, allowed):
    assert Ledger.of(ORIGIN, [last]).allows(last, keys(signers)) == allowed


def test_at_exactly_half_the_rest_of_the_match_decide_unless_a_game_is_missing():
    first, second, third = game(1, "ABC"), game(2, "AB"), game(3, "AB")
    whole, holed = Ledger.of(ORIGIN, [first, second, third]), Ledger.of(ORIGIN, [first, third])
    assert [whole.allows(third, keys(it)) for it in ("BC", "A", "AZ", "C")] == [True, False, False, False]
    assert not holed.allows(third, keys("BC"))


def test_two_groups_never_both_go_on_whichever_goodbyes_each_has_heard():
    last = game(1, "ABCDE")
    ledger = Ledger.of(ORIGIN, [last])

    def may_go_on(group, excused):
        views = (heard | (excused & group) for heard in subsets(excused - group))
        return any(
            replace(ledger, excuses=[Excuse(key, last.game_id) for key in view]).allows(last, group)
            for view in views
        )

    for excused in subsets(last.people):
        able = [group for group in subsets(last.people) if may_go_on(group, excused)]
        assert last.people in able
        assert all(one & other for one, other in itertools.combinations(able, 2))


def test_a_missed_game_counts_on_the_word_of_most_who_are_present():
    first, second, fork = game(1, "ABC"), game(2, "AB"), game(2, "AB", 1)
    ledger = Ledger.of(ORIGIN, [first])
    assert ledger.accepts(second, accounts(A=[first, second], C=[first]), invited=False)
    assert not ledger.accepts(second, accounts(A=[first], C=[first]), invited=True)
    differing = accounts(A=[first, second], B=[first, fork], C=[first], Z=[first, fork])
    assert not any(ledger.accepts(result, differing, invited=True) for result in (second, fork))


def test_a_missed_game_must_have_been_played_by_most_of_the_match():
    first, forged = game(1, "ABC"), game(2, "CZ")
    ledger, said = Ledger.of(ORIGIN, [first]), accounts(B=[first], C=[first, forged], Z=[first, forged])
    assert not ledger.accepts(forged, said, invited=True)
    assert not ledger.accepts(forged, accounts(C=[first, forged]), invited=True)
    for key in keys("AB"):
        ledger = ledger.with_excuse(Excuse(key, first.game_id))
    assert ledger.accepts(forged, said, invited=True)


def test_spare_seats_have_no_say_in_a_provisional_first_result():
    false = game(1, "AB")
    true = false._replace(winners=(1,), final=False)
    said = accounts(A=[false], B=[true], Y=[false], Z=[false])
    assert not Ledger.of(ORIGIN, [true]).accepts(false, said, invited=True)


def test_an_excuse_that_comes_after_a_game_does_not_undo_it():
    first, second = game(1, "ABC"), game(2, "AC")
    ledger = Ledger.of(ORIGIN, [first])
    for key in keys("AC"):
        ledger = ledger.with_excuse(Excuse(key, first.game_id))
    assert ledger.accepts(second, accounts(A=[first, second]), invited=True)


def test_a_strangers_match_counts_only_at_a_table_whose_opener_counts_it():
    first, other = game(1, "AB"), game(1, "XY", match=9)
    ledger, said = Ledger.of(ORIGIN, [first]), accounts(A=[first], X=[other])
    assert [ledger.accepts(other, said, invited=invited) for invited in (False, True)] == [False, True]


def test_the_one_person_whom_a_match_still_needs_brings_no_other_match_unasked():
    first, alone, together = game(1, "ABC"), game(1, "BZ", match=9), game(1, "AB", match=9)
    ledger = Ledger.of(ORIGIN, [first])
    for key in keys("AC"):
        ledger = ledger.with_excuse(Excuse(key, first.game_id))
    for other in (alone, together):
        assert ledger.accepts(other, accounts(B=[first, other]), invited=False) == (other is together)


def test_spare_seats_bring_no_match_to_someone_whose_own_has_no_result_yet():
    first, other = game(1, "ABC"), game(1, "BZ", match=9)
    ledger = replace(Ledger.of(ORIGIN, [first]), match=1)
    assert not ledger.accepts(other, accounts(B=[first, other], Z=[other], C=[first]), invited=False)


def test_no_game_follows_a_champion():
    games = [game(number, "AB") for number in (1, 2, 3, 4)]
    ledger = Ledger.of(ORIGIN, games[:3])
    assert ledger.next_stamp(0, 3) is None and ledger.next_stamp(1, 3).number == 1
    assert not ledger.accepts(games[3], accounts(B=games), invited=True)


def test_a_ledger_is_stored_as_plain_values_and_nonsense_is_refused():
    first = game(1, "AB1", gone=((1, "silent"),))
    ledger = Ledger.of(ORIGIN, [first, game(1, "AB", match=4)]).with_excuse(Excuse(b"A", first.game_id))
    ledger = replace(ledger, begun=first.stamp)
    plain = json.loads(json.dumps(ledger.plain()))
    assert Ledger.from_plain(plain) == ledger
    result = plain["results"][0]
    for junk in (5.5, [[7]], "x"):
        spoilt = [plain | {name: junk} for name in plain]
        spoilt += [
            plain | {"results": [result | {name: junk}]} for name in result.keys() - {"final", "disputed"}
        ]
        for values in (junk, *spoilt):
            with pytest.raises(ValueError):
                Ledger.from_plain(values)
