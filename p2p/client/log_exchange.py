"""Fetching the logs of games that were missed, and sending ours to those who missed them.

Each attendance note lists the finished games that its author holds. A process asks a seated neighbour for one
that it lacks, a piece at a time, and verifies the whole log before it counts the result. So a latecomer's
score rests on the same signatures as everyone else's.
"""

import logging
import math
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import trio

from p2p import wire
from p2p.audit.ledger import SHORT_ID_BYTES, Held
from p2p.audit.match import GameResult
from p2p.audit.match_logs import result_in
from p2p.audit.report import Report, verify
from p2p.client.router import GameRouter
from p2p.errors import UserError
from p2p.lobby.peer import LobbyPeer
from p2p.net.connection import Connection
from p2p.ratelimit import TokenBucket
from p2p.store import saved
from p2p.store.fetched import file_log
from p2p.store.logs import keep_evidence

PIECE_BYTES = 256 * 1024
MAX_PIECES = 128
PIECES_PER_S = 20
PIECE_TIMEOUT_S = 10
LOOK_EVERY_S = 1
OWN_SYNC_S = 1
"""A game that this process follows is left this long to reach its result by itself."""
RETRY_S = 10
MAX_REMEMBERED = 16_000
MAX_EVIDENCE = 8
"""Rival logs kept in one sitting, since a liar can make any number."""

_log = logging.getLogger(__name__)


class LogExchange:
    def __init__(
        self,
        peer: LobbyPeer,
        router: GameRouter,
        table: str,
        changed: Callable[[], None],
        notice: Callable[[str], None],
    ) -> None:
        self._table, self._keeper = table, peer.keeper
        self._paths = {game[:SHORT_ID_BYTES]: log for game, log in saved.logs_of(peer.keeper.ledger).items()}
        self._peer, self._router, self._changed, self._notice = peer, router, changed, notice
        self._has_explained = False
        self._not_before_s: dict[tuple[bytes, Held], float] = {}
        self._evidence: set[Path] = set()
        self._liars: set[bytes] = set()
        self._asked: tuple[Connection, bytes, int] | None = None
        self._pieces = trio.open_memory_channel[bytes](1)
        self._allowances = {seated: TokenBucket(PIECES_PER_S, MAX_PIECES) for seated in (True, False)}

    @property
    def is_behind(self) -> bool:
        return bool(self._wanted())

    def keep_path(self, game_id: bytes, log: Path) -> None:
        self._paths.setdefault(game_id[:SHORT_ID_BYTES], log)

    async def receive(self, sender: Connection, message: tuple[Any, ...]) -> None:
        kind, game, offset, piece = wire.array(message, "a message about a log", 4)
        wire.blob(game, "a game", SHORT_ID_BYTES)
        wire.integer(offset, "an offset")
        if kind == "fetch":
            allowance = self._allowances[self._peer.company.is_player(sender.key)]
            await trio.sleep(allowance.delay_s(trio.current_time()))
            path = self._paths.get(game)
            piece = await trio.to_thread.run_sync(_read, path, offset) if path else b""
            sender.send(("log", game, offset, piece))
        elif self._asked == (sender, game, offset):
            self._asked = None
            self._pieces[0].send_nowait(wire.blob(piece, "a piece of a log")[:PIECE_BYTES])

    async def run(self) -> None:
        while True:
            now_s = trio.current_time()
            following = {it.terms.id[:SHORT_ID_BYTES] for it in self._router.games}
            for holder, game in self._wanted():
                wait_s = OWN_SYNC_S if game.short_id in following else 0
                if self._not_before_s.setdefault((holder.key, game), now_s + wait_s) <= now_s:
                    if game.short_id not in following and game.short_id not in self._paths:
                        self._explain_the_wait()
                    self._not_before_s[holder.key, game] = await self._fetch(holder, game)
                    self._changed()
                    break
            else:
                await trio.sleep(LOOK_EVERY_S)
            if len(self._not_before_s) > MAX_REMEMBERED:
                self._not_before_s.clear()

    def _explain_the_wait(self) -> None:
        if self._peer.game.is_resumed and not self._has_explained:
            self._has_explained = True
            self._notice("The table has played on. Checking the games that you missed…")

    def _wanted(self) -> list[tuple[Connection, Held]]:
        holders = {it.key: it for it in self._router.peers if it.key not in self._liars}
        return [
            (holders[key], game)
            for key, game in self._keeper.wanted()
            if key in holders and self._not_before_s.get((key, game)) != math.inf
        ]

    async def _fetch(self, holder: Connection, game: Held) -> float:
        """Returns when this holder may be asked for this game again."""
        try:
            log = await self._download(holder, game.short_id)
        except trio.TooSlowError:
            return trio.current_time() + RETRY_S
        report = await trio.to_thread.run_sync(verify, log, abandon_on_cancel=True)
        result = result_in(report) if report.status == "valid" else None
        if result is None or not result.game_id.startswith(game.short_id):
            _log.debug("A log from %s is %s: %s", holder.key[:4].hex(), report.status, report.reason)
            if report.status == "invalid":
                self._liars.add(holder.key)
            return trio.current_time() + RETRY_S if report.status == "unfinished" else math.inf
        if self._keeper.accepts(result):
            await self._keep(log, report, result)
        if not self._keeper.is_answered(game):
            _log.debug("Not counting a game from %s", holder.key[:4].hex())
            evidence = None
            with suppress(UserError):
                if self._keeper.ledger.has_rival(result) and len(self._evidence) < MAX_EVIDENCE:
                    self._evidence.add(evidence := await trio.to_thread.run_sync(keep_evidence, log))
            self._keeper.refuse(holder.key, game, result, evidence)
        return trio.current_time() + OWN_SYNC_S

    async def _keep(self, log: bytes, report: Report, result: GameResult) -> None:
        for game in [game for game in self._router.games if game.terms.id == result.game_id]:
            await game.absorb(log)
        try:
            path = await trio.to_thread.run_sync(file_log, log, report, self._table, self._peer.key)
            self._paths[result.game_id[:SHORT_ID_BYTES]] = path
        except UserError as error:
            _log.debug("A fetched log counts, but was not kept: %s", error)
        self._keeper.count(result)

    async def _download(self, holder: Connection, game: bytes) -> bytes:
        log, self._pieces = b"", trio.open_memory_channel[bytes](1)
        for _ in range(MAX_PIECES):
            self._asked = holder, game, len(log)
            holder.send(("fetch", game, len(log), None))
            with trio.fail_after(PIECE_TIMEOUT_S):
                log += (piece := await self._pieces[1].receive())
            if len(piece) < PIECE_BYTES:
                break
        return log


def _read(path: Path, offset: int) -> bytes:
    try:
        with path.open("rb") as file:
            file.seek(offset)
            return file.read(PIECE_BYTES)
    except OSError:
        return b""
