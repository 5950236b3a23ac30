"""What a hand can do, as the sentences of a variant, and the designers' hands written in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

from engine.cards import JOKER, rank
from engine.pokeruno.board import PILES, is_good_start
from engine.variants.grammar import Grammar
from engine.variants.model import Schema, Section, Setting, Variant
from engine.variants.sentence import Count, Sentence, Slot


class Effect(NamedTuple):
    """All that follows a play. Users' bots are sent these fields by name."""

    discard: int = 0
    give: int = 0
    other_draws: int = 0
    skip: bool = False
    reset: bool = False
    own_draws: int = 0
    each_other_draws: int = 0

    def plus(self, other: "Effect") -> "Effect":
        return Effect(
            self.discard + other.discard,
            self.give + other.give,
            self.other_draws + other.other_draws,
            self.skip or other.skip,
            self.reset or other.reset,
            self.own_draws + other.own_draws,
            self.each_other_draws + other.each_other_draws,
        )


@dataclass(frozen=True)
class HandSentence(Sentence):
    def effect(self) -> Effect:
        return Effect()


@dataclass(frozen=True)
class Discard(HandSentence):
    FORM = "Discard up to {count} card(s)."
    ALSO = ("Discard up to {count}.", "You may discard up to {count} cards.")
    count: Count

    def effect(self) -> Effect:
        return Effect(discard=self.count)


@dataclass(frozen=True)
class Give(HandSentence):
    FORM = "Give the next player {count} card(s)."
    ALSO = (
        "Give the next player {count}.",
        "Give {count} cards to the next player.",
        "Give the other player {count} cards.",
    )
    count: Count

    def effect(self) -> Effect:
        return Effect(give=self.count)


@dataclass(frozen=True)
class NextDraws(HandSentence):
    FORM = "The next player draws {count} card(s)."
    ALSO = (
        "The next player draws {count}.",
        "Next player draws {count} cards.",
        "The other player draws {count} cards.",
    )
    count: Count

    def effect(self) -> Effect:
        return Effect(other_draws=self.count)


@dataclass(frozen=True)
class OthersDraw(HandSentence):
    FORM = "Each other player draws {count} card(s)."
    ALSO = ("Each other player draws {count}.", "Everyone else draws {count} cards.")
    count: Count

    def effect(self) -> Effect:
        return Effect(each_other_draws=self.count)


@dataclass(frozen=True)
class Skip(HandSentence):
    FORM = "The next player misses a turn."
    ALSO = (
        "Next player misses a turn.",
        "The next player misses their turn.",
        "The next player misses their next turn.",
        "The other player misses a turn.",
        "Skip the next player.",
    )

    def effect(self) -> Effect:
        return Effect(skip=True)


@dataclass(frozen=True)
class Reset(HandSentence):
    FORM = "Reset the board."
    ALSO = ("Reset.",)

    def effect(self) -> Effect:
        return Effect(reset=True)


@dataclass(frozen=True)
class Nothing(HandSentence):
    FORM = "Nothing happens."
    ALSO = ("Nothing.", "None.", "No effect.")


STARTING_HAND = Setting(
    "starting hand", 7, 1, 23, "How many cards each player is dealt. The first player gets one more."
)
RESHUFFLES = Setting(
    "reshuffles", 0, 0, 9, "How many times an empty deck is made again from the covered cards."
)

_DESIGNERS_HANDS: dict[str, tuple[HandSentence, ...]] = {
    "high card": (Nothing(),),
    "pair": (NextDraws(1),),
    "two pair": (NextDraws(2),),
    "three of a kind": (Skip(),),
    "straight": (Discard(2),),
    "flush": (Give(2), Reset()),
    "full house": (Give(1), Reset()),
    "four of a kind": (Discard(3), Reset()),
    "straight flush": (Discard(2), Give(2), Reset()),
}
_OTHER_NAMES = {"pair": ["one pair"], "three of a kind": ["trips"], "four of a kind": ["quads"]}
_LIMITS = {
    r"\b(reverse|direction|again|(another|extra) turn)\b": "A Pokeruno hand cannot change the order of play, "
    "except by 'The next player misses a turn.' With two players, that gives you another turn.",
    r"\b(swap|trade|exchange|steal|take|look)": "A Pokeruno hand cannot take or look at anyone's cards. "
    "It can give some away: 'Give the next player 2 cards.'",
    r"\btarget\b": "A Pokeruno hand has no target. Write 'the next player'.",
}


class PokerunoSchema(Schema):
    grammar = Grammar(Discard, Give, NextDraws, OthersDraw, Skip, Reset, Nothing, limits=_LIMITS)
    """In the order in which they happen."""
    settings = (STARTING_HAND, RESHUFFLES)
    names = Slot("a hand", {hand: [hand, *_OTHER_NAMES.get(hand, [])] for hand in _DESIGNERS_HANDS})
    standard = tuple(Section(hand, sentences=sentences) for hand, sentences in _DESIGNERS_HANDS.items())
    key = "effect"
    titled = False

    def cards_needed(self, variant: Variant, players: int) -> int:
        """The board, the hands, the first player's extra card, and a deck of one."""
        return PILES + players * STARTING_HAND.of(variant) + 2

    def arranged(self, sentences: tuple[Sentence, ...]) -> tuple[Sentence, ...]:
        return tuple(sorted(sentences, key=lambda sentence: self.grammar.kinds.index(type(sentence))))

    def clash(self, sentences: Sequence[Sentence]) -> str | None:
        twice = next((once for once in (Skip(), Reset()) if sentences.count(once) > 1), None)
        return f"'{twice}' can happen only once in a turn." if twice else None

    def fault(self, variant: Variant) -> str | None:
        if not variant.left_out:
            return None
        deck = variant.deck
        ranks = [[card for card in deck if rank(card) == number] for number in range(JOKER)]
        if any(is_good_start(board) for five in combinations(ranks, PILES) for board in product(*five)):
            return None
        return "leave out: No five of the cards that are left can start the board, which must make no hand."


SCHEMA = PokerunoSchema()
