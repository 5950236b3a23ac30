import os
from dataclasses import replace

import pytest
import trio
import trio.testing

from p2p import wire
from p2p.errors import ProtocolError
from p2p.log.signing import Signer
from p2p.net.channel import MAX_EARLY_BYTES, Banner, Channel, WrongCode, WrongVersion
from p2p.net.noise import Handshake
from tests.net.fakes import BANNER

SIGNER = Signer(bytes(32))


async def shake(listener_psk=None, dialler_psk=None, meddle=None):
    """Both channels, once encrypted, and the error that each met instead."""
    near, far = trio.testing.memory_stream_pair()
    dialler, listener, errors = Channel(near, dialled=True), Channel(far, dialled=False), {}
    if meddle:
        send = far.send_stream.send_all
        far.send_stream.send_all = lambda data: send(meddle(data))

    async def side(channel, greeting, psk):
        try:
            await greeting()
            await channel.encrypt(psk)
            if channel is listener:
                await channel.prove(SIGNER, bytes(8))
            else:
                await channel.check_proof()
        except Exception as error:
            errors[channel] = error
            await channel.stream.aclose()

    async with trio.open_nursery() as nursery:
        nursery.start_soon(side, dialler, dialler.read_banner, dialler_psk)
        nursery.start_soon(side, listener, lambda: listener.show_banner(BANNER), listener_psk)
    return dialler, listener, errors


async def test_a_wrong_code_is_named_as_such():
    dialler, listener, errors = await shake(b"a" * 32, b"b" * 32)
    assert isinstance(errors[dialler], WrongCode)
    assert isinstance(errors[listener], ProtocolError)


async def test_leaving_the_code_out_does_not_get_round_it():
    dialler, listener, errors = await shake(listener_psk=b"a" * 32)
    assert errors.keys() == {dialler, listener}


async def test_a_sign_that_was_changed_on_the_way_fails_the_handshake():
    dialler, _, errors = await shake(meddle=lambda data: data.replace(b"Friday", b"Monday"))
    assert "does not decrypt" in str(errors[dialler])


@pytest.mark.parametrize(
    ("line", "who"),
    [(b"dealerless 2 3\n", "You need to update"), (b"dealerless 0 0\n", "They need to update")],
)
@pytest.mark.parametrize("dialled", [True, False])
async def test_a_version_mismatch_says_who_must_update(line, who, dialled):
    near, far = trio.testing.memory_stream_pair()
    channel = Channel(near, dialled=dialled)
    await far.send_all(line)
    with pytest.raises(WrongVersion, match=who):
        await (channel.read_banner() if dialled else channel.show_banner(BANNER))
    assert (await far.receive_some()).startswith(b"dealerless 1 1\n")


async def test_a_newer_peer_that_still_speaks_our_protocol_is_accepted():
    near, far = trio.testing.memory_stream_pair()
    await far.send_all(b"dealerless 1 7\n" + len(BANNER.encode()).to_bytes(2, "big") + BANNER.encode())
    assert await Channel(near, dialled=True).read_banner() == BANNER


@pytest.mark.parametrize("banner", [b"SSH-2.0-OpenSSH\r\n", b"x" * 1000, b"dealerless 1 1\n\xff\xff"])
async def test_a_dialler_sends_nothing_to_what_is_not_a_table(banner):
    near, far = trio.testing.memory_stream_pair()
    await far.send_all(banner)
    with pytest.raises(ProtocolError):
        await Channel(near, dialled=True).read_banner()
    await near.aclose()
    assert await far.receive_some() == b""


async def test_a_proof_of_identity_fits_only_its_own_connection_and_role():
    dialler, listener, _ = await shake()
    other, *_ = await shake()
    for role, connection in (("listener", listener), ("dialler", other)):
        signature = SIGNER.sign("channel", role, connection._hash)
        await dialler.send(wire.pack((SIGNER.key, signature, bytes(8))))
        with pytest.raises(ProtocolError, match="signature"):
            await listener.check_proof()


async def test_the_key_that_fits_every_signature_is_refused():
    dialler, listener, _ = await shake()
    neutral = b"\x01" + bytes(31)
    await dialler.send(wire.pack((neutral, neutral + bytes(32), bytes(8))))
    with pytest.raises(ProtocolError, match="weak"):
        await listener.check_proof()


async def test_frames_are_tiny_before_admission():
    dialler, listener, _ = await shake()
    await dialler.send(wire.pack(os.urandom(MAX_EARLY_BYTES)))
    with pytest.raises(ProtocolError, match="over the limit"):
        await listener.receive()


async def test_a_replayed_message_is_refused():
    dialler, listener, _ = await shake()
    send = dialler.stream.send_stream.send_all
    dialler.stream.send_stream.send_all = lambda data: send(data * 2)
    await dialler.send(wire.pack(("once",)))
    assert await listener.receive() == ("once",)
    with pytest.raises(ProtocolError, match="does not decrypt"):
        await listener.receive()


def test_a_handshake_refuses_short_messages_and_low_order_keys():
    with pytest.raises(ProtocolError, match="too short"):
        Handshake(False, b"", None).read(bytes(31))
    responder = Handshake(False, b"", None)
    responder.read(bytes(32))
    with pytest.raises(ProtocolError, match="low order"):
        responder.write()


def test_a_sign_stays_text_and_the_longest_one_fits():
    assert Banner.decode(replace(BANNER, table="a\x1b[2J\u202eb").encode()).table == "a[2Jb"
    assert len(replace(BANNER, table="\U0001f0a1" * 40).encode()) <= MAX_EARLY_BYTES
