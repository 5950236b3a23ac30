"""Prints all that a log or a user's bot could hold of some seeded games: `python dvorak_trace.py GAMES`.

It uses whichever release is in the working directory. The games cover every size and house rule, and in half
of them players leave at random steps.
"""

import sys
from itertools import product
from random import Random

sys.path.insert(0, "")

from engine.game import Choose, Over, Setup
from engine.games import GAMES
from engine.plain import PlainDealer
from p2p.audit.export import event_data
from p2p.client.bot_protocol import Conversation

try:
    from engine.variants.model import Variant
except ImportError:
    Variant = None

GAME, NAMES = GAMES["dvorak"], ["Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]
RULES = [(), ("locked-banks",), ("seven-matches-bank",), ("locked-banks", "seven-matches-bank")]
TABLES = list(product(RULES, range(2, 9), (0, 0.02)))


class Tracer(PlainDealer):
    leave_rate = 0

    def _run(self):
        while True:
            need, playing = GAME.need(self.state), self.state.playing
            print(need, GAME.summary(self.state), sorted(GAME.face_up(self.state)))
            if not isinstance(need, Over) and self.chance.random() < self.leave_rate:
                self.leave(
                    tuple(self.chance.sample(playing, self.chance.randint(1, min(2, len(playing) - 1))))
                )
                return self.need
            if isinstance(need, Choose | Over):
                return super()._run()
            self.state, events = GAME.dealt(self.state, self._carry_out(need))
            self.events += events


def trace(seed):
    rng, (rules, players, Tracer.leave_rate) = Random(seed), TABLES[seed % len(TABLES)]
    setup = Setup(players, rng.choice([None, 1]), Variant("dvorak", rules) if Variant else rules)
    dealer = Tracer.start(GAME, setup, rng)
    while isinstance(dealer.need, Choose):
        view = dealer.view(dealer.need.seat)
        print(view.moves())
        if rng.random() < 0.1:
            print(Conversation().question(view, NAMES))
        dealer.play(rng.choice(view.moves()))
    print(*(event_data(GAME, event, NAMES) for event in dealer.events), sep="\n")


if __name__ == "__main__":
    for number in range(int(sys.argv[1])):
        trace(number)
