"""Stored state after a kill, a move or damage; and what the index says of games that the user left."""

import errno
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from cli.main import main
from p2p.audit.report import verify
from p2p.errors import UserError
from p2p.store import saved
from p2p.store.fetched import file_log
from p2p.store.identity import lock_seat
from p2p.store.index import read_index
from p2p.store.logs import LogNames
from p2p.store.mend import mended_index
from p2p.store.standings import AllStandings
from p2p.store.stored_game import StoredGame
from tests.support.high_card import high_card
from tests.support.past import past_games
from tests.support.sitting import log_of
from tests.support.stored import begin, catch_up, cut_to, saved_game, saved_table, sitting


@pytest.fixture(autouse=True)
def _short_game():
    with high_card():
        yield


def to_resume(log=None):
    return saved.to_resume(log)[0].game


DAMAGE = {
    "half": cut_to(0.5),
    "empty": cut_to(0),
    "zeros": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "odd": lambda path: path.write_text('{"format": 1, "log": 5}'),
    "missing": Path.unlink,
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
@pytest.mark.parametrize("named", [False, True])
def test_a_lost_listing_is_rebuilt_for_resume(damage, named):
    table = sitting().until("move")
    before = saved_game(table)
    keys = before.keys.read_bytes()
    damage(before.path)
    seat = to_resume(before.log if named else None)
    assert seat == replace(before, time=seat.time, order=seat.order, table=seat.table)
    assert before.keys.read_bytes() == keys and read_index().problems == {}
    resumed = StoredGame.resume(seat, False, 0)
    assert resumed.node.machine.tip.head == table.tip.head
    resumed.close()


def test_a_log_outside_the_home_folder_is_found_by_what_is_left_or_by_its_name(tmp_path):
    before = saved_game(sitting().until("move"), tmp_path / "mine.log")
    cut_to(0.5)(before.path)
    assert to_resume().log == before.log
    assert before.path.with_suffix(".unreadable").exists()
    before.path.unlink()
    assert to_resume(before.log).log == before.log


def test_with_neither_listing_nor_log_the_keys_are_enough():
    table = sitting().until("move")
    before = saved_game(table)
    before.path.unlink()
    before.log.unlink()
    resumed = StoredGame.resume(to_resume(), False, 0)
    assert resumed.node.terms == table.terms and resumed.log.parent == before.log.parent
    resumed.close()


def test_a_rebuilt_game_keeps_its_table():
    saved_table(game := saved_game(sitting().until("move")))
    game.path.unlink()
    assert [(seat.game.table, seat.code) for seat in saved.to_resume(None)] == [("Friday", "apple-banjo")]


def test_a_finished_games_listing_is_rebuilt_from_its_log_alone():
    before = saved_game(sitting().finish())
    cut_to(0)(before.path)
    [after] = mended_index().games
    assert after.winners and after == replace(before, time=after.time, order=after.order, table=after.table)


def test_an_listing_that_cannot_be_rebuilt_is_reported_and_kept():
    before = saved_game(sitting().finish())
    cut_to(0.5)(before.path)
    before.log.unlink()
    with pytest.raises(UserError, match=r"is damaged, and cannot be made again. No log"):
        to_resume()
    assert before.path.exists()


def test_keys_that_were_never_written_are_no_game(home):
    name = f"{'0' * 24}-{'1' * 16}.keys"
    (home / "seats").mkdir(parents=True)
    (home / "seats" / name).touch()
    assert mended_index()[:3] == ([], [], {})
    (home / "seats" / name).write_text("junk")
    assert f"move {name} out" in str(*mended_index().problems.values())


def test_a_newer_versions_listing_and_a_seat_that_is_held_are_left_alone():
    game = saved_game(sitting().until("move"))
    game.path.write_text('{"format": 3}')
    assert "newer" in str(mended_index().problems[game.path]) and game.path.read_text() == '{"format": 3}'
    game.path.unlink()
    held = lock_seat(game.table_id, game.key)
    assert mended_index().games == []
    held.release()
    assert len(mended_index().games) == 1


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
@pytest.mark.parametrize("kind", ["new", "named"])
def test_a_home_folder_can_be_moved_or_copied(home, tmp_path, monkeypatch, carry, kind):
    table = sitting().until("move")
    before = saved_game(table, home / "mine" / "a.log" if kind == "named" else None)
    carry(home, tmp_path / "new")
    monkeypatch.setenv("DEALERLESS_HOME", str(tmp_path / "new"))
    resumed = StoredGame.resume(to_resume(), False, 0)
    resumed.close()
    assert resumed.log == tmp_path / "new" / before.log.relative_to(home)
    assert resumed.node.machine.tip.head == table.tip.head and past_games()[0].stamp == before.stamp
    assert home.exists() == (carry is shutil.copytree)


def test_a_logs_folder_that_has_gone_is_not_made_again(home, tmp_path):
    saved_game(sitting().until("move"), tmp_path / "stick" / "a.log")
    shutil.rmtree(tmp_path / "stick")
    StoredGame.resume(to_resume(), False, 0).close()
    assert not (tmp_path / "stick").exists() and past_games()[0].log.parent == home / "games"


def test_keys_go_as_soon_as_the_game_is_settled_and_are_closed_first(monkeypatch):
    table = sitting().until("acknowledge")
    stored = begin(table)
    catch_up(stored, table)
    [game] = past_games()
    assert game.provisional and game.keys.exists()
    unlink = Path.unlink

    def as_on_windows(path, **options):
        if path == game.keys and stored._files[1]._file:
            raise PermissionError(errno.EACCES, "It is being used by another process")
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", as_on_windows)
    catch_up(stored, table.until("open"))
    assert not game.keys.exists()
    catch_up(stored, table.finish())
    assert not game.keys.exists() and past_games()[0].result.final
    stored.close()


def test_keys_that_a_kill_left_are_swept_unless_they_are_needed_or_held():
    over, going = (saved_game(sitting(number=number).until("move")) for number in (1, 2))
    replace(over, outcome="finished", settled=True).save()
    held = lock_seat(over.table_id, over.key)
    assert len(mended_index().key_files) == 2
    held.release()
    assert mended_index().key_files == [going.keys]


@pytest.mark.parametrize("folder", ["seats", "games", "seen", "evenings"])
def test_a_folder_that_cannot_be_read_is_never_taken_for_an_empty_one(home, monkeypatch, folder):
    def refuse(path, scan=os.listdir):
        if path == home / folder:
            raise PermissionError(errno.EACCES, "Permission denied")
        return scan(path)

    monkeypatch.setattr(os, "listdir", refuse)
    for attempt in (saved.latest_log, to_resume):
        with pytest.raises(UserError, match=f"Cannot read .*{folder}: permission denied"):
            attempt()


@pytest.mark.parametrize(
    ("players", "unheard", "named"),
    [(2, [1], ("East",)), (3, [2], ("South",)), (3, [1, 2], ()), (4, [2, 3], ("South", "West"))],
)
def test_whoever_is_cut_off_does_not_call_the_others_silent(players, unheard, named):
    table = sitting(players).until("move")
    stored = begin(table)
    catch_up(stored, table, unheard)
    stored.close()
    assert past_games()[0].silent == named


@pytest.mark.parametrize("how", ["resigned", "dropped"])
def test_a_game_that_was_left_counts_as_on_the_other_laptops(how):
    table = sitting().until("move")
    stored = begin(table)
    catch_up(stored, table.resign(0).drop() if how == "resigned" else table.drop(0), unheard=[1])
    [left] = past_games()
    assert (left.outcome, left.silent) == (how, () if how == "resigned" else ("North",))
    own = AllStandings.of([left]).all_time.rows[0]
    assert (own.name, own.played, own.wins) == ("North", 1, 0)

    log = table.finish().log()
    path = file_log(log, verify(log), "Friday")
    stored.index(stored.status(), delivered=True)  # It does not undo the filing.
    stored.close()
    [done] = past_games()
    assert (done.outcome, done.result.final, done.log, done.me) == ("finished", True, path, "North")
    rows = AllStandings.of([done]).all_time.rows
    assert own in rows and sum(row.played for row in rows) == 3
    assert path == left.log and path.read_bytes() == log


def test_a_missed_game_is_filed_once_and_a_final_log_replaces_a_provisional_one(home):
    table = sitting().until("acknowledge")
    early, whole = table.log(), table.finish().log()
    file_log(early, verify(early), "Friday")
    assert [game.provisional for game in read_index().games] == [True]
    paths = {file_log(log, verify(log), "Friday") for log in (whole, whole, early)}
    [filed] = read_index().games
    assert paths == {filed.log} == set(home.rglob("*.log")) and filed.log.read_bytes() == whole
    assert filed.result.final and filed.result.winners == verify(whole).winners
    assert (filed.presence, past_games()) == ("missed", [])


def test_a_rival_log_never_replaces_a_final_one():
    table = sitting().until("move")
    rival = table.fork()
    mine = saved_game(table.finish())
    before, log = mine.log.read_bytes(), rival.drop(table.tip.ending[0][0]).finish().log()
    assert file_log(log, verify(log), "Friday") == mine.log
    assert past_games() == [mine] and mine.log.read_bytes() == before


def test_a_provisional_log_that_gives_way_is_kept_as_evidence(home):
    table = sitting().until("move")
    rival = table.fork()
    mine = saved_game(table.until("acknowledge"))
    before, log = mine.log.read_bytes(), rival.drop(table.tip.ending[0][0]).finish().log()
    assert file_log(log, verify(log), "Friday").read_bytes() == log
    assert [path.read_bytes() for path in home.glob("evidence/*")] == [before]
    assert past_games()[0].result.winners == verify(log).winners != mine.result.winners


@pytest.mark.parametrize("rest", ["fetched", "watched"])
def test_a_game_that_was_watched_in_part_ends_with_one_log(home, rest):
    def watch():
        stored = StoredGame.watch(table.terms, LogNames(None), "Friday", 0)
        catch_up(stored, table)
        stored.close()
        return stored.log

    table = sitting().until("move")
    part, log = watch(), table.finish().log()
    watch() if rest == "watched" else file_log(log, verify(log), "Friday")
    assert list(home.rglob("*.log")) == [part] and main(["verify", str(home)]) == 0


def test_two_spectators_of_one_home_folder_do_not_write_to_one_log():
    table = sitting().until("move")
    both = [StoredGame.watch(table.terms, LogNames(None), "Friday", 0) for _ in range(2)]
    for stored in both:
        stored.close()
    assert both[0].log != both[1].log


def test_a_watched_game_is_listed_but_is_not_the_users():
    table = sitting().until("move")
    stored = StoredGame.watch(table.terms, LogNames(None), "Friday", 0)
    catch_up(stored, table, unheard=[1])
    assert [(game.resumable, game.silent) for game in read_index().games] == [(False, ())]
    catch_up(stored, table.finish())
    stored.close()
    StoredGame.watch(table.terms, LogNames(None), "Friday", 0).close()  # A second look takes nothing away.
    [game] = read_index().games
    assert (game.presence, game.table, game.result.final, past_games()) == ("watched", "Friday", True, [])
    assert game.log.read_bytes() == log_of(table.terms, table.machine.kept)


def test_a_game_whose_keys_are_lost_is_not_offered_for_resuming():
    game = saved_game(sitting().until("move"))
    game.keys.unlink()
    cut_to(0)(game.path)
    assert [(it.outcome, it.resumable) for it in mended_index().games] == [("unfinished", False)]


def test_a_log_that_cannot_be_reached_counts_as_missing(tmp_path):
    """A name that is too long fails like a folder without permission, and does so for root too."""
    table = sitting().finish()
    game = replace(saved_game(table), log=tmp_path / ("x" * 300) / "game.log")
    game.save()
    assert saved.logs_of(saved_table(game).ledger) == {game.game_id: game.log}
    log = log_of(table.terms, table.machine.kept)
    assert file_log(log, verify(log), "Friday", game.key).read_bytes() == log
