"""A web server in a thread of its own, apart from the game's and the screen's."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress

import trio

from p2p.net import sockets
from p2p.net.addresses import Address, is_loopback
from p2p.net.interfaces import chosen_interface
from p2p.net.tasks import Signal
from p2p.net.web import LIKED_PORT, Site, host_for_browsers

MAX_WAITING_POSTS = 64
FAREWELL_S = 1


class WebServer:
    def __init__(self, interface: str | None, page: Callable[[str], bytes]) -> None:
        """Returns once it listens, or raises UserError. `page` is given the link."""
        interface = chosen_interface(interface)
        host = host_for_browsers(interface)
        self.is_local = is_loopback(host)
        """Only this computer can open the link."""
        self._posts: deque[Callable[[], bytes] | None] = deque(maxlen=MAX_WAITING_POSTS)
        self._posted = Signal()
        started: Future[tuple[str, trio.lowlevel.TrioToken]] = Future()
        self._thread = threading.Thread(
            target=trio.run, args=(self._run, interface, host, page, started), name="web", daemon=True
        )
        self._thread.start()
        self.link, self._token = started.result()

    def post(self, make_line: Callable[[], bytes]) -> None:
        """From any thread, without waiting: have a line made in the server's thread, and sent to viewers."""
        self._put(make_line)

    def close(self) -> None:
        """Give viewers a moment to take what was posted, and stop listening."""
        self._put(None)
        self._thread.join()

    def _put(self, post: Callable[[], bytes] | None) -> None:
        self._posts.append(post)
        with suppress(trio.RunFinishedError):
            self._token.run_sync_soon(self._posted.fire, idempotent=True)

    async def _run(
        self,
        interface: str | None,
        host: str,
        page: Callable[[str], bytes],
        started: "Future[tuple[str, trio.lowlevel.TrioToken]]",
    ) -> None:
        site = Site()
        try:
            listener = await sockets.listen(interface, None, LIKED_PORT)
            link = site.link(Address(host, listener.socket.getsockname()[1]))
            site.page = page(link)
        except Exception as error:
            started.set_exception(error)
            return
        started.set_result((link, trio.lowlevel.current_trio_token()))
        async with listener, trio.open_nursery() as nursery:
            nursery.start_soon(site.serve, listener)
            while make_line := await self._next_post():
                site.publish(make_line())
            with trio.move_on_after(FAREWELL_S):
                await site.finish()
            nursery.cancel_scope.cancel()

    async def _next_post(self) -> Callable[[], bytes] | None:
        await self._posted.until(lambda: self._posts)
        return self._posts.popleft()
