"""Scenes from an evening, each on real sessions. `run.py` makes up further ones from a seed."""

import gc
import shutil
import time
from unittest import mock

import pytest
import trio

from p2p.client import router
from p2p.client.commands import Configure, Leave, Pause, SitOut, StandIn, Start
from p2p.client.log_exchange import LogExchange
from p2p.client.model import TableSettings
from p2p.client.plans import Host, Join, Resume
from p2p.lobby import succession
from p2p.lobby.host import LobbyHost
from p2p.log.machine import Machine
from p2p.net import mesh
from p2p.store import stored_game
from tests.evening import run
from tests.evening.scenes import between_games, choosing, games, go_on, scene
from tests.support.evenings import CODE, agree, open_table, opener
from tests.support.past import past_games
from tests.support.room import PORT, run_in_room


@pytest.mark.parametrize("seed", range(1, 3))
def test_a_seeded_evening_ends_at_one_table_with_one_score(seed):
    assert run_in_room(run.evening, seed).startswith("finished")


def test_the_simulation_notices_tables_that_never_merge(monkeypatch):
    monkeypatch.setattr(succession.Claim, "yields_to", lambda *_: False)
    monkeypatch.setattr(run, "FAULTS", [run.Party.opener_and_successor_go])
    monkeypatch.setattr(run, "SETTLES_WITHIN_S", 40)
    with pytest.raises(ExceptionGroup) as caught:
        for seed in range(5):
            run_in_room(run.evening, seed)
    assert caught.group_contains(AssertionError, match="did not happen")


@scene
async def test_a_deal_reads_no_past_game_and_games_keep_their_order_when_the_clock_goes_back(room):
    with mock.patch.object(stored_game, "read_index", side_effect=AssertionError):
        laptops = await open_table(room, 2, None)
        await between_games(room, laptops)
        with mock.patch.object(time, "time", lambda: 1000.0):
            go_on(laptops)
            await between_games(room, laptops, after=2)
    with laptops[1].at_home():
        assert [game.stamp.number for game in past_games()] == [2, 1]


@scene
async def test_everyone_is_killed_in_game_two_and_resumes_on_another_network(room):
    laptops = await open_table(room, first_to=2, code=CODE)
    await room.until(lambda: all(games(it) == 1 and choosing(it) for it in laptops))
    score = laptops[0].now.lobby.score
    for laptop in laptops:
        await laptop.kill(silently=True)
    for laptop in reversed(laptops):
        laptop.ip = laptop.ip.replace("10.0.", "10.9.")
        laptop.start(Resume())
        await room.until(lambda: laptop.now.game)  # noqa: B023
        assert laptop.now.lobby.score == score
    await room.until(lambda: agree(laptops))
    assert opener(room).name == "Ann"


@scene
async def test_the_opener_and_then_the_successor_leave_a_private_table_and_come_back_as_guests(room):
    ann, bob, *rest = laptops = await open_table(room, 4, first_to=2, code=CODE, bots=1)
    await between_games(room, laptops)
    score = set(ann.now.lobby.score)
    for leaver, successor in ((ann, bob), (bob, rest[0])):
        await leaver.leave()
        await room.until(lambda: rest[1].said(f"{successor.name} now runs the table"))  # noqa: B023
        assert set(rest[1].now.lobby.score) == score
    ann.start(Resume())
    bob.start(Join(f"{rest[1].ip}:{PORT}"))
    await room.until(lambda: sum(member.connected for member in rest[0].now.lobby.members) == 5)
    go_on(rest)
    ann.rematches = bob.rematches = True
    await room.until(lambda: agree(laptops))
    assert opener(room) is rest[0] and ann.now.lobby.code == CODE


@pytest.mark.parametrize("way", ["resume", "join"])
@scene
async def test_a_dropped_player_returns_four_games_later_is_told_and_is_dealt_in(room, way):
    ann, bob, cy = laptops = await open_table(room, first_to=6)
    await room.until(lambda: choosing(cy))
    await cy.kill()
    await between_games(room, [ann, bob], after=5)
    await ann.leave()
    await room.until(lambda: opener(room) is bob)
    cy.start(Resume() if way == "resume" else Join(f"{bob.ip}:{PORT}"))
    await room.until(lambda: cy.said("voted to go on without you") and games(cy) == 5)
    assert cy.said("Checking the games that you missed")
    assert set(cy.now.lobby.score) >= {row for row in bob.now.lobby.score if row[1]}
    go_on([bob])
    await room.until(lambda: choosing(cy) and [seat.name for seat in cy.now.game.seats] == ["Bob", "Cy"])
    assert not any(it.now.error for it in laptops)


@pytest.mark.parametrize("in_a_game", [True, False])
@scene
async def test_a_match_against_bots_is_resumed(room, in_a_game):
    ann = room.laptop("Ann").start(Host(TableSettings("high-card", first_to=3), bots=2, offline=True))
    await between_games(room, [ann])
    score = ann.now.lobby.score
    if in_a_game:
        ann.moves = False
        go_on([ann])
        await room.until(lambda: ann.now.game.view.choice)
    await ann.kill()
    ann.moves = ann.rematches = True
    ann.start(Resume())
    await room.until(lambda: ann.now.lobby)
    assert (ann.now.lobby.score, ann.now.lobby.offline) == (score, True)
    await room.until(lambda: agree([ann]))
    await ann.leave()
    ann.start(Resume())
    await room.until(lambda: not ann.is_on)
    assert "no unfinished game" in ann.now.error


@scene
async def test_seats_with_no_screen_finish_a_match_whose_opener_is_killed_for_good(room):
    ann = room.laptop("Ann").start(
        Host(TableSettings("high-card", first_to=3), players=3), auto="easy", pace_s=1
    )
    await room.until(lambda: ann.now.lobby)
    rest = [
        room.laptop(name).start(Join(f"{ann.ip}:{PORT}"), auto="easy", pace_s=1) for name in ("Bob", "Cy")
    ]
    await room.until(lambda: games(ann) == 1 and choosing(ann))
    await ann.kill()
    await room.until(lambda: not any(it.is_on for it in rest))
    [(score, champions, error)] = {
        (frozenset(it.now.lobby.score), it.now.lobby.champions, it.now.error) for it in rest
    }
    assert (dict(score)[champions[0]], error) == (3, None)


@scene
async def test_seats_with_no_screen_stay_at_the_end_for_a_returner_who_is_slow_to_catch_up(room, monkeypatch):
    auto = {"auto": "easy", "pace_s": 1}
    ann = room.laptop("Ann").start(Host(TableSettings("high-card", first_to=5), players=3), **auto)
    await room.until(lambda: ann.now.lobby)
    bob, cy = (room.laptop(name).start(Join(f"{ann.ip}:{PORT}"), **auto) for name in ("Bob", "Cy"))
    await room.until(lambda: choosing(cy))
    await cy.kill()
    await room.until(lambda: max((wins for _, wins in ann.now.lobby.score)) == 4 and choosing(ann))
    fetch = LogExchange._fetch

    async def slowly(*arguments):
        await trio.sleep(2)
        return await fetch(*arguments)

    monkeypatch.setattr(LogExchange, "_fetch", slowly)
    cy.start(Resume(), **auto)
    await room.until(lambda: not any(it.is_on for it in (ann, bob, cy)))
    assert cy.now.lobby.champions == ann.now.lobby.champions != ()


@scene
async def test_a_latecomer_who_has_no_seat_yet_resumes_under_their_own_name(room):
    ann, bob, cy = await open_table(room, first_to=3)
    await room.until(lambda: choosing(ann))
    bob.moves = cy.moves = False
    await ann.leave()
    dee = room.laptop("Dee").start(Join(f"{bob.ip}:{PORT}"))
    await room.until(lambda: dee.now.game)
    await dee.kill()
    dee.start(Resume())
    ann.start(Resume())
    await room.until(lambda: ann.now.lobby and len(ann.now.lobby.members) == 4)
    assert ann.now.lobby.members[3].name == "Dee"


@scene
async def test_a_bot_stands_in_until_the_seat_is_taken_back(room):
    ann, bob = await open_table(room, 2, first_to=9)
    bob.moves = bob.rematches = False
    bob.send(StandIn())
    await room.until(lambda: games(ann) == 2)
    assert ann.said("Bob stepped away") and ann.now.lobby.members[1].stand_in
    bob.send(StandIn(False))
    bob.rematches = True
    await room.until(lambda: ann.now.thinking_s >= 20)
    assert ann.said("Bob is playing again") and bob.now.game.view.choice


@scene
async def test_the_clock_moves_for_a_player_unless_it_is_paused(room):
    ann, bob = await open_table(room, 2, clock_s=10)
    bob.moves = bob.rematches = False
    await room.until(lambda: bob.now.game and bob.now.game.view.choice and bob.now.clock_left_s == 5)
    ann.send(Pause())
    await trio.sleep(60)
    assert bob.now.lobby.paused and bob.now.clock_left_s in (4, 5) and bob.now.game.view.choice
    bob.send(Pause(False))
    await room.until(lambda: bob.said("Only Ann can end their break."), 2)
    assert bob.now.lobby.paused_by == ("Ann",)
    ann.send(Pause(False))
    await room.until(lambda: not bob.now.game.view.choice, 7)
    assert not ann.now.lobby.paused


@scene
async def test_a_restart_gives_no_more_time(room):
    ann, bob = await open_table(room, 2, clock_s=30)
    bob.moves = False
    await room.until(lambda: bob.now.game and bob.now.game.view.choice and bob.now.clock_left_s == 13)
    await bob.leave()
    await room.until(lambda: ann.now.lobby.members[1].has_left)
    bob.start(Resume())
    await room.until(lambda: bob.now.game and bob.now.game.view.choice)
    assert 11 <= bob.now.clock_left_s <= 13


@scene
async def test_a_match_does_not_play_itself_out_beside_a_seat_with_no_screen(room):
    ann = room.laptop("Ann").start(Host(TableSettings("high-card", first_to=9)))
    await room.until(lambda: ann.now.lobby)
    room.laptop("Bob").start(Join(f"{ann.ip}:{PORT}"), auto="easy")
    await room.until(lambda: len(ann.now.lobby.members) == 2)
    ann.moves = ann.rematches = False
    for command in (Start(), StandIn()):
        ann.send(command)
    await trio.sleep(30)
    assert games(ann) == 1 and ann.now.game.closed


@pytest.mark.parametrize("who", [0, 2])
@scene
async def test_whoever_sits_out_holds_nobody_up_and_is_back_for_the_game_after(room, who):
    laptops = await open_table(room, first_to=9)
    await room.until(lambda: choosing(laptops[who]))
    laptops[who].send(SitOut())
    await room.until(lambda: games(laptops[1]) == 1 and choosing(laptops[1]))
    assert laptops[who].name not in [seat.name for seat in laptops[1].now.game.seats]
    await room.until(lambda: games(laptops[who]) == 2 and choosing(laptops[who]))
    assert len(laptops[who].now.game.seats) == 3


@scene
async def test_spectators_never_keep_a_player_out_and_one_too_many_is_told_why(room):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mesh, "MAX_GUESTS", 2)
        ann = room.laptop("Ann").start(Host(TableSettings("high-card")))
        await room.until(lambda: ann.now.lobby)
        for name in ("Eve", "Fay", "Gus"):
            last = room.laptop(name).start(Join(f"{ann.ip}:{PORT}", watch=True))
            await trio.sleep(1)
        await room.until(lambda: "too many spectators" in (last.now.advice or ""), 10)
        bob = room.laptop("Bob").start(Join(f"{ann.ip}:{PORT}"))
        await room.until(lambda: bob.now.phase == "lobby", 5)
    assert ann.said("Eve is watching")


@scene
async def test_two_guests_with_a_copied_home_folder_both_get_a_seat(room):
    ann, bob, cy = (room.laptop(name) for name in ("Ann", "Bob", "Cy"))
    ann.start(Host(TableSettings("high-card", first_to=1)))
    await room.until(lambda: ann.now.lobby)
    bob.start(Join(f"{ann.ip}:{PORT}"))
    await room.until(lambda: bob.now.phase == "lobby")
    shutil.copytree(bob.home, cy.home, ignore=shutil.ignore_patterns("locks"))
    cy.start(Join(f"{ann.ip}:{PORT}"))
    await trio.sleep(15)
    assert sorted(member.name for member in ann.now.lobby.members) == ["Ann", "Bob", "Cy"]
    assert bob.said("a copy of your home folder") or cy.said("a copy of your home folder")
    ann.send(Start())
    await room.until(lambda: agree(room.laptops))


@scene
async def test_a_long_match_keeps_only_its_latest_games_without_waiting_for_the_collector(room):
    gc.collect()
    gc.disable()
    try:
        before = sum(isinstance(it, Machine) for it in gc.get_objects())
        ann = room.laptop("Ann").start(Host(TableSettings("high-card", first_to=99), bots=1, offline=True))
        await room.until(lambda: games(ann) == 10)
        assert sum(isinstance(it, Machine) for it in gc.get_objects()) - before <= router.MAX_GAMES + 1
    finally:
        gc.enable()


@scene
async def test_a_successor_with_no_screen_starts_the_first_game_and_gives_up_with_only_a_spectator(room):
    ann = room.laptop("Ann").start(Host(TableSettings("high-card", first_to=9)))
    await room.until(lambda: ann.now.lobby)
    bob = room.laptop("Bob").start(Join(f"{ann.ip}:{PORT}"), auto="easy", pace_s=1)
    await room.until(lambda: bob.now.phase == "lobby")
    cy, eve = room.laptop("Cy").start(Join(f"{ann.ip}:{PORT}")), room.laptop("Eve")
    eve.start(Join(f"{ann.ip}:{PORT}", watch=True), no_screen=True)
    await trio.sleep(3)
    await ann.leave()
    await between_games(room, [cy])
    await cy.leave()
    await room.until(lambda: not (bob.is_on or eve.is_on), 150)
    assert bob.said("The others have gone")


@scene
async def test_an_opener_cannot_start_a_clock_in_the_middle_of_a_game(room):
    ann, bob = await open_table(room, 2)
    bob.moves = False
    await room.until(lambda: bob.now.game and bob.now.game.view.choice)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(LobbyHost, "between_games", lambda _: None)
        ann.send(Configure(TableSettings("high-card", clock_s=1)))
        await trio.sleep(10)
    assert bob.now.lobby.settings.clock_s == 1 and bob.now.game.view.choice


@scene
async def test_a_player_who_is_out_of_the_first_game_can_resume_the_match(room):
    ann, bob, cy = laptops = await open_table(room, first_to=2)
    ann.moves = bob.moves = False
    await room.until(lambda: choosing(cy))
    cy.send(Leave(resign=True))
    await room.until(lambda: cy.now.game.seats[2].out or not cy.is_on)
    await cy.kill()
    cy.start(Resume())
    await room.until(lambda: cy.now.lobby)
    for laptop in (ann, bob):
        laptop.send(StandIn())
    await room.until(lambda: agree(laptops))
