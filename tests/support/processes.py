"""The real program in processes of its own."""

import json
import os
import re
import subprocess
import sys
import threading
from pathlib import Path

from p2p.audit.report import verify
from tests.support.paths import ROOT

PATIENCE_S = 180
AUTO = ("--auto", "normal", "--json")


class Process:
    def __init__(self, args, home, prefix=(), tree=ROOT, **env):
        command = [*prefix, sys.executable, "-m", "cli", *map(str, args)]
        env = {**os.environ, "DEALERLESS_HOME": str(home), "PYTHONPATH": str(tree), **env}
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.popen = subprocess.Popen(command, env=env, cwd=tree, encoding="utf-8", **pipes)
        self.text = {"out": "", "err": ""}
        self._open, self._changed = 2, threading.Condition()
        for name, stream in (("out", self.popen.stdout), ("err", self.popen.stderr)):
            threading.Thread(target=self._read, args=(name, stream), daemon=True).start()

    def _read(self, name, stream):
        with stream:
            for line in stream:
                with self._changed:
                    self.text[name] += line
                    self._changed.notify_all()
        with self._changed:
            self._open -= 1
            self._changed.notify_all()

    def _wait(self, condition):
        with self._changed:
            self._changed.wait_for(lambda: condition() or not self._open, PATIENCE_S)
            assert condition(), self.text
        return condition()

    def says(self, pattern):
        return self._wait(lambda: re.search(pattern, self.text["out"] + self.text["err"]))

    def address(self):
        return self.says(r"is open for .* at ([\d.:]+\d)")[1]

    def exit_code(self):
        self._wait(lambda: not self._open)
        assert "Traceback" not in self.text["err"], self.text["err"]
        return self.popen.wait()

    def lines(self):
        assert self.exit_code() == 0, self.text
        return [json.loads(line) for line in self.text["out"].splitlines()]

    def kill(self):
        self.popen.kill()
        self.popen.wait()


def agreed(*processes):
    """The report on a game whose players all end with one head, which the last one's log bears out."""
    results = [process.lines()[-1] for process in processes]
    assert {(line["event"], line["head"], tuple(line["winners"])) for line in results} == {
        ("result", results[0]["head"], tuple(results[0]["winners"]))
    }
    report = verify(Path(results[-1]["log"]).read_bytes())
    assert (report.status, report.head.hex()) == ("valid", results[0]["head"])
    return report
