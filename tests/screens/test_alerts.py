"""What players are told of votes and doubtful results, from the statuses of real nodes."""

from dataclasses import replace

import pytest

from cli.headless.events import Events, in_words
from cli.present import alerts
from p2p.client.changes import Changes
from p2p.client.model import Snapshot
from tests.support.circle import Circle
from tests.support.scenes import before_the_last_move, dying_backer, opener_and_guest, split, want
from tests.support.sitting import NAMES
from tests.support.stage import Practice, finished

pytestmark = pytest.mark.usefixtures("short_games")


def told(circle, seat):
    found = alerts.alert(circle.nodes[seat].status(seat), NAMES, "press x", "press q")
    return found and f"{found.title}: {found.what} {found.remedy}"


def test_a_second_loss_is_shown_and_the_key_that_is_offered_works():
    _, circle = dying_backer(5)
    assert told(circle, 0).startswith("Lost player: Nothing from West and Red")
    for seat, node in circle.nodes.items():
        assert "press x" in told(circle, seat) and not alerts.backing(node.status(seat))
        node.want_dropped(alerts.to_drop(node.status(seat), stalling=False))
        circle.settle()
    assert circle.nodes[0].machine.tip.drops == 1


def test_a_second_loss_that_leaves_no_majority_offers_no_key():
    _, circle = dying_backer(4)
    status = circle.nodes[0].status(0)
    assert "Too few are here" in told(circle, 0)
    assert not alerts.backing(status) and not alerts.to_drop(status, stalling=True)


def test_a_player_who_is_being_voted_out_sees_it_and_the_time_left():
    circle = Circle(before_the_last_move(3))
    circle.nodes[0].want_dropped([2])
    assert "North proposed to go on without you. Make your move" in told(circle.settle(), 2)
    want(circle, 2).wait(10)
    assert "North and East will go on without you in 20 s. Make your move before then" in told(circle, 2)
    assert "They have 20 s to move" in told(circle, 0) and alerts.backing(circle.nodes[0].status(0))


def test_an_opener_with_a_bot_is_not_offered_the_drop_of_a_guest_who_is_there():
    circle = opener_and_guest()
    assert alerts.to_drop(circle.nodes[0].status(0), stalling=True) == ()
    del circle.nodes[2]
    assert alerts.to_drop(circle.wait(8).nodes[0].status(0), stalling=False) == (2,)


def test_a_resumed_player_is_told_why_they_cannot_move_yet():
    circle = Circle(before_the_last_move(3))
    circle.restart(2)
    assert told(circle, 2).startswith("Catching up")
    assert told(circle.settle(), 2) is None


def test_a_disputed_result_is_reported_without_a_screen():
    status, lines = split()[1].nodes[0].status(0), []
    assert alerts.standing(status, NAMES).startswith("Disputed: West signed two versions")
    Events(lines.append, plays=True)(Changes(Snapshot("searching"), Snapshot("ended", game=status)))
    assert (lines[-1]["final"], lines[-1]["disputed"]) == (False, True)
    assert "DISPUTED: not acknowledged by East, South and West" in in_words(lines[-1])


def test_the_ending_names_who_has_not_acknowledged():
    table = Practice(finished("pokeruno", 3))
    assert "Provisional" not in table.text
    table.publish(result=replace(table.status.result, unconfirmed=(1,)))
    assert "Provisional: not yet acknowledged by Bob." in table.text
