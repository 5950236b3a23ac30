"""A session for a front end that keeps the main thread.

The front end calls `run` in a thread of its choosing. The network's slow imports happen there too.
"""

import gc
import threading
from collections.abc import Callable

from p2p.client.changes import Changes
from p2p.client.commands import Command, Leave
from p2p.client.mailbox import Mailbox
from p2p.client.model import Snapshot
from p2p.client.plans import Options, Plan

LEAVE_TIMEOUT_S = 10


class SessionThread:
    def __init__(self, plan: Plan, options: Options, publish: Callable[[Snapshot], None]) -> None:
        self.plan, self.options = plan, options
        self.last = Snapshot("connecting")
        self.resigned = False
        self._listener = publish
        self._commands = Mailbox()
        self._running = threading.Lock()

    def run(self) -> None:
        """Blocks until the session ends."""
        with self._running:
            from p2p.client.session import Session

            Session(self.plan, self.options, self._commands, self._publish).run()

    def send(self, command: Command) -> None:
        self.resigned |= command == Leave(resign=True)
        self._commands.put(command)

    def close(self) -> None:
        """Leave, if the session is still going, and wait while it saves and says goodbye."""
        self.send(Leave())
        if self._running.acquire(timeout=LEAVE_TIMEOUT_S):
            self._running.release()

    def _publish(self, snapshot: Snapshot) -> None:
        changes, self.last = Changes(self.last, snapshot), snapshot
        self._listener(snapshot)
        if changes.game_ended:
            gc.collect()  # Free finished games' reference cycles now, while nobody is waiting.
