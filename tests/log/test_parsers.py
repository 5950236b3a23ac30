import io
import random
import struct
import tracemalloc
from dataclasses import replace

import msgpack
import pytest

from p2p import wire
from p2p.audit.report import verify, verify_stream
from p2p.errors import ProtocolError, Unreadable
from p2p.log import framing, records
from p2p.log.framing import LOG_HEADING, frame
from p2p.log.proposal import Proposal
from p2p.log.terms import Terms
from tests.support import parsers
from tests.support.sitting import Sitting, log_of

pytestmark = pytest.mark.usefixtures("toy")

ODD_VALUES = [
    None,
    True,
    0,
    -1,
    2**40,
    54,
    "",
    "x" * 70,
    "\x1b[2J",
    b"",
    bytes(32),
    bytes(64),
    (),
    (None,),
    ((),),
]


def damaged(data, rng):
    start = rng.randrange(len(data))
    end = start + rng.choice([0, 1, 1, 4, 200])
    return (
        data[:start]
        + rng.choice([b"", rng.randbytes(1), rng.randbytes(end - start), data[end:][:50]])
        + data[end:]
    )


def reshaped(value, rng):
    """A well-formed value with one part of another type, size or place."""
    if not isinstance(value, tuple) or not value or rng.random() < 0.15:
        return rng.choice(ODD_VALUES)
    index = rng.randrange(len(value))
    middle = rng.choice([(), (value[index],) * 2, *[(reshaped(value[index], rng),)] * 4])
    return (*value[:index], *middle, *value[index + 1 :])


@pytest.mark.parametrize(
    ("target", "count"), [(parsers.frames, 2000), (parsers.entries, 2000), (parsers.logs, 60)]
)
def test_damaged_input_is_refused_cleanly(target, count):
    rng, examples = random.Random(1), parsers.examples(target)
    for data in examples + [damaged(rng.choice(examples), rng) for _ in range(count)]:
        target(data)


def test_values_of_the_wrong_shape_are_refused_cleanly():
    rng, examples = random.Random(2), parsers.examples(parsers.entries)
    terms = wire.unpack(Sitting().terms.encode())
    for data in rng.choices(examples, k=3000):
        parsers.entries(data[:1] + wire.pack(reshaped(wire.unpack(data[1:]), rng)))
        parsers.frames(wire.pack(reshaped(terms, rng)))


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"\xcc\x05", "canonical"),
        (b"\xd0\x05", "canonical"),
        (b"\xd9\x01a", "canonical"),
        (b"\x01\x01", "not msgpack"),
        (b"\xa1\xff", "not msgpack"),
        (b"\x80", "type"),
        (msgpack.packb({1: 2}), "not msgpack"),
        (msgpack.packb(1.5), "type"),
        (b"\xd6\xff\0\0\0\0", "type|not msgpack"),
        (b"\x91" * 9 + b"\0", "nested"),
        (b"\x91" * 100_000 + b"\0", "not msgpack"),
        (b"\xdd\xff\xff\xff\xff", "not msgpack"),
        (wire.pack([0] * 513), "not msgpack"),
        (wire.pack([[0] * 500] * 9), "more than 4096"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_what_is_not_a_canonical_value(data, reason):
    with pytest.raises(ProtocolError, match=reason):
        wire.unpack(data)


def test_typed_access():
    for read, value in [
        (wire.integer, True),
        (wire.integer, -1),
        (wire.integer, 2**32),
        (wire.string, b"x"),
        (wire.string, "x" * 65),
        (wire.blob, "x"),
        (wire.array, b"x"),
    ]:
        with pytest.raises(ProtocolError, match="the thing should be"):
            read(value, "the thing")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"house_rules": ("seven-matches-bank",)}, "house rule"),
        ({"house_rules": ("separate-piles",) * 2}, "house rule"),
        ({"first": 2}, "first player"),
        ({"table": b""}, "table's id"),
        ({"opened_at": 2**40}, "the time"),
        ({"players": ()}, "number of players"),
        ({"game": "whist"}, "Update"),
        ({"rules_version": 99}, "Update"),
    ],
    ids=str,
)
def test_bad_terms(changes, reason):
    with pytest.raises((ProtocolError, Unreadable), match=reason):
        Terms.decode(replace(Sitting().terms, **changes).encode())


@pytest.mark.parametrize("changes", [{"name": "x" * 25}, {"nonce": b""}, {"bot": 1}], ids=str)
def test_bad_players(changes):
    terms = Sitting().terms
    with pytest.raises(ProtocolError, match="should be"):
        Terms.decode(
            replace(terms, players=(terms.players[0]._replace(**changes), terms.players[1])).encode()
        )


def test_terms_of_another_kind_or_version():
    fields = wire.unpack(Sitting().terms.encode())
    with pytest.raises(ProtocolError, match="does not begin with"):
        Terms.decode(wire.pack(("other", *fields[1:])))
    with pytest.raises(Unreadable, match="format 2"):
        Terms.decode(wire.pack(("terms", 2, "anything")))


def test_signed_names_are_made_safe_and_told_apart():
    terms = Sitting(players=3).terms
    names = ("Ann\x1b[2J\u202e", "ann[2j", "\0")
    players = tuple(player._replace(name=name) for player, name in zip(terms.players, names, strict=True))
    assert Terms.decode(replace(terms, players=players).encode()).names == ("Ann[2J", "ann[2j 2", "Player")


def test_malformed_records():
    sitting = Sitting(players=3)
    terms, leaver = sitting.terms, ((2, "silent"),)
    entry, other = sitting.entry(0, None), sitting.entry(1, None)
    low, high = records.conflict(entry, other).pair
    _, body, signature = wire.unpack(entry.raw)
    for reason, value in [
        ("signature is wrong", ("signed", body, wire.unpack(other.raw)[2])),
        ("kind of record", ("singed", body, signature)),
        ("another game", wire.unpack(Sitting(players=3, seed=1).entry(0, None).raw)),
        ("out of order", ("conflict", high.raw, low.raw)),
        ("should be a list", ("bundle",)),
        ("should be a list", ("bundle", *[entry.raw] * 4)),
    ]:
        with pytest.raises(ProtocolError, match=reason):
            records.read(wire.pack(value), terms)

    for reason, sign in [
        ("is over 65536", lambda: sitting.entry(0, bytes(70_000))),
        ("number of drops", lambda: sitting.entry(0, None, drops=4)),
        ("a step", lambda: sitting.entry(0, None, step=-1)),
        ("log's hash", lambda: sitting.entry(0, None, previous=b"")),
        ("state's hash", lambda: sitting.entry(0, None, state=b"")),
        ("a task", lambda: sitting.entry(0, None, task=5)),
        ("a payload", lambda: sitting.entry(0, None, encoded=5)),
        ("kind of record", lambda: sitting.entry(0, None, freed=[other.raw])),
        (
            "had no say",
            lambda: sitting.entry(0, None, freed=[sitting.sign(2, "refuse", 0, 0, (), leaver).raw]),
        ),
        ("no known kind", lambda: sitting.sign(0, "boast", 0)),
        ("drops nobody", lambda: sitting.ballot(0, "back", Proposal(0, 0, (), ()))),
        ("seat twice", lambda: sitting.ballot(0, "back", Proposal(1, 0, leaver, leaver))),
        ("unknown ground", lambda: sitting.ballot(0, "back", Proposal(0, 0, (), ((2, "rude"),)))),
        ("out of order", lambda: sitting.ballot(0, "back", Proposal(0, 0, (), (*leaver, (1, "silent"))))),
        ("a seat", lambda: sitting.ballot(0, "back", Proposal(0, 0, (), ((3, "silent"),)))),
        ("a head", lambda: sitting.sign(0, "vote", 0, 0, (), leaver, 1, b"")),
    ]:
        with pytest.raises(ProtocolError, match=reason):
            sign()


class Endless(io.RawIOBase):
    def __init__(self, start):
        self.start, self.served = io.BytesIO(start), 0

    def read(self, size):
        self.served += size
        return self.start.read(size).ljust(size, b"\x91")


@pytest.mark.parametrize(
    "start",
    [
        b"",
        LOG_HEADING,
        LOG_HEADING + struct.pack(">II", 2**31, 2**31 - 1),
        LOG_HEADING + frame(b"\x91" * 500_000),
    ],
    ids=["no heading", "no frame", "huge frame", "deep nesting"],
)
def test_endless_input_is_refused_after_little_reading_and_in_little_memory(start):
    stream = Endless(start)
    tracemalloc.start()
    try:
        assert verify_stream(stream).status in ("invalid", "unreadable")
        assert tracemalloc.get_traced_memory()[1] < 4_000_000
    finally:
        tracemalloc.stop()
    assert stream.served < 600_000


def test_a_log_has_a_size_limit(monkeypatch):
    sitting = Sitting().until("move")
    monkeypatch.setattr(framing, "MAX_LOG_BYTES", 5000)
    assert "over the limit" in verify(log_of(sitting.terms, sitting.machine.kept)).reason


def test_a_record_has_a_size_limit():
    assert "over the limit" in verify(LOG_HEADING + frame(bytes(records.MAX_RECORD_BYTES + 1))).reason
