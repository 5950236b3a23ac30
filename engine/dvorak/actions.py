"""What the steps of the cards' sentences do. They are of the same sort as those in turns.py."""

from engine.cards import Card, Cards, rank, without
from engine.dvorak.kinds import HIGHEST, KINDS, of_kind
from engine.dvorak.picks import pick, swap_limit
from engine.dvorak.reach import GIFTS, banker, giving, group, targets, within_reach
from engine.dvorak.state import MAX_ACTIONS
from engine.dvorak.steps import (
    ASIDE,
    BANK,
    DISCARDS,
    EVERYONE,
    IN_PLAY,
    TARGET,
    THEIR_HAND,
    DvorakStep,
    Place,
)
from engine.dvorak.working import WorkingState
from engine.game import DECK, Choose, Deal, Event, Need, Seat, Shed, Show, Shuffle, Take, TurnUp
from engine.seating import Seats

_ASKS = {"hand-limit": "discard", "river-limit": "river"}
"""The name of a step's choice, where that differs from the name of the step."""
_OWNED = ("hand", "bank")


def play(table: WorkingState, card: Card) -> None:
    _tell_played(table, "action", card)
    table.acting = (card,)
    table.then(*table.rules.actions[card].steps, DvorakStep("finish", table.seat))


def finish(table: WorkingState, step: DvorakStep) -> Need | None:
    """Shuffle after a search; only then is the played card put away."""
    if table.searched:
        return Shuffle()
    if step.to == ASIDE:
        table.aces[step.seat] += table.acting
        if not table.rules.actions[table.acting[0]].plain_ace:
            table.tell("aside", step.seat, table.acting)
    else:
        table.discards += table.acting
    table.acting, table.target = (), None
    return None


def address(table: WorkingState, step: DvorakStep) -> None:
    """Queue a step once for each player whom its sentence names. The first to need a target has it chosen."""
    if step.seat != TARGET:
        table.then(*[DvorakStep(step.name, seat, *step[2:]) for seat in group(table, step.seat)])
    elif table.target is None:
        if targets(table, table.acting[-1]):
            table.then(DvorakStep("target", table.seat), step)
    elif table.target not in table.left:
        table.then(DvorakStep(step.name, table.target, *step[2:]))


def target(table: WorkingState, step: DvorakStep) -> Need | None:
    """Choose the target. If other steps wait on this one, the choice also names a colour for them."""
    seats = targets(table, table.acting[-1])
    if len(seats) > 1 or (seats and step.then):
        return Choose(step.seat, "target", step.seat)
    if seats:
        aim(table, step, seats[0])
    return None


def aim(table: WorkingState, step: DvorakStep, seat: Seat, colour: str = "") -> None:
    table.target = seat
    table.events.append(Event("targeted", table.seat, table.acting[-1:], seat, word=colour or None))
    for show in step.then:
        table.then(show._replace(then=(show.then[0]._replace(kind=colour),)))


def choose_cards(table: WorkingState, step: DvorakStep) -> Need | None:
    """Any step of picks.py. Face-up cards that must all go need no choice."""
    cards = pick(table, step)
    if not cards.due:
        return None
    if not cards.hidden and cards.among and len(cards.among) == cards.due:
        picked(table, step, cards.among)
        return None
    match step.name:
        case "steal":
            return Choose(table.seat, "steal", step.seat, table.seat)
        case name if name in GIFTS:
            giver, taker = giving(table, step)
            return Choose(giver, "give", giver, taker)
        case "move":
            return Choose(table.seat, "move", table.seat)
    return Choose(step.seat, _ASKS.get(step.name, step.name), step.seat)


def picked(table: WorkingState, step: DvorakStep, cards: Cards) -> None:
    match step.name:
        case "hand-limit" | "discard" | "behead-hand":
            table.discard_from_hand(step.seat, cards)
        case "trim" | "fifty" | "behead-bank":
            table.discard_from_bank(step.seat, cards)
        case "river-limit":
            table.discard_from_river(step.seat, cards)
        case name if name == "steal" or name in GIFTS:
            giver, taker = (step.seat, table.seat) if name == "steal" else giving(table, step)
            table.hands[giver] -= len(cards)
            table.hands[taker] += len(cards)
        case "move":
            _move(table, step, cards)


def draw(table: WorkingState, step: DvorakStep) -> Need | None:
    """Both `draw` and `turn-up`. What the deck cannot give is asked for again, after a reshuffle."""
    if table.deck:
        if table.searched:
            return Shuffle()
        count = min(step.number, table.deck)
        return Deal((step.seat,) * count) if step.name == "draw" else TurnUp(count)
    if table.discards:
        return Shuffle(tuple(sorted(table.discards)))
    _pass_on(table, step, step.cards)
    return None


def drawn(table: WorkingState, step: DvorakStep, count: int, turned: Cards = ()) -> None:
    table.deck -= count
    if count < step.number:
        table.then(step._replace(number=step.number - count, cards=step.cards + turned))
    else:
        _pass_on(table, step, step.cards + turned)


def put(table: WorkingState, step: DvorakStep) -> None:
    """Turned-up cards go to their place."""
    pile, owner = step.to.pile, table.whose(step, step.to)
    table.loose = without(table.loose, step.cards)
    if pile in ("bank", "river"):
        table.tell("banked" if pile == "bank" else "river", owner, step.cards)
    else:
        _tell_put(table, step, step.cards, "turned", None)
    table.lay(step.cards, pile, owner)


def bank_matches(table: WorkingState, step: DvorakStep) -> None:
    beside = table.banks[step.seat] if table.rules.seven_matches_bank else ()
    ranks = [rank(card) for card in step.cards + beside]
    table.loose = without(table.loose, step.cards)
    if matching := tuple(card for card in step.cards if ranks.count(rank(card)) > 1):
        table.tell("banked", step.seat, matching)
        table.bank(step.seat, matching)
    if rest := without(step.cards, matching):
        table.discard(step.seat, rest, "turned")


def test(table: WorkingState, step: DvorakStep) -> None:
    holds = step.cards[0] in KINDS[step.kind]
    table.tell("hit" if holds else "missed", table.seat, step.cards, step.kind)
    following = table.steps[0]
    on_failure = following.then if following.name == "otherwise" else ()
    outcome = step.then if holds else on_failure
    table.then(*outcome, DvorakStep("put", step.seat, cards=step.cards, to=step.to if holds else DISCARDS))


def otherwise(table: WorkingState, step: DvorakStep) -> None:
    """Do nothing. This step only stores the steps that the `test` before it runs on failure."""


def search(table: WorkingState, step: DvorakStep) -> Need | None:
    if step.to == IN_PLAY and table.acting[1:]:
        return None
    if not table.deck:
        table.tell("found", table.seat)
        return None
    return Shuffle() if table.searched else Choose(table.seat, "search", DECK)


def found(table: WorkingState, step: DvorakStep, cards: Cards) -> None:
    table.searched = True
    table.deck -= len(cards)
    if not cards:
        table.tell("found", table.seat)
    elif step.to == IN_PLAY:
        _tell_played(table, "found", cards[0], step.to.pile)
        aimed = TARGET if table.target is None else table.target
        table.then(*table.rules.actions[cards[0]].steps, DvorakStep("shuffle-back", table.seat, aimed))
        table.acting, table.target = table.acting + cards, None
    else:
        other = None if step.seat == table.seat else step.seat
        table.events.append(Event("found", table.seat, cards, other, word=step.to.pile))
        table.lay(cards, step.to.pile, step.seat)


def shuffle_back(table: WorkingState, step: DvorakStep) -> Need | None:
    """Shuffle a fetched card back, then restore the fetching card's target from the step's number."""
    if fetched := table.acting[1:]:
        return Shuffle(fetched)
    table.target = None if step.number == TARGET else step.number
    return None


def take(table: WorkingState, step: DvorakStep) -> Need | None:
    return Take(step.seat, step.cards) if step.cards else None


def show(table: WorkingState, step: DvorakStep) -> Need | None:
    if table.hands[step.seat]:
        return Show(step.seat)
    table.tell("showed", step.seat)
    return None


def shown(table: WorkingState, step: DvorakStep, hand: Cards) -> None:
    table.tell("showed", step.seat, hand)
    for loss in step.then:
        if loss.to == THEIR_HAND:
            if loss.number not in table.left:
                table.then(loss._replace(cards=hand))
        elif doomed := of_kind(loss.kind, hand):
            name = "behead-hand" if loss.kind == HIGHEST and doomed[1:] else "shed"
            table.then(DvorakStep(name, step.seat, cards=doomed, kind=loss.kind))


def shed(table: WorkingState, step: DvorakStep) -> Need:
    return Shed(step.seat, step.cards)


def exchange(table: WorkingState, step: DvorakStep) -> None:
    _rotate(table, step.source, (table.seat, step.seat))


def pass_round(table: WorkingState, step: DvorakStep) -> None:
    if len(seats := group(table, EVERYONE)) > 1:
        _rotate(table, step.source, seats)


def _rotate(table: WorkingState, pile: Place, seats: Seats) -> None:
    """Each seat's pile goes to the next of these seats. All hands are laid down before any is taken up."""
    pairs = list(zip(seats, seats[1:] + seats[:1], strict=True))
    if pile == BANK:
        banks = tuple(table.banks)
        for giver, taker in pairs:
            table.banks[taker] = banks[giver]
            if banks[giver]:
                table.events.append(Event("put", giver, banks[giver], taker, None, "bank-bank", (giver,)))
        return
    sheds = [DvorakStep("shed", giver, taker, to=THEIR_HAND) for giver, taker in pairs]
    shows = [DvorakStep("show", it.seat, then=(it,)) for it in sheds]
    table.then(*shows, *[DvorakStep("take", seat) for seat in seats])


def handed_on(table: WorkingState, step: DvorakStep) -> None:
    """Lay a seat's hand down, and attach its cards to the waiting `take` of the seat in `step.number`."""
    table.hands[step.seat] = 0
    table.loose += step.cards
    table.events.append(Event("put", step.seat, step.cards, step.number, None, "hand-hand", (step.seat,)))
    waiting = DvorakStep("take", step.number)
    table.steps = tuple([it._replace(cards=step.cards) if it == waiting else it for it in table.steps])


def swap(table: WorkingState, step: DvorakStep) -> Need | None:
    return Choose(step.seat, "swap", step.seat) if table.hands[step.seat] and table.banks[step.seat] else None


def swapped(table: WorkingState, step: DvorakStep, laid: Cards, lifted: Cards) -> None:
    bank, most = swap_limit(table, step)
    if most == 1 and (rest := without(bank, lifted)):
        table.then(step._replace(cards=rest))
    table.hands[step.seat] -= len(laid)
    table.banks[step.seat] = without(table.banks[step.seat], lifted) + laid
    table.events.append(Event("swapped", step.seat, laid, replaced=lifted))
    table.lay(lifted, "hand", step.seat)


def king(table: WorkingState, step: DvorakStep) -> Need | None:
    return Choose(step.seat, "king", step.seat) if within_reach(table) else None


def rob(table: WorkingState, seat: Seat, cards: Cards) -> None:
    moving = without(cards, table.banks[seat])
    owners = tuple(owner for card in moving if (owner := banker(table, card)) is not None)
    for owner in owners:
        table.banks[owner] = without(table.banks[owner], moving)
    table.events.append(Event("moved", seat, moving, seats=owners))
    table.bank(seat, moving)


def set_aside(table: WorkingState, step: DvorakStep) -> None:
    if not table.acting[1:]:
        table.steps = tuple([it._replace(to=ASIDE) if it.name == "finish" else it for it in table.steps])


def use_ace(table: WorkingState, ace: Card, card: Card) -> None:
    def replace(cards: Cards) -> Cards:
        return tuple(ace if other == card else other for other in cards)

    owner = banker(table, card)
    if owner is None:
        table.river = replace(table.river)
    else:
        table.banks[owner] = replace(table.banks[owner])
    table.aces[table.seat] = without(table.aces[table.seat], (ace,))
    table.discards += (card,)
    table.events.append(Event("replaced", table.seat, (ace,), owner, replaced=(card,)))


def rabbit(table: WorkingState, step: DvorakStep) -> None:
    table.twos = True
    table.tell("rabbit", step.seat, word="next" if table.declarer is None else None)


def stall(table: WorkingState, step: DvorakStep) -> None:
    table.misses = tuple(sorted((*table.misses, step.seat)))
    table.tell("stalled", step.seat)


def reverse(table: WorkingState, step: DvorakStep) -> None:
    table.order = table.order[:1] + table.order[:0:-1]
    table.to_play = table.to_play[:1] + table.to_play[:0:-1]
    table.events.append(Event("reversed", step.seat, seats=group(table, EVERYONE)))


def another_action(table: WorkingState, step: DvorakStep) -> None:
    allowed = table.acted + table.may_act < MAX_ACTIONS
    table.may_act += allowed
    table.tell("extra", step.seat, word="action" if allowed else "limit")


def another_thing(table: WorkingState, step: DvorakStep) -> None:
    table.may_bank += 1
    table.tell("extra", step.seat, word="thing")


def _tell_played(table: WorkingState, kind: str, card: Card, word: str | None = None) -> None:
    action = table.rules.actions[card]
    title, text = "" if action.plain_ace else action.title, action.text if action.rewritten else ""
    table.events.append(Event(kind, table.seat, (card,), word=word, title=title, action=text))


def _pass_on(table: WorkingState, step: DvorakStep, turned: Cards) -> None:
    if turned:
        table.then(step.then[0]._replace(seat=step.seat, cards=turned))


def _move(table: WorkingState, step: DvorakStep, cards: Cards) -> None:
    source, owner = step.source.pile, table.whose(step, step.to)
    moving = without(cards, table.banks[owner]) if step.to.pile == "bank" else cards
    if not moving:
        table.tell("put", table.seat)
        return
    if source == "bank":
        for seat, bank in enumerate(table.banks):
            if taken := tuple(card for card in moving if card in bank):
                table.banks[seat] = without(bank, taken)
                _tell_put(table, step, taken, source, seat)
    else:
        if source == "hand":
            table.hands[table.seat] -= len(moving)
        table.river, table.discards = without(table.river, moving), without(table.discards, moving)
        _tell_put(table, step, moving, source, table.seat if source == "hand" else None)
    table.lay(moving, step.to.pile, owner)


def _tell_put(table: WorkingState, step: DvorakStep, cards: Cards, source: str, loser: Seat | None) -> None:
    gainer = table.whose(step, step.to) if step.to.pile in _OWNED else None
    losers = () if loser is None else (loser,)
    table.events.append(Event("put", table.seat, cards, gainer, None, f"{source}-{step.to.pile}", losers))
