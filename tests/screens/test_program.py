"""The real program, through a terminal emulator."""

import re
import signal
import socket
import time

import pytest

from cli.present.text import width
from cli.tui.kit.gate import REPEAT_S
from cli.tui.kit.terminal import CLICKS_ONLY
from p2p.store import settings
from tests.support.past import past_games
from tests.support.terminal import KEYS, PATIENCE_S

MAX_KEYS = 1500
POKERUNO = ("play", "pokeruno", "--name", "Ann", "--first", "Ann", "--pace", "0")
RESTORED = (b"\x1b[?1049l", b"\x1b[?25h", b"\x1b[?1000l", b"\x1b[?2004l", b"\x1b[?7h")


def play_out(table):
    """As a newcomer might: Enter does something useful at every point, and a Showdown is always declared."""
    for _ in range(MAX_KEYS):
        table.expect("Your move", "q leave", "Enter select")
        if "q leave" in table.text:
            return
        before = table.text
        time.sleep(REPEAT_S)  # Any sooner, and it would be a held key.
        if "Enter confirm" in before:
            table.let_go()
        keys = {"s declare": "s", "d done": "d", "Enter put back": KEYS["right"], "": "\r"}
        table.send(next(key for offer, key in keys.items() if offer in before))
        table.until(lambda before=before: table.text != before)
    pytest.fail(f"The game did not end:\n{table.text}")


def assert_restored(program):
    assert program.modes == program.modes_before
    for undo in RESTORED:
        do = undo[:-1] + (b"h" if undo.endswith(b"l") else b"l")
        assert program.raw.rfind(undo) > program.raw.rfind(do), undo
    assert b"Traceback" not in program.raw


def test_from_first_launch_through_pokeruno_to_a_replay_and_a_rematch(run):
    table = run()
    table.expect("What should the other players call you?")
    table.press("Ann", "enter", "p", "enter")
    table.expect("New to this game?")
    play_out(table)
    table.expect("After 1 game")
    assert re.search(r"You win!|Bot wins|share the win", table.text)
    table.expect_no("not opened")
    table.press("v")
    table.expect("verified: every signature and proof")
    table.press("q", "r")
    table.expect("Your move")
    assert re.search(r"Score: (Ann|Bot) \(\d\),", table.text)
    table.press("q", "r")
    table.expect("Tables nearby")
    table.press("g")
    table.expect("2 games")
    table.press("q", "q")
    assert table.wait() == 0
    assert_restored(table)


def test_dvorak_to_the_end_by_keys_at_140x40(run):
    table = run("play", "dvorak", "--name", "Ann", "--pace", "0", size=(140, 40))
    play_out(table)
    assert "The best hand in the Showdown." in table.text
    table.press("q")
    assert table.wait() == 0
    assert past_games()[0].outcome == "finished"


PICK_ALL = ["enter", "d", "enter"]


def test_each_picker(run):
    pickers = [
        ("pokeruno:play", "Choose a card", ["enter", "enter"], "play"),
        ("pokeruno:discard", "Discard up to", ["enter", "d", "enter"], "discard"),
        ("pokeruno:give", "Give Bob", ["enter", "d", "enter"], "give"),
        ("dvorak:declare", "Declare a Showdown, or draw?", ["s", "y"], "showdown"),
        ("dvorak:play", "Bank one card", ["b", "enter"], "thing"),
        ("dvorak:discard", "down to five", PICK_ALL, "discard"),
        ("dvorak:trim", "Your Bank holds only five", PICK_ALL, "remove"),
        ("dvorak:fifty", "50/50", ["right", "enter", "enter"], "remove"),
        ("dvorak:river", "from the River", ["left", "enter", "enter"], "remove"),
        ("dvorak:search", "The deck, which only you see", ["down", "enter", "enter"], "take"),
        ("dvorak:steal", "Their", ["enter", "enter"], "take"),
        ("dvorak:target", "Target: [", ["down", "enter", "enter"], "target"),
        ("dvorak:swap", "swap one or more", ["enter", "left", "enter", "d", "enter"], "swap"),
        ("dvorak:behead-hand", "highest cards in your hand", ["enter", "enter"], "discard"),
        ("dvorak:behead-bank", "highest cards in your Bank", ["enter", "enter"], "remove"),
        ("dvorak:king", "King Player", ["enter"] * 3, "move"),
    ]
    table = run(*(picker[0] for picker in pickers), module="tests.support.prepared")
    for number, (_, shown, keys, _) in enumerate(pickers, 100):
        table.expect(f"{number} proofs")
        table.expect(shown)
        for key in keys:
            if f"{number} proofs" in table.text and "Your move" in table.text:
                table.let_go()
                table.answer(key)
    assert table.wait() == 0
    assert " ".join(["Made:", *(picker[3] for picker in pickers)]).encode() in table.raw


def test_the_mouse_and_a_typed_move(run):
    table = run("pokeruno:play", "pokeruno:play", module="tests.support.prepared")
    table.click("▲ here")
    table.click("Enter confirm ")
    table.expect("101 proofs")
    table.click("type")
    table.expect("Move ►")
    table.press("zz", "enter")
    table.expect("is not a card")
    table.press("backspace", "backspace", "tab", "enter")
    assert table.wait() == 0
    assert b"Made: play play" in table.raw


def test_resizing_and_ctrl_c_which_saves_the_game(run):
    table = run(*POKERUNO)
    table.expect("Your move")
    assert b"\a" in table.raw
    table.resize(140, 40)
    table.expect("next player misses a turn")
    assert "q quit" in table.text.split("\n")[39]
    table.resize(50, 12)
    table.expect("Make it 80x24")
    table.resize(80, 24)
    table.expect("q quit")
    table.press("c-c")
    assert table.wait() == 130
    assert_restored(table)
    assert b"dealerless resume" in table.raw
    resumed = run("resume")
    resumed.expect("Your move")
    assert "c chat" not in resumed.text
    resumed.press("q")
    resumed.expect("Save and leave")
    assert "If you save" not in resumed.text


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_restores_the_terminal_and_saves_the_game(run, name):
    table = run(*POKERUNO)
    table.expect("Your move")
    table.process.send_signal(getattr(signal, name))
    assert table.wait() == 128 + getattr(signal, name)
    assert_restored(table)
    assert past_games()[0].resumable


@pytest.mark.parametrize("mode", [(), ("--plain",)])
def test_closing_the_terminal_ends_quietly_and_saves_the_game(run, mode):
    table = run(*POKERUNO, *mode)
    table.expect("Your move")
    table.hang_up()
    assert table.process.wait(PATIENCE_S) == 129
    assert past_games()[0].resumable


def test_moving_the_mouse_draws_nothing_and_an_alt_chord_is_one_key(run):
    table = run("dvorak:play", module="tests.support.prepared")
    table.expect("Your move")
    before = len(table.raw)
    table.send("\x1b[<35;10;10M" * 20)
    while CLICKS_ONLY.encode() not in table.raw[before:]:
        assert table.read(PATIENCE_S)
    table.read(0.3)
    assert not table.raw[before:].replace(CLICKS_ONLY.encode(), b"")
    table.send("\x1b[M0!!\x1bb")
    table.expect("Alt-b does nothing")
    assert "confirm" not in table.text


def test_an_error_is_readable_once_the_terminal_is_restored(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        table = run("host", "pokeruno", "--port", taken.getsockname()[1])
        assert table.wait() == 1
    assert_restored(table)
    assert b"dealerless: " in table.raw.rpartition(RESTORED[0])[2]


def test_no_color_and_ascii(run):
    table = run(*POKERUNO, "--ascii", env={"NO_COLOR": "1"})
    table.expect("Your move")
    assert "#=====#" in table.text
    assert table.raw.isascii()
    assert {(cell.fg, cell.bg) for row in table.screen.buffer.values() for cell in row.values()} == {
        ("default", "default")
    }


def test_eight_players_fit_at_80x24(run):
    table = run("play", "dvorak", "--bots", "7", "--name", "Ann", "--first", "Ann")
    table.expect("Your move")
    assert table.text.count("needs 5 more") == 8
    assert "q quit" in table.text


def test_two_people_with_wide_and_hostile_names_meet_chat_and_play(run, tmp_path):
    host = run("host", "pokeruno", "--name", "山田太郎", "--first", "山田太郎")
    host.expect("dealerless join 127.0.0.1:")
    address = re.search(r"127\.0\.0\.1:\d+", host.text)[0]
    guest = run(
        "join", address, "--name", "Zoe\u0308\x1b[2J\u202e\a", env={"DEALERLESS_HOME": tmp_path / "guest"}
    )
    guest.expect("Waiting for 山田太郎 to start.")
    guest.press("c", "\x1b[200~hi \x1b]0;title\a there\x1b[201~", "enter")
    host.expect("there")
    assert "Zoë[2J: hi ]0;title there" in host.text
    assert host.screen.title == ""
    assert "\u202e".encode() not in host.raw
    assert {width(row) for row in host.text.split("\n") if row.startswith("│")} == {80}
    host.click("start the game")
    guest.expect("n nudge")
    assert guest.find("8 cards")[0] == guest.find("7 cards")[0]
    guest.press("n")
    host.expect("waiting")
    host.press("q", "r")
    guest.expect("You win!")


def test_the_first_screen_waits_for_no_slow_import(run):
    settings.save(settings.Settings(name="Ann"))
    home = run(env={"PYTHONPROFILEIMPORTTIME": "1"})
    home.until(lambda: b"Tables nearby" in home.raw)
    before = set(re.findall(rb"\| +([a-z]\w+)", home.raw.partition(b"Tables nearby")[0]))
    assert b"prompt_toolkit" in before
    assert not before & {b"trio", b"zeroconf", b"nacl", b"cryptography"}


def test_a_dumb_terminal_gets_the_plain_mode(run):
    table = run(*POKERUNO, env={"TERM": "dumb"})
    table.expect("Type a number")
    assert b"\x1b" not in table.raw
    table.process.send_signal(signal.SIGINT)
    assert table.wait() == 130
    assert b"dealerless resume" in table.raw
