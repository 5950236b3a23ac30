"""Being told to stop from outside."""

import functools
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import ParamSpec

P = ParamSpec("P")

EXIT_SIGNALLED = 128
EXIT_HUNG_UP = 129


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
            # A closed terminal's SIGHUP may come late or twice, and must not cut the saving short.
            late = number.name == "SIGHUP" and not _takes_writes(1)
            signal.signal(number, signal.SIG_IGN if late else handler)


def exit_code(signalled: int | None) -> int:
    return EXIT_SIGNALLED + signalled if signalled else 0


def quiet_on_hang_up(run: Callable[P, int]) -> Callable[P, int]:
    """If the terminal is closed under a front end, its last writes fail. That is a hang-up, not an error."""

    @functools.wraps(run)
    def guarded(*args: P.args, **options: P.kwargs) -> int:
        terminals = [descriptor for descriptor in (1, 2) if os.isatty(descriptor)]
        try:
            code = run(*args, **options)
        except OSError:
            if all(map(_is_connected, terminals)):
                raise
        if all(map(_is_connected, terminals)):
            return code
        for descriptor in terminals:  # Python flushes them again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        return EXIT_HUNG_UP

    return guarded


def _is_connected(terminal: int) -> bool:
    """After a hang-up, `isatty` stays true on macOS. A write fails everywhere, even an empty one."""
    return _takes_writes(terminal) and os.isatty(terminal)


def _takes_writes(descriptor: int) -> bool:
    try:
        os.write(descriptor, b"")
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return True
