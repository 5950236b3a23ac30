"""Sharing work with other processes of this program, so that it goes as fast as the cores allow.

Threads alone stop gaining at about one and a half cores, since each short call into libsodium hands over the
GIL. `multiprocessing` imports the caller's main module again, and its pools outlive a parent that is killed.
A worker here is a plain child process that reads jobs from a pipe, and ends when the pipe closes.

Workers are only ever a help. The caller runs jobs too, so it never waits for one to start, and it runs any
job that a worker failed to finish. Until the program's entry point calls `allow`, no process is started.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from contextvars import ContextVar
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, Generic, TypeVar

if TYPE_CHECKING:
    from subprocess import Popen

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
MAX_WORKERS = 15
FLAG = "--worker"
"""Makes the single file a worker, since it has no other Python to start."""

_SERVE = "import sys; sys.path[:] = sys.argv[1:]; import p2p.workers; p2p.workers.serve()"
_command: list[str] = []
_in_job = ContextVar("in_job", default=False)

A = TypeVar("A")
T = TypeVar("T")


def allow() -> None:
    """For our own entry point alone: in someone else's program, `sys.executable` may be anything."""
    _command[:] = [sys.executable, *([FLAG] if getattr(sys, "frozen", False) else ["-Sc", _SERVE, *sys.path])]


def cores() -> int:
    """How many cores the caller may keep busy. A job has one, since other jobs have the rest."""
    return 1 if _in_job.get() else CORES


def available() -> int:
    return min(cores() - 1, MAX_WORKERS) if _command else 0


class Job(Generic[T]):
    """The function must be importable, and free of side effects. Its argument and result must pickle."""

    def __init__(self, function: Callable[[A], T], argument: A) -> None:
        self.call = function, argument
        self.results: list[T] = []
        """Empty until it has run."""
        self.settled = threading.Event()
        """It has run, or its worker has given up."""

    def run(self) -> None:
        function, argument = self.call
        token = _in_job.set(True)
        try:
            self.results.append(function(argument))
        finally:
            _in_job.reset(token)
        self.settled.set()


class Pool:
    """Up to `wanted` workers, for the length of a `with` block."""

    def __init__(self, wanted: int) -> None:
        import subprocess  # Every launch imports this module, so what only workers need waits until now.

        self._queue = SimpleQueue[Job[Any] | None]()
        self._workers: list[tuple[Popen[bytes], threading.Thread]] = []
        with suppress(OSError):
            for _ in range(min(wanted, available())):
                pipe = subprocess.PIPE
                process = subprocess.Popen(_command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
                feeder = threading.Thread(target=self._feed, args=(process,), name="worker", daemon=True)
                self._workers.append((process, feeder))
                feeder.start()

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        for process, _feeder in self._workers:
            process.kill()
            self._queue.put(None)
        for _process, feeder in self._workers:
            feeder.join()

    def submit(self, function: Callable[[A], T], argument: A) -> Job[T]:
        job = Job(function, argument)
        self._queue.put(job)
        return job

    def result(self, job: Job[T]) -> T:
        """The caller runs waiting jobs until this one is done."""
        with suppress(Empty):
            while not job.settled.is_set() and (waiting := self._queue.get_nowait()):
                waiting.run()
        job.settled.wait()
        if not job.results:
            job.run()
        return job.results[0]

    def _feed(self, process: "Popen[bytes]") -> None:
        import pickle

        assert process.stdin and process.stdout
        with suppress(OSError, EOFError, pickle.UnpicklingError), process:
            pickle.load(process.stdout)
            while job := self._queue.get():
                try:
                    pickle.dump(job.call, process.stdin)
                    process.stdin.flush()
                    job.results.append(pickle.load(process.stdout))
                finally:
                    job.settled.set()


def each(function: Callable[[A], T], items: Sequence[A]) -> Iterator[T]:
    """The results in order, with the items shared among the cores."""
    with Pool(len(items) - 1) as pool:
        for job in [pool.submit(function, item) for item in items]:
            yield pool.result(job)


def serve() -> None:
    """A worker's life. Its first answer only says that it is ready."""
    import pickle

    _in_job.set(True)
    answer = None
    with suppress(EOFError, OSError), open(sys.stdout.fileno(), "wb") as answers:
        while True:
            pickle.dump(answer, answers)
            answers.flush()
            function, argument = pickle.load(sys.stdin.buffer)
            answer = function(argument)
