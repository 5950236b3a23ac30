"""Dvorak Poker's cards are sentences now, and must play exactly as release 2's code played them."""

import subprocess
import sys

from tests.support.paths import ROOT


def test_games_without_a_variant_are_the_same_as_in_release_2(release2):
    command = [sys.executable, ROOT / "tests" / "support" / "dvorak_trace.py", "56"]
    old, new = (
        subprocess.run(command, cwd=tree, capture_output=True, check=True).stdout.splitlines()
        for tree in (release2, ROOT)
    )
    assert len(new) == len(old) > 10_000
    assert next(((was, now) for was, now in zip(old, new, strict=True) if was != now), None) is None
