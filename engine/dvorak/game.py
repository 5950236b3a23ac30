"""Dvorak Poker as a game: a queue of steps, run until one needs the dealer or a player."""

from collections.abc import Callable, Mapping, Sequence

from engine.cards import ACE, EIGHT, FOUR, Card, Cards, rank, without
from engine.dvorak import actions, choices, story, turns
from engine.dvorak.state import DvorakStep, State
from engine.dvorak.working import WorkingState
from engine.game import (
    Choose,
    Deal,
    Event,
    Flip,
    Move,
    Need,
    Seat,
    Setup,
    Shed,
    Show,
    Shuffle,
    Summary,
    Take,
    TurnUp,
)
from engine.seating import Seats, named_order, round_from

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
    "finish": actions.finish,
    "draw": actions.draw,
    "turn-up": actions.draw,
    "search": actions.search,
    "take": actions.take,
    "rabbit": actions.rabbit,
    "fifty": actions.fifty,
    "bank-turned": actions.bank_turned,
    "to-river": actions.to_river,
    "river-limit": actions.river_limit,
    "bank-matches": actions.bank_matches,
    "target": actions.target,
    "swap": actions.swap,
    "steal": actions.steal,
    "show": actions.show,
    "shed": actions.shed,
    "behead-hand": actions.behead_hand,
    "behead-bank": actions.behead_bank,
    "king": actions.king,
}


class DvorakRules:
    def start(self, setup: Setup) -> State:
        empty = ((),) * setup.players
        steps = tuple(map(DvorakStep, ("order", "first-shuffle", "deal", "first-turn")))
        house_rules = setup.variant.house_rules if setup.variant else ()
        house_rule = "seven-matches-bank" in house_rules
        state = State((0,) * setup.players, empty, empty, named_order(setup), house_rule, steps)
        return run(WorkingState(state._replace(locked_banks="locked-banks" in house_rules)))[0]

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
                _drawn(table, step, len(seats))
            case TurnUp(count):
                table.loose += outcome
                table.tell("turned", step.seat, outcome)
                _drawn(table, step, count)
            case Shuffle(cards):
                table.deck += len(cards)
                table.searched = False
                table.discards, table.acting = without(table.discards, cards), without(table.acting, cards)
                if step.name != "first-shuffle":
                    table.then(step)  # The shuffle only cleared its way.
            case Show():
                actions.shown(table, step, outcome)
            case Shed(seat, cards):
                table.discard_from_hand(seat, cards)
            case Take(seat, cards):
                table.hands[seat] += len(cards)
                table.loose = ()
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
        named = tuple([arg for arg in move.args if isinstance(arg, int)])
        match state.need.ask:
            case "play":
                _play_card(table, step, move, named)
            case "declare" if move.kind == "draw":
                turns.ordinary_turn(table)
            case "declare":
                table.declarer, table.to_play = seat, round_from(seat, table.order, table.left)
                table.tell("declared", seat)
                table.then(DvorakStep("showdown"))
            case "discard" | "behead-hand":
                table.discard_from_hand(seat, move.cards)
            case "trim" | "fifty" | "behead-bank":
                table.discard_from_bank(seat, named)
            case "river":
                table.discard_from_river(seat, named)
            case "search":
                _found(table, seat, move.cards)
            case "target":
                actions.aim(table, named[0], *map(str, move.args[1:]))
            case "steal":
                table.hands[step.seat] -= 1
                table.hands[seat] += 1
            case "swap":
                table.hands[seat] -= len(move.cards)
                table.banks[seat], table.loose = without(table.banks[seat], named) + move.cards, named
                table.events.append(Event("swapped", seat, move.cards, replaced=named))
                table.then(DvorakStep("take", seat))
            case "king":
                actions.move_to_bank(table, seat, named)
        return run(table)

    def leave(self, state: State, seats: Seats) -> Result:
        table = WorkingState(state)
        head = state.steps[0]
        if head.name == "shed":  # Only a hand that has just been shown can shed cards.
            table.steps = (DvorakStep("show", head.seat, colour=head.colour), *state.steps[1:])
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
        return sum(state.banks + state.aces, state.river + state.discards + state.acting + state.loose)

    def summary(self, state: State) -> Summary:
        seat = state.seat if state.turn else None
        banks, aces = (tuple(map(_rising, piles)) for piles in (state.banks, state.aces))
        cards = state.deck, state.hands, banks, aces, _rising(state.river), _rising(state.discards)
        return state.turn, seat, state.order, state.left, *cards, state.declarer, state.twos

    describe = staticmethod(story.describe)


def run(table: WorkingState) -> Result:
    """Do steps until one needs something. That one stays at the head of the queue."""
    while True:
        steps = table.steps
        table.steps = steps[1:]
        if need := STEPS[steps[0].name](table, steps[0]):
            table.steps = steps
            return table.state(need), table.events


def _rising(cards: Cards) -> Cards:
    return tuple(sorted(cards))


def _past_step(state: State) -> tuple[WorkingState, DvorakStep]:
    table = WorkingState(state)
    table.steps = state.steps[1:]
    return table, state.steps[0]


def _drawn(table: WorkingState, step: DvorakStep, count: int) -> None:
    table.deck -= count
    if count < step.number:
        table.then(step._replace(number=step.number - count))


def _play_card(table: WorkingState, step: DvorakStep, move: Move, named: Cards) -> None:
    seat = step.seat
    if move.kind == "pass":
        if table.declarer is not None:
            table.tell("stood", seat)
        return
    if table.declarer is None:
        table.then(step)
    table.hands[seat] -= len(move.cards)
    if move.kind == "thing":
        table.may_bank = False
        table.tell("thing", seat, move.cards)
        table.bank(seat, move.cards)
        return
    table.may_act = False
    if move.kind == "ace":
        actions.use_ace(table, *named)
        return
    table.tell("action", seat, move.cards)
    if rank(move.cards[0]) == ACE:
        table.aces[seat] += move.cards
    else:
        table.then(DvorakStep("finish", seat))
        actions.carry_out(table, move.cards[0])


def _found(table: WorkingState, seat: Seat, cards: Cards) -> None:
    table.searched = True
    table.deck -= len(cards)
    searcher = rank(table.acting[-1])
    purpose = {FOUR: "bank", EIGHT: "hand"}.get(searcher, "action")
    table.tell("found", seat, cards, purpose if cards else None)
    if not cards:
        return
    if searcher == FOUR:
        table.bank(seat, cards)
    elif searcher == EIGHT:
        table.loose = cards
        table.then(DvorakStep("take", seat))
    else:
        actions.carry_out(table, cards[0])
