"""A small neural network in whole numbers, quick enough without numpy.

Each input is a small count or category, and picks one row of first-layer weights. A row is packed into one
big integer, 32 bits to a unit, so a single addition or multiplication works on a whole layer.
"""

from collections.abc import Sequence
from itertools import accumulate
from math import exp
from operator import getitem, mul
from struct import Struct
from typing import NamedTuple

SCALE = 512
"""Weights are stored as multiples of 1 / SCALE."""
MAX_VALUE = 63
"""No input is greater."""

Weights = dict[str, list[list[int]]]
"""Rows of weights by name: each input's, then those of `bias`, `middle` and `output`."""


class Input(NamedTuple):
    name: str
    top: int = 1
    """Greater values count as this one."""
    ordered: bool = True
    """An amount's rows each add to the one before. A category's stand alone. The value 0 has no row."""


def read_weights(text: str) -> Weights:
    weights: Weights = {}
    for line in text.splitlines():
        if not line.startswith("#"):
            name, *row = line.split()
            weights.setdefault(name, []).append(list(map(int, row)))
    return weights


class Network:
    """Two layers of rectified units, and a logistic output. The last row of a later layer is its bias.

    An input without weights is ignored.
    """

    def __init__(self, inputs: Sequence[Input], weights: Weights) -> None:
        self._tables = []
        for name, top, ordered in inputs:
            rows = [0, *map(_pack, weights.get(name, [[0]] * top))]
            rows = list(accumulate(rows)) if ordered else rows
            self._tables.append(rows + [rows[top]] * (MAX_VALUE - top))
        *middle, middle_bias = weights["middle"]
        *self._output, self._output_bias = weights["output"][0]
        self._middle = list(map(_pack, middle))
        self._first = _Layer(weights["bias"][0])
        self._second = _Layer([SCALE * bias for bias in middle_bias])

    def __call__(self, values: Sequence[int]) -> float:
        first = self._first.rectify(sum(map(getitem, self._tables, values)))
        second = self._second.rectify(sum(map(mul, first, self._middle)))
        logit: float = sum(map(mul, second, self._output)) / SCALE**3 + self._output_bias / SCALE
        return 1 / (1 + exp(-logit))


class _Layer:
    def __init__(self, bias: Sequence[int]) -> None:
        self._signs = _pack([1 << 31] * len(bias))
        self._bias = _pack(bias) + self._signs
        self._units = Struct(f"<{len(bias)}I")

    def rectify(self, packed: int) -> tuple[int, ...]:
        """Add the bias and unpack. A unit is raised by 2**31, so its top bit is clear if it is negative."""
        packed += self._bias
        signs = packed & self._signs
        return self._units.unpack((packed & signs - (signs >> 31)).to_bytes(self._units.size, "little"))


def _pack(row: Sequence[int]) -> int:
    return sum([weight << 32 * unit for unit, weight in enumerate(row)])
