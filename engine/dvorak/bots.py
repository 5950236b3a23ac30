from random import Random

from engine.game import Move
from engine.view import View


def normal(view: View, rng: Random) -> Move:
    return rng.choice(view.moves())


hard = normal
