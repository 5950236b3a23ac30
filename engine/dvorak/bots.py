"""Dvorak Poker's bots."""

from math import exp
from random import Random

from engine.belief import Belief, Worlds
from engine.cards import Card
from engine.dvorak.choices import moves
from engine.dvorak.judgement import Judgement
from engine.dvorak.state import State
from engine.dvorak.tactics import PATIENCE_TURNS, rate
from engine.game import DECK, Choose, Event, Move, Seat
from engine.lookahead import Playout, best_move
from engine.view import View

EFFORT = 1600
"""How many moves `hard` simulates for each choice."""
CANDIDATES = 6
_QUICK_MOVES = 50


def normal(view: View, rng: Random) -> Move:
    """The move that rules of thumb rate highest."""
    return _ranked(view, rng)[0][0]


def hard(view: View, rng: Random, effort: int = EFFORT) -> Move:
    """The best of the likely moves, looking a few turns ahead."""
    ranked = _ranked(view, rng)[:CANDIDATES]
    if len(ranked) == 1 or (view.state.turn > PATIENCE_TURNS and view.state.declarer is None):
        return ranked[0][0]
    candidates = [(move, 0.1 * rating) for move, rating in ranked]
    playout = Playout(quick_move, len(view.state.playing) + 2, _chance_of_winning)
    return best_move(view, Worlds(view, note), playout, candidates, effort, rng)


def note(belief: Belief, event: Event) -> None:
    """What this game's own events tell of the hidden cards."""
    match event:
        case Event("thing" | "action" | "swapped", int(seat)) | Event("discarded", int(seat), word="hand"):
            belief.exit(seat, event.cards)
        case Event("put", int(seat), word=str(way)) if way.startswith("hand"):
            belief.exit(seat, event.cards)
        case Event("took", int(seat)):
            belief.enter(seat, event.cards)
        case Event("showed", int(seat)):
            belief.see(seat, event.cards)
        case Event("found"):
            belief.exit(DECK, event.cards)
        case Event("turned"):
            belief.turn_up(event.cards)


def _ranked(view: View, rng: Random) -> list[tuple[Move, float]]:
    options = view.moves()
    rated = list(zip(options, rate(view.state, view.hand, options), strict=True))
    rng.shuffle(rated)
    return sorted(rated, key=lambda entry: -entry[1])


def quick_move(state: State, choice: Choose, hand: list[Card], source: list[Card]) -> Move:
    """What `normal` would do, though of Cloud Nine's hundreds of swaps it weighs only the smallest."""
    options = moves(state, tuple(source))[:_QUICK_MOVES]
    ratings = rate(state, tuple(hand), options)
    return options[ratings.index(max(ratings))]


def _chance_of_winning(state: State, seat: Seat, hand: list[Card]) -> float:
    """The lead in Bank points, with something for the Actions in hand and for having the move."""
    judgement = Judgement(state, seat, tuple(hand))
    rivals_hold = sum([state.hands[rival] for rival in judgement.rivals]) / len(judgement.rivals)
    actions = 0.7 * sum([state.rules.actions[card].keep for card in hand]) - 1.4 * rivals_hold
    edge = judgement.mine - judgement.best_rival + actions + (4 if state.seat == seat else -4)
    return 1 / (1 + exp(-edge / 14))
