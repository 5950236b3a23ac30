"""The promises: a friend who has not updated can still play, and what their release stored still opens."""

import json
import shutil

import pytest

from tests.support.paths import ROOT
from tests.support.processes import AUTO, agreed
from tests.support.scenes import dying_backer, want

STALL = ("--pace", 1000)


@pytest.fixture
def run(start, release1, release2, tmp_path):
    """Runs a command as Ann or Bob, who have a home folder each, with release 1, 2 or the `new` one."""

    def run(version, name, *args):
        return start(*args, home=tmp_path / name, tree={1: release1, 2: release2, "new": ROOT}[version])

    return run


def includes(new, old):
    """A line of JSON may gain keys, but keeps those that it had."""
    return all(includes(new[key], it) if isinstance(it, dict) else new[key] == it for key, it in old.items())


@pytest.mark.parametrize(
    ("game", "opener", "guest"),
    [("pokeruno", 1, "new"), ("dvorak", "new", 1), ("dvorak", 2, "new"), ("pokeruno", "new", 2)],
)
def test_a_mixed_table_finishes_and_each_program_verifies_the_others_log(run, game, opener, guest):
    ann = run(opener, "Ann", "host", game, "--port", 0, "--name", "Ann", "--code", "apple", *AUTO)
    bob = run(guest, "Bob", "join", ann.address(), "--name", "Bob", "--code", "apple", *AUTO)
    played, older = {opener: ann.lines(), guest: bob.lines()}, guest if opener == "new" else opener
    old, new = ([line for line in played[it] if line["event"] in ("turn", "result")] for it in (older, "new"))
    logs = {"old": old[-1].pop("log"), "new": new[-1].pop("log")}
    assert len(old) == len(new) and all(map(includes, new, old))

    checks = (
        run(older, "Cy", "verify", logs["new"], "--json"),
        run("new", "Cy", "verify", logs["old"], "--json"),
    )
    (by_old,), (by_new,) = (check.lines() for check in checks)
    assert (by_old["status"], by_old["head"], by_old["opened"]) == ("valid", old[-1]["head"], ["Ann", "Bob"])
    assert includes(by_new, by_old | {"log": logs["old"]})


def test_a_game_that_release_1_left_is_resumed_against_a_friend_who_has_not_updated(run):
    ann = run(1, "Ann", "host", "pokeruno", "--port", 0, "--name", "Ann", "--first", "Bob", *AUTO)
    bob = run(1, "Bob", "join", ann.address(), "--name", "Bob", *AUTO, *STALL)
    bob.says('"turn": 1')
    bob.kill()
    assert agreed(ann, run("new", "Bob", "resume", *AUTO)).terms.names == ("Ann", "Bob")
    listed = run("new", "Bob", "games", "--json").lines()[0]
    assert includes(listed, {"me": "Bob", "outcome": "finished", "resumable": False})


def test_a_match_that_release_2_left_is_resumed_by_whichever_player_has_updated(run, tmp_path):
    ann = run(2, "Ann", "host", "dvorak", "--port", 0, "--name", "Ann", "--code", "a", "--first-to", 2, *AUTO)
    bob = run(2, "Bob", "join", ann.address(), "--name", "Bob", "--code", "a", *AUTO, "--pace", 0.1)
    for player in (ann, bob):
        first = json.loads(player.says(r'(.*"result".*)\n.*"turn": 1,')[1])
    for player in (ann, bob):
        player.kill()

    for updated in ("Ann", "Bob"):
        for name in ("Ann", "Bob"):
            shutil.copytree(tmp_path / name, tmp_path / f"{updated}-updated" / name)
        players = [
            run("new" if it == updated else 2, f"{updated}-updated/{it}", "resume", *AUTO)
            for it in ("Ann", "Bob")
        ]
        agreed(*players)
        results = [line for line in players[0].lines() if line["event"] == "result"]
        wins = {it: sum(it in line["winners"] for line in (first, *results)) for it in ("Ann", "Bob")}
        assert [player.lines()[-1]["score"] for player in players] == [wins, wins]
        own = f"{updated}-updated/{updated}"
        [listed] = run("new", own, "games", "--json").lines()[-1]["matches"]
        checked = run("new", own, "verify", tmp_path / own / "games", "--json").lines()[-1]["match"]
        assert listed["score"] == wins and listed["champion"] and includes(checked, listed)


def test_a_mixed_table_drops_a_lost_seat(run):
    table = ("pokeruno", "--port", 0, "--players", 3, "--first", "Cy")
    ann = run("new", "Ann", "host", *table, "--name", "Ann", "--drop-after", 7, *AUTO)
    bob = run(1, "Bob", "join", ann.address(), "--name", "Bob", "--drop-after", 7, *AUTO)
    cy = run("new", "Cy", "join", ann.address(), "--name", "Cy", *AUTO, *STALL)
    cy.says('"turn": 1')
    cy.kill()
    report = agreed(ann, bob)
    assert report.final and report.machine.tip.gone == ((report.terms.names.index("Cy"), "silent"),)


def test_release_1_accepts_a_log_with_a_superseded_drop(run, tmp_path):
    _, circle = dying_backer(5, "dvorak")
    (tmp_path / "log").write_bytes(want(circle, 3, 4).log(0))
    check = run(1, "Cy", "verify", tmp_path / "log", "--json")
    check.exit_code()
    line = json.loads(check.text["out"])
    assert (line["status"], line["dropped"], line["culprit"]) == ("unfinished", ["West", "Red"], None)
