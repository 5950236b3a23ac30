"""Listing the tables nearby, once or continually."""

import threading
from collections.abc import Callable
from typing import NamedTuple

import trio

from p2p.client.model import Snapshot
from p2p.client.publisher import Publisher
from p2p.errors import UserError
from p2p.net.addresses import Address
from p2p.net.banner import Banner
from p2p.net.interfaces import chosen_interface
from p2p.net.prober import Prober, probing
from p2p.net.tasks import Signal

LONGEST_CALL_S = 8
"""Long enough for a call to time out, and then for the table to call back."""


def searching(prober: Prober) -> Snapshot:
    return Snapshot("searching", nearby=tuple(prober.tables()), advice=prober.advice())


class Survey(NamedTuple):
    found: Snapshot
    answers: dict[Address, Banner | Exception]
    trouble: str | None
    """Why discovery is not running, if it is not."""


def survey(interface: str | None, wait_s: float) -> Survey:
    """Look for a while, and say what was there at the end. A call to a new table is heard out first."""
    changed = Signal()

    async def look(chosen: str | None) -> Survey:
        async with probing(chosen, changed.fire) as prober:
            await prober.discovery.started.wait()
            await trio.sleep(wait_s)
            with trio.move_on_after(LONGEST_CALL_S):
                await changed.until(lambda: not prober.is_calling_new_table())
            prober.start_advising()
            return Survey(searching(prober), dict(prober.answers), prober.discovery.trouble)

    return trio.run(look, chosen_interface(interface))


def watch(interface: str | None, publish: Callable[[Snapshot], None], stopped: threading.Event) -> None:
    publisher = Publisher(publish)

    async def look(chosen: str | None) -> None:
        async with probing(
            chosen, lambda: None if stopped.is_set() else publisher.show(searching(prober))
        ) as prober:
            await trio.to_thread.run_sync(stopped.wait, abandon_on_cancel=True)

    try:
        trio.run(look, chosen_interface(interface))
    except UserError as error:
        publish(Snapshot("searching", advice=str(error)))
