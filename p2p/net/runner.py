"""Runs one game's node, and its bots, in worker threads: proofs and the disk never hold up the network."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import trio

from engine import bots
from engine.game import Move, Seat
from engine.view import IllegalMove, View
from p2p.errors import ProtocolError
from p2p.lockstep.node import Node
from p2p.lockstep.status import GameStatus
from p2p.log.terms import Terms
from p2p.net.link import Link
from p2p.net.tasks import Signal
from p2p.store.keeper import Keeper, Venue
from p2p.table.chat import Tell
from p2p.table.model import Options

MAX_WAITING_JOBS = 64

Job = Callable[[Node], object]


@dataclass(frozen=True, slots=True)
class _Progress:
    busy: bool
    outbox: list[tuple[Any, tuple[object, ...]]]
    status: GameStatus
    choice: View | None
    delivered: bool
    faulty: list[Link]
    refusals: list[str]


class Runner:
    def __init__(
        self,
        terms: Terms,
        options: Options,
        venue: Callable[[], Venue],
        changed: Callable[[], None],
        tell: Tell,
    ) -> None:
        self.terms = terms
        self.status: GameStatus | None = None
        self.log: Path | None = None
        self._options, self._venue, self._changed, self._tell = options, venue, changed, tell
        self._links: set[Link] = set()
        self._jobs: list[tuple[Job, Link | None]] = []
        self._wanted = False
        self._delivered = False
        self._moved = False
        self._thinking_at: tuple[int, int] | None = None
        self._paced_turn: object = None
        self._discard = False
        self._stirred, self._drained = Signal(), Signal()
        self._scope = trio.CancelScope()

    async def deliver(self) -> None:
        """Wait until all that was asked is done, and every peer that follows the game has confirmed it."""
        await self._drained.until(lambda: self._delivered)

    def connect(self, link: Link) -> None:
        if link not in self._links:
            self._links.add(link)
            self._ask(lambda node: node.connect(link, link.key))

    def disconnect(self, link: Link) -> None:
        if link in self._links:
            self._links.remove(link)
            self._ask(lambda node: node.disconnect(link))

    async def receive(self, link: Link, message: tuple[Any, ...]) -> None:
        await self._drained.until(lambda: len(self._jobs) < MAX_WAITING_JOBS or self._scope.cancel_called)
        self._jobs.append((lambda node: node.receive(link, message), link))
        # With nothing left to confirm, a status is only a heartbeat. Leaving those to the next tick is what
        # keeps a large idle table cheap.
        if not (message[0] == "status" and self._delivered and len(self._jobs) < MAX_WAITING_JOBS):
            self._wake()

    def tick(self, now_s: float) -> None:
        self._ask(lambda node: node.tick(now_s))

    def play(self, move: Move, position: tuple[int, int]) -> None:
        def job(node: Node) -> None:
            if node.status(None).position != position:
                raise IllegalMove("The game has moved on since you chose that.")
            node.play(move)

        self._moved = True
        self._ask(job)

    def resign(self, seat: Seat) -> None:
        self._ask(lambda node: node.resign(seat))

    def want_dropped(self, seats: tuple[Seat, ...]) -> None:
        self._ask(
            lambda node: node.want_dropped(seat for seat in seats if 0 <= seat < len(self.terms.players))
        )

    def stop(self, *, discard: bool = False) -> None:
        """From this moment, nothing more is sent."""
        self._discard = discard
        self._scope.cancel()
        self._drained.fire()

    async def run(self, open_game: Callable[[], Keeper]) -> None:
        keeper = await trio.to_thread.run_sync(open_game)
        keeper.node.drop_after_s, self.log = self._options.drop_after_s, keeper.log
        try:
            with self._scope:
                async with trio.open_nursery() as thinkers:
                    while True:
                        await self._step(keeper, thinkers)
        finally:
            with trio.CancelScope(shield=True):
                await trio.to_thread.run_sync(lambda: keeper.close(discard=self._discard))

    def _ask(self, job: Job) -> None:
        self._jobs.append((job, None))
        self._wake()

    def _wake(self) -> None:
        self._wanted, self._delivered = True, False
        self._stirred.fire()

    async def _step(self, keeper: Keeper, thinkers: trio.Nursery) -> None:
        jobs, self._jobs, self._wanted = self._jobs, [], False
        moved, self._moved = self._moved, False
        heard = any(self.terms.seat_of(it.key) is not None for it in self._links)
        self._drained.fire()
        progress = await trio.to_thread.run_sync(_work, keeper, jobs, moved, self._venue(), heard)
        if self._scope.cancel_called:
            return
        for link, message in progress.outbox:
            link.send(message)
        for link in progress.faulty:
            link.close()
        for reason in progress.refusals:
            self._tell("refused", reason, None)
        self._consider(progress, keeper, thinkers)
        self._delivered = progress.delivered and not self._wanted
        if progress.status != self.status or progress.refusals:
            self.status = progress.status
            self._changed()
        if not progress.busy:
            self._drained.fire()
            await self._stirred.until(lambda: self._wanted)

    def _consider(self, progress: _Progress, keeper: Keeper, thinkers: trio.Nursery) -> None:
        view, position = progress.choice, progress.status.position
        if view is None:
            self._thinking_at = None
        elif position != self._thinking_at:
            self._thinking_at = position
            level = next(local.bot for local in keeper.node.seats if local.seat == view.seat)
            if level := level or self._options.auto:
                thinkers.start_soon(self._think, level, view, position)

    async def _think(self, level: str, view: View, position: tuple[int, int]) -> None:
        turn = view.seat, next((event.number for event in reversed(view.history) if event.kind == "turn"), 0)
        due_s = trio.current_time() + (self._options.pace_s if turn != self._paced_turn else 0)
        self._paced_turn = turn
        move = await trio.to_thread.run_sync(
            bots.choose, level, view, random.Random(), abandon_on_cancel=True
        )
        await trio.sleep_until(due_s)

        def job(node: Node) -> None:
            if node.status(None).position == position and node.choice():
                node.play(move)

        self._moved = True
        self._ask(job)


def _work(
    keeper: Keeper,
    jobs: list[tuple[Job, Link | None]],
    moved: bool,
    venue: Venue,
    heard: bool,
) -> _Progress:
    node, faulty, refusals = keeper.node, [], []
    for job, sender in jobs:
        try:
            job(node)
        except IllegalMove as refusal:
            refusals.append(str(refusal))
        except ProtocolError:
            faulty += [sender] if sender else []
    busy = moved or node.advance()  # A move goes out before any other work is begun.
    outbox, status = node.outbox(), keeper.status()
    delivered = not busy and node.delivered()
    keeper.index(status, venue, delivered=delivered and heard)
    return _Progress(busy, outbox, status, node.choice(), delivered, faulty, refusals)
