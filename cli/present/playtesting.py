"""Running a playtest on all cores: a whole one for the command, and a short one for a proposed card."""

import time
from contextlib import closing
from functools import partial

from cli.present import playtest
from engine.playtest.comparison import Comparison, Plan
from engine.variants.model import Variant
from p2p import workers
from p2p.progress import Progress, unwatched

GAMES_PER_BATCH = 10
TRIAL_GAMES = 600
TRIAL_S = 6


def compare(plan: Plan, games: int, within_s: float | None, progress: Progress = unwatched) -> Comparison:
    """Play so many deals, or as many as the time allows, and at least one.

    No deal counts after the first that missed the time, so asking for that number repeats the result.
    """
    began_s, whole = time.monotonic(), Comparison(plan)
    deadline = None if within_s is None else time.time() + within_s
    size = GAMES_PER_BATCH if plan.level in ("easy", "normal") else 1
    batches = (range(start, min(start + size, games)) for start in range(0, games, size))
    with closing(workers.each(partial(_play, plan, deadline), batches)) as parts:
        for part in parts:
            whole.add(part)
            spent = 0 if within_s is None else (time.monotonic() - began_s) / within_s
            progress(min(1, max(whole.games / games, spent)))
            if part.games < size:
                break
    return whole


def _play(plan: Plan, deadline: float | None, numbers: range) -> Comparison:
    """The deadline is by the wall clock, which all processes share."""
    part = Comparison(plan)
    for number in numbers:
        if number and deadline and time.time() > deadline:
            break
        part.play(number)
    return part


def try_change(
    before: Variant, after: Variant, section: str, players: int, progress: Progress = unwatched
) -> list[str]:
    """A few seconds' playtest of one section, as sentences. `after` must have enough cards."""
    plan = Plan(after, before, players, on_trial=section)
    if not plan.rewrites(section):
        return ["It does what it did before, so there is nothing to test."]
    if not plan.cards():
        return ["No card in the deck would follow it, so there is nothing to test."]
    return playtest.in_brief(compare(plan, TRIAL_GAMES, TRIAL_S, progress))
