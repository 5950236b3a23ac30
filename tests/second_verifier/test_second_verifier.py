"""The stored logs and vectors, checked by a verifier that shares no code with the product."""

import json
from collections import Counter
from functools import cache

import pytest
from nacl.signing import SigningKey

from tests.second_verifier.basics import (
    D,
    G,
    H,
    L,
    M,
    Q,
    Rejected,
    W,
    hash_point,
    mul,
    order,
    pack,
    pile,
    point,
    points,
    unpack,
)
from tests.second_verifier.chain import HEADING, Entry, frames, verify
from tests.second_verifier.proofs import (
    challenges,
    check_shuffle,
    multiples_holds,
    rekey_holds,
    secret_key,
    shuffled,
)
from tests.second_verifier.tasks import Table
from tests.support.paths import SAMPLES

VERDICTS = json.loads((SAMPLES / "verdicts.json").read_text())
VECTORS = json.loads((SAMPLES / "vectors-1.json").read_text())
SEED = bytes.fromhex(VECTORS["seed"])
CTX = [bytes.fromhex(item) if type(item) is str else item for item in VECTORS["ctx"]]
SHUFFLE_FIELDS = ["before", "after", "C", "C-hat", "proof"]


def stored(name):
    return (SAMPLES / name).read_bytes()


@cache
def verified(name):
    return verify(stored(name))


def file_of(records):
    return HEADING + b"".join(
        len(record).to_bytes(4, "big") + (len(record) ^ 0xFFFFFFFF).to_bytes(4, "big") + record
        for record in records
    )


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def cases(kind):
    assert {case["outcome"] for case in VECTORS[kind]} == {"accept", "reject"}
    words = ("purpose", "outcome")
    return [{k: v if k in words else bytes.fromhex(v) for k, v in case.items()} for case in VECTORS[kind]]


def test_every_stored_log_has_a_verdict():
    assert {path.name for path in SAMPLES.glob("*.log")} == set(VERDICTS)


@pytest.mark.parametrize("name", VERDICTS)
def test_stored_log_is_accepted(name):
    chain, verdict = verified(name), VERDICTS[name]
    assert not chain.torn
    assert (chain.game, chain.names) == (verdict["game"], verdict["players"])
    assert verdict["head"] is None or bytes.fromhex(verdict["head"]) in chain.heads
    assert [chain.names[seat] for seat in chain.table.opened] == verdict["opened"]
    assert {chain.names[seat] for seat, _ in chain.gone} == set(verdict["dropped"])
    assert {chain.names[seat] for seat in chain.culprits} == {verdict["culprit"]} - {None}


def test_every_kind_of_check_ran_and_no_proof_was_left_out():
    counts = sum((verified(name).counts for name in VERDICTS), Counter())
    kinds = ["signature", "step", "drop", "conflict", "commitment", "opening"]
    kinds += ["key", "share", "face", "within", "blind", "rekey"]
    kinds += ["deck shuffle", "hand shuffle", "denial shuffle", "recomputed shuffle"]
    assert [kind for kind in kinds if counts[kind] == 0] == []
    assert counts["unchecked"] == 0


def test_vector_values():
    x = secret_key(SEED, *CTX[:2])
    pair = b"".join(c.to_bytes(32, "little") for c in challenges(2, "example", SEED))
    computed = {
        'L("example", 1, "two", seed)': L("example", 1, "two", SEED).hex(),
        'H("example", 1, "two", seed)': H("example", 1, "two", SEED).hex(),
        'W("example", 1, "two", seed)': W("example", 1, "two", SEED).hex(),
        'D(seed, "example", 1)': D(SEED, "example", 1).hex(),
        'challenge("example", seed) 0 and 1': pair.hex(),
        "order(seed, seed, 10)": order(SEED, SEED, 10),
        "x": x.to_bytes(32, "little").hex(),
        "Y": mul(x, G).hex(),
        "M(0), M(53)": [M(0).hex(), M(53).hex()],
        "h, h0": [hash_point("generator", i).hex() for i in (0, 1)],
    }
    others = {"about", "seed", "ctx", "points to reject", "multiples", "rekey", "shuffle"}
    assert computed == {name: value for name, value in VECTORS.items() if name not in others}


@pytest.mark.parametrize("name", VECTORS["points to reject"])
def test_vector_point_is_rejected(name):
    with pytest.raises(Rejected, match="bad point"):
        point(bytes.fromhex(VECTORS["points to reject"][name]))


def test_vector_multiples():
    for v in cases("multiples"):
        holds = multiples_holds(CTX, v["purpose"], v["K"], points(v["B"]), points(v["R"]), v["proof"])
        assert holds == (v["outcome"] == "accept")


def test_vector_rekeys():
    for v in cases("rekey"):
        holds = rekey_holds(CTX, v["Y"], v["Y'"], pile(v["before"]), pile(v["after"]), v["proof"])
        assert holds == (v["outcome"] == "accept")


def test_vector_shuffles():
    for v in cases("shuffle"):
        shuffle = [v[field] for field in SHUFFLE_FIELDS]
        if v["outcome"] == "accept":
            before, after = check_shuffle(CTX, v["Y"], shuffle)
            assert shuffled(SEED, CTX, v["Y"], before) == after
        else:
            with pytest.raises(Rejected, match="false shuffle proof"):
                check_shuffle(CTX, v["Y"], shuffle)


def test_wrong_shuffle_proofs_are_rejected():
    v = next(case for case in cases("shuffle") if case["outcome"] == "accept")
    good = [v[field] for field in SHUFFLE_FIELDS]
    wrong = [(CTX, G, good), ([*CTX[:4], CTX[4] + 1], v["Y"], good)]
    wrong += [(CTX, v["Y"], [*good[:i], good[i][64:] + good[i][:64], *good[i + 1 :]]) for i in range(4)]
    wrong += [(CTX, v["Y"], [*good[:4], flipped(good[4], at)]) for at in range(0, len(good[4]), 32)]
    for case in wrong:
        with pytest.raises(Rejected, match="false shuffle proof"):
            check_shuffle(*case)
    unreduced = (int.from_bytes(good[4][-32:], "little") + Q).to_bytes(32, "little")
    with pytest.raises(Rejected, match="not reduced"):
        check_shuffle(CTX, v["Y"], [*good[:4], good[4][:-32] + unreduced])


def test_a_true_shuffle_of_another_pile_is_rejected():
    v = next(case for case in cases("shuffle") if case["outcome"] == "accept")
    table = Table(CTX[0], 1, Counter())
    table.keys, table.deck = {0: v["Y"]}, pile(v["after"])
    entry = Entry(b"", 0, 0, CTX, b"", "shuffle", [v[field] for field in SHUFFLE_FIELDS])
    with pytest.raises(Rejected, match="not of the deck"):
        table.apply("shuffle", [entry])


def test_a_wrong_seed_is_rejected():
    entry = Entry(b"", 0, 0, CTX, b"", "open", bytes(32))
    with pytest.raises(Rejected, match="seal"):
        verified("pokeruno-1.log").table.on_open(entry)


@pytest.mark.parametrize(
    "encoding", ["cc01", "d001", "d90161", "dc0000", "80", "ca00000000", "d40100", "c0c0"]
)
def test_msgpack_outside_the_subset_is_rejected(encoding):
    with pytest.raises(Rejected):
        unpack(bytes.fromhex(encoding))


def test_a_flipped_bit_is_rejected_throughout_a_short_log():
    data = file_of(frames(stored("pokeruno-1.log"))[0][:4])
    verify(data)
    for at in range(0, len(data), 4):
        with pytest.raises(Rejected):
            verify(flipped(data, at))


def test_a_flipped_bit_is_rejected_late_in_a_log():
    data = stored("saved-1.log")
    with pytest.raises(Rejected, match="bad signature"):
        verify(flipped(data, len(data) - 100))


def test_missing_and_repeated_records_are_rejected():
    records = frames(stored("pokeruno-1.log"))[0][:7]
    with pytest.raises(Rejected, match="chain is broken"):
        verify(file_of(records[:3] + records[4:]))
    with pytest.raises(Rejected, match="repeated"):
        verify(file_of(records + records[-1:]))


def test_a_well_signed_false_reveal_is_rejected():
    signers = [SigningKey(bytes([seat]) * 32) for seat in range(2)]
    players = [[bytes(signer.verify_key), "Name", bytes(32), False] for signer in signers]
    records = [pack(["terms", 1, "dvorak", 1, [], None, players, bytes(16), 0])]
    game_id = previous = H("game", records[0])
    steps = [("agree", None), ("commit", [bytes(32)] * 2), ("reveal", [G, bytes(32), bytes(64)])]
    for step, (task, payload) in enumerate(steps):
        ids = []
        for seat, signer in enumerate(signers):
            body = pack(["entry", game_id, 0, seat, step, previous, bytes(32), [], task, pack(payload)])
            records.append(pack(["signed", body, signer.sign(L("record", body)).signature]))
            ids.append(H("record", body))
        previous = H("head", ids)
    with pytest.raises(Rejected, match="commitment"):
        verify(file_of(records))


def test_a_file_that_ends_inside_a_frame_is_torn():
    assert verify(file_of(frames(stored("pokeruno-1.log"))[0][:4])[:-1]).torn
