from dataclasses import replace

import pytest

from p2p.client.news import lobby_news
from p2p.errors import UserError
from p2p.lobby import consent, gossip, host, succession
from p2p.lobby.commands import Configure, Declare, Pause, SitOut, StandIn
from p2p.lobby.following import CallOff
from p2p.lobby.formats import Note, read_roster, write_attendance, write_roster
from p2p.lobby.model import Facts, TableSettings
from p2p.lobby.notes import Roster
from p2p.log.signing import Signer
from tests.support.lobbies import Room


def names(person):
    return [member.name for member in person.lobby.members]


def test_a_person_starts_the_game_and_everyone_signs_the_same_terms():
    room = Room(bots=1, house_rules=("separate-piles",), first="bob")
    bob = room.enter("Bob")
    assert names(bob) == ["Ann", "Bot", "Bob"] and not bob.signed
    room.opener.start()
    [ours], [theirs] = room.opener.signed, bob.signed
    assert ours.terms == theirs.terms
    assert (ours.terms.house_rules, ours.terms.first) == (("separate-piles",), 2)
    assert [(seat.seat, seat.bot) for seat in ours.seats + theirs.seats] == [
        (0, None),
        (1, "normal"),
        (2, None),
    ]


def test_with_no_screen_the_game_starts_when_the_table_is_full():
    room = Room(eager=True, players=3)
    bob = room.enter("Bob")
    assert not bob.signed
    assert len(room.enter("Cy").signed) == len(bob.signed) == 1


def test_someone_who_cannot_reach_the_opener_sits_down_through_a_player():
    room = Room()
    cy = room.enter("Cy", through=room.enter("Bob"))
    room.wait(3 * gossip.ABSENT_AFTER_S)
    room.opener.start()
    assert cy.signed[0].terms.names == ("Ann", "Bob", "Cy")


def test_names_that_clash_are_told_apart():
    room = Room()
    room.enter("ann")
    assert names(room.enter("\uff21nn\x1b")) == ["Ann", "ann 2", "\uff21nn 3"]


def test_a_full_table_refuses_and_the_same_key_may_try_again_later():
    room, signer = Room(players=2), Signer(bytes(32))
    bob, cy = room.enter("Bob"), room.enter("Cy", signer=signer)
    assert "full" in cy.table.ended
    for person in (cy, bob):
        room.vanish(person)
    room.unix_s += 5
    room.wait(gossip.RECONNECT_GRACE_S + 1)
    again = room.enter("Cy", signer=signer)
    assert again.table.ended is None and names(again) == ["Ann", "Cy"]


def test_whoever_is_turned_away_stays_out():
    room, signer = Room(), Signer(bytes(32))
    eve = room.enter("Eve", signer=signer)
    room.host.turn_away(eve.key)
    room.settle()
    assert "turned you away" in eve.table.ended
    room.vanish(eve)
    room.unix_s += 5
    assert "turned you away" in room.enter("Evelyn", signer=signer).table.ended
    assert names(room.opener) == ["Ann"]


def test_the_opener_has_no_power_over_a_game_in_play_and_others_have_none_at_all():
    room = Room()
    bob = room.enter("Bob")
    with pytest.raises(UserError, match="Only the player who runs"):
        bob.start()
    room.opener.start()
    for request in (
        room.opener.start,
        room.opener.ready,
        lambda: room.opener.do(Configure(TableSettings("dvorak"))),
    ):
        with pytest.raises(UserError, match="Not until this game is over"):
            request()
    with pytest.raises(UserError, match="Only a vote"):
        room.host.turn_away(bob.key)
    assert len(bob.signed) == 1


def test_only_a_seats_key_takes_it_back():
    room = Room(eager=True, players=2)
    room.vanish(room.enter("Bob"))
    room.progress("move")
    room.wait(60)
    assert "full" in room.enter("Bob").table.ended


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


def test_the_players_of_a_game_that_is_starting_are_shown_as_ready():
    room = Room()
    bob = room.enter("Bob")
    room.opener.start()
    assert bob.lobby.playing and all(member.ready for member in bob.lobby.members)


def test_a_declared_fact_reaches_everyone_and_one_of_a_later_release_is_passed_over():
    room = Room()
    bob, eve = room.enter("Bob"), room.enter("Eve", watches=True)
    eve.do(Declare("showing", True))
    assert bob.lobby.shown_by == ("Eve",)
    *fields, facts, settings, excuses = write_attendance(eve.table.company._posted)
    eve.table.company._gossip.post(
        "attendance", (*fields, (("juggling", 3), *facts), settings, excuses, "more")
    )
    [(_, note)] = eve.table.company.outbox()
    assert Note.read(note).open(room.table_id)["facts"] == eve.table.facts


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


def test_release_2_is_told_of_a_break_and_its_own_ends_when_its_player_goes():
    room = Room(clock_s=30)
    bob = room.enter("Bob")
    post, count = bob.table.company._gossip.keep_posted, [0]

    def as_release_2(kind, here, write, now_s):
        here = here._replace(pauses=count[0])
        post(kind, here, (lambda it: write(it)[:8]) if kind == "attendance" else write, now_s)

    bob.table.company._gossip.keep_posted = as_release_2
    for wanted, sent in ((True, 1), (False, 2)):
        room.opener.do(Pause(wanted))
        assert bob.table.company.heard[room.opener.key].pauses == sent
    count[0] = 3
    room.settle()
    assert room.opener.lobby.paused_by == ("Bob",)
    room.vanish(bob)
    room.wait(gossip.RECONNECT_GRACE_S + 1)
    assert not room.opener.lobby.paused


def test_first_me_is_the_opener_even_with_a_guest_called_me():
    room = Room(first="me")
    assert room.enter("Me").lobby.first == "Ann"


def test_a_match_counts_its_own_games_and_a_tie_gets_a_decider():
    room = Room(eager=True, players=2)
    ann, bob = room.opener, room.enter("Bob")

    def play(*winners):
        room.finish(*winners)
        lobby = bob.lobby
        if winners == (0,) and lobby.games_played == 2:
            room.opener.do(Configure(TableSettings("pokeruno", first_to=1)))
            room.settle()
            lobby = bob.lobby
        ann.ready(), bob.ready()
        return dict(lobby.score), lobby.champions, room.host.roster

    assert play(0)[:2] == ({"Ann": 1, "Bob": 0}, ())
    assert play(0)[:2] == ({"Ann": 0, "Bob": 0}, ())
    *tied, roster = play(0, 1)
    assert tied == [{"Ann": 1, "Bob": 1}, ()]
    assert read_roster(write_roster(roster)).settings.first_to == 2, "release 1 would leave"
    assert play(1)[:2] == ({"Ann": 1, "Bob": 2}, ("Bob",))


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


def test_a_match_keeps_score_rotates_the_first_player_and_takes_in_latecomers():
    room = Room(first_to=2)
    ann, bob = room.opener, room.enter("Bob")
    ann.start()
    cy = room.enter("Cy")
    assert [order.seats for order in cy.orders] == [()]
    room.finish(1, began=1)
    room.opener.do(Configure(TableSettings("dvorak", (), 2)))
    ann.ready()
    assert not cy.signed
    bob.ready()
    terms = cy.signed[0].terms
    assert (terms.game, terms.names, terms.first) == ("dvorak", ("Ann", "Bob", "Cy"), 2)
    room.finish(0, 1)
    assert [member.wins for member in cy.lobby.members] == [1, 2, 0]
    assert (cy.lobby.champions, cy.lobby.games_played, cy.lobby.first) == (("Bob",), 2, "Ann")
    for person in (ann, bob, cy):
        person.ready()
    assert len(bob.signed) == 3 and not any(member.wins for member in bob.lobby.members)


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
    assert (bob.lobby.table, bob.lobby.settings, names(bob)) == ("Friday", settings, ["Bob", "Bot", "Cy"])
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


def test_the_others_are_told_when_a_player_saves_and_leaves():
    room = Room(eager=True, players=2)
    bob = room.enter("Bob")
    room.progress("move")
    bob.table.leave()
    room.wait(3 * gossip.REFRESH_S)
    assert room.opener.said("notice") == ["Bob has left, and can resume the game."]


@pytest.mark.parametrize(
    ("plan", "why"),
    [
        ({"players": 5}, "takes 2 to 4 players"),
        ({"players": 0}, "takes 2 to 4 players"),
        ({"players": 2, "bots": 2}, "at most 1 bot"),
        (
            {"house_rules": ("seven-matches-bank",)},
            "no house rule 'seven-matches-bank'. It has separate-piles",
        ),
        ({"players": 2, "bots": 1, "first": "Zed"}, "Nobody here is called Zed"),
        ({"game": "chess"}, "no game called chess"),
    ],
)
def test_a_table_that_cannot_be_is_refused_with_the_reason(plan, why):
    with pytest.raises(UserError, match=why):
        Room(**plan)


def after_a_game():
    room = Room()
    bob = room.enter("Bob", screen=True)
    room.opener.start()
    room.wait(5)
    assert bob.lobby.playing == {room.opener.key, bob.key}
    room.finish(0)
    assert not bob.lobby.playing
    return room, bob


def test_when_all_have_stepped_away_the_next_game_waits_for_a_person_and_not_for_a_bot():
    room, bob = after_a_game()
    bob.do(StandIn(True))
    room.opener.do(StandIn())
    cy = room.enter("Cy")
    room.wait(10)
    assert cy.lobby.members[2].ready and len(bob.signed) == 1
    room.opener.ready()
    room.wait(30)
    assert len(bob.signed) == 2


def test_the_table_is_told_of_a_change_of_mind_and_of_a_bot_added_in_a_game():
    room, bob = after_a_game()
    bob.do(SitOut(True))
    room.settle()
    before = room.opener.lobby
    bob.ready()
    assert list(lobby_news(before, room.opener.lobby)) == ["Bob plays the next game after all."]
    room.opener.ready()
    room.wait(10)
    before = bob.lobby
    room.host.add_bot("easy")
    room.settle()
    assert list(lobby_news(before, bob.lobby)) == ["Bot, a bot, plays from the next game."]


def test_a_table_known_only_from_a_game_has_room_for_those_who_missed_it():
    room, _ = after_a_game()
    roster = Roster.of_game(room.host.roster.terms, "Friday")
    assert (len(roster.members), roster.seats) == (2, 4)
