"""A long match between two processes with no screen. It needs Linux, for /proc."""

import tempfile
import time
from pathlib import Path

from benchmarks.program import resident_mb
from engine.games import GAMES
from tests.support.processes import AUTO, Process

AFTER_GAMES = (10, 40, 70, 100)
PATIENCE_S = 1200


def measure():
    for game in GAMES:
        with tempfile.TemporaryDirectory() as folder:
            opener = Process(("host", game, "--first-to", 99, "--port", 0, *AUTO), Path(folder, "opener"))
            players = [opener]
            try:
                players.append(Process(("join", opener.address(), *AUTO), Path(folder, "guest")))
                sizes = [_after(opener, games) for games in AFTER_GAMES]
            finally:
                for player in players:
                    player.kill()
        yield f"{game}: the opener after {', '.join(map(str, AFTER_GAMES))} games", f"{', '.join(sizes)} MB"


def _after(player, games):
    until_s = time.monotonic() + PATIENCE_S
    while player.text["out"].count('"result"') < games:
        assert time.monotonic() < until_s and player.popen.poll() is None, player.text["err"]
        time.sleep(0.2)
    return f"{resident_mb(player.popen.pid):.1f}"
