"""The plain dealer, who sees every card: for tests, simulation and the bots' look-ahead."""

from collections.abc import Sequence
from typing import Any, Protocol

from engine import dealing
from engine.cards import Card
from engine.game import (
    DECK,
    AnyGame,
    Choose,
    Deal,
    Event,
    Flip,
    Move,
    Need,
    Over,
    Seat,
    Setup,
    Shed,
    Show,
    Shuffle,
    Take,
    TurnUp,
)
from engine.view import IllegalMove, View, as_seen_by, in_public, make_view


class Chance(Protocol):
    """A seeded `random.Random` is one."""

    def shuffle(self, items: list[int], /) -> None: ...


class PlainDealer:
    """Runs a game from one choice to the next. The deck's top is its first card."""

    def __init__(
        self, game: AnyGame, state: Any, deck: list[Card], hands: list[list[Card]], chance: Chance
    ) -> None:
        self.game = game
        self.state = state
        self.deck = deck
        self.hands = hands
        self.chance = chance
        self.events: list[Event] = []
        self._seen: dict[Seat | None, list[Event]] = {}
        self.need = self._run()

    @classmethod
    def start(cls, game: AnyGame, setup: Setup, chance: Chance) -> "PlainDealer":
        return cls(game, game.start(setup), [], [[] for _ in range(setup.players)], chance)

    def pile(self, pile: int) -> list[Card]:
        return self.deck if pile == DECK else self.hands[pile]

    def view(self, seat: Seat | None) -> View:
        hand = () if seat is None else self.hands[seat]
        shown = self.pile(self.need.source) if isinstance(self.need, Choose) else None
        history = self._seen.setdefault(seat, [])
        history += [as_seen_by(event, (seat,)) for event in self.events[len(history) :]]
        return make_view(self.game, self.state, seat, hand, shown, history)

    def play(self, move: Move) -> None:
        """Make the move that is due, or raise IllegalMove and change nothing."""
        if not isinstance(self.need, Choose):
            raise IllegalMove("The game is over.")
        seat, source = self.need.seat, self.pile(self.need.source)
        if reason := make_view(self.game, self.state, seat, self.hands[seat], source, ()).refusal(move):
            raise IllegalMove(reason)
        self.play_legal(move)

    def play_legal(self, move: Move) -> None:
        """Make a move that came from the game's own list."""
        choice = self.need
        assert isinstance(choice, Choose)
        source = self.pile(choice.source)
        for card in move.cards:
            source.remove(card)
        if choice.unseen_to is not None and move.cards:
            self.pile(choice.unseen_to).extend(move.cards)
            self.events.append(dealing.passed(choice, move.cards))
        self._go_on(self.game.play(self.state, in_public(choice, move)))

    def leave(self, seats: tuple[Seat, ...]) -> None:
        for seat in seats:
            self.deck += self.hands[seat]
            self.hands[seat] = []
        self.chance.shuffle(self.deck)
        self._go_on(self.game.leave(self.state, seats))

    def _go_on(self, result: tuple[Any, Sequence[Event]]) -> None:
        self.state = result[0]
        self.events += result[1]
        self.need = self._run()

    def _run(self) -> Choose | Over:
        while not isinstance(need := self.game.need(self.state), Choose | Over):
            self.state, events = self.game.dealt(self.state, self._carry_out(need))
            self.events += events
        if isinstance(need, Choose) and need.source != need.seat:
            self.events.append(dealing.looked(need, tuple(sorted(self.pile(need.source)))))
        return need

    def _carry_out(self, need: Need) -> tuple[int, ...]:
        match need:
            case Deal(seats):
                cards = self._top(len(seats))
                for seat in dict.fromkeys(seats):
                    drawn = tuple(card for to, card in zip(seats, cards, strict=True) if to == seat)
                    self.hands[seat] += drawn
                    self.events.append(dealing.drew(seat, drawn))
            case TurnUp(count):
                return self._top(count)
            case Shuffle(add):
                self.deck += add
                self.chance.shuffle(self.deck)
                self.events.append(dealing.shuffled(add, len(self.deck)))
            case Flip(count):
                order = list(range(count))
                self.chance.shuffle(order)
                return tuple(order)
            case Show(seat):
                return tuple(sorted(self.hands[seat]))
            case Shed(seat, cards):
                for card in cards:
                    self.hands[seat].remove(card)
            case Take(seat, cards):
                self.hands[seat] += cards
        return ()

    def _top(self, count: int) -> tuple[Card, ...]:
        assert count <= len(self.deck), "the game asked for more cards than the deck holds"
        cards = tuple(self.deck[:count])
        del self.deck[:count]
        return cards
