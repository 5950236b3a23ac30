"""Users' bots: what they are sent, what may come back, and `simulate` with them."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
from copy import copy
from random import Random

import pytest

from cli.main import main
from engine import crosstable, notation, simulation
from engine.cards import NAMES as CARD_NAMES
from engine.game import DECK, Choose, Setup
from engine.games import GAMES
from engine.plain import PlainDealer
from engine.variants.model import Variant
from p2p.client import bot_process
from p2p.client.bot_process import BotFailure, BotProcess
from p2p.client.bot_protocol import Conversation
from p2p.client.user_bot import RUN_PYTHON, user_bot
from p2p.errors import UserError
from tests.support.paths import ROOT
from tests.support.positions import NAMES, dvorak_turn, pokeruno_turn
from tests.support.user_bots import all_ended, eventually, noted, posix, script

EXAMPLE = ROOT / "docs" / "example_bot.py"
PAGE = (ROOT / "docs" / "writing-a-bot.md").read_text(encoding="utf-8")


def choices(name, seed, players=3):
    rng = Random(seed)
    dealer = PlainDealer.start(
        GAMES[name], Setup(players, None, Variant(name, tuple(sorted(GAMES[name].house_rules)))), rng
    )
    while isinstance(dealer.need, Choose):
        yield dealer
        dealer.play_legal(rng.choice(dealer.view(dealer.need.seat).moves()))


def disguised(dealer, seat, rng):
    """The same game, with other cards wherever the seat cannot see: in the piles, and in past events."""
    twin = copy(dealer)
    twin.deck, twin.hands, twin._seen = dealer.deck[:], [hand[:] for hand in dealer.hands], {}
    piles = [twin.pile(pile) for pile in {DECK, *range(len(twin.hands))} - {seat, dealer.need.source}]
    cards = rng.sample(hidden := [card for pile in piles for card in pile], len(hidden))
    for pile in piles:
        pile[:] = [cards.pop() for _ in pile]
    rng.shuffle(twin.deck)
    twin.events = [
        event._replace(cards=tuple(rng.sample(range(54), len(event.cards))))
        if event.audience is not None and seat not in event.audience
        else event
        for event in dealer.events
    ]
    return twin


@pytest.mark.parametrize("name", GAMES)
def test_hidden_cards_change_nothing_that_a_bot_is_sent(name):
    rng = Random(0)
    for seed in range(3):
        for dealer in choices(name, seed):
            seat = dealer.need.seat
            twin = disguised(dealer, seat, rng)
            assert twin.events != dealer.events
            sent, other = (Conversation().question(it.view(seat), NAMES) for it in (dealer, twin))
            assert sent == other


@pytest.mark.parametrize("name", GAMES)
def test_the_messages_are_as_the_page_says(name):
    """Each event is told once, each listed move can be typed, and every key and choice is documented."""

    def words(value):
        if isinstance(value, dict):
            return {*value, value.get("ask"), value.get("kind"), *words([*value.values()])} - {None}
        return set().union(*map(words, value)) if isinstance(value, list) else set()

    talk, used, rng = Conversation(), set(), Random(0)
    for seed in range(6):
        told = []
        for dealer in choices(name, seed, 2):
            if dealer.need.seat == 0:
                view = dealer.view(0)
                message = json.loads(talk.question(view, NAMES))
                told += message.pop("events")
                used |= words(message)
                listed, move = rng.choice([*zip(message["moves"], view.moves(), strict=True)])
                assert notation.parse_move(view, listed["move"], NAMES) == move
                assert notation.move_words(view, move).plain(NAMES).endswith(listed["effect"])
        result = json.loads(talk.result(dealer.view(0), NAMES))
        assert result["winners"] == [NAMES[seat] for seat in dealer.need.winners]
        assert [event["event"] for event in told + result["events"]] == [it.kind for it in dealer.events]
    assert used <= set(re.findall("`([a-z_-]+)`", PAGE))


def test_a_move_says_what_it_would_do():
    def listed(game, text):
        moves = json.loads(Conversation().question(game.view(0), NAMES))["moves"]
        return next(move for move in moves if move["move"] == text)

    play = listed(pokeruno_turn("2s 2h 5d 5c Th", "5h 9d 9c", "6d"), "5h@5 full-house")
    assert (play["hand"], play["effect"]) == ("full-house", "you give Bob 1, the board is reset")
    assert (play["board"][4], play["outcome"]["give"], play["wins"]) == ("5h", 1, False)
    game = dvorak_turn("5h 9d", "", banks=["5c 5d 2c 2d"])
    assert [listed(game, it)["hand"] for it in ("thing 5h", "thing 9d", "pass")] == [
        "full-house",
        "two-pair",
        None,
    ]


def test_a_search_shows_the_deck_in_no_telling_order():
    game = dvorak_turn("8s", "", deck="Ks 2c 9h", rest=False).do("action 8s")
    assert json.loads(Conversation().question(game.view(0), NAMES))["shown"] == ["2c", "9h", "Ks"]


@posix
@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("input(); 1 / 0", "exit code 1.\nIts last words on standard error: ZeroDivisionError"),
        (
            "input(); os.write(2, b'no '); time.sleep(0.1); os.write(2, b'idea')",
            "Its last words on standard error: no idea",
        ),
        ("input(); print('thinking\\x1b[2J')", "It said: thinking[2J\nThat is not JSON"),
        ("input(); print('[' * 50_000)", "That is not JSON"),
        ("input(); sys.stdout.buffer.write(b'\\xff\\n')", "That is not JSON"),
        ("input(); print('{\"move\": 5}')", 'like {"move": TEXT}'),
        ('input(); print(\'{"move": "As@1"}\')', '"As@1"}\nAs is not in your hand.'),
        ("input()\nwhile True: print('x' * 999, end='')", "over 65,536 bytes without an answer: xxx"),
        ("input()\nwhile True: print('\\n' * 999)", "over 65,536 bytes"),
        ("time.sleep(60)", "It said nothing for 0.1 s. If it needs longer, add --bot-time"),
    ],
)
def test_a_bot_that_fails_is_told_why_and_ended(tmp_path, monkeypatch, body, complaint):
    monkeypatch.setattr(bot_process, "MOMENT_S", 10 if "last words" in complaint else 0.2)
    process = BotProcess(user_bot(str(script(tmp_path, body))), at_table=True)
    if "sleep" in body:  # It reads nothing either, and the question is more than a pipe holds.
        process._started()
        eventually(lambda: noted(tmp_path))
        process.bot = process.bot.given(0.1)
    hand = "5h 9d 9c" + " BJ RJ 2d 2c Td Ts" * ("sleep" in body)
    with pytest.raises(BotFailure) as failure:
        process.choose(pokeruno_turn("2s 2h 5d 5c Th", hand, "6d").view(0), NAMES)
    message = str(failure.value)
    assert 'It was asked "play" on turn 1: Play one card or two' in message and complaint in message
    assert "9d" not in message
    eventually(lambda: all_ended(tmp_path))


@posix
def test_a_typed_move_will_do_but_not_two_answers(tmp_path):
    body = 'input(); print(\'\\n{"move": "5H on 10h", "note": 1}\\r\\n{"move": "9c"}\'); input()'
    process = BotProcess(user_bot(str(script(tmp_path, body))), at_table=False)
    game = pokeruno_turn("2s 2h 5d 5c Th", "5h 9d 9c", "6d")
    game.play(process.choose(game.view(0), NAMES))
    eventually(lambda: not process._incoming.empty())
    with pytest.raises(BotFailure, match=r"holding 9c 9d: Give Bob 1 card.\nBefore it was asked"):
        process.choose(game.view(0), NAMES)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("nowhere.py", "no file"),
        ("exec:", "no program"),
        ("exec:no-such-bot", "no program"),
        (f"exec:'{__file__}'", "is a file, but no command"),
        ("exec:a 'b", "quotation"),
    ],
)
def test_a_bot_that_cannot_run_is_refused_at_once(text, cause):
    with pytest.raises(UserError, match=cause):
        user_bot(text)


def test_the_single_file_runs_a_python_bot_itself(monkeypatch, tmp_path):
    (tmp_path / "helper.py").write_text("WORD = 'hello'")
    (tmp_path / "bot.py").write_text("import helper\nif __name__ == '__main__': print(helper.WORD); exit()")
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    _, *arguments = user_bot(str(tmp_path / "bot.py")).command
    assert arguments[0] == RUN_PYTHON
    frozen = "import sys, builtins, cli.main; del builtins.exit; sys.frozen = True; sys.exit(cli.main.main())"
    done = subprocess.run(
        [sys.executable, "-c", frozen, *arguments], cwd=ROOT, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (0, "hello\n")


def simulate(capsys, *args):
    code = main(["simulate", *args])
    return code, *capsys.readouterr()


@pytest.mark.parametrize(("name", "games"), [("pokeruno", 12), ("dvorak", 60)])
def test_the_example_in_the_docs_beats_easy(capsys, name, games):
    assert f"```python\n{EXAMPLE.read_text()}```" in PAGE
    _, out, _ = simulate(
        capsys, name, "--bots", f"{EXAMPLE},easy", "--games", str(games), "--jobs", "2", "--json"
    )
    assert json.loads(out)["win_rates"][0]["low"] > 0.5


@posix
def test_a_failure_ends_the_run_and_every_bot(capsys, tmp_path):
    command = f"exec:{shlex.join([sys.executable, str(script(tmp_path, 'input(); print(7)')), 'a, b'])}"
    code, out, err = simulate(capsys, "dvorak", "--bots", f"easy {command}", "--jobs", "2")
    assert (code, out) == (1, "") and "It said: 7" in err and set(CARD_NAMES) & set(err.split())
    eventually(lambda: all_ended(tmp_path))


@posix
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_a_stalled_bot_does_not_outlive_simulate(tmp_path, ending):
    bots = f"{script(tmp_path, 'time.sleep(60)')},easy"
    command = [sys.executable, "-m", "cli", "simulate", "dvorak", "--bots", bots, "--jobs", "1"]
    with subprocess.Popen(
        command, cwd=ROOT, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as run:
        eventually(lambda: noted(tmp_path))
        os.kill(run.pid, getattr(signal, ending))
    eventually(lambda: all_ended(tmp_path))


def test_a_cross_table(capsys):
    args = "dvorak", "--bots", "easy,normal,normal", "--cross-table", "--games", "19", "--jobs", "1"
    figures = json.loads(simulate(capsys, *args, "--json")[1])
    assert [(pair["bots"], pair["games"]) for pair in figures["pairs"]] == [
        ([0, 1], 20),
        ([0, 2], 20),
        ([1, 2], 20),
    ]
    scores = figures["scores"]
    assert scores[1][0]["low"] > 0.5 > scores[0][1]["high"] and scores[0][0] is None
    assert scores[1][2]["rate"] == 0.5, "luck cancels exactly between a bot and itself"
    assert re.search(r"2\. normal +100\.0% \(.*\) +- +50\.0% \(.*\) +75\.0%", simulate(capsys, *args)[1])


def test_a_deal_is_played_from_both_sides():
    series = simulation.Series("pokeruno", ("easy", "normal"), 0, paired=True)
    deals = [[it for it in simulation.play(series, n).events if it.kind == "drew"][:2] for n in range(3)]
    assert deals[0] == deals[1] != deals[2]


@pytest.mark.parametrize("weights", [(1, 0, 1, 0, 1), (1, 2, 14, 2, 1), (0, 0, 1, 1, 18)])
def test_the_interval_covers_the_truth(weights):
    rng, truth, covered = Random(0), sum(i * w for i, w in enumerate(weights)) / 4 / sum(weights), 0
    for _ in range(1000):
        deals = rng.choices(range(5), weights, k=100)
        score = crosstable.score([deals.count(quarters) for quarters in range(5)])
        covered += score["low"] <= truth <= score["high"]
    assert 930 <= covered < 1000
