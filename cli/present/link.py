"""The network, in threads of its own. Its imports are slow, so they happen there too."""

import threading
from collections.abc import Callable

from cli.present.score import farewell
from p2p.errors import UserError
from p2p.table.model import Command, Leave, Nearby, Options, Plan, Snapshot

LEAVE_TIMEOUT_S = 10


class Link:
    def __init__(self, plan: Plan, options: Options, publish: Callable[[Snapshot], None]) -> None:
        self.plan = plan
        self.options = options
        self.last = Snapshot("connecting")
        self._last_with_game: Snapshot | None = None
        self._resigned = False
        self._listener = publish
        self._lock = threading.Lock()
        self._early: list[Command] = []
        self._send: Callable[[Command], None] = self._early.append
        self._idle = threading.Event()
        self._idle.set()

    def run(self) -> None:
        """Blocks until the session ends."""
        self._idle.clear()
        try:
            from p2p.net.session import Session

            session = Session(self.plan, self.options, self._publish)
            with self._lock:
                self._send = session.send
                for command in self._early:
                    session.send(command)
            session.run()
        except UserError as error:
            self._publish(Snapshot("ended", error=str(error)))
        finally:
            self._idle.set()

    def send(self, command: Command) -> None:
        self._resigned |= command == Leave(resign=True)
        with self._lock:
            self._send(command)

    def close(self) -> None:
        """Leave, if the session is still going, and wait while it saves and says goodbye."""
        if self.last.phase != "ended":
            self.send(Leave())
        self._idle.wait(LEAVE_TIMEOUT_S)

    def farewell(self) -> list[str]:
        return farewell(self._last_with_game, resigned=self._resigned) if self._last_with_game else []

    def _publish(self, snapshot: Snapshot) -> None:
        self.last = snapshot
        if snapshot.game:
            self._last_with_game = snapshot
        self._listener(snapshot)


class Lookout:
    """Watches for tables nearby, in another thread, between `start` and `stop`."""

    def __init__(
        self, interface: str | None, publish: Callable[[tuple[Nearby, ...], str | None], None]
    ) -> None:
        self._interface = interface
        self._publish = publish
        self._stopped = threading.Event()

    def start(self, spawn: Callable[[Callable[[], None]], None]) -> None:
        self.stop()
        self._stopped = stopped = threading.Event()

        def publish(tables: tuple[Nearby, ...], advice: str | None) -> None:
            if not stopped.is_set():
                self._publish(tables, advice)

        def look() -> None:
            from p2p.net.browse import Browser

            browser = Browser(self._interface, publish)

            def stop_when_told() -> None:
                stopped.wait()
                browser.stop()

            threading.Thread(target=stop_when_told, daemon=True).start()
            browser.run()

        spawn(look)

    def stop(self) -> None:
        self._stopped.set()
