import pytest

from p2p.client.news import lobby_news
from p2p.errors import UserError
from p2p.lobby import gossip
from p2p.lobby.commands import Configure, Declare, Pause, SitOut, StandIn
from p2p.lobby.formats import Note, read_roster, write_attendance, write_roster
from p2p.lobby.model import TableSettings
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
        "attendance", (*fields, (("juggling", 3), *facts), settings, excuses, "more"), room.now_s
    )
    [(_, note)] = eve.table.company.outbox()
    assert Note.read(note).open(room.table_id)["facts"] == eve.table.facts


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
