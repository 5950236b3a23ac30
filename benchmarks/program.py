"""The program as a whole, in a pseudo-terminal. It needs Linux, for /proc."""

import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.unit import sample, timed
from tests.screens.terminal import ROOT, Program

IDLE_S = 20


def measure():
    command = [sys.executable, "-m", "cli", "verify", "tests/samples/pokeruno-1.log"]
    times = timed(lambda: subprocess.run(command, cwd=ROOT, check=True, capture_output=True), 9)
    yield "verify a two-player Pokeruno log, whole process", times
    yield "launch to first screen", [sample(_launch_s) for _ in range(9)]
    yield from _at_a_table()


def _launch_s():
    start_s = time.perf_counter()
    with Program() as program:
        program.expect("no dealer")
        return time.perf_counter() - start_s


def _at_a_table():
    with (
        Program("host", "pokeruno", "--name", "North", "--players", 2, "--first", "North") as first,
        Program("join", "--name", "East") as waiting,
    ):
        first.expect("East")
        first.press("enter")
        first.expect("Your move")
        _rest([first, waiting], 2)

        def redraw():
            first.press("right")
            assert first.read(5)

        frames = []
        for _ in range(21):
            frames += timed(redraw, 1)
            _rest([first, waiting], 0.1)
        yield "a key to its new frame at the table", frames

        before_s = _cpu_s(waiting.process.pid)
        _rest([first, waiting], IDLE_S)
        share = (_cpu_s(waiting.process.pid) - before_s) / IDLE_S
        pages = int(Path(f"/proc/{waiting.process.pid}/statm").read_text().split()[1])
        yield "a waiting player", f"{share:.2%}, {pages * os.sysconf('SC_PAGE_SIZE') / 1e6:.0f} MB"


def _rest(programs, seconds):
    until_s = time.monotonic() + seconds
    while time.monotonic() < until_s:
        for program in programs:
            program.read(0.02)


def _cpu_s(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
