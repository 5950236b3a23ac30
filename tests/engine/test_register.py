"""A game that the product has never heard of works once it is registered, in two versions at once."""

import json
from random import Random

import pytest

from cli.main import main
from engine.game import Choose, Setup
from engine.games import GAMES, rules_version_for
from p2p.api import read_events, verify_log
from tests.support.high_card import high_card
from tests.support.referee import Referee
from tests.support.sitting import Sitting


@pytest.fixture
def registered():
    with high_card():
        yield


def test_the_commands_take_a_new_game_and_keep_the_others(registered, capsys):
    def run(*args):
        assert main(args) == 0
        return capsys.readouterr().out

    assert json.loads(run("judge", "high-card", "2c", "2d")) == {"higher": "2d"}
    assert json.loads(run("judge", "pokeruno", "2s 2h 5d 5c Th", "5h@5"))["legal"]
    assert "The highest card shown wins." in run("rules", "high-card")
    figures = json.loads(run("simulate", "high-card", "--games", "20", "--jobs", "1", "--json"))
    assert figures["counts"] == {"moves": {"show": 40, "fold": 0}}


def test_two_rules_versions_side_by_side(toy):
    with high_card(versions=[1]):
        old = Sitting("high-card", 3).finish().log()
    with high_card():
        assert [rules_version_for("high-card", rules) for rules in ((), ["low-wins"])] == [1, 2]
        new = Sitting("high-card", 3, house_rules=("low-wins",)).finish().log()
        for log, best in (old, max), (new, min):
            shown = {
                event["player"]: event["cards"] for event in read_events(log) if event["event"] == "show"
            }
            assert verify_log(log).winners == (best(shown, key=shown.get),)
    with high_card(versions=[1]):
        assert verify_log(old).status == "valid"
        assert verify_log(new).status == "unreadable" and "Update" in verify_log(new).reason
    assert "high-card" not in GAMES


@pytest.mark.parametrize("players", range(2, 6))
def test_the_tiny_game_keeps_the_dealers_contract(registered, players):
    game = GAMES["high-card"]
    for seed in range(40):
        rng = Random(seed)
        dealer = Referee.start(game, Setup(players), rng)
        while isinstance(dealer.need, Choose):
            if rng.random() < 0.2:
                dealer.leave((rng.choice(dealer.state.playing),))
            else:
                dealer.play(rng.choice(dealer.view(dealer.need.seat).moves()))
        assert set(dealer.need.winners) <= set(dealer.state.playing) and dealer.need.winners
