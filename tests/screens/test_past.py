"""Past games and standings, on the full screen and line by line."""

import shutil
from pathlib import Path

from cli.present.standings import recap
from p2p.store.games import PastGame
from p2p.store.logs import read_terms
from p2p.store.standings import AllStandings
from tests.support.past import an_evening, game
from tests.support.screens import at_home, piped

SAMPLE = Path(__file__).parents[1] / "samples" / "dropped-1.log"


def past_games_page(games):
    for entry in games:
        entry.save()
    stage = at_home()
    stage.press("g")
    return stage


def real_game(tmp_path):
    log = Path(shutil.copy(SAMPLE, tmp_path))
    watched = PastGame.of(read_terms(log), b"", log, "The den", 2000)
    return watched.as_logged(watched.result._replace(final=True), finished=True)


def test_the_tabs_show_the_games_and_each_sheet():
    stage = past_games_page(an_evening())
    assert "Pokeruno, watched: Bob and Cat" in stage.text and "Provisional: You won" in stage.text
    stage.press("down", "down", "down")
    assert "Game 3 of a match, first to 2" in " ".join(stage.text.replace("│", "").split())
    for expected in ("3* of 4", "3* of 5", "Bot     1 of 1", "4 of 7"):
        stage.press("right")
        assert expected in stage.text


def test_the_recap_has_no_frame_and_can_be_copied():
    stage, lines = past_games_page(an_evening()), recap(AllStandings.of(an_evening()))
    stage.press("c", "enter")
    assert stage.clipboard == "\n".join(lines) and stage.clipboard in stage.text
    stage.press("escape", "p", "enter")
    assert stage.clipboard == "12.log"


def test_every_game_and_player_can_be_reached():
    stage = past_games_page(game(n, "Ann", players=("Ann", f"Friend {n:02}")) for n in range(40))
    stage.press("end")
    assert "40 of 40" in stage.text and "Log: 0.log" in stage.text
    stage.press("pageup", "up", "left", "left")
    assert "▼ more" in stage.text and "Friend 39" not in stage.text
    stage.press("end")
    assert "Friend 39" in stage.text


def test_a_game_is_verified_or_its_fault_is_named(tmp_path):
    entry = real_game(tmp_path)
    stage = past_games_page([entry])
    for spoil, expected in [
        (lambda: None, "VALID"),
        (lambda: shutil.copy(SAMPLE.with_name("saved-1.log"), entry.log), "holds another game"),
        (entry.log.unlink, "cannot be read"),
    ]:
        spoil()
        stage.press("v")
        stage.jobs.pop()()
        assert expected in stage.text
        stage.press("escape")


def test_games_that_cannot_be_read_are_not_taken_for_none(home):
    (home / "seats").mkdir(parents=True)
    (home / "seats" / f"{'0' * 24}-{'0' * 16}.json").write_text("{")
    assert "Some games cannot be read" in at_home().text
    stage = past_games_page([])
    assert "Some games cannot be read" in stage.text
    stage.press("escape")
    assert "No game can be read" in stage.text and "will be listed" not in stage.text


def test_line_by_line(tmp_path):
    entry = real_game(tmp_path)
    for other in (entry, *an_evening()):
        other.save()
    out, _ = piped("past\nall\ngames\n2\nverify\ngames\n3\nreplay\nback\nquit\n")
    for expected in ("3* of 5", f"Its signed log: {entry.log}", "VALID", "cannot be read"):
        assert expected in out
