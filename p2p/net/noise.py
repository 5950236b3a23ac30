"""The XX and XXpsk3 handshakes of the Noise Protocol Framework, revision 34, with its names.

The suite is 25519_ChaChaPoly_SHA256. There is no I/O here.
"""

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from p2p.errors import ProtocolError

MAX_MESSAGE_BYTES = 65535
TAG_BYTES = 16
DHLEN = HASHLEN = 32
_RESERVED_NONCE = 2**64 - 1


class CipherState:
    def __init__(self, k: bytes) -> None:
        self._aead = ChaCha20Poly1305(k)
        self._n = 0

    def encrypt(self, plaintext: bytes, ad: bytes = b"") -> bytes:
        ciphertext = self._aead.encrypt(self._nonce(), plaintext, ad)
        self._n += 1
        return ciphertext

    def decrypt(self, ciphertext: bytes, ad: bytes = b"") -> bytes:
        try:
            plaintext = self._aead.decrypt(self._nonce(), ciphertext, ad)
        except InvalidTag:
            raise ProtocolError("a message does not decrypt") from None
        self._n += 1
        return plaintext

    def _nonce(self) -> bytes:
        if self._n == _RESERVED_NONCE:
            raise ProtocolError("the channel has run out of nonces")
        return bytes(4) + self._n.to_bytes(8, "little")


class Handshake:
    """Call `write` and `read` by turns, the initiator writing first; after three messages, `split`."""

    def __init__(self, initiator: bool, prologue: bytes, psk: bytes | None) -> None:
        self._initiator, self._psk = initiator, psk
        self._patterns = [["e"], ["e", "ee", "s", "es"], ["s", "se", *(["psk"] if psk else [])]]
        # Identity is proved by a signature over `h`, so the static key need not outlive the connection.
        self._ours = {"e": X25519PrivateKey.generate(), "s": X25519PrivateKey.generate()}
        self._theirs: dict[str, X25519PublicKey] = {}
        self._cipher: CipherState | None = None
        name = f"Noise_XX{'psk3' if psk else ''}_25519_ChaChaPoly_SHA256".encode()
        self.h = self._ck = name.ljust(HASHLEN, b"\0") if len(name) <= HASHLEN else _sha256(name)
        self._mix_hash(prologue)

    def write(self) -> bytes:
        message = b""
        for token in self._patterns.pop(0):
            if token in self._ours:
                public = self._ours[token].public_key().public_bytes_raw()
                message += self._mix_ephemeral(public) if token == "e" else self._encrypt_and_hash(public)
            else:
                self._mix_secret(token)
        return message + self._encrypt_and_hash(b"")

    def read(self, message: bytes) -> None:
        for token in self._patterns.pop(0):
            if token in self._ours:
                size = DHLEN if token == "e" else DHLEN + TAG_BYTES
                field, message = message[:size], message[size:]
                if len(field) < size:
                    raise ProtocolError("a handshake message is too short")
                public = self._mix_ephemeral(field) if token == "e" else self._decrypt_and_hash(field)
                self._theirs[token] = X25519PublicKey.from_public_bytes(public)
            else:
                self._mix_secret(token)
        if self._decrypt_and_hash(message):
            raise ProtocolError("a handshake message has a payload")

    def split(self) -> tuple[CipherState, CipherState]:
        """The ciphers for sending and for receiving."""
        assert not self._patterns
        first, second = map(CipherState, self._hkdf(b"", 2))
        return (first, second) if self._initiator else (second, first)

    def _mix_secret(self, token: str) -> None:
        if token == "psk":
            assert self._psk
            self._ck, temp_h, temp_k = self._hkdf(self._psk, 3)
            self._mix_hash(temp_h)
            self._cipher = CipherState(temp_k)
            return
        ours, theirs = (token[0], token[1]) if self._initiator else (token[1], token[0])
        try:
            self._mix_key(self._ours[ours].exchange(self._theirs[theirs]))
        except ValueError:
            raise ProtocolError("a handshake key has low order") from None

    def _mix_ephemeral(self, public: bytes) -> bytes:
        self._mix_hash(public)
        if self._psk:
            self._mix_key(public)
        return public

    def _mix_key(self, material: bytes) -> None:
        self._ck, temp_k = self._hkdf(material, 2)
        self._cipher = CipherState(temp_k)

    def _mix_hash(self, data: bytes) -> None:
        self.h = _sha256(self.h + data)

    def _encrypt_and_hash(self, plaintext: bytes) -> bytes:
        ciphertext = self._cipher.encrypt(plaintext, self.h) if self._cipher else plaintext
        self._mix_hash(ciphertext)
        return ciphertext

    def _decrypt_and_hash(self, ciphertext: bytes) -> bytes:
        plaintext = self._cipher.decrypt(ciphertext, self.h) if self._cipher else ciphertext
        self._mix_hash(ciphertext)
        return plaintext

    def _hkdf(self, material: bytes, outputs: int) -> list[bytes]:
        """Noise's HKDF is RFC 5869's, with the chaining key as salt and no info."""
        keys = HKDF(hashes.SHA256(), outputs * HASHLEN, salt=self._ck, info=b"").derive(material)
        return [keys[start : start + HASHLEN] for start in range(0, len(keys), HASHLEN)]


def _sha256(data: bytes) -> bytes:
    hasher = hashes.Hash(hashes.SHA256())
    hasher.update(data)
    return hasher.finalize()
