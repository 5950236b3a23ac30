"""The cards' Actions, as steps of the same sort as those in turns.py."""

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
    Card,
    Cards,
    colour,
    rank,
    without,
)
from engine.dvorak.state import RIVER_SIZE, DvorakStep, State
from engine.dvorak.working import WorkingState
from engine.game import DECK, Choose, Deal, Event, Need, Seat, Shed, Show, Shuffle, Take, TurnUp
from engine.seating import Seats

_ACTIONS = {
    TWO: [DvorakStep("rabbit")],
    THREE: [DvorakStep("draw", number=3)],
    FOUR: [DvorakStep("search")],
    FIVE: [DvorakStep("fifty"), DvorakStep("turn-up", number=1), DvorakStep("bank-turned")],
    SIX: [DvorakStep("turn-up", number=1), DvorakStep("to-river"), DvorakStep("river-limit")],
    SEVEN: [DvorakStep("turn-up", number=3), DvorakStep("bank-matches")],
    EIGHT: [DvorakStep("search")],
    NINE: [DvorakStep("target")],
    TEN: [DvorakStep("target")],
    JACK: [DvorakStep("target")],
    QUEEN: [DvorakStep("target")],
    KING: [DvorakStep("king")],
    JOKER: [DvorakStep("search")],
}
_ON_TARGET = {NINE: ["swap"], TEN: ["show"], JACK: ["steal"], QUEEN: ["show", "behead-bank"]}


def carry_out(table: WorkingState, card: Card) -> None:
    table.acting += (card,)
    table.then(*[DvorakStep(step.name, table.seat, (), step.number) for step in _ACTIONS[rank(card)]])


def finish(table: WorkingState, step: DvorakStep) -> Need | None:
    """Shuffle back a fetched card, or shuffle after a search; only then is the played card discarded."""
    if fetched := table.acting[1:]:
        return Shuffle(fetched)
    if table.searched:
        return Shuffle()
    table.discards += table.acting
    table.acting = ()
    return None


def draw(table: WorkingState, step: DvorakStep) -> Need | None:
    """Both `draw` and `turn-up`. What the deck cannot give is asked for again, after a reshuffle."""
    if not table.deck:
        return Shuffle(tuple(sorted(table.discards))) if table.discards else None
    if table.searched:
        return Shuffle()
    count = min(step.number, table.deck)
    return Deal((step.seat,) * count) if step.name == "draw" else TurnUp(count)


def search(table: WorkingState, step: DvorakStep) -> Need | None:
    if not table.deck:
        table.tell("found", step.seat)
        return None
    return Shuffle() if table.searched else Choose(step.seat, "search", DECK)


def take(table: WorkingState, step: DvorakStep) -> Need:
    return Take(step.seat, table.loose)


def rabbit(table: WorkingState, step: DvorakStep) -> None:
    table.twos = True
    table.tell("rabbit", step.seat)


def fifty(table: WorkingState, step: DvorakStep) -> Need | None:
    return _discard_one_of(table, step.seat, table.banks[step.seat], "fifty")


def bank_turned(table: WorkingState, step: DvorakStep) -> None:
    _bank_loose(table, step.seat, table.loose)


def to_river(table: WorkingState, step: DvorakStep) -> None:
    if table.loose:
        table.tell("river", step.seat, table.loose)
        table.river, table.loose = table.river + table.loose, ()


def river_limit(table: WorkingState, step: DvorakStep) -> Need | None:
    return Choose(step.seat, "river", step.seat) if len(table.river) > RIVER_SIZE else None


def bank_matches(table: WorkingState, step: DvorakStep) -> None:
    ranks = [
        rank(card) for card in table.loose + (table.banks[step.seat] if table.seven_matches_bank else ())
    ]
    _bank_loose(table, step.seat, tuple(card for card in table.loose if ranks.count(rank(card)) > 1))
    if table.loose:
        table.discard(step.seat, table.loose, "turned")
        table.loose = ()


def targets(position: State | WorkingState, card: Card) -> Seats:
    """Whom the one now playing may target with a card."""
    seats = position.playing if position.declarer is None else position.to_play
    return without(seats, (position.seat,)) if rank(card) == JACK else seats


def target(table: WorkingState, step: DvorakStep) -> Need | None:
    card = table.acting[-1]
    seats = targets(table, card)
    if len(seats) > 1 or rank(card) == TEN:
        return Choose(step.seat, "target", step.seat)
    if seats:
        aim(table, seats[0])
    return None


def aim(table: WorkingState, seat: Seat, named: str = "") -> None:
    card = table.acting[-1]
    table.events.append(Event("targeted", table.seat, (card,), seat, word=named or None))
    table.then(*[DvorakStep(name, seat, colour=named) for name in _ON_TARGET[rank(card)]])


def swap(table: WorkingState, step: DvorakStep) -> Need | None:
    return Choose(step.seat, "swap", step.seat) if table.hands[step.seat] and table.banks[step.seat] else None


def steal(table: WorkingState, step: DvorakStep) -> Need | None:
    return Choose(table.seat, "steal", step.seat, table.seat) if table.hands[step.seat] else None


def show(table: WorkingState, step: DvorakStep) -> Need | None:
    if table.hands[step.seat]:
        return Show(step.seat)
    table.tell("showed", step.seat)
    return None


def shown(table: WorkingState, step: DvorakStep, hand: Cards) -> None:
    """A 10 takes a colour from the hand, and a Queen its highest card."""
    table.tell("showed", step.seat, hand)
    doomed = tuple(card for card in hand if colour(card) == step.colour) if step.colour else highest(hand)
    if doomed:
        table.then(
            step._replace(name="shed" if step.colour or len(doomed) == 1 else "behead-hand", cards=doomed)
        )


def shed(table: WorkingState, step: DvorakStep) -> Need:
    return Shed(step.seat, step.cards)


def behead_hand(table: WorkingState, step: DvorakStep) -> Need:
    return Choose(step.seat, "behead-hand", step.seat)


def behead_bank(table: WorkingState, step: DvorakStep) -> Need | None:
    return _discard_one_of(table, step.seat, highest(table.banks[step.seat]), "behead-bank")


def highest(cards: Cards) -> Cards:
    """Those of the highest rank. Jokers are lowest."""
    top = max((rank(card) for card in cards if rank(card) <= ACE), default=JOKER)
    return tuple(card for card in cards if rank(card) == top)


def within_reach(position: State | WorkingState) -> Cards:
    """The banked cards that a King may take, or an ace replace."""
    if position.locked_banks and position.declarer is not None:
        return sum([position.banks[seat] for seat in sorted(position.to_play)], ())
    return sum(position.banks, ())


def king(table: WorkingState, step: DvorakStep) -> Need | None:
    return Choose(step.seat, "king", step.seat) if within_reach(table) else None


def move_to_bank(table: WorkingState, seat: Seat, cards: Cards) -> None:
    moving = without(cards, table.banks[seat])
    owners = tuple(owner for card in moving if (owner := table.owner(card)) is not None)
    for owner in owners:
        table.banks[owner] = without(table.banks[owner], moving)
    table.events.append(Event("moved", seat, moving, seats=owners))
    table.bank(seat, moving)


def use_ace(table: WorkingState, ace: Card, card: Card) -> None:
    def replace(cards: Cards) -> Cards:
        return tuple(ace if other == card else other for other in cards)

    owner = table.owner(card)
    if owner is None:
        table.river = replace(table.river)
    else:
        table.banks[owner] = replace(table.banks[owner])
    table.aces[table.seat] = without(table.aces[table.seat], (ace,))
    table.discards += (card,)
    table.events.append(Event("replaced", table.seat, (ace,), owner, replaced=(card,)))


def _bank_loose(table: WorkingState, seat: Seat, cards: Cards) -> None:
    if cards:
        table.loose = without(table.loose, cards)
        table.tell("banked", seat, cards)
        table.bank(seat, cards)


def _discard_one_of(table: WorkingState, seat: Seat, cards: Cards, ask: str) -> Need | None:
    if len(cards) > 1:
        return Choose(seat, ask, seat)
    if cards:
        table.discard_from_bank(seat, cards)
    return None
