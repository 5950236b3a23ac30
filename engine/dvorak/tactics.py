"""Rules of thumb for Dvorak Poker: what each move gains at once, in points, with no look-ahead."""

from collections.abc import Sequence

from engine.cards import Card, Cards, without
from engine.dvorak.judgement import CARD_POINTS, Judgement
from engine.dvorak.state import BANK_SIZE, State
from engine.dvorak.steps import BANK, HAND, IN_PLAY
from engine.dvorak.worth import CardTrial, action_worth
from engine.game import Choose, Move

_LEAD_TO_DECLARE = 4
_TROUBLE = 0.01
"""The cost of any Action, so that passing is better than one that gains nothing."""
PATIENCE_TURNS = 120
"""After this, bots only bank and declare. A deck worn down to the Kings would keep them robbing for ever."""


def rate(state: State, hand: Cards, moves: Sequence[Move]) -> list[float]:
    """The chooser's opinion of some legal moves, from the public state and its own hand."""
    assert isinstance(state.need, Choose)
    judge, ask = Judgement(state, state.need.seat, hand), state.need.ask
    if ask == "play":
        return [_play(judge, move) for move in moves]
    if ask == "declare":
        return [0 if move.kind == "draw" else _declaring(judge) for move in moves]
    return [_answer(judge, ask, move) for move in moves]


def _play(judge: Judgement, move: Move) -> float:
    if move.kind == "pass":
        return 0
    if move.kind != "thing" and judge.state.turn > PATIENCE_TURNS and not judge.showdown:
        return -1
    if move.kind == "ace":
        return _ace(judge, int(move.args[0]), int(move.args[1])) - (0 if judge.showdown else 4)
    card = move.cards[0]
    action, has_room = judge.actions[card], len(judge.bank) < BANK_SIZE
    if move.kind == "thing":
        gain = judge.banking((*judge.bank, card))
        return gain if judge.showdown else gain + 3 * judge.mates(card) * has_room - 0.6 * action.keep
    gain = action_worth(judge, card) - _TROUBLE
    if judge.showdown:
        return gain
    gain = gain - 0.5 * action.keep - 2 * judge.mates(card)
    # A card that would improve the Bank is better spent there.
    gain -= max(0, judge.banking((*judge.bank, card)) - CARD_POINTS * has_room) / 2
    # Cards are best fetched before the Thing is chosen.
    return gain + 6 * bool(gain > 0 and judge.state.may_bank and action.fills_hand)


def _ace(judge: Judgement, ace: Card, card: Card) -> float:
    if card in judge.bank:
        return judge.banking((*without(judge.bank, (card,)), ace))
    for other in judge.rivals:
        if card in (bank := judge.state.banks[other]):
            return judge.harming(other, (*without(bank, (card,)), ace))
    return judge.everyone((*without(judge.state.river, (card,)), ace))


def _declaring(judge: Judgement) -> float:
    """Declare when well ahead of all who could make a hand; ask less of the lead as the game drags on."""
    state = judge.state
    mine = max([judge.mine, *[judge.worth(judge.seat, (*judge.bank, card)) for card in judge.hand]])
    threats = [
        value + CARD_POINTS * (count == 4)
        for other, value in judge.rivals.items()
        if (count := len(state.banks[other]) + len(state.river)) >= 4
    ]
    return mine - max(threats, default=0) - _LEAD_TO_DECLARE + state.turn / 8


def _answer(judge: Judgement, ask: str, move: Move) -> float:
    state, step = judge.state, judge.state.steps[0]
    named: Cards = move.numbers
    match ask:
        case "discard" | "behead-hand" | "give":
            return -sum([judge.keep(card) for card in move.cards])
        case "search" if not move.cards:
            return -1
        case "search" if step.to == IN_PLAY:
            return action_worth(judge, move.cards[0])
        case "search" | "steal" if ask == "steal" or step.to == HAND:
            return sum(map(judge.taking, move.cards))
        case "search" | "move":
            return judge.shift(move.cards + named, step.to, step.seat)
        case "target":
            return CardTrial(judge, state.action, named[0]).worth()
        case "king":
            return judge.shift(named, BANK, None)
        case "river":
            return judge.everyone(without(state.river, named))
    gain = judge.banking(without(judge.bank, named) + move.cards)
    if ask != "swap":
        return gain
    back, laid = (sum([judge.actions[card].keep for card in cards]) for cards in (named, move.cards))
    return gain + 0.2 * (back - laid)
