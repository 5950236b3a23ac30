"""Setting up, the turn, the Showdown and leaving.

Each step is a function that does what it can alone. If it needs the dealer or a player, it returns that
need, and is called again if someone leaves before the need is met.
"""

from engine.cards import without
from engine.dvorak.actions import within_reach
from engine.dvorak.scoring import bank_strength, best_hand
from engine.dvorak.state import BANK_SIZE, HAND_SIZE, MAX_TURNS, RIVER_SIZE, DvorakStep
from engine.dvorak.working import WorkingState
from engine.game import Choose, Deal, Event, Flip, Need, Seat, Shuffle
from engine.hands import NO_HAND
from engine.seating import Seats, after


def flip_for_order(table: WorkingState, step: DvorakStep) -> Need | None:
    return None if table.order else Flip(len(table.hands))


def first_shuffle(table: WorkingState, step: DvorakStep) -> Need:
    return Shuffle(tuple(sorted(table.discards)))


def deal(table: WorkingState, step: DvorakStep) -> Need:
    return Deal(tuple(seat for seat in table.playing for _ in range(HAND_SIZE)))


def first_turn(table: WorkingState, step: DvorakStep) -> None:
    table.events.append(Event("order", seats=table.playing))
    _begin_turn(table, table.playing[0])


def next_turn(table: WorkingState, step: DvorakStep) -> Need | None:
    if table.turn >= MAX_TURNS:
        return table.end((), "limit")
    _begin_turn(table, after(table.seat, table.order, table.left))
    return None


def offer_showdown(table: WorkingState, step: DvorakStep) -> Need | None:
    if len(table.banks[step.seat]) + len(table.river) >= 5:
        return Choose(step.seat, "declare", step.seat)
    ordinary_turn(table)
    return None


def ordinary_turn(table: WorkingState) -> None:
    seat = table.seat
    table.may_bank = table.may_act = True
    table.then(DvorakStep("draw", seat, number=1), DvorakStep("play", seat), DvorakStep("hand-limit", seat))


def play(table: WorkingState, step: DvorakStep) -> Need | None:
    seat = step.seat
    has_card = table.hands[seat] and (table.may_bank or table.may_act)
    if has_card or (table.may_act and table.aces[seat] and (table.river or within_reach(table))):
        return Choose(seat, "play", seat)
    return None


def hand_limit(table: WorkingState, step: DvorakStep) -> Need | None:
    table.may_bank = table.may_act = False
    return Choose(step.seat, "discard", step.seat) if table.hands[step.seat] > HAND_SIZE else None


def trim(table: WorkingState, step: DvorakStep) -> Need | None:
    return Choose(step.seat, "trim", step.seat) if len(table.banks[step.seat]) > BANK_SIZE else None


def showdown(table: WorkingState, step: DvorakStep) -> Need | None:
    """Call on the next player, or compare hands once all have played."""
    if table.to_play:
        table.seat = table.to_play[0]
        table.may_bank = table.may_act = True
        table.then(DvorakStep("play", table.seat), DvorakStep("has-played", table.seat), step)
        return None
    strengths = {seat: bank_strength(table.banks[seat], table.river, table.twos) for seat in table.playing}
    best = max(strengths.values())
    if best != NO_HAND:
        for seat in strengths:
            if hand := best_hand(table.banks[seat], table.river, table.twos):
                table.events.append(Event("hand", seat, hand.cards, number=hand.strength, word=hand.name))
        return table.end(tuple(sorted(seat for seat in strengths if strengths[seat] == best)), "showdown")
    assert table.declarer is not None
    table.seat, table.declarer, table.twos = table.declarer, None, False
    table.tell("no-hands", table.seat)
    table.then(DvorakStep("hand-limit", table.seat))
    return None


def has_played(table: WorkingState, step: DvorakStep) -> None:
    table.to_play = without(table.to_play, (step.seat,))
    table.may_bank = table.may_act = False


def leave(table: WorkingState, seats: Seats) -> None:
    """Clear away the leavers' cards, and all that waited on them."""
    table.left = tuple(sorted({*table.left, *seats}))
    table.to_play = without(table.to_play, seats)
    ends_play = table.turn > 0 and table.seat in seats
    loose_for = next((step.seat for step in table.steps if step.name == "take"), table.seat)
    for seat in sorted(seats):
        cards = table.banks[seat] + table.aces[seat]
        if ends_play and seat == table.seat:
            cards += table.acting + table.river[RIVER_SIZE:]
            table.acting, table.river = (), table.river[:RIVER_SIZE]
            table.may_bank = table.may_act = False
        if seat == loose_for:
            cards += table.loose
            table.loose = ()
        table.deck += table.hands[seat]
        table.hands[seat], table.banks[seat], table.aces[seat] = 0, (), ()
        table.discards += cards
        table.tell("left", seat, cards)

    def goes_on(step: DvorakStep) -> bool:
        if step.name in ("order", "first-shuffle", "deal", "first-turn", "showdown", "next-turn"):
            return True
        # Half a swap would lose its maker cards, so that much of a leaver's Action is finished.
        return step.seat not in seats and (not ends_play or step.name == "take")

    table.steps = tuple(filter(goes_on, table.steps))


def _begin_turn(table: WorkingState, seat: Seat) -> None:
    table.turn += 1
    table.seat = seat
    table.events.append(Event("turn", seat, number=table.turn))
    table.then(DvorakStep("offer", seat), DvorakStep("next-turn"))
