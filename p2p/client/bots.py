"""Bots at a live table: they think in a worker thread, and their moves go the way of a person's."""

from collections.abc import Callable
from random import Random

import trio

from engine import bots
from engine.view import View
from p2p.client.commands import Play
from p2p.client.model import CUSTOM
from p2p.client.seated_programs import STAND_IN, SeatedPrograms
from p2p.log.terms import Terms


class BotDriver:
    def __init__(
        self,
        nursery: trio.Nursery,
        pace_s: float,
        play: Callable[[Play], None],
        terms: Terms,
        programs: SeatedPrograms,
    ) -> None:
        self._nursery, self._pace_s, self._play = nursery, pace_s, play
        self._terms, self._programs = terms, programs
        self._thinking_at: tuple[int, int] | None = None
        self._paced_turn: object = None

    def consider(self, level: str | None, view: View | None, position: tuple[int, int]) -> None:
        """`view` has the choice that is due in this process, if any. With no level, a person makes it."""
        if view is None or level is None:
            self._thinking_at = None
        elif position != self._thinking_at:
            self._thinking_at = position
            self._nursery.start_soon(self._think, level, view, position)

    def finish(self, view: View) -> None:
        """The game has ended, and this is a local seat's last view of it."""
        self._nursery.start_soon(self._programs.finish, self._terms, view)

    async def _think(self, level: str, view: View, position: tuple[int, int]) -> None:
        turn = view.seat, view.game.turn(view.state)
        due_s = trio.current_time() + (self._pace_s if turn != self._paced_turn else 0)
        self._paced_turn = turn
        move = await self._programs.choose(self._terms, view) if level == CUSTOM else None
        if move is None:
            level = level if level in bots.LEVELS else STAND_IN
            move = await trio.to_thread.run_sync(bots.choose, level, view, Random(), abandon_on_cancel=True)
        await trio.sleep_until(due_s)
        # Meanwhile the game may have moved on, or a person may have taken the seat back.
        if self._thinking_at == position:
            self._play(Play(move, position))
