"""Users' bots that misbehave, and finding out whether their processes have ended."""

import subprocess
import sys
import time

import pytest

posix = pytest.mark.skipif(sys.platform == "win32", reason="looks for processes with signals")


def script(tmp_path, body):
    """A bot that notes its own process, and one that it starts, and then runs `body`."""
    file = tmp_path / "my bot.py"
    file.write_text(
        "import os, subprocess, sys, time\n"
        "helper = subprocess.Popen(['sleep', '60'], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)\n"
        f"open({str(tmp_path / 'pids')!r}, 'a').write(f'{{os.getpid()}} {{helper.pid}} ')\n{body}\n"
    )
    return file


def noted(tmp_path):
    return (tmp_path / "pids").read_text().split() if (tmp_path / "pids").exists() else []


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def all_ended(tmp_path):
    states = subprocess.run(
        ["ps", "-o", "stat=", "-p", ",".join(noted(tmp_path))], capture_output=True, text=True
    )
    return noted(tmp_path) and all(state.startswith("Z") for state in states.stdout.split())
