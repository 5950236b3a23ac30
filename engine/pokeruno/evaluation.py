"""What the network is told about a position of Pokeruno."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from engine.cards import BLACK_JOKER, JOKER, Cards
from engine.evaluation import ODDS_STEPS, Correction, Evaluator, Odds, Search, grouped
from engine.game import Move, Seat
from engine.hands import STRAIGHTS
from engine.masks import EVERY_CARD, JOKERS, RANK_MASKS, SUIT_MASKS, mask
from engine.network import Input
from engine.pokeruno.board import COVERS, PILES
from engine.pokeruno.bots import note
from engine.pokeruno.state import State
from engine.seating import round_from

# "The mover" plays next. "The rival" is the mover, or the player after me if I am. Counts of cards allow for
# the draws, discards, gifts and reset that are already due.
INPUTS = (
    Input("players", 2),
    Input("separate-piles"),
    Input("score-skips-draw"),
    Input("stacked-full-house"),
    Input("my-cards", 14),
    Input("rival-cards", 14),
    Input("fewest-cards", 10),
    Input("cards-before-me", 10),
    Input("lead", 18),
    Input("deck", 32),
    Input("last-turn"),
    Input("last-turn-result", 3, ordered=False),
    Input("turns-to-wait", 3, ordered=False),
    Input("my-draws-due", 2),
    Input("my-shedding-due", 4),
    Input("reset-due"),
    Input("my-jokers", 2),
    Input("unseen-jokers", 2),
    Input("rival-has-joker", ODDS_STEPS),
    Input("my-pairs", 4),
    Input("my-longest-rank", 4),
    Input("my-longest-suit", 6),
    Input("my-suits", 4),
    Input("my-longest-run", 5),
    Input("my-unseen-mates", 14),
    Input("board-shape", 7, ordered=False),
    Input("board-blanks", 2),
    Input("board-longest-suit", 4),
    Input("board-suits", 3),
    Input("board-longest-run", 4),
    Input("unseen-for-singles", 10),
    Input("unseen-for-pairs", 4),
    Input("unseen-for-trips"),
    Input("unseen-twins-of-singles", 4),
    Input("unseen-twins-of-pairs", 2),
    Input("rival-matches-single", ODDS_STEPS),
    Input("rival-fits-single", ODDS_STEPS),
    Input("rival-matches-pair", ODDS_STEPS),
    Input("rival-fits-pair", ODDS_STEPS),
    Input("rival-matches-trips", ODDS_STEPS),
    Input("rival-fills-straight", ODDS_STEPS),
    Input("unseen-for-straight", 12),
    Input("rival-fills-flush", ODDS_STEPS),
    Input("unseen-for-flush", 8),
    Input("mine-for-singles", 4),
    Input("mine-for-pairs", 3),
    Input("mine-for-trips"),
    Input("my-twins-of-singles", 2),
    Input("my-twins-of-pairs"),
    Input("mine-for-straight", 3),
    Input("my-straight"),
    Input("mine-for-flush", 3),
    Input("my-playable", 5),
)
_NO_BOARD = (0,) * (len(INPUTS) - [each.name for each in INPUTS].index("board-shape"))
_COVERS = tuple(map(mask, COVERS))
_SHAPES = {(): 1, (2,): 2, (2, 2): 3, (3,): 4, (2, 3): 5, (4,): 6}
_FIRST_OF_EACH_RANK = SUIT_MASKS[0]


def features(state: State, seat: Seat, hand: Cards, odds: Odds) -> Sequence[int]:
    sizes, deck, last = list(state.hands), state.deck, state.ran_out
    draws = shedding = reset = 0
    ahead = 1  # Places from the player whose turn it is to the mover.
    for name, seats, number in state.steps:
        if name == "play":
            ahead = 0
        elif name == "draw":
            for drawer in seats[:deck]:
                sizes[drawer] += 1
                draws += drawer == seat
            deck = max(0, deck - len(seats))
        elif name == "skip":
            ahead = 2
        elif name == "reset":
            reset, deck = 1, max(0, deck - PILES)
        else:
            sizes[state.seat] -= number
            shedding += number * (state.seat == seat)
            if name == "give":
                sizes[seats[0]] += number
            else:
                deck += number
        last = last or not deck
    wait, rival, before, others = _turn_order(state.order, state.left, state.seat, ahead, seat)
    mine, fewest = max(0, sizes[seat]), max(0, min([sizes[other] for other in others]))
    held = mask(hand)
    unseen = EVERY_CARD & ~(held | mask(state.board) | mask(state.covered))
    holding, my_ranks = _holding(held)
    return (
        len(others) - 1,
        state.rules.separate_piles,
        state.rules.score_skips_draw,
        "stacked-full-house" in state.rules.variant.house_rules,
        mine,
        max(0, sizes[rival]),
        fewest,
        max(0, sizes[before]),
        max(0, fewest - mine + 9),
        deck,
        last,
        (1 + (mine <= fewest) + (mine < fewest)) if last and ahead else 0,
        wait,
        draws,
        shedding,
        reset,
        (held & JOKERS).bit_count(),
        (unseen & JOKERS).bit_count(),
        odds.holds(rival, unseen & JOKERS),
        *holding,
        (my_ranks & unseen).bit_count(),
        *(_NO_BOARD if reset else _board(state.board, held, unseen, rival, odds)),
    )


@cache
def _turn_order(
    order: tuple[Seat, ...], left: tuple[Seat, ...], now: Seat, ahead: int, seat: Seat
) -> tuple[int, Seat, Seat, tuple[Seat, ...]]:
    """How many turns a seat must wait, its rival, the player before it, and all the others."""
    seats = round_from(now, order, left)
    mover, others = seats[ahead % len(seats)], round_from(seat, order, left)[1:]
    wait = (seats.index(seat) - ahead) % len(seats)
    return wait, mover if wait else others[0], others[-1], others


@lru_cache(maxsize=1 << 12)
def _holding(held: int) -> tuple[tuple[int, ...], int]:
    """The shape of a hand, and all the cards of its ranks."""
    counts = [(held & rank).bit_count() for rank in RANK_MASKS[:JOKER]]
    suits = [(held & suit).bit_count() for suit in SUIT_MASKS]
    ranks = sum([1 << rank for rank, count in enumerate(counts) if count])
    run = max([(ranks & straight).bit_count() for straight in STRAIGHTS])
    shape = JOKER - counts.count(0) - counts.count(1), max(counts), max(suits), 4 - suits.count(0), run
    return shape, _cards_of(ranks)


def _board(board: Cards, held: int, unseen: int, rival: Seat, odds: Odds) -> tuple[int, ...]:
    """What the board offers to the rival, and to me."""
    shape, run, singles, pairs, trips, gaps, wanted = _ranks(tuple(sorted([card >> 2 for card in board])))
    showing = mask(board)
    suits = [(showing & suit).bit_count() for suit in SUIT_MASKS]
    longest = max(suits)
    flush = SUIT_MASKS[suits.index(longest)] if longest >= 3 else 0
    # A card pairs one pile by covering another, and is best put on a pile that is in no pair.
    playable = fitting = fills_flush = 0
    for top in board:
        covers = _COVERS[top]
        playable |= covers
        if not (pairs | trips) >> top & 1:
            fitting |= covers & ~RANK_MASKS[top >> 2]
        if not flush >> top & 1:
            fills_flush |= covers & flush
    unseen_twins, my_twins, holds = _twins(unseen), _twins(held), odds.holds
    return (
        shape,
        (showing & JOKERS).bit_count(),
        longest - 1,
        3 - suits.count(0),
        run - 1,
        (unseen & singles).bit_count(),
        (unseen & pairs).bit_count(),
        (unseen & trips).bit_count(),
        (unseen_twins & singles).bit_count(),
        (unseen_twins & pairs).bit_count(),
        holds(rival, unseen & singles),
        holds(rival, unseen & singles & fitting),
        holds(rival, unseen & pairs),
        holds(rival, unseen & pairs & fitting),
        holds(rival, unseen & trips),
        holds(rival, unseen & wanted & playable) if run >= 4 else 0,
        (unseen & wanted & playable).bit_count() // 2,
        holds(rival, unseen & fills_flush),
        (unseen & flush).bit_count(),
        (held & singles).bit_count(),
        (held & pairs).bit_count(),
        (held & trips).bit_count(),
        (my_twins & singles).bit_count(),
        (my_twins & pairs).bit_count(),
        (held & wanted).bit_count(),
        any(held & one and held & other for one, other in gaps),
        (held & fills_flush).bit_count(),
        (held & playable).bit_count(),
    )


@cache
def _ranks(ranks: tuple[int, ...]) -> tuple[int, int, int, int, int, list[tuple[int, int]], int]:
    """A board's shape and longest run; the cards of its single, paired and tripled ranks; the two ranks that
    each possible straight lacks (or the one, twice); and all the cards that those straights could use."""
    counts = [ranks.count(rank) for rank in range(JOKER)]
    singles, pairs, trips = (
        sum([RANK_MASKS[rank] for rank, count in enumerate(counts) if count == size]) for size in (1, 2, 3)
    )
    present = sum([1 << rank for rank, count in enumerate(counts) if count])
    lacking = [straight & ~present for straight in STRAIGHTS]
    near = [gap for gap in lacking if 1 <= gap.bit_count() <= 2]
    gaps = [(_cards_of(gap & -gap), _cards_of(gap & gap - 1 or gap)) for gap in near]
    run, wanted = 5 - min(map(int.bit_count, lacking)), 0
    for gap in near:
        if run < 4 or gap.bit_count() == 1:
            wanted |= _cards_of(gap)
    shape = 7 if run == 5 else _SHAPES[tuple(sorted([count for count in counts if count > 1]))]
    return shape, run, singles, pairs, trips, gaps, wanted


@cache
def _cards_of(ranks: int) -> int:
    return sum([RANK_MASKS[rank] for rank in range(JOKER) if ranks >> rank & 1])


def _twins(cards: int) -> int:
    """One bit for each rank of which a mask has two cards or more."""
    c, d, h, s = cards, cards >> 1, cards >> 2, cards >> 3
    return ((c | d) & (h | s) | c & d | h & s) & _FIRST_OF_EACH_RANK


def _families(state: State, hand: Cards, moves: Sequence[Move]) -> Iterable[Sequence[Move]]:
    """Moves are alike if they claim the same hand with as many cards, and alike in their use of a joker."""
    return grouped(
        moves, lambda move: (move.args[-1:], len(move.cards), max(move.cards, default=0) >= BLACK_JOKER)
    )


def _near_end(state: State) -> bool:
    """Whether the game can end now. A turn sheds six cards at most, and draws seven with an extra turn."""
    return state.hands[state.seat] <= 6 or state.deck <= 7


def _turn_ups(state: State, pool: Cards, count: int) -> dict[Cards, int]:
    """One turn-up stands for all, because nobody scores a reset, whatever its cards."""
    return {pool[:count]: 1}


def _search(players: int) -> Search:
    """Between two, the network is enough. A larger game is so short that playing on often knows better."""
    return Search(moves=1) if players <= 2 else Search(moves=16, doubt=6, effort=2400)


EVALUATOR = Evaluator(
    INPUTS,
    features,
    note,
    lambda state, hand: (),
    _families,
    _near_end,
    _turn_ups,
    "engine.pokeruno",
    Correction(1.08, 1.27),
    calibrated=(2, 3, 4),
    search=_search,
)
