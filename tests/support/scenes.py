"""Games at the moment when a cheat, or bad luck, can put the result in doubt. High card keeps them short."""

from dataclasses import replace

from engine.game import Move
from p2p.lockstep import voting
from p2p.lockstep.keyring import Keyring
from p2p.lockstep.node import Node
from p2p.log.machine import Machine
from p2p.log.proposal import Proposal
from tests.support.circle import Circle
from tests.support.disk import Disk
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


def want(circle, *seats):
    for node in circle.nodes.values():
        node.want_dropped(seats)
    return circle.settle()


def dying_backer(players, game="high-card"):
    """The last seat is lost. The one before it backs its drop, and dies while the others vote."""
    sitting, lost, backer = Sitting(game, players).until("move"), players - 1, players - 2
    circle = Circle(sitting, range(lost)).wait(8)
    del circle.nodes[backer]
    circle.inject(backer, 0, sitting.ballot(backer, "back", silent(lost)))
    want(circle, lost)
    assert all(voting.binding(node.machine, [seat]) for seat, node in circle.nodes.items())
    return sitting, circle.wait(8)


def split():
    """West's two last moves have reached North and East, one each. South has gone."""
    base, *faces = two_endings(4)
    circle = Circle(base, [0, 1], links=[])
    for seat, face in enumerate(faces):
        circle.inject(3, seat, *face.tip.parts)
    circle.settle().connect(0, 1)
    return faces, want(circle.wait(8), 2).wait(3)


def opener_and_guest():
    """The nodes of `with_a_bot`: one for North and the bot, and one for South."""
    sitting = with_a_bot()
    circle = Circle(sitting, [2])
    disk = circle.disks[0] = Disk(None)
    disk.log.append(sitting.log())
    circle.nodes[0] = Node(Keyring.create(sitting.terms, sitting.seats[:2], disk.keys), disk.log, 0)
    circle.connect(0, 2)
    return circle.settle()


def superseded():
    """South has dropped North, with East's vote. North has moved meanwhile, and dropped South with East."""
    onward = Sitting("high-card", 3).until("move")
    onward.keep(
        *(onward.ballot(seat, "back", silent(0)) for seat in (1, 2)), onward.ballot(1, "vote", silent(0))
    )
    behind, voted_at = onward.fork(), onward.tip
    behind.keep(behind.ballot(2, "vote", silent(0)))
    onward.write()
    onward.keep(onward.ballot(0, "vote", silent(2)), onward.ballot(1, "vote", silent(2), voted_at))
    return behind, onward
