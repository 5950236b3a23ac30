"""The unit of all figures, u: the time of one scalar multiplication.

A shared core halves its speed for seconds on end, so u is taken afresh beside every sample.
"""

import time
from typing import NamedTuple

from nacl import bindings

BATCH = 25
SCALAR = bytes(range(31)) + b"\x07"
POINT = bindings.crypto_scalarmult_ed25519_base_noclamp(SCALAR)


class Sample(NamedTuple):
    time_s: float
    units: float

    @classmethod
    def of(cls, time_s, unit_s):
        return cls(time_s, time_s / unit_s)


def unit_s():
    start_s = time.perf_counter()
    for _ in range(BATCH):
        bindings.crypto_scalarmult_ed25519_noclamp(SCALAR, POINT)
    return (time.perf_counter() - start_s) / BATCH


def seconds(work, clock=time.perf_counter):
    start_s = clock()
    work()
    return clock() - start_s


def sample(measure_s):
    before_s, time_s, after_s = unit_s(), measure_s(), unit_s()
    return Sample.of(time_s, (before_s + after_s) / 2)


def timed(work, repeats, clock=time.perf_counter):
    return [sample(lambda: seconds(work, clock)) for _ in range(repeats)]
