"""The course of a game of Pokeruno."""

from collections.abc import Sequence
from itertools import combinations

from engine.cards import ALL_CARDS, Card, Cards, without
from engine.game import (
    DECK,
    Choose,
    Deal,
    Event,
    Flip,
    Move,
    Need,
    Over,
    Seat,
    Setup,
    Shuffle,
    Summary,
    TurnUp,
)
from engine.phrases import count_of, either, spoken
from engine.pokeruno import story
from engine.pokeruno.board import PILES, Piles, claims, is_good_start, misfit, playable, plays, put
from engine.pokeruno.rules import STANDARD, Rules
from engine.pokeruno.state import PokerunoStep, State
from engine.seating import Seats, after, named_order, round_from
from engine.words import Phrase

Result = tuple[State, Sequence[Event]]

_PLAY = PokerunoStep("play")


class PokerunoRules:
    def start(self, setup: Setup) -> State:
        order = named_order(setup)
        steps = tuple(map(PokerunoStep, ("order", "board", "shuffle", "deal")))
        rules = Rules.of(setup.variant) if setup.variant else STANDARD
        return State((0,) * setup.players, order, rules, steps[1:] if order else steps, covered=rules.deck)

    def turn(self, state: State) -> int:
        return state.turn

    def need(self, state: State) -> Need:
        step = state.steps[0]
        match step.name:
            case "play":
                return Choose(state.seat, "play", state.seat)
            case "draw":
                return Deal(step.seats[: state.deck])
            case "discard":
                return Choose(state.seat, "discard", state.seat, DECK)
            case "give":
                return Choose(state.seat, "give", state.seat, step.seats[0])
            case "reset":
                return TurnUp(min(PILES - step.number, state.deck))
            case "order":
                return Flip(len(state.hands))
            case "board":
                return Flip(len(state.rules.deck))
            case "shuffle" | "reshuffle":
                return Shuffle(state.covered)
            case "deal":
                return Deal(_first_hands(state))
        return Over(step.seats)

    def dealt(self, state: State, outcome: tuple[int, ...]) -> Result:
        step, rest = state.steps[0], state.steps[1:]
        match step.name:
            case "order":
                return state._replace(order=outcome, steps=rest), ()
            case "board":
                board = tuple(state.rules.deck[place] for place in outcome[:PILES])
                if not is_good_start(board):
                    return state, ()
                state = state._replace(board=board, covered=without(state.rules.deck, board), steps=rest)
                return state, [Event("order", seats=state.playing), Event("board", cards=board)]
            case "shuffle":
                return state._replace(deck=len(state.covered), covered=(), steps=rest), ()
            case "deal":
                return _begin_turn(_draw(state, _first_hands(state)), state.playing[0], [])
            case "reshuffle":
                state = state._replace(deck=len(state.covered), covered=(), reshuffled=state.reshuffled + 1)
                remade = Event("reshuffled", number=state.reshuffles_left)
                return _go_on(state._replace(steps=rest), [remade])
            case "draw":
                if owed := step.seats[state.deck :]:
                    rest = (step._replace(seats=owed), *rest)
                return _go_on(_draw(state, step.seats[: state.deck])._replace(steps=rest), [])
        piles = tuple(range(step.number, step.number + len(outcome)))
        if piles[-1] + 1 < PILES:
            rest = (step._replace(number=piles[-1] + 1), *rest)
        board, covered = put(state.board, outcome, piles)
        deck = state.deck - len(outcome)
        state = state._replace(board=board, covered=state.covered + covered, deck=deck, steps=rest)
        return _go_on(state, [Event("reset", state.seat, outcome, replaced=covered, piles=piles)])

    def moves(self, state: State, source: Cards) -> Sequence[Move]:
        step = state.steps[0]
        if step.name == "play":
            return [
                Move("play", cards, (*piles, claim))
                for cards, piles, hands in plays(state.board, source, state.rules.separate_piles)
                for claim in hands
            ] or [Move("draw" if state.deck else "pass")]
        counts = range(state.at_once + 1) if step.name == "discard" else [state.at_once]
        return [Move(step.name, cards) for count in counts for cards in combinations(source, count)]

    def refusal(self, state: State, move: Move) -> Phrase | None:
        step = state.steps[0]
        match step.name, move:
            case "play", Move("play", cards, args):
                return _play_refusal(state, cards, args)
            case "play", Move("draw", (), ()):
                return None if state.deck else "The deck is empty: play a card, or pass if you cannot."
            case "play", Move("pass", (), ()):
                return "You may not pass: play a card, or draw if you cannot." if state.deck else None
            case "play", _:
                return "Play one card or two, or draw if you cannot."
            case "discard", Move("discard", cards, ()) if len(cards) <= state.at_once:
                return None
            case "discard", _:
                return f"Discard up to {count_of(state.at_once)}."
            case "give", Move("give", cards, ()) if len(cards) == state.at_once:
                return None
            case "give", _:
                return f"Give exactly {count_of(state.at_once)}."
        return "There is nothing to choose now."

    def denies(self, state: State, move: Move) -> frozenset[Card]:
        return playable(state.board) if move.kind in ("draw", "pass") else frozenset()

    def play(self, state: State, move: Move) -> Result:
        seat, step, rest, count = state.seat, state.steps[0], state.steps[1:], len(move.cards)
        if move.kind in ("discard", "give") and count == state.at_once < step.number:
            rest = (step._replace(number=step.number - count), *rest)
        match move.kind:
            case "play":
                return _play_cards(state, move)
            case "draw":
                steps = (PokerunoStep("draw", (seat,)), _PLAY)
                return state._replace(steps=steps), [Event("stuck", seat, state.board, word="draw")]
            case "pass":
                return _go_on(state._replace(steps=()), [Event("stuck", seat, state.board, word="pass")])
            case "discard":
                hands = _add(state.hands, seat, -count)
                return _go_on(state._replace(hands=hands, deck=state.deck + count, steps=rest), [])
        hands = _add(_add(state.hands, seat, -count), step.seats[0], count)
        return _go_on(state._replace(hands=hands, steps=rest), [])

    def leave(self, state: State, seats: Seats) -> Result:
        events = [Event("left", seat) for seat in sorted(seats)]
        state = state._replace(
            left=tuple(sorted({*state.left, *seats})),
            hands=tuple(0 if seat in seats else size for seat, size in enumerate(state.hands)),
            deck=state.deck + sum(state.hands[seat] for seat in seats),
        )
        if len(state.playing) == 1:
            return _end(state, state.playing, "alone", events)
        if not state.turn:
            return state, events
        steps = [
            step._replace(seats=without(step.seats, seats))
            for step in state.steps
            if state.seat not in seats and (not step.seats or without(step.seats, seats))
            if step.name != "reshuffle"  # The leavers' hands have refilled the deck.
        ]
        return _go_on(state._replace(steps=tuple(steps)), events)

    def sizes(self, state: State) -> tuple[int, tuple[int, ...]]:
        return state.deck, state.hands

    def face_up(self, state: State) -> Cards:
        return state.board + state.covered + state.rules.variant.left_out

    def summary(self, state: State) -> Summary:
        seat = state.seat if state.turn else None
        cards = state.deck, state.hands, state.board, tuple(sorted(state.covered))
        return state.turn, seat, state.order, state.left, *cards, state.ran_out

    describe = staticmethod(story.describe)


def piles_and_claim(move: Move) -> tuple[Piles, str]:
    """The arguments of an allowed play."""
    return tuple(map(int, move.args[:-1])), str(move.args[-1])


def _play_refusal(state: State, cards: Cards, args: tuple[int | str, ...]) -> Phrase | None:
    piles = tuple(arg for arg in args[:-1] if type(arg) is int)
    if len(piles) != len(args) - 1 or not all(card in ALL_CARDS for card in cards):
        return "A play names its cards, a pile for each, and the hand that it claims."
    if reason := misfit(state.board, cards, piles, state.rules.separate_piles):
        return reason
    if args[-1] not in (hands := claims(state.board, cards, piles)):
        return f"That play makes {either([spoken(hand) for hand in hands])}."
    return None


def _play_cards(state: State, move: Move) -> Result:
    seat, (piles, claim) = state.seat, piles_and_claim(move)
    board, covered = put(state.board, move.cards, piles)
    hands = _add(state.hands, seat, -len(move.cards))
    events = [Event("played", seat, move.cards, word=claim, replaced=covered, piles=piles)]

    effect, other = state.effects(len(move.cards))[claim], after(seat, state.order, state.left)
    draws, late_draws = (seat,) * effect.own_draws, (other,) * effect.other_draws
    if effect.each_other_draws:
        others = round_from(seat, state.order, state.left)[1:]
        late_draws += tuple(it for it in others for _ in range(effect.each_other_draws))
    if not effect.give:  # With no choice between them, all the draws are one deal.
        draws, late_draws = draws + late_draws, ()
    steps = []
    if draws:
        steps.append(PokerunoStep("draw", draws))
    if effect.discard:
        steps.append(PokerunoStep("discard", number=effect.discard))
    if effect.give:
        steps.append(PokerunoStep("give", (other,), effect.give))
    if late_draws:
        steps.append(PokerunoStep("draw", late_draws))
    if effect.reset:
        steps.append(PokerunoStep("reset"))
    if effect.skip:  # It comes last, because it is carried out as the turn ends.
        steps.append(PokerunoStep("skip", (other,)))
    state = state._replace(board=board, covered=state.covered + covered, hands=hands, steps=tuple(steps))
    if state.rules.wins(hands[seat], claim):
        return _end(state, (seat,), "shed" if hands[seat] else "out", events)
    return _go_on(state, events)


def _go_on(state: State, events: list[Event]) -> Result:
    """Make an empty deck again, or pass over what it cannot give. End the turn once nothing is left to do."""
    if not state.deck and not state.ran_out:
        if state.covered and not state.last_deck:
            return state._replace(steps=(PokerunoStep("reshuffle"), *state.steps)), events
        state = state._replace(ran_out=True)
    while not state.deck and state.steps and state.steps[0].name in ("draw", "reset"):
        state = state._replace(steps=state.steps[1:])
    if state.steps and state.steps[0].name != "skip":
        return state, events
    if state.ran_out:
        fewest = min(state.hands[seat] for seat in state.playing)
        winners = tuple(seat for seat in sorted(state.playing) if state.hands[seat] == fewest)
        return _end(state, winners, "deck", events)
    seat = after(state.seat, state.order, state.left)
    if state.steps:
        events.append(Event("skipped", seat))
        seat = after(seat, state.order, state.left)
    return _begin_turn(state, seat, events)


def _begin_turn(state: State, seat: Seat, events: list[Event]) -> Result:
    events.append(Event("turn", seat, number=state.turn + 1))
    return state._replace(turn=state.turn + 1, seat=seat, steps=(_PLAY,)), events


def _end(state: State, winners: Seats, how: str, events: list[Event]) -> Result:
    over = Event("over", seats=winners, word=how)
    return state._replace(steps=(PokerunoStep("over", winners),)), [*events, over]


def _first_hands(state: State) -> Seats:
    order = state.playing
    return (order[0], *(seat for seat in order for _ in range(state.rules.starting_hand)))


def _draw(state: State, seats: Seats) -> State:
    hands = tuple([size + seats.count(seat) for seat, size in enumerate(state.hands)])
    return state._replace(hands=hands, deck=state.deck - len(seats))


def _add(hands: tuple[int, ...], seat: Seat, count: int) -> tuple[int, ...]:
    return (*hands[:seat], hands[seat] + count, *hands[seat + 1 :])
