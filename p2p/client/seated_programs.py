"""The local user's own bots at a table. Each seat has one process, for all the games played there."""

from collections import defaultdict
from collections.abc import Callable

import trio

from engine.game import Move
from engine.view import View
from p2p.client.bot_process import BotFailure, BotProcess
from p2p.client.plans import Options
from p2p.log.terms import Terms

STAND_IN = "normal"
"""The level that plays a `custom` seat whose program has failed, or is not on this computer."""


class SeatedPrograms:
    def __init__(self, options: Options, notice: Callable[[str], None]) -> None:
        self._options, self._notice = options, notice
        self._processes: dict[bytes, BotProcess | None] = {}
        self._turns: dict[bytes, trio.Lock] = defaultdict(trio.Lock)
        """A drop can bring a new choice, or the result, while a bot still thinks about the last."""

    async def choose(self, terms: Terms, view: View) -> Move | None:
        """None if the stand-in must choose."""
        assert view.seat is not None
        player, name = terms.players[view.seat], terms.names[view.seat]
        if player.key not in self._processes:
            bot = self._options.level_program if player.bot else self._options.auto_program
            self._processes[player.key] = BotProcess(bot, at_table=True) if bot else None
            if bot is None:
                self._notice(f"The program that played for {name} is not here. The {STAND_IN} bot plays on.")
        async with self._turns[player.key]:
            if process := self._processes[player.key]:
                try:
                    return await trio.to_thread.run_sync(
                        process.choose, view, terms.names, abandon_on_cancel=True
                    )
                except BotFailure as failure:
                    self._processes[player.key] = None
                    for line in [*str(failure).splitlines(), f"The {STAND_IN} bot plays on for {name}."]:
                        self._notice(line)
        return None

    async def finish(self, terms: Terms, view: View) -> None:
        assert view.seat is not None
        key = terms.players[view.seat].key
        async with self._turns[key]:
            if process := self._processes.get(key):
                process.finish(view, terms.names)

    async def close_when_cancelled(self) -> None:
        try:
            await trio.sleep_forever()
        finally:
            with trio.CancelScope(shield=True):
                async with trio.open_nursery() as nursery:
                    for process in filter(None, self._processes.values()):
                        nursery.start_soon(trio.to_thread.run_sync, process.close)
