"""Reviews of real logs: the accounts, the command and the screen."""

import json
import re
from dataclasses import replace
from functools import cache
from random import Random
from statistics import fmean

import pytest

from cli.main import main
from cli.present.preferences import Preferences
from cli.present.review import ReviewText, own_replay, review_of
from cli.present.text import unstyled
from cli.tui.review import ReviewPage
from cli.web import page
from engine import draws, review
from engine.game import Setup
from engine.games import GAMES
from p2p.audit.moments import moments
from p2p.audit.replay import Replay
from p2p.errors import UserError
from p2p.progress import unwatched
from p2p.store.logs import LogNames
from p2p.store.mend import mended_index
from p2p.store.stored_game import StoredGame
from tests.support.deals import has_joker
from tests.support.past import past_games
from tests.support.paths import SAMPLES
from tests.support.recorded import Recorded
from tests.support.sitting import Sitting
from tests.support.stage import Stage


@pytest.fixture(autouse=True)
def few_deals(monkeypatch):
    monkeypatch.setattr(review, "EFFORT", 20_000)
    monkeypatch.setattr(review, "OPENING_HANDS", 24)


@cache
def thrown(game, secretive=(), seed=0):
    """A game between experts in which North makes one very bad move. Returns it, all moves, and that one."""
    sitting, made, blunders = Sitting(game, 2, seed, first=0), [], []
    sitting.secretive = set(secretive)

    def pick(view):
        chances = view.analyst().rate(view)
        move, worst = max(chances, key=chances.get), min(chances, key=chances.get)
        if view.seat == 0 and not blunders and chances[move] - chances[worst] > 0.25:
            blunders.append(move := worst)
        made.append(move)
        return move

    sitting.pick = pick
    sitting.finish()
    return (sitting, made, blunders[0]) if blunders else thrown(game, secretive, seed + 1)


def run(capsys, *args):
    code = main(["review", *map(str, args)])
    return code, *capsys.readouterr()


@pytest.mark.parametrize("game", ["pokeruno", "dvorak"])
def test_it_reads_every_move_from_the_log_and_finds_the_one_bad_one_and_no_other(toy, game):
    sitting, made, blunder = thrown(game)
    replay = Replay(sitting.log())
    assert [moment.move for moment in moments(replay)] == [*made, None]
    found = review_of(replay)
    assert [(choice.seat, choice.played) for choice in found.choices if choice.loss] == [(0, blunder)]
    north, east = found.accounts.values()
    assert north.loss > 0.1
    assert (north.mistakes, east.mistakes, east.loss) == pytest.approx((-north.loss, north.loss, 0))
    assert north.cards + north.unexplained == pytest.approx(-east.cards - east.unexplained)
    worst = found.worst(0)[0]
    assert replay.view(worst.at, 0).hand == worst.view.hand


def test_a_choice_is_judged_without_the_other_seats_cards(toy):
    both = review_of(Replay(thrown("pokeruno")[0].log()))
    alone = review_of(Replay(thrown("pokeruno", secretive=(1,))[0].log()))
    assert list(alone.accounts) == [0]
    assert alone.accounts[0]._replace(cards=0) == both.accounts[0]._replace(cards=0)
    assert [point.chances[0] for point in alone.points] == [point.chances[0] for point in both.points]


def test_a_seat_that_kept_its_cards_secret_can_review_them_here_but_never_passes_them_on(toy, tmp_path):
    sitting, _, blunder = thrown("pokeruno", secretive=(0, 1))
    with pytest.raises(UserError, match="Nobody opened"):
        review_of(own_replay(sitting.log()))
    seats = [replace(sitting.seats[0], keep_secret=True), replace(sitting.seats[1], bot="expert")]
    StoredGame.begin(sitting.terms, seats, LogNames(None), "Friday", 0, 1).close()
    assert list(own_replay(sitting.log()).seeds) == [0]
    replace(entry := past_games()[0], settled=True, outcome="finished").save()
    mended_index()
    assert not entry.keys.exists()
    replay = own_replay(sitting.log())
    assert review_of(replay).worst(0)[0].played == blunder
    saved = page.save(replay, None, str(tmp_path / "game.html"))
    assert saved.read_bytes() == page.render(Replay(sitting.log()), None, unwatched)
    entry.forget()
    assert not own_replay(sitting.log()).seeds


@pytest.mark.parametrize("secret", [True, False])
def test_a_seed_outlasts_a_real_game_only_if_its_seat_did_not_open(short_games, capsys, home, secret):
    assert main(["play", "high-card", "--auto", "normal", "--pace", "0", *["--keep-secret"] * secret]) == 0
    assert sorted(path.suffix for path in (home / "seats").iterdir()) == [".json", *[".seed"] * secret]
    replay = own_replay(past_games()[0].log.read_bytes())
    assert (len(replay.public.seeds), len(replay.seeds)) == (2 - secret, 2)


def test_resigning_is_put_down_to_leaving_and_not_to_the_cards(toy):
    sitting = Sitting("pokeruno", 3, level="expert").until("move").resign(2).drop().finish()
    found = review_of(Replay(sitting.log()))
    assert list(found.accounts) == [0, 1]
    assert sum(account.leaving for account in found.accounts.values()) == pytest.approx(1 / 3, abs=0.25)
    assert not any(account.loss for account in found.accounts.values())
    text = ReviewText(Replay(sitting.log()), found, ascii=False)
    assert text.caveats()[0] == f"{text.names[2]} left early."
    assert ", leaving +" in unstyled(text.account(0))
    choice = found.choices[0]._replace(chance=0.506, loss=0.102)
    assert unstyled(text.headline(choice)).endswith("cost 11 points (51% to 40%)")


@pytest.mark.parametrize(
    ("cards", "mistakes", "cause"),
    [
        (-0.4, -0.05, "cards"),
        (0.2, -0.6, "mistakes"),
        (-0.2, 0, None),
        (-0.25, -0.25, None),
        (0.3, 0.1, None),
    ],
)
def test_a_cause_is_named_only_if_it_outweighs_the_rest_and_the_unexplained(cards, mistakes, cause):
    assert review.Account(0.5, cards, mistakes, 0, 0, 0).decided_by == cause


def test_opening_hands_are_worth_nothing_on_average_and_a_joker_is_worth_much():
    gains = {True: [], False: []}
    for seed in range(40):
        game = Recorded.start(GAMES["pokeruno"], Setup(2, 0), Random(seed))
        deal = game.play_through(lambda view: view.moves()[-1]).moments[0].draws[0]
        for seat, gain in draws.gains(deal).items():
            gains[has_joker(deal.after[seat].hand)].append(gain)
    assert abs(fmean(gains[True] + gains[False])) < 0.03 and fmean(gains[True]) > 0.1


def test_a_log_gives_each_draw_once_even_across_a_drop(toy):
    sitting = Sitting("dvorak", 3).until("move").until("deal").resign(2).drop().finish()
    found = moments(Replay(sitting.log()))
    drew = [set(event.cards) for event in found[-1].views[0].history if event[:2] == ("drew", 0)]
    came = [{*it.after[0].hand} - {*it.before[0].hand} for moment in found for it in moment.draws]
    assert [cards for cards in came if cards] == drew


def test_the_json_adds_up_and_is_the_same_each_time(capsys):
    code, out, _ = run(capsys, SAMPLES / "pokeruno-1.log", "--json")
    *choices, last = map(json.loads, out.splitlines())
    assert code == 0
    assert all((line["best"] == line["played"]) == (line["loss"] == 0) for line in choices)
    for name, account in last["players"].items():
        assert account["start"] + account["luck"] + account["skill"] == pytest.approx(int(name == "North"))
        assert account["cards"] + account["unexplained"] == pytest.approx(account["luck"])
        own = sum(line["loss"] for line in choices if line["player"] == name)
        assert account["loss"] == pytest.approx(own, abs=0.001)
    assert len(last["players"]) == 2
    assert run(capsys, SAMPLES / "pokeruno-1.log", "--json")[1] == out


def test_the_command_says_what_it_cannot_do(capsys, tmp_path):
    assert run(capsys) == (1, "", "dealerless: You have played no games yet, so name a log.\n")
    assert run(capsys, tmp_path / "missing.log")[0] == 2
    (tmp_path / "early.log").write_bytes(Sitting().log())
    assert "no choices to judge" in run(capsys, tmp_path / "early.log")[2]
    assert "Nobody called" in run(capsys, tmp_path / "early.log", "--seat", "Zed")[2]
    assert "did not open" in run(capsys, tmp_path / "early.log", "--seat", "north")[2]


def test_by_default_the_command_tells_the_latest_game_in_words(toy, capsys):
    sitting = thrown("dvorak")[0]
    StoredGame.begin(sitting.terms, sitting.seats[:1], LogNames(None), "Friday", 0, 1).close()
    past_games()[0].log.write_bytes(sitting.log())
    code, out, _ = run(capsys)
    assert code == 0
    for words in ("North began at", "  1. Turn ", "Played: ", "Better: ", "No move could be shown"):
        assert words in out


def test_a_console_with_no_full_screen_reviews_only_the_seat_that_is_named(
    toy, capsys, monkeypatch, tmp_path
):
    monkeypatch.setattr("cli.look._is_terminal", lambda: True)
    monkeypatch.setattr("cli.launch._terminal", lambda *_: None)
    (tmp_path / "game.log").write_bytes(thrown("dvorak")[0].log())
    code, out, _ = run(capsys, tmp_path / "game.log", "--seat", "north")
    assert code == 0 and "North began at" in out and "East began at" not in out


@pytest.mark.parametrize("game", ["pokeruno", "dvorak"])
def test_the_screen_shows_progress_then_jumps_to_a_mistake_and_plays_on_from_it(toy, game, home):
    stage = Stage(ascii=game == "dvorak")
    screen = ReviewPage(stage, Preferences(), Replay(thrown(game)[0].log()), None, stage.exit)
    stage.show(screen)
    assert "Checking every signature" in stage.text
    frames, post = [], stage.post
    stage.post = lambda action: (post(action), frames.append(stage.text))
    stage.work()
    stage.post = post
    assert any("North's chance of winning" in it and "Judging each choice" in it for it in frames)
    worst = screen.text.review.worst(0)[0]
    assert "North's chance of winning" in stage.text and "?" not in stage.text
    assert f"1  Turn {worst.turn}, North: cost " in stage.text
    screen.details[id(worst)].append("A long reason. " * 22 + "The end.")
    assert "The end." in stage.text
    stage.press("1")
    assert f"Turn {worst.turn} of" in stage.text and "Better: " in stage.text
    stage.press("q", "t")
    assert "again: nothing is signed or kept" in stage.text
    practice = stage.screen.game
    assert practice.dealer.view(0).moves() == worst.view.moves()
    while not practice.snapshot().game.result:
        view = practice.dealer.view(practice.dealer.need.seat)
        practice.play(practice.bot(view))
    assert not past_games()
    assert re.match(
        r"With .* move, you (won|lost|shared the win)\. In the real game, North ", practice.closing()[0]
    )
    stage.press("q", "s")
    assert "East's chance of winning" in stage.text
    stage.press("q")
    assert stage.exited
