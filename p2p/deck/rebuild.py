"""A new deck after a drop, when the old one is locked under a key that has left.

Those who stay shuffle all the unseen cards, and add copies of their hands. Each multiplies them all by
a secret, so that decrypting gives tags: equal for equal cards, and naming none. Held cards are struck out.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from engine.game import Move, Seat
from p2p import wire
from p2p.deck import group
from p2p.deck.cipher import Ciphers, in_the_open, pile_of, points_of, read_pile, write_pile
from p2p.deck.group import BASE, each, mul
from p2p.deck.linear import Multiples, Rekeyed, rekey
from p2p.deck.rounds import InTurn, Mixing, Sharing
from p2p.deck.state import Checked, Continuation, DeckState, Task
from p2p.deck.task_name import TaskName
from p2p.deck.transcript import Context, Prover, secret_scalars, transcript


def begin(state: DeckState) -> "Remixing":
    return Remixing(state, in_the_open(sorted(state.unseen), state.joint_key), 0)


class Remixing(Mixing):
    name = TaskName.REBUILD_SHUFFLE

    def after_all(self, pile: Ciphers) -> Continuation:
        return Continuation(Copying(self.state, pile))


@dataclass(frozen=True, eq=False, repr=False)
class Copying(Task[Ciphers]):
    name = TaskName.REBUILD_COPY
    unseen: Ciphers

    def write(self, me: Prover, move: Move | None) -> object:
        return rekey(me, self.state.joint_key, self.state.hands[me.at.seat])

    def check(self, at: Context, payload: object) -> Checked[Ciphers]:
        hand, (encoded, proof) = self.state.hands[at.seat], wire.array(payload, "a hand's copy", 2)
        copies = read_pile(encoded, len(hand))
        Rekeyed(self.state.keys[at.seat], self.state.joint_key, hand, copies).check(at, proof)
        return Checked(copies, ("handover",))

    def finish(self, values: Mapping[Seat, Ciphers]) -> Continuation:
        held = tuple(card for seat in self.writers for card in values[seat])
        return Continuation(Blinding(self.state, self.unseen + held, 0, self.unseen))


@dataclass(frozen=True, eq=False, repr=False)
class Blinding(InTurn):
    name = TaskName.REBUILD_BLIND
    unseen: Ciphers

    def write(self, me: Prover, move: Move | None) -> object:
        about = transcript("blind-input", me.at, write_pile(self.pile))
        (factor,) = secret_scalars(me.seed, "blind", about, 1)
        before = points_of(self.pile)
        claim = Multiples("blind", mul(factor, BASE), before, each(lambda point: mul(factor, point), before))
        return claim.key, b"".join(claim.results), claim.prove(me, factor)

    def check(self, at: Context, payload: object) -> Checked[Ciphers]:
        fields, before = wire.array(payload, "a blinding", 3), points_of(self.pile)
        # The identity is refused here, and so is a factor of zero.
        (key,), after = group.read_points(fields[0], 1), group.read_points(fields[1], len(before))
        Multiples("blind", key, before, after).check(at, fields[2], "it did not blind all the cards alike")
        return Checked(pile_of(after), ("blinding",))

    def after_all(self, pile: Ciphers) -> Continuation:
        return Continuation(Tagging(self.state, pile, (None,) * len(pile), self.unseen))


@dataclass(frozen=True, eq=False, repr=False)
class Tagging(Sharing):
    name = TaskName.REBUILD_TAG
    unseen: Ciphers

    def stripped(self, pile: Ciphers) -> Continuation:
        held = {tag.b for tag in pile[len(self.unseen) :]}
        deck = tuple(card for card, tag in zip(self.unseen, pile, strict=False) if tag.b not in held)
        return Continuation(replace(self.state, deck=deck, searched=False))
