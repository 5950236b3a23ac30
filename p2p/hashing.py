"""Labelled hashing and key derivation. Each use has a label of its own, listed in protocol.md."""

from cryptography.hazmat.primitives import hashes, hmac

from p2p.wire import pack

DIGEST_BYTES = 32


def labelled(label: str, *parts: object) -> bytes:
    """The unambiguous bytes that are hashed or signed."""
    return pack((f"dealerless/1/{label}", *parts))


def digest(label: str, *parts: object) -> bytes:
    return _hash(hashes.SHA256(), labelled(label, *parts))


def wide_digest(label: str, *parts: object) -> bytes:
    """64 bytes: enough to reduce to a scalar without bias."""
    return _hash(hashes.SHA512(), labelled(label, *parts))


def derive(secret: bytes, label: str, *parts: object) -> bytes:
    """64 bytes that only the holder of a uniformly random secret can compute."""
    mac = hmac.HMAC(secret, hashes.SHA512())
    mac.update(labelled(label, *parts))
    return mac.finalize()


def _hash(algorithm: hashes.HashAlgorithm, data: bytes) -> bytes:
    hasher = hashes.Hash(algorithm)
    hasher.update(data)
    return hasher.finalize()
