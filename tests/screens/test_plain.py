"""The line-by-line mode, from a pipe."""

import json
from dataclasses import replace

import pytest

from cli import launch
from cli.look import Look
from cli.plain.console import Console
from cli.plain.practice import play_guide
from cli.present.preferences import Preferences
from cli.tui.kit import terminal
from p2p.audit.replay import Replay
from p2p.client.commands import Drop, Leave, Pick, Rematch, Say
from p2p.client.model import Facts, FoundTable, Lobby, Snapshot, TableSettings
from p2p.net.addresses import Address
from p2p.net.banner import Banner
from tests.support.past import past_games
from tests.support.screens import QUICK, piped, typed_by_a_person
from tests.support.sitting import Sitting
from tests.support.stage import Practice, asking, deal, members

MOVES = "1\n" * 2000


def test_a_whole_game_from_the_home_menu_and_the_lobby():
    out, _ = piped("open\npokeruno\nAnn\nbot easy\nsay hello\nstart\nresign\n5\n2\n2\n4\n")
    for expected in ("Bot (easy bot)", "Ann: hello", "Ann resigned.", "1. Bot won 1 of 1", "VALID. Every"):
        assert expected in out


@pytest.mark.parametrize("game", ["pokeruno", "dvorak"])
def test_a_whole_game_by_numbers(game):
    out, _ = piped(f"bot\nstart\n{MOVES}", "host", game, *QUICK)
    assert "shuffled: proofs checked." in out
    assert "Game over: " in out
    assert past_games()[0].outcome == "finished"


def test_mistakes_are_explained_and_the_end_of_the_input_saves_the_game():
    lines = "\ufeffnonsense\r\n\r\n0\r\nhint\r\nrules\r\nkick Nobody\r\n"
    out, _ = piped(lines, "play", "pokeruno", "--first", "Ann", *QUICK)
    for expected in ("'nonsense' is not a card", "numbered from 1", "Hint: `", "Be the first", "is saved"):
        assert expected in out
    assert past_games()[0].resumable


def test_under_json_the_words_go_to_standard_error():
    out, err = piped(MOVES, "play", "pokeruno", "--json", *QUICK)
    assert json.loads(out.splitlines()[-1])["event"] == "result"
    assert all(json.loads(line) for line in out.splitlines())
    assert "Your move." in err


def test_a_person_is_told_of_a_lost_player_and_can_propose_a_drop(monkeypatch, capsys):
    table = Practice(deal("pokeruno", 3))
    table.press("enter", "enter")
    table.publish(seats={1: {"silent_s": 12}})
    sent = typed_by_a_person(monkeypatch, table.router.visit.snapshot, "1", "drop", "say Bob?", "quit")
    out = capsys.readouterr().out
    assert "Nothing from Bob for 12 s" in out
    assert "type `drop`" in out
    assert "It is not your move." in out
    assert sent == [Drop((1,)), Say("Bob?"), Leave()]


def test_sitting_out_the_first_game_can_be_undone_as_the_advice_says(monkeypatch, capsys):
    ann, bob = members(["Ann", "Bob"])
    lobby = Lobby(
        "Den", TableSettings("pokeruno"), 4, (ann._replace(facts=Facts(sitting_out=True), ready=False), bob)
    )
    sent = typed_by_a_person(monkeypatch, Snapshot("lobby", lobby=lobby), "say", "kick", "rematch")
    out = capsys.readouterr().out
    assert "Type `rematch` to be dealt in" in out and "Say what?" in out and "a seat: Bob." in out
    assert sent == [Rematch()]


def test_a_code_may_begin_with_the_name_of_a_command(monkeypatch):
    asked = Snapshot("connecting", needs_code=True)
    sent = typed_by_a_person(monkeypatch, asked, "clock apple banjo", "help", "game night", "q")
    assert sent == [Pick(code="clock apple banjo"), Pick(code="game night"), Leave()]


def test_a_tables_name_may_begin_with_the_name_of_a_command(monkeypatch, capsys):
    nearby = tuple(
        FoundTable(Address("10.0.0.5", port), Banner(b"", b"", name, "dvorak", False, False, True, 1, 8))
        for port, name in enumerate(("Game night", "Help desk", "Quit while ahead"), 1)
    )
    lines = "game  NIGHT", "help d", "quit while-ahead!", "game dvorak", "help", "quit"
    sent = typed_by_a_person(monkeypatch, Snapshot("searching", nearby), *lines)
    assert sent == [Pick("game  NIGHT"), Pick("help d"), Pick("quit while-ahead!"), Leave()]
    assert capsys.readouterr().out.count("On your move") == 1


def test_the_seats_and_the_score_can_be_asked_for_in_a_game(monkeypatch, capsys):
    snapshot = Practice(deal("pokeruno")).router.visit.snapshot
    lobby = snapshot.lobby._replace(games_played=1, match_games=1, score=(("Ann", 0), ("Bob", 1)))
    typed_by_a_person(monkeypatch, replace(snapshot, lobby=lobby), "seats")
    out = capsys.readouterr().out
    assert "Seats: 2 of" in out and "Bob (1), Ann (0)" in out


def test_a_person_must_type_a_futile_move_twice(monkeypatch, capsys):
    snapshot = Practice(deal("dvorak")).router.visit.snapshot
    assert not typed_by_a_person(monkeypatch, snapshot, "pass")
    assert "You have played nothing this turn. To do it anyway" in capsys.readouterr().out
    assert [play.move.kind for play in typed_by_a_person(monkeypatch, snapshot, "pass", "\uff50ass")] == [
        "pass"
    ]


def test_a_number_typed_for_a_list_that_has_changed_makes_no_move(monkeypatch, capsys):
    table = Practice(asking("dvorak", "target", 4))
    before = table.router.visit.snapshot
    table.resign(1)
    assert not typed_by_a_person(monkeypatch, before, table.router.visit.snapshot, "2")
    assert "numbered afresh" in capsys.readouterr().out
    assert len(typed_by_a_person(monkeypatch, before, table.router.visit.snapshot, "2", "2")) == 1


def test_after_a_guided_game_the_waiting_games_snapshots_come_in_order():
    console, older, newer = Console(Look()), Snapshot("connecting"), Snapshot("searching")
    for news in older, "quit", newer:
        console.news.put(news)
    play_guide(console, Preferences(), "pokeruno")
    assert [console.next(reading=False) for _ in range(2)] == [older, newer]


def test_a_console_that_cannot_be_driven_falls_back_to_lines(monkeypatch, capsys):
    def no_console():
        raise OSError("Found xterm, while expecting a Windows console.")

    monkeypatch.setattr(terminal, "create_output", no_console)
    assert launch.step_through(Replay(Sitting().finish().log()), None, Look()) == 0
    out, err = capsys.readouterr()
    assert "line by line" in err
    assert "Turn 1: " in out


def test_a_person_can_play_a_game_that_has_no_texts_or_analyst_of_its_own():
    lines = "rules\nhands\nhint\ntable\nmoves\nguide\ndance\nshow\nreview\nquit\n"
    out, _ = piped(lines, "play", "high-card", "--first", "Ann", *QUICK, module="tests.support.high_card")
    for expected in (
        "The highest card shown wins.",
        "Hint: `show`",
        "Show your card, or fold.",
        "Game over: ",
    ):
        assert expected in out
