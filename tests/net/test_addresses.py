import errno
import socket

import pytest
import trio

from p2p.errors import UserError
from p2p.net import advice, sockets
from p2p.net.acceptor import Acceptor
from p2p.net.addresses import DEFAULT_PORT, Address, literal_address, parse_address


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("192.168.1.20:4000", ("192.168.1.20", 4000)),
        (" 192.168.1.20 : 4000\r\n", ("192.168.1.20", 4000)),
        ("192. 168. 001. 020 4000", ("192.168.1.20", 4000)),
        ("192.168.1.20 port 4000", ("192.168.1.20", 4000)),
        ("tcp://192.168.1.20:4000/", ("192.168.1.20", 4000)),
        ("192.168.1.20:4000.", ("192.168.1.20", 4000)),
        ("192.168.1.20,", ("192.168.1.20", DEFAULT_PORT)),
        ("192.168.1.20", ("192.168.1.20", DEFAULT_PORT)),
        ("LocalHost", ("127.0.0.1", DEFAULT_PORT)),
        ("anns-laptop.local", ("anns-laptop.local", DEFAULT_PORT)),
        ("anns-laptop:4000", ("anns-laptop", 4000)),
        ("192\u3002168\u30021\u300220\uff1a\uff14000", ("192.168.1.20", 4000)),
        ("\u0661\u0660.0.0.\u0662", ("10.0.0.2", DEFAULT_PORT)),
        ("[FE80::0001]:4000", ("fe80::1", 4000)),
        ('"[fe80::1]:4000".', ("fe80::1", 4000)),
        ("tcp://[fd00::2]/", ("fd00::2", DEFAULT_PORT)),
        ("[fe80::1%Ethernet 2] port 4000", ("fe80::1%Ethernet 2", 4000)),
        ("fe80::1%eth0", ("fe80::1%eth0", DEFAULT_PORT)),
        ("fe80::1 4000", ("fe80::1", 4000)),
        ("fe80::1:4000", ("fe80::1:4000", DEFAULT_PORT)),
        ("fe80::1:40000", ("fe80::1", 40000)),
        ("::ffff:10.0.0.2", ("10.0.0.2", DEFAULT_PORT)),
        ("[Friday]", None),
        ("Ann's table", None),
        ("Room 101", None),
        ("friday", None),
        ("", None),
    ],
)
def test_addresses_are_read_as_people_type_them(typed, expected):
    assert parse_address(typed) == expected


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("192.168.1:4000", "four numbers"),
        ("192.168.1.300", "four numbers"),
        ("192.168.1.2:70000", "not a port"),
        ("192.168.1.2:4OOO", "only a port"),
        ("192.168.1.2;4000", "only a port"),
        ("192.168.1.2:", "only a port"),
        ("[fe80::1::2]:4000", "not an IPv6 address"),
        ("fe80:1:2", "not an IPv6 address"),
        ("[fe80::1]:port", "only a port"),
    ],
)
def test_a_mistyped_address_is_explained(typed, cause):
    with pytest.raises(UserError, match=cause):
        parse_address(typed)


@pytest.mark.parametrize(
    "text",
    [
        *("example.org:80", "10.0.0.1", "10.0.0.1:0", "0.0.0.0:1", "224.0.0.251:5353", "255.255.255.255:1"),
        *("[::]:1", "[ff02::fb]:5353", "[fe80::1%2]:1", "fe80::1:1", "[::ffff:e000:fb]:1", "[10.0.0.1]:1"),
    ],
)
def test_a_peer_can_name_only_one_machine_by_number(text):
    assert literal_address(text) is None


@pytest.mark.parametrize("host", ["10.0.0.1", "fe80::1", "::1", "2001:db8:ffff:ffff:ffff:ffff:ffff:ffff"])
def test_an_address_comes_back_as_it_was_sent_and_fits_a_note_of_release_1(host):
    sent = str(Address(host, 65535))
    assert literal_address(sent) == (host, 65535) and len(sent) <= 64


@pytest.mark.parametrize("host", ["10.77.0.2", "laptop.local", "fe80::1", "fd00::2", "::ffff:10.77.0.2"])
async def test_on_loopback_no_socket_is_opened_for_anywhere_else(host, monkeypatch):
    monkeypatch.setattr("trio.socket.socket", lambda *_: pytest.fail("a socket was opened"))
    with pytest.raises(UserError, match="nothing leaves this machine"):
        await sockets.dial(Address(host, 1), "127.0.0.1")


def test_on_loopback_a_query_from_the_network_gets_no_answer(monkeypatch):
    from p2p.net import mdns

    sent = []
    monkeypatch.setattr(mdns.Zeroconf, "async_send", lambda _, out, address: sent.append(address))
    responder = object.__new__(mdns._LoopbackZeroconf)
    for address in ("10.77.0.2", "127.0.0.1", None):
        responder.async_send(None, address)
    assert sent == ["127.0.0.1", None]


@pytest.mark.parametrize(
    ("system", "release", "cure"),
    [("darwin", "24.1", "Local Network"), ("linux", "5.15-microsoft-standard-WSL2", "mirrored")],
)
def test_no_route_to_host_names_its_likely_cause(system, release, cure, monkeypatch):
    monkeypatch.setattr(advice, "interfaces", list)
    monkeypatch.setattr("sys.platform", system)
    monkeypatch.setattr("platform.release", lambda: release)
    assert cure in advice.unreachable(Address("10.0.0.2", 1), OSError(errno.EHOSTUNREACH, "No route to host"))


async def test_a_taken_port_is_an_error_only_if_the_user_asked_for_it():
    with socket.create_server(("127.0.0.1", 0)) as other:
        taken = other.getsockname()[1]
        with pytest.raises(UserError, match=f"Port {taken} is taken"):
            await sockets.listen("127.0.0.1", taken)
        async with await sockets.listen("127.0.0.1", None, liked=taken) as listener:
            assert listener.socket.getsockname()[1] != taken


async def test_moves_are_not_held_back_by_nagle(nursery):
    from p2p.net.channel import Channel
    from tests.net.fakes import BANNER

    async with await sockets.listen("127.0.0.1", 0) as listener:

        async def answer():
            await Channel(await listener.accept(), dialled=False).show_banner(BANNER)

        nursery.start_soon(answer)
        channel, _ = await sockets.dial(Address(*listener.socket.getsockname()), "127.0.0.1")
        assert channel.stream.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
        nursery.cancel_scope.cancel()
        await channel.stream.aclose()


async def test_a_caller_with_no_address_is_passed_over(nursery, monkeypatch):
    """macOS accepts a call that was hung up already, and gives no address for it."""
    listener, answered = await sockets.listen("127.0.0.1", 0), trio.Event()
    real, callers = listener.socket.accept, iter([None, "", ("::ffff:10.0.0.2", 1, 0, 0)])

    async def accept(_):
        return (await real())[0], next(callers)

    async def answer(stream, host):
        await stream.aclose()
        assert host == "10.0.0.2"
        answered.set()

    monkeypatch.setattr(type(listener.socket), "accept", accept)
    nursery.start_soon(Acceptor().serve, listener, answer)
    for _ in range(3):
        await (await sockets.connect(Address(*listener.socket.getsockname()), "127.0.0.1")).aclose()
    with trio.fail_after(60):
        await answered.wait()
