"""Proposing a card: who has a say, and what one changed program can do."""

from dataclasses import replace
from unittest import mock

import pytest

from engine.amendment import amended
from engine.games import GAMES, read_variant, signed_form
from engine.variants.model import Variant
from p2p.client.card_news import outcome
from p2p.errors import UserError
from p2p.lobby import proposals
from p2p.lobby.commands import Answer, Configure, Declare, Propose, SitOut, StandIn, TurnAway, Withdraw
from p2p.lobby.host import INVENTING_TIMEOUT_S
from p2p.lobby.model import Standing, TableSettings
from tests.support.lobbies import Room
from tests.support.proposals import card

STANDARD = Variant("dvorak")


def table(*names, **settings):
    room = Room(game="dvorak", **settings)
    people = [room.opener]
    for name in names or ("Bob", "Cy"):
        people.append(room.enter(name, screen=True))
        for other in people[1:-1]:
            room.link(people[-1], other)
    room.wait(5)
    return room, *people


def answer(person, agrees=True, at=-1):
    person.do(Answer(person.lobby.proposals[at].id, agrees))


def standing(person):
    return person.lobby.proposals[-1].standing


def variant(person):
    return person.lobby.settings.variant


def put_in(opener, changed):
    opener.do(Configure(TableSettings("dvorak", signed_form(changed))))


def test_a_card_goes_in_when_all_accept_under_its_authors_name_and_is_played_with_no_more_reading():
    room, ann, bob, cy = table()
    bob.do(Propose(card(by="Ann")))
    answer(ann)
    assert variant(cy) == STANDARD and cy.lobby.proposals[0].awaited == ("Cy",)
    answer(cy)
    assert [standing(it) for it in (ann, bob, cy)] == [Standing.AGREED] * 3
    ann.start()
    room.wait(5)
    assert [it.signed[0].terms.variant.sections for it in (ann, bob, cy)] == [(card(by="Bob"),)] * 3


def test_a_card_added_after_a_standard_game_reaches_the_guests_and_the_score_goes_on():
    room, ann, bob = table("Bob", first_to=3)
    ann.start()
    room.wait(5)
    with pytest.raises(UserError, match="Not until this game is over"):
        bob.do(Propose(card()))
    room.finish(1)
    bob.do(Propose(card()))
    answer(ann)
    assert variant(bob).sections == (card(by="Bob"),)
    assert bob.lobby.score == (("Ann", 0), ("Bob", 1))


def test_a_refusal_names_its_author_outlasts_them_and_the_amended_card_is_asked_afresh():
    room, ann, bob, cy = table()
    bob.do(Propose(card()))
    answer(ann)
    answer(cy, False)
    assert outcome(bob.lobby.proposals[0]) == 'Cy refused your K "Ransom".'
    room.vanish(cy)
    room.wait(30)
    assert standing(ann) is Standing.REFUSED and variant(ann) == STANDARD
    bob.do(Propose(card(text="Draw 1 card.")))
    assert ann.lobby.proposals[0].asks_me and variant(ann) == STANDARD


def test_bots_spectators_unattended_seats_and_those_who_are_away_have_no_say_and_must_read_it():
    room, ann, bob, cy = table(bots=1)
    room.enter("Auto")
    eve = room.enter("Eve", watches=True, screen=True)
    room.wait(5)
    bob.do(StandIn())
    cy.do(SitOut())
    with pytest.raises(UserError, match="watching"):
        eve.do(Propose(card()))
    ann.do(Propose(card()))
    assert standing(eve) is Standing.AGREED and eve.lobby.proposals[0].agreed == ("Ann",)
    assert bob.table.facts.reading and cy.table.facts.reading and not ann.table.facts.reading


def test_a_latecomer_is_asked_too():
    room, ann, bob = table("Bob")
    bob.do(Propose(card()))
    dee = room.enter("Dee", screen=True)
    room.wait(5)
    answer(ann)
    assert dee.lobby.proposals[0].asks_me and variant(ann) == STANDARD
    answer(dee)
    assert variant(dee).sections


def test_silence_is_not_consent():
    room, ann, bob, cy = table()
    bob.do(Propose(card()))
    answer(ann)
    room.wait(proposals.ANSWERING_S)
    assert outcome(ann.lobby.proposals[0]).endswith("Cy did not answer.") and variant(ann) == STANDARD
    with pytest.raises(UserError, match="no longer open"):
        answer(cy)
    dee = room.enter("Dee", screen=True)
    room.wait(5)
    assert dee.lobby.members[1].facts.proposal and dee.lobby.proposals == ()


def test_endless_proposals_hold_the_next_game_only_so_long_and_the_opener_need_not_wait():
    room, ann, bob = table("Bob")
    ann.start()
    room.finish(0)
    bob.do(Propose(card()))
    ann.ready()
    bob.ready()
    for _ in range(INVENTING_TIMEOUT_S // 20):
        assert len(ann.signed) == 1
        bob.do(Propose(card()))
        room.wait(20)
    assert len(ann.signed) == 2 and not ann.lobby.proposals
    room.finish(0)
    bob.do(Declare("writing", True))
    bob.ready()
    ann.start()
    assert len(bob.signed) == 3


def test_two_proposals_both_go_in_unless_they_are_for_one_card():
    _, ann, bob, cy = table()
    for person, proposed in (ann, card()), (bob, card("Q")), (cy, card(text="Draw 5 cards.")):
        person.do(Propose(proposed))
    for at, person in (0, bob), (1, cy), (1, ann), (0, cy):
        answer(person, at=at)
    assert [it.standing for it in cy.lobby.proposals] == [Standing.AGREED] * 2 + [Standing.OVERTAKEN]
    assert [it.by for it in variant(cy).sections] == ["Bob", "Ann"] and not cy.table.facts.reading


def test_someone_who_is_cut_off_keeps_their_say_for_a_while():
    room, ann, bob, cy = table()
    bob.do(Propose(card()))
    room.vanish(cy)
    answer(ann)
    room.wait(proposals.MISSED_FOR_S - 1)
    assert variant(ann) == STANDARD
    room.wait(10)
    assert bob.lobby.proposals[0].agreed == ("Bob", "Ann") and variant(bob).sections


def test_an_older_release_is_named_as_the_obstacle():
    _, ann, bob, cy = table()
    bob.do(Propose(card()))
    cy.do(Declare("release", 2))
    cy.do(StandIn())
    answer(ann)
    assert "Cy must update" in ann.lobby.proposals[0].obstacle and variant(ann) == STANDARD
    with pytest.raises(UserError, match="Cy must update"):
        ann.do(Propose(card("Q")))


def test_the_tables_cards_wait_while_it_plays_the_other_game():
    _, ann, bob = table("Bob")
    bob.do(Propose(card()))
    answer(ann)
    grown = variant(ann)
    ann.do(Configure(TableSettings("pokeruno")))
    assert ann.lobby.variant_for("dvorak") == bob.lobby.variant_for("dvorak") == grown


@pytest.mark.parametrize("refuses", [True, False])
def test_an_opener_cannot_claim_an_agreement_that_was_not_given(refuses):
    room, ann, bob, cy = table()
    bob.do(Propose(card()))
    answer(ann)
    if refuses:
        answer(cy, False)
    put_in(ann, amended(STANDARD, card(by="Bob")))
    ann.start()
    room.wait(10)
    assert outcome(bob.lobby.proposals[0]).endswith("did not hear Cy accept it.")
    assert cy.table.facts.reading and not cy.signed


def test_an_opener_cannot_silence_a_player_by_leaving_them_out_of_the_roster():
    room, ann, bob, cy = table()
    bob.do(Propose(card()))
    ann.do(TurnAway(cy.key))
    put_in(ann, amended(STANDARD, card(by="Bob")))
    room.wait(5)
    assert standing(bob) is Standing.IMPOSED


@pytest.mark.parametrize(
    "swap",
    [
        lambda it: amended(it, card(text="Draw 9 cards.", by="Bob")),
        lambda it: replace(it, sections=(card(by="Ann"),)),
        lambda it: amended(it, card("Kh", "Draw 9 cards.")),
        lambda it: replace(it, settings=(("hand limit", 1),)),
        lambda it: replace(it, house_rules=("locked-banks",)),
    ],
)
def test_an_opener_cannot_slip_in_anything_else(swap):
    room, ann, bob, cy = table()
    other = swap(amended(STANDARD, card(by="Bob")))
    bob.do(Propose(card()))
    answer(cy)
    put_in(ann, GAMES["dvorak"].schema().checked(other))
    ann.start()
    room.wait(10)
    assert standing(cy) is Standing.OVERTAKEN
    assert cy.table.facts.reading and bob.table.facts.reading and not (cy.signed or bob.signed)


def test_accepting_a_card_is_not_reading_the_variant_that_it_joins():
    party = read_variant("[variant]\ngame = dvorak\ntitle = Party\n[3]\naction = Draw 9 cards.")
    _, ann, bob = table("Bob", house_rules=signed_form(party))
    ann.do(Propose(card()))
    answer(bob)
    assert variant(bob).title == "Party + our cards" and bob.table.facts.reading


def forge(person, fact, answers=None):
    """Post any fact, and if it can be read, the author's own answer to it."""
    if answers is None:
        try:
            answers = ((proposals._count_of(person.key, "Bob", fact, STANDARD).id, True),)
        except ValueError:
            answers = ()
    with mock.patch.object(
        person.table._me, "proposals", mock.Mock(facts={"proposal": fact, "answers": answers})
    ):
        person.room.settle()


@pytest.mark.parametrize(
    "fact",
    [
        (bytes(16), "K", "\x1b[2J", "Draw 2 cards."),
        (bytes(16), "K", "x" * 41, "Draw 2 cards."),
        (bytes(16), "K", "", "Draw 2 cards. " * 5),
        (bytes(16), "K", "", "Draw 2 cards. " * 4000),
        (bytes(16), "K", "", "Win the game."),
        (bytes(16), "K", "Empty", ""),
        (bytes(16), "variant", "", "Draw 2 cards."),
        (bytes(16), "3", "", "Draw 3 cards."),
        (bytes(16), "K", 7, "Draw 2 cards."),
        (bytes(16), "K", "", "Draw 2 cards.", "Ann"),
        ((), (), (), ()),
    ],
)
def test_a_peers_proposal_is_checked_as_a_file_would_be(fact):
    _, ann, bob = table("Bob")
    forge(bob, fact)
    assert ann.lobby.members[1].facts.proposal == fact and ann.lobby.proposals == ()


def test_a_title_cannot_add_a_line_to_the_variant():
    _, ann, bob = table("Bob")
    forge(bob, (bytes(16), "K", "A\nby = Ann\n[Q]\naction = Draw 9", "Draw 2 cards."))
    assert ann.lobby.proposals[0].card == card(title="A by = Ann [Q] action = Draw 9", by="Bob")


def test_a_guest_cannot_sign_as_another():
    _, ann, twin, quoter = table("Ann", '"Ann"')
    twin.do(Propose(card()))
    quoter.do(Propose(card("Q")))
    assert [it.card.by for it in ann.lobby.proposals] == ["Ann 2", "'Ann'"]


def test_answers_cannot_be_used_again_or_for_another_card():
    _, ann, bob, cy = table()
    bob.do(Propose(card()))
    fact, answers = bob.table.facts.proposal, bob.table.facts.answers
    answer(cy)
    forge(bob, (*fact[:3], "Draw 9 cards."))
    answer(ann)
    assert ann.lobby.proposals[0].awaited == ("Cy",)
    bob.do(Withdraw())
    forge(bob, fact, answers)
    assert standing(ann) is Standing.WITHDRAWN and variant(ann) == STANDARD


def test_a_flood_of_proposals_is_not_read():
    _, ann, bob = table("Bob")
    seen = set()
    for number in range(20):
        forge(bob, (bytes([number]) * 16, "K", "", "Draw 2 cards."))
        seen.add(ann.lobby.proposals[0].id)
    assert len(seen) == proposals.RATE[1]
