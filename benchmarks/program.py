"""The program as a whole, in a pseudo-terminal. It needs Linux, for /proc."""

import os
import time
from pathlib import Path

from benchmarks.unit import timed
from tests.support.terminal import Program

IDLE_S = 20


def measure():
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
        yield "a waiting player", f"{share:.2%}, {resident_mb(waiting.process.pid):.0f} MB"


def resident_mb(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def _rest(programs, seconds):
    until_s = time.monotonic() + seconds
    while time.monotonic() < until_s:
        for program in programs:
            program.read(0.02)


def _cpu_s(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
