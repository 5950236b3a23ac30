"""What each front end says when a match cannot go on, or when accounts of it differ."""

from pathlib import Path

import pytest

from cli.headless.commentary import Commentary
from cli.present.evening import awaited
from p2p.client.changes import Changes
from p2p.client.commands import NewMatch, Rematch
from p2p.client.model import Difference, Snapshot, TableSettings, Wait
from p2p.client.news import lobby_news
from tests.support.screens import Gathering, prose, typed_by_a_person
from tests.support.stage import Practice, finished

WAIT = Wait(2, ("Cy", "Dee"), 1)
WAITS = "Waiting for Cy or Dee: game 2 needs more than half of the match's people."


def gathering(**changes):
    stage = Gathering(games_played=1, match_games=1)
    stage.lobby = stage.lobby._replace(settings=TableSettings("dvorak", first_to=3), **changes)
    stage.router.update(Snapshot("lobby", lobby=stage.lobby))
    return stage


@pytest.mark.parametrize(
    ("wait", "words"),
    [
        (Wait(2, ("Cy",), 1), "Waiting for Cy: game 2"),
        (Wait(2, ("Cy", "Dee"), 2), "Waiting for Cy and Dee: game 2"),
        (Wait(2, ("Cy", "Dee", "Eve"), 2), "Waiting for 2 of Cy, Dee and Eve: game 2"),
        (Wait(3, (), 0), "Game 3 was dealt, so the match waits for its result."),
    ],
)
def test_it_is_said_who_must_come_back(wait, words):
    assert awaited(gathering(wait=wait).lobby).startswith(words)


def test_the_full_screen_says_whom_it_waits_for_and_asks_before_a_new_match():
    stage = gathering(wait=WAIT)
    assert f"{WAITS} Press n for a new match." in prose(stage) and "start the game" not in stage.text
    stage.press("n")
    assert "unfinished" in prose(stage) and not stage.sent
    stage.press("y")
    assert stage.sent == [NewMatch()]


def test_the_plain_mode_does_too(monkeypatch, capsys):
    snapshot = Snapshot("lobby", lobby=gathering(wait=WAIT).lobby)
    assert NewMatch() in typed_by_a_person(monkeypatch, snapshot, "newmatch")
    assert f"{WAITS} Type `newmatch` for a new match." in " ".join(capsys.readouterr().out.split())


def test_a_seat_with_no_screen_says_it_once_and_names_who_counts_differently():
    lobby = gathering(wait=WAIT, differences=(Difference(1, "Bob", True, None),)).lobby
    said, snapshot = [], Snapshot("lobby", lobby=lobby)
    commentary = Commentary(said.append, may_drop=False)
    for _ in range(2):
        commentary(Changes(snapshot, snapshot))
    assert said.count(WAITS) == said.count("Bob counts this match differently.") == 1


def test_a_guest_is_asked_to_join_another_match():
    me, other = gathering().lobby.members
    members = me._replace(opener=False, ready=False), other._replace(opener=True)
    stage = gathering(members=members, other_match="begun")
    assert "is in a match that began without you. Press r to join it, and give up this score." in prose(stage)
    stage.press("r")
    assert stage.sent == [Rematch()]


def test_each_differing_account_is_news_once():
    before = gathering().lobby
    rival, unborne = Difference(1, "Bob", True, Path("x.log")), Difference(2, "Zed", False, None)
    after = before._replace(differences=(rival, unborne))
    assert sorted(lobby_news(before, after)) == [
        "Bob's log of game 1 contradicts yours, which stands. It is kept as evidence, in x.log.",
        "Zed's game 2 does not count: too few of the match's people back it.",
    ]
    assert not list(lobby_news(after, after))


def test_the_result_screen_has_room_for_all_of_it():
    table = Practice(finished("pokeruno", 4))
    score = tuple((member.name, 1) for member in table.lobby.members)
    table.lobby = table.lobby._replace(
        settings=TableSettings("pokeruno", first_to=3),
        offline=False,
        games_played=1,
        match_games=1,
        score=score,
        wait=WAIT,
        differences=(Difference(1, "Bob", True, None),),
    )
    table.publish()
    assert "Waiting for Cy or Dee" in table.text and "n new match" in table.text
    assert "differently" in table.text and "After 1 game" in table.text
