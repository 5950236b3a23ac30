"""Warnings about moves of Dvorak Poker that are legal, but that the player can see will do nothing."""

from engine.dvorak.judgement import Judgement
from engine.dvorak.state import State
from engine.dvorak.steps import BANK
from engine.dvorak.worth import why_futile
from engine.game import Move
from engine.view import View


def caution(view: View, move: Move) -> str | None:
    state: State = view.state
    step = state.steps[0]
    if move.kind == "pass" and step.name == "play" and state.declarer is None:
        return "You have played nothing this turn." if state.may_bank and not state.acted else None
    into_own = step.name == "king" or (step.name == "move" and step.to == BANK)
    if into_own and move.args and set(move.args) <= set(state.banks[state.seat]):
        return "That is in your Bank already, so nothing would change."
    if move.kind == "action" and (why := why_futile(Judgement(state, state.seat, view.hand), move.cards[0])):
        return f"This Action can do nothing for you: {why}."
    return None
