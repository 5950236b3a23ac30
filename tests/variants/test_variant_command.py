"""`dealerless variant`, and `--variant`."""

import json
import os
from pathlib import Path

import pytest

from cli.main import main
from engine.games import read_variant, signed_form
from engine.variants.model import Variant
from p2p.audit import carrier
from p2p.store import variants
from tests.support.sitting import Sitting

TEXT = (
    "[variant]\ngame = pokeruno\ntitle = Café Night\nstarting hand = 12\n[pair]\neffect = Reset the board.\n"
)
CAFE = read_variant(TEXT)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cafe.ini").write_text(TEXT, encoding="utf-8-sig", newline="\r\n")
    return lambda *args: (main(list(args)), *capsys.readouterr())


def test_a_saved_variant_is_listed_and_found_by_name_or_title(run):
    assert run("variant", "cafe.ini", "--save")[1].startswith("Saved as café-night.")
    lines = [json.loads(line) for line in run("variant", "--json")[1].splitlines()]
    assert lines[-1] == {"name": "café-night", "game": "pokeruno", "title": "Café Night", "shipped": False}
    for name in ("café-night", "CAFÉ NIGHT"):
        assert read_variant(run("variant", name)[1]) == CAFE


def test_a_check_ends_with_its_verdict_outside_the_file(run):
    code, out, err = run("variant", "cafe.ini")
    assert (code, read_variant(out)) == (0, CAFE)
    assert "can be played" in err and err.endswith("Changed: starting hand, pair.\n")


def test_saving_replaces_nothing():
    other = Variant("pokeruno", title=CAFE.title)
    assert [variants.save(it)[0] for it in (CAFE, other, CAFE)] == [
        "café-night",
        "café-night-2",
        "café-night",
    ]
    assert variants.find("café-night") == CAFE


@pytest.mark.parametrize(
    ("title", "name"), [("../../x", "x"), ("CON", "my-con"), ("Dvorak", "my-dvorak"), ("?!", "my-pokeruno")]
)
def test_a_peers_title_makes_a_harmless_name(title, name):
    assert variants.save(Variant("pokeruno", title=title)) == (name, variants.folder() / f"{name}.ini")


def test_a_broken_saved_file_is_reported_and_hides_no_other(run):
    variants.save(CAFE)
    (variants.folder() / "broken.ini").write_text(f"{TEXT}nonsense")
    code, out, err = run("variant")
    assert code == 1 and "café-night" in out and "broken.ini: Line 7" in err


def test_copies_that_other_programs_leave_are_passed_over(run):
    variants.save(CAFE, "mine")
    for name in ("._mine", "mine (Ann's conflicted copy 2026-01-02)", "mine.sync-conflict-20260102-AB"):
        (variants.folder() / f"{name}.ini").write_text(TEXT, encoding="utf-8")
    assert [it.name for it in variants.listed() if not it.shipped] == ["mine"]


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_a_folder_on_a_drive_that_is_gone_is_not_taken_for_empty(run, home):
    home.mkdir()
    variants.folder().symlink_to(home / "unplugged")
    for args in (["variant"], ["variant", "mine"], ["variant", "cafe.ini", "--save"]):
        code, _, err = run(*args)
        assert code == 1 and "which is not there" in err


def test_a_log_or_its_page_is_all_that_is_needed(run, toy):
    log = Sitting("pokeruno", house_rules=signed_form(CAFE)).finish().log()
    Path("game.log").write_bytes(log)
    Path("game.html").write_text(f"<!doctype html>{carrier.element(log)}")
    assert variants.find("game.log") == variants.find("game.html") == CAFE
    assert json.loads(run("verify", "game.log", "--json")[1])["variant"] == "Café Night"
    assert "pair: Reset the board." in run("verify", "game.log")[1]
    assert json.loads(run("replay", "game.log", "--json")[1].splitlines()[-1])


def test_rules_judge_and_simulate_take_a_variant(run):
    rules = run("rules", "--variant", "cafe.ini")[1]
    assert "- pair: Reset the board." in rules and "| pair" not in rules
    answer = run("judge", "pokeruno", "--variant", "cafe.ini", "2s 4h 7d 9c Jh", "2h@2")[1]
    assert json.loads(answer)["effects"] == ["the board is reset"]
    out = run("simulate", "--variant", "cafe.ini", "--rule", "separate-piles", "--games", "2", "--json")[1]
    assert (json.loads(out)["variant"], json.loads(out)["house_rules"]) == ("Café Night", ["separate-piles"])


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["variant", "cafe"], "Did you mean cafe.ini?"),
        (["variant", "."], "is a folder"),
        (["variant", "wide.ini"], "Save the file as plain text, in UTF-8"),
        (["rules", "dvorak", "--variant", "cafe.ini"], "a variant of Pokeruno, not of Dvorak Poker"),
        (["play", "--variant", "cafe.ini", "--bots", "3"], "too small for 4 players"),
        (["host", "--variant", "cafe.ini", "--players", "4"], "too small for 4 players"),
        (["simulate", "--variant", "cafe.ini", "--bots", "easy,easy,easy,easy"], "too small for 4 players"),
    ],
)
def test_mistakes(run, args, said):
    Path("wide.ini").write_text(TEXT, encoding="utf-16")
    code, out, err = run(*args)
    assert (code, out) == (1, "") and said in err
