"""What the analyst must know of a Showdown, to compute its last play and to advise no idle one."""

from collections import Counter
from itertools import combinations

from engine.cards import ACE, EIGHT, THREE, Cards, rank
from engine.dvorak.state import State
from engine.game import Move


def near_end(state: State) -> bool:
    return state.declarer is not None and len(state.to_play) == 1


def last_round(state: State, move: Move | None) -> bool:
    return state.declarer is not None or move == Move("showdown")


def turn_ups(state: State, pool: Cards, count: int) -> dict[Cards, int]:
    """A turn-up's distinct outcomes. Only Lucky Seven turns up several, and only what it banks matters."""
    if count == 1:
        return {(card,): 1 for card in pool}
    waiting = state.loose + (state.banks[state.seat] if state.rules.seven_matches_bank else ())
    # If the deck runs out, more are turned up after a shuffle, and any of these may yet be matched.
    matched = set(map(rank, pool if count < state.steps[0].number else waiting))
    examples, ways = dict[Cards, Cards](), Counter[Cards]()
    for cards in combinations(pool, count):
        ranks = [card >> 2 for card in cards]
        banked = tuple([card for card in cards if card >> 2 in matched or ranks.count(card >> 2) > 1])
        ways[examples.setdefault(banked, cards)] += 1
    return ways


def in_effect(state: State, move: Move) -> Move:
    """Treat a 3, 8 or ace in a Showdown as a pass, since what it yields cannot be played in time."""
    idle = move.kind == "action" and rank(move.cards[0]) in (THREE, EIGHT, ACE)
    return Move("pass") if idle and state.declarer is not None else move
