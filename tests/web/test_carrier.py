"""Saving a page, and taking it as a log."""

import json

import pytest

from cli.main import main
from cli.tui.replay import ReplayPage
from cli.web.page import save
from p2p import api
from p2p.audit import carrier
from p2p.audit.replay import Replay
from tests.screens.practice import Stage
from tests.support.sitting import Sitting

pytestmark = pytest.mark.usefixtures("toy")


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
    stage.press("w", "c-u", *"ours", "enter")
    stage.work()
    assert "Saved" in stage.text
    assert api.verify_log(tmp_path / "ours.html").status == "valid"
    stage.press("escape", "w", "c-u", *"game.log", "enter")
    stage.work()
    assert "exists" in stage.text


def test_a_hand_that_only_the_user_can_see_is_not_in_the_page(log, page, tmp_path):
    private = Replay(log.read_bytes()).knowing({0: Sitting(seed=3).seats[0].seed})
    assert save(private, None, str(tmp_path / "mine.html")).read_bytes() == page.read_bytes()
