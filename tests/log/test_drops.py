"""Where a drop resumes the game, and what it takes to make one."""

from itertools import combinations
from unittest import mock

import pytest

from p2p.audit.compare import LogSummary, disagreement
from p2p.audit.report import verify
from p2p.errors import ProtocolError
from p2p.lockstep import voting
from p2p.log import records
from p2p.log.machine import Verdict
from p2p.log.polls import MAX_LEAVER_SETS
from p2p.log.proposal import MAX_ATTEMPTS, Proposal
from tests.support.circle import Circle
from tests.support.sitting import Sitting, log_of

pytestmark = pytest.mark.usefixtures("toy")


def silent(*seats, number=0):
    return Proposal(0, number, (), tuple((seat, "silent") for seat in seats))


def bundles(sitting, after):
    return [records.bundle(step.parts) for step in sitting.machine.line[after + 1 :]]


def forked(players=3):
    """Two honest views after the mover signed two different moves, and the other seats."""
    one = Sitting("pokeruno", players).until("move")
    other, (liar,) = one.fork(), one.due
    moves = one.view(liar).moves()
    one.write(move=moves[0])
    other.write(move=moves[-1])
    return one, other, liar, [seat for seat in range(players) if seat != liar]


@pytest.mark.parametrize(
    ("players", "grounds", "enough"),
    [
        (2, ["silent"], False),
        (2, ["resigned"], True),
        (2, ["cheated"], True),
        (2, ["resigned", "resigned"], False),
        (3, ["silent"], True),
        (3, ["resigned", "silent"], False),
        (4, ["silent", "silent"], False),
        (4, ["resigned", "cheated", "resigned"], True),
        (5, ["silent", "resigned"], True),
    ],
)
def test_quorum(players, grounds, enough):
    assert Proposal(0, 0, (), tuple(enumerate(grounds))).has_quorum(players) == enough


@pytest.mark.parametrize("game", ["pokeruno", "dvorak"])
@pytest.mark.parametrize("task", ["commit", "reveal", "shuffle", "deal", "move", "acknowledge"])
def test_a_drop_in_the_middle_of_any_step_keeps_the_hands_and_all_the_cards(game, task):
    sitting = Sitting(game, 3).until(task)
    if len(sitting.due) > 1:
        sitting.write()
    before, ending = [sitting.view(seat).hand for seat in (0, 1)], sitting.tip.ending
    sitting.drop(2).until(lambda s: not s.tip.task.name.startswith("rebuild"))
    assert [sitting.view(seat).hand for seat in (0, 1)] == before
    if ending is None:
        state = sitting.until("move").tip.state
        held = [card for seat in (0, 1) for card in sitting.view(seat).hand]
        assert sorted([*sitting.deck(), *held, *state.game.face_up(state.game_state)]) == list(range(54))
    report = verify(sitting.finish().log())
    assert report.status == "valid"
    assert (report.winners, report.head) == ending if ending else 2 not in report.winners


def test_a_second_drop_during_the_rebuild():
    sitting = Sitting("dvorak", 5).until("move").drop(4).until("rebuild-blind").drop(0)
    assert verify(sitting.finish().log()).status == "valid"


def test_coins_that_were_seen_are_not_used_again():
    sitting = Sitting("pokeruno", 3).until("reveal")
    seen = sitting.payload(0)[:2]
    sitting.write(0)
    state = sitting.drop(2).until("shuffle").tip.state
    assert state.keys[0] != seen[0]
    assert state.coins[0] != seen[1]


def test_the_game_resumes_from_the_highest_vote():
    sitting = Sitting("pokeruno", 3).until("shuffle")
    sitting.write()
    top = sitting.tip
    sitting.keep(sitting.ballot(0, "vote", silent(2)))
    assert sitting.tip is top
    sitting.keep(sitting.ballot(1, "vote", silent(2), top.parent))
    assert (sitting.tip.parent, sitting.tip.drops) == (top, 1)


def test_conflicting_branches_resume_from_their_common_prefix():
    one, other, liar, (first, second) = forked()
    fork = one.tip.parent
    vote = other.ballot(second, "vote", silent(liar))
    one.keep(one.ballot(first, "vote", silent(liar)))
    assert one.machine.offer(vote) is Verdict.EARLY
    one.keep(*bundles(other, fork.number), vote)
    assert one.tip.parent is fork
    assert verify(one.finish().log()).status == "valid"


def test_a_voter_cannot_pull_the_game_back_to_a_branch_that_it_left():
    one, other, liar, (honest, loser) = forked()
    fork = one.tip.parent
    top = one.until(lambda s: s.tip.number > fork.number + 6 and not s.machine.filed).tip
    one.keep(*bundles(other, fork.number), other.ballot(loser, "vote", silent(liar)))
    one.keep(one.ballot(honest, "vote", silent(liar)))
    assert one.tip.parent is top


def test_votes_added_to_a_finished_log_do_not_change_its_result():
    sitting = Sitting("pokeruno", 3).finish()
    ending = sitting.tip.ending
    sitting.keep(*(sitting.ballot(seat, "vote", silent(2), sitting.machine.line[4]) for seat in (0, 1)))
    report = verify(sitting.log())
    assert ((report.winners, report.head), set(report.machine.cheats)) == (ending, {0, 1})


def test_a_log_forked_afterwards_is_valid_alone_and_blames_its_voters_beside_the_true_one():
    true = Sitting("pokeruno", 3).finish()
    forged = true.fork(15).drop(2).finish()
    assert verify(forged.log()).status == "valid"
    assert set(disagreement(LogSummary.of(true.machine), LogSummary.of(forged.machine))) == {0, 1}
    assert disagreement(LogSummary.of(true.machine), LogSummary.of(true.fork(20).machine)) is None


def refused_after_voting():
    """Seat 0 votes, and is freed by seat 1's refusal. Seat 1 keeps a vote up its sleeve."""
    sitting = Sitting("pokeruno", 4).until("move")
    votes = [sitting.ballot(seat, "vote", silent(3)) for seat in range(3)]
    sitting.keep(votes[0], votes[2], sitting.ballot(1, "refuse", silent(3)))
    return sitting, votes[1]


def next_backing(sitting, seat, gone=((3, "silent"),)):
    return sitting.ballot(seat, "back", Proposal(1, 0, gone, ((1, "cheated"),)))


def test_a_vote_kept_back_after_a_refusal_undoes_nothing_and_frames_nobody():
    sitting, late = refused_after_voting()
    ending = sitting.finish().tip.ending
    sitting.keep(late)
    assert sitting.machine.offer(next_backing(sitting, 0)) is Verdict.EARLY
    report = verify(sitting.log())
    assert ((report.winners, report.head), list(report.machine.cheats)) == (ending, [1])


def test_a_refused_drop_is_followed_once_a_voter_shows_that_it_went_through():
    sitting, late = refused_after_voting()
    sitting.keep(late)
    by_the_refuser = sitting.ballot(1, "back", Proposal(1, 0, ((3, "silent"),), ((0, "silent"),)))
    for no_witness in (by_the_refuser, next_backing(sitting, 0, gone=((2, "silent"),))):
        assert sitting.machine.offer(no_witness) is Verdict.EARLY
    sitting.keep(next_backing(sitting, 0))
    assert sitting.tip.gone == ((3, "silent"),)
    assert verify(sitting.log()).machine.tip.head == sitting.tip.head


def test_honest_seats_split_by_two_different_votes_come_together_again():
    one = Sitting("pokeruno", 4).until("move")
    other, proposal = one.fork(), silent(3)
    for sitting, named in ((one, one.tip), (other, other.tip.parent)):
        sitting.keep(*(sitting.ballot(seat, "vote", proposal) for seat in (0, 2)))
        sitting.keep(sitting.ballot(1, "vote", proposal, named))
    assert one.tip.head != other.tip.head
    circle, far = Circle(one, [0]), Circle(other, [2])
    circle.nodes[2], circle.disks[2] = far.nodes[2], far.disks[2]
    circle.connect(0, 2)
    reports = [verify(circle.wait(3).play().log(seat)) for seat in (0, 2)]
    assert {(r.status, r.culprit, r.head) for r in reports} == {("valid", 1, reports[0].head)}


def test_ballots_that_do_not_fit_the_log_do_not_count():
    sitting = Sitting("dvorak", 5)
    offer = sitting.machine.offer
    assert offer(sitting.ballot(0, "back", silent(2))) is Verdict.EARLY
    sitting.until("move")
    assert offer(sitting.ballot(0, "refuse", silent(2)._replace(drops=1))) is Verdict.EARLY
    assert offer(sitting.ballot(0, "back", silent(2)._replace(gone=((4, "silent"),)))) is Verdict.STALE
    resignation = sitting.sign(3, "resign", 1)
    assert offer(resignation) is Verdict.EARLY
    before = sitting.tip
    sitting.drop(4).keep(resignation)
    assert offer(sitting.ballot(0, "back", silent(2))) is Verdict.STALE
    cites_a_later_resignation = Proposal(0, 0, (), ((3, "resigned"),))
    assert offer(sitting.ballot(0, "vote", cites_a_later_resignation, before)) is Verdict.EARLY
    tip = sitting.tip
    sitting.keep(*(sitting.ballot(seat, "vote", silent(2), before) for seat in (0, 1, 3, 4)))
    assert (sitting.tip, sitting.machine.cheats) == (tip, {})


def test_an_entry_of_a_step_that_a_drop_abandoned_is_not_applied():
    sitting = Sitting("pokeruno", 3).until("deal")
    late = sitting.entry(2, sitting.payload(2))
    assert sitting.drop(2).machine.offer(late) is Verdict.STALE


def test_ballots_are_limited_and_a_seat_at_its_limit_can_still_be_caught():
    sitting = Sitting("dvorak", 8).until("commit")
    questions = [silent(*seats) for seats in combinations(range(1, 8), 3)]
    sitting.keep(*(sitting.ballot(0, "back", proposal) for proposal in questions[:MAX_LEAVER_SETS]))
    assert sitting.machine.offer(sitting.ballot(0, "back", silent(1))) is Verdict.STALE
    sitting.keep(sitting.ballot(2, "back", silent(1)), sitting.ballot(0, "back", silent(1)))
    sitting.keep(sitting.sign(0, "vote", *silent(2), 99, sitting.tip.head))
    assert list(sitting.machine.cheats) == [0]
    assert sitting.machine.offer(sitting.entry(0, "nonsense")) is Verdict.STALE
    with pytest.raises(ProtocolError, match="proposal's number"):
        sitting.ballot(0, "back", silent(1, number=MAX_ATTEMPTS))


def test_a_member_who_refuses_every_attempt_can_itself_be_dropped():
    sitting = Sitting("dvorak", 5).until("move")
    circle = Circle(sitting, [0, 1, 2]).wait(8)
    for node in circle.nodes.values():
        node.want_dropped([4])
    for number in range(MAX_ATTEMPTS):
        circle.settle().inject(3, 0, sitting.ballot(3, "refuse", silent(4, number=number)))
    for node in circle.settle().nodes.values():
        node.want_dropped([3, 4])
    assert circle.settle().nodes[0].machine.tip.gone == silent(3, 4).leavers


def test_an_invalid_vote_does_not_keep_out_the_sound_one_that_others_counted():
    sitting = Sitting("pokeruno", 3).until("move")
    sitting.keep(sitting.sign(1, "vote", *silent(2), 99, sitting.tip.head))
    sitting.keep(*(sitting.ballot(seat, "vote", silent(2)) for seat in (0, 1)))
    assert (sitting.tip.drops, list(sitting.machine.cheats)) == (1, [1])


def test_released_votes_cannot_be_made_into_a_branch_after_a_later_drop():
    sitting, late = refused_after_voting()
    stale = sitting.machine.polls.get(silent(3)).votes
    sitting.until("acknowledge").drop(3)
    assert sitting.machine.offer(records.bundle([stale[0], late, stale[2]])) is Verdict.EARLY


def test_a_voter_that_has_seen_the_refusal_is_no_witness():
    """Or two of four could drop an honest seat with a vote that another was freed from long ago."""
    sitting = Sitting("pokeruno", 4).until("move")
    sitting.keep(sitting.ballot(0, "vote", silent(3)), sitting.ballot(1, "refuse", silent(3)))
    sitting.until(lambda s: s.tip.number > 20)
    sitting.keep(*(sitting.ballot(seat, "vote", silent(3)) for seat in (1, 2)))
    assert sitting.machine.offer(next_backing(sitting, 2)) is Verdict.EARLY


def test_no_drop_leads_back_into_a_game_whose_result_everyone_acknowledged():
    sitting = Sitting("pokeruno", 3).until("acknowledge")
    before, ending = sitting.tip.parent, sitting.tip.ending
    # The last line of defence: forget the entries that would otherwise discredit these votes.
    sitting.finish().machine.index = type(sitting.machine.index)()
    sitting.keep(*(sitting.ballot(seat, "vote", silent(2), before) for seat in (0, 1)))
    assert (sitting.tip.ending, sitting.tip.drops) == (ending, 0)


def test_a_refusal_that_was_only_enclosed_kills_its_proposal_and_convicts_its_author():
    true = Sitting("pokeruno", 3).until("move")
    early, refusal = true.fork(), true.ballot(0, "refuse", silent(2))
    with mock.patch.object(voting, "releases", lambda machine, seat: [refusal.raw] * (seat != 2)):
        ending = true.until("acknowledge").tip.ending
    votes = [early.ballot(seat, "vote", silent(2)) for seat in (0, 1)]
    early.keep(*votes)
    assert set(disagreement(LogSummary.of(true.machine), LogSummary.of(early.finish().machine))) == {0}
    true.keep(*votes)
    report = verify(true.log())
    assert (report.machine.tip.ending, report.culprit) == (ending, 0)


def test_entries_that_an_earlier_drop_voided_are_not_held_against_an_honest_voter():
    one, other, liar, (honest, second, cheat) = forked(4)
    votes = {
        honest: one.ballot(honest, "vote", silent(liar)),
        second: one.ballot(second, "vote", silent(liar)),
    }
    again = one.fork()
    one.keep(*bundles(other, one.tip.number - 1))
    one.keep(*votes.values(), other.ballot(cheat, "vote", silent(liar)))
    again.keep(*votes.values(), again.ballot(cheat, "vote", silent(liar)))
    top = one.until("move").tip
    proposal = Proposal(1, 0, top.gone, ((second, "silent"),))
    one.keep(records.bundle(again.tip.parts), again.ballot(cheat, "vote", proposal))
    one.keep(one.ballot(honest, "vote", proposal))
    assert one.tip.parent is top
    assert set(one.machine.cheats) == {liar, cheat}
    assert verify(one.log()).machine.tip.head == one.tip.head


def test_a_bundle_must_be_one_whole_sound_step():
    sitting = Sitting("dvorak", 5).until("commit")
    entries = [sitting.entry(seat, sitting.payload(seat)) for seat in range(5)]
    votes = [sitting.ballot(seat, "vote", silent(4)) for seat in range(4)]
    wrong = {
        "not one whole step": [
            entries[:4],
            entries[::-1],
            [*entries[:4], sitting.entry(4, sitting.payload(4), state=bytes(32))],
            [*entries[:4], sitting.entry(4, sitting.payload(4), previous=sitting.terms.id)],
        ],
        "should be a list": [[*entries[:4], sitting.entry(4, None)]],
        "not one whole drop": [votes[:3]],
        "different kinds": [
            [*entries[:4], votes[0]],
            [*votes[:3], sitting.ballot(3, "vote", silent(4, number=1))],
        ],
        "without a majority": [[sitting.ballot(0, "vote", silent(1, 2, 3, 4))]],
        "does not exist": [[*votes[:3], sitting.sign(3, "vote", *silent(4), 9, sitting.tip.head)]],
    }
    for reason, cases in wrong.items():
        for parts in cases:
            with pytest.raises(ProtocolError, match=reason):
                sitting.machine.offer(records.bundle(parts))
    groundless = [sitting.ballot(seat, "vote", Proposal(0, 0, (), ((4, "cheated"),))) for seat in range(4)]
    for early in (groundless, [sitting.entry(0, None, previous=bytes(32))]):
        assert sitting.machine.offer(records.bundle(early)) is Verdict.EARLY
    assert sitting.machine.offer(records.bundle(sitting.tip.parts)) is Verdict.STALE
    sitting.keep(records.bundle(entries))
    assert verify(log_of(sitting.terms, sitting.machine.kept)).machine.tip.task.name == "commit"


def test_an_entry_beyond_a_fetched_step_waits_until_our_branch_gets_there():
    ahead = Sitting("pokeruno", 3).until("shuffle")
    behind, first, second = ahead.fork(), ahead.write(), ahead.write()
    behind.keep(records.bundle([first]))
    assert behind.machine.offer(second) is Verdict.EARLY
    behind.keep(first, second)
    assert behind.tip.head == ahead.tip.head
