"""Being told to stop from outside."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

EXIT_SIGNALLED = 128


@contextmanager
def caught(handle: Callable[[int], None]) -> Iterator[None]:
    """While inside, the signals that ask a program to stop call `handle` instead.

    An ignored signal, as under nohup, stays ignored. SIGINT is the exception: a shell script ignores it for
    every job that it starts in the background, and may still send it to stop one.
    """
    known = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    numbers = [it for it in known if it == signal.SIGINT or signal.getsignal(it) != signal.SIG_IGN]
    before = {number: signal.signal(number, lambda number, _: handle(number)) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def exit_code(signalled: int | None) -> int:
    return EXIT_SIGNALLED + signalled if signalled else 0
