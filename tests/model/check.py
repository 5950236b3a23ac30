"""Model-check the drop policy with spin: `python -m tests.model.check`. It needs spin and a C compiler."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

CASES = [
    ("drop", "RELEASE_1 SEATS=4 LIAR=1", "result_kept"),
    ("drop", "RELEASE_1 SEATS=5 LIAR=0", "progress"),
    ("drop", "NO_RANK SEATS=4 LIAR=0", "one_game"),
    ("drop", "NO_HALF SEATS=5 LIAR=0", "one_game"),
    ("drop", "NO_GATE SEATS=3 LIAR=1", "result_kept"),
    ("drop", "NO_HOLD SEATS=4 LIAR=1", "result_kept"),
    *(("drop", f"TODAY SEATS={seats} LIAR={liars}", None) for seats in (3, 4, 5) for liars in (0, 1)),
    *(("numbers", f"{policy} OUTAGES=1", "way_out") for policy in ("RELEASE_2", "NO_RESERVE", "NO_INSIST")),
    *(("numbers", f"TODAY OUTAGES={outages}", None) for outages in (1, 2)),
]
"""A model, its policy and size, and the property that it should break."""


def check(model, settings, only=None):
    """Returns the property that fails, if any, and the number of states searched. `only` mutes the others."""
    source = Path(__file__).with_name(f"{model}.pml").read_text()
    if only:
        source = re.sub(rf"assert\((?!{only}\))\w+\)", "skip", source)
    with tempfile.TemporaryDirectory() as folder:

        def run(*command):
            return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout

        Path(folder, "model.pml").write_text(source)
        run("spin", *(f"-D{setting}" for setting in settings.split()), "-a", "model.pml")
        is_large = "SEATS=5" in settings or "OUTAGES=2" in settings
        run("cc", "-O2" if is_large else "-O0", "-DSAFETY", "-DNOREDUCE", "-o", "pan", "pan.c")
        output = run("./pan", "-n", "-w22")
    broken = re.search(r"assertion violated (\w+)", output)
    assert broken or (
        "errors: 0" in output and "too small" not in output and "not completed" not in output
    ), output
    return broken and broken[1], int(float(re.search(r"(\S+) states, stored", output)[1]))


def main():
    """Name a model, to check only that one."""
    surprises = 0
    for model, settings, expected in CASES:
        if model in (sys.argv[1:] or [model]):
            broken, states = check(model, settings, expected)
            surprises += broken != expected
            found = f"breaks {broken}" if broken else "holds"
            remark = "" if broken == expected else "  UNEXPECTED"
            print(f"{model:8} {settings:25} {found:18} {states:>11,} states{remark}", flush=True)
    return 1 if surprises else 0


if __name__ == "__main__":
    sys.exit(main())
