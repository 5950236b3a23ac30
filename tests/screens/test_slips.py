"""Ordinary slips of the hand, and of the terminal, none of which may make a move or lose input."""

import random
import unicodedata

import pytest

from cli.present.numbering import TableNumbers
from engine.cards import parse_cards
from engine.game import Move
from p2p.client.commands import Leave, Say
from p2p.client.model import FoundTable, Snapshot
from p2p.client.plans import Join
from p2p.net.addresses import Address
from p2p.net.banner import Banner
from p2p.text import printable, tidy, tidy_chat
from tests.support.screens import at_home, dvorak, pokeruno, waiting
from tests.support.stage import Practice, deal

PERSIAN, FAMILY = "می\u200cخواهم", "👩\u200d👩\u200d👧"  # noqa: RUF001


def shown(table):
    table.draw()
    return table


def click(table, text):
    x, y = table.find(text)
    return f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m"


def test_an_alt_chord_in_chat_keeps_the_line_and_banks_nothing():
    table = shown(dvorak("3c 7d", "", ""))
    for data in ("c", "good game", "\x1bb", "\x1bx", "first ", "\r"):
        table.receive(data)
    assert table.sent == [Say("good first game")]


def test_chat_that_esc_closed_is_there_again():
    table = dvorak("3c 7d", "", "")
    table.press("c", *"hel", "escape", "c", *"lo", "enter", "c")
    assert table.sent == [Say("hello")]
    assert "hello" not in table.text


def test_a_ctrl_click_in_a_legacy_report_is_a_click():
    table = shown(dvorak("3c 7d", "", ""))
    x, y = table.find("history")
    table.receive("\x1b[M0!!")
    table.receive(f"\x1b[M0{chr(33 + x)}{chr(33 + y)}")
    assert "History" in table.text
    assert not table.sent


def test_a_double_click_counts_once_even_on_confirm():
    table = shown(dvorak("3c 7d", "", ""))
    for label, moves in (("bank it", 0), ("Enter confirm ", 1)):
        report = click(table, label)
        table.receive(report)
        table.publish()
        table.draw()
        table.receive(report, after_s=0.2)
        assert len(table.played) == moves
    assert table.played == [Move("thing", parse_cards("3c"))]
    assert "confirm" not in table.text


@pytest.mark.parametrize(("delay_s", "gap_s"), [(0.25, 0.033), (0.5, 0.09), (0.66, 0.04)])
@pytest.mark.parametrize("staged", [False, True])
def test_enter_held_for_four_seconds_counts_once(delay_s, gap_s, staged):
    table = shown(Practice(deal("pokeruno")))
    table.press(*["enter"] * staged)
    table.draw()
    table.receive("\r")
    table.receive("\r", delay_s)
    for number in range(int(4 / gap_s)):
        table.now += gap_s
        table.gate.feed("\r", table.now)
        if number % 10 == 0:
            table.others_play()
            table.draw()
    assert "counts once while it is held" in table.text
    table.wait(5)
    assert len(table.played) == staged


@pytest.mark.parametrize(
    ("delay_s", "gap_s"), [(0.5, 0.18), (0.25, 0.4), (1.0, 0.4), (0.5, 0.5), (1.8, 0.9), (2.0, 2.0)]
)
@pytest.mark.parametrize("staged", [False, True])
def test_enter_held_at_a_slow_rate_makes_at_most_one_move(delay_s, gap_s, staged):
    table, rng = shown(Practice(deal("pokeruno"))), random.Random(0)
    table.press(*["enter"] * staged)
    table.draw()
    table.receive("\r")
    for wait_s in (delay_s, *(gap_s * rng.uniform(0.95, 1.05) for _ in range(16))):
        table.receive("\r", wait_s)
        table.others_play()
        table.draw()
    table.wait(5)
    assert len(table.played) == 1 or not (staged or table.played)


def test_a_brisk_player_can_make_move_after_move_with_enter_alone():
    table = shown(Practice(deal("pokeruno")))
    for _ in range(3):
        table.receive("\r", 1.3)
        table.receive("\r", 0.3)
        table.wait(0.5)
        table.others_play()
        table.draw()
    assert len(table.played) == 3


@pytest.mark.parametrize(
    ("table", "keys"),
    [(lambda: dvorak("3c 7d", "", ""), "b\r"), (lambda: Practice(deal("pokeruno")), "\r\r")],
)
def test_two_quick_presses_make_a_move(table, keys):
    table = shown(table())
    table.receive(keys[0])
    table.receive(keys[1], after_s=0.16)
    table.wait(0.16)
    assert len(table.played) == 1


def test_a_held_key_still_counts_once_if_the_program_stalls():
    table = shown(Practice(deal("pokeruno")))
    table.receive("\r")
    for stall_s in (0.5, 3, 3):
        table.receive("\r" * 20, stall_s)
    table.wait(1)
    assert not table.played


def test_a_typed_move_outlasts_a_resignation():
    table = dvorak("3c 7d", "", "", "")
    table.type("/pa")
    table.resign(2)
    table.type("ss")
    assert "Move ► pass" in table.text
    table.press("enter")
    assert table.played == [Move("pass")]


def test_the_rest_of_a_line_that_vanishes_is_not_taken_for_keys():
    table = shown(dvorak("3c 7d", "", ""))
    table.receive("/ba")
    table.publish(game_id=b"next")
    table.draw()
    for key in "nk qr\r":
        table.receive(key, after_s=0.3)
    assert not table.sent
    assert table.screen.dialog is None


def test_a_move_that_appears_by_itself_is_not_confirmed_by_a_key_already_on_its_way():
    table = shown(Practice(deal("pokeruno")))
    table.wait(2)
    table.screen.picker.suggest(table.status.view.moves()[0])
    table.draw()
    table.receive("\r", after_s=0.1)
    assert not table.played
    table.receive("\r")
    assert table.played


def test_keys_that_come_together_confirm_nothing_unseen():
    table = shown(dvorak("3c 7d", "", ""))
    table.receive("b\r")
    table.receive("qr")
    assert not table.sent
    table.receive("r")
    assert table.sent == [Leave(resign=True)]


def test_refused_chat_does_not_reopen_the_picker():
    table = Practice(deal("pokeruno"))
    table.router.visit.send = table.sent.append
    table.press("enter", "enter")
    table.hear("refused", "Too much chat.", command=Say("hi"))
    assert "Your move" not in table.text
    table.press("enter", "enter")
    assert len(table.played) == 1


def found(*ports):
    banner = Banner(b"", b"", "Den", "dvorak", False, False, True, 1, 8)
    return tuple(FoundTable(Address("10.0.0.5", port), banner) for port in ports)


def test_a_table_keeps_its_number_and_the_cursor_when_another_goes():
    stage = at_home()
    stage.home.see(Snapshot("searching", found(1, 2, 3)))
    stage.press("up", "up")
    stage.home.see(Snapshot("searching", found(4, 2, 3)))
    stage.press("1")
    assert stage.home.session is None
    stage.press("enter")
    assert stage.home.session.plan == Join("10.0.0.5:2")


def test_enter_takes_no_other_table_when_the_chosen_one_has_gone():
    stage = at_home()
    stage.home.see(Snapshot("searching", found(1, 2)))
    stage.press("up")
    stage.home.see(Snapshot("searching", found(1)))
    stage.press("enter")
    assert stage.home.session is None


def test_numbers_are_used_again_only_when_the_digits_run_out():
    numbers = TableNumbers()
    assert [next(iter(numbers.of(found(port)))) for port in range(1, 12)] == [*range(1, 10), 1, 2]


def test_a_window_that_is_too_small_takes_no_keys():
    table = dvorak("3c 7d", "", "")
    table.size = (80, 23)
    table.press("b", "enter", "enter", "enter")
    table.size = (80, 24)
    assert not table.sent
    assert "confirm" not in table.text


@pytest.mark.parametrize("letter", ["B", "и", "И", "β", "\uff42"])
def test_letter_keys_work_under_other_layouts(letter):
    table = dvorak("3c 7d", "", "")
    table.press(letter, "enter")
    assert table.played == [Move("thing", parse_cards("3c"))]


@pytest.mark.parametrize(
    ("data", "why"),
    [
        ("ש", "switch your keyboard"),
        ("%", "% does nothing here"),
        ("\x1b[200~b\x1b[201~", "nowhere to paste"),
    ],
)
def test_a_key_that_does_nothing_says_so_for_a_while(data, why):
    table = shown(dvorak("3c 7d", "", ""))
    table.receive(data)
    assert why in table.text
    table.wait(4)
    assert why not in table.text


def test_a_move_is_folded_before_it_is_read():
    table = pokeruno("2s 2h 5d 5c Th", "5h 9s Kc Qd")
    table.press("/", *"\uff19\uff53\uff20\uff11", "enter")
    assert table.played == [Move("play", parse_cards("9s"), (0, "high-card"))]


def test_cards_are_folded_wherever_they_are_read():
    assert parse_cards("\uff21\uff53\uff0c10\uff48") == parse_cards("As Th")


def test_chat_keeps_joiners_and_emoji_sent_in_halves():
    table = shown(dvorak("3c 7d", "", ""))
    for data in ("c", f"{PERSIAN} {FAMILY} \ud83d", "\ude00\u202e", "\x1b[200~\ud83d\ude00\x1b[201~", "\r"):
        table.receive(data)
    text = f"{PERSIAN} {FAMILY} 😀😀"
    assert table.sent == [Say(text)]
    assert tidy_chat(text, 200) == text
    table.hear("chat", PERSIAN, "Bob")
    assert PERSIAN in table.text


def test_names_are_cleaned_exactly_as_release_1_cleans_them():
    odd = [chr(n) for n in range(0xE1000) if unicodedata.category(chr(n)) in ("Cc", "Cf", "Cs", "Zl", "Zp")]
    assert {char: name for char in odd if (name := tidy(f"e{char}\u0301")) != "é"} == dict.fromkeys(
        "\t\n", "e \u0301"
    )
    assert printable("\x1b\x9b\u202e\u2066\u2028\udc80") == ""


def test_a_game_against_bots_offers_no_chat_and_warns_of_nobody():
    table = Practice(deal("pokeruno"))
    table.lobby = table.lobby._replace(offline=True)
    table.publish(seats={1: {"local": True}})
    assert "chat" not in table.text
    table.press("q")
    assert "If you save" not in table.text


@pytest.mark.parametrize(("players", "vote"), [(2, False), (3, True)])
def test_a_vote_is_mentioned_only_where_there_can_be_one(players, vote):
    table = waiting(players)
    table.publish(seats={1: {"silent_s": 12}})
    assert ("propose" in table.text or "vote" in table.text) == vote
    table.press("q")
    assert "must wait for you" in table.text
    assert ("vote" in table.text) == vote


def test_moving_the_mouse_asks_for_no_frame():
    table = shown(Practice(deal("pokeruno")))
    assert not table.gate.feed("\x1b[<35;10;10M\x1b[M#!!\x1b[MC!!", 1)
    assert table.gate.due_s is None
