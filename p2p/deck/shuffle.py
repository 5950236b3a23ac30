"""A shuffle, and the proof that it neither added, lost nor changed a card.

The argument is Terelius and Wikström's, in the form and letters of Haenni, Locher, Koenig and Dubuis,
"Pseudo-Code Algorithms for Verifiable Re-Encryption Mix-Nets". A trailing _p is the paper's prime, and w its
omega. The proof carries the challenge in place of the values t, which the verifier recomputes and hashes.
"""

from collections.abc import Sequence
from functools import cache
from math import prod
from typing import NamedTuple

from p2p import wire
from p2p.deck import group, parallel
from p2p.deck.cipher import Ciphers, cards_by_point, pile_of, remask, write_pile
from p2p.deck.group import BASE, ORDER, Point, Scalar, add, combine, each, mul, sub, total
from p2p.deck.transcript import Context, Prover, challenges, permutation, secret_scalars, transcript
from p2p.errors import ProtocolError

Payload = tuple[bytes, bytes, bytes, bytes, bytes]


class Shuffled(NamedTuple):
    """The statement: `after` holds the cards of `before`, both under `key`."""

    at: Context
    key: Point
    before: Ciphers
    after: Ciphers


class Witness(NamedTuple):
    psi: Sequence[int]
    """Place i afterwards holds the card from place psi[i]."""
    r_p: Sequence[Scalar]
    """The mask added to each card, by its place before."""


def prepare() -> None:
    """Find the points that every game uses, so that the first deal need not wait for them."""
    _generator_sum(len(cards_by_point()))


def witness(at: Context, seed: bytes, key: Point, before: Ciphers) -> Witness:
    about = transcript("shuffle-input", at, key, write_pile(before))
    return Witness(permutation(seed, about, len(before)), secret_scalars(seed, "mask", about, len(before)))


def mix(key: Point, before: Ciphers, how: Witness) -> Ciphers:
    return tuple(each(lambda j: remask(before[j], key, how.r_p[j]), how.psi))


def make(
    me: Prover, key: Point, before: Ciphers, psi: Sequence[int] | None = None
) -> tuple[Ciphers, Payload]:
    """Shuffle a pile of at least one card, into the order that the seed gives unless `psi` names one."""
    how = witness(me.at, me.seed, key, before)
    how = how if psi is None else how._replace(psi=psi)
    after = mix(key, before, how)
    return after, prove(Shuffled(me.at, key, before, after), me.seed, how)


def prove(claim: Shuffled, seed: bytes, how: Witness) -> Payload:
    n, about = len(claim.before), _about(claim)
    h, hs = _generators(n)
    r, r_hat, w_hat, w_p = (secret_scalars(seed, label, about, n) for label in ("r", "r-hat", "w-hat", "w'"))
    w = secret_scalars(seed, "w", about, 4)

    place_after = {j: i for i, j in enumerate(how.psi)}
    c = each(lambda j: add(mul(r[j], BASE), hs[place_after[j]]), range(n))
    u = challenges("shuffle-u", about, n, b"".join(c))
    u_p = [u[j] for j in how.psi]

    # Link i of the chain is g_log[i] G + h_log[i] h, so no link has to wait for the one before it.
    g_log, h_log = [0], [1]
    for i in range(n):
        g_log.append((r_hat[i] + u_p[i] * g_log[i]) % ORDER)
        h_log.append(u_p[i] * h_log[i] % ORDER)
    c_hat = each(lambda i: add(mul(g_log[i + 1], BASE), mul(h_log[i + 1], h)), range(n))
    t_hat = each(lambda i: add(mul(w_hat[i] + w_p[i] * g_log[i], BASE), mul(w_p[i] * h_log[i], h)), range(n))
    t = [
        mul(w[0], BASE),
        mul(w[1], BASE),
        combine([w[2], *w_p], [BASE, *hs]),
        combine([-w[3], *w_p], [BASE, *(e.a for e in claim.after)]),
        combine([-w[3], *w_p], [claim.key, *(e.b for e in claim.after)]),
    ]

    challenge = _challenge(about, c, c_hat, [*t, *t_hat])
    logs = [sum(r), g_log[n], _dot(r, u), _dot(how.r_p, u), *r_hat, *u_p]
    s = [nonce + challenge * log for nonce, log in zip([*w, *w_hat, *w_p], logs, strict=True)]
    piles = write_pile(claim.before), write_pile(claim.after)
    return *piles, b"".join(c), b"".join(c_hat), group.write_scalars([challenge, *s])


def check(at: Context, key: Point, before: Ciphers, payload: object) -> Shuffled:
    n = len(before)
    fields = wire.array(payload, "a shuffle", 5)
    if fields[0] != write_pile(before):
        raise ProtocolError("it shuffles another pile than the one on the table")
    after = pile_of(group.read_factors(fields[1], 2 * n))
    c, c_hat = group.read_factors(fields[2], n), group.read_factors(fields[3], n)
    challenge, *s = group.read_scalars(fields[4], 5 + 2 * n)
    claim = Shuffled(at, key, before, after)
    _check_proof(claim, c, c_hat, challenge, s)
    return claim


@parallel.proof
def _check_proof(
    claim: Shuffled, c: Sequence[Point], c_hat: Sequence[Point], challenge: Scalar, s: Sequence[Scalar]
) -> None:
    _, key, before, after = claim
    n, about = len(before), _about(claim)
    s_hat, s_p = s[4 : 4 + n], s[4 + n :]
    h, hs = _generators(n)
    u = challenges("shuffle-u", about, n, b"".join(c))
    minus_cu = [-challenge * u_i for u_i in u]
    links = [h, *c_hat]

    # These four multiply, and so check, every point received. Only then are any of them added.
    t3 = combine([s[2], *minus_cu, *s_p], [BASE, *c, *hs])
    t4a = combine([-s[3], *minus_cu, *s_p], [BASE, *(e.a for e in (*before, *after))])
    t4b = combine([-s[3], *minus_cu, *s_p], [key, *(e.b for e in (*before, *after))])
    t_hat = each(
        lambda i: total([mul(-challenge, links[i + 1]), mul(s_hat[i], BASE), mul(s_p[i], links[i])]), range(n)
    )
    t1 = combine([-challenge, s[0]], [sub(total(c), _generator_sum(n)), BASE])
    t2 = combine([-challenge, s[1]], [sub(links[n], mul(prod(u), h)), BASE])

    if challenge != _challenge(about, c, c_hat, [t1, t2, t3, t4a, t4b, *t_hat]):
        raise ProtocolError("its shuffle does not prove that the cards are the same")


def follows_from(seed: bytes, done: Shuffled) -> bool:
    """Is this the very shuffle that the seed called for?"""
    return done.after == mix(done.key, done.before, witness(done.at, seed, done.key, done.before))


def _about(claim: Shuffled) -> bytes:
    return transcript("shuffle", claim.at, claim.key, write_pile(claim.before), write_pile(claim.after))


def _challenge(about: bytes, c: Sequence[Point], c_hat: Sequence[Point], t: Sequence[Point]) -> Scalar:
    return challenges("shuffle-c", about, 1, b"".join(c), b"".join(c_hat), b"".join(t))[0]


def _generators(n: int) -> tuple[Point, list[Point]]:
    h, *hs = (group.hashed_point("generator", index) for index in range(n + 1))
    return h, hs


@cache
def _generator_sum(n: int) -> Point:
    return total(_generators(n)[1])


def _dot(left: Sequence[Scalar], right: Sequence[Scalar]) -> Scalar:
    return sum(x * y for x, y in zip(left, right, strict=True))
