"""One connection: the version line, the table's banner, the Noise handshake, identities, then messages."""

import functools
import re
from typing import Any

import trio
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from p2p import wire
from p2p.errors import ProtocolError, UserError
from p2p.log.signing import Signer, check_key, check_signature
from p2p.net.banner import STATION_BYTES, Banner
from p2p.net.noise import MAX_MESSAGE_BYTES, TAG_BYTES, CipherState, Handshake
from p2p.wordlist import normal_code

OLDEST_PROTOCOL = NEWEST_PROTOCOL = 1
MAX_LINE_BYTES = 32
MAX_EARLY_BYTES = 512
"""For anything that comes before the peer is admitted."""
MAX_FRAME_BYTES = 2**20 + 1024
SILENCE_TIMEOUT_S = 10

CONNECTION_ERRORS = (
    ProtocolError,
    OSError,
    trio.BrokenResourceError,
    trio.ClosedResourceError,
    trio.TooSlowError,
)

_PIECE_BYTES = MAX_MESSAGE_BYTES - TAG_BYTES
_LINE = re.compile(rb"dealerless (\d{1,6}) (\d{1,6})\n")


class WrongVersion(UserError):
    """The two programs share no protocol."""


class WrongCode(UserError):
    """The table is private, and the code is missing or wrong."""


def stretch(code: str, table_id: bytes) -> bytes:
    """The pre-shared key. It takes 32 MiB and about a tenth of a second, so call it off the trio thread."""
    scrypt = Scrypt(salt=b"dealerless/1/code" + table_id, length=32, n=2**15, r=8, p=1)
    return scrypt.derive(normal_code(code).encode())


class TableKeys:
    """The pre-shared keys that one code gives, for a table and for those that follow it."""

    def __init__(self, code: str | None) -> None:
        self.code = code
        self._stretch = functools.lru_cache(maxsize=16)(stretch)

    async def of(self, table_id: bytes) -> bytes | None:
        return await trio.to_thread.run_sync(self._stretch, self.code, table_id) if self.code else None


class Channel:
    """The listener calls `show_banner`, the dialler `read_banner`; then both `encrypt`, and exchange proofs.

    The listener speaks first at each stage. So a dialler sends nothing to a service that is not a table, and
    knows whom it has reached before it chooses its own key.
    """

    def __init__(self, stream: trio.abc.Stream, *, dialled: bool) -> None:
        self.stream, self.dialled = stream, dialled
        self.max_frame_bytes = MAX_EARLY_BYTES
        self.received_bytes = 0
        self._buffer = bytearray()
        self._plain = bytearray()
        self._prologue = b""
        self._hash = b""
        self._sending: CipherState
        self._receiving: CipherState

    async def show_banner(self, banner: Banner) -> None:
        greeting = _version_line() + _framed(banner.encode())
        await self.stream.send_all(greeting)
        line = await self._read_line()
        self._prologue = greeting + line
        _check_version(line)

    async def read_banner(self) -> Banner:
        line = await self._read_line()
        try:
            _check_version(line)
        except WrongVersion:
            # Send our version, so that the listener can report the mismatch too.
            await self.stream.send_all(_version_line())
            raise
        banner = await self._read_packet(MAX_EARLY_BYTES)
        self._prologue = line + _framed(banner) + _version_line()
        return Banner.decode(banner)

    async def encrypt(self, psk: bytes | None) -> None:
        noise = Handshake(self.dialled, self._prologue, psk)
        if self.dialled:
            await self.stream.send_all(_version_line() + _framed(noise.write()))
            noise.read(await self._read_packet(MAX_EARLY_BYTES))
            await self.stream.send_all(_framed(noise.write()))
            await self._fill(2)
            if psk and self._buffer.startswith(_framed(b"")):
                raise WrongCode("That is not this table's code.")
        else:
            noise.read(await self._read_packet(MAX_EARLY_BYTES))
            await self.stream.send_all(_framed(noise.write()))
            last = await self._read_packet(MAX_EARLY_BYTES)
            try:
                noise.read(last)
            except ProtocolError:
                await self.stream.send_all(_framed(b""))
                raise
        self._hash = noise.h
        self._sending, self._receiving = noise.split()

    async def prove(self, signer: Signer, station: bytes) -> None:
        signature = signer.sign("channel", _role(self.dialled), self._hash)
        await self.send(wire.pack((signer.key, signature, station)))

    async def check_proof(self) -> tuple[bytes, bytes]:
        """The peer's key and station."""
        key, signature, station = wire.array(await self.receive(), "a proof of identity", 3)
        check_key(wire.blob(key, "a key", 32))
        check_signature(
            key, wire.blob(signature, "a signature", 64), "channel", _role(not self.dialled), self._hash
        )
        return key, wire.blob(station, "a station", STATION_BYTES)

    async def meet(self, signer: Signer, station: bytes, claim: object) -> object:
        """End a handshake with no connection: the dialler gives its claim, and gets the listener's."""
        await self.prove(signer, station)
        await self.send(wire.pack(("meet", claim)))
        await self.receive()  # Discard the listener's verdict, which it sent before it saw our claim.
        return wire.array(await self.receive(), "a meeting", 2)[1]

    async def send(self, *frames: bytes) -> None:
        """Send packed messages. Only one task may do so."""
        data = b"".join(len(frame).to_bytes(4, "big") + frame for frame in frames)
        pieces = (data[start : start + _PIECE_BYTES] for start in range(0, len(data), _PIECE_BYTES))
        await self.stream.send_all(b"".join(_framed(self._sending.encrypt(piece)) for piece in pieces))

    async def receive(self) -> Any:
        size = int.from_bytes(await self._read_plain(4), "big")
        if size > self.max_frame_bytes:
            raise ProtocolError(f"a frame of {size} bytes is over the limit of {self.max_frame_bytes}")
        return wire.unpack(await self._read_plain(size))

    async def _read_plain(self, size: int) -> bytes:
        while len(self._plain) < size:
            limit = min(MAX_MESSAGE_BYTES, 4 + self.max_frame_bytes + TAG_BYTES)
            piece = self._receiving.decrypt(await self._read_packet(limit))
            if not piece:
                raise ProtocolError("a transport message is empty")
            self._plain += piece
        return _take(self._plain, size)

    async def _read_packet(self, limit: int) -> bytes:
        await self._fill(2)
        size = int.from_bytes(_take(self._buffer, 2), "big")
        if size > limit:
            raise ProtocolError(f"a packet of {size} bytes is over the limit of {limit}")
        await self._fill(size)
        self.received_bytes += 2 + size
        return _take(self._buffer, size)

    async def _read_line(self) -> bytes:
        while b"\n" not in self._buffer[:MAX_LINE_BYTES] and len(self._buffer) < MAX_LINE_BYTES:
            await self._fill(len(self._buffer) + 1)
        line = _take(self._buffer, self._buffer.find(b"\n", 0, MAX_LINE_BYTES) + 1)
        if not _LINE.fullmatch(line):
            raise ProtocolError("it is not a Dealerless table")
        return line

    async def _fill(self, size: int) -> None:
        await trio.lowlevel.checkpoint()
        while len(self._buffer) < size:
            with trio.fail_after(SILENCE_TIMEOUT_S):
                data = await self.stream.receive_some()
            if not data:
                raise trio.BrokenResourceError("the connection was closed")
            self._buffer += data


def _version_line() -> bytes:
    return f"dealerless {OLDEST_PROTOCOL} {NEWEST_PROTOCOL}\n".encode()


def _check_version(line: bytes) -> None:
    oldest, newest = map(int, line.split()[1:])
    if oldest > NEWEST_PROTOCOL:
        raise WrongVersion(f"They have a newer Dealerless (protocol {oldest}). You need to update yours.")
    if newest < OLDEST_PROTOCOL:
        raise WrongVersion(f"They have an older Dealerless (protocol {newest}). They need to update theirs.")


def _role(dialled: bool) -> str:
    return "dialler" if dialled else "listener"


def _framed(packet: bytes) -> bytes:
    return len(packet).to_bytes(2, "big") + packet


def _take(buffer: bytearray, size: int) -> bytes:
    taken = bytes(buffer[:size])
    del buffer[:size]
    return taken
