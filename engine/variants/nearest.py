"""The sentence that someone most likely meant: edit distance, by words, from their text to each form.

A row holds, for each number of typed words, the cheapest way to have matched them with the form so far. A
slot takes the best of its spellings at each place in the row, so no list of whole sentences is ever made.
"""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any, NamedTuple

from engine.variants.sentence import INNER, Sentence, Stems

_MISSING = 0.7
"""The cost of a word that was left out. People leave words out more often than they add them."""


class _Match(NamedTuple):
    cost: float
    values: tuple[Any, ...]
    """Of the slots that have been filled."""


_Row = list[_Match]


def ranked(kinds: Sequence[type[Sentence]], typed: Stems) -> list[Sentence]:
    """The nearest sentence of each kind, nearest first."""
    start = [_Match(count, ()) for count in range(len(typed) + 1)]
    inner = [kind for kind in kinds if kind.NESTS and kind.parts()[-1].slot is not INNER]
    ends = [_through(kind, inner, typed, start)[-1] for kind in kinds]
    return [match.values[0] for match in sorted(ends, key=_cost)]


def _through(kind: type[Sentence], inner: Sequence[type[Sentence]], typed: Stems, start: _Row) -> _Row:
    """The row after a whole sentence of one kind, which is added to each match's values."""
    rows = []
    for form in (kind.FORM, *kind.ALSO):
        row, fields = start, [field for field, _ in kind.parts(form) if field]
        for field, slot in kind.parts(form):
            if slot is INNER:
                row = _best(_through(other, (), typed, row) for other in inner)
            else:
                options = slot.spellings.items()
                row = _best(_spell(row, it, typed, (value,) if field else ()) for it, value in options)
        rows.append([_made(kind, fields, match) for match in row])
    return _best(rows)


def _made(kind: type[Sentence], fields: list[str], match: _Match) -> _Match:
    cut = len(match.values) - len(fields)
    sentence = kind(**dict(zip(fields, match.values[cut:], strict=True)))
    return _Match(match.cost, (*match.values[:cut], sentence))


def _spell(row: _Row, spelling: Stems, typed: Stems, value: tuple[Any, ...]) -> _Row:
    """Nearly all the time goes here, so it keeps costs and values in plain lists."""
    costs, values = [match.cost for match in row], [match.values for match in row]
    for word in spelling:
        new_costs, new_values = [costs[0] + _MISSING], [values[0]]
        for at, said in enumerate(typed):
            cost, best = costs[at] + _difference(word, said), values[at]
            if (left_out := costs[at + 1] + _MISSING) < cost:
                cost, best = left_out, values[at + 1]
            if (added := new_costs[at] + 1) < cost:
                cost, best = added, new_values[at]
            new_costs.append(cost)
            new_values.append(best)
        costs, values = new_costs, new_values
    return [_Match(cost, filled + value) for cost, filled in zip(costs, values, strict=True)]


@lru_cache(maxsize=8192)
def _difference(word: str, said: str) -> float:
    """The cost of one word for another: small for a typo or another number, and otherwise above 1."""
    if word.isdecimal() and said.isdecimal():
        return abs(int(word) - int(said)) / max(int(word), int(said), 1) / 2
    likeness = SequenceMatcher(None, word, said).ratio()
    return 1 - likeness if likeness > 0.6 else 1.3


def _best(rows: Iterable[_Row]) -> _Row:
    return [min(matches, key=_cost) for matches in zip(*rows, strict=True)]


def _cost(match: _Match) -> float:
    return match.cost
