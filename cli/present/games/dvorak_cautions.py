"""Warnings about moves of Dvorak Poker that are legal, but that the player can see will do nothing."""

from engine.cards import (
    ACE,
    ALL_CARDS,
    EIGHT,
    FIVE,
    FOUR,
    JACK,
    JOKER,
    KING,
    NINE,
    QUEEN,
    SEVEN,
    SIX,
    TEN,
    THREE,
    TWO,
    Card,
    rank,
    suit,
)
from engine.dvorak.actions import targets, within_reach
from engine.dvorak.scoring import best_hand, completers
from engine.dvorak.state import State
from engine.game import Move
from engine.view import View


def caution(view: View, move: Move) -> str | None:
    state: State = view.state
    if move.kind == "pass" and state.may_bank and state.may_act and state.declarer is None:
        return "You have played nothing this turn." if view.choice and view.choice.ask == "play" else None
    if move.kind == "move" and set(move.args) <= set(state.banks[state.seat]):
        return "That is in your Bank already, so nothing would change."
    if move.kind == "action" and (reason := _why_futile(view, move.cards[0])):
        return f"This Action can do nothing for you: {reason}."
    return None


def _why_futile(view: View, card: Card) -> str | None:
    state: State = view.state
    me, kind = state.seat, rank(card)
    unseen = set(ALL_CARDS) - {*view.game.face_up(state), *view.hand}
    rivals = [seat for seat in targets(state, card) if seat != me]
    wanted = completers(state.banks[me], state.river) if kind == FOUR else frozenset()
    twos = best_hand(state.banks[me], state.river, twos=True)
    can_swap = [state.banks[seat] and state.hands[seat] > (seat == me) for seat in (me, *rivals)]
    reasons = (
        ((TWO,), not (twos and twos.rabbit), "you have no lone pair of twos"),
        ((TWO,), state.twos, "a 2 has been played already"),
        ((THREE, EIGHT, ACE), state.declarer is not None, "you will have no later play"),
        ((THREE, FIVE, SIX, SEVEN), not (state.deck or state.discards), "no cards are left to draw"),
        ((FOUR, EIGHT, JOKER), not state.deck, "the deck is empty"),
        ((FOUR,), not wanted, "no one card completes such a hand"),
        ((FOUR,), not wanted & unseen, "no card that would do is in the deck"),
        (
            (EIGHT,),
            not any(rank(c) == EIGHT or suit(c) == suit(card) for c in unseen),
            "no card that would do is in the deck",
        ),
        ((NINE,), not any(can_swap), "nobody has cards to swap"),
        ((TEN, JACK, QUEEN), not rivals, "nobody else can be targeted"),
        ((TEN, JACK), not any(state.hands[seat] for seat in rivals), "the others' hands are empty"),
        ((QUEEN,), not any(state.hands[s] or state.banks[s] for s in rivals), "the others have no cards"),
        (
            (KING,),
            set(within_reach(state)) <= set(state.banks[me]),
            "there is no card to take",
        ),
    )
    return next((reason for ranks, holds, reason in reasons if kind in ranks and holds), None)
