"""The promises: a friend who has not updated can still play, and what release 1 stored still opens."""

import json

import pytest

from tests.cli.processes import AUTO, ROOT, agreed
from tests.support.scenes import dying_backer, want

STALL = ("--pace", 1000)


@pytest.fixture
def run(start, release1, tmp_path):
    """Runs a command as Ann or Bob, who have a home folder each, with the `old` program or the `new`."""

    def run(version, name, *args):
        return start(*args, home=tmp_path / name, tree={"old": release1, "new": ROOT}[version])

    return run


def includes(new, old):
    """A line of JSON may gain keys, but keeps those that it had."""
    return old.items() <= new.items()


@pytest.mark.parametrize(("game", "opener", "guest"), [("pokeruno", "old", "new"), ("dvorak", "new", "old")])
def test_a_mixed_table_finishes_and_each_program_verifies_the_others_log(run, game, opener, guest):
    ann = run(opener, "Ann", "host", game, "--port", 0, "--name", "Ann", "--code", "apple", *AUTO)
    bob = run(guest, "Bob", "join", ann.address(), "--name", "Bob", "--code", "apple", *AUTO)
    played = {opener: ann.lines(), guest: bob.lines()}
    old, new = ([line for line in played[it] if line["event"] in ("turn", "result")] for it in ("old", "new"))
    logs = {"old": old[-1].pop("log"), "new": new[-1].pop("log")}
    assert len(old) == len(new) and all(map(includes, new, old))

    checks = (
        run("old", "Cy", "verify", logs["new"], "--json"),
        run("new", "Cy", "verify", logs["old"], "--json"),
    )
    (by_old,), (by_new,) = (check.lines() for check in checks)
    assert (by_old["status"], by_old["head"], by_old["opened"]) == ("valid", old[-1]["head"], ["Ann", "Bob"])
    assert includes(by_new, by_old | {"log": logs["old"]})


def test_a_game_that_release_1_left_is_resumed_against_a_friend_who_has_not_updated(run):
    ann = run("old", "Ann", "host", "pokeruno", "--port", 0, "--name", "Ann", "--first", "Bob", *AUTO)
    bob = run("old", "Bob", "join", ann.address(), "--name", "Bob", *AUTO, *STALL)
    bob.says('"turn": 1')
    bob.kill()
    assert agreed(ann, run("new", "Bob", "resume", *AUTO)).terms.names == ("Ann", "Bob")
    listed = run("new", "Bob", "games", "--json").lines()[0]
    assert includes(listed, {"me": "Bob", "outcome": "finished", "resumable": False})


def test_a_mixed_table_drops_a_lost_seat(run):
    table = ("pokeruno", "--port", 0, "--players", 3, "--first", "Cy")
    ann = run("new", "Ann", "host", *table, "--name", "Ann", "--drop-after", 7, *AUTO)
    bob = run("old", "Bob", "join", ann.address(), "--name", "Bob", "--drop-after", 7, *AUTO)
    cy = run("new", "Cy", "join", ann.address(), "--name", "Cy", *AUTO, *STALL)
    cy.says('"turn": 1')
    cy.kill()
    report = agreed(ann, bob)
    assert report.final and report.machine.tip.gone == ((report.terms.names.index("Cy"), "silent"),)


def test_release_1_accepts_a_log_with_a_superseded_drop(run, tmp_path):
    _, circle = dying_backer(5, "dvorak")
    (tmp_path / "log").write_bytes(want(circle, 3, 4).log(0))
    check = run("old", "Cy", "verify", tmp_path / "log", "--json")
    check.exit_code()
    line = json.loads(check.text["out"])
    assert (line["status"], line["dropped"], line["culprit"]) == ("unfinished", ["West", "Red"], None)
