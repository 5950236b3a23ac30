"""Accepting calls from anyone, so that no stranger can keep a player out."""

import contextlib
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator

import trio

from p2p.net import sockets
from p2p.ratelimit import TokenBucket

MAX_CALLERS = 64
"""Connections that are not yet admitted."""
ACCEPTS_PER_S = 200
ACCEPTS_PER_S_IN_PLAY = 25
HANDSHAKES_PER_S = 10
HANDSHAKE_BURST = 60
MAX_ADDRESSES = 1024
ACCEPT_RETRY_S = 0.1


class Acceptor:
    def __init__(self) -> None:
        self.in_play = False
        """Whether a game is under way with nobody missing. If so, calls are accepted at a lower rate."""
        self._callers: dict[trio.CancelScope, str] = {}
        self._handshakes: dict[str, TokenBucket] = {}

    async def serve(
        self, listener: trio.SocketListener, answer: Callable[[trio.abc.Stream, str], Awaitable[None]]
    ) -> None:
        accepts = TokenBucket(ACCEPTS_PER_S, ACCEPTS_PER_S)
        async with listener, trio.open_nursery() as nursery:
            while True:
                cost = ACCEPTS_PER_S / ACCEPTS_PER_S_IN_PLAY if self.in_play else 1
                await trio.sleep(accepts.delay_s(trio.current_time(), cost))
                try:
                    if call := await sockets.accept(listener):
                        nursery.start_soon(answer, *call)
                except OSError:  # Out of file descriptors, or the caller is gone already.
                    await trio.sleep(ACCEPT_RETRY_S)

    @contextlib.contextmanager
    def waiting(self, host: str) -> Iterator[None]:
        """Hold a place for a caller. When there are too many, the most crowded address loses its oldest."""
        with trio.CancelScope() as scope:
            self._callers[scope] = host
            if len(self._callers) > MAX_CALLERS:
                [(crowded, _)] = Counter(self._callers.values()).most_common(1)
                oldest = next(other for other, address in self._callers.items() if address == crowded)
                del self._callers[oldest]
                oldest.cancel()
            try:
                yield
            finally:
                self._callers.pop(scope, None)

    def allows_handshake(self, host: str) -> bool:
        """Handshakes cost time, and each is a guess at a private table's code."""
        bucket = self._handshakes.pop(host, None) or TokenBucket(HANDSHAKES_PER_S, HANDSHAKE_BURST)
        self._handshakes[host] = bucket
        if len(self._handshakes) > MAX_ADDRESSES:
            del self._handshakes[next(iter(self._handshakes))]
        return bucket.allows(trio.current_time())
