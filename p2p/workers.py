"""The one process pool: sharing work with other processes of this program, to use all the cores.

Threads alone stop gaining at about one and a half cores, since each short call into libsodium hands over the
GIL. `multiprocessing` imports the caller's main module again, and its pools outlive a parent that is killed.
A worker here is a plain child process that reads jobs from a pipe, and ends when the pipe closes.

No work depends on a worker. The caller runs jobs too, so it never waits for one to start, and it runs any
job that a worker failed to finish. Until the program's entry point calls `allow`, no process is started.
Any thread may have a pool.
"""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from contextvars import ContextVar
from itertools import islice
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, BinaryIO, Generic, TypeVar

from p2p.errors import UserError

if TYPE_CHECKING:
    from subprocess import Popen

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
MAX_WORKERS = 15
JOBS_AHEAD = 16
"""How many jobs `each` keeps waiting for each process."""
WAKE_EVERY_S = 0.2
"""On Windows, Ctrl-C is noticed only between two waits."""
FLAG = "--worker"
"""Makes the single file a worker, since it has no other Python to start."""
NO_CTRL_C = 0x200 if sys.platform == "win32" else 0
"""CREATE_NEW_PROCESS_GROUP, which keeps the console's Ctrl-C from a child process."""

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
    """How many workers are worth starting beside the caller."""
    return min(cores() - 1, MAX_WORKERS) if _command else 0


class Job(Generic[T]):
    """The function must be importable, and safe to run twice. Its argument and result must pickle."""

    def __init__(self, function: Callable[[A], T], argument: A) -> None:
        self.call = function, argument
        self.results: list[T | UserError] = []
        """Empty until it has run."""
        self.settled = threading.Event()
        """It has run, or its worker has given up."""

    def run(self) -> None:
        function, argument = self.call
        token = _in_job.set(True)
        try:
            self.results.append(function(argument))
        except UserError as error:
            self.results.append(error)
        finally:
            _in_job.reset(token)
        self.settled.set()


class Pool:
    """`count` workers for the length of a `with` block, if they are allowed and can be started.

    A `supervising` pool is for jobs that start programs, which must end even if this process is killed. The
    caller leaves the jobs to the workers, whose `atexit` functions run however the pool ends. The programs
    write to the caller's standard error.
    """

    def __init__(self, count: int, *, supervising: bool = False) -> None:
        import subprocess  # Every launch imports this module, so what only workers need waits until now.

        self._supervising = supervising
        self._queue = SimpleQueue[Job[Any] | None]()
        self._workers: list[tuple[Popen[bytes], threading.Thread]] = []
        with suppress(OSError):
            for _ in range(count if _command else 0):
                process = subprocess.Popen(
                    _command,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=None if supervising else subprocess.DEVNULL,
                    process_group=0,  # The terminal's signals are for this process to handle.
                    creationflags=NO_CTRL_C,
                )
                feeder = threading.Thread(target=self._feed, args=(process,), name="worker", daemon=True)
                self._workers.append((process, feeder))
                feeder.start()

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        for process, _feeder in self._workers:
            if not self._supervising:
                process.kill()
            elif process.stdin:
                with suppress(OSError):
                    process.stdin.close()
            self._queue.put(None)
        for _process, feeder in self._workers:
            feeder.join()

    def submit(self, function: Callable[[A], T], argument: A) -> Job[T]:
        job = Job(function, argument)
        self._queue.put(job)
        return job

    def result(self, job: Job[T]) -> T:
        """The caller runs waiting jobs until this one is done. A job's UserError is raised here."""
        while not job.settled.is_set():
            if waiting := self._job_for_the_caller():
                waiting.run()
            else:
                job.settled.wait(WAKE_EVERY_S)
        if not job.results:
            job.run()
        if isinstance(result := job.results[0], UserError):
            raise result
        return result

    def _job_for_the_caller(self) -> Job[Any] | None:
        if not (self._supervising and any(feeder.is_alive() for _, feeder in self._workers)):
            with suppress(Empty):
                return self._queue.get_nowait()
        return None

    def _feed(self, process: "Popen[bytes]") -> None:
        import pickle

        assert process.stdin and process.stdout
        # A worker that fails is given up, whatever the cause. The caller meets any real error for itself.
        with suppress(Exception), process:
            pickle.load(process.stdout)
            while job := self._queue.get():
                try:
                    pickle.dump(pickle.dumps(job.call), process.stdin)
                    process.stdin.flush()
                    job.results += pickle.load(process.stdout)
                finally:
                    job.settled.set()


def each(
    function: Callable[[A], T], items: Iterable[A], processes: int | None = None, *, supervising: bool = False
) -> Generator[T, None, None]:
    """Like `map`, on all cores or in that many processes. Closing the generator ends the workers."""
    processes = processes or available() + 1
    rest = iter(items)
    first = [*islice(rest, JOBS_AHEAD * processes)]
    busy = min(processes, len(first))  # The caller is one of them, unless it only supervises.
    with Pool(busy if supervising else busy - 1, supervising=supervising) as pool:
        jobs = deque(pool.submit(function, item) for item in first)
        while jobs:
            yield pool.result(jobs.popleft())
            jobs.extend(pool.submit(function, item) for item in islice(rest, 1))


def serve() -> None:
    """A worker's life. Jobs run in another thread, so that the end of the input is seen even during one."""
    import pickle
    import signal

    # On Windows, loading a library can hang while another thread waits on standard input, so the pipes move.
    with open(os.dup(0), "rb") as questions, open(os.devnull, "r+b") as nothing:
        answers, calls = os.fdopen(os.dup(1), "wb"), SimpleQueue[bytes]()
        for descriptor in 0, 1:
            os.dup2(nothing.fileno(), descriptor)
        signal.signal(signal.SIGTERM, lambda *_: None)  # SIG_IGN would be inherited by what a job starts.
        threading.Thread(target=_answer, args=(calls, answers), daemon=True).start()
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                calls.put(pickle.load(questions))


def _answer(calls: SimpleQueue[bytes], answers: BinaryIO) -> None:
    """The first answer only says that the worker is ready. After an error it closes its output."""
    import pickle

    results: list[object] = []
    with suppress(Exception), answers:
        while True:
            pickle.dump(results, answers)
            answers.flush()
            job = Job[object](*pickle.loads(calls.get()))
            job.run()
            results = job.results
