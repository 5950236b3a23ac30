"""Every proof holds for a true statement, and fails when any one field of it or of its statement changes."""

import pytest

from p2p.deck import group, hands, shuffle
from p2p.deck.cipher import Cipher, card_point, decrypt, in_the_open, read_pile, remask, write_pile
from p2p.deck.group import BASE, ORDER, add, mul, sub
from p2p.deck.linear import Multiples, Rekeyed, rekey
from p2p.deck.transcript import Context, Prover, secret_scalars, transcript
from p2p.errors import ProtocolError
from tests.support.points import bad_points, part, with_part

AT = Context(b"g" * 32, 0, 5, b"p" * 32, 1)
ME = Prover(AT, b"s" * 32, 987654321)
KEY, OTHER_KEY = mul(ME.secret, BASE), mul(1111, BASE)
ELSEWHERE = [
    AT._replace(game=b"G" * 32),
    AT._replace(drops=1),
    AT._replace(step=6),
    AT._replace(previous=b"P" * 32),
    AT._replace(seat=0),
]


def pile(*cards):
    return tuple(remask(cipher, KEY, 77 + i) for i, cipher in enumerate(in_the_open(cards, KEY)))


def other_points(data):
    return [with_part(data, i, add(part(data, i), BASE)) for i in range(len(data) // 32)]


def other_scalars(data):
    values = [int.from_bytes(part(data, i), "little") for i in range(len(data) // 32)]
    return [
        with_part(data, i, changed.to_bytes(32, "little"))
        for i, value in enumerate(values)
        for changed in ((value + 1) % ORDER, value + ORDER)
    ]


def other_piles(ciphers):
    return [read_pile(data, len(ciphers)) for data in other_points(write_pile(ciphers))]


def refused(check, *args):
    with pytest.raises(ProtocolError):
        check(*args)
    return True


@pytest.mark.parametrize("size", [1, 2, 3, 54])
def test_a_shuffle_keeps_the_cards_and_shares_no_point_with_its_input(size):
    before = pile(*range(size))
    after, payload = shuffle.make(ME, KEY, before)
    done = shuffle.check(AT, KEY, before, payload)
    assert done.after == after
    assert sorted(decrypt(after, ME.secret)) == list(range(size))
    assert not {p for c in before for p in c} & {p for c in after for p in c}
    assert shuffle.follows_from(ME.seed, done)
    assert not shuffle.follows_from(b"t" * 32, done)


@pytest.mark.parametrize("size", [1, 3])
def test_a_shuffle_with_any_field_changed_is_refused(size):
    before = pile(*range(size))
    payload = shuffle.make(ME, KEY, before)[1]
    for index, field in enumerate(payload):
        for changed in [
            *(other_scalars if index == 4 else other_points)(field),
            field[:-32],
            field + BASE,
            None,
        ]:
            assert refused(shuffle.check, AT, KEY, before, (*payload[:index], changed, *payload[index + 1 :]))
    assert all(refused(shuffle.check, at, KEY, before, payload) for at in ELSEWHERE)
    assert refused(shuffle.check, AT, OTHER_KEY, before, payload)
    assert all(refused(shuffle.check, AT, KEY, p, (write_pile(p), *payload[1:])) for p in other_piles(before))


def test_every_point_of_a_shuffle_is_checked_for_membership():
    before = pile(0, 1)
    payload = shuffle.make(ME, KEY, before)[1]
    for field in (1, 2, 3):
        for index in range(len(payload[field]) // 32):
            for bad in bad_points(part(payload[field], index)).values():
                changed = (*payload[:field], with_part(payload[field], index, bad), *payload[field + 1 :])
                with pytest.raises(ProtocolError, match="outside the group"):
                    shuffle.check(AT, KEY, before, changed)


@pytest.mark.parametrize("half", ["a", "b"])
def test_the_honest_prover_cannot_prove_a_change_that_keeps_the_sum_of_the_pile(half):
    before = pile(0, 1, 2)
    how = shuffle.witness(AT, ME.seed, KEY, before)
    x, y, z = shuffle.mix(KEY, before, how)
    x, y = (
        x._replace(**{half: add(getattr(x, half), BASE)}),
        y._replace(**{half: sub(getattr(y, half), BASE)}),
    )
    payload = shuffle.prove(shuffle.Shuffled(AT, KEY, before, (x, y, z)), ME.seed, how)
    assert refused(shuffle.check, AT, KEY, before, payload)


def test_a_restart_repeats_a_shuffle_and_another_input_shares_no_randomness():
    before = pile(0, 1, 2)
    assert shuffle.make(ME, KEY, before) == shuffle.make(ME, KEY, before)
    inputs = [(AT, KEY, before), (AT, OTHER_KEY, before), (AT, KEY, pile(0, 1, 3))]
    inputs += [(at, KEY, before) for at in ELSEWHERE]
    masks = [mask for at, key, cards in inputs for mask in shuffle.witness(at, ME.seed, key, cards).r_p]
    assert len(set(masks)) == 3 * len(inputs)


def test_two_proofs_never_share_a_nonce():
    """With one nonce, two responses would give the secret away."""
    nonces = set()
    claims = [
        Multiples(purpose, KEY, [base], [mul(ME.secret, base)]) for purpose in "ab" for base in (KEY, BASE)
    ]
    for claim in claims:
        challenge, response = group.read_scalars(claim.prove(ME, ME.secret), 2)
        nonces.add((response - challenge * ME.secret) % ORDER)
    assert len(nonces) == len(claims)
    assert secret_scalars(ME.seed, "x", transcript("t", AT), 1) != secret_scalars(
        b"t" * 32, "x", transcript("t", AT), 1
    )


@pytest.mark.parametrize("size", [0, 1, 3])
def test_multiples_with_any_field_changed_are_refused(size):
    bases = [card_point(card) for card in range(size)]
    claim = Multiples("share", KEY, bases, [mul(ME.secret, base) for base in bases])
    proof = claim.prove(ME, ME.secret)
    claim.check(AT, proof, "no")
    assert all(refused(claim.check, AT, changed, "no") for changed in other_scalars(proof))
    assert all(refused(claim.check, at, proof, "no") for at in ELSEWHERE)
    false = [claim._replace(key=OTHER_KEY)]
    for name in ("bases", "results"):
        points = other_points(b"".join(getattr(claim, name)))
        false += [claim._replace(**{name: group.read_points(data, size)}) for data in points]
    for other in false:
        assert refused(other.check, AT, proof, "no")
        assert refused(other.check, AT, other.prove(ME, ME.secret), "no")
    assert refused(claim._replace(purpose="face").check, AT, proof, "no")


def test_errors_in_a_batch_do_not_cancel():
    bases = [card_point(0), card_point(1)]
    results = [add(mul(ME.secret, bases[0]), BASE), sub(mul(ME.secret, bases[1]), BASE)]
    claim = Multiples("share", KEY, bases, results)
    assert refused(claim.check, AT, claim.prove(ME, ME.secret), "no")


def test_errors_cannot_be_fitted_to_the_weights_of_a_true_batch():
    bases = [card_point(0), card_point(1)]
    true = Multiples("share", KEY, bases, [mul(ME.secret, base) for base in bases])
    first, second = true._about(AT)[1]
    false = true._replace(
        results=[add(true.results[0], mul(second, BASE)), sub(true.results[1], mul(first, BASE))]
    )
    assert refused(false.check, AT, false.prove(ME, ME.secret), "no")


@pytest.mark.parametrize("size", [0, 1, 3])
def test_a_rekeying_with_any_field_changed_is_refused(size):
    before = pile(*range(size))
    encoded, proof = rekey(ME, OTHER_KEY, before)
    claim = Rekeyed(KEY, OTHER_KEY, before, read_pile(encoded, size))
    claim.check(AT, proof)
    assert decrypt(claim.after, 1111) == tuple(range(size))
    assert all(refused(claim.check, AT, changed) for changed in other_scalars(proof))
    assert all(refused(claim.check, at, proof) for at in ELSEWHERE)
    false = [claim._replace(key=BASE), claim._replace(new_key=BASE)]
    false += [
        claim._replace(**{name: p}) for name in ("before", "after") for p in other_piles(getattr(claim, name))
    ]
    assert all(refused(other.check, AT, proof) for other in false)


def test_a_rekeying_proves_each_of_its_three_relations():
    (old,), mask = pile(4), 99
    true = Cipher(mul(mask, BASE), add(card_point(4), mul(mask, OTHER_KEY)))
    under_another_secret = Cipher(true.a, add(sub(old.b, mul(5, old.a)), mul(mask, OTHER_KEY)))
    for me, new in [
        (ME, true._replace(a=add(true.a, BASE))),
        (ME, true._replace(b=add(true.b, BASE))),
        (Prover(AT, ME.seed, 5), under_another_secret),
    ]:
        claim = Rekeyed(KEY, OTHER_KEY, (old,), (new,))
        assert refused(claim.check, AT, claim.prove(me, [mask]))


def test_within_holds_just_for_a_hand_inside_the_allowed_cards():
    hand, allowed = pile(9, 2), [2, 5, 9, 30]
    payload, proof = hands.prove_within(ME, KEY, hand, allowed)
    hands.check_within(AT, KEY, hand, allowed, payload, proof)
    assert all(refused(hands.check_within, AT, KEY, hand, allowed, payload, p) for p in other_scalars(proof))
    assert all(refused(hands.check_within, at, KEY, hand, allowed, payload, proof) for at in ELSEWHERE)
    assert refused(hands.check_within, AT, KEY, hand, [2, 5, 8, 30], payload, proof)
    assert refused(hands.check_within, AT, KEY, pile(9, 3), allowed, payload, proof)
    assert refused(
        hands.check_within, AT, KEY, hand, [2], shuffle.make(ME, KEY, in_the_open([2], KEY))[1], proof
    )
