"""Why a move of Dvorak Poker is good, in a sentence. Each part of it is a fact of the position."""

from engine.analyst import NO_PLAIN_REASON, Case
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
    Cards,
    is_joker,
    rank,
    without,
)
from engine.dvorak.scoring import completers
from engine.dvorak.state import State
from engine.game import DECK, Choose, Move, Seat
from engine.hands import NO_HAND, RABBIT, hand_name, kind, strength
from engine.phrases import in_points, listed, percent, spoken
from engine.words import Phrase, Words

_FROM_THE_DECK = {
    THREE: "draws three cards",
    FIVE: "banks the top card of the deck",
    SIX: "adds a card to the River, which counts for every Bank",
    SEVEN: "turns up three cards, and banks any that match",
    EIGHT: "searches the deck for an eight or a card of its suit",
    JOKER: "searches the deck for another card's Action",
}
_ON_A_HAND = {
    NINE: "makes {} swap cards between hand and Bank",
    TEN: "throws one colour out of {}'s hand",
    JACK: "takes the card that you choose from {}'s hand",
    QUEEN: "costs {} the highest card in their hand",
}


def reason(case: Case) -> Phrase:
    """Why a move is good, leaving out any merit that the worse move shares."""
    view, move = case.view, case.move
    assert view.choice
    if view.choice.ask == "declare":
        other = Move("showdown" if move.kind == "draw" else "draw")
        if in_points(case.chances[other]) >= in_points(case.chances[move]):
            return "Neither a Showdown now nor waiting is clearly better."
        instead = "A Showdown now" if move.kind == "draw" else "Waiting"
        return f"{instead} rates only about {percent(case.chances[other])}."
    same = _merits(case, case.instead) if case.instead else []
    merits = [merit for merit in _merits(case, move) if merit not in same]
    return Words("It {}.", listed(merits[:2])) if merits else NO_PLAIN_REASON


def _merits(case: Case, move: Move) -> list[Words]:
    before: State = case.view.state
    state, hand = case.outlook.line(before, case.view.hand, move, whole_turn=False)
    if merits := _in_the_banks(before, state, case.outlook.seat) + _of_an_action(case, move):
        return merits
    return _for_later(case, move, state, hand) if before.declarer is None else []


def _in_the_banks(before: State, state: State, seat: Seat) -> list[Words]:
    was, now, merits = _made(before, seat), _made(state, seat), []
    if kind(now) > kind(was):
        made = "a pair of twos that beats any other hand" if kind(now) == RABBIT else spoken(hand_name(now))
        merits.append(Words("makes you {}", made) if kind(now) else Words("gives you five cards to show"))
    for rival in without(state.playing, (seat,)):
        if _made(state, rival) == NO_HAND < _made(before, rival):
            merits.append(Words("leaves {} short of five cards", Words.seat(rival)))
        elif kind(_made(state, rival)) < kind(_made(before, rival)):
            broken = hand_name(_made(before, rival)).replace("-", " ")
            merits.append(Words("breaks {}'s {}", Words.seat(rival), broken))
        elif lost := without(before.banks[rival], state.banks[rival]):
            merits.append(Words("takes {} out of {}'s Bank", Words.cards(lost), Words.seat(rival)))
    if not merits and len(before.banks[seat]) < len(state.banks[seat]) <= 5 and before.declarer is None:
        merits.append(Words("brings your Bank nearer to five cards"))
    return [Words("raises your Bank's high cards")] if not merits and now > was else merits


def _of_an_action(case: Case, move: Move) -> list[Words]:
    """The merits of an Action whose effects do not show in the position yet."""
    state: State = case.view.state
    if move.kind == "action" or (move.kind == "take" and rank(state.action) == JOKER):
        action = rank(move.cards[0])
    elif move.kind == "target":
        action = rank(state.action)
    else:
        return []
    seat = case.outlook.seat
    if action in _ON_A_HAND:
        target = _target(case, move)
        if target is None or target == seat or not state.hands[target]:
            return []
        nothing_to_swap = action == NINE and not state.banks[target]
        return [] if nothing_to_swap else [Words(_ON_A_HAND[action], Words.seat(target))]
    if action == ACE:
        return [Words("sets an ace aside, to replace a card later")]
    if action == FOUR and completers(state.banks[seat], state.river) & {*case.outlook.odds.possible(DECK)}:
        return [Words("searches the deck for a card that completes your hand")]
    return [Words(_FROM_THE_DECK[action])] if action in _FROM_THE_DECK and state.deck else []


def _target(case: Case, move: Move) -> Seat | None:
    """Whom an Action is aimed at, or would best be."""
    view, outlook = case.view, case.outlook
    state, hand = outlook.after(view.state, view.hand, move)
    if move.kind != "target" and isinstance(state.need, Choose) and state.need.ask == "target":
        return int(outlook.quick_choice(state, hand, hand)[0].args[0])
    return next((it.other for it in view.game.play(view.state, move)[1] if it.kind == "targeted"), None)


def _for_later(case: Case, move: Move, state: State, hand: Cards) -> list[Words]:
    """The merits of the cards that stay in the hand, which matter only outside a Showdown."""
    seat = case.outlook.seat
    if move.kind == "take" and move.cards[0] in hand:
        made = _strength((*state.banks[seat], move.cards[0]), state)
        if kind(made) > kind(_made(state, seat)):
            return [Words("can be banked for {}", spoken(hand_name(made)))]
    strong = sorted((card for card in hand if rank(card) in (QUEEN, KING, JOKER)), reverse=True)
    return [Words("leaves you {} for later", Words.card(card)) for card in strong[:1]]


def _made(state: State, seat: Seat) -> int:
    return _strength(state.banks[seat], state)


def _strength(bank: Cards, state: State) -> int:
    """Of a Bank and the River. Until a Showdown, it does not matter how few their cards are."""
    if state.declarer is not None and len(bank) + len(state.river) < 5:
        return NO_HAND
    return strength([*bank, *(card for card in state.river if not is_joker(card))], 5, state.twos)
