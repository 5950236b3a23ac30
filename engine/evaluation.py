"""A seat's chance of winning, from what that seat knows.

A network learned by self-play (scripts/train.py) rates a position, even one with cards still to be drawn.
So a move is rated without dealing anything: it is made on the public state, followed through the mover's
next choices for as long as no hidden card comes into it, and the position reached is given to the network.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from math import comb, log
from operator import or_
from typing import Any, NamedTuple

from engine.belief import Belief, Place
from engine.cards import ALL_CARDS, Cards, without
from engine.game import AnyGame, Choose, Event, Move, Over, Pile, Seat, Shuffle, Take
from engine.masks import BITS
from engine.network import SCALE, Input, Network, read_weights
from engine.view import in_public

ODDS_STEPS = 8
"""A network is told a probability in eighths."""
_HOPELESS = 0.08
"""A quick choice passes over a family of moves if its first is this far behind the best."""
_PER_FAMILY = 10


class Odds:
    """How likely each hidden pile is to hold certain cards, as one seat sees it."""

    def __init__(self, piles: Mapping[Pile, Sequence[Place]]) -> None:
        self._piles = piles
        self._groups: dict[Pile, list[tuple[Place, int]]] = {}
        self._known: dict[tuple[Pile, int], int] = {}

    def holds(self, pile: Pile, cards: int) -> int:
        """The chance, in ODDS_STEPS, that a pile holds at least one card of a mask."""
        if not cards:
            return 0
        if (steps := self._known.get((pile, cards))) is None:
            none = 1.0
            for place, count in self._alike(pile):
                size = place.bit_count()
                none *= comb(size - (place & cards).bit_count(), count) / (comb(size, count) or 1)
            steps = self._known[pile, cards] = round(ODDS_STEPS * (1 - none))
        return steps

    def expects(self, pile: Pile, cards: int) -> float:
        """How many cards of a mask a pile holds, on average."""
        return sum([n * (place & cards).bit_count() / place.bit_count() for place, n in self._alike(pile)])

    def possible(self, pile: Pile) -> Cards:
        """Every card that a pile may hold."""
        cards = reduce(or_, self._piles.get(pile, ()), 0)
        return tuple([card for card in ALL_CARDS if cards >> card & 1])

    def seeing(self, pile: Pile, cards: Cards) -> "Odds":
        return Odds({**self._piles, pile: [BITS[card] for card in cards]})

    def _alike(self, pile: Pile) -> list[tuple[Place, int]]:
        if pile not in self._groups:
            self._groups[pile] = list(Counter(self._piles.get(pile, ())).items())
        return self._groups[pile]


class Correction(NamedTuple):
    """A network's odds are raised to a power and then divided, so that its chances come true.

    It overrates the moves that it picks, and at larger tables it learned among weaker players than itself.
    """

    power: float
    divisor: float


BETWEEN_TWO = Correction(1, 1.22)


class Search(NamedTuple):
    """How `expert` settles a choice between moves that the network rates much alike: by playing them on."""

    moves: int = 4
    doubt: float = 1
    """How far behind the best a move may be, as a multiple of the network's usual error."""
    effort: int = 500
    """About how many moves are simulated."""


@dataclass(frozen=True)
class Evaluator:
    """What a game supplies so that its positions can be rated."""

    inputs: Sequence[Input]
    features: Callable[[Any, Seat, Cards, Odds], Sequence[int]]
    """The value of each input, from the public state, a seat and its hand."""
    note: Callable[[Belief, Event], None]
    follow_ups: Callable[[Any, Cards], Sequence[Move]]
    """The likeliest answers to a choice that belongs to the move before it; none for any other choice."""
    families: Callable[[Any, Cards, Sequence[Move]], Iterable[Sequence[Move]]]
    """The moves worth a quick look, in groups whose members are of much the same worth."""
    near_end: Callable[[Any], bool]
    """Whether the game may end before anyone else chooses. Only then is `engine.endgame` asked."""
    turn_ups: Callable[[Any, Cards, int], Mapping[Cards, int]]
    """Groups the possible turn-ups that end the game alike, giving one example and a count for each."""
    package: str
    """Where its weights are."""
    among_many: Correction
    """Fitted to `python -m benchmarks.judging calibration`, on other games than those that check it."""
    calibrated: Collection[int]
    """The sizes of table at which docs/measurements.md shows that its chances come true."""
    search: Callable[[int], Search] = lambda players: Search()
    in_effect: Callable[[Any, Move], Move] = lambda state, move: move
    """Maps a move that can have no effect in this position to a pass. Other moves are unchanged."""
    last_round: Callable[[Any, Move | None], bool] = lambda state, move: False
    """Whether the game is in its last round, or will be after a move."""

    def network(self, players: int) -> Network:
        correction = BETWEEN_TWO if players <= 2 else self.among_many
        return _network(self.package, weights_file(players), tuple(self.inputs), correction)


def weights_file(players: int) -> str:
    """Two players have a network of their own. With more, what hurts one rival also helps another."""
    return "weights.txt" if players <= 2 else "weights-many.txt"


@cache
def _network(package: str, file: str, inputs: tuple[Input, ...], correction: Correction) -> Network:
    from importlib.resources import files

    weights = read_weights((files(package) / file).read_text(encoding="utf-8"))
    *output, bias = (round(correction.power * weight) for weight in weights["output"][0])
    return Network(inputs, weights | {"output": [[*output, bias - round(SCALE * log(correction.divisor))]]})


class Outlook:
    """One seat's opinion of positions and moves, given what it now knows of the hidden cards."""

    def __init__(self, game: AnyGame, evaluator: Evaluator, network: Network, seat: Seat, odds: Odds) -> None:
        self.game, self.evaluator, self.network, self.seat, self.odds = game, evaluator, network, seat, odds

    def chance(self, state: Any, hand: Cards) -> float:
        need = self.game.need(state)
        if isinstance(need, Over):
            return share(need, self.seat)
        if moves := self.follow_ups(state, hand):
            return max([self.chance(*self.after(state, hand, move)) for move in moves])
        return self.network(self.evaluator.features(state, self.seat, hand, self.odds))

    def follow_ups(self, state: Any, hand: Cards) -> Sequence[Move]:
        return self.evaluator.follow_ups(state, hand) if self._chooses(state) else ()

    def after(self, state: Any, hand: Cards, move: Move) -> tuple[Any, Cards]:
        """The state and the hand after this seat's move, up to the first thing that it cannot foresee."""
        game, choice = self.game, self.game.need(state)
        assert isinstance(choice, Choose)
        if choice.source == self.seat:
            hand = without(hand, move.cards)
        elif choice.unseen_to == self.seat:
            hand += move.cards
        state = game.play(state, in_public(choice, move))[0]
        while isinstance(need := game.need(state), (Shuffle, Take)):
            if isinstance(need, Take) and need.seat == self.seat:
                hand += need.cards
            state = game.dealt(state, ())[0]
        return state, hand

    def chance_with(self, state: Any, hand: Cards, move: Move) -> float:
        return self.chance(*self.after(state, hand, move))

    def quick_choice(self, state: Any, hand: Cards, source: Cards) -> tuple[Move, float]:
        """Nearly always the move rated highest, with its chance, for a fraction of the work."""
        families = list(self.evaluator.families(state, hand, self.game.moves(state, source)))
        chances = {family[0]: self.chance_with(state, hand, family[0]) for family in families}
        bar = max(chances.values()) - _HOPELESS
        for first, *others in families:
            if chances[first] > bar:
                spread = others[:: len(others) // _PER_FAMILY + 1]
                chances.update((move, self.chance_with(state, hand, move)) for move in spread)
        return max(chances.items(), key=lambda entry: entry[1])

    def line(self, state: Any, hand: Cards, move: Move, *, whole_turn: bool) -> tuple[Any, Cards]:
        """Where a move leads, with its best follow-ups; or with every choice that the mover can foresee."""
        state, hand = self.after(state, hand, move)
        while self._chooses(state) if whole_turn else self.follow_ups(state, hand):
            state, hand = self.after(state, hand, self.quick_choice(state, hand, hand)[0])
        return state, hand

    def _chooses(self, state: Any) -> bool:
        need = self.game.need(state)
        return isinstance(need, Choose) and need.seat == need.source == self.seat


def share(over: Over, seat: Seat) -> float:
    """A seat's share of the win."""
    return (seat in over.winners) / max(1, len(over.winners))


def grouped(moves: Iterable[Move], key: Callable[[Move], Hashable]) -> Iterable[list[Move]]:
    groups: dict[Hashable, list[Move]] = {}
    for move in moves:
        groups.setdefault(key(move), []).append(move)
    return groups.values()
