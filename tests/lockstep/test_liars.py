"""One or two changed programs against a final result, a proposal's numbers, and a restored seat."""

import pytest

from p2p.audit.report import verify
from p2p.lockstep import voting
from p2p.log import finality, records
from p2p.log.proposal import MAX_ATTEMPTS, Proposal
from tests.support.circle import Circle
from tests.support.scenes import before_the_last_move, silent, want
from tests.support.sitting import Sitting

pytestmark = pytest.mark.usefixtures("short_games")

NORTH, EAST, SOUTH = range(3)


def test_two_drops_added_to_a_final_log_do_not_take_the_win_away():
    """The losers drop the winner at the result, and again from before it. Then one drops the other."""
    sitting = before_the_last_move(3)
    before_it = sitting.tip
    at_result = sitting.until("acknowledge").tip
    winners_node = Circle(sitting.until("open"), [SOUTH]).settle()
    final, length = verify(sitting.log()), len(sitting.machine.kept)
    assert (final.winners, final.final) == ((SOUTH,), True)

    first = silent(SOUTH)
    sitting.keep(*(sitting.ballot(seat, "vote", first, at_result) for seat in (NORTH, EAST)))
    sitting.keep(fork := records.bundle([sitting.ballot(s, "vote", first, before_it) for s in (NORTH, EAST)]))
    second = Proposal(1, 0, first.out, ((EAST, "cheated"),))
    sitting.keep(sitting.ballot(NORTH, "vote", second, sitting.machine.steps[fork.id]))
    for count in range(length, len(sitting.machine.kept) + 1):
        longer = verify(sitting.fork(count).log())
        assert (longer.head, longer.final, longer.disputed) == (final.head, True, False)

    winners_node.inject(NORTH, SOUTH, sitting.ballot(NORTH, "back", second), *sitting.machine.kept[length:])
    node = winners_node.wait(3).nodes[SOUTH]
    assert sitting.machine.kept[-1] in node.machine
    assert (node.status(SOUTH).result.winners, node.status(SOUTH).result.final) == ((SOUTH,), True)


def test_drops_after_a_final_result_do_not_make_it_provisional():
    sitting = Sitting("high-card", 3).until("open")
    assert not finality.unconfirmed(sitting.machine)
    sitting.keep(*(sitting.ballot(seat, "vote", silent(SOUTH)) for seat in (NORTH, EAST)))
    assert verify(sitting.resign(EAST).drop().log()).final


def lured_into_voting(refusals):
    """While South is away, North refuses its drop again and again, backs it at last, and leaves."""
    sitting = Sitting("high-card", 3).until("move")
    circle = Circle(sitting, [EAST]).wait(8)
    spent = [sitting.ballot(NORTH, "refuse", silent(SOUTH, number=number)) for number in range(refusals)]
    beat(circle, NORTH, 1)
    circle.inject(NORTH, EAST, *spent, sitting.ballot(NORTH, "back", silent(SOUTH, number=refusals)))
    return sitting, want(circle, SOUTH)


def beat(circle, seat, *counts, sender=NORTH):
    """Heartbeats of a seat that has no node here reach every node."""
    signer, game = circle.sitting.seats[seat].signer, circle.terms.id
    for node in circle.nodes.values():
        node.connect(sender, circle.key(sender))
        for count in counts:
            beats = (seat, count, signer.sign("beat", game, count)), (0, 0, 0)
            node.receive(sender, ("status", game, 0, False, beats))


@pytest.mark.parametrize("refusals", [0, 24, 25, MAX_ATTEMPTS - 1])
def test_a_liar_who_spends_the_numbers_and_leaves_can_be_dropped(refusals):
    sitting, circle = lured_into_voting(refusals)
    east = circle.nodes[EAST]
    may_vote = refusals < MAX_ATTEMPTS // 2
    assert bool(voting.binding(east.machine, [EAST])) == east.status(EAST).may_drop([SOUTH]) == may_vote
    circle.wait(8).join(Circle(sitting, [SOUTH]), SOUTH).wait(8)
    report = verify(want(circle, NORTH).play().log(EAST))
    assert (report.final, report.machine.tip.gone) == (True, silent(NORTH).leavers)


def test_a_liar_who_keeps_coming_back_cannot_spend_the_numbers_of_its_own_drop():
    """East gives up on North sooner than South does, so North can answer each time before they agree."""
    circle = Circle(Sitting("high-card", 3).until("move"), [EAST, SOUTH])
    circle.nodes[EAST].drop_after_s = 7
    for count in range(1, MAX_ATTEMPTS + 2):
        beat(circle.wait(8), NORTH, count)
        circle.settle()
    east = circle.nodes[EAST]
    assert len(east.machine.polls.refusals) == voting.INSIST_FROM + 1
    assert east.status(EAST).drops[0].backers == (EAST,)
    assert not want(circle).nodes[EAST].status(EAST).drops  # The player can still take it back.
    assert want(circle.wait(8), NORTH).nodes[EAST].machine.tip.gone == silent(NORTH).leavers


def test_replayed_heartbeats_do_not_hurry_a_restored_seat_into_a_second_move():
    """Only South has North's forgotten move. East replays South's old heartbeats before South connects."""
    sitting = Sitting("high-card", 3).until("move")
    circle, souths = Circle(sitting, [NORTH]), Circle(sitting, [NORTH, SOUTH]).play(moves=1)
    circle.restart(NORTH)
    beat(circle, SOUTH, *range(1, 100), sender=EAST)
    for _ in range(70):
        assert circle.wait(1).nodes[NORTH].status(NORTH).catching_up == (SOUTH,)
    north = circle.join(souths, SOUTH).wait(2).nodes[NORTH]
    assert not north.status(NORTH).catching_up and north.choice() is None and not north.machine.cheats
