"""Which terms a player signs, and what becomes of a start that not all sign."""

from dataclasses import replace

import pytest

from p2p.lobby import consent, gossip, host
from p2p.lobby.commands import SitOut
from p2p.lobby.following import CallOff
from p2p.lobby.model import Facts, TableSettings
from tests.support.lobbies import Room


def propose(room, terms=lambda terms: terms, **roster):
    """The opener changes the lobby and proposes a game in one breath."""
    room.host.roster = replace(room.host.roster, **roster)
    room.host._propose(room.host.roster.members, room.opener.table.company.present, room.now_s, room.unix_s)
    room.host.roster = replace(room.host.roster, terms=terms(room.host.roster.terms))
    room.settle()


@pytest.mark.parametrize("change", [{"game": "dvorak"}, {"house_rules": ("separate-piles",)}, {"first": 0}])
def test_a_guest_does_not_sign_terms_that_differ_from_the_roster(change):
    room = Room()
    bob = room.enter("Bob")
    propose(room, lambda terms: replace(terms, **change))
    assert not bob.signed and "did not sign" in bob.said("notice")[0]


@pytest.mark.parametrize(
    ("change", "seconds"),
    [
        ({"settings": TableSettings("dvorak")}, consent.RULES_SHOWN_S),
        ({"settings": TableSettings("pokeruno", ("separate-piles",))}, consent.RULES_SHOWN_S),
        ({"settings": TableSettings("pokeruno", clock_s=5)}, consent.RULES_SHOWN_S),
        ({"first": "Ann"}, consent.SEATS_SHOWN_S),
    ],
)
@pytest.mark.parametrize("objects", [False, True])
def test_a_guest_signs_only_what_has_been_on_their_screen_and_can_sit_it_out(change, seconds, objects):
    room = Room()
    bob = room.enter("Bob", screen=True)
    room.wait(10)
    room.host._first = change.get("first", "")
    propose(room, **change)
    room.wait(seconds - 1)
    assert not bob.signed and (bob.lobby.settings, bob.lobby.first) == (
        room.host.roster.settings,
        change.get("first"),
    )
    if objects:
        bob.do(SitOut(True))
    room.wait(1)
    assert len(bob.signed) == (not objects)


@pytest.mark.parametrize(
    ("own", "given", "signs"),
    [
        ("Bob", "Carol", False),
        ("Bob", "Bo 2", False),
        ("Bob", "Bob 2", True),
        ("B" * 24, "B" * 22 + " 2", True),
    ],
)
def test_a_guest_signs_under_no_name_but_their_own(own, given, signs):
    room = Room()
    bob = room.enter(own)
    ann, guest = room.host.roster.members
    propose(room, members=(ann, guest._replace(name=given)))
    assert bool(bob.signed) == signs


def test_bots_play_only_beside_whoever_runs_them():
    room = Room(bots=1)
    bob, _ = room.enter("Bob"), room.enter("Cy")
    room.opener.do(SitOut(True))
    room.opener.start()
    assert bob.signed[0].terms.names == ("Bob", "Cy")

    room = Room(bots=1)
    bob = room.enter("Bob")
    propose(room, lambda terms: replace(terms, players=terms.players[1:]))
    assert not bob.signed and "whose computer runs them" in bob.said("notice")[0]


@pytest.mark.parametrize("change", [{"number": 2}, {"match": 7}, {"first_to": 1}])
def test_a_guest_does_not_sign_terms_whose_other_seats_outvote_its_stamp(change):
    room = Room(bots=1, first_to=3)
    bob = room.enter("Bob")
    stamp = bob.table.keeper.stamp._replace(**change)

    def restamped(terms):
        players = (it._replace(nonce=stamp.nonce()) if it.key != bob.key else it for it in terms.players)
        return replace(terms, players=tuple(players))

    propose(room, restamped)
    assert not bob.signed and "stamped as another" in bob.said("notice")[0]


def test_a_guest_does_not_sign_a_game_that_leaves_out_most_of_the_match():
    room = Room(eager=True, players=4, first_to=3)
    bob, _, _ = (room.enter(name) for name in ("Bob", "Cy", "Dee"))
    room.finish(0)
    bob.ready()
    propose(room, lambda terms: replace(terms, players=terms.players[:2]))
    assert len(bob.signed) == 1 and "lacked most of this match's people" in bob.said("notice")[-1]


def test_an_opener_who_has_stamped_a_nonce_cannot_pass_for_release_1():
    room = Room(first_to=2)
    bob = room.enter("Bob")
    said = bob.table.company._gossip._authors[room.opener.key]
    said.here = said.here._replace(facts=Facts(release=1), nonce=bytes(32))
    bob.table.company.take_stock(bob.table._me.here, 0)
    bob.table.company.roster = replace(
        room.host.roster, members=(room.host.roster.members[0]._replace(wins=2),)
    )
    assert not bob.lobby.champions


def test_a_nonce_is_never_signed_twice():
    room = Room(eager=True, players=2)
    bob = room.enter("Bob")
    room.finish(0)
    bob.ready()
    old = bob.signed[0].terms
    room.host.roster = replace(room.host.roster, terms=replace(old, opened_at=1, first=1), scored=False)
    room.settle()
    assert len(bob.signed) == 1


@pytest.mark.parametrize("vanishes", [True, False])
def test_a_start_that_not_all_sign_returns_to_the_lobby(vanishes):
    room = Room()
    bob, cy = room.enter("Bob"), room.enter("Cy")
    room.opener.start()
    room.progress("agree", awaited=(2,))
    if vanishes:
        room.vanish(cy)
    room.wait(gossip.RECONNECT_GRACE_S + 2 if vanishes else host.SIGNING_TIMEOUT_S + 2)
    failed = bob.signed[0]
    assert bob.orders[-1] == room.opener.orders[-1] == CallOff(failed.terms.id)
    room.opener.start()
    again = bob.signed[1]
    assert len(again.terms.players) == 3 - vanishes
    assert again.seats[0].seed != failed.seats[0].seed
    assert {it.nonce for it in again.terms.players}.isdisjoint(it.nonce for it in failed.terms.players)


def test_an_opener_who_has_seen_the_deal_cannot_call_the_game_off():
    room = Room(eager=True, players=2)
    bob = room.enter("Bob")
    room.progress("reveal")
    room.host.roster = replace(room.host.roster, terms=None, called_off=(bob.table.game.terms.id,))
    room.settle()
    assert bob.orders == bob.signed and bob.table.game.is_busy
