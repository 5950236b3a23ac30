"""Take out each check of the verifier in turn, and see that a test fails: `python -m tests.tools.mutate`.

A check is a statement that refuses something, or a call made only so that it may. In a copy of the tree, each
is put behind a switch. One run notes which tests trip each check; then those run again with it switched off.
"""

import ast
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from tests.support.paths import ROOT

SOURCES = ["p2p/wire.py", "p2p/deck/*.py", "p2p/log/*.py", "p2p/audit/report.py"]
TESTS = [
    "tests/deck/test_group.py",
    "tests/deck/test_proofs.py",
    "tests/log",
    "tests/audit",
    "tests/lockstep",
]
CHECK = re.compile(
    r"raise (ProtocolError|Unreadable|Torn)\(|return Verdict\.(EARLY|STALE|OUT_OF_STEP|KNOWN)"
    r"|return Report\(.invalid|[\w.]*(\([^=]*\)\.)?_?check\w*\(|wire\.\w+\(|self\._named\("
)
SWITCH = """
import os

def on(name):
    return name != os.environ.get("SWITCHED_OFF")

def tripped(name):
    with open(os.environ["TRIPS"], "a") as trips:
        print(name, os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0], sep="\\t", file=trips)
"""


class Switches(ast.NodeTransformer):
    def __init__(self, path):
        self.path, self.checks = path, {}

    def visit(self, node):
        if not isinstance(node, ast.Raise | ast.Return | ast.Expr) or not CHECK.match(
            text := ast.unparse(node)
        ):
            return self.generic_visit(node)
        name = f"{self.path}:{node.lineno}"
        self.checks[name] = text
        trip = f"__import__('switch').tripped({name!r})"
        call = f"try: {text}\n except Exception: {trip}; raise"
        body = call if isinstance(node, ast.Expr) else f"{trip}; {text}"
        return ast.parse(f"if __import__('switch').on({name!r}):\n {body}").body[0]


def passes(copy, tests, off=""):
    environment = os.environ | {"SWITCHED_OFF": off, "TRIPS": str(copy / "trips"), "PYTHONPATH": str(copy)}
    command = [sys.executable, "-m", "pytest", "-qx", "-p", "no:xdist", *tests]
    code = subprocess.run(command, cwd=copy, env=environment, capture_output=True, check=False).returncode
    assert code in (0, 1), "pytest could not run"
    return code == 0


def main():
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(shutil.copytree(ROOT, Path(folder, "copy"), ignore=shutil.ignore_patterns(".*", "__*__")))
        (copy / "switch.py").write_text(SWITCH)
        checks, trips = {}, defaultdict(dict)
        for path in sorted(path for pattern in SOURCES for path in copy.glob(pattern)):
            switches = Switches(path.relative_to(copy).as_posix())
            path.write_text(ast.unparse(switches.visit(ast.parse(path.read_text()))))
            checks |= switches.checks
        assert passes(copy, TESTS), "the tests fail with every check in place"
        for line in (copy / "trips").read_text().splitlines():
            name, test = line.split("\t")
            trips[name][test] = None
        unnoticed = [name for name in checks if not trips[name] or passes(copy, trips[name], off=name)]
    for name in unnoticed:
        print(f"{name}: {checks[name]}")
    print(f"{len(checks)} checks, {len(unnoticed)} of which no test misses")
    return bool(unnoticed)


if __name__ == "__main__":
    sys.exit(main())
