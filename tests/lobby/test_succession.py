"""Who leads a table once its opener has gone."""

import pytest

from p2p.lobby import gossip, succession
from p2p.lobby.model import TableSettings
from p2p.log.signing import Signer
from tests.support.lobbies import Room


def test_the_game_and_its_score_outlive_the_opener():
    room = Room(eager=True, players=3)
    bob, cy = room.enter("Bob"), room.enter("Cy")
    room.link(bob, cy)
    room.progress("move")
    room.vanish(room.opener)
    room.wait(2 * succession.NOBODY_LEFT_S)
    late = room.enter("Dee", watches=True, through=cy)
    assert late.table.game.terms == bob.table.game.terms
    room.finish(1)
    assert bob.table.ended is None
    assert [(it.wins, it.connected) for it in cy.lobby.members] == [(0, False), (1, True), (0, True)]
    assert bob.lobby.spectators == ("Dee",)


@pytest.mark.parametrize("politely", [True, False])
def test_the_next_in_line_takes_over_a_lobby_with_its_settings_and_bots(politely):
    room = Room(bots=1, first_to=3, clock_s=30, house_rules=("separate-piles",))
    bob, cy = room.enter("Bob"), room.enter("Cy")
    room.link(bob, cy)
    settings = bob.lobby.settings
    if politely:
        room.opener.table.leave()
        room.settle()
    room.vanish(room.opener)
    room.wait(succession.OPENER_LEFT_S if politely else succession.OPENER_LOST_S + gossip.RECONNECT_GRACE_S)
    assert bob.table.is_opener and not cy.table.is_opener and bob.table.id != room.table_id
    assert (bob.lobby.table, bob.lobby.settings) == ("Friday", settings)
    assert [member.name for member in bob.lobby.members] == ["Bob", "Bot", "Cy"]
    assert settings == TableSettings("pokeruno", ("separate-piles",), 3, 30)

    claim = bob.table.leadership.claim()
    cy.table.company.meet(Signer(bytes(32)).key, claim, room.now_s)
    cy.table.company.meet(bob.key, claim._replace(origin=bytes(16)), room.now_s)
    room.settle()
    assert cy.table.id == room.table_id, "it followed a stranger, or another evening"
    cy.table.company.meet(bob.key, claim, room.now_s)
    room.settle()
    assert cy.table.id == bob.table.id


def test_nobody_is_drawn_out_of_a_game_that_has_all_its_players():
    room = Room(eager=True, players=2)
    bob = room.enter("Bob")
    room.progress("move")
    strongest = succession.Claim(room.table_id, True, True, 16, 99, b"\xff" * 16)
    bob.table.company.meet(room.opener.key, strongest, room.now_s)
    room.settle()
    assert bob.table.id == room.table_id


def test_a_spectator_left_alone_is_told():
    room = Room()
    eve = room.enter("Eve", watches=True)
    room.vanish(room.opener)
    room.wait(succession.NOBODY_LEFT_S + 5)
    assert "has closed" in eve.table.ended
