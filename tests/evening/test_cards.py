"""Cards proposed in the course of an evening, on real sessions. tests/lobby has the finer points."""

import pytest
import trio

from cli.present.score import farewell
from engine.games import read_variant
from p2p.client.commands import Answer, Propose, Rematch, Start
from p2p.client.model import TableSettings
from p2p.client.plans import Host, Join, Resume
from tests.support.proposals import effect
from tests.support.room import run_in_room

QUICK = effect("high card")
"""It wins the game on the first play, if that makes no hand."""


async def gathered(room, *guests):
    everyone = [room.laptop(name) for name in ("Ann", *guests)]
    for laptop in everyone:
        laptop.rematches = False
        laptop.start(Join() if laptop.name in guests else Host(TableSettings("pokeruno", first_to=5)))
        await room.until(lambda it=laptop: it.now.phase == "lobby")
    await trio.sleep(6)
    return everyone


async def accept(room, laptop):
    await room.until(lambda: any(it.asks_me for it in laptop.now.lobby.proposals))
    laptop.send(Answer(next(it.id for it in laptop.now.lobby.proposals if it.asks_me), True))


def authors(variant):
    return {it.name: it.by for it in variant.sections}


def test_the_variant_grows_within_one_match_and_survives_everyone_leaving():
    async def scene(room):
        ann, bob = both = await gathered(room, "Bob")
        bob.send(Propose(QUICK))
        await accept(room, ann)
        await room.until(lambda: bob.said("Your high card effect is in, accepted by Bob and Ann."))
        ann.send(Start())
        await room.until(lambda: all(it.now.game and it.now.game.closed for it in both))
        assert authors(ann.now.game.view.variant) == {"high card": "Bob"}
        ann.send(Propose(effect()))
        await accept(room, bob)
        await room.until(lambda: bob.said("Ann's pair effect is in"))
        assert not bob.said("From the next game")
        for laptop in bob, ann:
            await laptop.kill()
        for laptop in both:
            laptop.start(Resume())
        await room.until(lambda: all(it.now.lobby and it.now.lobby.match_games == 1 for it in both))
        for laptop in both:
            assert authors(laptop.now.lobby.settings.variant) == {"high card": "Bob", "pair": "Ann"}

    run_in_room(scene)


@pytest.mark.parametrize("says_goodbye", [True, False])
def test_a_proposal_outlasts_the_opener_and_the_successor_still_waits_for_everyone(says_goodbye):
    async def scene(room):
        ann, bob, cy = await gathered(room, "Bob", "Cy")
        bob.send(Propose(QUICK))
        await room.until(lambda: cy.now.lobby.proposals)
        await (ann.leave() if says_goodbye else ann.kill(silently=True))
        await room.until(lambda: cy.said("Bob now runs the table"))
        await trio.sleep(30)
        assert not bob.now.lobby.settings.variant.rewritten
        await accept(room, cy)
        await room.until(lambda: cy.said("Bob's high card effect is in, accepted by Bob and Cy."))

    run_in_room(scene)


def test_a_card_that_was_never_played_is_saved_on_leaving():
    async def scene(room):
        ann, bob = await gathered(room, "Bob")
        ann.send(Propose(QUICK))
        await accept(room, bob)
        await room.until(lambda: bob.said("is in"))
        await bob.leave()
        assert farewell(bob.now, resigned=False)[-1].endswith("--variant our-cards")
        saved = read_variant((bob.home / "variants" / "our-cards.ini").read_text("utf-8"))
        assert saved == ann.now.lobby.settings.variant

    run_in_room(scene)


def test_against_bots_a_card_goes_in_at_once_and_is_played_in_the_next_game():
    async def scene(room):
        ann = room.laptop("Ann")
        ann.rematches = False
        ann.start(Host(TableSettings("pokeruno"), bots=1, offline=True))
        await room.until(lambda: ann.now.game and ann.now.game.closed)
        ann.send(Propose(QUICK))
        ann.send(Rematch())
        await room.until(lambda: ann.now.game.view.variant.rewritten)
        assert authors(ann.now.game.view.variant) == {"high card": "Ann"} and ann.now.lobby.match_games == 1

    run_in_room(scene)
