"""What a simulation counts, and a playtest measures, in Dvorak Poker."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from engine.cards import RANKS, Cards, rank
from engine.dvorak.scoring import bank_strength
from engine.dvorak.state import State
from engine.figures import BANKED, HOLDER_WINS, PLAYED, WORTH, Figure, Observed
from engine.game import Event
from engine.hands import HANDS, kind
from engine.variants.model import Variant
from engine.variants.names import CARD_NAMES, RANK_NAMES

_RANK_NAMES = [*RANKS, "joker"]
_HAND_NAMES = [*HANDS, "lone-twos"]
TABLES = {
    "showdowns": ["declarer-won", "declarer-lost", "no-hands"],
    "winning_hands": _HAND_NAMES,
    "actions": _RANK_NAMES,
    "things": _RANK_NAMES,
    "fetched_by_joker": _RANK_NAMES[:-2],
}

DECLARER_WINS = Figure("declarer_wins", "Declarer wins", 0.05)
RIVER = Figure("river", "River has cards at the end", 0.05)
RIVER_HELPS = Figure("river_helps", "River improves the winner's hand")
FIGURES: tuple[Figure, ...] = (DECLARER_WINS, RIVER, RIVER_HELPS)
SECTION_FIGURES: tuple[Figure, ...] = (WORTH, HOLDER_WINS, PLAYED, BANKED)


def tally(events: Sequence[Event]) -> Iterator[tuple[str, str]]:
    declarer, best = None, 0
    for event in events:
        match event:
            case Event("action" | "thing", cards=(card,)):
                yield f"{event.kind}s", _RANK_NAMES[rank(card)]
            case Event("found", cards=(card,), word="action"):
                yield "fetched_by_joker", _RANK_NAMES[rank(card)]
            case Event("declared"):
                declarer = event.seat
            case Event("no-hands"):
                yield "showdowns", "no-hands"
            case Event("hand", number=int(strength)):
                best = max(best, strength)
            case Event("over", word="showdown"):
                yield "showdowns", "declarer-won" if declarer in event.seats else "declarer-lost"
                yield "winning_hands", _HAND_NAMES[kind(best)]


def sections(variant: Variant) -> dict[str, Cards]:
    """A card with a section of its own is counted apart from its rank."""
    own = {section.name for section in variant.sections}
    found: dict[str, Cards] = {}
    for card in variant.deck:
        name = CARD_NAMES[card] if CARD_NAMES[card] in own else RANK_NAMES[rank(card)]
        found[name] = (*found.get(name, ()), card)
    return found


def observe(events: Sequence[Event], state: State, sections: Mapping[str, Cards]) -> Observed:
    winners = events[-1].seats
    helped = any(
        bank_strength(state.banks[seat], state.river, state.twos)
        > bank_strength(state.banks[seat], (), state.twos)
        for seat in winners
    )
    seen: Observed = {RIVER: (bool(state.river), 1), RIVER_HELPS: (helped, 1)}
    if winners:
        seen[DECLARER_WINS] = state.declarer in winners, 1
    times = Counter((event.kind, card) for event in events for card in event.cards)
    deal = [event for event in takewhile(lambda event: event.kind != "turn", events) if event.kind == "drew"]
    for name, cards in sections.items():
        if drawn := sum(times["drew", card] + times["took", card] for card in cards):
            seen[PLAYED.of(name)] = sum(times["action", card] for card in cards), drawn
            seen[BANKED.of(name)] = sum(times["thing", card] for card in cards), drawn
        holders = {event.seat for event in deal if any(card in event.cards for card in cards)}
        if holders and winners:
            seen[HOLDER_WINS.of(name)] = len(holders.intersection(winners)) / len(winners), len(holders)
    return seen | _worths(events, len(state.hands), sections) if winners else seen


def _worths(events: Sequence[Event], players: int, sections: Mapping[str, Cards]) -> Observed:
    """Every draw from the shuffled deck is a fair trial of the cards in it, and not only the deal.

    A draw brings more or fewer of a section's cards than the deck's contents lead one to expect. Nothing that
    happened before can foretell that surprise. So the slope of the drawer's result on it is what such a card
    causes, and owes nothing to who draws most, or to which cards have been searched out of the deck.
    """
    winners, deck = events[-1].seats, set[int]()
    tops, bottoms = dict.fromkeys(sections, 0.0), dict.fromkeys(sections, 0.0)
    for event in events:
        if event.kind == "drew":
            result, count = (event.seat in winners) / len(winners) - 1 / players, len(event.cards)
            for name, cards in sections.items():
                if 0 < (chance := len(deck.intersection(cards)) / len(deck)) < 1:
                    tops[name] += (len(set(cards).intersection(event.cards)) - count * chance) * result
                    # This is the surprise's variance, by the hypergeometric distribution.
                    bottoms[name] += count * chance * (1 - chance) * (len(deck) - count) / (len(deck) - 1)
        if event.kind == "shuffled":
            deck.update(event.cards)
        elif event.kind in ("drew", "turned", "found"):
            deck.difference_update(event.cards)
    return {WORTH.of(name): (tops[name], bottoms[name]) for name in sections}
