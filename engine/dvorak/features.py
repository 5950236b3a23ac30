"""What the network is told about a position of Dvorak Poker."""

from collections.abc import Sequence

from engine.cards import (
    ALL_CARDS,
    BLACK_JOKER,
    COLOURS,
    EIGHT,
    FOUR,
    JOKER,
    KING,
    QUEEN,
    TWO,
    Cards,
    colour,
    without,
)
from engine.dvorak.kinds import highest
from engine.dvorak.profiles import bank_profile, strength_of
from engine.dvorak.state import State
from engine.evaluation import ODDS_STEPS, Odds
from engine.game import DECK, Seat
from engine.hands import ALL_RANKS
from engine.masks import EVERY_CARD, JOKERS, RANK_MASKS, SUIT_MASKS, mask
from engine.network import Input
from engine.seating import round_from

_KINDS = 10
_DUE = {
    name: code
    for code, names in enumerate(
        (
            ("offer",),
            ("play",),
            ("draw",),
            ("turn-up",),
            ("search",),
            ("show", "shed", "behead-hand"),
            ("steal",),
            ("swap",),
            ("king",),
            ("hand-limit",),
        ),
        1,
    )
    for name in names
}


def _bank_inputs(who: str) -> tuple[Input, ...]:
    return (
        Input(f"{who}-cards-toward-five", 5),
        Input(f"{who}-bank-cards", 5),
        Input(f"{who}-kind", _KINDS),
        Input(f"{who}-rank", 6),
        Input(f"{who}-wilds", 2),
        Input(f"{who}-kind-if-robbed", 7),
        Input(f"{who}-kind-if-beheaded", 7),
        Input(f"{who}-kind-with-ace", 9),
        Input(f"{who}-kind-with-joker", 9),
        Input(f"{who}-best-unseen-kind", 9),
        Input(f"{who}-unseen-outs", 12),
        Input(f"{who}-four-score-kind", 6),
        Input(f"{who}-kind-with-king", 9),
        Input(f"{who}-hand-cards", 7),
        Input(f"{who}-aces-aside", 2),
        Input(f"{who}-may-bank"),
        Input(f"{who}-may-act"),
        Input(f"{who}-turns-to-wait", 4),
        Input(f"{who}-step-due", len(set(_DUE.values())), ordered=False),
        Input(f"{who}-action-due", JOKER + 1, ordered=False),
        Input(f"{who}-hand-cards-doomed", 6),
        Input(f"{who}-declared"),
        Input(f"{who}-still-to-play"),
        Input(f"{who}-leads"),
        Input(f"{who}-wins-showdown-now"),
        Input(f"{who}-wins-by-king"),
        Input(f"{who}-wins-by-ace"),
        Input(f"{who}-wins-by-queen"),
        Input(f"{who}-wins-by-two"),
    )


# At a table of two these are all 0. "The target" is the rival, if any, whom an Action is about to befall.
_AMONG_MANY = (
    Input("rivals-with-five", 4),
    Input("rivals-who-beat-me", 3),
    Input("rivals-who-beat-my-thing", 3),
    Input("rivals-hand-cards", 10),
    Input("i-top-all-by-king"),
    Input("kings-that-top-all", 16),
    Input("target-step-due", len(set(_DUE.values())), ordered=False),
    Input("target-hand-cards", 5),
    Input("target-has-king-or-joker", ODDS_STEPS),
    Input("target-helps-me", ODDS_STEPS),
)
# "The rival" is the other player whose Bank is the greatest threat. To "lead" is to have the stronger cards,
# whether or not there are five of them.
INPUTS = (
    Input("players", 6),
    Input("seven-matches-bank"),
    Input("locked-banks"),
    Input("showdown"),
    Input("twos"),
    Input("river", 4),
    Input("deck", 8),
    *_bank_inputs("my"),
    *_bank_inputs("rival"),
    Input("kinds-ahead", 10),
    *(Input(f"holding-{rank}", 2) for rank in (*"23456789TJQKA", "joker")),
    Input("holding-one-colour", 3),
    Input("my-kind-with-a-thing", 9),
    Input("my-rank-with-a-thing", 6),
    Input("my-kind-with-whole-hand", 9),
    Input("my-kind-with-hand-and-king", 9),
    Input("my-helpful-cards", 3),
    Input("my-eight-finds", 2),
    Input("i-lead-with-a-thing"),
    Input("i-lead-with-whole-hand"),
    Input("i-win-with-a-thing"),
    Input("rival-tops-me", ODDS_STEPS),
    Input("rival-tops-my-thing", ODDS_STEPS),
    Input("deck-tops-rival", 6),
    Input("rival-robs-my-thing"),
    Input("rival-improves", ODDS_STEPS),
    Input("rival-has-king-or-joker", ODDS_STEPS),
    Input("rival-has-joker", ODDS_STEPS),
    Input("rival-has-queen", ODDS_STEPS),
    Input("rival-has-two", 4),
    Input("rival-has-four", 4),
    Input("unseen-kings", 4),
    Input("unseen-jokers", 2),
    Input("unseen-queens", 4),
    Input("deck-has-king", 2),
    Input("others-who-lead-me", 3),
    Input("others-near-five", 3),
    Input("others-still-to-play", 6),
    Input("others-threats-to-me", 12),
    Input("others-kings", 12),
    Input("others-aces-aside", 3),
    Input("second-rival-kind", 7),
    Input("second-rival-cards", 5),
    *_AMONG_MANY,
)
_KINGS, _QUEENS = RANK_MASKS[KING], RANK_MASKS[QUEEN]
_RED = mask(card for card in ALL_CARDS if colour(card) == "red")


def features(state: State, seat: Seat, hand: Cards, odds: Odds) -> Sequence[int]:
    held, showdown = mask(hand), state.declarer is not None
    showing = sum(state.banks + state.aces, state.river + state.discards + state.acting + state.loose)
    unseen = EVERY_CARD & ~(held | mask(showing))
    seats = round_from(state.seat, state.order, state.left)
    cards = list(state.banks)
    for step in state.steps[:2]:
        # Count a pending beheading as done.
        if step.name == "behead-bank" and (victim := state.target) is not None:
            cards[victim] = without(cards[victim], highest(cards[victim])[:1])
    banks = {each: bank_profile(cards[each], state.river, state.twos) for each in seats}
    rival, *others = sorted(without(seats, (seat,)), key=lambda other: -banks[other].threat)
    mine, theirs = banks[seat], banks[rival]
    within_reach = [
        each for each in seats if each in state.to_play or not (showdown and state.rules.locked_banks)
    ]
    reach = mask(sum([cards[each] for each in within_reach], ()))

    def side(who: Seat, other: Seat, known: int) -> tuple[int, ...]:
        """The inputs that are the same for me and for the rival."""
        bank, against, step = banks[who], banks[other], state.steps[0]
        own, target = bank.counted(bank.now), against.counted(against.now)
        robbery = list(zip(against.cards, against.less, strict=True)) if other in within_reach else []
        due, playing = step.seat == who, state.seat == who
        doomed = 0.0
        if due and step.name == "show" and step.then[0].kind in COLOURS:
            named = _RED if step.then[0].kind == "red" else ~_RED
            doomed = (known & named).bit_count() if who == seat else odds.expects(who, unseen & named)
        to_play = who in state.to_play
        return (
            bank.count,
            len(bank.cards),
            bank.now >> 26,
            _rank(bank.now),
            (mask(bank.cards) & JOKERS).bit_count(),
            bank.robbed >> 26,
            bank.beheaded >> 26,
            bank.plus[state.aces[who][0]] >> 26 if state.aces[who] else 0,
            bank.plus[BLACK_JOKER] >> 26,
            bank.best(unseen & ~JOKERS) >> 26,
            (bank.improvers & unseen).bit_count(),
            max(0, (bank.best(bank.completers & unseen) >> 26) - 3) if bank.completers & unseen else 0,
            bank.best(reach & ~mask(bank.cards)) >> 26,
            state.hands[who],
            len(state.aces[who]),
            playing and state.may_bank,
            playing and state.may_act,
            seats.index(who),
            _DUE.get(step.name, 0) if due else 0,
            (state.acting[-1] >> 2) + 1 if playing and state.acting else 0,
            round(1.5 * doomed),
            state.declarer == who,
            to_play,
            bank.now > against.now,
            own > target,
            any(bank.counted(bank.plus[c], 1) > against.counted(less, -1) for c, less in robbery),
            bool(state.aces[who] and robbery) and own > against.counted(against.robbed),
            (to_play <= (other in state.to_play)) and own > against.counted(against.beheaded, -1),
            bank.counted(bank.with_two) > against.counted(against.with_two),
        )

    thing = max(hand, key=mine.plus.__getitem__, default=None)
    can_bank = thing is not None and (not showdown or seat in state.to_play)
    with_thing = mine.plus[thing] if thing is not None and can_bank else mine.now
    my_best, my_now = mine.counted(with_thing, can_bank), mine.counted(mine.now)
    whole = strength_of(mine.all + hand, state.twos)
    loot = max(theirs.cards, key=mine.plus.__getitem__, default=None)
    finds = 0
    for card in hand:
        if card >> 2 == EIGHT:
            finds |= (SUIT_MASKS[card & 3] | RANK_MASKS[EIGHT]) & unseen
    if state.steps[0].name == "search" and state.seat == seat and state.action >> 2 == EIGHT:
        finds = (SUIT_MASKS[state.action & 3] | RANK_MASKS[EIGHT]) & unseen
    answering = [other for other in (rival, *others) if not showdown or other in state.to_play]
    holds, reds, robbers = odds.holds, (held & _RED).bit_count(), unseen & (_KINGS | JOKERS)
    second = banks[others[0]] if others else None

    def among_many() -> tuple[int, ...]:
        rivals, step = (rival, *others), state.steps[0]
        shown = {each: bank.counted(bank.now) for each, bank in banks.items()}
        ranking = tuple(sorted(seats, key=shown.__getitem__, reverse=True))

        def tops_all_by_king(who: Seat) -> bool:
            bank, (first, second, *_) = banks[who], without(ranking, (who,))
            leader = banks[first]
            robbery = zip(leader.cards, leader.less, strict=True) if first in within_reach else ()
            return bank.counted(bank.best(reach & ~mask(bank.cards)), 1) > shown[first] or any(
                bank.counted(bank.plus[card], 1) > max(leader.counted(less, -1), shown[second])
                for card, less in robbery
            )

        targeted = step.seat in rivals and step.seat != state.seat
        return (
            sum([banks[each].count >= 5 for each in rivals]),
            sum([shown[each] > my_now for each in rivals]),
            sum([shown[each] > my_best for each in rivals]),
            2 * sum([state.hands[each] for each in rivals]) // len(rivals),
            tops_all_by_king(seat),
            sum([holds(each, robbers) for each in answering if tops_all_by_king(each)]),
            targeted and _DUE.get(step.name, 0),
            targeted and state.hands[step.seat],
            targeted and holds(step.seat, robbers),
            targeted and holds(step.seat, unseen & mine.improvers),
        )

    return (
        len(others),
        state.rules.seven_matches_bank,
        state.rules.locked_banks,
        showdown,
        state.twos,
        len(state.river),
        (state.deck + 3) // 5,
        *side(seat, rival, held),
        *side(rival, seat, 0),
        max(0, (mine.now >> 26) - (theirs.now >> 26) + 5),
        *[(held & rank).bit_count() for rank in RANK_MASKS],
        abs(2 * reds - len(hand)) // 2,
        with_thing >> 26,
        _rank(with_thing),
        whole >> 26,
        0 if loot is None else strength_of((*mine.all, *hand, loot), state.twos) >> 26,
        (held & mine.improvers).bit_count(),
        bool(finds & _KINGS) + bool(finds & mine.improvers),
        with_thing > theirs.now,
        whole > theirs.now,
        my_best > theirs.counted(theirs.now),
        holds(rival, unseen & theirs.tops(my_now)),
        holds(rival, unseen & theirs.tops(my_best)),
        ((unseen & mine.above(theirs.now)).bit_count() + 1) // 2,
        theirs.counted(theirs.best(mask(mine.cards)), 1)
        > mine.counted(mine.now if can_bank else mine.robbed, can_bank - 1),
        holds(rival, unseen & theirs.improvers),
        holds(rival, robbers),
        holds(rival, unseen & JOKERS),
        holds(rival, unseen & _QUEENS),
        holds(rival, unseen & RANK_MASKS[TWO]) // 2,
        holds(rival, unseen & RANK_MASKS[FOUR]) // 2,
        (unseen & _KINGS).bit_count(),
        (unseen & JOKERS).bit_count(),
        (unseen & _QUEENS).bit_count(),
        holds(DECK, unseen & _KINGS) // 4,
        sum([banks[other].now > mine.now for other in others]),
        sum([banks[other].count >= 4 for other in others]),
        len(answering) * showdown,
        sum([holds(other, unseen & banks[other].tops(my_best)) for other in answering]) * bool(others),
        sum([holds(other, robbers) for other in answering]) * bool(others) // 2,
        sum([len(state.aces[other]) for other in answering if other != rival]),
        second.now >> 26 if second else 0,
        second.count if second else 0,
        *(among_many() if others else [0] * len(_AMONG_MANY)),
    )


def _rank(value: int) -> int:
    """How high the cards are that make a hand, from 0 to 6."""
    return (value >> 13 & ALL_RANKS or value & ALL_RANKS).bit_length() // 2
