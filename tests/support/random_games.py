"""Seeded games on the plain dealer, with awkward names and players who may leave at any moment."""

from random import Random

import pytest

from engine.game import Choose, Over, Setup
from engine.games import GAMES
from engine.variants.model import Variant
from tests.support.referee import Referee

NAMES = ["Ann", "Bo", "Bob", "Cy 2", "red", "Éva", "target", "Ann, Jr"]


def table(name, players, seed, leave_rate=0.0, variant=None):
    game, rng = GAMES[name], Random(seed)
    setup = Setup(
        players,
        rng.choice([None, *range(players)]),
        variant or Variant(name, tuple(game.house_rules) * (seed % 2)),
    )

    class Leaky(Referee):
        def _run(self):
            self.leaving = self.some_leave
            return super()._run()

        def some_leave(self, need):
            playing = self.state.playing
            if rng.random() >= leave_rate * (1 if isinstance(need, Choose) else 2):
                return ()
            return tuple(rng.sample(playing, rng.choice([1, 1, 1, rng.randrange(1, len(playing))])))

    return Leaky.start(game, setup, rng), rng


def views(dealer):
    """The view of each choice in turn. The caller makes the moves."""
    for _ in range(20_000):
        if isinstance(dealer.need, Over):
            return
        yield dealer.view(dealer.need.seat)
    pytest.fail("the game did not end")
