"""Proofs and derived secrets: section 6 of protocol.md. A pile is a list of (a, b) pairs."""

from math import prod

from tests.second_verifier.basics import (
    D,
    G,
    H,
    M,
    W,
    add,
    array,
    blob,
    dot,
    hash_point,
    mul,
    need,
    order,
    pile,
    pile_bytes,
    points,
    scalar,
    scalars,
    sub,
    total,
)


def challenges(n, label, transcript, *messages):
    digest = H(label, transcript, *messages)
    return [scalar(W("expand", digest, i)) for i in range(n)]


def firsts(cards):
    return [a for a, _ in cards]


def seconds(cards):
    return [b for _, b in cards]


def multiples_holds(ctx, purpose, key, bases, results, proof):
    c, s = scalars(proof, 2)
    if len(bases) != len(results):
        return False
    transcript = H("multiples", ctx, purpose, key, b"".join(bases), b"".join(results))
    e = challenges(len(bases), "weight", transcript)
    t = dot([s, -c], [G, key]) + dot([s, -c], [dot(e, bases), dot(e, results)])
    return [c] == challenges(1, "linear-c", transcript, t)


def faces_holds(ctx, key, cards, faces, proof):
    need(len(blob(faces, len(cards))) == len(set(faces)), "a card is named twice")
    need(all(face < 54 for face in faces), "no such card")
    masks = [sub(b, M(face)) for b, face in zip(seconds(cards), faces, strict=True)]
    return multiples_holds(ctx, "face", key, firsts(cards), masks, proof)


def rekey_holds(ctx, key, new_key, before, after, proof):
    c, s0, s1 = scalars(proof, 3)
    if len(before) != len(after):
        return False
    transcript = H("rekey", ctx, key, new_key, pile_bytes(before), pile_bytes(after))
    e = challenges(len(before), "weight", transcript)
    t = [
        dot([s0, -c], [G, key]),
        dot([s1, -c], [G, dot(e, firsts(after))]),
        dot(
            [s0, -s1, -c],
            [dot(e, firsts(before)), new_key, dot(e, map(sub, seconds(before), seconds(after)))],
        ),
    ]
    return [c] == challenges(1, "linear-c", transcript, b"".join(t))


def check_shuffle(ctx, key, shuffle):
    """Return the piles before and after, or reject the proof."""
    raw_before, raw_after, raw_commitments, raw_chain, answers = array(shuffle, 5)
    before, after = pile(raw_before), pile(raw_after)
    commitments, chain = points(raw_commitments), points(raw_chain)
    n = len(before)
    need(1 <= n == len(after) == len(commitments) == len(chain), "shuffle has the wrong size")
    c, s1, s2, s3, s4, *rest = scalars(answers, 5 + 2 * n)
    s_hat, s_prime = rest[:n], rest[n:]
    h, *hs = (hash_point("generator", i) for i in range(n + 1))
    transcript = H("shuffle", ctx, key, raw_before, raw_after)
    u = challenges(n, "shuffle-u", transcript, raw_commitments)
    t = [
        dot([s1, -c], [G, sub(total(commitments), total(hs))]),
        dot([s2, -c], [G, sub(chain[-1], mul(prod(u), h))]),
        dot([s3, *s_prime, -c], [G, *hs, dot(u, commitments)]),
        dot([-s4, *s_prime, -c], [G, *firsts(after), dot(u, firsts(before))]),
        dot([-s4, *s_prime, -c], [key, *seconds(after), dot(u, seconds(before))]),
    ]
    links = [h, *chain]
    t += [dot([s_hat[i], s_prime[i], -c], [G, links[i], links[i + 1]]) for i in range(n)]
    expected = challenges(1, "shuffle-c", transcript, raw_commitments, raw_chain, b"".join(t))
    need([c] == expected, "false shuffle proof")
    return before, after


def secret_key(seed, game_id, drops):
    return scalar(D(seed, "key", game_id, drops))


def shuffled(seed, ctx, key, before):
    """The pile that a seat with this seed must make of `before`."""
    source = H("shuffle-input", ctx, key, pile_bytes(before))
    after = []
    for j in order(seed, source, len(before)):
        mask = scalar(D(seed, "mask", source, j))
        after.append((add(before[j][0], mul(mask, G)), add(before[j][1], mul(mask, key))))
    return after
