"""What honest nodes sign when players are lost, stall, cheat at the end, or come back from a backup."""

from unittest import mock

import pytest

from engine.game import Move
from engine.view import IllegalMove
from p2p.audit.report import verify
from p2p.lockstep import gossip, peer_sync, voting
from p2p.lockstep.voter import GRACE_MARGIN_S, GRACE_S
from p2p.log import records
from tests.support.circle import Circle
from tests.support.scenes import (
    before_the_last_move,
    dying_backer,
    opener_and_guest,
    silent,
    split,
    superseded,
    two_endings,
    want,
)
from tests.support.sitting import Sitting

pytestmark = pytest.mark.usefixtures("short_games")


def gone(circle):
    return {tuple(seat for seat, _ in node.machine.tip.gone) for node in circle.nodes.values()}


def signed(circle, seat, kind):
    return [r for r in circle.nodes[seat]._keyring.signed.values() if getattr(r, "kind", None) == kind]


def test_a_second_loss_during_a_vote_does_not_stop_the_majority():
    _, circle = dying_backer(5)
    assert circle.nodes[0].status(0).may_drop((3, 4)) and not circle.nodes[0].status(0).may_drop((4,))
    assert gone(want(circle, 3, 4)) == {(3, 4)}
    assert verify(circle.play().log(0)).final


def test_the_seat_that_was_to_be_dropped_makes_the_majority_if_it_comes_back():
    sitting, circle = dying_backer(3)
    circle.join(Circle(sitting, [2]), 2).wait(8)
    assert gone(want(circle, 1)) == {(1,)}
    report = verify(circle.play().log(2))
    assert (report.final, report.culprit) == (True, None)


def test_a_seat_that_made_the_superseded_drop_learns_that_it_is_out_and_splits_nothing():
    sitting, circle = dying_backer(5)
    sitting.keep(
        *circle.nodes[0].machine.kept[len(sitting.machine.kept) :], sitting.ballot(3, "vote", silent(4))
    )
    assert sitting.tip.gone == silent(4).leavers
    want(circle, 3, 4).join(Circle(sitting, [3]), 3).wait(3).play()
    assert circle.nodes[3].status(3).seats[3].out == "silent"
    report = verify(circle.log(0))
    assert (report.final, report.culprit) == (True, None)


def test_a_late_vote_does_not_take_a_seat_back_to_the_drop_that_it_superseded():
    sitting, circle = dying_backer(5)
    del circle.nodes[2]
    circle.inject(2, 0, sitting.ballot(2, "back", silent(3, 4)))
    want(circle, 3, 4).inject(3, 0, sitting.ballot(3, "vote", silent(4)))
    assert gone(circle.settle()) == {()}
    circle.inject(2, 0, sitting.ballot(2, "refuse", silent(3, 4)))
    assert gone(circle.settle()) == {(4,)}


def test_no_drop_supersedes_one_whose_other_members_could_go_on_by_themselves():
    sitting = Sitting("high-card", 5).until("move")
    sitting.keep(*(sitting.ballot(seat, "back", silent(3, 4)) for seat in range(3)))
    sitting.keep(sitting.ballot(0, "vote", silent(3, 4)))
    circle = Circle(sitting, [0, 3, 4]).wait(8)
    assert not circle.nodes[3].status(3).may_drop((1, 2))
    assert gone(want(circle, 1, 2).wait(3)) == {()}


def test_nobody_votes_while_a_member_is_silent():
    sitting = Sitting("high-card", 5).until("move")
    circle = Circle(sitting, [0, 1, 2]).wait(8)
    circle.inject(3, 0, sitting.ballot(3, "back", silent(4)))
    assert signed(want(circle, 4).wait(5), 0, "back") and not signed(circle, 0, "vote")


def test_two_losers_cannot_take_back_a_win():
    _, won, rival = two_endings(4)
    cheat, accomplice = 3, 2
    circle = Circle(won, [0, 1]).settle()
    circle.inject(cheat, 0, *rival.tip.parts)
    proposal = voting.wanted_proposal(circle.settle().nodes[0].machine, ())
    ballots = (rival.ballot(accomplice, kind, proposal) for kind in ("back", "vote"))
    circle.inject(accomplice, 0, *ballots, records.bundle(rival.tip.parts))
    for seat in circle.wait(3).nodes:
        assert not signed(circle, seat, "vote")
        assert verify(circle.log(seat)).head == won.tip.ending[1]


def test_an_accomplice_who_acknowledges_first_cannot_take_it_back_either():
    _, won, rival = two_endings(4)
    won.write(2)
    circle = Circle(won, [0, 1]).settle()
    circle.inject(3, 0, *rival.tip.parts)
    proposal = voting.wanted_proposal(circle.settle().nodes[0].machine, ())
    ballots = (rival.ballot(2, kind, proposal) for kind in ("back", "vote"))
    circle.inject(2, 0, *ballots, records.bundle(rival.tip.parts))
    for seat in circle.wait(3).nodes:
        result = circle.nodes[seat].status(seat).result
        assert (result.head, result.unconfirmed, result.disputed) == (won.tip.ending[1], (3,), False)


def test_a_two_faced_last_move_leaves_both_sides_disputed_and_names_the_cheat():
    faces, circle = split()
    for seat, node in circle.nodes.items():
        report, status = verify(circle.log(seat)), node.status(seat)
        assert (report.winners, report.disputed, report.culprit) == (faces[seat].tip.ending[0], True, 3)
        assert status.result.disputed and status.rival_winners == faces[1 - seat].tip.ending[0]


def test_a_result_is_provisional_until_a_loser_who_walked_off_is_dropped():
    sitting = before_the_last_move(3).until("acknowledge")
    circle = Circle(sitting, [1, 2]).wait(8)
    result = circle.nodes[1].status(1).result
    assert (result.winners, result.unconfirmed, result.final) == ((2,), (0,), False)
    result = want(circle, 0).nodes[1].status(1).result
    assert (result.winners, result.final) == ((2,), True)


def test_a_stalling_player_is_given_time_and_is_dropped_after_it():
    circle = want(Circle(before_the_last_move(3)), 2)
    assert [drop.grace_s for drop in circle.nodes[2].status(2).drops] == [GRACE_S]
    assert gone(circle.wait(GRACE_S)) == {()}
    assert [drop.grace_s for drop in circle.nodes[2].status(2).drops] == [0]
    assert gone(circle.wait(GRACE_MARGIN_S)) == {(2,)}


def test_a_move_in_that_time_ends_the_matter():
    circle = want(Circle(Sitting("high-card", 3).until("move")), 0).wait(GRACE_S)
    assert not circle.play(moves=1).nodes[0].status(0).drops
    assert gone(circle.wait(2 * GRACE_S)) == {()}


def test_a_lost_player_who_comes_back_ends_the_matter():
    sitting = Sitting("high-card", 3).until("move")
    circle = Circle(sitting, [0, 1]).wait(8)
    circle.nodes[0].want_dropped([2])
    assert circle.settle().nodes[1].status(1).drops
    assert not circle.join(Circle(sitting, [2]), 2).wait(3).nodes[1].status(1).drops


def test_a_bot_votes_against_a_lost_guest_and_never_against_one_who_is_heard():
    circle = opener_and_guest()
    opener = circle.nodes[0]
    assert not opener.status(0).may_drop((2,))
    opener.want_dropped([2])
    assert gone(circle.wait(3 * GRACE_S)) == {()}
    del circle.nodes[2]
    assert gone(circle.wait(8)) == {(2,)}


def restored(players=2):
    """Seat 0 has shown its card, and is then put back to a copy of its files from before that."""
    circle = Circle(Sitting("high-card", players).until("move")).settle()
    copies = [(file, len(file.data)) for file in (circle.disks[0].log, circle.disks[0].keys)]
    circle.play(moves=1)
    for file, size in copies:
        file.cut(size)
    circle.restart(0)
    return circle


def test_a_restored_seat_gets_its_own_move_back_before_it_may_make_another():
    circle = restored()
    node = circle.nodes[0]
    assert (node.advance(), node.choice(), node.status(0).catching_up) == (False, None, (1,))
    with pytest.raises(IllegalMove, match="caught up"):
        node.play(Move("fold"))
    report = verify(circle.play().log(0))
    assert (report.final, report.culprit) == (True, None)


def test_a_restored_seat_waits_for_the_whole_of_a_log_that_comes_in_parts(monkeypatch):
    monkeypatch.setattr(peer_sync, "MAX_UNCONFIRMED_RECORDS", 2)
    monkeypatch.setattr(peer_sync, "MAX_BATCH_RECORDS", 2)
    circle = restored()
    for _ in range(100):
        assert circle.nodes[0].choice() is None
        circle.settle(rounds=1)
    assert not circle.nodes[0].status(0).catching_up


def test_a_restored_seat_catches_up_with_a_peer_that_gives_no_length():
    with mock.patch.object(gossip, "_note_length", lambda peer, beats: peer.infer_length()):
        circle = restored()
        assert circle.wait(2).nodes[0].status(0).catching_up == (1,)
        assert verify(circle.wait(4).play().log(0)).final


def test_a_resumed_seat_catches_up_through_a_relay():
    circle = Circle(Sitting("high-card", 3).until("move"), links=[(0, 1), (1, 2)]).settle()
    circle.restart(0)
    assert circle.settle().nodes[0].status(0).catching_up == (2,)
    assert circle.wait(8).nodes[0].choice()


def test_a_resumed_seat_helps_to_drop_a_seat_that_it_cannot_catch_up_with():
    circle = restored(3)
    del circle.nodes[2]
    circle.nodes[0].disconnect(2)
    assert verify(want(circle.wait(8), 2).play().log(0)).final


def test_a_resumed_seat_that_is_alone_may_still_resign_or_acknowledge():
    for sitting in (Sitting("high-card").until(task) for task in ("move", "acknowledge")):
        circle = Circle(sitting, [0])
        circle.restart(0)
        circle.nodes[0].resign(0)
        assert circle.wait(6).log(0) == sitting.log()
        assert len(circle.wait(1).nodes[0].machine.kept) == len(sitting.machine.kept) + 1


def test_a_seat_does_not_complete_a_rollback_with_its_own_vote():
    _, won, rival = two_endings(4)
    won.write(2)
    won.keep(*rival.tip.parts, records.bundle(rival.tip.parts))
    proposal = voting.wanted_proposal(won.machine, ())
    won.keep(*(won.ballot(seat, "back", proposal) for seat in range(3)))
    won.keep(won.ballot(0, "vote", proposal), rival.ballot(2, "vote", proposal))
    circle = Circle(won, [1]).settle()
    assert not signed(circle, 1, "vote")
    assert verify(circle.log(1)).head == won.tip.ending[1]


def test_a_seat_left_behind_learns_it_from_votes_that_name_steps_it_lacks():
    behind, onward = superseded()
    circle = Circle(behind, [2])
    circle.inject(1, 2, *onward.machine.kept)
    assert circle.settle().nodes[2].status(2).seats[2].out == "silent"


def test_a_voter_is_not_left_at_the_result_by_a_seat_that_has_gone_on_to_open():
    sitting = Sitting("high-card", 3).until("acknowledge")
    for seat in (0, 2):
        sitting.write(seat)
    late = Circle(sitting, [1]).settle()
    sitting.keep(*(sitting.ballot(seat, "back", silent(1)) for seat in (0, 2)))
    sitting.keep(sitting.ballot(2, "vote", silent(1)))
    circle = want(Circle(sitting, [2]).join(late, 1).wait(8), 0).wait(2)
    assert all(node.status(seat).closed for seat, node in circle.nodes.items())
    report = verify(circle.log(2))
    assert (report.head, report.final, report.culprit) == (sitting.tip.ending[1], True, None)
