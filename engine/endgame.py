"""What a move leads to when the game can end before anyone else chooses: computed, with no network.

The search runs on the public state and the mover's own cards. It tries every choice of the mover's, and every
card that the deck may hold, so its bounds are proved. A line that reaches another player's choice, or a card
that the mover has yet to see in their hand, may end in any way.
"""

from collections.abc import Sequence
from math import comb
from typing import Any, NamedTuple

from engine.cards import HIDDEN, Cards, without
from engine.evaluation import Outlook, share
from engine.game import DECK, Choose, Deal, Move, Over, Shed, Show, Shuffle, Take, TurnUp
from engine.view import in_public


class Prospect(NamedTuple):
    """The mover's share of the win, if they go on in the best way."""

    least: float = 0.0
    most: float = 1.0
    mean: float | None = None
    """The mean over every card that the deck may hold. None if some line does not end the game."""

    @property
    def certain(self) -> bool:
        return self.least == self.most


class _Position(NamedTuple):
    state: Any
    hand: Cards
    """The mover's cards, as far as they are known."""
    pool: Cards
    """The cards that the deck may hold."""


class Endgame:
    def __init__(self, outlook: Outlook, state: Any, hand: Cards) -> None:
        self._game, self._seat, self._evaluator = outlook.game, outlook.seat, outlook.evaluator
        self._start = _Position(state, hand, outlook.odds.possible(DECK))
        self._last_turn = self._game.turn(state) + 1
        """The search covers one extra turn, for a player who goes again. More would cost too much."""

    def prospect(self, move: Move) -> Prospect:
        near = self._evaluator.near_end(self._start.state)
        return self._after(self._start, move) if near else Prospect()

    def _after(self, position: _Position, move: Move) -> Prospect:
        state, hand, pool = position
        choice = self._game.need(state)
        assert isinstance(choice, Choose)
        if choice.unseen_to == DECK:
            pool += hand
        if choice.source == DECK:
            pool = without(pool, move.cards)
        elif choice.source == self._seat:
            hand = () if HIDDEN in move.cards else without(hand, move.cards)
        return self._from(_Position(self._game.play(state, in_public(choice, move))[0], hand, pool))

    def _from(self, position: _Position) -> Prospect:
        (state, hand, pool), game, seat = position, self._game, self._seat
        deck, sizes = game.sizes(state)
        outcome: Cards = ()
        match need := game.need(state):
            case Over():
                return Prospect(*[share(need, seat)] * 3)
            case Choose() if need.seat == seat and game.turn(state) <= self._last_turn:
                return self._choice(position, need) if self._evaluator.near_end(state) else Prospect()
            case TurnUp(count):
                return self._turning_up(position, count)
            case Shuffle(add):
                pool = (*(pool if deck else ()), *add)
            case Deal():
                pass
            case Show(shower) if shower == seat and len(hand) == sizes[seat]:
                outcome = tuple(sorted(hand))
            case Shed(owner, cards) if owner == seat:
                hand = without(hand, cards)
            case Take(owner, cards) if owner == seat:
                hand += cards
            case _:
                return Prospect()
        return self._from(_Position(game.dealt(state, outcome)[0], hand, pool))

    def _choice(self, position: _Position, choice: Choose) -> Prospect:
        (state, hand, _), game = position, self._game
        held = game.sizes(state)[1][self._seat]
        if choice.source == DECK:
            return self._search(position)
        if choice.source != self._seat:
            return Prospect()
        if choice.unseen_to is not None:
            # The table sees only how many cards pass, so any cards will do, and the hand is then forgotten.
            public = {in_public(choice, move) for move in game.moves(state, tuple(range(held)))}
            return _best([self._after(position, move) for move in public])
        whole, options = len(hand) == held, []
        for move in game.moves(state, tuple(sorted(hand))):
            if whole or not game.denies(state, move):
                options.append(self._after(position, move))
                if options[-1].least == 1:
                    break
        return _best(options if whole else [*options, Prospect()])

    def _turning_up(self, position: _Position, count: int) -> Prospect:
        state, hand, pool = position
        ways = self._evaluator.turn_ups(state, pool, count)
        found = [
            self._from(_Position(self._game.dealt(state, cards)[0], hand, without(pool, cards)))
            for cards in ways
        ]
        means = [it.mean * n for it, n in zip(found, ways.values(), strict=True) if it.mean is not None]
        mean = sum(means) / sum(ways.values()) if len(means) == len(found) else None
        return Prospect(min(it.least for it in found), max(it.most for it in found), mean)

    def _search(self, position: _Position) -> Prospect:
        """The prospect of searching the deck, allowing for the best cards being in other players' hands."""
        state, _, pool = position
        elsewhere = len(pool) - self._game.sizes(state)[0]
        options = {move: self._after(position, move) for move in self._game.moves(state, tuple(sorted(pool)))}
        finds = [prospect for move, prospect in options.items() if move.cards]
        nothing = _best([prospect for move, prospect in options.items() if not move.cards])
        best = _best([*options.values()])
        least = max([nothing.least, *sorted([it.least for it in finds], reverse=True)[elsewhere:]])
        if nothing.mean is None or any(it.mean is None for it in finds):
            return _bounded(least, best.most, None)
        mean, all_missing = 0.0, 1.0
        for tried, find in enumerate(sorted([it.mean or 0 for it in finds], reverse=True), 1):
            still_missing = comb(elsewhere, tried) / comb(len(pool), tried)
            mean += (all_missing - still_missing) * max(find, nothing.mean)
            all_missing = still_missing
        return _bounded(least, best.most, mean + all_missing * nothing.mean)


def _best(options: Sequence[Prospect]) -> Prospect:
    means = [it.mean for it in options if it.mean is not None]
    mean = max(means) if len(means) == len(options) else None
    return _bounded(max(it.least for it in options), max(it.most for it in options), mean)


def _bounded(least: float, most: float, mean: float | None) -> Prospect:
    return Prospect(least, most, least if least == most else mean)
