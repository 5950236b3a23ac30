"""Reading a log with some seats' seeds: the only place where hidden cards become known."""

from collections.abc import Mapping

from engine.cards import Card, Cards
from engine.game import Event, Seat
from engine.view import View, make_view
from p2p.deck.ceremony import key_secret
from p2p.deck.choice import Choice
from p2p.deck.cipher import Cipher, Ciphers, decrypt
from p2p.deck.state import LoggedEvent, hidden
from p2p.log.steps import Step


class Viewer:
    def __init__(self, seeds: Mapping[Seat, bytes]) -> None:
        self._seeds = seeds
        self._known: dict[tuple[Seat, Cipher], Card] = {}
        self._events: list[Event] = []
        self._followed: list[tuple[Step, int]] = []
        """The steps behind `_events`, each with the number of events up to and with its own."""

    def view(
        self, step: Step, seat: Seat | None, *, choosing: bool = False, extra: tuple[Event, ...] = ()
    ) -> View:
        state, task = step.state, step.task
        hand = () if seat is None else self.hand(step, seat)
        ready = choosing and isinstance(task, Choice) and seat == task.choose.seat
        shown = self._read(step, task.choose.seat, task.shown) if ready and isinstance(task, Choice) else None
        return make_view(state.game, state.game_state, seat, hand, shown, (*self.history(step), *extra))

    def hand(self, step: Step, seat: Seat) -> Cards:
        return tuple(sorted(self._read(step, seat, step.state.hands[seat])))

    def openings(self, step: Step) -> tuple[Event, ...]:
        return tuple(Event("opened", seat, self.hand(step, seat)) for seat in sorted(self._seeds))

    def history(self, step: Step) -> list[Event]:
        fresh = []
        for past in step.back_to(None):
            if past.number < len(self._followed) and self._followed[past.number][0] is past:
                break
            fresh.append(past)
        if fresh:
            del self._followed[fresh[-1].number :]
            del self._events[self._followed[-1][1] if self._followed else 0 :]
        for past in reversed(fresh):
            self._events += (self._unseal(past, logged) for logged in past.events)
            self._followed.append((past, len(self._events)))
        return self._events[: self._followed[step.number][1]]

    def _unseal(self, step: Step, logged: LoggedEvent) -> Event:
        for seat, pile in logged.copies:
            if seat in self._seeds:
                cards = self._read(step, seat, pile)
                in_order = logged.event.kind != "looked"
                return logged.event._replace(cards=cards if in_order else tuple(sorted(cards)))
        return logged.event

    def _read(self, step: Step, seat: Seat, pile: Ciphers) -> Cards:
        if seat not in self._seeds:
            return hidden(len(pile))
        if new := [cipher for cipher in pile if (seat, cipher) not in self._known]:
            cards = decrypt(new, key_secret(self._seeds[seat], step.game, step.state.keyed_at))
            self._known.update(((seat, cipher), card) for cipher, card in zip(new, cards, strict=True))
        return tuple(self._known[seat, cipher] for cipher in pile)
