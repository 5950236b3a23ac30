"""A web server with one page and one feed of server-sent events, under a path that cannot be guessed.

It answers only GET and HEAD, and one request on each connection. Every queue and wait has a bound, so that
whatever a browser does costs the game little of the processor, and never makes it wait.
"""

import hmac
import secrets
from collections import deque
from contextlib import suppress
from http import HTTPStatus

import h11
import trio

from p2p.errors import UserError
from p2p.net import interfaces
from p2p.net.acceptor import Acceptor
from p2p.net.addresses import LOOPBACK, Address
from p2p.net.tasks import Signal

LIKED_PORT = 27455
SECRET_LETTERS = "0123456789abcdefghjkmnpqrstvwxyz"
"""A link may have to be typed with a television's remote, so letters that look like others are left out."""
SECRET_LENGTH = 16
MAX_REQUEST_BYTES = 8192
REQUEST_TIMEOUT_S = 5
READ_PAUSE_S = 0.1
"""The pause after each partial read, so that a request sent byte by byte cannot hog the processor."""
SEND_BYTES = 64 * 1024
SEND_TIMEOUT_S = 10
MAX_WAITING_MESSAGES = 16
"""For one viewer. Each message is complete in itself, so a viewer who is further behind skips the oldest."""
HEARTBEAT_S = 2

_HEADERS = (
    ("Cache-Control", "no-store"),
    ("Connection", "close"),
    ("Referrer-Policy", "no-referrer"),
    ("X-Content-Type-Options", "nosniff"),
)
_HEARTBEAT = b"event: beat\ndata:\n\n"
_ADVICE = {
    HTTPStatus.NOT_FOUND: "There is no page at this link. Check each letter, or scan the code again.",
    HTTPStatus.METHOD_NOT_ALLOWED: "This page can only be read.",
    HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE: f"A request may have {MAX_REQUEST_BYTES} bytes at most.",
}


def host_for_browsers(interface: str | None) -> str:
    """A link cannot name the adapter that a link-local IPv6 address needs."""
    usable = [host for host in interfaces.own_hosts(interface) if "%" not in host]
    if interface and not usable:
        raise UserError(
            f"A browser cannot open the link-local address {interface}. Choose another interface."
        )
    return usable[0] if usable else LOOPBACK


class Site:
    def __init__(self) -> None:
        self.page = b""
        self._secret = "".join(secrets.choice(SECRET_LETTERS) for _ in range(SECRET_LENGTH))
        self._latest = b""
        self._viewers: dict[trio.abc.Stream, deque[bytes]] = {}
        self._changed = Signal()
        self._closing = False
        # Callers without the link compete only with each other, and so cannot push a viewer out.
        self._callers, self._admitted = Acceptor(), Acceptor()
        self._callers.in_play = True  # A page takes two connections, so the lower rate is always enough.

    def link(self, address: Address) -> str:
        return f"http://{address}/{self._secret}"

    def publish(self, line: bytes) -> None:
        """Send a line to each viewer, and to those who come later. A repeat sends nothing."""
        if (message := b"data: %b\n\n" % line) != self._latest:
            self._latest = message
            for waiting in self._viewers.values():
                waiting.append(message)
            self._changed.fire()

    async def serve(self, listener: trio.SocketListener) -> None:
        await self._callers.serve(listener, self._answer)

    async def finish(self) -> None:
        """End each viewer's feed, once all that was published has been sent."""
        self._closing = True
        self._changed.fire()
        await self._changed.until(lambda: not self._viewers)

    async def _answer(self, stream: trio.abc.Stream, host: str) -> None:
        async with stream:
            with suppress(trio.BrokenResourceError, trio.TooSlowError):
                exchange = _Exchange(stream)
                with self._callers.waiting(host):
                    await exchange.read_request()
                    if (refusal := self._refusal(exchange)) is not None:
                        await exchange.respond(refusal, "text/plain", _ADVICE.get(refusal, "").encode())
                if exchange.awaits_response:
                    with self._admitted.waiting(host):
                        await self._show(exchange)

    def _refusal(self, exchange: "_Exchange") -> HTTPStatus | None:
        if exchange.fault:
            return exchange.fault
        secret, rest = exchange.path
        if not hmac.compare_digest(secret, self._secret.encode()) or rest not in (b"", b"events"):
            return HTTPStatus.NOT_FOUND
        return None if exchange.method in (b"GET", b"HEAD") else HTTPStatus.METHOD_NOT_ALLOWED

    async def _show(self, exchange: "_Exchange") -> None:
        if not exchange.path[1]:
            await exchange.respond(HTTPStatus.OK, "text/html", self.page)
            return
        await exchange.begin(HTTPStatus.OK, "text/event-stream")
        waiting = self._viewers[exchange.stream] = deque([self._latest], MAX_WAITING_MESSAGES)
        try:
            while exchange.method == b"GET" and (waiting or not self._closing):
                with trio.move_on_after(HEARTBEAT_S):
                    await self._changed.until(lambda: waiting or self._closing)
                await exchange.write(waiting.popleft() if waiting else _HEARTBEAT)
            await exchange.end()
        finally:
            del self._viewers[exchange.stream]
            self._changed.fire()


class _Exchange:
    """One request and its response."""

    def __init__(self, stream: trio.abc.Stream) -> None:
        self.stream = stream
        self.method = b""
        self.path = b"", b""
        """The first segment of the request's path, and the rest."""
        self.fault: HTTPStatus | None = None
        self._http = h11.Connection(h11.SERVER)

    @property
    def awaits_response(self) -> bool:
        return self._http.our_state is h11.SEND_RESPONSE

    async def read_request(self) -> None:
        """A body is never read."""
        received = 0
        try:
            with trio.fail_after(REQUEST_TIMEOUT_S):
                while (request := self._http.next_event()) is h11.NEED_DATA and received < MAX_REQUEST_BYTES:
                    await trio.sleep(READ_PAUSE_S if received else 0)
                    if not (data := await self.stream.receive_some(MAX_REQUEST_BYTES - received)):
                        raise trio.BrokenResourceError
                    received += len(data)
                    self._http.receive_data(bytes(data))
        except h11.RemoteProtocolError:
            self.fault = HTTPStatus.BAD_REQUEST
            return
        if isinstance(request, h11.Request):
            # People type a link in any case, and apps add a query to one that is passed on.
            first, _, rest = request.target.partition(b"?")[0].lower().strip(b"/").partition(b"/")
            self.method, self.path = request.method, (first, rest)
        else:
            self.fault = HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE

    async def respond(self, status: HTTPStatus, kind: str, body: bytes) -> None:
        await self.begin(status, kind, ("Content-Length", str(len(body))), ("Allow", "GET, HEAD"))
        if self.method != b"HEAD":
            for start in range(0, len(body), SEND_BYTES):
                await self.write(body[start : start + SEND_BYTES])
        await self.end()

    async def begin(self, status: HTTPStatus, kind: str, *more: tuple[str, str]) -> None:
        headers = [("Content-Type", f"{kind}; charset=utf-8"), *more, *_HEADERS]
        await self._send(h11.Response(status_code=status, reason=status.phrase, headers=headers))

    async def write(self, data: bytes) -> None:
        await self._send(h11.Data(data))

    async def end(self) -> None:
        await self._send(h11.EndOfMessage())

    async def _send(self, event: h11.Event) -> None:
        with trio.fail_after(SEND_TIMEOUT_S):
            await self.stream.send_all(self._http.send(event) or b"")
