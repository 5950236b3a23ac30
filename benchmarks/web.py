"""How soon a move reaches 20 viewers of the live page. It needs Chromium and Linux's network namespaces."""

import contextlib
import http.client
import json
import multiprocessing
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from urllib.parse import urlsplit

from benchmarks.tables import evening, moves
from tests.support.browser import TELEVISION, Browser
from tests.support.lan import Lan

VIEWERS, GAMES = 20, 5
MAX_RUDE_CALLS = 100_000
NOTE_DRAWINGS = """drawings = []; const plain = drawPosition;
drawPosition = (frame) => {
  plain(frame);
  requestAnimationFrame(() => setTimeout(() => drawings.push([Date.now() / 1000, frame.position.events])));
}"""


def measure():
    with contextlib.ExitStack() as stack:
        inside = [*Lan(stack).host(1).prefix, sys.executable, "-m", __name__]
        yield from json.loads(subprocess.run(inside, stdout=subprocess.PIPE, check=True).stdout)


def _figures():
    with tempfile.TemporaryDirectory() as profile, contextlib.closing(Browser([], profile)) as browser:
        with _match() as (link, pool, played):
            readers = [pool.submit(_read, link) for _ in range(VIEWERS - 1)]
            browser.open(link, TELEVISION, motion="no-preference")
            browser.value(NOTE_DRAWINGS)
        offset_s = time.time() - time.monotonic()
        drawn = [(at_s - offset_s, events) for at_s, events in browser.value("drawings")]
    marks = played.result()
    yield "a move to the last of 19 readers of the feed", _delays(marks, [it.result() for it in readers])
    yield "a move drawn by Chromium, the 20th viewer", _delays(marks, [drawn])

    for name, visitor in (("one viewer", _read), ("a viewer who calls without end and never reads", _pester)):
        with _match() as (link, pool, played):
            pool.submit(visitor, link)
        yield (
            f"a move to the other player, with {name}",
            _spread([it.time_s for it in moves(played.result())]),
        )


@contextlib.contextmanager
def _match():
    with multiprocessing.get_context("spawn").Manager() as manager, ThreadPoolExecutor(VIEWERS + 1) as pool:
        links = manager.Queue()
        played = pool.submit(evening, "pokeruno", 2, GAMES, links)
        yield links.get(timeout=60), pool, played


def _read(link):
    parts = urlsplit(link)
    with contextlib.closing(http.client.HTTPConnection(parts.netloc, timeout=60)) as connection:
        connection.request("GET", f"{parts.path}/events")
        lines = [(time.monotonic(), line) for line in connection.getresponse() if b'"position"' in line]
    return [(at_s, json.loads(line.removeprefix(b"data:"))["position"]["events"]) for at_s, line in lines]


def _pester(link):
    parts, held = urlsplit(link), []
    with contextlib.suppress(OSError):  # The server stops with the match.
        for number in range(MAX_RUDE_CALLS):
            held.append(socket.create_connection((parts.hostname, parts.port), timeout=10))
            held[-1].sendall(
                f"GET {parts.path}{'/events' * (number % 2)} HTTP/1.1\r\nHost: x\r\n\r\n".encode()
            )
            if len(held) > 700:
                held.pop(0).close()


def _delays(marks, viewers):
    """From a player's command until every viewer has a position with the move in it."""
    delays = []
    for move in (mark for mark in marks if mark.what == "moved"):
        own = [it for it in marks if (it.player, it.game) == (move.player, move.game) and it.events]
        before, after = (
            max(it.events for it in own if it.step == move.step),
            next(it.events for it in own if it.step > move.step),
        )
        if after > before:  # Some choices, such as discarding nothing, leave nothing to show.
            seen = (
                next(at_s for at_s, events in it if at_s > move.at_s and events > before) for it in viewers
            )
            delays.append(max(seen) - move.at_s)
    return _spread(delays)


def _spread(times_s):
    return f"median {median(times_s) * 1000:.0f} ms, worst of {len(times_s)} {max(times_s) * 1000:.0f} ms"


if __name__ == "__main__":
    print(json.dumps(list(_figures())))
