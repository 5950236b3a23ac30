"""Where the hidden cards may be, given all that one seat has seen."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import reduce
from itertools import pairwise
from operator import or_
from random import Random

from engine.cards import ALL_CARDS, HIDDEN, Card, Cards
from engine.game import DECK, AnyGame, Event, Pile
from engine.masks import EVERY_CARD, mask
from engine.view import View

Place = int
"""A face-down card, as a mask of the cards that it may be."""


class Belief:
    """What each place in each hidden pile may hold. The true card is never ruled out.

    When a card leaves a hand, nobody knows from which place, so neighbouring places pool what they may be.
    """

    def __init__(self) -> None:
        self.piles: dict[Pile, list[Place]] = defaultdict(list)

    def note(self, event: Event) -> None:
        """Take in an event of a kind that all games share. Any other is ignored."""
        seen = HIDDEN not in event.cards
        match event:
            case Event("shuffled"):
                self._mix([1 << card for card in event.cards])
            case Event("left", int(seat)):
                self._mix(self.piles.pop(seat, []))
            case Event("drew", int(seat)) if seen:
                self.turn_up(event.cards)
                self.enter(seat, event.cards)
            case Event("drew", int(seat)):
                self.piles[seat] += self.piles[DECK][: len(event.cards)]
                del self.piles[DECK][: len(event.cards)]
            case Event("looked", other=int(pile)) if seen:
                self.see(pile, event.cards)
            case Event("passed", other=int(source), number=int(to)) if seen:
                self.exit(source, event.cards)
                self.enter(to, event.cards)
            case Event("passed", other=int(source), number=int(to)):
                self.piles[to] += [reduce(or_, self.piles[source], 0)] * len(event.cards)
                for _ in event.cards:
                    self.piles[source] = _less_one(self.piles[source])

    def enter(self, pile: Pile, cards: Cards) -> None:
        self.piles[pile] += [1 << card for card in cards]

    def exit(self, pile: Pile, cards: Cards) -> None:
        """Known cards come out of a pile whose order does not matter."""
        for card in cards:
            places = self.piles[pile]
            possible = [place for place in places if place >> card & 1]
            self.piles[pile] = [place for place in places if not place >> card & 1] + _less_one(possible)
        self._rule_out(cards)

    def turn_up(self, cards: Cards) -> None:
        del self.piles[DECK][: len(cards)]
        self._rule_out(cards)

    def see(self, pile: Pile, cards: Cards) -> None:
        self._rule_out(cards)
        self.piles[pile] = [1 << card for card in cards]

    def lacks(self, pile: Pile, cards: Iterable[Card]) -> None:
        others = ~mask(cards)
        self.piles[pile] = [place & others for place in self.piles[pile]]

    def _rule_out(self, cards: Cards) -> None:
        for pile in self.piles:
            self.lacks(pile, cards)

    def _mix(self, added: list[Place]) -> None:
        places = self.piles[DECK] + added
        self.piles[DECK] = [reduce(or_, places, 0)] * len(places)


class Worlds:
    """Deals the hidden cards in ways that agree with a view.

    `note` tells a Belief of the game's own events. A view with part of its history missing still works.
    """

    def __init__(self, view: View, note: Callable[[Belief, Event], None]) -> None:
        sizes = pile_sizes(view.game, view.state)
        self._hands = [size for pile, size in sizes.items() if pile != DECK]
        hidden = EVERY_CARD & ~mask(view.game.face_up(view.state))
        belief = Belief()
        for event in view.history:
            belief.note(event)
            note(belief, event)
        if any(len(belief.piles[pile]) != size for pile, size in sizes.items()):
            belief.piles = {pile: [hidden] * size for pile, size in sizes.items()}
        if view.seat is not None:
            belief.see(view.seat, view.hand)
        if view.choice:
            belief.see(view.choice.source, view.source)

        places = [place & hidden for pile in sizes for place in belief.piles[pile]]
        options = {place: [card for card in ALL_CARDS if place >> card & 1] for place in places}
        self._options = [options[place] for place in places]
        self._tightest_first = sorted(range(len(places)), key=lambda index: len(self._options[index]))

    def sample(self, rng: Random) -> tuple[list[Card], list[list[Card]]]:
        """A deck, and each seat's hand."""
        holders: dict[Card, int] = {}
        for index in self._tightest_first:
            if free := [card for card in self._options[index] if card not in holders]:
                holders[rng.choice(free)] = index
            else:
                self._make_room(index, holders, set())
        cards = sorted(holders, key=holders.__getitem__)
        end = len(cards) - sum(self._hands)
        deck, hands = cards[:end], []
        for size in self._hands:
            hands.append(cards[end : end + size])
            end += size
        return deck, hands

    def _make_room(self, index: int, holders: dict[Card, int], tried: set[Card]) -> bool:
        """Find a card for a place by moving others along: an augmenting path."""
        for card in self._options[index]:
            if card not in tried:
                tried.add(card)
                if card not in holders or self._make_room(holders[card], holders, tried):
                    holders[card] = index
                    return True
        return False


def pile_sizes(game: AnyGame, state: object) -> dict[Pile, int]:
    """The deck's, and then each hand's."""
    deck, hands = game.sizes(state)
    return {DECK: deck, **dict(enumerate(hands))}


def _less_one(places: list[Place]) -> list[Place]:
    """What the remaining places may hold, after one has gone and nobody knows which."""
    return [a | b for a, b in pairwise(sorted(places, key=int.bit_count))]
