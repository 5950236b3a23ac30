"""A friend on an older release meets a house rule or a variant that came later."""

import pytest

from p2p.client.commands import Configure
from p2p.client.model import TableSettings
from p2p.client.plans import Host, Join
from p2p.lobby.gossip import LobbyGossip
from tests.support.processes import AUTO
from tests.support.room import current_laptop, run_in_room
from tests.support.sitting import Sitting


def test_both_sides_are_told_who_must_update(start, release1, tmp_path):
    ann = start("host", "dvorak", "--port", 0, "--rule", "locked-banks", *AUTO)
    bob = start("join", ann.address(), "--name", "Bob", *AUTO, home=tmp_path / "bob", tree=release1)
    assert bob.exit_code() == 1 and "You need to update yours." in bob.text["err"]
    ann.says("Bob must update Dealerless to play with locked-banks.")


@pytest.mark.parametrize("release", ["release1", "release2"])
def test_an_older_guest_is_told_to_update_and_a_variant_is_played_without_them(
    start, request, release, tmp_path
):
    (path := tmp_path / "mine.ini").write_text("[variant]\ngame = pokeruno\ntitle = Mine\nstarting hand = 2")
    ann = start("host", "--variant", path, "--port", 0, *AUTO)
    old = request.getfixturevalue(release)
    bob = start("join", ann.address(), "--name", "Bob", *AUTO, home=tmp_path / "bob", tree=old)
    assert bob.exit_code() == 1 and "You need to update yours." in bob.text["err"]
    ann.says("Bob must update Dealerless to play with a variant.")
    cy = start(
        "join", ann.address(), "--name", "Cy", "--log", tmp_path / "cy.log", *AUTO, home=tmp_path / "cy"
    )
    assert cy.exit_code() == ann.exit_code() == 0
    check = start("verify", tmp_path / "cy.log", tree=old)
    assert check.exit_code() == 2 and "Update it." in check.text["out"]


def test_release_1_says_to_update_for_such_a_log(start, release1, toy, tmp_path):
    (log := tmp_path / "game.log").write_bytes(Sitting(house_rules=("score-skips-draw",)).log())
    check = start("verify", log, tree=release1)
    assert check.exit_code() == 2 and "Update it." in check.text["out"]


def test_a_rule_that_would_lose_a_seated_guest_is_refused(monkeypatch):
    post = LobbyGossip.keep_posted

    def as_release_1(gossip, kind, *rest):
        if kind != "attendance" or current_laptop.get().name != "Bob":
            post(gossip, kind, *rest)

    async def scene(room):
        ann = room.laptop("Ann").start(Host(TableSettings("pokeruno")))
        room.laptop("Bob").start(Join())
        await room.until(lambda: ann.now.lobby and ann.now.lobby.members[1:])
        ann.send(Configure(TableSettings("pokeruno", ("separate-piles",))))
        ann.send(Configure(TableSettings("pokeruno", ("separate-piles", "score-skips-draw"))))
        await room.until(lambda: ann.said("Bob must update Dealerless to play with score-skips-draw."))
        assert ann.now.lobby.settings.house_rules == ("separate-piles",)

    monkeypatch.setattr(LobbyGossip, "keep_posted", as_release_1)
    run_in_room(scene)
