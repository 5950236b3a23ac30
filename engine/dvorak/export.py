"""Dvorak Poker's position and moves as plain data, for users' bots."""

from collections.abc import Iterator, Sequence

from engine.cards import spelled
from engine.dvorak.notation import move_words, typed
from engine.dvorak.scoring import bank_strength
from engine.dvorak.state import State
from engine.game import Seat
from engine.hands import NO_HAND, hand_name
from engine.view import View, in_public


def table(view: View, names: Sequence[str]) -> dict[str, object]:
    state: State = view.state
    showdown = None
    if state.declarer is not None:
        to_play = [names[seat] for seat in state.to_play]
        showdown = {"declarer": names[state.declarer], "to_play": to_play, "twos": state.twos}
    return {
        "players": [
            {
                "name": names[seat],
                "cards": state.hands[seat],
                "bank": spelled(state.banks[seat]),
                "aces": spelled(state.aces[seat]),
                **_hand(state, seat),
            }
            for seat in state.playing
        ],
        "river": spelled(state.river),
        "discards": spelled(state.discards),
        "acting": spelled(state.acting),
        "showdown": showdown,
        "house_rules": list(state.rules.variant.house_rules),
        **({} if state.rules.standard_play else _of_variants(state, names)),
    }


def moves(view: View, names: Sequence[str]) -> Iterator[dict[str, object]]:
    assert view.choice
    for move in view.moves():
        numbers = list(move.numbers)
        aims = move.kind == "target"
        yield {
            "move": typed(view, move, names),
            "kind": move.kind,
            "cards": spelled(move.cards if aims else [*move.cards, *numbers]),
            **_hand(view.game.play(view.state, in_public(view.choice, move))[0], view.choice.seat),
            "effect": move_words(view, move).plain(names),
            **({"target": names[numbers[0]]} if aims else {}),
        }


def _of_variants(state: State, names: Sequence[str]) -> dict[str, object]:
    return {
        "may_bank": state.may_bank,
        "may_act": state.may_act,
        "target": None if state.target is None else names[state.target],
        "misses": [names[seat] for seat in state.misses],
    }


def _hand(state: State, seat: Seat) -> dict[str, object]:
    value = bank_strength(state.banks[seat], state.river, state.twos)
    if value == NO_HAND:
        return {"hand": None, "strength": None}
    return {"hand": hand_name(value), "strength": value}
