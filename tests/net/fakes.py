"""A network in memory, for meshes under a mock clock."""

import os
from dataclasses import replace
from types import SimpleNamespace

import trio
import trio.testing

from p2p.errors import ProtocolError
from p2p.log.signing import Signer
from p2p.net.addresses import Address
from p2p.net.banner import Banner
from p2p.net.channel import Channel
from p2p.net.mesh import Mesh

BANNER = Banner(b"t" * 16, bytes(8), "Friday", "pokeruno", False, False, True, 1, 4)


class Network:
    def __init__(self, nursery):
        self.nursery = nursery
        self.listeners = {}
        self.calls = []
        self.cables = []
        self.delays = iter(())
        """How long each write takes, for as long as the iterator lasts."""

    def connect(self, address, host):
        self.calls.append((trio.current_time(), address))
        if address not in self.listeners:
            raise ConnectionRefusedError
        near, far = trio.testing.memory_stream_pair()
        for end in (near, far):
            self._delay(end.send_stream)
        self.cables.append((near, far))
        self.nursery.start_soon(self.listeners[address].mesh.answer, far, host)
        return near

    def swallow(self):
        """Every connection so far goes dead, and neither end is told."""
        for cable in self.cables:
            for end in cable:
                end.send_stream.send_all_hook = end.send_stream.close_hook = None

    def _delay(self, stream):
        deliver = stream.send_all_hook

        async def slowly():
            await trio.sleep(next(self.delays, 0))
            await deliver()

        stream.send_all_hook = slowly


class Peer:
    """A mesh, and an owner that writes down what it is told."""

    def __init__(self, network, host, *, signer=None, psk=None, listens=True, table_id=BANNER.table_id):
        self.signer = signer or Signer(os.urandom(32))
        self.key, self.address = self.signer.key, Address(host, 1)
        self.players, self.heard, self.notices = set(), [], []
        self.connections_made = 0
        self._banner = replace(BANNER, private=psk is not None, table_id=table_id)

        async def dial(address):
            channel = Channel(network.connect(address, host), dialled=True)
            return channel, await channel.read_banner()

        async def key_of(table_id):
            return psk

        keys = SimpleNamespace(of=key_of)
        self.mesh = Mesh(network.nursery, self, self.signer, table_id, keys, dial)
        if listens:
            network.listeners[self.address] = self

    def banner(self, station):
        return replace(self._banner, station=station)

    def is_player(self, key):
        return key in self.players

    def is_spectator(self, key):
        return False

    def claim(self):
        return self.mesh.table_id

    def meet(self, key, claim):
        self.heard.append(("met", key, claim))

    def connected(self, connection):
        self.connections_made += 1

    def disconnected(self, connection):
        pass

    async def receive(self, connection, message):
        if message == ("nonsense",):
            raise ProtocolError("it is nonsense")
        self.heard.append(message)

    def notice(self, text):
        self.notices.append(text)

    async def reaches(self, other):
        message = ("hello", os.urandom(4))
        if connection := self.mesh.connections.get(other.key):
            connection.send(message)
        await trio.sleep(1)
        return message in other.heard


def seated(*peers):
    for peer in peers:
        peer.players.update(other.key for other in peers)
    return peers
