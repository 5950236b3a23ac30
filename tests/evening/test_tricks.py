"""A changed program that forges no signature, but leads the honest ones into giving their match away."""

import secrets
from dataclasses import replace

import pytest
import trio

from cli.present.evening import cautions
from p2p import wire
from p2p.audit.report import verify
from p2p.client.commands import Configure, SitOut, Start, TurnAway
from p2p.client.model import TableSettings, Wait
from p2p.client.plans import Host, Join, Resume
from p2p.lobby import formats
from p2p.lobby.model import Member
from p2p.lobby.notes import Refusal
from p2p.log.signing import Signer
from p2p.log.terms import Player, Terms
from p2p.store.index import read_index
from tests.evening.liar import lying
from tests.evening.scenes import between_games, choosing, games, go_on, scene, scores
from tests.support.evenings import open_table, opener
from tests.support.room import EPOCH, PORT
from tests.support.sitting import log_of


async def after_a_game(room, people, first_to=3):
    laptops = await open_table(room, people, first_to)
    await between_games(room, laptops)
    return laptops


@pytest.mark.parametrize("unattended", [False, True])
@scene
async def test_a_guest_cannot_make_the_opener_give_the_match_up(room, unattended):
    ann, bob = await after_a_game(room, 2)
    ann.driver.peer._me.player = replace(ann.driver.peer.player, unattended=unattended)
    before = scores(ann)
    lying(bob).says(
        lambda here: here._replace(purpose="watch", facts=here.facts._replace(wants_new_match=True))
    )
    await trio.sleep(5)
    assert scores(ann) == before


@pytest.mark.parametrize("people", [2, 3])
@scene
async def test_an_opener_cannot_win_by_turning_the_others_away(room, people):
    ann, *guests = await after_a_game(room, people)
    for guest in guests:
        ann.send(TurnAway(guest.driver.peer.key))
        await room.until(lambda: not guest.is_on)  # noqa: B023
    await trio.sleep(5)
    assert ann.now.lobby.wait == Wait(2, tuple(it.name for it in guests), 1)


@pytest.mark.parametrize("resigns", [False, True])
@scene
async def test_going_home_does_not_give_the_match_to_the_only_rival(room, resigns):
    ann, bob = await after_a_game(room, 2)
    if resigns:
        ann.moves = bob.moves = False
        go_on([ann, bob])
        await room.until(lambda: choosing(bob))
    await bob.leave(resigns)
    liar, before = lying(ann), scores(ann)
    liar.would_be_caught = lambda: True
    bob.start(Resume())
    await liar.wins_with_a_spare_key()
    assert bob.driver.peer.keeper._refused and scores(bob) == before


@scene
async def test_three_of_four_go_on_tomorrow_without_whoever_went_home_last(room):
    laptops = (await after_a_game(room, 4))[::-1]
    for laptop in laptops:
        await laptop.leave()
    laptops.pop()
    for laptop in laptops:
        laptop.start(Resume())
    await room.until(
        lambda: opener(room) and all(len(it.driver.peer.company.other_players) == 2 for it in laptops)
    )
    go_on(laptops)
    await trio.sleep(10)
    opener(room).send(Start())
    await room.until(lambda: all(games(it) > 1 for it in laptops), 30)


def game_of_two_spare_keys(liar, stamp):
    """Its terms, at this table, and its log."""
    log = liar.forge(liar.peer.player.signer, Signer(secrets.token_bytes(32)), stamp, liar.peer.id)
    return verify(log).terms, log


@scene
async def test_a_game_that_is_only_looked_on_at_does_not_replace_the_match(room):
    ann, bob, cy = await after_a_game(room, 3)
    liar, before = lying(ann), scores(bob, cy)
    terms, log = game_of_two_spare_keys(liar, liar.peer.keeper.stamp._replace(match=7, number=1))
    liar.lists(lambda roster: replace(roster, terms=terms, scored=False))
    await room.until(lambda: bob.now.game.game_id == cy.now.game.game_id == terms.id)
    for laptop in (bob, cy):
        with laptop.at_home():
            await laptop.driver.router.latest.absorb(log)
    await trio.sleep(5)
    assert bob.now.game.result and scores(bob, cy) == before


@scene
async def test_a_made_up_game_does_not_keep_returners_from_taking_the_table_over(room):
    _, bob, cy, dee = laptops = await after_a_game(room, 4)
    for laptop in laptops:
        await laptop.kill()
    dee.start(Resume())
    await room.until(lambda: dee.now.lobby)
    liar = lying(dee)
    terms, log = game_of_two_spare_keys(liar, liar.peer.keeper.stamp)
    liar.peer.leadership.miss_opener = lambda *_: None
    liar.says(lambda here: here._replace(game=terms.id))
    for laptop in (bob, cy):
        laptop.start(Resume())
    for _ in range(12):
        await trio.sleep(0.25)
        for connection in dee.driver.router.peers:
            connection.send(("game", terms.encode()))
        for laptop in (it for it in (bob, cy) if it.driver and it.driver.router.latest):
            with laptop.at_home():
                await laptop.driver.router.latest.absorb(log_of(terms, verify(log).machine.kept[:4]))
    await room.until(lambda: opener(room) and len(opener(room).driver.peer.company.other_players) == 2, 30)
    assert not any(it.driver.router.games for it in (bob, cy))


@scene
async def test_an_opener_cannot_swap_the_names_on_the_score(room):
    ann, bob, cy = await after_a_game(room, 3)
    before = scores(bob, cy)

    def rotated(roster):
        names = [it.name for it in roster.members]
        return replace(
            roster, members=tuple(it._replace(name=names[n - 1]) for n, it in enumerate(roster.members))
        )

    lying(ann).lists(rotated)
    await trio.sleep(3)
    assert bob.driver.peer.company.roster.members[0].name == "Cy" and scores(bob, cy) == before


@scene
async def test_nobody_signs_as_a_bot(room):
    ann = room.laptop("Ann").start(Host(TableSettings("high-card", first_to=3)))
    await room.until(lambda: ann.now.lobby)
    bob = room.laptop("Bob").start(Join(f"{ann.ip}:{PORT}"))
    await room.until(lambda: len(ann.now.lobby.members) == 2)
    liar = lying(ann)

    def with_bob_as_a_bot(roster):
        me, guest = roster.members
        nonces = [liar.peer.company.present[it.key].nonce for it in roster.members]
        players = Player(me.key, "Ann", nonces[0], False), Player(guest.key, "Bob", nonces[1], True)
        terms = Terms("high-card", 1, (), None, players, liar.peer.id, EPOCH)
        return replace(roster, members=(me, guest._replace(bot="normal")), terms=terms)

    liar.lists(with_bob_as_a_bot)
    await trio.sleep(10)
    assert not bob.seats and bob.said("called you a bot")


def bots(count):
    return tuple(Member(bytes([n]) * 32, f"Bot {n}", "easy") for n in range(count))


POISONS = {
    "as bots": lambda it: replace(it, members=tuple(member._replace(bot="easy") for member in it.members)),
    "many bots": lambda it: replace(it, members=it.members + bots(12)),
    "many games": lambda it: replace(it, games_played=wire.MAX_INTEGER),
    "another goal": lambda it: replace(it, settings=it.settings._replace(first_to=9)),
    "a rule twice": lambda it: replace(it, settings=it.settings._replace(house_rules=("low-wins",) * 2)),
    "turned away": lambda it: replace(
        it,
        members=it.members[:1],
        refusals=tuple(Refusal(member.key, b"", "turned-away") for member in it.members),
    ),
}


@pytest.mark.parametrize(("poison", "overnight"), [*((it, False) for it in POISONS), ("another goal", True)])
@scene
async def test_an_openers_last_roster_does_not_cost_the_others_their_match(room, poison, overnight):
    ann, *rest = await after_a_game(room, 3)
    lying(ann).lists(POISONS[poison])
    await trio.sleep(2)
    for laptop in (ann, *rest) if overnight else (ann,):
        await laptop.kill()
    for laptop in rest * overnight:
        laptop.start(Resume())
    await room.until(lambda: opener(room) and len(opener(room).driver.peer.company.other_players) == 1, 60)
    go_on(rest)
    await trio.sleep(10)
    opener(room).send(Start())
    await room.until(lambda: all(games(it) > 1 + (poison == "many games") for it in rest), 60)
    assert all([*it.driver.peer.keeper.ledger.matches] == [0] for it in rest)


@scene
async def test_an_opener_who_hides_its_stamp_must_still_ask_for_a_new_goal(room):
    ann, bob = await after_a_game(room, 2)
    before = scores(bob)
    lying(ann).says(lambda here: here._replace(nonce=bytes(32)))
    await trio.sleep(1)
    ann.send(Configure(TableSettings("high-card", first_to=1)))
    await trio.sleep(5)
    assert bob.now.lobby.other_match and scores(bob) == before


@scene
async def test_a_minority_cannot_bring_another_match_to_someone_who_missed_the_last_game(room):
    ann, bob, cy = await after_a_game(room, 3)
    ann.send(SitOut())
    go_on([bob, cy])
    await between_games(room, [bob, cy], after=2)
    await room.until(lambda: games(ann) == 2)
    await bob.kill()
    liar, before = lying(cy), scores(ann)
    ann.driver.peer.keeper.saw_all, liar.would_be_caught = False, lambda: True
    await liar.brings_another_match()
    assert ann.driver.peer.keeper._refused and scores(ann) == before


@scene
async def test_watching_ones_own_match_adds_no_made_up_game_to_it(room):
    ann, bob, cy = await after_a_game(room, 3)
    liar = lying(ann)
    await bob.kill()
    await cy.kill()
    await trio.sleep(5)
    liar.would_be_caught = lambda: True
    bob.start(Join(f"{ann.ip}:{PORT}", watch=True))
    await liar.wins_with_a_spare_key()
    with bob.at_home():
        assert [it.weight for it in read_index().games].count("counted") == 1


@scene
async def test_a_goodbye_without_its_attendance_excuses_nobody(room):
    ann, bob = await after_a_game(room, 2)
    keeper, goodbye = ann.driver.peer.keeper, bob.driver.peer._me.here._replace(leaving=True, game=None)
    keeper.note_excuses({bob.driver.peer.key: goodbye._replace(**formats.UNSAID)})
    assert not keeper.ledger.excuses


@pytest.mark.parametrize("release", [0, 1])
@scene
async def test_a_score_on_the_openers_word_is_always_marked(room, release):
    ann = room.laptop("Ann").start(Host(TableSettings("high-card", first_to=3)))
    await room.until(lambda: ann.now.lobby)
    liar = lying(ann)
    liar.says(lambda here: here._replace(nonce=bytes(32), facts=here.facts._replace(release=release)))
    liar.lists(lambda it: replace(it, members=(it.members[0]._replace(wins=2), *it.members[1:])))
    bob = room.laptop("Bob").start(Join(f"{ann.ip}:{PORT}"))
    await trio.sleep(5)
    lobby = bob.now.lobby
    assert not lobby or scores(bob) == [set()] or any("their word" in it for it in cautions(lobby))
