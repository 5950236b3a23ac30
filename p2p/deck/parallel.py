"""Checking the proofs of a whole log on all cores, with the one validator.

A proof only says yes or no: the next state is worked out from an entry's claims, never from its proof. So
`with_parallel_proofs` lets the validator run ahead as if each proof held, while a pool checks them.

The invariant is that a result comes only from a run in which every proof gave the answer that the validator
acted on. If all of them hold, the run that went ahead is such a run. If one fails, that run is thrown away,
and the validator starts again and waits for each answer. Either way the verdict, the culprit and the step are
those that one core would give. Nothing is remembered from one call to the next.
"""

import pickle
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar, copy_context
from functools import wraps
from typing import TypeVar, TypeVarTuple

from p2p import workers
from p2p.errors import ProtocolError

LOG_BYTES_PER_WORKER = 40_000
"""Checking this much takes about twice as long as starting a worker."""
BATCH_BYTES = 2_500
"""Small proofs travel together. The work in a proof is roughly in proportion to its size."""
BATCHES_PER_CORE = 8
"""How far the validator may run ahead. It bounds the work that is wasted on a bad log."""

T = TypeVar("T")
Args = TypeVarTuple("Args")

_put_off = ContextVar[Callable[[bytes], bool] | None]("put_off", default=None)
"""Takes a pickled proof, and says whether the validator may go on without checking it."""


def proof(check: Callable[[*Args], None]) -> Callable[[*Args], None]:
    """Marks a check that may be put off. It must depend on its arguments alone, and only raise or return."""

    @wraps(check)
    def now_or_later(*args: *Args) -> None:
        put_off = _put_off.get()
        if not (put_off and put_off(pickle.dumps((now_or_later, args)))):
            check(*args)

    return now_or_later


def with_parallel_proofs(validate: Callable[[], T], log_bytes: int) -> T:
    """What `validate` returns or raises. It may run twice, so it must start afresh and use no secret."""
    count = min(workers.available(), log_bytes // LOG_BYTES_PER_WORKER)
    if not count:
        return validate()
    with workers.Pool(count) as pool:
        ahead = _Ahead(pool, BATCHES_PER_CORE * (count + 1))
        # Past a false proof, the validator works on points that nobody has checked, and may raise anything.
        with suppress(Exception):
            result = _within(ahead.put_off, validate)
            ahead.catch_up(0)
            return result
    return _within(ahead.held.__contains__, validate)


class _Refuted(Exception):
    """A deferred proof failed. A ProtocolError would be blamed on whichever entry the validator is at."""


class _Ahead:
    def __init__(self, pool: workers.Pool, lead: int) -> None:
        self.held: set[bytes] = set()
        self._pool, self._lead = pool, lead
        self._batch: list[bytes] = []
        self._sent = deque[tuple[list[bytes], workers.Job[bool]]]()

    def put_off(self, pickled: bytes) -> bool:
        self._batch.append(pickled)
        if sum(map(len, self._batch)) >= BATCH_BYTES:
            self.catch_up(self._lead)
        return True

    def catch_up(self, lead: int) -> None:
        self._sent.append((self._batch, self._pool.submit(_all_hold, self._batch)))
        self._batch = []
        while len(self._sent) > lead:
            batch, job = self._sent.popleft()
            if not self._pool.result(job):
                raise _Refuted
            self.held.update(batch)


def _all_hold(batch: Sequence[bytes]) -> bool:
    try:
        for check, args in map(pickle.loads, batch):
            _within(None, check, *args)
    except ProtocolError:
        return False
    return True


def _within(put_off: Callable[[bytes], bool] | None, work: Callable[[*Args], T], *args: *Args) -> T:
    context = copy_context()
    context.run(_put_off.set, put_off)
    return context.run(work, *args)
