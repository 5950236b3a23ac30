"""Chances of winning for a seat's view and for each of its moves, for `expert`, hints and reviews."""

from collections.abc import Callable, Mapping, Sequence
from math import sqrt
from random import Random
from typing import Any, NamedTuple

from engine.belief import Belief, Worlds
from engine.cards import Card, Cards
from engine.evaluation import EVERY_CARD, Evaluator, Odds, Outlook, mask, share
from engine.game import DECK, AnyGame, Choose, Event, Move, Seat
from engine.lookahead import Playout, Policy, SharedLuck, best_move
from engine.plain import PlainDealer
from engine.view import View

MAX_MOVES = 150
"""Of more moves than this, only those that the game thinks worth a look are rated."""
CLOSER_LOOKS = 4
"""So many of the best moves are followed to the end of the mover's turn."""
EFFORT = 500
"""About how many moves are played in the mind, to settle a close choice."""
HEAD_START = 15
"""The network's opinion of a move counts for as much as this many playouts."""
OPTIMISM = 1.22
"""Between two, a network overstates its odds by this factor: the move that it picks tends to be one that it
overrates. With it, the two seats' chances add up to 1 on average. Larger tables are levelled in training."""
NOISE = 0.05
"""The least difference between two moves that is believed, in an even position."""


def noise(chance: float) -> float:
    """How far the network's opinion of two moves may be out. It errs less when a game is all but decided."""
    return NOISE * max(0.4, sqrt(4 * chance * (1 - chance)))


class Case(NamedTuple):
    """A move to be explained."""

    view: View
    move: Move
    instead: Move | None
    """A worse move to set it against."""
    chances: Mapping[Move, float]
    outlook: Outlook
    names: Sequence[str]


class NetworkAnalyst:
    def __init__(
        self, evaluator: Evaluator, reason: Callable[[Case], str], policy: Policy | None = None
    ) -> None:
        """Without a `policy` to play on by, `choose` goes by the network alone."""
        self.evaluator, self._reason, self._policy = evaluator, reason, policy
        self._belief = Belief()
        self._noted: tuple[Event, ...] = ()
        self._worlds: tuple[View, Worlds] | None = None

    def chance(self, view: View) -> float:
        """The share of the win that the view's seat can expect, if everyone plays well from here."""
        assert view.seat is not None
        if view.seat in view.seating.left:
            return 0.0
        if view.choice:
            return max(self.rate(view).values())
        return _sober(view, self.outlook(view).chance(view.state, view.hand))

    def rate(self, view: View, also: Move | None = None) -> dict[Move, float]:
        """That chance after each move. `also` is a legal move to be rated as closely as the best are."""
        return {move: _sober(view, chance) for move, chance in self._opinions(view, also).items()}

    def _opinions(self, view: View, also: Move | None = None) -> dict[Move, float]:
        outlook, state, hand, moves = self.outlook(view), view.state, view.hand, view.moves()
        if len(moves) > MAX_MOVES:
            moves = [move for family in self.evaluator.families(state, hand, moves) for move in family]
        chances = {move: outlook.chance_with(state, hand, move) for move in moves}
        ranked = sorted(chances, key=lambda move: -chances[move])
        for move in ranked[:CLOSER_LOOKS]:
            chances[move] = outlook.chance(*outlook.line(state, hand, move, whole_turn=True))
        # A move that had no closer look must not come out on top merely because the others had one.
        top = max(chances[move] for move in ranked[:CLOSER_LOOKS])
        chances = {move: min(chances[move], top) for move in ranked}
        if also and also not in ranked[:CLOSER_LOOKS]:
            chances[also] = outlook.chance(*outlook.line(state, hand, also, whole_turn=True))
        return chances

    def choose(self, view: View, rng: Random) -> Move:
        """The best move. Those that the network cannot tell apart are played on for a round in many deals."""
        chances = self._opinions(view)
        top = max(chances.values())
        close = [move for move, chance in chances.items() if top - chance < noise((top + chance) / 2)]
        close = sorted(close, key=lambda move: -chances[move])[:CLOSER_LOOKS]
        if self._policy is None or len(close) == 1 or top in (0, 1):
            return close[0]

        def estimate(state: Any, seat: Seat, hand: list[Card]) -> float:
            odds = _forgetful_odds(view.game, state, tuple(hand))
            return self.evaluator.network(self.evaluator.features(state, seat, tuple(hand), odds))

        playout = Playout(self._policy, len(view.seating.playing), estimate)
        candidates = [(move, HEAD_START * chances[move]) for move in close]
        return best_move(view, Worlds(view, self.evaluator.note), playout, candidates, EFFORT, rng)

    def play_out(self, view: View, moves: Sequence[Move], rng: Random) -> list[float]:
        """The chance after each move and everyone's answers, all in one random deal that fits the view."""
        (deck, hands), seed = self.deal(view, rng), rng.getrandbits(32)
        return [
            self._play_on(
                PlainDealer(view.game, view.state, deck[:], [hand[:] for hand in hands], SharedLuck(seed)),
                move,
            )
            for move in moves
        ]

    def deal(self, view: View, rng: Random) -> tuple[list[Card], list[list[Card]]]:
        """A deck, and each seat's hand, that fit all that the view's seat has seen."""
        if self._worlds is None or self._worlds[0] is not view:
            self._worlds = view, Worlds(view, self.evaluator.note)
        return self._worlds[1].sample(rng)

    def reason(self, view: View, move: Move, names: Sequence[str], instead: Move | None = None) -> str:
        """What a good move gains or avoids, in a sentence addressed to its maker."""
        return self._reason(Case(view, move, instead, self.rate(view), self.outlook(view), names))

    def _play_on(self, dealer: PlainDealer, move: Move) -> float:
        game, choice = dealer.game, dealer.need
        assert isinstance(choice, Choose)
        seat, turn = choice.seat, game.turn(dealer.state)
        dealer.play_legal(move)
        while isinstance(need := dealer.need, Choose):
            state, hand = dealer.state, tuple(sorted(dealer.hands[need.seat]))
            odds = _forgetful_odds(game, state, hand)
            outlook = Outlook(game, self.evaluator, self.evaluator.network, need.seat, odds)
            move, chance = outlook.quick_choice(state, hand, tuple(sorted(dealer.pile(need.source))))
            if need.seat == seat and game.turn(state) > turn:
                return chance
            dealer.play_legal(move)
        return share(need, seat)

    def outlook(self, view: View) -> Outlook:
        assert view.seat is not None
        if view.history[: len(self._noted)] != self._noted:
            self._belief, self._noted = Belief(), ()
        for event in view.history[len(self._noted) :]:
            self._belief.note(event)
            self.evaluator.note(self._belief, event)
        self._noted, piles = view.history, self._belief.piles
        whole = all(len(piles[pile]) == size for pile, size in _sizes(view.game, view.state).items())
        odds = Odds(piles) if whole else _forgetful_odds(view.game, view.state, view.hand)
        return Outlook(view.game, self.evaluator, self.evaluator.network, view.seat, odds)


def _sober(view: View, chance: float) -> float:
    """Exactly a half is a shared win, and no estimate."""
    if len(view.seating.playing) > 2 or chance == 0.5:
        return chance
    return chance / (chance + (1 - chance) * OPTIMISM)


def _sizes(game: AnyGame, state: Any) -> dict[Seat, int]:
    deck, hands = game.sizes(state)
    return {DECK: deck, **dict(enumerate(hands))}


def _forgetful_odds(game: AnyGame, state: Any, hand: Cards) -> Odds:
    """The odds for someone who sees the table and their hand, and remembers nothing."""
    unseen = EVERY_CARD & ~mask(game.face_up(state) + hand)
    return Odds({pile: [unseen] * size for pile, size in _sizes(game, state).items()})
