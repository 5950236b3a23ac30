"""The channel against an independent Noise implementation, speaking the bytes of docs/wire.md."""

import hashlib
import os

import msgpack
import pytest
import trio
import trio.testing
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from noise.connection import Keypair, NoiseConnection

from p2p import wire
from p2p.log.signing import Signer
from p2p.net.channel import MAX_FRAME_BYTES, Channel, stretch
from tests.net.fakes import BANNER

LINE = b"dealerless 1 1\n"
LONG = os.urandom(200_000)


def packet(data):
    return len(data).to_bytes(2, "big") + data


class Foreigner:
    def __init__(self, stream, psk):
        self.stream, self.psk = stream, psk
        self.private = Ed25519PrivateKey.generate()
        self.key = self.private.public_key().public_bytes_raw()
        self.pieces = 0

    async def read(self, size):
        data = b""
        while len(data) < size:
            data += (more := await self.stream.receive_some(size - len(data)))
            assert more
        return data

    async def read_packet(self):
        return await self.read(int.from_bytes(await self.read(2), "big"))

    def start(self, sign, initiator):
        name = b"Noise_XX%s_25519_ChaChaPoly_SHA256" % (b"psk3" if self.psk else b"")
        self.noise = NoiseConnection.from_name(name)
        (self.noise.set_as_initiator if initiator else self.noise.set_as_responder)()
        self.noise.set_keypair_from_private_bytes(Keypair.STATIC, os.urandom(32))
        self.noise.set_prologue(LINE + packet(sign) + LINE)
        if self.psk:
            self.noise.set_psks(self.psk)
        self.noise.start_handshake()

    async def greet(self, dialler):
        sign = BANNER.encode()
        if dialler:
            assert await self.read(len(LINE)) == LINE
            sign = await self.read_packet()
        await self.stream.send_all(LINE if dialler else LINE + packet(sign))
        if not dialler:
            assert await self.read(len(LINE)) == LINE
        self.start(sign, dialler)
        for ours in (dialler, not dialler, dialler):
            if ours:
                await self.stream.send_all(packet(bytes(self.noise.write_message())))
            else:
                self.noise.read_message(await self.read_packet())

    def signed(self, role):
        return msgpack.packb(["dealerless/1/channel", role, self.noise.get_handshake_hash()])

    async def send(self, value):
        body = msgpack.packb(value)
        data = len(body).to_bytes(4, "big") + body
        for start in range(0, len(data), 65519):
            await self.stream.send_all(packet(self.noise.encrypt(data[start : start + 65519])))

    async def receive(self):
        data = b""
        while len(data) < 4 + int.from_bytes(data[:4], "big"):
            data += self.noise.decrypt(await self.read_packet())
            self.pieces += 1
        return msgpack.unpackb(data[4:])


@pytest.mark.parametrize("psk", [None, bytes(range(32))], ids=["open", "private"])
@pytest.mark.parametrize("we_dial", [True, False], ids=["dialler", "listener"])
async def test_a_foreign_peer_and_ours_understand_each_other(we_dial, psk):
    here, there = trio.testing.memory_stream_pair()
    channel, foreigner, signer = Channel(here, dialled=we_dial), Foreigner(there, psk), Signer(bytes(32))
    our_role, their_role = ("dialler", "listener") if we_dial else ("listener", "dialler")

    async def theirs():
        await foreigner.greet(dialler=not we_dial)
        await foreigner.send([foreigner.key, foreigner.private.sign(foreigner.signed(their_role)), b"s" * 8])
        key, signature, _ = await foreigner.receive()
        assert key == signer.key
        Ed25519PublicKey.from_public_bytes(key).verify(signature, foreigner.signed(our_role))
        await foreigner.send((await foreigner.receive())[::-1])

    async with trio.open_nursery() as nursery:
        nursery.start_soon(theirs)
        await (channel.read_banner() if we_dial else channel.show_banner(BANNER))
        await channel.encrypt(psk)
        assert await channel.check_proof() == (foreigner.key, b"s" * 8)
        await channel.prove(signer, bytes(8))
        channel.max_frame_bytes = MAX_FRAME_BYTES
        await channel.send(wire.pack(("long", LONG)))
        assert await channel.receive() == (LONG, "long")
    assert foreigner.pieces == 1 + 4


def test_a_code_is_stretched_as_documented_however_it_is_typed():
    salt = b"dealerless/1/code" + BANNER.table_id
    expected = hashlib.scrypt(b"applebanjo7", salt=salt, n=2**15, r=8, p=1, maxmem=2**26, dklen=32)
    assert stretch(" Apple,  BANJO-7\r\n", BANNER.table_id) == expected
    assert stretch("apple banjo 7", bytes(16)) != expected
