"""Ed25519 identities. Every signature is over a label, so none can be moved to another use."""

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from p2p import wire
from p2p.deck import group
from p2p.errors import ProtocolError
from p2p.hashing import labelled

KEY_BYTES = 32
SIGNATURE_BYTES = 64


class Signer:
    def __init__(self, secret: bytes) -> None:
        self.secret = secret
        self._private = Ed25519PrivateKey.from_private_bytes(secret)
        self.key = self._private.public_key().public_bytes_raw()

    def sign(self, label: str, *parts: object) -> bytes:
        return self._private.sign(labelled(label, *parts))


def check_key(key: object) -> bytes:
    """`cryptography` takes any 32 bytes for a key, even the identity, whose one signature fits everything."""
    try:
        return group.check_point(wire.blob(key, "a key", KEY_BYTES))
    except ProtocolError as error:
        raise ProtocolError("an identity key is weak or malformed") from error


def check_signature(key: bytes, signature: object, label: str, *parts: object) -> None:
    """The key must have passed `check_key`."""
    encoded = wire.blob(signature, "a signature", SIGNATURE_BYTES)
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(encoded, labelled(label, *parts))
    except InvalidSignature as error:
        raise ProtocolError("its signature is wrong") from error
