"""Work on every core, in processes that never outlive this one.

`multiprocessing.Pool` kills its workers, which would leave their users' bots running. Here each worker holds
one end of a pipe, its lifeline. When the other end closes, as it does however this process ends, the worker
cleans up and exits.
"""

import multiprocessing
import os
import signal
from collections.abc import Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import wait
from threading import Thread
from typing import Any, Protocol, TypeVar

from p2p.errors import UserError

T_contra = TypeVar("T_contra", contravariant=True)
R_co = TypeVar("R_co", covariant=True)


class Worker(Protocol[T_contra, R_co]):
    """Each process gets a copy. `close` may be called from another thread, in the middle of a task."""

    def do(self, task: T_contra, /) -> R_co: ...
    def close(self) -> None: ...


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(worker: Worker[T_contra, R_co], tasks: Iterable[T_contra], jobs: int) -> Iterator[R_co]:
    """The tasks' results, as they come. A worker's UserError is raised here. Close the iterator to stop."""
    context = multiprocessing.get_context("spawn")  # What macOS and Windows do, so all take one path.
    lifeline, held = context.Pipe(duplex=False)
    processes, waiting, busy = [], iter(tasks), list[Any]()
    try:
        for _, task in zip(range(jobs), waiting, strict=False):
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(worker, theirs, lifeline))
            process.start()
            processes.append(process)
            theirs.close()
            ours.send(task)
            busy.append(ours)
        while busy:
            pipe: Any = wait(busy)[0]
            try:
                result = pipe.recv()
            except (EOFError, OSError):
                raise UserError("A worker process ended unexpectedly.") from None
            if isinstance(result, UserError):
                raise result
            busy.remove(pipe)
            if (following := next(waiting, None)) is not None:
                pipe.send(following)
                busy.append(pipe)
            yield result
    finally:
        held.close()
        for process in processes:
            process.join()


def _serve(worker: Worker[Any, Any], pipe: Any, lifeline: Any) -> None:
    def follow_parent() -> None:
        wait([lifeline])
        worker.close()
        os._exit(0)

    for name in "SIGINT", "SIGTERM", "SIGHUP":
        if hasattr(signal, name):  # They are the parent's to handle. SIG_IGN would be inherited by the bots.
            signal.signal(getattr(signal, name), lambda *_: None)
    Thread(target=follow_parent, daemon=True).start()
    try:
        with suppress(EOFError, ConnectionError):
            while True:
                try:
                    pipe.send(worker.do(pipe.recv()))
                except UserError as error:
                    pipe.send(error)
    finally:
        worker.close()
