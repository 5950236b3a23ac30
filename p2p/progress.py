"""How slow work tells its caller how far it has come."""

import time
from collections.abc import Callable

NOTICED_AFTER_S = 0.7

Progress = Callable[[float], object]
"""Called often, in the working thread, with the share that is done."""


def unwatched(done: float) -> None:
    pass


def now_and_then(tell: Callable[[str], object], every_s: float) -> Progress:
    """Puts the progress of checking a log into words, once the wait is long enough to notice."""
    due_s = time.monotonic() + NOTICED_AFTER_S

    def progress(done: float) -> None:
        nonlocal due_s
        if time.monotonic() > due_s:
            due_s = time.monotonic() + every_s
            tell(f"{done:.0%} of the signatures and proofs are checked.")

    return progress
