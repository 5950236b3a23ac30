"""How slow work tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[float], object]
"""Called often, in the working thread, with the share that is done."""


def unwatched(done: float) -> None:
    pass
