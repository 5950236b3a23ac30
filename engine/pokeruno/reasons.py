"""Why a move of Pokeruno is good, in a sentence."""

from random import Random

from engine.analyst import Case
from engine.belief import Worlds
from engine.cards import is_joker, rank, without
from engine.game import Move, Over
from engine.hands import HANDS, TRIPS
from engine.phrases import count_of, listed, percent
from engine.pokeruno import bots
from engine.pokeruno.board import plays
from engine.pokeruno.state import State
from engine.seating import after

DEALS = 40
"""Hands dealt to the next player, to see how often they could make a big hand: three of a kind or better."""


def reason(case: Case) -> str:
    view, move = case.view, case.move
    state: State = view.state
    if move.kind in ("draw", "pass"):
        return "Nothing fits."
    ending = view.game.need(case.outlook.after(state, view.hand, move)[0])
    if isinstance(ending, Over) and view.seat in ending.winners:
        return "It wins the game." if len(ending.winners) == 1 else "It shares the win."
    points = _for_play(case) if move.kind == "play" else _for_shedding(case)
    return f"It {listed(points[:2]) or 'is the best of a poor lot'}."


def _for_play(case: Case) -> list[str]:
    view, move = case.view, case.move
    state: State = view.state
    effect = state.effects(len(move.cards))[str(move.args[-1])]
    rival = case.names[after(state.seat, state.order, state.left)]
    swing = effect.discard + 2 * effect.give + effect.other_draws
    points = [f"gains {count_of(swing)} on {rival}"] * bool(swing) + [f"costs {rival} a turn"] * effect.skip
    if state.ran_out or state.deck <= effect.own_draws + effect.other_draws + 5 * effect.reset:
        return [*points[:1], "ends the game on the count of cards"]
    obvious = case.instead or bots.normal(view, Random(0))
    if any(map(is_joker, obvious.cards)) and not any(map(is_joker, move.cards)):
        return [*points, "saves your joker"]
    if not effect.skip and (risk := _risk(case, move)) is not None:
        worse = _risk(case, obvious) or 0
        if worse > risk + 0.1:
            points.append(f"cuts the risk of a big reply from {percent(worse)} to {percent(risk)}")
        elif risk < 0.3:
            points.append("leaves little for a big reply")
    return points + _keeps(case)


def _for_shedding(case: Case) -> list[str]:
    count, state = len(case.move.cards), case.view.state
    if count < state.steps[0].number:
        return [*_keeps(case), "keeps the deck short"]
    return [f"sheds {count_of(count)}", *(_keeps(case) or ["keeps the likeliest to fit"])]


def _keeps(case: Case) -> list[str]:
    kept = without(case.view.hand, case.move.cards)
    ranks = [rank(card) for card in kept]
    if any(map(is_joker, kept)):
        return ["keeps your joker"]
    return ["keeps a pair in your hand"] * (len(set(ranks)) < len(ranks))


def _risk(case: Case, move: Move) -> float | None:
    """How often the next player could answer a play with a big hand. None if the board is to be reset."""
    view = case.view
    state: State = case.outlook.after(view.state, view.hand, move)[0]
    if any(step.name == "reset" for step in state.steps):
        return None
    rival = after(view.state.seat, state.order, state.left)
    draws = sum(step.seats.count(rival) for step in state.steps if step.name == "draw")
    worlds, rng, big = Worlds(view, bots.note), Random(0), 0
    for _ in range(DEALS):
        deck, hands = worlds.sample(rng)
        answers = plays(state.board, hands[rival] + deck[:draws], state.rules.separate_piles)
        big += any(HANDS.index(claims[0]) >= TRIPS for _, _, claims in answers)
    return (big + 0.5) / (DEALS + 1)
