"""Hints and stand-ins at a live table: everyone is told, and the result counts them."""

from unittest import mock

import trio

from cli.present import assistance
from p2p.client.assistance import Assistance
from p2p.client.commands import Configure, StandIn, Start, TakeHint
from p2p.client.model import Assisted, TableSettings
from p2p.client.plans import Host, Join, Resume
from tests.support.room import run_in_room


async def seated(room, **settings):
    ann, bob, eve = everyone = [room.laptop(name) for name in ("Ann", "Bob", "Eve")]
    for laptop in everyone:
        laptop.moves = laptop.rematches = False
    ann.start(Host(TableSettings("high-card", **settings), first="Bob"))
    bob.start(Join())
    eve.start(Join(watch=True))
    await room.until(lambda: all(it.now.lobby and it.now.lobby.members[1:] for it in everyone))
    await trio.sleep(2)
    ann.send(Start())
    await room.until(lambda: bob.now.game and bob.now.game.view.choice and eve.now.game)
    return everyone


def test_everyone_is_told_of_a_hint_once_and_the_result_counts_it_even_after_a_restart():
    async def scene(room):
        ann, bob, eve = everyone = await seated(room)
        for _ in range(2):
            bob.send(TakeHint(bob.now.game.position))
        await room.until(lambda: ann.said("Bob took a hint.") and eve.said("Bob took a hint."))
        assert bob.said("You took a hint. Everyone at the table is told.")
        await bob.leave()
        bob.start(Resume())
        await room.until(lambda: bob.now.game and bob.now.game.view.choice)
        bob.send(StandIn())
        ann.send(StandIn())
        await room.until(lambda: all(it.now.game.closed for it in everyone))
        assert ann.now.assisted == bob.now.assisted == eve.now.assisted
        assert ann.now.assisted[1] == Assisted(1, 1)
        assert "Bob had 1 hint and 1 bot move." in assistance.summary(eve.now)

    run_in_room(scene)


def test_a_changed_program_cannot_take_back_what_it_told_or_break_the_count():
    async def scene(room):
        ann, bob, _ = await seated(room)
        bob.send(TakeHint(bob.now.game.position))
        await room.until(lambda: ann.said("Bob took a hint."))
        for lie in (ann.now.game.game_id, 0, 0), (ann.now.game.game_id, "x"), ((), (), ()):
            with mock.patch.object(Assistance, "fact", lambda *_, lie=lie: lie):
                await trio.sleep(2)
                assert ann.now.lobby.members[1].facts.assisted == lie
            assert ann.now.assisted[1] == Assisted(1, 0)

    run_in_room(scene)


def test_the_opener_turns_hints_off_for_everyone_but_not_during_a_game():
    async def scene(room):
        ann, bob, _ = await seated(room, hints=False)
        ann.send(Configure(TableSettings("high-card")))
        await trio.sleep(2)
        assert not assistance.hints_allowed(ann.now) and not assistance.hints_allowed(bob.now)

    run_in_room(scene)


def test_the_result_says_whose_help_is_not_known():
    hints, bot_moves = {"Ann": 0, "Bob": None, "Cy": 2}, {"Ann": 0, "Bob": None, "Cy": 0}
    assert assistance.in_words(hints, bot_moves) == "Cy had 2 hints; Bob did not say."
    assert assistance.in_words({"Ann": 0}, {"Ann": 0}) == ""
