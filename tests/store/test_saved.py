"""What resumes and what counts, as the saved tables say."""

import json
import os
import shutil
import time
from dataclasses import replace

import pytest

from cli.main import main
from cli.present.matches import match_receipt
from p2p.audit.ledger import Ledger
from p2p.errors import UserError
from p2p.store import saved
from p2p.store.index import read_index
from p2p.store.mend import mended_index
from p2p.store.saved import latest_log
from p2p.store.standings import AllStandings
from tests.support import past
from tests.support.past import past_games
from tests.support.stored import ORIGIN, cut_to, saved_game, saved_table, sitting

pytestmark = pytest.mark.usefixtures("short_games")
needs_links = pytest.mark.skipif(os.name == "nt", reason="a link needs privileges")


def finished(number=1):
    return saved_game(sitting(number=number).finish())


def wins():
    return sum(row.wins for row in AllStandings.of(mended_index().games).all_time.rows)


def test_a_table_comes_back_as_it_was_saved():
    game = finished()
    extras = {"port": 4000, "addresses": ("10.0.0.2:4000",), "hosting": True, "roster": b"\x90", "clock": "7"}
    table = saved_table(game, order=game.order + 5, **extras)
    assert saved.to_resume(None) == saved.to_resume(game.log) == [replace(table, log=game.log)]
    assert saved.code_for(b"a successor", "Friday") == "apple-banjo" and saved.has_seat(table.table_id)
    assert saved.code_for(b"another table", "Monday") is None


@pytest.mark.parametrize("first_to", [None, 1, 3], ids=["no goal", "won", "another goal"])
def test_only_an_open_match_resumes_between_games(first_to):
    game = finished()
    if first_to == 1:
        game = replace(game, result=game.result._replace(stamp=game.stamp._replace(first_to=1)))
    saved_table(game, settings={"first_to": first_to})
    for log, said in ((None, "no unfinished game"), (game.log, "is over")):
        with pytest.raises(saved.NothingToResume, match=said):
            saved.to_resume(log)


def test_resume_takes_the_latest_unfinished_game_or_else_one_whose_end_is_still_untold():
    def stored(hour, **state):
        game = past.game(hour, table_id=bytes([hour]) * 16, **{"settled": False, **state})
        game.save()
        return game

    untold = stored(3, final=False)
    assert saved.to_resume(None)[0].game == untold
    stored(1, outcome="unfinished")
    later = stored(2, outcome="unfinished")
    assert [seat.game for seat in saved.to_resume(None)] == [later] == [read_index().to_resume.game]


def test_a_game_that_the_ledger_lacks_is_listed_but_neither_counted_nor_resumed(capsys):
    first, _, third = map(finished, (1, 2, 3))
    saved_table(first, third)
    assert wins() == len(first.winners + third.winners)
    assert saved.ledger_of(mended_index(), ORIGIN).results.keys() == {first.game_id, third.game_id}
    main(["games", "--json"])
    assert [json.loads(line)["counted"] for line in capsys.readouterr().out.splitlines()[:3]] == [
        True,
        False,
        True,
    ]
    main(["games"])
    out = capsys.readouterr().out
    assert "Not counted" in out and "1 game that the table did not count is left out" in out


def test_a_kill_between_a_result_and_its_ledger_loses_nothing():
    saved_table(first := finished())
    second = finished(2)
    assert saved.ledger_of(mended_index(), ORIGIN).results.keys() == {first.game_id, second.game_id}


def test_two_seats_on_the_two_sides_of_a_split_are_not_added_up(capsys):
    common, rivals = past.game(0, "Ann", number=1), [past.game(hour, "Bob", number=2) for hour in (1, 2)]
    rivals[1] = replace(rivals[1], key=common.result.players[1].key)
    for game in (common, *rivals):
        game.save()
    for rival in rivals:
        saved_table(rival, ledger=Ledger.of(rival.table_id, [common.result, rival.result]))
    main(["games"])
    out = capsys.readouterr().out
    assert wins() == 1 and "SPLIT: game 2" in out and "2 games of a split match are left out" in out


def test_the_latest_does_not_depend_on_the_clock(monkeypatch):
    now = time.time()
    saved_game(sitting(number=1).until("move"))
    for number in (2, 3):
        monkeypatch.setattr(time, "time", lambda: now - number * 3600)  # noqa: B023
        game = saved_game(sitting(number=number).until("move"))
        assert latest_log() == game.log and saved.to_resume(None)[0].game == game
    assert [game.stamp.number for game in AllStandings.of(past_games()).night.games] == [3, 2, 1]


@pytest.mark.parametrize(
    "copy", ["{0}.sync-conflict-20260101-120000-ABCDEFG{1}", "._{0}{1}", "{0} (1){1}", "{0}{1}.bak", "z{1}"]
)
def test_files_that_the_game_did_not_write_are_passed_over(home, tmp_path, copy):
    table = sitting().until("move")
    saved_table(saved_game(table))
    earlier = shutil.move(home, tmp_path / "earlier")
    saved_table(saved_game(table.finish()), settings={})
    before = mended_index()
    for old in (path for folder in ("seats", "evenings", "games") for path in earlier.glob(f"{folder}/*")):
        content = b"\0\5\26\7Mac OS X" if copy.startswith("._") else old.read_bytes()
        (home / old.parent.name / copy.format(old.stem, old.suffix)).write_bytes(content)
    assert mended_index() == before and not before.to_resume
    assert [main(["games"]), main(["verify", str(home / "games")])] == [0, 0]


@pytest.mark.parametrize("share", [0, 0.3, 0.9])
def test_a_table_that_is_cut_short_is_made_again_from_its_games(share):
    table = saved_table(finished())
    cut_to(share)(table.path)
    [seat] = saved.to_resume(None)
    assert (seat.ledger, seat.first_to, seat.code) == (table.ledger, 2, table.code if share else None)
    assert table.path.with_suffix(".unreadable").exists() and not mended_index().problems


def test_a_damaged_table_that_has_no_games_is_reported():
    table = saved_table(game := finished())
    game.forget()
    cut_to(0.5)(table.path)
    with pytest.raises(UserError, match="is damaged, and cannot be made again"):
        saved.to_resume(None)


@pytest.mark.parametrize("odd", [{}, [[]], None, -1, "x", 1e400, True])
def test_no_odd_value_in_any_field_is_a_crash_or_hides_the_match(odd):
    table = saved_table(game := finished())
    whole = {path: path.read_text() for path in (table.path, game.path)}
    for path, text in whole.items():
        for name in json.loads(text):
            path.write_text(json.dumps({**json.loads(text), name: odd}))
            index = read_index()
            assert path in index.problems or (index.next_order and index.games and index.tables), name
        path.write_text(text)


@needs_links
@pytest.mark.parametrize("link", [".", "seats", "seen", "evenings", "games"])
@pytest.mark.parametrize("command", ["games", "resume", "verify"])
def test_a_drive_that_is_unplugged_is_not_taken_for_an_empty_one(home, tmp_path, capsys, link, command):
    (home / link).parent.mkdir(exist_ok=True)
    (home / link).symlink_to(tmp_path / "stick")
    assert main([command, *["--auto", "easy"] * (command == "resume")]) > 0
    out, err = capsys.readouterr()
    assert not out and f"is a link to {tmp_path / 'stick'}, which is not there" in err


@needs_links
def test_the_latest_game_is_not_guessed_while_a_file_cannot_be_read(tmp_path):
    finished(1)
    latest = finished(2)
    latest.path.unlink()
    latest.path.symlink_to(tmp_path / "stick")
    with pytest.raises(UserError, match="which is not there"):
        latest_log()


@pytest.mark.parametrize("few", [("Ann", "Bot"), ("Ann", "Bob")], ids=["alone", "half"])
def test_verify_gives_the_tables_score_beside_games_that_a_minority_played(few):
    first = past.game(0, "Cat", players=("Ann", "Bob", "Cat", "Dan"), number=1)
    games = [it.result for it in (first, *(past.game(n, "Ann", players=few, number=n) for n in (2, 3)))]
    said = " ".join(match_receipt(games))
    assert "no part in games 2 and 3" in said and "the table's score is Cat 1, Ann 0, Bob 0, Dan 0." in said


def test_a_table_that_claims_a_similar_origin_does_not_change_the_saved_one():
    table, similar = saved_table(finished()), ORIGIN[:-1] + b"?"
    assert [seat.ledger for seat in saved.seats_at(mended_index(), similar, b"its id")] == [table.ledger]
    assert saved.ledger_of(mended_index(), similar) == table.ledger
