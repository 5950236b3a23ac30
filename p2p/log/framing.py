"""The file around the records: a heading, then each record behind its length."""

import re
import struct
from collections.abc import Iterator
from typing import BinaryIO

from p2p.errors import ProtocolError, Unreadable
from p2p.log.records import MAX_RECORD_BYTES
from p2p.log.terms import FORMAT_VERSION

MAX_LOG_BYTES = 128 * 1024 * 1024

# Both line endings and a high byte: whatever treats the file as text will change one of them.
LOG_HEADING = b"dealerless log %d\r\n\x1a\n\x89" % FORMAT_VERSION
_ANY_HEADING = re.compile(rb"dealerless log (\d{1,6})")
_LENGTH = struct.Struct(">II")


class Torn(ProtocolError):
    """The file ends in the middle of a record, as after a crash or a cut-off copy."""


def frame(raw: bytes) -> bytes:
    """The length stands twice, so that a damaged one is not taken for a torn file."""
    return _LENGTH.pack(len(raw), len(raw) ^ 0xFFFFFFFF) + raw


def read_heading(stream: BinaryIO) -> None:
    start = stream.read(len(LOG_HEADING))
    if start == LOG_HEADING:
        return
    if not start:
        raise Unreadable("The file is empty.")
    if LOG_HEADING.startswith(start):
        raise Unreadable("The file is cut off within its first line.")
    version = _ANY_HEADING.search(start)
    if version and int(version[1]) > FORMAT_VERSION:
        raise Unreadable(f"The log has format {int(version[1])}, from a newer Dealerless. Update to read it.")
    if version or "dealerless".encode("utf-16-le")[:-2] in start:
        raise Unreadable(
            "The log was handled as text, which changed its line endings or its encoding. "
            "Copy it again as a binary file, or in a zip."
        )
    if start.startswith((b"PK\x03\x04", b"\x1f\x8b")):
        raise Unreadable("The file is compressed. Unpack it first.")
    raise Unreadable("The file is not a Dealerless log.")


def read_frames(stream: BinaryIO) -> Iterator[bytes]:
    size = 0
    while prefix := stream.read(_LENGTH.size):
        if len(prefix) < _LENGTH.size:
            raise Torn("it is cut off")
        length, inverse = _LENGTH.unpack(prefix)
        if length ^ inverse != 0xFFFFFFFF:
            raise ProtocolError("its length is damaged")
        if length > MAX_RECORD_BYTES:
            raise ProtocolError(f"it is over the limit of {MAX_RECORD_BYTES} bytes")
        size += _LENGTH.size + length
        if size > MAX_LOG_BYTES:
            raise ProtocolError(f"it takes the log over the limit of {MAX_LOG_BYTES} bytes")
        raw = stream.read(length)
        if len(raw) < length:
            raise Torn("it is cut off")
        yield raw
