"""High Card, the shortest real game on the secret deck. It exists only in the tests.

A deck of one card more than there are players is shuffled, and each gets one. In turn, each shows their card
or folds. The highest card shown wins; if all fold, all share. Rules version 2 adds the house rule `low-wins`.

    with high_card():
        Sitting("high-card", players=3).finish()

To play it yourself: python -m tests.support.high_card play high-card --plain
"""

from contextlib import contextmanager
from typing import NamedTuple
from unittest import mock

from engine import games
from engine.cards import ALL_CARDS, name, parse_cards, without
from engine.game import Choose, Deal, Event, Move, Over, Shuffle
from engine.phrases import who_won
from engine.seating import named_order
from engine.variants.model import Variant
from engine.words import Words


class State(NamedTuple):
    hands: tuple
    order: tuple
    variant: Variant
    stage: str = "shuffle"
    turn: int = 0
    deck: int = 0
    face_up: tuple = ALL_CARDS
    done: tuple = ()
    shown: tuple = ()
    left: tuple = ()

    @property
    def playing(self):
        return without(self.order, self.left)


class Parts:
    """Which of two cards is higher?"""

    QUESTION = ("a card", "another")
    FLAGS = {}  # noqa: RUF012
    TABLES = {"moves": ["show", "fold"]}  # noqa: RUF012

    def judge(self, a, b, flags, variant):
        return {"higher": name(max(parse_cards(f"{a} {b}")))}

    def tally(self, events):
        return [("moves", event.kind) for event in events if event.kind in ("show", "fold")]

    def normal(self, view, rng):
        return Move("show", view.hand)

    hard = normal

    def table(self, view, names):
        return {}

    def moves(self, view, names):
        return [{"move": move.kind} for move in view.moves()]

    def rulebook(self, variant):
        return "# High Card\n\nThe highest card shown wins.\n"

    def prompt(self, view):
        return "Type show or fold."

    examples = prompt

    def rules_now(self, view):
        return ["The highest card shown wins."]

    def typed(self, view, move, names=()):
        return move.kind

    move_words = typed

    def parse(self, view, text, names):
        return Move("show", view.hand) if text == "show" else Move(text)


class HighCard:
    name = "high-card"
    title = "High Card"
    min_players = 2
    max_players = 5
    notation = bots = export = judge = tally = Parts

    def __init__(self, rules_version):
        self.rules_version = rules_version
        self.house_rules = {"low-wins": "The lowest card wins."} if rules_version > 1 else {}

    def start(self, setup):
        order = named_order(setup) or tuple(range(setup.players))
        return State((0,) * setup.players, order, setup.variant or Variant(self.name))

    def turn(self, state):
        return state.turn

    def variant(self, state):
        return state.variant

    def seating(self, state):
        return state

    def schema(self):
        return None

    def analyst(self, variant):
        return None

    def measures(self):
        return ()

    def need(self, state):
        match state.stage:
            case "shuffle":
                return Shuffle(ALL_CARDS[: len(state.hands) + 1])
            case "deal":
                return Deal(state.playing)
            case "play":
                seat = without(state.playing, state.done)[0]
                return Choose(seat, "play", seat)
        shown = sorted((card, seat) for card, seat in state.shown if seat in state.playing)
        return Over(
            (shown[0 if state.variant.house_rules else -1][1],) if shown else tuple(sorted(state.playing))
        )

    def dealt(self, state, outcome):
        if state.stage == "shuffle":
            size = len(state.hands) + 1
            return state._replace(stage="deal", deck=size, face_up=ALL_CARDS[size:]), []
        hands = tuple(int(seat in state.playing) for seat in range(len(state.hands)))
        return self._next(state._replace(stage="play", hands=hands, deck=state.deck - sum(hands)), [])

    def moves(self, state, source):
        return [Move("show", source), Move("fold")]

    def refusal(self, state, move):
        shows = move.kind == "show" and len(move.cards) == 1 and move.cards[0] in ALL_CARDS and not move.args
        return None if shows or move == Move("fold") else "Show your card, or fold."

    def denies(self, state, move):
        return frozenset()

    def play(self, state, move):
        seat = self.need(state).seat
        state = state._replace(
            hands=tuple(size - len(move.cards) * (other == seat) for other, size in enumerate(state.hands)),
            face_up=state.face_up + move.cards,
            done=(*state.done, seat),
            shown=state.shown + tuple((card, seat) for card in move.cards),
        )
        return self._next(state, [Event(move.kind, seat, move.cards)])

    def leave(self, state, seats):
        goes_on = state.stage != "play" or self.need(state).seat not in seats
        events = [Event("left", seat) for seat in sorted(seats)]
        state = state._replace(
            left=tuple(sorted({*state.left, *seats})),
            hands=tuple(0 if seat in seats else size for seat, size in enumerate(state.hands)),
            deck=state.deck + sum(state.hands[seat] for seat in seats),
        )
        return (state, events) if goes_on and len(state.playing) > 1 else self._next(state, events)

    def _next(self, state, events):
        if len(state.playing) > 1 and (waiting := without(state.playing, state.done)):
            state = state._replace(turn=state.turn + 1)
            return state, [*events, Event("turn", waiting[0], number=state.turn)]
        state = state._replace(stage="over")
        how = "shown" if len(state.playing) > 1 else "alone"
        return state, [*events, Event("over", seats=self.need(state).winners, word=how)]

    def sizes(self, state):
        return state.deck, state.hands

    def face_up(self, state):
        return state.face_up

    def summary(self, state):
        return state.stage, state.deck, state.hands, state.done, state.shown, state.left

    def describe(self, event):
        if event.kind == "over":
            return who_won(event.seats).detailed(f"{event.word}.")
        if event.kind in ("show", "fold"):
            does = "shows " + Words.cards(event.cards) if event.cards else "folds"
            return Words("{} {}.", Words.seat(event.seat), does)
        return None


@contextmanager
def high_card(versions=(1, 2)):
    """Register the game for as long as the block lasts."""
    specs = [HighCard(version) for version in versions]
    with mock.patch.dict(games.VERSIONS, {HighCard.name: lambda: specs}):
        yield


if __name__ == "__main__":
    from cli.main import main

    with high_card():
        raise SystemExit(main())
