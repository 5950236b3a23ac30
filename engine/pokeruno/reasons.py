"""Why a move of Pokeruno is good, in a sentence. Each part of it is a fact of the position."""

from random import Random

from engine.analyst import NO_PLAIN_REASON, Case
from engine.belief import Worlds
from engine.cards import is_joker, rank, without
from engine.game import Move
from engine.hands import HANDS, TRIPS
from engine.phrases import count_of, listed, percent
from engine.pokeruno import bots
from engine.pokeruno.board import plays
from engine.pokeruno.state import State
from engine.seating import after
from engine.view import View
from engine.words import Phrase, Words

DEALS = 100
"""Hands dealt to the next player, to see how often they could make a big hand: three of a kind or better."""
CLEARLY_SAFER, SAFE = 0.15, 0.25


def reason(case: Case) -> Phrase:
    """Why a move is good, leaving out whatever the worse move would also have done."""
    view, move = case.view, case.move
    other = case.instead or bots.normal(view, Random(0))
    same = [*_effects(view, case.instead), *_keeps(view, case.instead)] if case.instead else []
    if any(map(is_joker, other.cards)) and not any(map(is_joker, move.cards)):
        points = [*_effects(view, move), Words("saves your joker")]
    else:
        points = [*_effects(view, move), *_safety(case, other), *_keeps(view, move)]
    points = [point for point in points if point not in same]
    return Words("It {}.", listed(points[:2])) if points else NO_PLAIN_REASON


def _effects(view: View, move: Move) -> list[Words]:
    state: State = view.state
    if move.kind != "play":
        fewer = move.kind == "discard" and len(move.cards) < state.at_once
        return [Words("keeps the deck short") if fewer else Words("sheds {}", count_of(len(move.cards)))]
    effect = state.effects(len(move.cards))[str(move.args[-1])]
    rival = Words.seat(after(state.seat, state.order, state.left))
    draws = min(effect.other_draws, max(0, state.deck - effect.own_draws))
    points = {
        Words("lets you discard {}", effect.discard): effect.discard,
        Words("gives {} {}", rival, count_of(effect.give)): effect.give,
        Words("makes {} draw {}", rival, draws): draws,
        Words("costs {} a turn", rival): effect.skip,
    }
    return [point for point, happens in points.items() if happens]


def _keeps(view: View, move: Move) -> list[Words]:
    kept = without(view.hand, move.cards)
    if any(map(is_joker, kept)):
        return [Words("keeps your joker")]
    return [Words("keeps a pair in your hand")] if len(set(map(rank, kept))) < len(kept) else []


def _safety(case: Case, other: Move) -> list[Words]:
    if (risk := _risk(case, case.move)) is None:
        return []
    if (worse := _risk(case, other)) is not None and worse > risk + CLEARLY_SAFER:
        return [Words("cuts the risk of a big reply from about {} to {}", percent(worse), percent(risk))]
    alone_safe = risk < SAFE and (worse is None or worse >= SAFE)
    return [Words("leaves little for a big reply")] if alone_safe else []


def _risk(case: Case, move: Move) -> float | None:
    """How often the next player could answer a play with a big hand. None unless they answer this board."""
    view = case.view
    if move.kind != "play":
        return None
    effect = view.state.effects(len(move.cards))[str(move.args[-1])]
    if effect.reset or effect.skip or view.state.deck <= effect.own_draws + effect.other_draws:
        return None
    state: State = case.outlook.after(view.state, view.hand, move)[0]
    rival = after(view.state.seat, state.order, state.left)
    worlds, rng, big = Worlds(view, bots.note), Random(0), 0
    for _ in range(DEALS):
        deck, hands = worlds.sample(rng)
        answers = plays(state.board, hands[rival] + deck[: effect.other_draws], state.rules.separate_piles)
        big += any(HANDS.index(claims[0]) >= TRIPS for _, _, claims in answers)
    return (big + 0.5) / (DEALS + 1)
