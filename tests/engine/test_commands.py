import io
import json
import sys

import pytest

from cli.main import main
from engine.simulation import Series, count, report


@pytest.fixture
def run(capsys, monkeypatch):
    def run(*args, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        return main(list(args)), *capsys.readouterr()

    return run


def answers(out):
    return [json.loads(line) for line in out.splitlines()]


@pytest.mark.parametrize(
    ("game", "credit"), [("pokeruno", "Christine Mi and Yuecheng Zhou"), ("dvorak", "mp122984")]
)
def test_rules(run, game, credit):
    code, out, _ = run("rules", game)
    assert code == 0 and credit in out and "five of" in out
    assert out.isascii() and max(map(len, out.splitlines())) < 80


def test_judge_pokeruno(run):
    assert run("judge", "pokeruno", "2s 2h 5d 5c Th", "5h@5") == (
        0,
        '{"legal": true, "claims": ["full-house"]}\n',
        "",
    )
    code, out, _ = run("judge", "pokeruno", "--rule", "separate-piles", "2s 2h 5d 5c Th", "5h@5 6h@5")
    assert code == 0 and answers(out)[0]["legal"] is False


def test_judge_dvorak(run):
    def ask(*args):
        return answers(run("judge", "dvorak", *args)[1])[0]

    royal, twos = ask("As Ks BJ", "Qs Js"), ask("2s 2h 4c 7d 9d", "")
    assert royal["hand"] == "straight-flush"
    assert twos["strength"] < royal["strength"] < ask("--twos", "2s 2h 4c 7d 9d", "")["strength"]
    assert ask("As Ks", "Qs Js") == {"hand": None, "strength": None}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_judge_reads_questions_as_people_save_them(run, encoding):
    text = '2s, 2h, 5d, 5c, 10♥ | 5♥@5\r\n\r\n  \r\n"2S 2H  5D 5C TH"|"5H @ 5"|'
    code, out, _ = run("judge", "pokeruno", stdin=text.encode(encoding))
    assert (code, answers(out)) == (0, [{"legal": True, "claims": ["full-house"]}] * 2)


def test_judge_answers_every_line_and_names_the_bad_ones(run):
    code, out, err = run(
        "judge", "dvorak", stdin=b"As Zz|\n" + b"x" * 50_000 + b"\nAs | As\n\xff\nAs Ks BJ|Qs Js\n"
    )
    assert [answer.get("line") for answer in answers(out)] == [1, 2, 3, 4, None]
    assert code == 1 and "line 1: 'zz' is not a card" in err and "line 3: There is only one As" in err


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["judge", "pokeruno", "2s 2h", "5h@1"], "five cards, not 2"),
        (["judge", "dvorak", "2s 3s 4s 5s 6s 7s", ""], "five cards at most"),
        (["simulate", "pokeruno", "--bots", "easy"], "2 to 4 players"),
        (["simulate", "dvorak", "--bots", "easy,clever"], "no bot called 'clever'"),
        (["simulate", "dvorak", "--games", "0"], "--games must be"),
        (["simulate", "dvorak", "--rule", "separate-piles"], "no house rule"),
    ],
)
def test_bad_input_names_its_cause(run, args, cause):
    code, out, err = run(*args)
    assert (code, out) == (1, "") and cause in err


def test_simulate_gives_one_result_on_any_number_of_cores(run):
    args = ("simulate", "dvorak", "--bots", "easy,normal,easy", "--games", "60", "--seed", "5", "--json")
    (_, alone, progress), (_, together, _) = run(*args, "--jobs", "1"), run(*args, "--jobs", "2")
    [figures] = answers(alone)
    assert alone == together and "60 of 60 games" in progress
    assert sum(figures["wins"]) + figures["shared"] + figures["unfinished"] == figures["games"] == 60
    assert figures["wins"][1] > 45 and min(figures["wins_by_seat"]) > 10


def test_simulate_in_words(run):
    code, out, _ = run("simulate", "pokeruno", "--bots", "Normal, easy", "--games", "10")
    assert code == 0 and "100.0% (72.2% to 100.0%)" in out and "two pair" in out


def test_seeds_give_different_games():
    first, second = (Series("pokeruno", ("easy", "easy"), seed) for seed in (1, 2))
    assert (
        report(first, count(first, range(5)))["counts"] != report(second, count(second, range(5)))["counts"]
    )
