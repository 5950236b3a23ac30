"""Labelled hashing and key derivation. Each use has a label of its own, listed in protocol.md."""

import hashlib
import hmac

from p2p.wire import pack

DIGEST_BYTES = 32


def labelled(label: str, *parts: object) -> bytes:
    """The unambiguous bytes that are hashed or signed."""
    return pack((f"dealerless/1/{label}", *parts))


def digest(label: str, *parts: object) -> bytes:
    return hashlib.sha256(labelled(label, *parts)).digest()


def wide_digest(label: str, *parts: object) -> bytes:
    """64 bytes: enough to reduce to a scalar without bias."""
    return hashlib.sha512(labelled(label, *parts)).digest()


def derive(secret: bytes, label: str, *parts: object) -> bytes:
    """64 bytes that only the holder of a uniformly random secret can compute."""
    return hmac.digest(secret, labelled(label, *parts), "sha512")
