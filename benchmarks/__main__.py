"""Measure speed: `python -m benchmarks [core] [tables] [program] [memory] [web]`, on an idle machine."""

import os
import sys
import tempfile
from importlib import import_module
from statistics import median

from benchmarks.unit import unit_s

GROUPS = ("core", "tables", "program", "memory", "web")


def main(groups):
    if not set(groups) <= set(GROUPS):
        sys.exit(__doc__)
    units_ms = [unit_s() * 1000 for _ in range(1000)]
    print(f"{os.cpu_count()} cores; u is {min(units_ms):.3f} ms at best, {median(units_ms):.3f} ms as a rule")
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(DEALERLESS_INTERFACE="127.0.0.1", DEALERLESS_HOME=home)
        for group in groups or GROUPS:
            for work, figure in import_module(f"benchmarks.{group}").measure():
                print(f"{work:<68}{_shown(figure):>36}", flush=True)


def _shown(figure):
    """A figure is text, or a list of samples."""
    if isinstance(figure, str):
        return figure
    time_s, units = map(median, zip(*figure, strict=True))
    return f"{units:,.0f} u, {time_s * 1000:,.0f} ms, median of {len(figure):>2}"


if __name__ == "__main__":
    main(sys.argv[1:])
