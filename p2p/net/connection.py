"""An authenticated connection at work: a bounded send queue, pings, and a reader that cannot be flooded."""

import contextlib
import logging
from collections.abc import Awaitable, Callable
from typing import Any

import trio

from p2p import wire
from p2p.net.channel import CONNECTION_ERRORS, MAX_FRAME_BYTES, Channel
from p2p.net.tasks import Signal
from p2p.ratelimit import TokenBucket

PING_AFTER_S = 3
MAX_QUEUED_BYTES = 8 * 2**20
PLAYER_MESSAGES_PER_S = 500
GUEST_MESSAGES_PER_S = 100
BYTES_PER_MESSAGE = 4096
"""A longer message counts as several."""
BURST_S = 4

_log = logging.getLogger(__name__)
_PING = wire.pack(("ping",))


class Connection:
    def __init__(self, channel: Channel, key: bytes, station: bytes, rank: int, caller: str | None) -> None:
        self.key, self.station, self.rank = key, station, rank
        self.caller = caller
        """The address that it came from, unless we dialled."""
        self._channel = channel
        self._queue: list[bytes] = []
        self._queued_bytes = 0
        self._finishing = False
        self._queued = Signal()
        self._scope = trio.CancelScope()

    def send(self, message: tuple[object, ...]) -> None:
        """A peer that leaves too much unread is cut off, and catches up when it connects again."""
        if self._scope.cancel_called:
            return
        self._queue.append(wire.pack(message))
        self._queued_bytes += len(self._queue[-1])
        if self._queued_bytes > MAX_QUEUED_BYTES:
            self.close()
        self._queued.fire()

    def close(self) -> None:
        self._scope.cancel()

    def finish(self) -> None:
        """Send what is queued, and let the peer close: closing first could lose what it has not read."""
        self._finishing = True
        self._queued.fire()

    async def run(
        self,
        receive: Callable[["Connection", tuple[Any, ...]], Awaitable[None]],
        is_player: Callable[[bytes], bool],
        all_guests: TokenBucket,
    ) -> None:
        """Until it closes. A peer that sends too fast is read more slowly, which holds it back."""
        self._channel.max_frame_bytes = MAX_FRAME_BYTES
        rates = {True: PLAYER_MESSAGES_PER_S, False: GUEST_MESSAGES_PER_S}
        buckets = {player: TokenBucket(rate, BURST_S * rate) for player, rate in rates.items()}
        with self._scope:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._write)
                try:
                    while True:
                        before = self._channel.received_bytes
                        message = wire.array(await self._channel.receive(), "a message")
                        if message != ("ping",):
                            await receive(self, message)
                        cost = 1 + (self._channel.received_bytes - before) / BYTES_PER_MESSAGE
                        player, now_s = is_player(self.key), trio.current_time()
                        shared_s = 0 if player else all_guests.delay_s(now_s)
                        if delay_s := max(shared_s, buckets[player].delay_s(now_s, cost)):
                            await trio.sleep(delay_s)
                except CONNECTION_ERRORS as error:
                    _log.debug("Closing the connection to %s: %r", self.key[:4].hex(), error)
                self.close()

    async def _write(self) -> None:
        # After a failure here the reader goes on, to take what the peer sent before it went.
        with contextlib.suppress(*CONNECTION_ERRORS):
            while self._queue or not self._finishing:
                with trio.move_on_after(PING_AFTER_S):
                    await self._queued.until(lambda: self._queue or self._finishing)
                frames, self._queue = self._queue, []
                await self._channel.send(*frames or [_PING])
                self._queued_bytes -= sum(map(len, frames))
            if isinstance(self._channel.stream, trio.abc.HalfCloseableStream):
                await self._channel.stream.send_eof()
