"""Pokeruno's position and moves as plain data, for users' bots."""

from collections.abc import Iterator, Sequence

from engine.cards import name, spelled
from engine.game import Move
from engine.pokeruno.board import put
from engine.pokeruno.game import piles_and_claim
from engine.pokeruno.notation import effect_words, move_words, typed
from engine.pokeruno.state import State
from engine.seating import after
from engine.view import View


def table(view: View, names: Sequence[str]) -> dict[str, object]:
    state: State = view.state
    return {
        "players": [{"name": names[seat], "cards": state.hands[seat]} for seat in state.playing],
        "board": spelled(state.board),
        "covered": spelled(state.covered),
        "last_turn": state.ran_out,
        "house_rules": list(state.rules.variant.house_rules),
        "reshuffles_left": state.reshuffles_left,
    }


def moves(view: View, names: Sequence[str]) -> Iterator[dict[str, object]]:
    state: State = view.state
    other = after(state.seat, state.order, state.left)
    for move in view.moves():
        yield _play(state, move, names[other]) if move.kind == "play" else _other(view, move, names)


def _play(state: State, move: Move, other: str) -> dict[str, object]:
    """The claim is always written, as finding whether it could be left out is slow, and plays are many."""
    piles, claim = piles_and_claim(move)
    effect = state.effects(len(piles))[claim]
    winning = state.rules.wins(state.hands[state.seat] - len(piles), claim)
    placings = (f"{name(card)}@{pile + 1}" for card, pile in zip(move.cards, piles, strict=True))
    return {
        "move": " ".join([*placings, claim]),
        "kind": move.kind,
        "cards": spelled(move.cards),
        "hand": claim,
        "effect": "you win" if winning else effect_words(effect, other).plain(),
        "wins": winning,
        "piles": piles,
        "board": spelled(put(state.board, move.cards, piles)[0]),
        "outcome": effect._asdict(),
    }


def _other(view: View, move: Move, names: Sequence[str]) -> dict[str, object]:
    return {
        "move": typed(view, move, names),
        "kind": move.kind,
        "cards": spelled(move.cards),
        "hand": None,
        "effect": move_words(view, move).plain(names),
        "wins": False,
    }
