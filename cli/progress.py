"""A line on standard error that says how far some slow work has come."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

EVERY_S = 0.25


class ProgressLine:
    """Within `with`, call it with the share that is done. Quick work shows nothing, and nor does a pipe."""

    def __init__(self, label: str) -> None:
        self._label, self._done, self._width = label, 0.0, 0
        self._lock, self._over = threading.Lock(), threading.Event()

    def __call__(self, done: float) -> None:
        self._done = max(self._done, done)

    def __enter__(self) -> "ProgressLine":
        if sys.stderr.isatty():
            threading.Thread(target=self._keep_showing, name="progress", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self.cleared():
            self._over.set()

    @contextmanager
    def cleared(self) -> Iterator[None]:
        """For writing something else in the meantime."""
        with self._lock:
            if self._width:
                self._write("")
            yield

    def _keep_showing(self) -> None:
        while not self._over.wait(EVERY_S):
            with self._lock:
                if not self._over.is_set():
                    self._write(f"{self._label}: {self._done:.0%}")

    def _write(self, line: str) -> None:
        print(line.ljust(self._width), end="\r", file=sys.stderr, flush=True)
        self._width = len(line)
