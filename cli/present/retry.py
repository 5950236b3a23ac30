"""Another try at a reviewed choice, against bots, which ends by comparing its outcome with the real one."""

from random import Random

from cli.present.practice import PracticeGame
from cli.present.text import Text
from engine import bots
from engine.evaluation import share
from engine.game import Move, Over
from engine.review import JudgedChoice, dealer_at
from p2p.log.terms import Terms

LEVEL = "expert"


class Retry(PracticeGame):
    def __init__(self, choice: JudgedChoice, terms: Terms, real: float | None, rng: Random) -> None:
        """`real` is the seat's share of the real win, or None if that game is unfinished."""
        dealer = dealer_at(choice, rng)
        super().__init__(dealer, terms.names, lambda view: bots.choose(LEVEL, view, rng), choice.seat)
        self.title = f"turn {choice.turn} again"
        self._choice, self._real = choice, real
        self._tried = choice.played

    def play(self, move: Move) -> None:
        if not self.moves_made:
            self._tried = move
        super().play(move)

    def closing(self) -> list[Text]:
        assert isinstance(self.dealer.need, Over)
        known = {_parts(self._choice.best): "the better move", _parts(self._choice.played): "the same move"}
        move = known.get(_parts(self._tried), "another move")
        now = _outcome(share(self.dealer.need, self.seat))
        if self._real is None:
            then = "The real game is unfinished."
        else:
            then = f"In the real game, {self.names[self.seat]} {_outcome(self._real)}"
            then += " too." if _outcome(self._real) == now else "."
        return [
            f"With {move}, you {now}. {then}",
            "The unseen cards were dealt afresh, so one try proves little.",
        ]


def _parts(move: Move) -> tuple[object, ...]:
    """A key for comparing moves, which ignores the order in which their cards were picked."""
    return move.kind, frozenset(move.cards), frozenset(move.args)


def _outcome(part: float) -> str:
    return "won" if part == 1 else "shared the win" if part else "lost"
