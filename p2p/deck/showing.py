"""A hand shown to everyone, or to one player. Its owner shuffles it first, so that places tell nothing."""

from collections.abc import Mapping
from dataclasses import dataclass

from engine import dealing
from engine.cards import Cards
from engine.game import Choose, Move, Seat
from p2p import wire
from p2p.deck import shuffle
from p2p.deck.choice import Choice
from p2p.deck.cipher import Ciphers, decrypt, in_the_open, read_pile
from p2p.deck.hands import faces, read_cards
from p2p.deck.linear import Rekeyed, rekey
from p2p.deck.state import Checked, Continuation, LoggedEvent, Task, hidden
from p2p.deck.task_name import TaskName
from p2p.deck.transcript import Context, Prover


@dataclass(frozen=True, eq=False, repr=False)
class Showing(Task[Cards]):
    name = TaskName.SHOW
    owner: Seat

    @property
    def writers(self) -> tuple[Seat, ...]:
        return (self.owner,)

    def write(self, me: Prover, move: Move | None) -> object:
        key = self.state.keys[self.owner]
        hand, payload = shuffle.make(me, key, self.state.hands[self.owner])
        cards = decrypt(hand, me.secret)
        return payload, bytes(cards), faces(key, hand, cards).prove(me, me.secret)

    def check(self, at: Context, payload: object) -> Checked[Cards]:
        key, fields = self.state.keys[self.owner], wire.array(payload, "a shown hand", 3)
        done = shuffle.check(at, key, self.state.hands[self.owner], fields[0])
        cards = read_cards(fields[1], len(done.after))
        faces(key, done.after, cards).check(at, fields[2], "the cards that it shows are not its hand")
        return Checked(tuple(sorted(cards)), ("hand shuffle", "face"), done)

    def finish(self, values: Mapping[Seat, Cards]) -> Continuation:
        cards = values[self.owner]
        return self.state.with_pile(self.owner, in_the_open(cards, self.state.keys[self.owner])).dealt(cards)


@dataclass(frozen=True, eq=False, repr=False)
class Lending(Task[tuple[Ciphers, Ciphers]]):
    """The owner of `choose.source` makes copies of its hand that only the chooser can read."""

    name = TaskName.LEND
    choose: Choose

    @property
    def writers(self) -> tuple[Seat, ...]:
        return (self.choose.source,)

    def write(self, me: Prover, move: Move | None) -> object:
        hand, payload = shuffle.make(me, self.state.keys[me.at.seat], self.state.hands[me.at.seat])
        return payload, *rekey(me, self.state.keys[self.choose.seat], hand)

    def check(self, at: Context, payload: object) -> Checked[tuple[Ciphers, Ciphers]]:
        key, fields = self.state.keys[at.seat], wire.array(payload, "a lent hand", 3)
        done = shuffle.check(at, key, self.state.hands[at.seat], fields[0])
        copies = read_pile(fields[1], len(done.after))
        Rekeyed(key, self.state.keys[self.choose.seat], done.after, copies).check(at, fields[2])
        return Checked((done.after, copies), ("hand shuffle", "handover"), done)

    def finish(self, values: Mapping[Seat, tuple[Ciphers, Ciphers]]) -> Continuation:
        hand, copies = values[self.choose.source]
        event = dealing.looked(self.choose, hidden(len(hand)))
        looked = LoggedEvent(event, ((self.choose.seat, copies), (self.choose.source, hand)))
        return Continuation(Choice(self.state, self.choose, copies, hand), (looked,))
