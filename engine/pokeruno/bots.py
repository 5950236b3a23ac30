"""Pokeruno's bots."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from math import exp
from random import Random

from engine.belief import Belief, Worlds
from engine.cards import Card, is_joker, rank, suit
from engine.game import Choose, Event, Move, Seat
from engine.lookahead import Playout, best_move
from engine.pokeruno.board import Claims, playable, plays
from engine.pokeruno.rules import Rules
from engine.pokeruno.state import State
from engine.view import View

EFFORT = 1600
"""How many moves `hard` simulates for each choice."""
CANDIDATES = 24

_BestClaim = Callable[[Claims, int], tuple[int, str]]
_WIN = 1000
_JOKER_COST = 0.4


def normal(view: View, rng: Random) -> Move:
    """The best immediate gain, keeping jokers when that costs nothing."""
    return _ranked(view, rng)[0][0]


def hard(view: View, rng: Random, effort: int = EFFORT) -> Move:
    """The best of the likely moves, looking a few turns ahead."""
    ranked = _ranked(view, rng)[:CANDIDATES]
    if len(ranked) == 1 or ranked[0][1] > _WIN / 2:
        return ranked[0][0]
    candidates = [(move, 0.1 * rating) for move, rating in ranked]
    playout = Playout(quick_move, len(view.state.playing) + 1, _chance_of_winning)
    return best_move(view, Worlds(view, note), playout, candidates, effort, rng)


def note(belief: Belief, event: Event) -> None:
    """What this game's own events tell of the hidden cards."""
    match event:
        case Event("played", int(seat)):
            belief.exit(seat, event.cards)
        case Event("stuck", int(seat)):
            belief.lacks(seat, playable(event.cards))
        case Event("reset"):
            belief.turn_up(event.cards)


def _ranked(view: View, rng: Random) -> list[tuple[Move, float]]:
    """The moves with what each gains at once: the best first, and equals in random order."""
    best = _best_claims(view.state.rules, len(view.hand))
    rated = [(move, _rating(best, move, view.hand)) for move in view.moves()]
    rng.shuffle(rated)
    return sorted(rated, key=lambda entry: -entry[1])


def _rating(best_claim: _BestClaim, move: Move, hand: Sequence[Card]) -> float:
    if move.kind == "play":
        gain, _ = best_claim((str(move.args[-1]),), len(move.cards))
        return gain - _JOKER_COST * sum(map(is_joker, move.cards))
    return len(move.cards) - 0.01 * sum([_use(card, hand) for card in move.cards])


@lru_cache(maxsize=256)
def _best_claims(rules: Rules, held: int) -> _BestClaim:
    """For a hand of one size: the best of the claims that a play of so many cards has, and what it gains."""

    @cache
    def best(claims: Claims, played: int) -> tuple[int, str]:
        return max((_WIN if rules.wins(held - played, it) else rules.gain(it, played), it) for it in claims)

    return best


def _use(card: Card, hand: Sequence[Card]) -> int:
    """Jokers are most worth keeping, and then cards that go with others in the hand."""
    if is_joker(card):
        return 40
    return sum([2 * (rank(card) == rank(other)) + (suit(card) == suit(other)) for other in hand])


def quick_move(state: State, choice: Choose, hand: list[Card], source: list[Card]) -> Move:
    """Much what `normal` would do, without listing every move."""
    if choice.ask != "play":
        least_useful = sorted(hand, key=lambda card: _use(card, hand))
        return Move(choice.ask, tuple(least_useful[: state.at_once]))
    best, move = -1.0, Move("draw" if state.deck else "pass")
    best_claim = _best_claims(state.rules, len(hand))
    for cards, piles, claims in plays(state.board, hand, state.rules.separate_piles):
        gain, claim = best_claim(claims, len(cards))
        if gain > best and (rating := gain - _JOKER_COST * sum(map(is_joker, cards))) > best:
            best, move = rating, Move("play", cards, (*piles, claim))
    return move


def _chance_of_winning(state: State, seat: Seat, hand: list[Card]) -> float:
    """A lead in cards, the move and jokers all help, and count for more as the deck runs down."""
    lead = min(state.hands[other] for other in state.playing if other != seat) - len(hand)
    edge = lead + (1.5 if state.seat == seat else -1.5) + 1.5 * sum(map(is_joker, hand))
    to_come = state.deck + (0 if state.last_deck else len(state.covered))
    return 1 / (1 + exp(-edge / (1.5 + to_come / 15)))
