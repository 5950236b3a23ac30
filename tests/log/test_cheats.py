import re
from dataclasses import replace

import pytest

from p2p.audit.report import verify
from p2p.deck.group import IDENTITY
from p2p.log import records
from p2p.log.machine import Verdict
from p2p.log.proposal import Proposal
from tests.support.cheats import CATALOGUE, NEED_THE_CURVE
from tests.support.circle import Circle
from tests.support.points import bad_points
from tests.support.sitting import Sitting, log_of
from tests.support.toy import toy_group


@pytest.mark.parametrize("name", CATALOGUE)
def test_on_the_curve_a_cheat_is_never_applied_and_verify_names_its_author(name):
    make, reason = CATALOGUE[name]
    sitting, (*lead_up, cheat) = make()
    sitting.keep(*lead_up)
    tip, filed = sitting.tip, dict(sitting.machine.filed)
    assert not sitting.machine.cheats
    sitting.keep(cheat)
    assert (sitting.tip, sitting.machine.filed) == (tip, filed)

    report = verify(sitting.log())
    assert list(report.machine.cheats) == [cheat.seat] == [report.culprit]
    assert re.search(reason, report.reason)
    assert report.status == ("valid" if tip.ending else "invalid")


@pytest.mark.parametrize("name", [name for name in CATALOGUE if name not in NEED_THE_CURVE])
def test_every_honest_seat_catches_a_cheat_sent_to_one_and_they_finish_without_it(name):
    make, reason = CATALOGUE[name]
    with toy_group():
        sitting, made = make()
        culprit, ending = made[0].seat, sitting.tip.ending
        honest = [seat for seat in sitting.tip.state.staying if seat != culprit]
        circle = Circle(sitting, honest).settle()
        for seat, record in zip(honest, made, strict=False):
            circle.inject(culprit, seat, record)
            while circle.nodes[seat].advance():
                pass
        circle.play()
        reports = [verify(circle.log(seat)) for seat in honest]
    for report in reports:
        assert list(report.machine.cheats) == [culprit]
        assert re.search(reason, report.reason)
        if name == "payload_where_none_belongs (agree)":
            assert report.status == "invalid"
        else:
            assert (report.status, report.head) == ("valid", reports[0].head)
            assert (report.winners, report.head) == ending if ending else culprit not in report.winners


@pytest.mark.parametrize("kind", [*bad_points(), "another seat's"])
def test_a_weak_or_shared_identity_key_voids_the_terms(kind):
    """Anyone can sign for such a key, so its seat is named but nobody is the culprit."""
    terms = Sitting().terms
    north, east = terms.players
    key = bad_points(east.key).get(kind, north.key)
    report = verify(log_of(replace(terms, players=(north, east._replace(key=key))), []))
    assert (report.status, report.culprit) == ("invalid", None)
    assert ("same identity key" if key == north.key else "given for East is weak") in report.reason


def test_cryptography_itself_would_accept_the_identity_as_a_key():
    """This is why `check_key` exists."""
    from p2p.log.signing import check_signature

    assert check_signature(IDENTITY, IDENTITY + bytes(32), "anything") is None


def test_a_drop_that_cites_a_resignation_or_evidence_that_does_not_exist_never_counts():
    with toy_group():
        sitting = Sitting("pokeruno", 2).until("move")
        for ground in ("resigned", "cheated"):
            vote = sitting.ballot(0, "vote", Proposal(0, 0, (), ((1, ground),)))
            assert sitting.machine.offer(vote) is Verdict.EARLY
            report = verify(log_of(sitting.terms, [*sitting.machine.kept, vote]))
            assert (report.status, report.winners, report.culprit) == ("invalid", (), None)


def test_a_vote_for_a_made_up_head_never_counts():
    """No log can prove that a head does not exist, so this blames nobody: it is a withheld vote."""
    with toy_group():
        sitting = Sitting("pokeruno", 3).until("move")
        proposal = Proposal(0, 0, (), ((2, "silent"),))
        sitting.keep(sitting.ballot(0, "vote", proposal))
        assert sitting.machine.offer(sitting.sign(1, "vote", *proposal, 99, bytes(32))) is Verdict.EARLY
        assert (sitting.tip.drops, sitting.machine.cheats) == (0, {})


@pytest.mark.parametrize(
    "trick", ["wrong state hash", "silence", "resignation", "second entry for an old step"]
)
def test_a_loser_cannot_void_the_game(trick):
    with toy_group():
        sitting = Sitting("pokeruno", 2).until("acknowledge")
        (winner,), head = sitting.tip.ending
        loser = 1 - winner
        made = {
            "wrong state hash": [sitting.entry(loser, None, state=bytes(32))],
            "silence": [],
            "resignation": [sitting.sign(loser, "resign", 0)],
            "second entry for an old step": [sitting.entry(loser, None, step=1, previous=bytes(32))],
        }[trick]
        circle = Circle(sitting, [winner])
        circle.nodes[winner].drop_after_s = 1
        circle.inject(loser, winner, *made)
        report = verify(circle.wait(20).log(winner))
    assert (report.status, report.winners, report.head) == ("valid", (winner,), head)
    assert report.culprit == (loser if trick.startswith("second") else None)


def test_a_wrong_state_hash_blames_nobody_and_its_author_is_dropped_as_silent():
    with toy_group():
        sitting = Sitting("pokeruno", 3).until("move")
        (seat,) = sitting.due
        wrong = sitting.entry(seat, sitting.payload(seat), state=bytes(32))
        report = verify(log_of(sitting.terms, [*sitting.machine.kept, wrong]))
        assert (report.status, report.culprit) == ("invalid", None)
        assert "state hash" in report.reason

        circle = Circle(sitting)
        others = [other for other in range(3) if other != seat]
        for other in others:
            circle.nodes[other].drop_after_s = 10
            circle.nodes[other].receive(seat, ("records", sitting.terms.id, 0, 0, (wrong.raw,)))
        status = circle.wait(9).nodes[others[0]].status(None)
        assert (status.seats[seat].out_of_step, status.seats[seat].out) == (True, None)
        status = circle.wait(2).nodes[others[0]].status(None)
        assert (status.seats[seat].out, status.seats[seat].cheat) == ("silent", None)


def test_an_entry_for_another_log_blames_nobody():
    with toy_group():
        sitting = Sitting("pokeruno", 2).until("move")
        stray = sitting.entry(0, "nonsense", previous=bytes(32))
        assert sitting.machine.offer(stray) is Verdict.EARLY
        assert verify(log_of(sitting.terms, [*sitting.machine.kept, stray])).culprit is None


def test_a_conflict_between_honest_records_blames_nobody():
    with toy_group():
        sitting = Sitting("pokeruno", 3).until("move")
        kept = sitting.machine.kept
        proposal = Proposal(0, 0, (), ((2, "silent"),))
        vote, old_vote = (
            sitting.ballot(0, "vote", proposal),
            sitting.ballot(0, "vote", proposal, sitting.tip.parent),
        )
        last_entry = next(record for record in reversed(kept) if record.seat == 0)
        pairs = [
            (kept[0], kept[0]),
            (kept[0], kept[1]),
            (kept[0], kept[3]),
            (vote, sitting.ballot(0, "back", proposal)),
            (vote, sitting.ballot(1, "refuse", proposal)),
            (vote, sitting.ballot(0, "refuse", proposal._replace(number=1))),
            (vote, sitting.entry(0, None, drops=1, step=50)),
            (old_vote, last_entry),
            (vote, sitting.entry(0, None, step=50, freed=[sitting.ballot(1, "refuse", proposal).raw])),
        ]
        for pair in pairs:
            report = verify(log_of(sitting.terms, [*kept, records.conflict(*pair)]))
            assert (report.status, report.culprit) == ("invalid", None)
