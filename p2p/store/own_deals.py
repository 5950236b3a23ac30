"""The opening deals of the user's own games, remembered so that `luck` verifies each log only once.

The file is only a cache. An entry holds while its log and its seat's secrets are as they were, and a file
that is damaged, or cannot be written, costs nothing but time.
"""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgpack

from engine.luck import DealtHand
from p2p.audit.deals import Deals, LoggedDeal, verified_deals
from p2p.progress import Progress
from p2p.store import home
from p2p.store.files import replace_file
from p2p.store.games import PastGame
from p2p.store.index import Index
from p2p.store.own_seats import own_seeds

_LAYOUT = b"deals 1"
"""Goes into the file's checksum, so that a change to the entries' fields or meaning discards old ones."""

_Stamp = tuple[bytes, int, int, bool]


def own_deals(index: Index, progress: Progress) -> Deals:
    file = home.data_folder() / "deals.cache"
    stamps = {str(game.log): _stamp(game) for game in index.played}
    stored = _read(file)
    deals = {log: stored[stamp] for log, stamp in stamps.items() if stamp in stored}
    try:
        for log, deal in verified_deals([log for log in stamps if log not in deals], own_seeds, progress):
            deals[log] = deal
    finally:  # What was verified before an interruption is kept.
        fresh = {stamp: deals[log] for log, stamp in stamps.items() if stamp and _lasts(deals.get(log))}
        if fresh != stored:
            body = msgpack.packb(list(fresh.items()))
            with suppress(OSError):  # The file is secret, since it can hold a hand that was never opened.
                replace_file(file, sha256(_LAYOUT + body).digest() + body, secret=True)
    return Deals.of((log, deals[log]) for log in stamps)


def _stamp(game: PastGame) -> _Stamp | None:
    try:
        log = game.log.stat()
    except OSError:
        return None
    return game.game_id, log.st_size, log.st_mtime_ns, os.path.exists(game.seed) or os.path.exists(game.keys)


def _lasts(deal: LoggedDeal | None) -> bool:
    """Whether to cache this result. A log that could not be read may be readable next time."""
    return deal is not None and bool(deal.first_hands)


def _read(file: Path) -> dict[_Stamp | None, LoggedDeal]:
    try:
        data = file.read_bytes()
    except OSError:
        return {}
    if sha256(_LAYOUT + data[32:]).digest() != data[:32]:
        return {}
    return {
        stamp: LoggedDeal(game_id, [DealtHand(*hand) for hand in hands], left_out)
        for stamp, (game_id, hands, left_out) in msgpack.unpackb(data[32:], use_list=False)
    }
