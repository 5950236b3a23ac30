"""One score that nobody can rewrite: splits among honest players, and each trick of a changed program."""

import pytest
import trio

from cli.present.evening import awaited
from p2p.audit.ledger import Held
from p2p.client.commands import AddBot, Configure, NewMatch, Rematch, SitOut, Start
from p2p.client.model import TableSettings, Wait
from p2p.client.plans import Host, Join, Resume
from p2p.store.index import read_index
from tests.evening import release2
from tests.evening.liar import Liar, lying
from tests.evening.scenes import between_games, choosing, games, go_on, scene, scores
from tests.support.evenings import CODE, agree, open_table, opener
from tests.support.room import PORT, run_in_room


async def halves(room):
    ann, bob, cy, dee = laptops = await open_table(room, 4, first_to=2)
    await between_games(room, laptops)
    room.split(cy, dee)
    go_on(laptops)
    await trio.sleep(40)
    return ann, bob, cy, dee


@scene
async def test_two_halves_wait_for_each_other_and_meet_again(room):
    ann, _, cy, _ = laptops = await halves(room)
    assert [games(it) for it in laptops] == [1] * 4
    assert (ann.now.lobby.wait, cy.now.lobby.wait) == (Wait(2, ("Cy", "Dee"), 1), Wait(2, ("Ann", "Bob"), 1))
    ann.send(Start())
    await room.until(lambda: ann.said("needs more than half"), 2)
    room.split()
    await room.until(lambda: agree(laptops))
    await room.watcher.audit(laptops)


@scene
async def test_a_minority_starts_a_new_match_which_the_others_are_asked_to_join(room):
    ann, bob, cy, dee = laptops = await halves(room)
    room.trusts_the_opener, before = False, scores(ann)
    bob.send(NewMatch())
    await trio.sleep(10)
    assert scores(ann) == before and "Bob would rather start a new match." in awaited(ann.now.lobby)
    assert "You have asked Ann" in awaited(bob.now.lobby)
    ann.send(NewMatch())
    await room.until(lambda: ann.now.game.result is None)
    await between_games(room, [ann, bob])
    room.split()
    await room.until(lambda: len({it.driver.peer.id for it in laptops}) == 1)
    await trio.sleep(10)
    asked = [it for it in laptops if it.now.lobby.other_match]
    assert asked in ([ann, bob], [cy, dee]) and scores(cy) == before
    go_on(laptops)
    await room.until(lambda: agree(laptops))


@scene
async def test_two_who_were_split_before_the_first_deal_meet_again_after_a_restart(room):
    ann, bob = laptops = await open_table(room, 2)
    await room.until(lambda: bob.now.lobby.playing)
    room.split(bob)
    await room.until(lambda: bob.said("You now run the table") and len(ann.now.lobby.members) == 1)
    for laptop in laptops:
        await laptop.kill()
    room.split()
    for laptop in laptops:
        laptop.start(Resume())
    await room.until(lambda: all(it.now.lobby and len(it.now.lobby.members) == 2 for it in laptops), 30)


@scene
async def test_an_opener_who_is_cut_off_cannot_win_against_a_bot(room):
    ann, bob, _ = laptops = await open_table(room, first_to=3, bots=1)
    await between_games(room, laptops)
    room.split(ann)
    go_on(laptops)
    await room.until(lambda: games(bob) == 3)
    assert games(ann) == 1 and ann.now.lobby.wait.names == ("Bob", "Cy")
    await ann.kill()
    room.split()
    ann.start(Resume())
    await room.until(lambda: agree(laptops))
    await room.watcher.audit(laptops)


@scene
async def test_those_who_say_goodbye_are_not_waited_for_even_by_someone_who_missed_it(room):
    ann, bob, cy, dee = laptops = await open_table(room, 4, first_to=3)
    await between_games(room, laptops)
    await bob.kill()
    await cy.leave()
    await dee.leave()
    await room.until(lambda: ann.now.lobby.wait == Wait(2, ("Bob",), 1))
    bob.start(Resume())
    go_on([ann, bob])
    await room.until(lambda: games(ann) == games(bob) == 2)


@scene
async def test_one_of_two_people_can_sit_out_while_the_other_plays_a_bot(room):
    ann, bob = laptops = await open_table(room, 2, first_to=5, bots=1)
    await between_games(room, laptops)
    bob.send(SitOut())
    go_on([ann])
    await room.until(lambda: games(ann) == games(bob) == 2)


@scene
async def test_with_no_goal_the_opener_can_start_a_new_score_without_the_absent(room):
    ann, bob = laptops = await open_table(room, 2, first_to=None)
    await between_games(room, laptops)
    await bob.kill()
    await room.until(lambda: ann.now.lobby.wait)
    for command in (AddBot("easy"), Start()):
        ann.send(command)
    await room.until(lambda: len(ann.driver.peer.keeper.ledger.matches) == 2 and games(ann) == 1)


async def three_seats(room):
    ann = room.laptop("Ann").start(Host(TableSettings("high-card", first_to=5), players=3))
    await room.until(lambda: ann.now.lobby)
    laptops = [ann, *(room.laptop(name).start(Join(f"{ann.ip}:{PORT}")) for name in ("Bob", "Cy"))]
    await room.until(lambda: len(ann.now.lobby.members) == 3)
    ann.send(Start())
    await between_games(room, laptops)
    return laptops


@scene
async def test_a_seat_is_kept_for_someone_who_has_crashed(room):
    ann, bob, cy = await three_seats(room)
    await cy.kill()
    go_on([ann, bob])
    await between_games(room, [ann, bob], after=2)
    dee = room.laptop("Dee").start(Join(f"{ann.ip}:{PORT}"))
    await room.until(lambda: not dee.is_on)
    assert "The table is full" in dee.now.error
    cy.start(Resume())
    await room.until(lambda: games(cy) == 2)
    go_on([ann, bob, cy])
    await room.until(lambda: games(cy) == 2 and choosing(cy) and len(cy.now.game.seats) == 3)


@scene
async def test_someone_who_said_goodbye_and_lost_their_seat_looks_on_and_gets_the_next(room):
    ann, bob, cy = await three_seats(room)
    await cy.leave()
    dee = room.laptop("Dee").start(Join(f"{ann.ip}:{PORT}"))
    await room.until(lambda: games(dee) == 1)
    cy.start(Resume())
    go_on([ann, bob])
    await between_games(room, [ann, bob, dee, cy], after=2)
    assert cy.said("Your seat was given away") and cy.now.game.view.seat is None
    await dee.leave()
    await room.until(lambda: any(it.me and it.connected for it in cy.now.lobby.members))


@scene
async def test_a_match_goes_on_under_other_rules_but_a_new_goal_needs_everyones_word(room):
    ann, bob = laptops = await open_table(room, 2, first_to=5)
    await between_games(room, laptops)
    ann.send(Configure(TableSettings("high-card", ("low-wins",), 5)))
    go_on(laptops)
    await between_games(room, laptops, after=2)
    before = scores(bob)
    bob.send(Rematch())
    ann.send(Configure(TableSettings("high-card", first_to=1)))
    ann.send(Rematch())
    await trio.sleep(30)
    assert bob.now.lobby.other_match and scores(bob) == before and bob.now.game.closed
    go_on(laptops)
    await room.until(lambda: agree(laptops))


@pytest.mark.parametrize(
    ("trick", "who"),
    [
        (Liar.wins_with_a_spare_key, 0),
        (Liar.brings_another_match, 0),
        (Liar.brings_another_match, 2),
        (Liar.seizes_the_table, 2),
        (Liar.excuses_the_others, 0),
        (Liar.wins_with_a_spare_key, 2),
    ],
)
@scene
async def test_made_up_games_count_on_no_screen(room, trick, who):
    laptops = await open_table(room, first_to=3, code=CODE)
    await between_games(room, laptops)
    liar, before = lying(laptops.pop(who), CODE), scores(*laptops)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(trick, liar)
        await room.until(lambda: room.watcher.forged)
        await trio.sleep(7)
        assert all(it.driver.peer.keeper._refused for it in laptops), "the logs were never fetched"
        assert scores(*laptops) == before and not any(it.now.lobby.champions for it in laptops)
    assert not any(it.said("now runs") for it in laptops)


@scene
async def test_a_majority_of_keys_adds_no_game_unseen_by_someone_who_stayed_at_the_table(room):
    ann, bob, spare = laptops = await open_table(room, first_to=3)
    await between_games(room, laptops)
    liar, spare.is_honest = lying(ann), False
    async with liar.undo:
        await liar.offer_made_up([ann.driver.peer.keeper.stamp], spare)
        assert bob.driver.peer.keeper._refused and games(bob) == 1
    await trio.sleep(1)


@pytest.mark.parametrize("dealt", [False, True])
@scene
async def test_an_opener_cannot_slip_games_in_before_the_first_has_a_result(room, dealt):
    ann = room.laptop("Ann").start(Host(TableSettings("high-card", first_to=3)))
    await room.until(lambda: ann.now.lobby)
    bob = room.laptop("Bob").start(Join(f"{ann.ip}:{PORT}"))
    ann.moves = bob.moves = False
    await room.until(lambda: bob.now.phase == "lobby")
    if dealt:
        ann.send(Start())
        await room.until(lambda: choosing(bob))
    liar = lying(ann)
    liar.would_be_caught = lambda: True
    await liar.wins_with_a_spare_key()
    assert bob.driver.peer.keeper._refused and games(bob) == 0


@pytest.mark.parametrize("bots", [0, 1])
@scene
async def test_a_rival_log_changes_no_final_result_and_is_kept_as_evidence(room, bots):
    ann, bob = laptops = await open_table(room, 2, first_to=9, bots=bots)
    await between_games(room, laptops, after=4)
    before = scores(bob)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(lying(ann).rewrites_results)
        await trio.sleep(7)
        told = bob.now.lobby.differences
    assert len(told) > 1 and all(it.rival and it.name == "Ann" and it.evidence.is_file() for it in told)
    assert scores(bob) == before
    await room.watcher.audit([bob])


@scene
async def test_a_false_log_from_one_player_does_not_keep_a_returner_from_the_true_one(room):
    ann, bob, cy = laptops = await open_table(room, first_to=5)
    await between_games(room, laptops)
    await cy.kill()
    go_on([ann, bob])
    await between_games(room, [ann, bob], after=2)
    cy.start(Resume())
    await room.until(lambda: cy.driver)
    keeper = cy.driver.peer.keeper
    true = list(ann.driver.peer.keeper.ledger.results.values())[-1]
    keeper.refuse(bob.driver.peer.key, Held.of(true), true._replace(disputed=True), None)
    await room.until(lambda: games(cy) == 2, 10)


@pytest.mark.parametrize("after", [0, 1])
@scene
async def test_a_rival_is_not_lured_out_of_a_game(room, after):
    ann, bob, cy = laptops = await open_table(room, first_to=3, code=CODE)
    await room.until(lambda: all(games(it) == after and choosing(it) for it in laptops))
    for laptop in laptops:
        laptop.moves = False
    await lying(cy, CODE).exiles_a_rival(bob)
    assert bob.driver.peer.company._claims and bob.driver.peer.id == ann.driver.peer.id
    assert not any(seat.out or seat.silent_s for seat in ann.now.game.seats)


@pytest.mark.parametrize("code", [CODE, None])
@scene
async def test_a_stranger_who_names_the_evening_captures_nobody(room, code):
    ann, bob, cy = laptops = await open_table(room, first_to=3, code=code)
    await between_games(room, laptops)
    await lying(cy).lures_a_returner(bob)
    assert code is None or "lacks its code" in bob.now.error
    with bob.at_home():
        [table] = read_index().tables
    assert (table.code, len(table.ledger.results)) == (code, 1)
    bob.start(Resume())
    go_on(laptops)
    await room.until(lambda: agree(laptops))
    assert opener(room) is ann


@scene
async def test_the_largest_count_of_pauses_stops_no_clock(room):
    ann, bob = await open_table(room, 2, clock_s=10)
    ann.moves = bob.moves = False
    await room.until(lambda: choosing(ann))
    await lying(bob).stops_the_clock_for_ever()
    await room.until(lambda: ann.now.game.result, 30)


async def a_spare_key(room):
    laptops = await open_table(room, first_to=3)
    await between_games(room, laptops)
    await lying(laptops[2]).wins_with_a_spare_key()


async def a_rival_log(room):
    laptops = await open_table(room, 2, first_to=9, bots=1)
    await between_games(room, laptops, after=4)
    await lying(laptops[0]).rewrites_results()


@pytest.mark.parametrize(
    ("evening", "fault"),
    [
        (halves, "a number has two games"),
        (a_spare_key, "a made-up game counts"),
        (a_rival_log, "a final result changed"),
    ],
)
def test_the_watcher_catches_the_rules_of_release_2(evening, fault):
    with release2.rules(), pytest.raises(ExceptionGroup) as caught:
        run_in_room(evening)
    assert caught.group_contains(AssertionError, match=fault)
