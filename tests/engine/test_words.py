"""Text is built from pieces, and whatever is filled in stays literal."""

import pytest

from cli.present.text import unstyled
from cli.present.wording import styled
from engine.cards import BLACK_JOKER, RED_JOKER, parse_cards
from engine.phrases import listed, who_won
from engine.view import IllegalMove
from engine.words import Words, reason_of

RED, BLACK, KING = Words.card(RED_JOKER), Words.card(BLACK_JOKER), Words.cards(parse_cards("Ks"))


@pytest.mark.parametrize("title", ["As Good As Gold", "{0} {who}", "Stop: RJ", "\ue000"])
def test_a_title_and_a_name_are_never_taken_for_anything_else(title):
    words = Words("{who} plays {}", KING, who=Words.seat(1)).detailed(title)
    assert unstyled(styled(words, ["Bob", "Ah"])) == f"Ah plays K♠: {title}"
    assert words.gist.plain(["Bob", "Ah"]) == "Ah plays Ks"
    assert words.detail == Words.of(title) and words.seats == {1}


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        (Words("Play {} on {}.", RED, BLACK), "Play the red joker on the black joker."),
        (Words("{} goes into the River.", BLACK), "The black joker goes into the River."),
        (Words("There is only one {}.", Words.card(RED_JOKER, bare=True)), "There is only one red joker."),
        (Words("She draws {}.", Words.cards(parse_cards("3c RJ"))), "She draws 3♣ red joker."),
    ],
)
def test_a_joker_is_called_one(words, shown):
    assert unstyled(styled(words)) == shown


def test_lists_keep_their_pieces():
    assert listed([KING, RED, Words.seat(0)], "or") == Words("{}, {} or {}", KING, RED, Words.seat(0))
    assert who_won((0, 2)).plain(["Ann", "Bob", "Cy"]) == "Ann and Cy share the win"


def test_an_error_carries_its_pieces_and_still_prints():
    error = IllegalMove(KING + " is not in your hand.")
    assert str(error) == "Ks is not in your hand."
    assert unstyled(styled(reason_of(error))) == "K♠ is not in your hand."
