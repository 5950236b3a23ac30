"""Canonical msgpack, and checked access to what it decodes to.

A value is nil, a boolean, an integer, a string, bytes or an array, each in its shortest encoding.
"""

from collections.abc import Sequence
from typing import Any

import msgpack

from p2p.errors import ProtocolError

MAX_DEPTH = 8
MAX_ARRAY_ITEMS = 512
MAX_ITEMS = 4096
MAX_INTEGER = 2**32 - 1
MAX_SEATS = 16
TABLE_ID_BYTES = 16


def pack(value: object) -> bytes:
    return msgpack.packb(value)


def unpack(data: bytes) -> Any:
    """Decode exactly one canonical value. Arrays come back as tuples."""
    items = 0

    def count(array: Sequence[Any]) -> Any:
        nonlocal items
        items += len(array) + 1
        if items > MAX_ITEMS:
            raise ProtocolError(f"it holds more than {MAX_ITEMS} items")
        return array

    try:
        value = msgpack.unpackb(
            data, use_list=False, list_hook=count, max_array_len=MAX_ARRAY_ITEMS, max_map_len=0, max_ext_len=0
        )
    except (ValueError, msgpack.UnpackException) as error:
        raise ProtocolError("it is not msgpack within the protocol's limits") from error
    _check_types(value, MAX_DEPTH)
    if pack(value) != data:
        raise ProtocolError("its encoding is not canonical")
    return value


def _check_types(value: object, depth: int) -> None:
    if type(value) is tuple:
        if depth == 0:
            raise ProtocolError(f"it is nested more than {MAX_DEPTH} deep")
        for item in value:
            _check_types(item, depth - 1)
    elif value is not None and type(value) not in (bool, int, str, bytes):
        raise ProtocolError("it holds a type that the protocol does not use")


def array(value: object, what: str, size: int | None = None) -> tuple[Any, ...]:
    if not isinstance(value, tuple) or size not in (None, len(value)):
        raise ProtocolError(f"{what} should be a list" + ("" if size is None else f" of {size}"))
    return value


def blob(value: object, what: str, size: int | None = None) -> bytes:
    if not isinstance(value, bytes) or size not in (None, len(value)):
        raise ProtocolError(f"{what} should be " + ("bytes" if size is None else f"{size} bytes"))
    return value


def integer(value: object, what: str, low: int = 0, high: int = MAX_INTEGER) -> int:
    if type(value) is not int or not low <= value <= high:
        raise ProtocolError(f"{what} should be a number from {low} to {high}")
    return value


def flag(value: object, what: str) -> bool:
    if not isinstance(value, bool):
        raise ProtocolError(f"{what} should be true or false")
    return value


def string(value: object, what: str, max_chars: int = 64) -> str:
    if not isinstance(value, str) or len(value) > max_chars:
        raise ProtocolError(f"{what} should be text of at most {max_chars} characters")
    return value
