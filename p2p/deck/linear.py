"""Schnorr proofs of linear relations between points, and the two relations that the deck needs.

A relation over a whole pile is folded into one by weights that are hashed from the statement.
"""

from collections.abc import Sequence
from typing import NamedTuple

from p2p.deck import group, parallel
from p2p.deck.cipher import Cipher, Ciphers, write_pile
from p2p.deck.group import BASE, IDENTITY, Point, Scalar, add, combine, each, mul, sub
from p2p.deck.transcript import Context, Prover, challenges, secret_scalars, transcript
from p2p.errors import ProtocolError

Rows = Sequence[Sequence[Point]]
"""Each row, combined with the secret scalars, gives one public point."""


def _prove(about: bytes, seed: bytes, rows: Rows, secrets: Sequence[Scalar]) -> bytes:
    nonces = secret_scalars(seed, "nonce", about, len(secrets))
    challenge = _challenge(about, [combine(nonces, row) for row in rows])
    responses = (nonce + challenge * secret for nonce, secret in zip(nonces, secrets, strict=True))
    return group.write_scalars([challenge, *responses])


def _holds(about: bytes, rows: Rows, results: Sequence[Point], proof: object) -> bool:
    challenge, *responses = group.read_scalars(proof, 1 + len(rows[0]))
    t = [combine([*responses, -challenge], [*row, result]) for row, result in zip(rows, results, strict=True)]
    return challenge == _challenge(about, t)


def _challenge(about: bytes, t: Sequence[Point]) -> Scalar:
    return challenges("linear-c", about, 1, b"".join(t))[0]


class Multiples(NamedTuple):
    """The scalar behind `key` takes each base to its result. With no bases: the prover knows it."""

    purpose: str
    key: Point
    bases: Sequence[Point]
    results: Sequence[Point]

    def prove(self, me: Prover, secret: Scalar) -> bytes:
        about, weights = self._about(me.at)
        return _prove(about, me.seed, [[BASE], [combine(weights, self.bases)]], [secret])

    @parallel.proof
    def check(self, at: Context, proof: object, otherwise: str) -> None:
        """It multiplies, and so checks, every base and result."""
        about, weights = self._about(at)
        challenge, response = group.read_scalars(proof, 2)
        # Multiplying the weights, rather than the folded points, nearly halves the cost for a single card.
        scalars = [factor * weight for factor in (response, -challenge) for weight in weights]
        t = [
            combine([response, -challenge], [BASE, self.key]),
            combine(scalars, [*self.bases, *self.results]),
        ]
        if challenge != _challenge(about, t):
            raise ProtocolError(otherwise)

    def _about(self, at: Context) -> tuple[bytes, list[Scalar]]:
        about = transcript(
            "multiples", at, self.purpose, self.key, b"".join(self.bases), b"".join(self.results)
        )
        return about, challenges("weight", about, len(self.bases))


class Rekeyed(NamedTuple):
    """`after`, under `new_key`, holds the cards that `before` holds under `key`, in the same order.

    It also shows that the prover knows the new masks, so `after` is related to nobody else's ciphertext.
    """

    key: Point
    new_key: Point
    before: Ciphers
    after: Ciphers

    def prove(self, me: Prover, masks: Sequence[Scalar]) -> bytes:
        about, weights = self._about(me.at)
        mask = sum(weight * mask for weight, mask in zip(weights, masks, strict=True))
        return _prove(about, me.seed, self._rows(weights), [me.secret, mask])

    @parallel.proof
    def check(self, at: Context, proof: object) -> None:
        about, weights = self._about(at)
        changes = [sub(old.b, new.b) for old, new in zip(self.before, self.after, strict=True)]
        results = [self.key, combine(weights, [new.a for new in self.after]), combine(weights, changes)]
        if not _holds(about, self._rows(weights), results, proof):
            raise ProtocolError("the cards that it hands over are not proved to be the ones that it held")

    def _rows(self, weights: Sequence[Scalar]) -> Rows:
        folded = combine(weights, [old.a for old in self.before])
        return [[BASE, IDENTITY], [IDENTITY, BASE], [folded, sub(IDENTITY, self.new_key)]]

    def _about(self, at: Context) -> tuple[bytes, list[Scalar]]:
        about = transcript(
            "rekey", at, self.key, self.new_key, write_pile(self.before), write_pile(self.after)
        )
        return about, challenges("weight", about, len(self.before))


def rekey(me: Prover, new_key: Point, before: Ciphers) -> tuple[bytes, bytes]:
    """Copies of the prover's own cards under another key, and the proof."""
    about = transcript("rekey-input", me.at, new_key, write_pile(before))
    masks = secret_scalars(me.seed, "mask", about, len(before))

    def recast(place: int) -> Cipher:
        card = sub(before[place].b, mul(me.secret, before[place].a))
        return Cipher(mul(masks[place], BASE), add(card, mul(masks[place], new_key)))

    claim = Rekeyed(mul(me.secret, BASE), new_key, before, tuple(each(recast, range(len(before)))))
    return write_pile(claim.after), claim.prove(me, masks)
