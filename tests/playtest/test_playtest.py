"""`dealerless playtest` and the short test of one card, with real games."""

import json
from itertools import count

import pytest

from cli.main import main
from cli.present import playtesting
from engine import simulation
from engine.figures import WORTH
from engine.games import read_variant
from engine.playtest.comparison import Plan
from engine.variants.model import Variant
from p2p.store.variants import find

STRONG = (
    "action = Move 2 cards from any Bank to your Bank. Search the deck for a card and put it in your Bank."
)
PLANTED = (
    f"game = dvorak\n[6]\n{STRONG} Target player misses their next turn.\n[J]\naction = Nothing happens."
)


@pytest.fixture
def playtest(capsys, tmp_path):
    def run(text, *args, code=0):
        (tmp_path / "test.ini").write_text(f"[variant]\n{text}")
        assert main(["playtest", str(tmp_path / "test.ini"), *map(str, args)]) == code
        out, err = capsys.readouterr()
        return err if code else json.loads(out) if "--json" in args else out

    return run


def kinds(report):
    return {(it["kind"], it["card"]) for it in report["findings"]}


def test_a_planted_strong_card_and_a_useless_one_are_found(playtest):
    report = playtest(PLANTED, "--games", 200, "--json")
    assert {("too-strong", "6"), ("never-played", "J")} <= kinds(report)
    jack = report["variant"]["cards"]["J"]
    assert jack["played"]["value"] == 0 < jack["played"]["high"] < jack["banked"]["low"]
    assert report["standard"]["cards"]["J"]["played"]["low"] > 0.2


def test_a_hand_that_ends_every_game_is_found(playtest):
    report = playtest("game = pokeruno\n[two pair]\neffect = Discard up to 9 cards.", "--games", 40, "--json")
    assert {("too-strong", "two pair"), ("too-short", None)} <= kinds(report)


@pytest.mark.parametrize(("game", "players"), [("pokeruno", 4), ("dvorak", 3)])
def test_a_copy_has_no_findings_and_the_figures_of_simulate(playtest, capsys, game, players):
    common = ["--games", "21", "--seed", "7", "--json"]
    report = playtest(f"game = {game}\ntitle = Copy", "--players", players, *common)
    assert (report["players"], report["games"], report["findings"]) == (players, 21, [])
    assert report["variant"] | {"variant": None} == report["standard"]
    assert main(["simulate", game, "--bots", "normal," * players, "--jobs", "1", *common]) == 0
    assert json.loads(capsys.readouterr().out).items() < report["standard"].items()
    turns = report["standard"]["turns"]["mean"]
    assert report["standard"]["turns_each"] == pytest.approx(turns / players, abs=0.01)
    assert ("too-short" in [it["kind"] for it in report["inherited"]]) == (game == "pokeruno")


def test_a_card_with_a_section_is_counted_apart_and_one_left_out_is_not_counted(playtest):
    report = playtest("game = dvorak\nleave out = 6\n[Qh]\naction = Draw 2 cards.", "--games", 1, "--json")
    cards = set(report["variant"]["cards"])
    assert {"Qh", "Q", "joker"} < cards == set(report["standard"]["cards"]) and "6" not in cards


def test_the_words_come_first_and_titles_stay_text_on_the_page(playtest, tmp_path):
    page, title = tmp_path / "page.html", "<script>$x {y}</script>"
    for games in 1, 25:
        text = playtest(f"title = {title}\n{PLANTED}\ntitle = {title}", "--games", games, "--html", page)
        assert "<script" not in page.read_text() and "&lt;script&gt;$x {y}" in page.read_text()
    assert text.index("bots played 25 games") < text.index("Findings") < text.index("Turns in a game")
    assert max(map(len, text.splitlines()[1:-1])) < 80


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--players", 5], "is for 2 to 4"),
        (["--players", 4], "too small for 4 players"),
        (["--html", "test.ini"], "is not a playtest"),
        (["--html", "no/page.html"], "folder does not exist"),
    ],
)
def test_what_cannot_work_is_refused_before_any_game(playtest, monkeypatch, tmp_path, args, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("cli.commands.playtest.compare", None)
    assert cause in playtest("game = pokeruno\nstarting hand = 15", *args, code=1)


def test_a_run_that_the_time_cut_short_is_repeated_by_its_number_of_games(monkeypatch):
    plan = Plan(Variant("dvorak"), Variant("dvorak"), 2)
    monkeypatch.setattr(
        playtesting, "time", type("Clock", (), {"time": count().__next__, "monotonic": float})
    )
    cut = playtesting.compare(plan, 1000, 13.5)
    assert cut.games == 14 and cut.reports() == playtesting.compare(plan, 14, None).reports()


def test_a_short_test_tells_of_the_proposed_card_alone(monkeypatch):
    monkeypatch.setattr(playtesting, "TRIAL_GAMES", 130)
    monkeypatch.setattr(playtesting, "TRIAL_S", 600)
    before, after = Variant("dvorak"), read_variant(f"[variant]\nleave out = 2\n{PLANTED}\n[2]\n{STRONG}")
    lines = playtesting.try_change(before, after, "J", 2)
    assert "J (Jack) is never played" in lines[0] and "bots played 130 games" in lines[-1]
    assert not any("too strong" in line for line in lines)
    for section in "2", "K":
        assert "nothing to test" in playtesting.try_change(before, after, section, 2)[0]


@pytest.mark.parametrize("name", ["dvorak", "party"])
def test_a_cards_worth_is_measured_against_the_deck_that_it_was_really_drawn_from(name):
    """Draws have no surprise in sum, so a deck that was followed wrongly would leave a remainder."""
    plan = Plan(find(name), find(name), 5)
    for number in range(5):
        dealer = simulation.play(plan.series[0], number)
        seen = plan.tally.observe(dealer.events, dealer.state, plan.cards())
        surprises = [seen[WORTH.of(card)][0] for card in plan.cards()]
        assert sum(surprises) == pytest.approx(0, abs=1e-9) and max(surprises) > 0.1
