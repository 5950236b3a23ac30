"""Setting up, the turn, the Showdown and leaving.

Each step is a function that does what it can alone. If it needs the dealer or a player, it returns that
need, and is called again if someone leaves before the need is met.
"""

from engine.cards import without
from engine.dvorak.actions import choose_cards
from engine.dvorak.reach import within_reach
from engine.dvorak.scoring import bank_strength, best_hand
from engine.dvorak.state import BANK_SIZE, MAX_TURNS, RIVER_SIZE
from engine.dvorak.steps import DvorakStep
from engine.dvorak.working import WorkingState
from engine.game import Choose, Deal, Event, Flip, Need, Seat, Shuffle
from engine.hands import NO_HAND
from engine.seating import Seats, after


def flip_for_order(table: WorkingState, step: DvorakStep) -> Need | None:
    return None if table.order else Flip(len(table.hands))


def first_shuffle(table: WorkingState, step: DvorakStep) -> Need:
    return Shuffle(tuple(sorted(table.discards)))


def deal(table: WorkingState, step: DvorakStep) -> Need | None:
    seats = tuple(seat for seat in table.playing for _ in range(table.rules.starting_hand))
    return Deal(seats) if seats else None


def first_turn(table: WorkingState, step: DvorakStep) -> None:
    table.events.append(Event("order", seats=table.playing))
    _begin_turn(table, table.playing[0])


def next_turn(table: WorkingState, step: DvorakStep) -> Need | None:
    if table.turn >= MAX_TURNS:
        return table.end((), "limit")
    seat = after(table.seat, table.order, table.left)
    while _misses_turn(table, seat):
        seat = after(seat, table.order, table.left)
    _begin_turn(table, seat)
    return None


def offer_showdown(table: WorkingState, step: DvorakStep) -> Need | None:
    if len(table.banks[step.seat]) + len(table.river) >= 5:
        return Choose(step.seat, "declare", step.seat)
    ordinary_turn(table)
    return None


def ordinary_turn(table: WorkingState) -> None:
    seat = table.seat
    table.may_bank, table.may_act, table.acted = 1, 1, 0
    draws = max(1, table.rules.refill_to - table.hands[seat])
    table.then(DvorakStep("draw", seat, draws), DvorakStep("play", seat), DvorakStep("hand-limit", seat))


def play(table: WorkingState, step: DvorakStep) -> Need | None:
    seat = step.seat
    has_card = table.hands[seat] and (table.may_bank or table.may_act)
    if has_card or (table.may_act and table.aces[seat] and (table.river or within_reach(table))):
        return Choose(seat, "play", seat)
    return None


def play_on(table: WorkingState, step: DvorakStep) -> None:
    """Go on after an Action in a Showdown. It took the place of a Thing, so one Thing is used up."""
    table.may_bank -= 1
    table.then(DvorakStep("play", step.seat))


def hand_limit(table: WorkingState, step: DvorakStep) -> Need | None:
    table.may_bank = table.may_act = 0
    return choose_cards(table, step) if table.hands[step.seat] > table.rules.hand_limit else None


def trim(table: WorkingState, step: DvorakStep) -> Need | None:
    return choose_cards(table, step) if len(table.banks[step.seat]) > BANK_SIZE else None


def showdown(table: WorkingState, step: DvorakStep) -> Need | None:
    """Call on the next player, or compare hands once all have played."""
    if table.to_play:
        table.seat = table.to_play[0]
        table.then(DvorakStep("has-played", table.seat), step)
        if not _misses_turn(table, table.seat):
            table.may_bank, table.may_act, table.acted = 1, 1, 0
            table.then(DvorakStep("play", table.seat))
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
    table.may_bank = table.may_act = 0


def leave(table: WorkingState, seats: Seats) -> None:
    """Clear away the leavers' cards, and all that waited on them."""
    table.left = tuple(sorted({*table.left, *seats}))
    table.to_play, table.misses = without(table.to_play, seats), without(table.misses, seats)
    ends_play = table.turn > 0 and table.seat in seats

    def goes_on(step: DvorakStep) -> bool:
        if step.name in ("order", "first-shuffle", "deal", "first-turn", "showdown", "next-turn"):
            return True
        # If the one playing leaves, the others still take up their cards, and trim a Bank of six.
        return step.seat not in seats and (not ends_play or step.name in ("take", "trim"))

    lapsed = [step for step in table.steps if not goes_on(step)]
    table.steps = tuple(filter(goes_on, table.steps))
    stranded = without(table.loose, sum([step.cards for step in table.steps], ()))
    holders = {card: step.seat for step in lapsed if step.seat in seats for card in step.cards}
    table.loose = without(table.loose, stranded)
    for seat in sorted(seats):
        cards = table.banks[seat] + table.aces[seat]
        if ends_play and seat == table.seat:
            cards += table.acting + table.river[RIVER_SIZE:]
            table.acting, table.target, table.river = (), None, table.river[:RIVER_SIZE]
            table.may_bank = table.may_act = 0
        cards += tuple(card for card in stranded if holders.get(card, table.seat) == seat)
        table.deck += table.hands[seat]
        table.hands[seat], table.banks[seat], table.aces[seat] = 0, (), ()
        table.discards += cards
        table.tell("left", seat, cards)


def _misses_turn(table: WorkingState, seat: Seat) -> bool:
    if seat not in table.misses:
        return False
    at = table.misses.index(seat)
    table.misses = table.misses[:at] + table.misses[at + 1 :]
    table.tell("skipped", seat)
    return True


def _begin_turn(table: WorkingState, seat: Seat) -> None:
    table.turn += 1
    table.seat = seat
    table.events.append(Event("turn", seat, number=table.turn))
    table.then(DvorakStep("offer", seat), DvorakStep("next-turn", 0))
