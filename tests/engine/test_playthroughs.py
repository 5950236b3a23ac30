"""One stored game for each rules version. Logs must verify for ever: a difference needs a new version.

To store a game of the newest version, with all its house rules, or for Dvorak Poker a variant:

    python -m tests.engine.test_playthroughs GAME SEED > FILE
"""

import ast
import sys
from pathlib import Path
from random import Random

import pytest

from engine.game import Choose, Move, Setup
from engine.games import GAMES, spec_for
from engine.plain import PlainDealer
from engine.variants.model import Variant
from tests.support.every_sentence import EVERY_SENTENCE

FOLDER = Path(__file__).parent / "playthroughs"
LEAVE_AT_CHOICE = 9


class Recorder(PlainDealer):
    """Writes down each need, event and summary. Shuffles use `random()`, the one stream that Python keeps."""

    def __init__(self, game, seed):
        self.lines, self.told, self.rng = [f"seed {seed}"], 0, Random(seed)
        variant = Variant(game.name, tuple(game.house_rules) if game.rules_version > 1 else ())
        if (game.name, game.rules_version) == ("dvorak", 3):
            variant = EVERY_SENTENCE
        super().__init__(game, game.start(Setup(4, None, variant)), [], [[], [], [], []], self)

    def shuffle(self, items):
        items[:] = sorted(sorted(items), key=lambda _: self.rng.random())

    def _carry_out(self, need):
        self.note(need)
        return super()._carry_out(need)

    def note(self, need):
        for event in self.events[self.told :]:
            told = event._replace(title=None, action=None)._asdict()  # These only repeat the variant.
            fields = (f"{key}={value}" for key, value in told.items() if value not in (None, ()))
            self.lines.append("  " + " ".join(fields))
        self.told = len(self.events)
        self.lines.append(repr(need))


def playthrough(game, seed, pick):
    dealer, choices = Recorder(game, seed), 0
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


@pytest.mark.parametrize("path", sorted(FOLDER.iterdir()), ids=lambda path: path.stem)
def test_the_stored_game_plays_out_the_same(path):
    (name, version), stored = path.stem.split("-"), path.read_text().splitlines()
    moves = (Move(*ast.literal_eval(line[7:])) for line in stored if line.startswith("  move "))
    assert (
        playthrough(spec_for(name, int(version)), int(stored[0].split()[1]), lambda _: next(moves)) == stored
    )


if __name__ == "__main__":
    chance = Random(0)
    print(
        *playthrough(GAMES[sys.argv[1]], int(sys.argv[2]), lambda view: chance.choice(view.moves())), sep="\n"
    )
