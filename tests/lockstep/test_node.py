import os
import stat
import sys

import pytest

from engine.game import Move
from engine.view import IllegalMove
from p2p import wire
from p2p.audit.report import verify
from p2p.errors import ProtocolError, UserError
from p2p.lockstep import peer_sync
from p2p.lockstep.node import Node
from p2p.log import records
from p2p.store.files import AppendFile
from tests.support.circle import Circle
from tests.support.sitting import Sitting

pytestmark = pytest.mark.usefixtures("toy")


def heads(circle):
    return {verify(circle.log(seat)).head for seat in circle.disks}


def mover(circle):
    return next(seat for seat, node in circle.nodes.items() if node.choice())


def test_a_chain_of_players_finishes_and_everyone_is_heard():
    circle = Circle(Sitting("pokeruno", 4), links=[(0, 1), (1, 2), (2, 3)]).wait(20)
    assert [seat.silent_s for seat in circle.nodes[0].status(0).seats] == [None] * 4
    assert len(heads(circle.play()) - {None}) == 1
    assert all(n.delivered() and n.status(None).closed for n in circle.nodes.values())


def test_an_illegal_move_is_refused_with_its_reason_and_the_turn_goes_on():
    circle = Circle(Sitting()).settle()
    node, waiting = circle.nodes[mover(circle)], circle.nodes[1 - mover(circle)]
    log, move = circle.log(0), node.choice().moves()[0]
    with pytest.raises(IllegalMove, match="which you can play"):
        node.play(Move("draw"))
    with pytest.raises(IllegalMove, match="not your turn"):
        waiting.play(move)
    assert circle.settle().log(0) == log
    assert None not in heads(circle.play())


def test_a_spectator_follows_everything_sees_no_hand_and_is_not_listened_to():
    sitting = Sitting()
    circle = Circle(sitting).play(moves=2)
    circle.nodes[9] = Node.watch(sitting.terms, None, 0)
    circle.connect(0, 9)
    status = circle.settle().nodes[9].status(None)
    assert status.position == circle.nodes[0].status(0).position
    assert status.view.hand == ()
    assert {card for event in status.view.history if event.kind == "drew" for card in event.cards} == {-1}
    circle.nodes[0].receive(9, ("records", sitting.terms.id, 0, 1, (sitting.sign(1, "resign", 0).raw,)))
    assert not circle.settle().nodes[0].machine.resigned


def test_the_last_player_wins_when_the_other_resigns():
    circle = Circle(Sitting()).play(moves=1)
    circle.nodes[1].resign(1)
    assert not circle.nodes[1].delivered()
    assert verify(circle.settle().log(0)).winners == verify(circle.log(1)).winners == (0,)


def test_a_silent_seat_is_dropped_only_when_all_the_others_want_it():
    circle = Circle(Sitting("pokeruno", 3).until("move"), [0, 1])
    circle.nodes[0].drop_after_s = 10
    status = circle.wait(12).nodes[1].status(1)
    assert status.seats[2].silent_s == 12
    assert [(drop.leavers, drop.awaited) for drop in status.drops] == [((2,), (1,))]
    circle.nodes[1].want_dropped([2])
    assert verify(circle.play().log(0)).status == "valid"


def test_one_of_two_cannot_drop_the_other():
    circle = Circle(Sitting().until("move"), [0])
    circle.nodes[0].drop_after_s = 1
    assert verify(circle.wait(30).log(0)).status == "unfinished"


def test_time_asleep_does_not_count_as_the_others_silence():
    circle = Circle(Sitting("pokeruno", 3), [0])
    circle.nodes[0].tick(3600)
    assert [seat.silent_s for seat in circle.nodes[0].status(0).seats] == [None] * 3


def test_a_voter_stands_still_until_a_refusal_frees_it():
    sitting = Sitting("pokeruno", 3).until("move")
    (away,) = sitting.due
    voter, other = (seat for seat in range(3) if seat != away)
    circle = Circle(sitting, [voter, other]).wait(8)
    del circle.nodes[other]
    node, proposal = circle.nodes[voter], (0, 0, (), ((away, "silent"),))
    node.want_dropped([away])
    circle.inject(other, voter, sitting.sign(other, "back", *proposal))
    circle.settle().inject(away, voter, sitting.entry(away, sitting.payload(away)))
    node.want_dropped([])
    assert circle.settle().nodes[voter].machine.tip.number == sitting.tip.number
    circle.inject(other, voter, sitting.sign(other, "refuse", *proposal))
    assert circle.settle().nodes[voter].machine.tip.number > sitting.tip.number


def test_a_log_cut_anywhere_resumes_and_never_contradicts_itself():
    for eighth in range(8):
        circle = Circle(Sitting()).play(moves=3)
        log = circle.disks[0].log
        log.cut(len(log.data) * eighth // 8)
        circle.restart(0)
        node = circle.nodes[0]
        assert "older than" in node.status(0).trouble
        assert node.choice() is None
        assert len(heads(circle.play()) - {None}) == 1
        assert not node.machine.cheats


def test_a_move_that_was_saved_and_never_sent_is_sent_after_a_restart_even_without_its_log():
    circle = Circle(Sitting()).settle()
    seat, older = mover(circle), circle.log(mover(circle))
    circle.nodes[seat].play(circle.nodes[seat].choice().moves()[-1])
    signed = circle.nodes[seat].machine.kept[-1]
    circle.disks[seat].log.cut(len(older))
    circle.restart(seat)
    assert signed in circle.settle().nodes[1 - seat].machine


def test_a_shuffle_goes_out_before_its_own_check_and_survives_a_power_cut():
    sitting = Sitting().until("shuffle")
    circle = Circle(sitting, [1])
    node, disk = circle.nodes[1], circle.disks[1]
    circle.inject(0, 1, sitting.write())
    assert node.advance() and node.advance()
    shuffle = sitting.write()
    assert shuffle not in node.machine
    assert (0, ("records", sitting.terms.id, 0, 0, (shuffle.raw,))) in node.outbox()
    for file in (disk.log, disk.keys):
        file.cut(file.synced)
    circle.restart(1)
    assert shuffle in circle.settle().nodes[1].machine
    assert circle.nodes[1].status(1).trouble is None


def test_the_keyring_refuses_to_sign_against_its_own_memory():
    circle = Circle(Sitting()).settle()
    with pytest.raises(ProtocolError, match="contradict"):
        circle.nodes[0]._keyring.sign(0, "entry", 0, 1, bytes(32), bytes(32), [], "commit", b"")


def test_with_a_full_disk_nothing_unsaved_is_sent_and_the_game_goes_on_afterwards():
    circle = Circle(Sitting()).settle()
    seat = mover(circle)
    circle.disks[seat].full = True
    position = circle.play().wait(3).nodes[1 - seat].status(None).position
    assert "the disk is full" in circle.nodes[seat].status(seat).trouble
    assert circle.nodes[seat].status(seat).position > position
    circle.disks[seat].full = False
    assert len(heads(circle.wait(1).play()) - {None}) == 1


def test_resume_names_what_is_wrong_and_changes_nothing():
    circle, other = Circle(Sitting()).settle(), Circle(Sitting(seed=1)).settle()
    log = other.log(0)
    with pytest.raises(UserError, match="not the log of this game"):
        Node.resume(other.disks[0].log, circle.disks[0].keys, 0)
    assert other.log(0) == log
    circle.disks[0].keys.data[200] ^= 1
    with pytest.raises(UserError, match="damaged"):
        circle.restart(0)


def test_real_files(tmp_path):
    sitting = Sitting()
    paths = tmp_path / "games" / "log", tmp_path / "keys" / "keys"

    def files():
        return AppendFile(paths[0], secret=False), AppendFile(paths[1], secret=True)

    def run(start, *args):
        log, keys = files()
        try:
            node = start(*args, log, keys, 0)
            while node.advance():
                pass
        finally:
            log.close()
            keys.close()

    run(Node.begin, sitting.terms, sitting.seats)
    whole = paths[0].read_bytes()
    if sys.platform != "win32":
        assert stat.S_IMODE(os.stat(paths[1]).st_mode) == 0o600
    with pytest.raises(UserError, match="already begun"):
        run(Node.begin, sitting.terms, sitting.seats)

    damaged = whole[:1000] + b"?" + whole[1001:]
    paths[0].write_bytes(damaged)
    run(Node.resume)
    assert paths[0].read_bytes() == whole
    assert paths[0].with_name("log.damaged-1").read_bytes() == damaged

    with pytest.raises(UserError, match="Cannot keep the game in"):
        Node.watch(sitting.terms, AppendFile(paths[0] / "below a file", secret=False), 0)


@pytest.mark.parametrize(
    "rest",
    [
        ("records", 0, 1, (b"junk",)),
        ("records", 0, 1, (b"",) * 65),
        ("records", -1, 1, ()),
        ("status", 0, False, ((1, 5000, bytes(64)),)),
        ("status", 0, 1, ()),
        ("want", b""),
        ("other",),
    ],
    ids=str,
)
def test_a_malformed_message_is_the_links_fault_alone(rest):
    circle = Circle(Sitting()).settle()
    with pytest.raises(ProtocolError):
        circle.nodes[0].receive(1, (rest[0], circle.terms.id, *rest[1:]))
    circle.nodes[0].receive(1, (rest[0], bytes(32), *rest[1:]))
    assert None not in heads(circle.play())


def test_a_peer_cannot_make_us_hold_or_log_without_bound(monkeypatch):
    monkeypatch.setattr(peer_sync, "MAX_HELD_RECORDS", 10)
    sitting = Sitting("pokeruno", 3).until("commit")
    circle = Circle(sitting, [0]).settle()
    node, log = circle.nodes[0], circle.log(0)
    unasked = records.bundle([sitting.entry(seat, sitting.payload(seat)) for seat in range(3)])
    circle.inject(1, 0, unasked)
    for n in range(1, 40):
        early = sitting.entry(1, None, step=n + 5, previous=bytes(32))
        node.receive(1, ("records", sitting.terms.id, n, n + 1, (early.raw,)))
    assert circle.settle().log(0) == log
    assert len(node._gossip.peers[1].held) == 10


def test_a_peer_that_confirms_nothing_is_sent_a_bounded_amount(monkeypatch):
    monkeypatch.setattr(peer_sync, "MAX_UNCONFIRMED_BYTES", 20_000)
    node = Circle(Sitting().finish(), [0]).nodes[0]
    node.connect("slow", bytes(32))
    assert 20_000 < sum(len(wire.pack(message)) for _ in range(5) for _, message in node.outbox()) < 40_000


def test_a_vote_that_cannot_count_makes_us_fetch_nothing():
    sitting = Sitting("pokeruno", 3).until("move")
    (seat,) = sitting.due
    honest = (seat + 1) % 3
    side = records.bundle([sitting.entry(seat, sitting.payload(seat))])
    vote = sitting.sign(
        seat, "vote", 0, 0, (), (((seat + 2) % 3, "silent"),), sitting.tip.number + 1, side.id
    )
    circle = Circle(sitting, [honest])
    circle.inject(seat, honest, side, vote)
    assert circle.settle().log(honest) == sitting.log()


def test_what_a_peer_sent_just_before_hanging_up_still_counts():
    sitting = Sitting().until("move")
    circle = Circle(sitting, [0])
    circle.inject(1, 0, sitting.sign(1, "resign", 0))
    circle.nodes[0].disconnect(1)
    assert verify(circle.settle().log(0)).winners == (0,)
