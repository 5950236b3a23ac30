"""The web server's answers and limits, on streams in memory and a clock that jumps."""

import contextlib

import pytest
import trio
import trio.testing

from p2p.net import web
from p2p.net.acceptor import MAX_CALLERS
from p2p.net.addresses import Address

PAGE = b"<p>" * 50_000


class Server:
    def __init__(self, nursery):
        self.nursery, self.site = nursery, web.Site()
        self.site.page = PAGE
        self.path = "/" + self.site.link(Address("127.0.0.1", 1)).rpartition("/")[2]

    def call(self, host="10.0.0.2", pair=trio.testing.memory_stream_pair):
        near, far = pair()
        self.nursery.start_soon(self.site._answer, far, host)
        return near

    async def request(self, path, method="GET", more="", **how):
        stream = self.call(**how)
        await stream.send_all(f"{method} {path} HTTP/1.1\r\nHost: x\r\n{more}\r\n".encode())
        return stream

    async def viewer(self, **how):
        stream = await self.request(f"{self.path}/events", **how)
        await trio.testing.wait_all_tasks_blocked()
        return stream


@pytest.fixture
async def server(nursery):
    return Server(nursery)


async def rest_of(stream):
    return b"".join([bytes(chunk) async for chunk in stream])


async def has_ended(stream):
    with trio.move_on_after(0.01), contextlib.suppress(trio.BrokenResourceError):
        await rest_of(stream)
        return True
    return False


async def test_the_link_is_needed_and_may_be_typed_loosely(server, autojump_clock):
    assert server.path != Server(None).path
    assert len(web.SECRET_LETTERS) ** web.SECRET_LENGTH == 2**80
    for path in (server.path, server.path.upper(), f"{server.path}/", f"{server.path}?from=chat"):
        assert (await rest_of(await server.request(path))).endswith(b"\r\n\r\n" + PAGE)
    for path in ("/", "/events", server.path[:-1], f"{server.path}x/events", f"{server.path}/../identity"):
        answer = await rest_of(await server.request(path))
        assert answer.startswith(b"HTTP/1.1 404")
        assert server.path.encode() not in answer


@pytest.mark.parametrize(
    ("method", "more", "status"),
    [
        ("POST", "Content-Length: 999999999\r\n", 405),
        ("PUT", "", 405),
        ("HEAD", "", 200),
        ("GET", "no colon\r\n", 400),
        ("GET", f"Cookie: {'x' * web.MAX_REQUEST_BYTES}\r\n", 431),
    ],
    ids=lambda value: str(value)[:12],
)
async def test_only_small_reads_are_answered(server, method, more, status):
    answer = await rest_of(await server.request(server.path, method, more))
    assert answer.startswith(b"HTTP/1.1 %d" % status)
    assert b"<p>" not in answer


async def test_a_request_that_never_ends_is_dropped(server, autojump_clock):
    stream, start = server.call(), trio.current_time()
    await stream.send_all(b"GET /")
    assert await rest_of(stream) == b""
    assert trio.current_time() - start == pytest.approx(web.REQUEST_TIMEOUT_S)


async def test_a_viewer_starts_from_the_latest_line_and_gets_no_repeat(server, autojump_clock):
    server.site.publish(b"old")
    server.site.publish(b"now")
    stream = await server.viewer()
    for line in (b"now", b"next", b"next"):
        server.site.publish(line)
    await trio.sleep(web.HEARTBEAT_S + 1)
    await server.site.finish()
    feed = await rest_of(stream)
    assert [feed.count(word) for word in (b"old", b"now", b"next")] == [0, 1, 1]
    assert b"event: beat" in feed


async def test_a_viewer_who_does_not_read_holds_nobody_up_and_is_dropped(server, autojump_clock):
    stuck = await server.viewer(pair=trio.testing.lockstep_stream_pair)
    assert (await stuck.receive_some()).startswith(b"HTTP/1.1 200")
    reader, start = await server.viewer(), trio.current_time()
    for number in range(100):
        server.site.publish(b"line %d" % number)
        await trio.testing.wait_all_tasks_blocked()
        assert b"line %d" % number in await reader.receive_some()
    assert trio.current_time() == start
    await server.site.finish()
    assert trio.current_time() - start == pytest.approx(web.SEND_TIMEOUT_S)


async def test_a_crowd_from_one_address_pushes_out_only_its_own(server, autojump_clock):
    viewer = await server.viewer(host="10.0.0.3")
    idle = [server.call() for _ in range(MAX_CALLERS + 5)]
    await trio.testing.wait_all_tasks_blocked()
    assert sum([await has_ended(stream) for stream in idle]) == 5
    crowd = [await server.viewer() for _ in range(MAX_CALLERS + 5)]
    assert sum([await has_ended(stream) for stream in crowd]) == 6
    assert not await has_ended(viewer)
