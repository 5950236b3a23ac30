"""Games at the moment when a cheat, or bad luck, can put the result in doubt. High card keeps them short."""

from dataclasses import replace

from engine.game import Move
from p2p.log.machine import Machine
from p2p.log.proposal import Proposal
from tests.support.sitting import Sitting


def silent(*seats, number=0):
    return Proposal(0, number, (), tuple((seat, "silent") for seat in seats))


def before_the_last_move(players):
    """The last seat is to move. If it shows its card it wins, and if it folds another seat does."""
    last = players - 1
    for seed in range(100):
        sitting = Sitting("high-card", players, seed).until(
            lambda s: s.due == [last] and s.tip.task.name == "move"
        )
        if sitting.fork().until("acknowledge").tip.ending[0] == (last,):
            return sitting
    raise AssertionError("the last seat never has the highest card")


def two_endings(players):
    """The game as it stands before a two-faced last move, and after each of its faces."""
    base = before_the_last_move(players)
    shown, folded = base.fork(), base.fork()
    shown.write()
    folded.write(move=Move("fold"))
    return base, shown, folded


def with_a_bot():
    """North's machine also runs East, a bot. South is to move."""
    sitting = Sitting("high-card", 3)
    players = tuple(player._replace(bot=seat == 1) for seat, player in enumerate(sitting.terms.players))
    sitting.terms = replace(sitting.terms, players=players)
    sitting.machine = Machine(sitting.terms)
    sitting.seats[1] = replace(sitting.seats[1], bot="normal")
    return sitting.until(lambda s: s.due == [2] and s.tip.task.name == "move")
