"""Values, hashes, the group and signatures: section 1 of protocol.md."""

import hashlib
import hmac
from functools import cache, reduce
from itertools import count

import msgpack
from nacl import bindings as sodium

FIELD = 2**255 - 19
CURVE_D = -121665 * pow(121666, -1, FIELD) % FIELD
Q = 2**252 + 27742317777372353535851937790883648493
G = (4 * pow(5, -1, FIELD) % FIELD).to_bytes(32, "little")
IDENTITY = (1).to_bytes(32, "little")


class Rejected(Exception):
    """The input breaks a rule of protocol.md."""


class Unsupported(Exception):
    """The input may be lawful, but uses a part of protocol.md that this verifier lacks."""


def need(condition, reason):
    if not condition:
        raise Rejected(reason)


def pack(value):
    return msgpack.packb(value)


def unpack(data):
    need(type(data) is bytes, "an encoded value is not bytes")
    try:
        value = msgpack.unpackb(data, max_array_len=512)
    except (ValueError, TypeError, msgpack.UnpackException) as error:
        raise Rejected("malformed msgpack") from error
    need(_items(value, 0) <= 4096, "too many items")
    need(pack(value) == data, "msgpack is not canonical")
    return value


def _items(value, depth):
    if type(value) is list:
        need(depth < 8, "nested too deeply")
        return 1 + sum(_items(item, depth + 1) for item in value)
    need(value is None or type(value) in (bool, int, str, bytes), "forbidden msgpack type")
    return 1


def array(value, length):
    need(type(value) is list and len(value) == length, f"expected an array of {length}")
    return value


def blob(value, length=None):
    need(type(value) is bytes and length in (None, len(value)), "wrong bytes value")
    return value


def number(value, most=2**32 - 1):
    need(type(value) is int and 0 <= value <= most, "integer out of range")
    return value


def L(label, *values):
    return pack(["dealerless/1/" + label, *values])


def H(label, *values):
    return hashlib.sha256(L(label, *values)).digest()


def W(label, *values):
    return hashlib.sha512(L(label, *values)).digest()


def D(secret, label, *values):
    return hmac.digest(secret, L(label, *values), "sha512")


def scalar(data):
    return int.from_bytes(data, "little") % Q


def order(secret, transcript, n):
    return sorted(range(n), key=lambda i: D(secret, "order", transcript, i))


def _words(data):
    need(len(blob(data)) % 32 == 0, "not a whole number of points or scalars")
    return [data[i : i + 32] for i in range(0, len(data), 32)]


def scalars(data, n):
    values = [int.from_bytes(word, "little") for word in _words(blob(data, 32 * n))]
    need(all(value < Q for value in values), "scalar is not reduced")
    return values


def point(data):
    need(sodium.crypto_core_ed25519_is_valid_point(blob(data, 32)), "bad point")
    return data


def points(data):
    return [point(word) for word in _words(data)]


def pile(data):
    """Decode a received pile into (a, b) pairs."""
    flat = points(data)
    need(len(flat) % 2 == 0, "half a ciphertext")
    return list(zip(flat[::2], flat[1::2], strict=True))


def flatten(cards):
    return [half for card in cards for half in card]


def pile_bytes(cards):
    return b"".join(flatten(cards))


add = sodium.crypto_core_ed25519_add
sub = sodium.crypto_core_ed25519_sub


def total(terms):
    return reduce(add, terms, IDENTITY)


def mul(k, base):
    k %= Q
    # libsodium refuses to take or return the identity.
    if k == 0 or base == IDENTITY:
        return IDENTITY
    if base == G:
        return sodium.crypto_scalarmult_ed25519_base_noclamp(k.to_bytes(32, "little"))
    return sodium.crypto_scalarmult_ed25519_noclamp(k.to_bytes(32, "little"), base)


def dot(weights, bases):
    return total(mul(k, base) for k, base in zip(weights, bases, strict=True))


def _decodes(data):
    sign, y = divmod(int.from_bytes(data, "little"), 2**255)
    xx = (y * y - 1) * pow(CURVE_D * y * y + 1, -1, FIELD) % FIELD
    return y < FIELD and (pow(xx, FIELD // 2, FIELD) == 1 if xx else not sign)


@cache
def hash_point(label, i):
    found = next(filter(_decodes, (H(label, i, attempt) for attempt in count())))
    for _ in range(3):
        found = add(found, found)
    return found


def M(card):
    return hash_point("card", card)


def check_signature(key, signature, label, *values):
    r, (s,) = blob(signature, 64)[:32], scalars(signature[32:], 1)
    k = scalar(hashlib.sha512(r + key + L(label, *values)).digest())
    need(dot([s, -k], [G, key]) == r, "bad signature")
