"""Putting a suspected mistake to the test, by playing both moves on in the same deals.

Two witnesses, which err in different ways, must both find the other move clearly better. In the first,
the network plays a round and then rates the position: it plays well, but shares the bias that raised the
suspicion. In the other, rules of thumb play to the end: they play less well, but the results are real.
"""

from collections.abc import Callable, Sequence
from math import sqrt
from random import Random
from typing import NamedTuple

from engine.game import Move
from engine.view import View

LEAST_COST = 0.05
"""A witness that sees a smaller gap than this does not support the suspicion."""


class Suspicion(NamedTuple):
    view: View
    played: Move
    better: Move
    effort: int
    """About how many moves may be simulated."""


class Verdict(NamedTuple):
    cost: float
    """0 unless the mistake is confirmed."""
    effort: int


class _Witness:
    """One way of playing on, and the gaps between the two moves that it has seen."""

    def __init__(
        self,
        play: Callable[[View, Sequence[Move], Random], tuple[list[float], int]],
        batch: int,
        usual_spread: float,
        errors: float,
    ) -> None:
        self._play, self._batch, self._usual_spread, self._errors = play, batch, usual_spread, errors
        self._deals, self._total, self._squares = 0, 0.0, 0.0

    def look(self, case: Suspicion, rng: Random) -> int:
        """Play another batch of deals, and return the effort."""
        spent = 0
        for _ in range(self._batch):
            (better, played), effort = self._play(case.view, (case.better, case.played), rng)
            spent += effort
            self._deals += 1
            self._total += better - played
            self._squares += (better - played) ** 2
        return spent

    @property
    def gap(self) -> float:
        return self._total / self._deals

    @property
    def error(self) -> float:
        """The standard error. A few deals can agree by chance, so the usual spread counts for three more."""
        scatter = self._squares - self._total * self.gap + 3 * self._usual_spread**2
        return sqrt(scatter / (self._deals + 2) / self._deals)

    @property
    def support(self) -> float:
        """The gap as a multiple of the least that counts: large enough to matter, and beyond chance."""
        return self.gap / max(LEAST_COST, self.error * self._errors) if self._deals else 0.0

    @property
    def acquits(self) -> bool:
        return bool(self._deals) and (self.gap + self.error < LEAST_COST or self.gap + self.error / 2 < 0)


def try_out(case: Suspicion) -> Verdict:
    """The same case always gets the same verdict."""
    analyst, rng = case.view.analyst(), Random(f"trial/{len(case.view.history)}")
    assert analyst
    witnesses = _Witness(analyst.play_to_the_end, 40, 0.5, 2.5), _Witness(analyst.play_a_round, 8, 0.2, 2.0)
    spent = 0
    while doubter := min((it for it in witnesses if it.support < 1), key=lambda it: it.support, default=None):
        if spent >= case.effort or any(it.acquits for it in witnesses):
            return Verdict(0.0, spent)
        spent += doubter.look(case, rng)
    # Each witness stopped when the gap looked large, which flatters it, so the smaller is taken.
    return Verdict(min(it.gap for it in witnesses), spent)
