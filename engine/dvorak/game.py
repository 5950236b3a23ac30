"""Dvorak Poker as a game: a queue of steps, run until one needs the dealer or a player.

A card's sentences (sentences/) give the steps of its Action, once, when the rules are made (printed.py).
Playing the card puts those at the head of the queue. Nothing here knows which card says what.
"""

from collections.abc import Callable, Mapping, Sequence

from engine.cards import Card, Cards, without
from engine.dvorak import actions, choices, story, turns
from engine.dvorak.picks import pick
from engine.dvorak.reach import GIFTS
from engine.dvorak.rules import Rules
from engine.dvorak.state import State
from engine.dvorak.steps import THEIR_HAND, DvorakStep
from engine.dvorak.working import WorkingState
from engine.game import (
    Choose,
    Deal,
    Event,
    Flip,
    Move,
    Need,
    Setup,
    Shed,
    Show,
    Shuffle,
    Summary,
    Take,
    TurnUp,
)
from engine.seating import Seats, named_order, round_from
from engine.variants.model import Variant

Result = tuple[State, Sequence[Event]]


STEPS: Mapping[str, Callable[[WorkingState, DvorakStep], Need | None]] = {
    "order": turns.flip_for_order,
    "first-shuffle": turns.first_shuffle,
    "deal": turns.deal,
    "first-turn": turns.first_turn,
    "next-turn": turns.next_turn,
    "offer": turns.offer_showdown,
    "play": turns.play,
    "hand-limit": turns.hand_limit,
    "trim": turns.trim,
    "showdown": turns.showdown,
    "has-played": turns.has_played,
    "play-on": turns.play_on,
    "finish": actions.finish,
    "target": actions.target,
    "draw": actions.draw,
    "turn-up": actions.draw,
    "put": actions.put,
    "bank-matches": actions.bank_matches,
    "test": actions.test,
    "search": actions.search,
    "shuffle-back": actions.shuffle_back,
    "take": actions.take,
    "show": actions.show,
    "shed": actions.shed,
    "exchange": actions.exchange,
    "pass-round": actions.pass_round,
    "otherwise": actions.otherwise,
    "swap": actions.swap,
    "king": actions.king,
    "set-aside": actions.set_aside,
    "rabbit": actions.rabbit,
    "stall": actions.stall,
    "reverse": actions.reverse,
    "another-action": actions.another_action,
    "another-thing": actions.another_thing,
    **dict.fromkeys(
        ("discard", "behead-hand", "steal", *GIFTS, "move", "fifty", "behead-bank", "river-limit"),
        actions.choose_cards,
    ),
}


class DvorakRules:
    def start(self, setup: Setup) -> State:
        empty, rules = ((),) * setup.players, Rules.of(setup.variant or Variant("dvorak"))
        steps = tuple(DvorakStep(name, 0) for name in ("order", "first-shuffle", "deal", "first-turn"))
        state = State((0,) * setup.players, empty, empty, named_order(setup), rules, steps, rules.deck)
        return run(WorkingState(state))[0]

    def turn(self, state: State) -> int:
        return state.turn

    def need(self, state: State) -> Need:
        return state.need

    def dealt(self, state: State, outcome: tuple[int, ...]) -> Result:
        table, step = _past_step(state)
        match state.need:
            case Deal(seats):
                for seat in seats:
                    table.hands[seat] += 1
                actions.drawn(table, step, len(seats))
            case TurnUp(count):
                table.loose += outcome
                table.tell("turned", table.seat, outcome)
                actions.drawn(table, step, count, outcome)
            case Shuffle(cards):
                table.deck += len(cards)
                table.searched = False
                table.discards, table.acting = without(table.discards, cards), without(table.acting, cards)
                if step.name != "first-shuffle":
                    table.then(step)  # The step that needed the shuffle has yet to run.
            case Show():
                actions.shown(table, step, outcome)
            case Shed() if step.to == THEIR_HAND:
                actions.handed_on(table, step)
            case Shed(seat, cards):
                table.discard_from_hand(seat, cards)
            case Take(seat, cards):
                table.hands[seat] += len(cards)
                table.loose = without(table.loose, cards)
                table.tell("took", seat, cards)
            case Flip():
                table.order = outcome
        return run(table)

    moves = staticmethod(choices.moves)
    refusal = staticmethod(choices.refusal)

    def denies(self, state: State, move: Move) -> frozenset[Card]:
        return frozenset()

    def play(self, state: State, move: Move) -> Result:
        assert isinstance(state.need, Choose)
        table, step = _past_step(state)
        seat = state.need.seat
        named = move.numbers
        match state.need.ask:
            case "play":
                _play_card(table, step, move, named)
            case "declare" if move.kind == "draw":
                turns.ordinary_turn(table)
            case "declare":
                table.declarer, table.to_play = seat, round_from(seat, table.order, table.left)
                table.tell("declared", seat)
                table.then(DvorakStep("showdown", 0))
            case "search":
                actions.found(table, step, move.cards)
            case "target":
                actions.aim(table, step, named[0], *map(str, move.args[1:]))
            case "swap":
                if named:
                    actions.swapped(table, step, move.cards, named)
            case "king":
                actions.rob(table, seat, named)
            case _:
                cards, asked = move.cards + named, pick(state, step)
                actions.picked(table, step, cards)
                if cards and asked.now < asked.due:
                    table.then(step._replace(number=asked.due - 1, cards=step.cards + cards))
        return run(table)

    def leave(self, state: State, seats: Seats) -> Result:
        table = WorkingState(state)
        head = state.steps[0]
        if head.name == "shed":  # Only a hand that has just been shown can shed cards.
            table.steps = (DvorakStep("show", head.seat, then=(head,)), *state.steps[1:])
        if head.name == "search" and isinstance(state.need, Choose):
            table.searched = True
        turns.leave(table, seats)
        if len(table.playing) == 1:
            return table.state(table.end(table.playing, "alone")), table.events
        if table.searched and not table.acting:
            table.then(DvorakStep("finish", table.seat))
        return run(table)

    def sizes(self, state: State) -> tuple[int, tuple[int, ...]]:
        return state.deck, state.hands

    def face_up(self, state: State) -> Cards:
        shared = state.river + state.discards + state.acting + state.loose + state.rules.variant.left_out
        return sum(state.banks + state.aces, shared)

    def summary(self, state: State) -> Summary:
        seat = state.seat if state.turn else None
        banks, aces = (tuple(map(_rising, piles)) for piles in (state.banks, state.aces))
        cards = state.deck, state.hands, banks, aces, _rising(state.river), _rising(state.discards)
        more = () if state.rules.standard_play else (state.misses,)
        return state.turn, seat, state.order, state.left, *cards, state.declarer, state.twos, *more

    describe = staticmethod(story.describe)


def run(table: WorkingState) -> Result:
    """Do steps until one needs something. That one stays at the head of the queue."""
    while True:
        steps = table.steps
        step, table.steps = steps[0], steps[1:]
        if step.seat < 0:
            actions.address(table, step)
        elif need := STEPS[step.name](table, step):
            table.steps = steps
            return table.state(need), table.events


def _rising(cards: Cards) -> Cards:
    return tuple(sorted(cards))


def _past_step(state: State) -> tuple[WorkingState, DvorakStep]:
    table = WorkingState(state)
    table.steps = state.steps[1:]
    return table, state.steps[0]


def _play_card(table: WorkingState, step: DvorakStep, move: Move, named: Cards) -> None:
    seat = step.seat
    if move.kind == "pass":
        if table.declarer is not None:
            table.tell("stood", seat)
        return
    if table.declarer is None or table.acted:
        table.then(step)
    elif move.kind != "thing":
        table.then(DvorakStep("play-on", seat))
    table.hands[seat] -= len(move.cards)
    if move.kind == "thing":
        table.may_bank -= 1
        table.tell("thing", seat, move.cards)
        table.bank(seat, move.cards)
        return
    table.may_act -= 1
    table.acted += 1
    if move.kind == "ace":
        actions.use_ace(table, *named)
    else:
        actions.play(table, move.cards[0])
