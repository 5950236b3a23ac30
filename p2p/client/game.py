"""Runs one game's node in a worker thread, so that proofs and the disk never hold up the network."""

import io
import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import trio

from engine.game import Seat
from engine.view import IllegalMove, View
from p2p.audit.caveats import lasting_warnings
from p2p.client.bots import BotDriver
from p2p.client.commands import Drop, GameCommand, Play
from p2p.client.model import Member
from p2p.client.plans import Options
from p2p.client.publisher import Publisher
from p2p.client.seated_programs import STAND_IN, SeatedPrograms
from p2p.errors import ProtocolError
from p2p.lockstep.node import Node
from p2p.lockstep.peer_sync import MAX_BATCH_RECORDS
from p2p.lockstep.status import GameStatus
from p2p.log.framing import LOG_HEADING, read_frames
from p2p.log.terms import Terms
from p2p.net.connection import Connection
from p2p.net.tasks import Signal
from p2p.store.stored_game import StoredGame

MAX_WAITING_JOBS = 64
ABSORB_TIMEOUT_S = 30

_log = logging.getLogger(__name__)


class _Job(NamedTuple):
    work: Callable[[Node], object]
    cause: Connection | GameCommand | None = None
    """The peer that loses its connection, or the command that is refused, if the work fails."""
    is_move: bool = False


class _WorkDone(NamedTuple):
    """All that one spell in the worker thread brings back, since the node is not touched outside it."""

    busy: bool
    outbox: list[tuple[Any, tuple[object, ...]]]
    status: GameStatus
    choice: View | None
    delivered: bool
    failures: list[tuple[_Job, Exception]]


class GameDriver:
    def __init__(
        self,
        terms: Terms,
        options: Options,
        changed: Callable[[], None],
        publisher: Publisher,
        programs: SeatedPrograms,
    ) -> None:
        self.terms = terms
        self.status: GameStatus | None = None
        self.log: Path | None = None
        self.bot_moves = 0
        """How many moves a bot has made for the user, in this process."""
        self._options, self._changed, self._publisher = options, changed, publisher
        self._programs = programs
        self._connections: set[Connection] = set()
        self._jobs: list[_Job] = []
        self._stand_in_at: tuple[int, int] | None = None
        self._departed: frozenset[bytes] = frozenset()
        self._wanted = False
        self._delivered = False
        self._discard = False
        self._woken, self._drained = Signal(), Signal()
        self._scope = trio.CancelScope()

    @property
    def has_result(self) -> bool:
        return self.status is not None and self.status.result is not None

    @property
    def is_closed(self) -> bool:
        return self.status is not None and self.status.closed

    def has_left(self, seat: Seat) -> bool:
        it = self.status.seats[seat] if self.status else None
        return bool(it and (it.resigned or it.out))

    def handle(self, command: GameCommand) -> None:
        match command:
            case Play():
                self._queue(_Job(partial(_play, command), command, is_move=True))
            case Drop(seats):
                known = [seat for seat in seats if 0 <= seat < len(self.terms.players)]
                self._queue(_Job(lambda node: node.want_dropped(known)))

    def stand_in(self, position: tuple[int, int] | None) -> None:
        """Have a bot make the user's choice at this position. None takes that back."""
        if position != self._stand_in_at:
            self._stand_in_at = position
            self._queue(_Job(lambda node: None))

    def follow_members(self, members: Sequence[Member]) -> None:
        """Someone who said goodbye has not merely gone silent, even once the lobby has forgotten them."""
        departed = self._departed | {it.key for it in members if it.has_left}
        departed -= {it.key for it in members if it.connected}
        if departed != self._departed:
            self._departed = departed
            self._queue(_Job(lambda node: None))

    async def absorb(self, log: bytes) -> None:
        """Take in a whole log of this game, as if another player's node had sent it."""
        others = [player.key for seat, player in enumerate(self.terms.players) if not self._is_local(seat)]
        records = list(read_frames(io.BytesIO(log[len(LOG_HEADING) :])))[1:]

        def feed(node: Node, batch: tuple[bytes, ...]) -> None:
            node.connect(self, others[0])
            node.receive(self, ("records", self.terms.id, 0, len(batch), batch))
            while node.advance():
                pass
            node.disconnect(self)

        for start in range(0, len(records) if others else 0, MAX_BATCH_RECORDS):
            self._queue(_Job(partial(feed, batch=tuple(records[start : start + MAX_BATCH_RECORDS]))))
        with trio.move_on_after(ABSORB_TIMEOUT_S):
            await self._drained.until(lambda: self.has_result or self._scope.cancel_called)

    def resign(self, seat: Seat) -> None:
        self._queue(_Job(lambda node: node.resign(seat)))

    def tick(self, now_s: float) -> None:
        if not (self.is_closed and self._delivered):  # A game that everyone has whole needs no heartbeat.
            self._queue(_Job(lambda node: node.tick(now_s)))

    def connect(self, peer: Connection) -> None:
        if peer not in self._connections:
            self._connections.add(peer)
            self._queue(_Job(lambda node: node.connect(peer, peer.key)))

    def disconnect(self, peer: Connection) -> None:
        if peer in self._connections:
            self._connections.remove(peer)
            self._queue(_Job(lambda node: node.disconnect(peer)))

    async def receive(self, peer: Connection, message: tuple[Any, ...]) -> None:
        await self._drained.until(lambda: len(self._jobs) < MAX_WAITING_JOBS or self._scope.cancel_called)
        # With nothing left to confirm, a status is only a heartbeat. Leaving those to the next tick is what
        # keeps a large idle table cheap.
        idle = message[0] == "status" and self._delivered and len(self._jobs) + 1 < MAX_WAITING_JOBS
        add = self._jobs.append if idle else self._queue
        add(_Job(lambda node: node.receive(peer, message), peer))

    async def deliver(self) -> None:
        """Wait until all that was asked is done, and every peer that follows the game has confirmed it."""
        await self._drained.until(lambda: self._delivered)

    def stop(self, *, discard: bool = False) -> None:
        """From this moment, nothing more is sent."""
        self._discard = discard
        self._scope.cancel()
        self._drained.fire()

    async def run(self, open_game: Callable[[], StoredGame]) -> None:
        stored = await trio.to_thread.run_sync(open_game)
        stored.node.drop_after_s, self.log = self._options.drop_after_s, stored.log
        try:
            with self._scope:
                async with trio.open_nursery() as nursery:
                    bots = BotDriver(
                        nursery, self._options.pace_s, self._play_for_bot, self.terms, self._programs
                    )
                    while True:
                        await self._step(stored, bots)
        finally:
            with trio.CancelScope(shield=True):
                await trio.to_thread.run_sync(lambda: stored.close(discard=self._discard))

    def _is_local(self, seat: Seat) -> bool:
        return self.status is not None and self.status.seats[seat].local

    def _play_for_bot(self, play: Play) -> None:
        """Queue a bot's move. If the game has moved on meanwhile, the move is dropped silently."""

        def work(node: Node) -> None:
            view = node.choice()
            _play(play, node)
            if view and any(it.seat == view.seat and not it.bot for it in node.seats):
                self.bot_moves += 1

        self._queue(_Job(work, is_move=True))

    def _queue(self, job: _Job) -> None:
        self._jobs.append(job)
        self._wanted, self._delivered = True, False
        self._woken.fire()

    async def _step(self, stored: StoredGame, bots: BotDriver) -> None:
        jobs, self._jobs, self._wanted = self._jobs, [], False
        heard = any(self.terms.seat_of(peer.key) is not None for peer in self._connections)
        self._drained.fire()
        done = await trio.to_thread.run_sync(_work, stored, jobs, heard, self._departed)
        if self._scope.cancel_called:
            return
        for peer, message in done.outbox:
            peer.send(message)
        for job, error in done.failures:
            if isinstance(job.cause, Connection):
                _log.debug("Refusing a message from %s: %s", job.cause.key[:4].hex(), error)
                job.cause.close()
            elif job.cause:
                self._publisher.refuse(job.cause, error)
        view = done.choice
        level = next((local.bot for local in stored.node.seats if view and local.seat == view.seat), None)
        stand_in = STAND_IN if self._stand_in_at == done.status.position else None
        bots.consider(level or self._options.auto or stand_in, view, done.status.position)
        if done.status.result and not self.has_result:
            for last_view in await trio.to_thread.run_sync(_local_views, stored.node):
                bots.finish(last_view)
        self._delivered = done.delivered and not self._wanted
        if done.status != self.status or done.failures:
            self.status = done.status
            self._changed()
        if not done.busy:
            self._drained.fire()
            await self._woken.until(lambda: self._wanted)


def _play(play: Play, node: Node) -> None:
    if node.status(None).position != play.position:
        raise IllegalMove("The game has moved on since you chose that.")
    node.play(play.move)


def _local_views(node: Node) -> list[View]:
    return [node.status(local.seat).view for local in node.seats]


def _work(stored: StoredGame, jobs: list[_Job], heard: bool, departed: frozenset[bytes]) -> _WorkDone:
    node, failures = stored.node, list[tuple[_Job, Exception]]()
    for job in jobs:
        try:
            job.work(node)
        except (IllegalMove, ProtocolError) as error:
            failures.append((job, error))
    busy = any(job.is_move for job in jobs) or node.advance()  # A move goes out before other work is begun.
    outbox, status = node.outbox(), stored.status()
    if departed:
        status = replace(status, seats=tuple(replace(it, has_left=it.key in departed) for it in status.seats))
    delivered = not busy and node.delivered()
    stored.index(status, delivered=delivered and heard)
    if status.result:
        status = replace(status, warnings=lasting_warnings(node.machine))
    return _WorkDone(busy, outbox, status, node.choice(), delivered, failures)
