"""Checks of the playtest and of the shipped variants: `python -m benchmarks.playtest --help`."""

import argparse
from dataclasses import replace
from itertools import product

from cli.present import playtest
from cli.present.playtesting import compare
from engine.games import read_variant
from engine.playtest.comparison import Plan
from engine.playtest.findings import findings
from engine.variants.model import Variant
from p2p import workers
from p2p.store.variants import find

RUNS = 20
PLANTED = (
    "[6]\naction = Move 3 cards from any Bank to your Bank. Draw 2 cards.",
    "[7h]\naction = Move 5 cards from any Bank to your Bank.\n[Jh]\naction = Nothing happens.",
)


class OtherDeals(Plan):
    """On the same deals a copy gives the very same games, which would not test the statistics."""

    @property
    def series(self):
        new, old = super().series
        return new, old._replace(seed=-1 - self.seed)


def copies(args):
    """How often a copy of the standard rules, played on other deals, is said to differ from them."""
    from benchmarks.playtest import OtherDeals  # A worker cannot find a class of `__main__`.

    standard, alarms = find(args.name), 0
    for seed in range(args.seed, args.seed + RUNS):
        plan = OtherDeals(replace(standard, title="Copy"), standard, args.players, args.level, seed)
        found = findings(compare(plan, args.games, None))
        alarms += bool(found.own or found.differing)
        print(seed, [it.text for it in found.own], sorted(it.name for it in found.differing), flush=True)
    print(f"{alarms} of {RUNS} runs told of a difference.")


def planted(args):
    """The findings for a strong rank, a strong card and a useless card."""
    for seed, cards in product(range(args.seed, args.seed + 3), PLANTED):
        variant = read_variant(f"[variant]\ngame = dvorak\n{cards}")
        plan = Plan(variant, Variant("dvorak"), args.players, args.level, seed)
        print(seed, [it.text for it in findings(compare(plan, args.games, None)).own if it.card], flush=True)


def alone(args):
    """One variant's figures without the standard rules beside it, which halves the time of slow bots."""
    variant = find(args.name)
    comparison = compare(Plan(variant, variant, args.players, args.level, args.seed), args.games, None)
    print("\n".join(playtest.in_lines(comparison)))


if __name__ == "__main__":
    checks = {check.__name__: check for check in (copies, planted, alone)}
    parser = argparse.ArgumentParser(epilog=" ".join(f"{name}: {it.__doc__}" for name, it in checks.items()))
    parser.add_argument("check", choices=checks)
    parser.add_argument("name", nargs="?", default="dvorak", metavar="GAME|NAME|FILE")
    parser.add_argument("--level", default="normal")
    for option, default in ("--players", 2), ("--games", 400), ("--seed", 2027):
        parser.add_argument(option, type=int, default=default)
    workers.allow()
    args = parser.parse_args()
    checks[args.check](args)
