"""Positions set up card by card, and played by typing."""

from random import Random

from engine import notation
from engine.cards import ALL_CARDS, names, parse_cards, without
from engine.dvorak import state as dvorak
from engine.dvorak.game import run
from engine.dvorak.rules import Rules as DvorakRules
from engine.dvorak.steps import DvorakStep
from engine.dvorak.working import WorkingState
from engine.games import GAMES
from engine.pokeruno import state as pokeruno
from engine.pokeruno.rules import Rules
from engine.variants.model import Variant
from tests.support.referee import Referee

NAMES = ["Ann", "Bob", "Cy", "Di"]


class Position(Referee):
    def do(self, *lines):
        for line in lines:
            self.play(notation.parse_move(self.view(self.need.seat), line, NAMES))
        return self

    def hand(self, seat):
        return set(names(self.hands[seat]).split())

    def bank(self, seat):
        return set(names(self.state.banks[seat]).split())

    def offered(self):
        view = self.view(self.need.seat)
        return {notation.typed(view, move, NAMES) for move in view.moves()}

    def story(self, seat=None):
        return [
            line.plain(NAMES)
            for event in self.view(seat).history
            if (line := notation.describe(self.game, event))
        ]

    @property
    def asks(self):
        return self.need.seat, self.need.ask


def cards(text):
    return set(text.split())


def _deck(top, used, rest):
    """The deck and the cards left over. With `rest`, all cards not otherwise used lie under `top`."""
    top = parse_cards(top)
    assert len({*top, *used}) == len(top) + len(used), "a card is used twice"
    spare = without(ALL_CARDS, (*top, *used))
    return (list(top + spare), ()) if rest else (list(top), spare)


def pokeruno_turn(board, *hands, deck="", rest=True, rules=(), variant=None, **fields):
    """Ann is about to play, under some house `rules` or a `variant`."""
    variant = variant or Variant("pokeruno", tuple(sorted(rules)))
    held, tops = [list(parse_cards(hand)) for hand in hands], parse_cards(board)
    pile, covered = _deck(deck, (*tops, *variant.left_out, *(card for hand in held for card in hand)), rest)
    order, steps = tuple(range(len(hands))), (pokeruno.PokerunoStep("play"),)
    state = pokeruno.State(
        tuple(map(len, held)),
        order,
        Rules.of(variant),
        steps,
        turn=1,
        board=tops,
        covered=covered,
        deck=len(pile),
    )
    return Position(GAMES["pokeruno"], state._replace(**fields), pile, held, Random(0))


def dvorak_turn(
    *hands, banks=(), river="", deck="", rest=True, aces="", start=False, rules=(), variant=None, **fields
):
    """Ann has drawn and is about to play; or with `start`, her turn begins. She has set `aces` aside.

    Without `rest`, the spare cards are discards; if it is None, they are in a last player's hand.
    """
    variant = variant or Variant("dvorak", tuple(sorted(rules)))
    held = [list(parse_cards(hand)) for hand in hands] + [[]] * (rest is None)
    banked = tuple(parse_cards(bank) for bank in (*banks, *[""] * len(held))[: len(held)])
    aside = (parse_cards(aces), *[()] * (len(held) - 1))
    used = [card for pile in (*held, *banked, *aside, parse_cards(river), variant.left_out) for card in pile]
    pile, spare = _deck(deck, used, rest)
    if rest is None:
        held[-1], spare = list(spare), ()
    steps = ("offer", "next-turn") if start else ("play", "hand-limit", "next-turn")
    state = dvorak.State(
        tuple(map(len, held)),
        banked,
        aside,
        tuple(range(len(held))),
        DvorakRules.of(variant),
        tuple(DvorakStep(name, 0) for name in steps),
        turn=1,
        may_bank=int(not start),
        may_act=int(not start),
        deck=len(pile),
        river=parse_cards(river),
        discards=spare,
    )
    return Position(GAMES["dvorak"], run(WorkingState(state._replace(**fields)))[0], pile, held, Random(0))
