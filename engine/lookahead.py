"""Choosing a move by playing each on in sampled deals, and dropping the worse half round by round."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple

from engine.belief import Worlds
from engine.cards import Card
from engine.evaluation import share
from engine.game import Choose, Move, Seat
from engine.plain import PlainDealer
from engine.view import View

Policy = Callable[[Any, Choose, list[Card], list[Card]], Move]
"""A quick move, from what its maker would know: the state, the choice, their hand and the source."""


class Playout(NamedTuple):
    """How a game is simulated from a position."""

    policy: Policy
    turns: int
    """Stop once so many more turns have begun."""
    estimate: Callable[[Any, Seat, list[Card]], float]
    """A seat's chance of winning a stopped game, from the state and its hand."""


def best_move(
    view: View,
    worlds: Worlds,
    playout: Playout,
    candidates: Sequence[tuple[Move, float]],
    effort: int,
    rng: Random,
) -> Move:
    """The best of some moves. Each has a head start, in wins, that counts for less as playouts mount up.

    `effort` is about how many moves are played in all. Candidates meet the same deals, so luck cancels out.
    """
    assert view.seat is not None
    wins = dict(candidates)
    rounds = (len(wins) - 1).bit_length()
    for _ in range(rounds):
        spent = 0
        while spent < effort // rounds:
            for move, dealer in zip(wins, redealt(view, worlds, len(wins), rng), strict=True):
                result, moves = play_on(dealer, view.seat, move, playout)
                wins[move] += result
                spent += moves
        better = sorted(wins, key=lambda move: -wins[move])[: (len(wins) + 1) // 2]
        wins = {move: wins[move] for move in better}
    return next(iter(wins))


def redealt(view: View, worlds: Worlds, copies: int, rng: Random) -> list[PlainDealer]:
    """Copies of the game at a view, with the same guess at the hidden cards and the same luck to come."""
    (deck, hands), seed = worlds.sample(rng), rng.getrandbits(32)
    return [
        PlainDealer(view.game, view.state, deck[:], [hand[:] for hand in hands], SharedLuck(seed))
        for _ in range(copies)
    ]


class SharedLuck:
    """Shuffles that put cards in much the same order for one seed, even when a few cards differ."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def shuffle(self, items: list[int], /) -> None:
        self.seed += 1
        items.sort(key=Random(self.seed).randbytes(54).__getitem__)


def play_on(dealer: PlainDealer, seat: Seat, move: Move | None, playout: Playout) -> tuple[float, int]:
    """A seat's share of the win, after a move if one is given, and how many moves it took to find out."""
    last_turn, moves = dealer.game.turn(dealer.state) + playout.turns, 0
    while isinstance(need := dealer.need, Choose):
        if dealer.game.turn(dealer.state) >= last_turn:
            return playout.estimate(dealer.state, seat, dealer.hands[seat]), moves
        dealer.play_legal(
            move or playout.policy(dealer.state, need, dealer.hands[need.seat], dealer.pile(need.source))
        )
        move, moves = None, moves + 1
    return share(need, seat), moves
