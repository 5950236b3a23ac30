"""One stored game of each kind. Logs must verify for ever, so a difference here needs a new rules version.

To store a game for a new version: python -m tests.engine.test_playthroughs GAME SEED > FILE
"""

import ast
import sys
from pathlib import Path
from random import Random

import pytest

from engine.game import Choose, Move, Setup
from engine.games import GAMES
from engine.plain import PlainDealer

FOLDER = Path(__file__).parent / "playthroughs"
LEAVE_AT_CHOICE = 9


class Recorder(PlainDealer):
    """Writes down each need, event and summary. Shuffles use `random()`, the one stream that Python keeps."""

    def __init__(self, game, seed):
        self.lines, self.told, self.rng = [f"seed {seed}"], 0, Random(seed)
        super().__init__(game, game.start(Setup(4)), [], [[], [], [], []], self)

    def shuffle(self, items):
        items[:] = sorted(sorted(items), key=lambda _: self.rng.random())

    def _carry_out(self, need):
        self.note(need)
        return super()._carry_out(need)

    def note(self, need):
        for event in self.events[self.told :]:
            fields = (f"{key}={value}" for key, value in event._asdict().items() if value not in (None, ()))
            self.lines.append("  " + " ".join(fields))
        self.told = len(self.events)
        self.lines.append(repr(need))


def playthrough(name, seed, pick):
    dealer, choices = Recorder(GAMES[name], seed), 0
    while isinstance(dealer.need, Choose):
        dealer.note(dealer.need)
        dealer.lines.append(f"  summary {dealer.game.summary(dealer.state)}")
        if (choices := choices + 1) == LEAVE_AT_CHOICE:
            dealer.leave((dealer.need.seat,))
        else:
            move = pick(dealer.view(dealer.need.seat))
            dealer.lines.append(f"  move {tuple(move)}")
            dealer.play(move)
    dealer.note(dealer.need)
    return dealer.lines


@pytest.mark.parametrize("name", GAMES)
def test_the_stored_game_plays_out_the_same(name):
    stored = (FOLDER / f"{name}-{GAMES[name].rules_version}.txt").read_text().splitlines()
    moves = (Move(*ast.literal_eval(line[7:])) for line in stored if line.startswith("  move "))
    assert playthrough(name, int(stored[0].split()[1]), lambda _: next(moves)) == stored


if __name__ == "__main__":
    chance = Random(0)
    print(*playthrough(sys.argv[1], int(sys.argv[2]), lambda view: chance.choice(view.moves())), sep="\n")
