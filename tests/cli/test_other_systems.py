"""The documented behaviour of other systems and terminals, imposed on this one."""

import os
import subprocess
import sys

import pytest

from cli.tui.sheet import CopyPage
from tests.support.paths import ROOT


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("hang_up", "code"), [(True, 129), (False, 1)])
def test_a_hang_up_is_told_from_an_error_though_isatty_stays_true(hang_up, code):
    script = (
        "import os, sys, cli.signals; os.isatty = lambda _: True; input()\n"
        "sys.exit(cli.signals.quiet_on_hang_up(lambda: os.write(1, b'x') and os.read(99, 1))())"
    )
    master, slave = os.openpty()
    pipes = {"stdin": subprocess.PIPE, "stdout": slave, "stderr": slave}
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, **pipes) as program:
        os.close(master if hang_up else slave)
        program.communicate(b"\n")
    os.close(slave if hang_up else master)
    assert program.returncode == code


@pytest.mark.parametrize(
    ("env", "advice"),
    [
        ({}, "Shift held"),
        ({"TERM_PROGRAM": "iTerm.app"}, "Option held"),
        ({"TERM_PROGRAM": "tmux", "LC_TERMINAL": "iTerm2"}, "Option held"),
        ({"TERM_PROGRAM": "Apple_Terminal"}, "Cmd-R"),
    ],
)
def test_the_advice_on_selecting_text_fits_the_terminal(monkeypatch, env, advice):
    for name in "TERM_PROGRAM", "LC_TERMINAL":
        monkeypatch.setenv(name, env.get(name, ""))
    assert advice in CopyPage(None, "Recap", [], "dealerless games", print).advice
