"""Saving a page, and taking it as a log."""

import errno
import json
import os
from unittest import mock

import pytest

from cli.main import main
from cli.present.text import unstyled
from cli.tui.replay import ReplayPage
from cli.web.content import history
from cli.web.page import save
from engine import bots
from engine.cards import HIDDEN, JACK, rank
from p2p import api
from p2p.audit import carrier
from p2p.audit.replay import Replay
from tests.support.paths import SAMPLES
from tests.support.sitting import Sitting
from tests.support.stage import Stage


@pytest.fixture
def log(toy, tmp_path):
    path = tmp_path / "game.log"
    table = Sitting(seed=3)
    table.secretive = {0, 1}  # That leaves nothing to review, which would take the most time.
    path.write_bytes(table.finish().log())
    return path


@pytest.fixture
def page(log, capsys):
    path = log.with_suffix(".html")
    assert main(["replay", str(log), "--html", str(path)]) == 0
    assert f"Saved {path}" in capsys.readouterr().out
    return path


def test_the_commands_and_the_api_take_the_page_as_its_log(log, page, capsys):
    assert api.verify_log(page) == api.verify_log(page.read_bytes()) == api.verify_log(log)
    assert api.read_events(page) == api.read_events(log)
    assert main(["verify", str(page)]) == main(["replay", str(page)]) == 0
    assert "not on the page's pictures" in " ".join(capsys.readouterr().out.split())
    (log.parent / "other.html").write_text("<!DOCTYPE html><p>No game here.")
    assert main(["verify", "--json", str(log.parent)]) == 0
    assert [json.loads(line)["log"] for line in capsys.readouterr().out.splitlines()] == [str(page), str(log)]


@pytest.mark.parametrize(
    ("edit", "status", "reason"),
    [
        (lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"), "valid", ""),
        (lambda text: b"\n<!-- saved from url -->\n" + text, "valid", ""),
        (lambda text: text[:-9001], "unfinished", "cut off"),
        (lambda text: text[:5000], "unreadable", "no Dealerless log"),
        (lambda text: text + carrier.element(b"another").encode(), "unreadable", "more than one"),
        (lambda text: text[:-9000] + b"!" + text[-8999:], "unreadable", "damaged"),
        (lambda text: text[:-9000] + text[-9000:-8980].swapcase() + text[-8980:], "invalid", "refused"),
        (lambda text: text + bytes(carrier.MAX_PAGE_BYTES), "unreadable", "over the limit"),
    ],
)
def test_an_edited_page(page, edit, status, reason):
    page.write_bytes(edit(page.read_bytes()))
    checked = api.verify_log(page)
    assert checked.status == status
    assert reason in (checked.reason or "")


def test_only_a_page_of_the_same_game_is_replaced(log, page, capsys):
    assert main(["replay", str(page), "--html", str(page), "--seat", "east"]) == 0
    other = log.with_name("other.log")
    other.write_bytes(Sitting(seed=4).until("move").log())
    for source, target in ((log, log), (other, page)):
        before = target.read_bytes()
        assert main(["replay", str(source), "--html", str(target)]) == 1
        assert "exists already" in capsys.readouterr().err
        assert target.read_bytes() == before
    for nowhere in (log.parent, log.parent / "missing" / "game.html"):
        assert main(["replay", str(log), "--html", str(nowhere)]) == 1
        assert "Cannot write" in capsys.readouterr().err


def test_a_key_in_the_replay_saves_the_page(log, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stage = Stage((80, 24))
    stage.show(ReplayPage(stage, Replay(log.read_bytes()), None, stage.exit))
    assert "web page" in stage.text
    stage.press("w", "s", "c-u", *"ours", "enter")
    stage.work()
    assert "Saved" in stage.text
    assert api.verify_log(tmp_path / "ours.html").status == "valid"
    stage.press("escape", "w", "s", "c-u", *"game.log", "enter")
    stage.work()
    assert "exists" in stage.text


def test_a_page_of_release_2_still_verifies_and_replays(tmp_path):
    sample = SAMPLES / "page-2.html"
    assert api.verify_log(sample).status == "valid"
    assert main(["replay", "--json", str(sample)]) == 0


def test_a_full_disk_leaves_the_earlier_page(log, page, monkeypatch, capsys):
    before = page.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", mock.Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
        assert main(["replay", str(log), "--html", str(page), "--seat", "east"]) == 1
    assert "the disk is full" in capsys.readouterr().err
    assert page.read_bytes() == before
    assert main(["replay", str(log), "--html", str(page), "--seat", "east"]) == 0


def test_a_secret_hand_is_not_told_where_a_player_who_opened_looked_at_it(toy):
    def looks(table):
        return [it for it in table.view(0).history if (it.kind, it.seat, it.other) == ("looked", 0, 1)]

    def jack_first(view):
        jacks = (move for move in view.moves() if move.kind == "action" and rank(move.cards[0]) == JACK)
        return next(jacks, None) or bots.choose("normal", view, table.rng)

    tables = (Sitting("dvorak", seed=seed, first=0).until("move") for seed in range(20))
    table = next(it for it in tables if JACK in map(rank, it.view(0).hand))
    table.pick, table.secretive = jack_first, {1}
    replay = Replay(table.finish().log())
    at = table.view(0).history.index(looks(table)[0])
    assert HIDDEN not in replay.view(-1, None).history[at].cards  # The log itself gives them away.
    for seat in (None, 0, 1):
        assert not set(unstyled(history(replay, seat)[at])) & set("♠♥♦♣")


def test_a_hand_that_only_the_user_can_see_is_not_in_the_page(log, page, tmp_path):
    private = Replay(log.read_bytes()).knowing({0: Sitting(seed=3).seats[0].seed})
    assert save(private, None, str(tmp_path / "mine.html")).read_bytes() == page.read_bytes()
