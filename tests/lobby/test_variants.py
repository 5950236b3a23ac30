"""Nobody plays a variant that they were not shown."""

from dataclasses import replace

from engine.games import read_variant, signed_form
from p2p.lobby.commands import Configure, Shown, StandIn
from p2p.lobby.host import READING_TIMEOUT_S, LobbyHost
from p2p.lobby.model import TableSettings
from tests.support.lobbies import Room

MINE = read_variant("[variant]\ngame = pokeruno\ntitle = Mine\n[pair]\neffect = Reset the board.")
SAME_TITLE = replace(MINE, settings=(("reshuffles", 1),))


def table(**more):
    room = Room(house_rules=signed_form(MINE), **more)
    return room, room.opener, room.enter("Bob", screen=True)


def test_a_game_waits_until_a_guest_has_been_shown_the_variant():
    room, ann, bob = table()
    ann.start()
    room.wait(30)
    assert not (ann.signed or bob.signed)
    assert [member.facts.reading for member in ann.lobby.members] == [False, True]
    bob.do(Shown(MINE))
    assert bob.signed[0].terms.variant == MINE


def test_having_seen_another_variant_with_that_title_is_not_enough():
    room, ann, bob = table()
    bob.do(Shown(MINE))
    ann.do(Configure(TableSettings("pokeruno", signed_form(SAME_TITLE))))
    ann.start()
    room.wait(30)
    assert not bob.signed


def test_a_guest_does_not_sign_for_an_opener_that_will_not_wait(monkeypatch):
    room, ann, bob = table()
    monkeypatch.setattr(LobbyHost, "_due", lambda host, *_: [] if host.roster.terms else host.roster.members)
    room.wait(10)
    assert ann.signed and not bob.signed


def test_the_others_go_on_without_someone_who_never_reads_it():
    room, ann, bob = table(bots=1)
    ann.start()
    room.wait(READING_TIMEOUT_S)
    assert ann.signed[0].terms.names == ("Ann", "Bot") and not bob.signed


def test_nobody_waits_for_a_reader_who_has_stepped_away():
    _, ann, bob = table(bots=1)
    bob.do(StandIn())
    ann.start()
    assert ann.signed[0].terms.names == ("Ann", "Bot")


def test_the_variant_outlasts_its_opener():
    room, ann, bob = table()
    cy = room.enter("Cy")
    room.link(bob, cy)
    room.vanish(ann)
    room.wait(40)
    assert bob.table.is_opener and bob.lobby.settings.variant == MINE
    assert bob.table.facts.reading
