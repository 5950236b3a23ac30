"""Asking the real program for a link: `--web`, the key and the word."""

import http.client
import json
import re
import shutil
import signal
import subprocess
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest

from cli.tui.kit.screen import Screen
from cli.tui.link import LinkDialog
from cli.tui.replay import ReplayPage
from cli.web import link
from p2p import api
from p2p.audit.replay import Replay
from tests.support.paths import SAMPLES
from tests.support.sitting import Sitting
from tests.support.stage import Stage
from tests.support.terminal import HAS_PTY, Program

LINK = r"http://[\d.]+:\d+/\w{16}"
LONGEST = "http://[fd12:3456:789a:bcde:f012:3456:789a:bcde]:65535/0123456789abcdef"
SAMPLE = SAMPLES / "saved-1.log"

needs_pty = pytest.mark.skipif(not HAS_PTY, reason="needs a pseudo-terminal")
needs_decoder = pytest.mark.skipif(not shutil.which("zbarimg"), reason="needs zbarimg, which reads QR codes")


def fetch(url):
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=120)
    connection.request("GET", parts.path)
    return connection.getresponse()


def frames(url):
    with fetch(f"{url}/events") as feed:
        yield from (json.loads(line[5:]) for line in feed if line.startswith(b"data: {"))


def is_listening(url, pid=None):
    """Only this process is asked, by default the test's own, since another test may take the freed port."""
    sockets = psutil.Process(pid).net_connections("tcp")
    return any((it.status, it.laddr.port) == (psutil.CONN_LISTEN, urlsplit(url).port) for it in sockets)


def decoded(cells, folder):
    """`cells` has each character, and whether its ink and its paper are dark."""
    rows = [
        [ink if char in inked else paper for char, ink, paper in row for _ in range(4)]
        for row in cells
        for inked in ("█▀", "█▄")
        for _ in range(4)
    ]
    picture = folder / "screen.pgm"
    pixels = bytes(0 if dark else 255 for row in rows for dark in row)
    picture.write_bytes(b"P5 %d %d 255\n" % (len(rows[0]), len(rows)) + pixels)
    command = ["zbarimg", "--quiet", "--raw", "--nodbus", picture]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


@needs_pty
@needs_decoder
def test_the_code_on_a_small_screen_leads_to_the_lobby_until_it_is_stopped(tmp_path):
    with Program("host", "dvorak", "--name", "Ann", "--web", size=(80, 24)) as ann:
        ann.expect("stop showing")
        url = re.search(LINK, ann.text)[0]
        assert next(it for it in frames(url) if "members" in it)["members"][0][0] == "Ann"
        ann.expect("stop showing")
        rows = ([ann.screen.buffer[y][x] for x in range(80)] for y in range(24))
        cells = [[(it.data, it.fg != "ffffff", it.bg != "ffffff") for it in row] for row in rows]
        assert decoded(cells, tmp_path) == url
        assert is_listening(url, ann.process.pid)
        ann.click("stop showing")
        ann.expect("w web")
        assert not is_listening(url, ann.process.pid)
        ann.click("w web")
        ann.expect("stop showing")
        assert re.search(LINK, ann.text)[0] != url


@needs_decoder
def test_the_longest_link_and_its_code_fit_without_colour(tmp_path):
    server = SimpleNamespace(link=LONGEST, is_local=False)
    canvas = LinkDialog(Stage(), server, link.LIVE, print, print).paint(79, 24, colour=False)
    assert LONGEST in canvas.text()
    assert decoded([[(char, False, True) for char in row] for row in canvas.cells], tmp_path) == LONGEST


def test_a_spectator_serves_a_whole_game_and_then_says_that_it_has_stopped(start, tmp_path):
    host = start("host", "pokeruno", "--players", 2, "--port", 0, "--auto", "easy", home=tmp_path / "a")
    watcher = start("watch", host.address(), "--name", "TV", "--web", "--json", home=tmp_path / "b")
    feed = frames(watcher.says(LINK)[0])
    next(it for it in feed if "members" in it)
    host.says("TV is showing this table")
    guest = start("join", host.address(), "--auto", "easy", home=tmp_path / "c")
    guest.says("TV is showing this table")
    seen, lines = list(feed), watcher.lines()
    assert lines[0] == {"event": "web", "url": watcher.says(LINK)[0]}
    turns = {it["position"]["turn"] for it in seen if "position" in it}
    assert len(turns) > 2
    assert seen[-1]["ended"]
    assert lines[-1]["winners"][0] in seen[-1]["headline"]
    assert "(I am showing" not in host.text["err"] + guest.text["err"]


@needs_pty
def test_the_word_in_the_plain_mode_and_a_friend_with_release_2_is_told(start, release2, tmp_path):
    with Program("host", "pokeruno", "--name", "Ann", "--port", 0, "--plain", size=(100, 60)) as ann:
        ann.expect("dealerless join")
        address = re.search(r"join ([\d.:]+)", ann.text)[1]
        ann.send("web\n")
        ann.expect("in a browser")
        url = re.search(LINK, ann.text)[0]
        assert link.qr_lines(url)[5] in ann.text
        start("join", address, "--auto", "easy", home=tmp_path / "b", tree=release2).says("I am showing")
        ann.send("web off\n")
        ann.expect("Ann no longer shows this table")
        assert not is_listening(url, ann.process.pid)


def test_a_replay_is_served_until_it_is_interrupted(start):
    replay = start("replay", SAMPLE, "--web", "--json")
    with fetch(replay.says(LINK)[0]) as answer:
        assert api.verify_log(answer.read()) == api.verify_log(SAMPLE)
    replay.popen.send_signal(signal.SIGTERM)
    replay.exit_code()
    assert json.loads(replay.text["out"])["event"] == "web"


def test_the_replay_screen_listens_only_from_being_asked_until_it_is_closed(toy):
    stage = Stage()
    stage.show(page := ReplayPage(stage, Replay(Sitting().until("move").log()), None, stage.exit))
    stage.press("w")
    assert page.sharing.server is None
    stage.press("w")
    stage.work()
    url = re.search(LINK, stage.text)[0]
    stage.press("c", "escape")
    assert stage.clipboard == url
    assert is_listening(url)
    stage.press("q")
    assert not is_listening(url)


def test_a_replay_that_is_hidden_while_its_page_is_made_starts_no_server(toy, monkeypatch):
    monkeypatch.setattr("cli.web.link.serve", lambda *_: pytest.fail("nothing would show or stop it"))
    stage = Stage()
    stage.show(ReplayPage(stage, Replay(Sitting().until("move").log()), None, stage.exit))
    stage.press("w", "w")
    stage.show(Screen())
    stage.work()


def test_it_keeps_to_the_interface(lan, start):
    host = lan.host(3)
    host.run("ip addr add 10.77.0.33/24 dev eth0")
    options = ("--web", "--interface", "10.77.0.33")
    url = urlsplit(start("replay", SAMPLE, *options, prefix=host.prefix).says(LINK)[0])
    listening = subprocess.run([*host.prefix, "ss", "-Hltn"], capture_output=True, text=True).stdout
    assert [line.split()[3] for line in listening.splitlines()] == [url.netloc]
    assert url.hostname == "10.77.0.33"
