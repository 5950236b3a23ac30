"""Dvorak Poker's evaluator, and which moves it finds worth a look."""

from collections.abc import Iterable, Sequence

from engine.cards import QUEEN, TEN, Cards
from engine.dvorak import endgame
from engine.dvorak.bots import note
from engine.dvorak.choices import moves
from engine.dvorak.features import INPUTS, features
from engine.dvorak.state import State
from engine.dvorak.tactics import rate
from engine.evaluation import Correction, Evaluator, Search
from engine.game import Choose, Move

_WIDTHS = {"trim": 2, "king": 2, "fifty": 1, "swap": 3, "discard": 1, "behead-hand": 1, "behead-bank": 1}
"""For a choice that finishes a move: how many of the answers that `normal` likes best are looked into."""


def _follow_ups(state: State, hand: Cards) -> Sequence[Move]:
    assert isinstance(state.need, Choose)
    ask = state.need.ask
    if ask == "target" or ask == "river" or (ask == "play" and state.declarer is not None):
        return _distinct(state, moves(state, hand))
    return _likeliest(state, hand, moves(state, hand), _WIDTHS[ask]) if ask in _WIDTHS else ()


def _families(state: State, hand: Cards, options: Sequence[Move]) -> Iterable[Sequence[Move]]:
    assert isinstance(state.need, Choose)
    if state.need.ask in ("swap", "discard", "search", "king") and len(options) > 6:
        options = _likeliest(state, hand, options, 6)
    return [[move] for move in _distinct(state, options)]


def _distinct(state: State, options: Sequence[Move]) -> Sequence[Move]:
    """The moves worth rating: only an ace's likeliest places, and no 10 or Queen aimed at oneself."""
    aces = [move for move in options if move.kind == "ace"]
    rest = [move for move in options if move.kind != "ace"]
    if state.steps[0].name == "target" and state.action >> 2 in (TEN, QUEEN):
        rest = [move for move in rest if move.args[0] != state.seat] or rest
    return [*rest, *_likeliest(state, (), aces, 3)]


def _likeliest(state: State, hand: Cards, options: Sequence[Move], count: int) -> Sequence[Move]:
    if len(options) <= count:
        return options
    ratings = rate(state, hand, options)
    return [options[index] for index in sorted(range(len(options)), key=lambda i: -ratings[i])[:count]]


EVALUATOR = Evaluator(
    INPUTS,
    features,
    note,
    _follow_ups,
    _families,
    endgame.near_end,
    endgame.turn_ups,
    "engine.dvorak",
    Correction(0.9, 1.15),
    calibrated=(2, 3, 4),
    search=lambda players: Search() if players <= 2 else Search(moves=6, doubt=2, effort=2000),
    in_effect=endgame.in_effect,
    last_round=endgame.last_round,
)
