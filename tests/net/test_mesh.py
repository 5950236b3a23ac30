import itertools
import random
from unittest import mock

import pytest
import trio

from p2p.net import acceptor, connection, mesh
from p2p.net.addresses import Address
from p2p.net.channel import MAX_FRAME_BYTES, SILENCE_TIMEOUT_S
from tests.net.fakes import Network, Peer, seated


@pytest.fixture
def network(nursery):
    return Network(nursery)


async def linked_pair(network):
    ann, bob = seated(Peer(network, "ann"), Peer(network, "bob"))
    bob.mesh.dial([ann.address])
    await trio.sleep(1)
    return ann, bob


@pytest.mark.parametrize("seed", range(25))
async def test_dials_that_cross_leave_one_link_that_lasts(network, autojump_clock, seed):
    rng = random.Random(seed)
    network.delays = (rng.choice([0, 0, rng.random() / 5]) for _ in range(200))
    ann, bob = seated(Peer(network, "ann"), Peer(network, "bob"))
    network.listeners[Address("ann-vpn", 1)] = ann
    ann.mesh.dial([bob.address])
    bob.mesh.dial([ann.address, Address("ann-vpn", 1)])
    await trio.sleep(5)
    made = ann.connections_made
    await trio.sleep(30)
    assert await ann.reaches(bob) and await bob.reaches(ann)
    assert (ann.connections_made, len(network.calls)) == (made, 3)


async def test_a_player_who_accepts_no_calls_is_linked_all_the_same(network, autojump_clock):
    ann, bob = seated(Peer(network, "ann"), Peer(network, "bob", listens=False))
    ann.mesh.dial([bob.address])
    bob.mesh.dial([Address("nowhere", 1), ann.address])
    await trio.sleep(0.01)
    assert await ann.reaches(bob)


async def test_a_dead_link_times_out_and_is_made_again(network, autojump_clock):
    ann, bob = await linked_pair(network)
    network.swallow()
    assert not await bob.reaches(ann)
    await trio.sleep(SILENCE_TIMEOUT_S + 1)
    assert await bob.reaches(ann)


async def test_a_restarted_peer_replaces_its_stale_link_at_once(network, autojump_clock):
    ann, bob = await linked_pair(network)
    bob.mesh.dial([])
    network.swallow()
    again = Peer(network, "elsewhere", signer=bob.signer)
    again.mesh.dial([ann.address])
    await trio.sleep(0.01)
    assert await ann.reaches(again)


async def test_redialling_backs_off_and_never_stops(network, autojump_clock):
    bob = Peer(network, "bob")
    bob.mesh.dial([Address("ann", 1)])
    await trio.sleep(600)
    gaps = [later - earlier for (earlier, _), (later, _) in itertools.pairwise(network.calls)]
    assert (gaps[0], gaps[-1]) == pytest.approx((mesh.FIRST_RETRY_S, mesh.LAST_RETRY_S))
    ann = Peer(network, "ann")
    await trio.sleep(mesh.LAST_RETRY_S + 0.1)
    assert await bob.reaches(ann)


@pytest.mark.parametrize(
    "theirs", [{"table_id": b"x" * 16, "psk": b"a" * 32}, {"psk": b"b" * 32}, {"psk": None}]
)
async def test_no_link_is_made_to_another_table_or_without_the_code(network, autojump_clock, theirs):
    ann, bob = Peer(network, "ann", psk=b"a" * 32), Peer(network, "bob", **theirs)
    ann.mesh.dial([bob.address])
    bob.mesh.dial([ann.address])
    await trio.sleep(5)
    assert (ann.connections_made, bob.connections_made) == (0, 0)


@pytest.mark.parametrize(
    "bad", [("nonsense",), "no list", ("huge", bytes(MAX_FRAME_BYTES)), ("float", 0.5)], ids=lambda it: it[0]
)
async def test_a_bad_frame_closes_that_connection_only(network, autojump_clock, bad):
    ann, bob = await linked_pair(network)
    eve = Peer(network, "eve")
    eve.mesh.dial([ann.address])
    await trio.sleep(1)
    eve.mesh.dial([])
    eve.mesh.connections[ann.key].send(bad)
    await trio.sleep(1)
    assert ann.mesh.connections.keys() == {bob.key}
    assert await bob.reaches(ann) and bob.connections_made == 1


async def test_idle_callers_cannot_crowd_out_a_player_and_are_timed_out(network, autojump_clock):
    ann, bob = seated(Peer(network, "ann"), Peer(network, "bob"))
    slow = network.connect(ann.address, "slow")
    await trio.sleep(0.1)
    idlers = [network.connect(ann.address, "eve") for _ in range(3 * acceptor.MAX_CALLERS)]
    bob.mesh.dial([ann.address])
    await trio.sleep(0.1)
    assert await bob.reaches(ann)
    assert sum([await is_open(idler) for idler in idlers]) < acceptor.MAX_CALLERS
    assert await is_open(slow)
    for byte in b"dealerless":
        await trio.sleep(mesh.HANDSHAKE_TIMEOUT_S / 10)
        if await is_open(slow):
            await slow.send_all(bytes([byte]))
    assert not any([await is_open(caller) for caller in (slow, *idlers)])


async def is_open(stream):
    with trio.move_on_after(0.001):
        while await stream.receive_some():
            pass
        return False
    return True


async def test_spectators_are_limited_but_a_player_still_gets_in(network, autojump_clock):
    ann, bob = seated(Peer(network, "ann"), Peer(network, "bob"))
    crowd = [Peer(network, f"host{n % 3}", listens=False) for n in range(mesh.MAX_GUESTS + 3)]
    for guest in crowd:
        guest.mesh.dial([ann.address])
    await trio.sleep(1)
    bob.mesh.dial([ann.address])
    await trio.sleep(0.1)
    assert await bob.reaches(ann)
    assert len(ann.mesh.connections) == mesh.MAX_GUESTS + 1
    assert all("too many" in str(guest.mesh.failure[1]) for guest in crowd if not guest.mesh.connections)


async def test_one_address_cannot_take_every_spectators_place(network, autojump_clock):
    ann = Peer(network, "ann")
    for _ in range(mesh.MAX_GUESTS):
        Peer(network, "eve", listens=False).mesh.dial([ann.address])
    await trio.sleep(1)
    assert len(ann.mesh.connections) == mesh.MAX_GUESTS_PER_ADDRESS


async def test_guesses_at_the_code_are_rationed_by_address(network, autojump_clock):
    gate = acceptor.Acceptor()
    assert sum(gate.allows_handshake("eve") for _ in range(1000)) == acceptor.HANDSHAKE_BURST
    assert gate.allows_handshake("bob")


@pytest.mark.parametrize(
    ("in_play", "rate"), [(False, acceptor.ACCEPTS_PER_S), (True, acceptor.ACCEPTS_PER_S_IN_PLAY)]
)
async def test_a_flood_of_calls_is_accepted_slowly_and_errors_do_not_shut_the_door(
    autojump_clock, in_play, rate
):
    gate, accepts = acceptor.Acceptor(), itertools.count()

    async def accept():
        if next(accepts) == 3:
            raise OSError("too many open files")
        return None, ("10.0.0.66", 1)

    async def answer(stream, host):
        pass

    listener = mock.MagicMock(**{"socket.accept": accept, "__aexit__.return_value": False})
    gate.in_play = in_play
    with mock.patch("trio.SocketStream"), trio.move_on_after(5):
        await gate.serve(listener, answer)
    assert next(accepts) == pytest.approx(6 * rate, rel=0.05)


async def test_a_flood_is_read_slowly_while_a_player_is_heard_at_once(network, autojump_clock):
    ann, bob = await linked_pair(network)
    flooders = [Peer(network, "eve", listens=False) for _ in range(4)]
    for eve in flooders:
        eve.mesh.dial([ann.address])
    await trio.sleep(0.1)
    for eve, _ in itertools.product(flooders, range(2000)):
        eve.mesh.connections[ann.key].send(("flood",))
    await trio.sleep(1)
    assert await bob.reaches(ann)
    assert len(ann.heard) < 7 * mesh.ALL_GUESTS_MESSAGES_PER_S


async def test_a_peer_that_reads_nothing_loses_its_link(network, autojump_clock):
    ann, bob = await linked_pair(network)
    network.delays = itertools.repeat(5)
    for _ in range(connection.MAX_QUEUED_BYTES // 2**19):
        ann.mesh.connections[bob.key].send(("big", bytes(2**19)))
    await trio.sleep(0.01)
    assert not ann.mesh.connections


async def test_what_was_sent_before_leaving_arrives(network, autojump_clock):
    ann, bob = await linked_pair(network)
    bob.mesh.connections[ann.key].send(("last words",))
    await bob.mesh.leave()
    assert ann.heard == [("last words",)]
    assert not bob.mesh.connections


async def test_the_opener_hears_once_of_callers_with_another_version(network, autojump_clock):
    ann = Peer(network, "ann")
    for _ in range(3):
        await network.connect(ann.address, "bob").send_all(b"dealerless 9 9\n")
    await trio.sleep(1)
    [notice] = ann.notices
    assert "bob" in notice and "You need to update" in notice
