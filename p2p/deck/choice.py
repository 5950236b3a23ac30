"""A player's move, with the proof that the hidden cards bear it out."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from engine import dealing
from engine.cards import ALL_CARDS, Card
from engine.game import DECK, Choose, Move, Seat
from engine.view import in_public
from p2p import wire
from p2p.deck import hands, shuffle
from p2p.deck.cipher import Ciphers, decrypt, read_pile
from p2p.deck.linear import Rekeyed, rekey
from p2p.deck.state import Checked, Continuation, LoggedEvent, Task, hidden
from p2p.deck.task_name import TaskName
from p2p.deck.transcript import Context, Prover
from p2p.errors import ProtocolError

MAX_ARGS = 32
NO_PROOF = (b"", None, b"")


class CheckedMove(NamedTuple):
    move: Move
    places: tuple[int, ...] = ()
    shuffled: Ciphers | None = None
    """The mover's own hand, to which the places refer."""
    handed: Ciphers = ()


@dataclass(frozen=True, eq=False, repr=False)
class Choice(Task[CheckedMove]):
    name = TaskName.MOVE
    choose: Choose
    shown: Ciphers
    """The source, under the mover's key."""
    source: Ciphers
    """The same cards in the same order, under the source's own key."""

    @property
    def writers(self) -> tuple[Seat, ...]:
        return (self.choose.seat,)

    @property
    def _own(self) -> bool:
        return self.choose.source == self.choose.seat

    def write(self, me: Prover, move: Move | None) -> object:
        assert move is not None
        key, hand = self.state.keys[me.at.seat], self.state.hands[me.at.seat]
        if not move.cards:
            allowed = self._allowed(in_public(self.choose, move))
            proof = NO_PROOF if allowed is None else (b"", *hands.prove_within(me, key, hand, allowed))
            return move.kind, move.args, b"", *proof
        pile, shuffled = shuffle.make(me, key, hand) if self._own else (self.shown, None)
        places = bytes(map(decrypt(pile, me.secret).index, move.cards))
        taken = tuple(pile[place] for place in places)
        if self.choose.unseen_to is None:
            cards, backing = bytes(move.cards), hands.faces(key, taken, move.cards).prove(me, me.secret)
        else:
            cards, backing = rekey(me, self.state.key_of(self.choose.unseen_to), taken)
        return move.kind, move.args, places, cards, shuffled, backing

    def check(self, at: Context, payload: object) -> Checked[CheckedMove]:
        kind, args, encoded_places, cards, shuffled, proof = wire.array(payload, "a move", 6)
        places = self._read_places(encoded_places)
        face_up = self.choose.unseen_to is None
        named = hands.read_cards(cards, len(places)) if face_up else hidden(len(places))
        move = Move(wire.string(kind, "a move's kind"), named, _read_args(args))
        if reason := self.state.game.refusal(self.state.game_state, move):
            raise ProtocolError(f"its move is illegal: {reason}")
        if not places:
            return self._check_cardless(at, move, (cards, shuffled, proof))

        key = self.state.keys[at.seat]
        if not self._own and shuffled is not None:
            raise ProtocolError("it shuffles a pile that is not its own")
        done = shuffle.check(at, key, self.shown, shuffled) if self._own else None
        taken = tuple((done.after if done else self.shown)[place] for place in places)
        handed: Ciphers = ()
        if self.choose.unseen_to is None:
            hands.faces(key, taken, named).check(at, proof, "it names a card that is not there")
        else:
            handed = read_pile(cards, len(places))
            Rekeyed(key, self.state.key_of(self.choose.unseen_to), taken, handed).check(at, proof)
        proofs = (*(["hand shuffle"] if done else []), "face" if face_up else "handover")
        return Checked(CheckedMove(move, places, done.after if done else None, handed), proofs, done)

    def _check_cardless(self, at: Context, move: Move, backing: tuple[object, ...]) -> Checked[CheckedMove]:
        allowed = self._allowed(move)
        if backing[0] != b"" or (allowed is None and backing != NO_PROOF):
            raise ProtocolError("it carries a proof that its move does not call for")
        if allowed is None:
            return Checked(CheckedMove(move))
        hands.check_within(at, self.state.keys[at.seat], self.state.hands[at.seat], allowed, *backing[1:])
        return Checked(CheckedMove(move), ("cannot play",))

    def finish(self, values: Mapping[Seat, CheckedMove]) -> Continuation:
        choose, (move, places, shuffled, handed) = self.choose, values[self.choose.seat]
        source, shown = shuffled or self.source, shuffled or self.shown
        state = self.state.with_pile(choose.source, tuple(c for p, c in enumerate(source) if p not in places))
        state = replace(state, searched=state.searched or choose.source == DECK)
        played = state.game.play(state.game_state, move)
        if choose.unseen_to is None or not places:
            return state.with_face_up(move.cards).after(played)
        copies = {
            choose.source: tuple(source[place] for place in places),
            choose.seat: tuple(shown[place] for place in places),
            choose.unseen_to: handed,
        }
        copies.pop(DECK, None)
        state = state.with_pile(choose.unseen_to, state.pile(choose.unseen_to) + handed)
        return state.after(played, LoggedEvent(dealing.passed(choose, move.cards), tuple(copies.items())))

    def _allowed(self, move: Move) -> list[Card] | None:
        """The cards to which the move confines the mover's hand; None if there is nothing to prove."""
        denied = self.state.game.denies(self.state.game_state, move)
        return sorted(self.state.unseen - denied) if denied and self.state.hands[self.choose.seat] else None

    def _read_places(self, value: object) -> tuple[int, ...]:
        places = tuple(wire.blob(value, "the places")[: len(ALL_CARDS) + 1])
        if len(set(places).intersection(range(len(self.shown)))) != len(places):
            raise ProtocolError("it takes a card twice, or from a place that does not exist")
        return places


def _read_args(value: object) -> tuple[int | str, ...]:
    args = wire.array(value, "a move's arguments")
    if len(args) > MAX_ARGS or not all(type(arg) in (int, str) for arg in args):
        raise ProtocolError(f"a move's arguments should be at most {MAX_ARGS} numbers or words")
    return args
