"""The steps before the first card and after the last: agree, commit, reveal; acknowledge, open."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from engine.game import Move, Seat
from p2p import wire
from p2p.deck import group, parallel, shuffle
from p2p.deck.group import BASE, Point, Scalar, mul
from p2p.deck.linear import Multiples
from p2p.deck.state import Checked, Continuation, Task
from p2p.deck.task_name import TaskName
from p2p.deck.transcript import SEED_BYTES, Context, Prover
from p2p.errors import ProtocolError
from p2p.hashing import DIGEST_BYTES, derive, digest

COIN_BYTES = 32


def key_secret(seed: bytes, game: bytes, drops: int) -> Scalar:
    return group.to_scalar(derive(seed, "key", game, drops))


def _coin(seed: bytes, game: bytes, drops: int) -> bytes:
    """A drop starts the commitments again with new coins, since the old ones may have been seen."""
    return derive(seed, "coin", game, drops)[:COIN_BYTES]


def _seal(at: Context, seed: bytes) -> bytes:
    return digest("seal", at.game, at.seat, seed)


def _commitment(at: Context, key: Point, coin: bytes) -> bytes:
    return digest("commitment", at.game, at.drops, at.seat, key, coin)


def _key_and_coin(at: Context, seed: bytes, drops: int) -> tuple[Point, bytes]:
    return mul(key_secret(seed, at.game, drops), BASE), _coin(seed, at.game, drops)


@parallel.proof
def _check_origin(done: shuffle.Shuffled, seed: bytes) -> None:
    if not shuffle.follows_from(seed, done):
        raise ProtocolError(f"its shuffle at step {done.at.step} did not come from its seed")


class _Signature(Task[None]):
    """A step whose entries have no payload. Signing at this position is the whole message."""

    def write(self, me: Prover, move: Move | None) -> object:
        return None

    def check(self, at: Context, payload: object) -> Checked[None]:
        if payload is not None:
            raise ProtocolError("it should be empty")
        return Checked(None)


class Agree(_Signature):
    name = TaskName.AGREE

    def finish(self, values: Mapping[Seat, None]) -> Continuation:
        return Continuation(Commit(self.state))


class Commit(Task[tuple[bytes, bytes]]):
    name = TaskName.COMMIT

    def write(self, me: Prover, move: Move | None) -> object:
        return _seal(me.at, me.seed), _commitment(me.at, *_key_and_coin(me.at, me.seed, me.at.drops))

    def check(self, at: Context, payload: object) -> Checked[tuple[bytes, bytes]]:
        seal, commitment = (wire.blob(p, "a hash", DIGEST_BYTES) for p in wire.array(payload, "a commit", 2))
        return Checked((seal, commitment))

    def finish(self, values: Mapping[Seat, tuple[bytes, bytes]]) -> Continuation:
        state = replace(self.state, seals={seat: seal for seat, (seal, _) in values.items()})
        return Continuation(Reveal(state, {seat: commitment for seat, (_, commitment) in values.items()}))


@dataclass(frozen=True, eq=False, repr=False)
class Reveal(Task[tuple[Point, bytes]]):
    name = TaskName.REVEAL
    commitments: Mapping[Seat, bytes]

    def write(self, me: Prover, move: Move | None) -> object:
        key, coin = _key_and_coin(me.at, me.seed, me.at.drops)
        return key, coin, Multiples("key", key, (), ()).prove(me, me.secret)

    def check(self, at: Context, payload: object) -> Checked[tuple[Point, bytes]]:
        fields = wire.array(payload, "a reveal", 3)
        (key,), coin = group.read_points(fields[0], 1), wire.blob(fields[1], "a coin", COIN_BYTES)
        if _commitment(at, key, coin) != self.commitments[at.seat]:
            raise ProtocolError("the key and coin that it reveals are not the ones that it committed to")
        Multiples("key", key, (), ()).check(at, fields[2], "it does not prove that it knows its key's secret")
        return Checked((key, coin), ("key",))

    def finish(self, values: Mapping[Seat, tuple[Point, bytes]]) -> Continuation:
        keys = {seat: key for seat, (key, _) in values.items()}
        coins = {seat: coin for seat, (_, coin) in values.items()}
        return Continuation(replace(self.state, keys=keys, coins=coins))


class Acknowledge(_Signature):
    name = TaskName.ACKNOWLEDGE

    def finish(self, values: Mapping[Seat, None]) -> Continuation:
        return Continuation(Open(self.state))


class Open(Task[bytes | None]):
    """Each seat reveals its seed, or declines with an empty payload."""

    name = TaskName.OPEN

    def write(self, me: Prover, move: Move | None) -> object:
        return me.seed if self.state.keys else None

    def check(self, at: Context, payload: object) -> Checked[bytes | None]:
        if payload is None:
            return Checked(None)
        state, seed = self.state, wire.blob(payload, "a seed", SEED_BYTES)
        if not state.keys or _seal(at, seed) != state.seals[at.seat]:
            raise ProtocolError("the seed that it opens is not the one that it committed to")
        if _key_and_coin(at, seed, state.keyed_at) != (state.keys[at.seat], state.coins[at.seat]):
            raise ProtocolError("its key and coin did not come from its seed")
        earlier = state.shuffles
        while earlier:
            done, earlier = earlier
            if done.at.seat == at.seat:
                _check_origin(done, seed)
        return Checked(seed)

    def finish(self, values: Mapping[Seat, bytes | None]) -> Continuation:
        return Continuation(Closed(self.state))


class Closed(_Signature):
    name = TaskName.CLOSED

    @property
    def writers(self) -> tuple[Seat, ...]:
        return ()

    def finish(self, values: Mapping[Seat, None]) -> Continuation:
        raise AssertionError("nobody writes after the openings")
