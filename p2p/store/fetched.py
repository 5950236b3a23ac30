"""Filing a log that another player sent."""

import contextlib
import io
import os
from dataclasses import replace
from pathlib import Path

from p2p.audit.match_logs import result_in
from p2p.audit.report import Report
from p2p.errors import ProtocolError
from p2p.log.framing import LOG_HEADING, read_frames
from p2p.store import home, logs
from p2p.store.files import replace_file
from p2p.store.games import PastGame
from p2p.store.index import read_game, read_index


def file_log(log: bytes, report: Report, table: str, me: bytes = b"") -> Path:
    """Keep the verified log of a game that counts, and return the path of that game's log here.

    It takes the place of a part that was played or watched here. Any other game is listed as missed.
    """
    terms, result, index = report.terms, result_in(report), read_index()
    if terms is None or result is None:
        raise ValueError("only a log with a result can be filed")
    known = [game for it in index.games if it.game_id == terms.id and (game := read_game(it.path))]
    if not known:
        new = PastGame.of(terms, me, logs.LogNames(None).take(terms.game), table, index.next_order)
        began = float(min(terms.opened_at, new.time))
        known = [replace(new, presence="played" if new.key else "missed", time=began, settled=True)]
    for at, game in enumerate(known):
        if game.result.merged(result) != game.result or not os.path.isfile(game.log):
            path = game.log if os.path.isdir(game.log.parent) else logs.LogNames(None).take(terms.game)
            _supersede(path, log)
            known[at] = replace(game.as_logged(result, report), log=path)
            known[at].save()
    return known[0].log


def _supersede(path: Path, log: bytes) -> None:
    """Put a fuller log of a game in place of this one, which becomes evidence if it has anything more."""
    with home.writing(path):
        before = path.read_bytes() if path.exists() else b""
        if before and (_records(before) or {before}) - _records(log):
            logs.keep_evidence(before)
        replace_file(path, log)


def _records(log: bytes) -> set[bytes]:
    found = set()
    with contextlib.suppress(ProtocolError):
        for record in read_frames(io.BytesIO(log[len(LOG_HEADING) :])):
            found.add(record)
    return found
