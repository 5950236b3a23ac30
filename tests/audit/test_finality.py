"""What `verify` and the API claim of a result, in the scenes that can put one in doubt."""

import json

import pytest

from cli.main import main
from cli.present.receipt import receipt
from p2p.api import verify_log
from p2p.audit.report import verify
from p2p.lockstep import voting
from p2p.log import records
from tests.support.circle import Circle
from tests.support.scenes import before_the_last_move, split, superseded, two_endings, want, with_a_bot
from tests.support.sitting import Sitting, log_of

pytestmark = pytest.mark.usefixtures("short_games")


def warnings(log):
    return {warning.kind: warning.text for warning in verify_log(log).warnings}


def lid_closed():
    """South makes the winning move with no network, after the others have voted it out. Returns its log."""
    base = before_the_last_move(3)
    circle, alone = want(Circle(base, [0, 1]).wait(8), 2), Circle(base, [2]).play()
    cut = alone.log(2)
    return cut, circle.join(alone, 2).wait(2).log(2)


def test_a_log_that_is_cut_at_a_win_is_provisional_and_the_whole_one_says_what_became_of_it():
    cut, whole = lid_closed()
    early, late = verify_log(cut), verify_log(whole)
    assert whole.startswith(cut)
    assert (early.status, early.winners, early.final) == ("valid", ("South",), False)
    assert (early.confirmed_by, early.unconfirmed) == (("South",), ("North", "East"))
    assert "by North and East" in warnings(cut)["provisional"]
    assert (late.final, late.confirmed_by, late.unconfirmed) == (True, ("North", "East"), ())
    assert "South" not in late.winners and "won by South" in warnings(whole)["result-set-aside"]
    assert [seat.left for seat in late.seats] == [None, None, "silent"]


def test_no_final_prefix_of_a_log_has_other_winners_than_the_whole():
    whole = verify(lid_closed()[1])
    kept = whole.machine.kept
    prefixes = [verify(log_of(whole.terms, kept[:count])) for count in range(len(kept) + 1)]
    assert {report.winners for report in prefixes if report.final} == {whole.winners}
    assert len({report.winners for report in prefixes if report.head}) == 2


def test_a_clean_game_is_final_and_has_no_warning():
    checked = verify_log(Sitting("high-card", 3).finish().log())
    assert (checked.final, checked.confirmed_by, checked.warnings) == (True, checked.players, ())
    assert not verify_log(Sitting("high-card").until("move").log()).final


def test_both_sides_of_a_split_say_disputed_and_name_the_cheat():
    _, circle = split()
    for seat in (0, 1):
        assert "West signed two versions" in warnings(circle.log(seat))["disputed"]
        opening = next(receipt(verify(circle.log(seat))))
        assert "DISPUTED" in opening and "West" in opening and "stands" not in opening


def test_the_two_moves_alone_show_a_dispute_until_all_but_the_cheat_acknowledge():
    _, shown, folded = two_endings(3)
    shown.keep(*folded.tip.parts)
    shown.write(0)
    assert verify_log(shown.log()).disputed
    shown.write(1)
    assert list(warnings(shown.log())) == ["provisional"]


def test_a_drop_by_an_opener_and_its_bot_rests_on_one_machine():
    log = with_a_bot().drop(2).finish().log()
    assert "North cast every vote" in warnings(log)["one-machine"]
    assert [(seat.bot, seat.run_by) for seat in verify_log(log).seats][1:] == [
        (True, "North"),
        (False, "South"),
    ]
    assert "North's machine held the cards and votes of East" in list(receipt(verify(log)))[4]
    assert list(warnings(before_the_last_move(3).drop(2).finish().log())) == ["voted-out"]


def test_an_abandoned_reveal_names_the_missing_shares_and_not_whoever_left():
    sitting = Sitting("high-card", 4).until("deal")
    for seat in (0, 1, 3):
        sitting.write(seat)
    text = warnings(sitting.resign(3).drop().finish().log())["abandoned-reveal"]
    assert "no share of it from South." in text and "West" not in text
    assert "does not show that anyone did" in text


def test_the_json_carries_every_warning_of_the_receipt(tmp_path, capsys):
    paths = [str(tmp_path / name) for name in ("cut", "whole")]
    for path, log in zip(paths, lid_closed(), strict=True):
        with open(path, "wb") as file:
            file.write(log)
    assert main(["verify", "--json", paths[1]]) == 0
    line = json.loads(capsys.readouterr().out)
    printed = [text for text in receipt(verify(log)) if text.startswith("WARNING")]
    assert [f"WARNING: {warning['text']}" for warning in line["warnings"]] == printed != []
    assert set(line["seats"][0]) == {"name", "key", "bot", "run_by", "left"}
    assert main(["verify", "--json", *paths]) == 1
    last = json.loads(capsys.readouterr().out.splitlines()[0])["warnings"][-1]
    assert last["kind"] == "logs-disagree" and f"Only {paths[1]} has a final result" in last["text"]


def test_a_resignation_cannot_make_a_second_final_result_on_a_superseded_branch():
    behind, onward = superseded()
    onward.until("move").resign(1)
    behind.keep(onward.machine.kept[-1])
    true, other = (verify_log(sitting.drop().finish().log()) for sitting in (onward, behind))
    assert (true.winners, true.final) == (("North",), True)
    assert (other.winners, other.final, other.unconfirmed) == (("South",), False, ("East",))
    assert "rests on the resignation of East" in other.warnings[0].text


def test_a_log_that_goes_back_before_a_result_that_its_voters_held_is_disputed():
    _, won, rival = two_endings(4)
    won.keep(*rival.tip.parts, records.bundle(rival.tip.parts))
    proposal, winners = voting.wanted_proposal(won.machine, ()), won.tip.ending[0]
    won.keep(*(won.ballot(seat, "vote", proposal) for seat in (0, 1)), rival.ballot(2, "vote", proposal))
    report = verify(won.log())
    assert report.winners not in ((), winners) and report.disputed


@pytest.mark.parametrize(("stray", "status"), [(b"\n", "unfinished"), (bytes(512), "invalid")])
def test_stray_bytes_after_a_whole_game_are_named(stray, status):
    log = before_the_last_move(3).finish().log()
    checked = verify_log(log + stray)
    assert checked.status == status and "Stray bytes follow" in checked.reason
    assert f"first {len(log)} bytes are a whole game, with a final result: South" in checked.reason
    assert "whole game" not in verify_log(before_the_last_move(3).log() + stray).reason
