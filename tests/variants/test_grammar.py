"""The grammar by itself, on a few sentences of no game."""

from dataclasses import dataclass
from random import Random
from typing import Annotated

import pytest

from engine.variants.grammar import Grammar, VariantError
from engine.variants.sentence import Count, Inner, Sentence, Slot

KIND = Slot("KIND", {None: "", "red": "red", "ace": ("ace", "aces"), 8: "8"})
PLACE = Slot("PLACE", {"hand": "your hand", "bank": ("target player's Bank", "their Bank")})


@dataclass(frozen=True)
class Draw(Sentence):
    FORM = "Draw {count} card(s)."
    ALSO = ("Draw {count}.",)
    count: Count


@dataclass(frozen=True)
class Carry(Sentence):
    FORM = "Move {count} {kind} card(s) from {source} to {to}."
    count: Count
    kind: Annotated[object, KIND]
    source: Annotated[str, PLACE]
    to: Annotated[str, PLACE]

    def fault(self):
        return "The places are the same." if self.source == self.to else None


@dataclass(frozen=True)
class If(Sentence):
    FORM = "Turn up a card: if it is a {kind} card, {then}"
    kind: Annotated[object, KIND]
    then: Inner


@dataclass(frozen=True)
class Only(Sentence):
    FORM = "Only in a Showdown."
    NESTS = False


GRAMMAR = Grammar(Draw, Carry, If, Only)


def test_plurals_articles_and_capitals_agree():
    assert str(Draw(1)) == "Draw 1 card."
    assert str(Carry(2, None, "hand", "bank")) == "Move 2 cards from your hand to target player's Bank."
    assert str(If("ace", Draw(3))) == "Turn up a card: if it is an ace card, draw 3 cards."


@pytest.mark.parametrize(
    "text",
    [
        "Draw 1 card. Move 2 8 cards from your hand to target player's Bank.",
        "draw a cards\n  MOVE two eight card from your hand\nto target player\u2019s bank",
        "Draw one; then move 2 8 cards, from your hand to their Bank!",
    ],
)
def test_spelling_is_free(text):
    assert GRAMMAR.read(text) == (Draw(1), Carry(2, 8, "hand", "bank"))


@pytest.mark.parametrize(
    ("text", "fault", "cure"),
    [
        ("Draw 2 cards. Darw 3 crads.", "'Darw 3 crads'", "'Draw 3 cards.'"),
        ("Draw 12 cards", "'Draw 12 cards'", "'Draw 9 cards.'"),
        ("Draw -2 cards", "'Draw -2 cards'", "'Draw 2 cards.'"),
        (
            "Move 2 red from hand\nto their bank.",
            "from hand to their",
            "'Move 2 red cards from your hand to t",
        ),
        ("Turn up a card: if it is a red card, draw 2, draw 1", "draw 2, draw 1'", "a red card, draw"),
        ("Turn up a card: if it is a red card, only in a Showdown", "only in a Showdown'", "The nearest"),
        ("Move a card from your hand to your hand", "cannot work", "The places are the same."),
        ("Draw \x1b[2J cards", "'Draw ?[2J cards'", "The nearest"),
    ],
)
def test_a_mistake_is_quoted_with_its_cure(text, fault, cure):
    with pytest.raises(VariantError) as error:
        GRAMMAR.read(text)
    assert fault in str(error.value)
    assert cure in str(error.value)


def test_completion_goes_as_far_as_the_next_choice():
    def texts(typed):
        return [completion.text for completion in GRAMMAR.complete(typed)]

    assert texts("") == ["Draw", "Move", "Turn up a card: if it is a", "Only in a Showdown."]
    assert texts("dr") == ["Draw"]
    assert texts("draw two") == ["Draw 2 cards."]
    assert texts("move 1 r") == ["Move 1 red card from"]
    assert texts("move 1 card from your hand to") == ["Move 1 card from your hand to target player's Bank."]
    assert texts("fly") == []


def test_any_sentence_reads_back_and_can_be_reached_by_completion():
    rng = Random(1)
    for _ in range(60):
        sentence = GRAMMAR.draw(rng)
        assert GRAMMAR.read(str(sentence)) == (sentence,)
        typed = ""
        while typed != str(sentence):
            options = [it.text for it in GRAMMAR.complete(typed) if str(sentence).startswith(it.text)]
            longest = max(options, key=len)
            assert len(longest) > len(typed)
            typed = longest
