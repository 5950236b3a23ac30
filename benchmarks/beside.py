"""Wall times beside release 2: `python -m benchmarks.beside [WORD...]`. Use an idle Linux machine.

With words, only the rows that hold one of them are measured. Release 2 comes from git's history. The two
programs take turns, so that a machine whose speed drifts treats both alike.
"""

import multiprocessing
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cached_property
from pathlib import Path
from statistics import median
from unittest import mock

from p2p import workers
from p2p.store.logs import LogNames
from p2p.store.stored_game import StoredGame
from tests.support.paths import ROOT
from tests.support.releases import unpack_release
from tests.support.sitting import Sitting, log_of
from tests.support.terminal import Program

FOLDER_LOGS = 50
STILL_S = 1.2
"""A player signs only once the seats have been the same for a second."""
# A small process starts the command, since a child's peak memory begins at its parent's.
TIMER = """
import resource, subprocess, sys, time
start_s = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start_s, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Rows:
    """Each row takes a program's source folder, and returns seconds and the largest process's kilobytes."""

    def __init__(self, scratch):
        self.scratch = scratch

    def verify_eight(self, tree):
        return _command(tree, "verify", self._eight)

    def replay_eight(self, tree):
        return _screen(tree, b"Replay", "replay", self._eight)

    def resume_eight(self, tree):
        home = self.scratch / "resumed"
        saved = self._saved
        shutil.rmtree(home)
        # Each program has its own format for a game's file, and makes a missing one from the keys.
        shutil.copytree(saved, home, ignore=shutil.ignore_patterns("*.json"))
        _command(tree, "games", DEALERLESS_HOME=str(home))
        return _screen(tree, b"River", "resume", DEALERLESS_HOME=home)

    def verify_folder(self, tree):
        return _command(tree, "verify", self._folder)

    def launch(self, tree):
        return _screen(tree, b"dealer:", DEALERLESS_HOME=tempfile.mkdtemp(dir=self.scratch))

    def deal_two(self, tree):
        homes = [_environment(tree, DEALERLESS_HOME=tempfile.mkdtemp(dir=self.scratch)) for _ in range(2)]
        with Program("host", "pokeruno", "--name", "North", "--port", 0, env=homes[0]) as opener:
            opener.expect("127.0.0.1:")
            address = re.search(r"127\.0\.0\.1:\d+", opener.text)[0]
            with Program("join", address, "--name", "East", env=homes[1]) as guest:
                opener.expect("East")
                time.sleep(STILL_S)
                while opener.read(0) or guest.read(0):
                    pass
                with _without_emulator():
                    start_s = time.perf_counter()
                    opener.send("\r")
                    while not all(b"Turn 1" in player.raw for player in (opener, guest)):
                        assert time.perf_counter() - start_s < 60, opener.raw
                        opener.read(0.001)
                        guest.read(0.001)
                    return time.perf_counter() - start_s, _peak_kb(opener)

    def verify_two(self, tree):
        return _command(tree, "verify", ROOT / "tests" / "samples" / "pokeruno-1.log")

    @cached_property
    def _sitting(self):
        return Sitting("dvorak", 8, seed=1).finish()

    @cached_property
    def _eight(self):
        path = self.scratch / "eight.log"
        path.write_bytes(self._sitting.log())
        return path

    @cached_property
    def _saved(self):
        """A home folder in which the game of eight stopped just before its last move."""
        sitting, os.environ["DEALERLESS_HOME"] = self._sitting, str(self.scratch / "resumed")
        last = max(at for at, record in enumerate(sitting.machine.kept) if record.task == "move")
        stored = StoredGame.begin(sitting.terms, sitting.seats[:1], LogNames(None), "Benchmark", 0, 1)
        stored.close()
        stored.log.write_bytes(log_of(sitting.terms, sitting.machine.kept[:last]))
        return shutil.copytree(self.scratch / "resumed", self.scratch / "saved")

    @cached_property
    def _folder(self):
        folder = self.scratch / "logs"
        folder.mkdir()
        with multiprocessing.get_context("spawn").Pool() as pool:
            for number, log in enumerate(pool.imap(_two_player_log, range(FOLDER_LOGS))):
                (folder / f"{number}.log").write_bytes(log)
        return folder


ROWS = {
    "launch to first screen": (Rows.launch, 21),
    "verify a two-player log": (Rows.verify_two, 21),
    "a two-player deal": (Rows.deal_two, 21),
    "verify an eight-player log": (Rows.verify_eight, 3),
    "replay an eight-player log, to the first screen": (Rows.replay_eight, 3),
    "resume an eight-player game, to the first screen": (Rows.resume_eight, 3),
    f"verify a folder of {FOLDER_LOGS} logs": (Rows.verify_folder, 1),
}


def main(words):
    print(f"{workers.CORES} cores, load {os.getloadavg()[0]:.1f}")
    print(f"{'':50}{'release 2':>10}{'now':>10}{'ratio':>7}{'runs':>6}{'memory':>9}")
    with tempfile.TemporaryDirectory() as scratch:
        old, rows = unpack_release(2, Path(scratch, "release2")), Rows(Path(scratch))
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(DEALERLESS_HOME=scratch, PYTHONPYCACHEPREFIX=str(Path(scratch, "bytecode")))
        for tree in (old, ROOT):  # Neither program should be timed while it compiles.
            subprocess.run(
                [sys.executable, "-m", "compileall", "-q", "cli", "engine", "p2p"], cwd=tree, check=True
            )
            rows.deal_two(tree)
            rows.verify_two(tree)
        for name, (row, runs) in ROWS.items():
            if not words or any(word in name for word in words):
                pairs = [(*row(rows, old), *row(rows, ROOT)) for _ in range(runs)]
                before_s, _, now_s, peaks_kb = zip(*pairs, strict=True)
                before_s, now_s, peak = median(before_s), median(now_s), f"{max(peaks_kb) / 1024:.0f} MB"
                print(
                    f"{name:50}{before_s:8.2f} s{now_s:8.2f} s{now_s / before_s:7.2f}{runs:6}{peak:>9}",
                    flush=True,
                )


def _two_player_log(number):
    workers.CORES = 1
    return Sitting(("pokeruno", "dvorak")[number % 2], 2, seed=number).finish().log()


def _environment(tree, **more):
    return {"PYTHONPATH": str(tree), "PYTHONSAFEPATH": "1", "DEALERLESS_INTERFACE": "127.0.0.1", **more}


def _command(tree, *args, **more):
    command = [sys.executable, "-Sc", TIMER, sys.executable, "-m", "cli", *args]
    timed = subprocess.check_output(command, env=os.environ | _environment(tree, **more))
    return tuple(map(float, timed.split()))


def _without_emulator():
    """Its own slowness would count, and it would take a core from the programs."""
    return mock.patch("pyte.ByteStream.feed")


def _screen(tree, word, *args, **more):
    """Until a word reaches the terminal."""
    with _without_emulator(), Program(*args, env=_environment(tree, **more)) as program:
        start_s = time.perf_counter()
        while word not in program.raw:
            assert program.read(60), program.raw
        return time.perf_counter() - start_s, _peak_kb(program)


def _peak_kb(program):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{program.process.pid}/status").read_text())[1])


if __name__ == "__main__":
    main(sys.argv[1:])
