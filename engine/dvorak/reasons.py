"""Why a move of Dvorak Poker is good, in a sentence."""

from engine.analyst import Case
from engine.cards import (
    ACE,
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
    Cards,
    is_joker,
    name,
    rank,
)
from engine.dvorak.judgement import points
from engine.dvorak.state import State
from engine.game import Move, Over, Seat
from engine.hands import hand_name, kind, strength
from engine.phrases import listed, percent, spoken

_AIMS = {
    TWO: "puts a lone pair of twos above every other hand",
    THREE: "draws three cards to choose from",
    FOUR: "searches for a card that completes your hand",
    FIVE: "trades your weakest banked card for a new one",
    SIX: "brings every Bank a card nearer to a Showdown",
    SEVEN: "may bank a pair for free",
    EIGHT: "fetches a card of your choice, and shows you what the deck lacks",
    NINE: "trades banked cards for cards from a hand",
    TEN: "throws out about half of a rival's hand",
    JACK: "takes the best card of a rival's hand",
    QUEEN: "costs a rival the top card of both hand and Bank",
    KING: "takes a card from any Bank",
    ACE: "sets an ace aside, to spoil a hand later",
    JOKER: "fetches whichever Action you need",
}


def reason(case: Case) -> str:
    view, move = case.view, case.move
    before: State = view.state
    assert view.seat is not None and view.choice
    if view.choice.ask == "declare":
        other = Move("showdown" if move.kind == "draw" else "draw")
        instead = "A Showdown now" if move.kind == "draw" else "Waiting"
        return f"{instead} would win {percent(case.chances[other])} of the time."
    state, hand = case.outlook.line(before, view.hand, move, whole_turn=False)
    if isinstance(state.need, Over) and view.seat in state.need.winners:
        return "It wins the Showdown." if len(state.need.winners) == 1 else "It shares the win."
    gains = []
    if kind(_made(state, view.seat)) > kind(_made(before, view.seat)):
        gains.append(f"makes you {spoken(hand_name(_made(state, view.seat)))}")
    for seat in state.playing:
        if seat != view.seat and kind(_made(state, seat)) < kind(_made(before, seat)):
            gains.append(f"breaks {case.names[seat]}'s {hand_name(_made(before, seat)).replace('-', ' ')}")
        elif seat != view.seat and len(state.banks[seat]) < len(before.banks[seat]):
            gains.append(f"leaves {case.names[seat]} a card shorter")
    return f"It {listed(gains[:2]) or _aim(case, state, hand)}."


def _aim(case: Case, state: State, hand: Cards) -> str:
    """For a move that changes no Bank's kind of hand at once."""
    move, before, seat = case.move, case.view.state, case.outlook.seat
    if move.kind == "action" or (move.kind == "take" and rank(before.action) == JOKER):
        return _AIMS[rank(move.cards[0])]
    if move.kind == "target":
        return _AIMS[rank(before.action)]
    if move.kind == "take" and move.cards[0] in hand:
        bank, card = state.banks[seat], move.cards[0]
        if kind(made := _strength((*bank, card), state)) > kind(_made(state, seat)):
            return f"can be banked for {spoken(hand_name(made))}"
        return f"gives you its Action, which {_AIMS[rank(card)]}"
    if move.kind == "thing" and rank(move.cards[0]) in map(rank, hand):
        return "starts a pair that you can finish from your hand"
    if len(state.banks[seat]) > len(before.banks[seat]):
        return "brings your Bank a card nearer to five"
    if move.kind in ("remove", "swap") and kind(_made(state, seat)):
        return f"leaves you {spoken(hand_name(_made(state, seat)))}"
    if points(state.banks[seat], state.river, state.twos) > points(
        before.banks[seat], before.river, before.twos
    ):
        return "raises your Bank's high cards"
    if hand and state.declarer is None:
        return f"keeps {name(max(hand, key=lambda card: state.rules.actions[card].keep))} for later"
    return "gives the least away"


def _made(state: State, seat: Seat) -> int:
    return _strength(state.banks[seat], state)


def _strength(bank: Cards, state: State) -> int:
    """Of a Bank and the River, however few their cards."""
    return strength([*bank, *(card for card in state.river if not is_joker(card))], 5, state.twos)
