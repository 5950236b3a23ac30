"""Real sessions on the simulated network, and what they leave in their home folders."""

import pytest

from p2p.client.commands import Rematch, Start
from p2p.client.model import TableSettings
from p2p.client.plans import Host, Join, Resume
from p2p.store.mend import mended_index
from p2p.store.standings import AllStandings
from tests.support.evenings import CODE, agree, open_table
from tests.support.room import PORT, current_laptop, run_in_room
from tests.support.stored import cut_to


def stored_score(laptop):
    current_laptop.set(laptop)
    index = mended_index()
    [match] = (match for totals in AllStandings.of(index.games)[1:] for match in totals.matches)
    assert not index.problems
    return dict(match.score.rows)


async def first_game_ends(room, laptops):
    for laptop in laptops:
        laptop.rematches = False
    await room.until(lambda: all(it.now.game and it.now.game.closed for it in laptops))


@pytest.mark.parametrize("offline", [False, True])
def test_a_match_goes_on_from_its_score_though_every_saved_table_was_cut_short(offline):
    async def scene(room):
        if offline:
            plan = Host(TableSettings("high-card", first_to=2), bots=1, offline=True)
            laptops = [room.laptop("Ann").start(plan)]
        else:
            laptops = await open_table(room, 3, code=CODE)
        await first_game_ends(room, laptops)
        score = dict(laptops[0].now.lobby.score)
        for laptop in laptops:
            await laptop.kill()
            cut_to(0.5)(*laptop.home.glob("evenings/*"))
        for laptop in laptops:
            laptop.start(Resume())
        await room.until(lambda: all(it.now.lobby for it in laptops))
        assert all(dict(it.now.lobby.score) == score == stored_score(it) for it in laptops)
        assert all(it.now.lobby.offline == offline for it in laptops)
        for laptop in laptops:
            laptop.rematches = True
            laptop.send(Rematch())
        await room.until(lambda: agree(laptops))

    run_in_room(scene)


@pytest.mark.parametrize("offline", [False, True])
def test_a_game_against_bots_goes_online_again_only_if_its_damaged_table_says_so(offline):
    async def scene(room):
        plan = Host(TableSettings("high-card", first_to=2), players=2, bots=1, offline=offline)
        ann = room.laptop("Ann").start(plan)
        if not offline:
            await room.until(lambda: ann.now.lobby)
            ann.send(Start())
        await first_game_ends(room, [ann])
        await ann.kill()
        current_laptop.set(ann)
        [path] = ann.home.glob("evenings/*")
        cut_to(0.9)(path)
        assert mended_index().tables[0].offline == offline
        path.unlink()
        assert mended_index().tables[0].offline

    run_in_room(scene)


def test_players_a_latecomer_and_a_spectator_all_store_the_score_that_they_saw():
    async def scene(room):
        ann, bob = await open_table(room, 2, first_to=3)
        await first_game_ends(room, [ann, bob])
        cy = room.laptop("Cy").start(Join(f"{ann.ip}:{PORT}"))
        dee = room.laptop("Dee").start(Join(f"{ann.ip}:{PORT}", watch=True))
        await room.until(lambda: all(it.now.lobby and it.now.lobby.match_games for it in (cy, dee)))
        for laptop in (ann, bob):
            laptop.rematches = True
            laptop.send(Rematch())
        await room.until(lambda: agree([ann, bob, cy]) and dee.now.lobby.champions and dee.now.game.closed)
        score = dict(ann.now.lobby.score)
        for laptop in room.laptops:
            await laptop.leave()
            assert stored_score(laptop) == score and not mended_index().to_resume
            assert len(list(laptop.home.glob("games/*"))) == len(mended_index().games)

    run_in_room(scene)
