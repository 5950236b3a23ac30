"""Arguments and refusals, in this process."""

import argparse
import json
import re
import socket

import pytest

from cli import arguments
from cli.main import main
from p2p.client import finder
from p2p.client.plans import Join
from p2p.net.interfaces import chosen_interface
from p2p.store import settings
from tests.support.paths import ROOT


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("", Join()),
        ("Ann's table", Join("Ann's table")),
        ("10.0.0.1 : 4000", Join("10.0.0.1 : 4000")),
        ("--code apple Banjo, cube", Join(None, "apple Banjo, cube")),
        ("--code apple banjo 10.0.0.1:4000", Join("10.0.0.1:4000", "apple banjo")),
        ("--code sesame Friday", Join("Friday", "sesame")),
        ("Friday --code open sesame", Join("Friday", "open sesame")),
    ],
)
def test_a_table_and_its_code_need_no_quotes(typed, expected):
    parser = argparse.ArgumentParser()
    arguments.add_destination(parser)
    assert arguments.destination(parser.parse_args(typed.split())) == expected


@pytest.mark.parametrize(
    ("typed", "game"), [("POKERUNO", "pokeruno"), ("poker", "pokeruno"), ("Dvorak-Poker", "dvorak")]
)
def test_games_are_named_as_people_name_them(typed, game):
    assert arguments.one_of(("pokeruno", "dvorak"), "a game")(typed) == game


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("play chess", "choose from pokeruno, dvorak"),
        ("play dvorak --pace nan", "not a number of seconds"),
        ("play dvorak --bots 0", "from 1 to 7"),
        ("host dvorak --port 70000", "from 0 to 65535"),
        ("host dvorak --private --code x", "not allowed with"),
        ("--plain --ascii play dvorak --bots 0", "from 1 to 7"),
    ],
)
def test_a_mistyped_option_is_explained(typed, why, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(typed.split())
    assert why in capsys.readouterr().err


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("play pokeruno --bots 4", "at most 4 players"),
        ("play pokeruno --name \x1b", "visible character"),
        ("play pokeruno --first Zed", "Nobody here is called Zed"),
        ("play pokeruno --log {file}", "exists already"),
        ("play pokeruno --log {file}/below", "Cannot write"),
        ("host pokeruno --players 9", "takes 2 to 4 players"),
        ("host pokeruno --code ...", "letters or digits"),
        ("host pokeruno --interface nowhere", "no interface nowhere"),
        ("join 10.0.1:4000", "four numbers"),
        ("resume", "no unfinished game"),
        ("resume {file}", "not a Dealerless log"),
        ("resume {file}-missing", "no such file"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(typed, why, tmp_path, capsys):
    (file := tmp_path / "essay").write_text("precious")
    assert main([word.format(file=file) for word in typed.split()] + ["--auto", "easy", "--json"]) == 1
    out, err = capsys.readouterr()
    assert why in err and not out and file.read_text() == "precious"


def test_with_no_screen_an_address_that_never_answers_ends_the_command(monkeypatch, capsys):
    monkeypatch.setattr(finder, "GIVE_UP_AFTER_S", 0)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert main(["join", f"localhost:{deaf.getsockname()[1]}", "--auto", "easy"]) == 1
    assert "127.0.0.1" in capsys.readouterr().err


def test_a_game_is_told_turn_by_turn_remembered_and_listed(capsys):
    assert main(["play", "pokeruno", "--auto", "Normal", "--name", " Zoë ", "--json"]) == 0
    *turns, result = map(json.loads, capsys.readouterr().out.splitlines())
    assert [line["turn"] for line in turns] == list(range(1, len(turns) + 1))
    assert settings.load().name == "Zoë"
    assert main(["games"]) == 0
    listed = capsys.readouterr().out
    assert result["log"] in listed and result["winners"][0] in listed
    assert main(["resume", result["log"]]) == 0
    assert "That game is over" in capsys.readouterr().out


def wide(text):
    """As a Chinese or Japanese keyboard types it."""
    return "".join(chr(ord(char) + 0xFEE0) if "!" <= char <= "~" else char for char in text)


@pytest.mark.parametrize(
    "typed",
    [
        "<replay> tests/samples/pokeruno-1.log --seat <NORTH>",
        "simulate <Pokeruno> --bots <easy,Normal> --games <2> --seed <3> --jobs <1> --rule <separate-piles>",
        "simulate dvorak --bots easy,easy --games 1 --jobs 1 --bot-time <2.5S>",
        "judge <dvorak> <2s,7h,9d,Jc,4h> <2d,2h,9s,Js,4c>",
    ],
)
def test_every_typed_value_is_folded(typed, capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    outputs = []
    for form in (str.lower, wide):
        words = [form(word[1:-1]) if word[0] == "<" else word for word in typed.split()]
        assert main([*words, *["--json"] * (words[0] == "simulate")]) == 0
        outputs.append(re.sub(r'"(seconds|games_per_second)": [\d.]+', "", capsys.readouterr().out))
    assert outputs[0] == outputs[1] != ""


def test_an_interface_is_folded_too():
    assert chosen_interface(wide("127.0.0.1")) == "127.0.0.1"
