"""The table around the pickers, the lobby and the home screen, with no terminal."""

from dataclasses import replace

import pytest

from engine import bots
from p2p.client import commands, model
from p2p.client.commands import Drop, Leave
from p2p.client.model import Snapshot, TableSettings
from p2p.client.plans import Host, Join, Resume
from p2p.deck.task_name import TaskName
from p2p.lockstep.status import DropStatus
from p2p.net.addresses import Address
from p2p.net.banner import Banner, FoundTable
from p2p.store import settings
from p2p.wordlist import fingerprint
from tests.support import past
from tests.support.screens import Gathering, at_home, prose, waiting
from tests.support.stage import NAMES, Practice, asking, deal, finished


def test_the_bell_rings_when_the_turn_comes_and_for_a_nudge_but_not_within_a_turn():
    table = Practice(deal("dvorak"))
    table.press("b", "enter")
    table.publish()
    assert table.bells == 1
    table.press("e", "enter")
    table.publish()
    table.others_play()
    assert table.bells == 2
    table.hear("nudge", "Bob is waiting for you.", "Bob")
    assert table.bells == 3


def test_the_bell_can_be_muted_for_good():
    table = waiting()
    table.press("m")
    table.others_play()
    assert table.bells == 1
    assert not settings.load().bell


def test_a_hint_is_worked_out_off_the_screens_thread_by_the_expert_with_its_reason():
    table = Practice(deal("pokeruno"))
    move = bots.hint(table.status.view).move
    table.press("h", "h")
    assert "Thinking" in table.text
    assert len(table.jobs) == 1
    table.work()
    assert "Hint: It " in table.text and "Your chance: " in table.text
    assert not table.played
    table.press("enter")
    assert table.played == [move]


def test_the_table_is_told_of_a_hint_as_it_is_shown_and_none_is_given_where_they_are_off():
    table = Practice(deal("pokeruno"))
    table.press("h")
    table.work()
    assert table.sent == [commands.TakeHint(table.status.position)]
    table = Practice(deal("pokeruno"))
    table.lobby = table.lobby._replace(settings=table.lobby.settings._replace(hints=False))
    table.publish()
    table.press("h")
    assert "Hints are off" in table.text and not (table.jobs or table.sent)


def test_the_result_counts_hints_and_a_bots_moves():
    table = Practice(finished("dvorak", 3))
    visit = table.screen.visit
    visit.snapshot = replace(visit.snapshot, assisted=(model.Assisted(2, 0), model.Assisted(0, 5), None))
    for words in ("Help in this game", "2 hints", "5 bot", "say."):
        assert words in table.text


def test_a_hint_that_comes_too_late_is_dropped(monkeypatch):
    monkeypatch.setattr(bots, "choose", lambda level, view, rng: view.moves()[0])
    table = Practice(deal("pokeruno"))
    table.press("h", "enter", "enter")
    table.others_play()
    table.work()
    assert "the hint" not in table.text
    assert "Thinking" not in table.text


def test_a_move_is_sent_once_and_offered_again_if_the_session_refuses_it():
    table = Practice(deal("pokeruno"))
    table.router.visit.send = table.sent.append
    table.press("enter", "enter", "enter", "enter")
    table.publish()
    assert len(table.played) == 1
    table.hear("refused", "The disk is full.", command=table.sent[0])
    assert "Your move" in table.text
    assert "The disk is full." in table.text


def test_tips_show_in_the_first_game_of_each_kind_only():
    table = Practice(deal("pokeruno"))
    assert "Tip 1 of" in table.text
    table.dealer = finished("pokeruno")
    table.publish()
    assert "Tip" not in Practice(deal("pokeruno")).text
    assert "Tip 1 of" in Practice(deal("dvorak")).text


def test_what_changed_since_my_last_turn_is_marked():
    table = waiting(2)
    table.size = (140, 40)
    table.others_play()
    assert "new" in table.text
    assert "┃ Bob plays" in table.text
    assert "│ Ann plays" in table.text


def test_sorting_is_remembered():
    Practice(deal("pokeruno")).press("o")
    assert settings.load().sort == "suit"


def test_the_rules_that_apply_now_come_first():
    table = Practice(asking("pokeruno", "give"))
    table.press("?")
    assert "Only you and the receiver see them." in table.text
    table.press("tab", "tab", "tab")
    assert "Christine Mi" in table.text


def test_a_shuffle_shows_its_progress():
    table = waiting()
    table.publish(task=TaskName.SHUFFLE, awaited=(1,), shuffled_by=(0,))
    assert "Waiting for Bob: shuffling" in table.text
    assert "1 of 3 checked" in table.text
    table.publish(
        task=TaskName.SHUFFLE, awaited=(1,), shuffled_by=(0,), view=replace(table.status.view, history=())
    )
    assert "Ann ✓ shuffled, proof checked" in prose(table)


def test_a_lost_player_can_be_voted_out_only_by_a_majority():
    table = waiting()
    table.publish(seats={1: {"silent_s": 12}})
    assert "Nothing from Bob for 12 s" in table.text
    table.press("x", "y")
    assert table.sent[-1] == Drop((1,))
    table.publish(seats={1: {"silent_s": 12}, 2: {"silent_s": 12}})
    assert "Too few are here" in table.text
    assert "x drop" not in table.text


def test_a_proposal_can_be_agreed_to_and_taken_back():
    table = waiting()
    table.publish(drops=(DropStatus((1,), (2,), (0,)),))
    assert "Proposed by Cy: go on without Bob." in table.text
    table.press("x", "y")
    assert table.sent[-1] == Drop((1,))
    table.publish(drops=(DropStatus((1,), (0,), (2,)),))
    table.press("x")
    assert table.sent[-1] == Drop(())


def test_a_staller_can_be_dropped_after_a_nudge():
    table = waiting()
    assert "x drop" not in table.text
    table.press("n", "x", "y")
    assert table.sent[-2:] == [commands.Nudge(), Drop(table.status.awaited)]


def test_a_cheat_and_a_full_disk_are_explained():
    table = waiting()
    table.publish(seats={2: {"cheat": "signed a shuffle whose proof is false"}})
    assert "Cy signed a shuffle whose proof is false." in table.text
    assert "a cheat was caught" in table.text
    table.publish(trouble="The disk is full.")
    assert "The disk is full." in table.text


@pytest.mark.parametrize(("keys", "sent"), [("qs", [Leave()]), ("qr", [Leave(resign=True)]), ("qk", [])])
def test_quitting_in_mid_game_offers_to_save_or_resign(keys, sent):
    table = Practice(deal("pokeruno"))
    table.type(keys)
    assert table.sent == sent


def test_a_showdown_of_eight_explains_itself_at_80x24():
    table = Practice(finished("dvorak", 8))
    (winner,) = table.dealer.need.winners
    rows = table.text.split("\n")
    assert f"★ {NAMES[winner]}" in rows[2]
    assert all(any(name in row[:14] for row in rows[2:10]) for name in NAMES)
    assert f"{NAMES[winner]} wins: " in table.text or "cards are higher" in prose(table)


@pytest.mark.parametrize("players", [2, 3, 8])
def test_a_showdown_has_room_for_the_longest_name_of_a_hand(monkeypatch, players):
    monkeypatch.setattr("cli.tui.games.dvorak.showdown.standing", lambda *_: "three of a kind")
    text = Practice(finished("dvorak", players)).text
    assert text.count("three of a kind") == text.count("three of a k") > 0


def test_the_result_has_the_score_and_a_rematch_on_one_key():
    table = Practice(finished("pokeruno"))
    ann, bob = table.lobby.members
    scores = (ann._replace(ready=False, wins=1), bob._replace(wins=2))
    table.lobby = table.lobby._replace(
        members=scores,
        games_played=3,
        match_games=3,
        score=(("Ann", 1), ("Bob", 2)),
        settings=TableSettings(table.lobby.settings.game, (), 3),
    )
    table.publish()
    assert "After 3 games, first to 3: Bob (2), Ann (1)" in table.text
    assert "Bob is ready" in table.text
    table.press("g", "right", "enter", "r")
    assert table.sent == [commands.Configure(TableSettings("dvorak", (), 3)), commands.Rematch()]


def test_the_lobby_has_what_to_read_out_and_what_the_opener_can_do():
    lobby = Gathering(code="red-fox")
    assert "dealerless join 10.0.0.5:4000" in lobby.text
    assert "red-fox" in lobby.text
    assert fingerprint(lobby.lobby.members[1].key) not in lobby.text
    lobby.press("f")
    assert fingerprint(lobby.lobby.members[1].key) in lobby.text
    lobby.press("b", "h", "x", "2", "c", *"hi q", "enter", "enter")
    bob = lobby.lobby.members[1].key
    assert lobby.sent == [
        commands.AddBot("hard"),
        commands.TurnAway(bob),
        commands.Say("hi q"),
        commands.Start(),
    ]


def test_an_opener_leaves_like_anyone_else():
    lobby = Gathering()
    lobby.press("q")
    assert lobby.sent == [Leave()]


def test_a_full_lobby_fits_with_chat_and_a_new_key_is_flagged():
    lobby = Gathering(NAMES, code="red-fox")
    seats = (*lobby.lobby.members[:7], lobby.lobby.members[7]._replace(name="W" * 24, new_key=True))
    chat = (model.Line(0, "chat", "hello", "Bob"),)
    lobby.router.update(Snapshot("lobby", lobby=lobby.lobby._replace(members=seats), lines=chat))
    assert "new key" in lobby.text
    assert fingerprint(seats[7].key) in lobby.text and fingerprint(seats[6].key) not in lobby.text
    assert "Bob: hello" in lobby.text


def test_chat_that_is_being_typed_when_the_game_starts_stays_chat():
    lobby = Gathering()
    lobby.press("c", *"good l")
    lobby.router.update(Snapshot("game", lobby=lobby.lobby, game=Practice(deal("dvorak")).status))
    lobby.press(*"uck qr", "enter")
    assert lobby.sent == [commands.Say("good luck qr")]


def test_a_wrong_code_is_still_there_to_be_corrected():
    lobby = Gathering()
    lobby.router.update(Snapshot("connecting", needs_code=True))
    lobby.press(*"red fox", "enter")
    lobby.router.update(Snapshot("connecting"))
    lobby.router.update(Snapshot("connecting", needs_code=True, advice="That code is wrong."))
    assert "That code is wrong." in lobby.text
    lobby.press(*["backspace"] * 3, *"box", "enter")
    assert lobby.sent == [commands.Pick(code="red fox"), commands.Pick(code="red box")]


def test_home_asks_for_a_name_once():
    stage = at_home(None)
    assert "What should the other players call you?" in stage.text
    stage.press(*"Zoë", "enter")
    assert "Hello, Zoë." in at_home(None).text


def test_tables_nearby_update_live_and_an_empty_list_explains_itself():
    stage = at_home()
    stage.home.see(Snapshot("searching", advice="A VPN may hide the others."))
    assert "A VPN may hide the others." in stage.text
    banner = Banner(bytes(16), bytes(8), "Den", "dvorak", False, True, True, 3, 8)
    stage.home.see(Snapshot("searching", (FoundTable(Address("10.0.0.5", 4000), banner),)))
    assert "Dvorak Poker, playing" in stage.text
    stage.press("1", "w")
    assert stage.home.session.plan == Join("10.0.0.5:4000", watch=True)


def test_bots_are_two_keys_away_and_the_form_changes_the_plan():
    stage = at_home()
    stage.press("p", "right", "down", "right", "down", "right", "down", "right", "down", "right")
    stage.press("down", "down", "right", "enter")
    rules = ("seven-matches-bank",)
    assert stage.home.session.plan == Host(
        TableSettings("dvorak", rules, 2, 15), None, 2, "hard", offline=True
    )


def test_an_abandoned_game_says_who_went_silent_and_can_be_resumed():
    left = past.game(0, players=NAMES[:2], outcome="unfinished", settled=False, silent=("Bob",))
    left.save()
    stage = at_home()
    assert "Resume your game" in stage.text
    stage.press("g")
    assert "Abandoned: Bob went silent" in stage.text
    stage.press("r")
    assert stage.home.session.plan == Resume(left.log, left.key)


def test_a_small_window_says_what_it_needs():
    stage = at_home()
    stage.size = (60, 20)
    assert "Make it 80x24" in stage.text
