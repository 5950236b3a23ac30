"""Model-check the drop policy with spin: `python -m tests.model.check`. It needs spin and a C compiler."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

MODEL = Path(__file__).with_name("drop.pml")

CASES = [
    ("RELEASE_1", 4, 1, "result_kept"),
    ("RELEASE_1", 5, 0, "progress"),
    ("NO_RANK", 4, 0, "one_game"),
    ("NO_HALF", 5, 0, "one_game"),
    ("NO_GATE", 3, 1, "result_kept"),
    ("NO_HOLD", 4, 1, "result_kept"),
    *(("TODAY", seats, liars, None) for seats in (3, 4, 5) for liars in (0, 1)),
]
"""A policy, the seats, the two-faced seats, and the property that it should break."""


def check(policy, seats, liars, only=None):
    """Returns the property that fails, if any, and the number of states searched. `only` mutes the others."""
    source = MODEL.read_text()
    if only:
        source = re.sub(rf"assert\((?!{only}\))\w+\)", "skip", source)
    with tempfile.TemporaryDirectory() as folder:

        def run(*command):
            return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout

        Path(folder, MODEL.name).write_text(source)
        run("spin", f"-D{policy}", f"-DSEATS={seats}", f"-DLIAR={liars}", "-a", MODEL.name)
        run("cc", "-O2" if seats == 5 else "-O0", "-DSAFETY", "-DNOREDUCE", "-o", "pan", "pan.c")
        output = run("./pan", "-n", "-w22")
    broken = re.search(r"assertion violated (\w+)", output)
    assert broken or (
        "errors: 0" in output and "too small" not in output and "not completed" not in output
    ), output
    return broken and broken[1], int(float(re.search(r"(\S+) states, stored", output)[1]))


def main():
    surprises = 0
    for policy, seats, liars, expected in CASES:
        broken, states = check(policy, seats, liars, expected)
        surprises += broken != expected
        found = f"breaks {broken}" if broken else "holds"
        remark = "" if broken == expected else "  UNEXPECTED"
        print(
            f"{policy:10} {seats} seats, {liars} two-faced: {found:18} {states:>11,} states{remark}",
            flush=True,
        )
    return 1 if surprises else 0


if __name__ == "__main__":
    sys.exit(main())
