"""The supported Python API: verify a log, and read its events. See docs/api.md."""

import io
import os

from p2p.audit.caveats import Caveat
from p2p.audit.export import SeatRecord, Verification, event_data, verification
from p2p.audit.replay import Replay
from p2p.audit.report import Report, verify
from p2p.audit.source import read_log, unwrapped
from p2p.errors import Unreadable, UserError

__all__ = ["Caveat", "LogError", "SeatRecord", "Verification", "read_events", "verify_log"]

_Source = bytes | str | os.PathLike[str]


class LogError(ValueError):
    """The log is unreadable or invalid. The message says why."""


def verify_log(source: _Source) -> Verification:
    """Check a log, given as its path or its bytes. A bad log or a missing file is a status, not an error."""
    try:
        return verification(verify(_load(source)))
    except Unreadable as why:
        return verification(Report("unreadable", str(why)))


def read_events(source: _Source) -> list[dict[str, object]]:
    """Every event of a valid or unfinished log, with the hidden cards of the seats that opened."""
    try:
        replay = Replay(_load(source))
    except UserError as why:
        raise LogError(str(why)) from why
    if replay.report.status == "invalid":
        raise LogError(replay.report.reason)
    return [event_data(replay.terms.rules, event, replay.terms.names) for event in replay.events()]


def _load(source: _Source) -> bytes:
    if isinstance(source, bytes):
        return unwrapped(io.BytesIO(source)).read()
    return read_log(os.path.join(os.curdir, source))  # "-" is a file.
