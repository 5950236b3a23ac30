import pytest

from cli.present.cards import label
from cli.present.preferences import Preferences
from cli.tui.kit.decoder import Click
from cli.tui.kit.screen import Screen
from cli.tui.replay import ReplayPage, open_replay
from cli.tui.review import ReviewPage
from p2p.audit.replay import Replay
from p2p.progress import Cancelled
from tests.support.paths import SAMPLES
from tests.support.sitting import Sitting
from tests.support.stage import Practice, Stage, deal, finished


@pytest.fixture(scope="module")
def log():
    return Sitting("pokeruno", 2, seed=3).finish().log()


@pytest.fixture(scope="module")
def replay(log):
    return Replay(log)


def showing(replay, seat=None):
    stage = Stage((140, 40))
    stage.show(ReplayPage(stage, replay, seat, stage.exit))
    return stage


def test_it_says_that_it_verified_and_steps_both_ways(replay):
    stage = showing(replay)
    start = stage.text
    assert "verified: every signature and proof" in start
    assert "Turn 1 of" in start
    stage.press("right", "right")
    assert stage.text != start
    stage.press("left", "left", "left")
    assert stage.text == start


def test_it_says_when_a_cheat_was_caught():
    log = SAMPLES / "cheated-1.log"
    assert "verified, and a cheat was caught" in showing(Replay(log.read_bytes())).text


def test_it_jumps_by_turn_by_number_and_by_click(replay):
    stage = showing(replay)
    stage.press("down", "down", "down", "up")
    assert "Turn 3 of" in stage.text
    stage.press("g", *"999", "enter")
    assert "Type a number from 1 to" in stage.text
    stage.press("c-u", "5", "enter")
    assert "Turn 5 of" in stage.text
    stage.click("Turn 4: ")
    assert "Turn 4 of" in stage.text
    stage.deliberately(Click(138, 37))
    assert stage.screen.index == len(replay) - 1
    assert "★" in stage.text


def test_autoplay_runs_to_the_end_and_any_step_stops_it(replay):
    stage = showing(replay)
    stage.press(" ", "left", " ")
    before = stage.screen.index
    stage.timers.pop(0)()
    assert stage.screen.index == before
    while stage.timers:
        stage.timers.pop()()
    assert stage.screen.index == len(replay) - 1
    assert "autoplay" in stage.text


def test_autoplay_from_the_end_begins_again_with_the_deal(replay):
    stage = showing(replay)
    stage.press("end", " ")
    assert "The cards are dealt" in stage.text and "pause" in stage.text


def test_one_seats_view_hides_the_others_cards(replay):
    stage = showing(replay)
    theirs = replay.hands(stage.screen.index)[1]
    dealt = " ".join(stage.text.split("Turn 1:")[0].split())
    assert all(label(card).text in dealt for card in theirs)
    stage.press("s")
    assert "as North saw it" in stage.text
    assert not any(label(card).text in stage.text.split("Turn 1:")[0] for card in theirs)


def test_a_cut_off_log_replays_as_far_as_it_goes(log):
    stage = showing(Replay(log[: len(log) * 2 // 3]))
    stage.press("end")
    assert "verified as far as it goes" in stage.text
    assert "not opened" in stage.text
    early = showing(Replay(log[:1500]))
    early.press("right", "down", "up", "s", " ", "g", "1", "enter", "escape")
    assert "The log" in early.text


def test_a_missing_log_is_reported(tmp_path):
    table = Practice(deal("pokeruno"))
    open_replay(table, table.screen, tmp_path / "gone.log", table.exit)
    assert "Checking every signature" in table.text
    table.work()
    assert "cannot be read" in table.text


def test_a_replay_that_is_still_loading_does_not_cover_the_next_game(log, tmp_path):
    (path := tmp_path / "game.log").write_bytes(log)
    table = Practice(finished("pokeruno"))
    open_replay(table, table.screen, path, table.exit)
    table.dealer = deal("pokeruno")
    table.publish(game_id=b"next")
    table.work()
    assert "Your move" in table.text


def test_a_review_stops_working_when_another_screen_takes_its_place(replay):
    stage = Stage()
    stage.show(review := ReviewPage(stage, Preferences(), replay, None, stage.exit))
    stage.show(Screen())
    with pytest.raises(Cancelled):
        review.meter(0)


def test_a_replay_keeps_its_house_rule_in_sight(toy):
    stage, log = Stage(), Sitting("pokeruno", house_rules=("separate-piles",)).finish().log()
    stage.show(ReplayPage(stage, Replay(log), None, stage.exit))
    assert "House rule separate-" in stage.text
