"""A search for tables, which a front end runs in a thread of its choosing."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from p2p.client.model import Snapshot


class TableWatcher:
    """Publishes the tables nearby, and advice if there are none, in snapshots of the phase `searching`."""

    def __init__(self, interface: str | None, publish: Callable[["Snapshot"], None]) -> None:
        self._interface, self._publish = interface, publish
        self._stopped = threading.Event()

    def run(self) -> None:
        """Blocks until `stop`."""
        from p2p.client.nearby import watch

        watch(self._interface, self._publish, self._stopped)

    def stop(self) -> None:
        self._stopped.set()
