"""Verifying files, on all cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from p2p import workers
from p2p.audit.carrier import CarriedLog
from p2p.audit.report import Report, verify_stream
from p2p.audit.source import STANDARD_INPUT, open_log
from p2p.errors import Unreadable
from p2p.progress import Progress, unwatched

MANY = 4
"""From this many logs on, each core takes whole logs. With fewer, the cores share each log's proofs."""

T = TypeVar("T")


def verify_each(paths: Sequence[str], extract: Callable[[Report], T], progress: Progress) -> Iterator[T]:
    """What `extract` takes from each log's report, in order. It and its results must pickle."""

    def within(index: int, done: float) -> None:
        progress((index + done) / len(paths))

    only_files = all(path != STANDARD_INPUT and os.path.isfile(path) for path in paths)
    if len(paths) >= MANY and only_files and workers.available():
        results = workers.each(partial(_verify, extract), list(map(os.path.realpath, paths)))
    else:
        results = (_verify(extract, path, partial(within, index)) for index, path in enumerate(paths))
    for index, result in enumerate(results):
        within(index, 1)
        yield result


def _verify(extract: Callable[[Report], T], path: str, progress: Progress = unwatched) -> T:
    try:
        with open_log(path) as stream:
            report = replace(verify_stream(stream, progress), from_page=isinstance(stream, CarriedLog))
    except Unreadable as why:
        report = Report("unreadable", str(why))
    return extract(report)
