"""Variant files as people write them, and what they are told of a bad one."""

import re
from random import Random

import pytest

from engine.changes import changes
from engine.games import GAMES, read_variant, signed_form, variant_of
from engine.variants import file
from engine.variants.grammar import VariantError
from engine.variants.names import CARD_NAMES
from engine.variants.sentence import stems
from p2p.errors import ProtocolError
from p2p.log.terms import Terms
from tests.support.lobbies import Room
from tests.support.paths import ROOT
from tests.support.sitting import seats_and_terms

HEAD = "[variant]\ngame = pokeruno\n"
CANONICAL = """\
[variant]
game = pokeruno
title = Café #1
by = Ann
best for = 3 to 4
house rules = score-skips-draw, separate-piles
leave out = 2, 3, 4, Qh, black joker
starting hand = 5
reshuffles = 2
[three of a kind]
effect = Discard up to 1 card. The next player misses a turn."""
UNTIDY = """\
; Friday's rules
[Trips]  # the best hand
EFFECT: "DISCARD up to a card, and then skip the next player"

[pair]
effect = the other player draws one card   # as it always was

[ Variant ]
Game=Pokeruno
name = "Café  #1"
author = Ann
best_for = 3-4 players
Reshuffles = two ; or three
starting-hand = 5 cards
house rules = Separate Piles and score-skips-draw
leave out = the black joker; 2-4,
    queen of hearts,
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_spelling_has_the_one_canonical_form(newline):
    assert signed_form(read_variant(UNTIDY.replace("\n", newline))) == (CANONICAL,)


def test_the_standard_rules_written_out_are_no_variant():
    whole = [file.whole(variant_of(name, ()), game.schema()) for name, game in GAMES.items()]
    assert {signed_form(read_variant(text)) for text in whole} == {()}


def test_the_changes_are_all_that_differs():
    assert [str(change).partition(". ")[0] for change in changes(read_variant(CANONICAL))][2:] == [
        "starting hand: 5, instead of 7",
        "reshuffles: 2, instead of 0",
        "left out: 2, 3, 4, Qh and black joker",
        "three of a kind: Discard up to 1 card",
    ]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "[flush]\neffect = Reset. Next playr picks up two",
            ["[flush]", "'Next playr picks up two'", "draws 2 c"],
        ),
        ("[flush]\neffect = Reset and dsicard 3 cards", ["'dsicard 3 cards'", "'Discard up to 3 cards.'"]),
        ("[flush]\neffect = Discard up to 10 cards", ["'Discard up to 9 cards.'", "--sentences"]),
        (
            "[pair]\neffect = The next player draws 1 and discards up to 2",
            ["Write 'The next player draws 1 card.' and"],
        ),
        ("[flush]\neffect = Reset. Reset.", ["[flush]", "only once"]),
        ("[flush]\neffect = " + "Discard up to 1. " * 5, ["[flush]", "The most is 4"]),
        ("[flush]\neffect =", ["[flush]", "Nothing happens."]),
        ("[flush]\nefect = Reset.", ["[flush] 'efect'", "Did you mean 'effect'?"]),
        ("[flush]\neffect = Reset.\nDiscard up to 1.", ["Line 5", "put spaces before it"]),
        ("[flush]\neffect = Reset.\n  [pair]", ["'[pair]'", "Remove the spaces"]),
        ("[flush]\nreshuffles = 1", ["[flush] reshuffles", "[variant]"]),
        ("[flsh]", ["[flsh]", "The nearest is [flush]"]),
        ("[trips]\n[three of a kind]", ["[three of a kind] comes twice"]),
        ("starting hand = 0", ["[variant] starting hand: 0 is not from 1 to 23"]),
        ("reshuffles = 1.5", ["'1.5' is not a whole number"]),
        ("best for = 2 to 6", ["'2 to 6'", "'2 to 4'"]),
        ("house rules = locked-banks", ["'locked-banks'", "separate-piles"]),
        ("leave out = 2 jokers", ["'2 jokers' is not a rank"]),
        ("leave out = 5 to 2", ["'5 to 2' is not a rank"]),
        ("leave out = 2 to J", ["[variant]", "start the board"]),
        ("leave out = 2 to 8\nstarting hand = 10", ["too small for 2 players", "has 26 cards", "need 27"]),
        ("title = \x1b[2Jgone", ["'?[2Jgone'", "control character"]),
        ("title = a\u202eb", ["control character"]),
        ("title = " + "x" * 41, ["The most is 40"]),
        pytest.param("#" * 200_000, ["longer than"], id="huge"),
    ],
)
def test_a_bad_file_names_the_fault_and_the_cure(text, said):
    with pytest.raises(VariantError) as error:
        read_variant(HEAD + text)
    assert [part for part in said if part not in str(error.value)] == []
    assert str(error.value).replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1 card.", "a card."),
        ("Ann", "A\x07nn"),
        ("reshuffles = 2", "reshuffles = 0"),
        ("reshuffles = 2", "reshuffles = 10"),
        ("misses a turn.", "misses a turn.\n"),
        ("misses a turn", "loses"),
        ("starting hand = 5", "starting hand = 9"),
    ],
)
def test_a_peers_terms_must_hold_a_sound_variant_in_canonical_form(old, new):
    def decoded(text):
        return Terms.decode(seats_and_terms("pokeruno", 4, house_rules=(text,))[1].encode())

    assert decoded(CANONICAL).variant.title == "Café #1"
    with pytest.raises(ProtocolError, match="its variant cannot be played"):
        decoded(CANONICAL.replace(old, new))


@pytest.mark.parametrize(
    ("action", "cure"),
    [
        ("Each player draws 2 cards and discards 1 card", "Write 'Each player draws 2 cards.' and then"),
        ("Turn up a card: if it is red, draw 2 and discard 1", "if it is red, draw 2 cards.' and then"),
        ("Move 1 card from your Bank to any Bank", "'Move 1 card from your Bank to target player's Bank.'"),
    ],
)
def test_a_card_that_could_be_misread_is_refused(action, cure):
    with pytest.raises(VariantError, match=r"^\[K\] action") as error:
        read_variant(f"[variant]\ngame = dvorak\n[king]\naction = {action}")
    assert cure in str(error.value)


def test_the_limits_allow_54_of_the_longest_cards_in_a_roster():
    grammar, rng = GAMES["dvorak"].schema().grammar, Random(0)
    drawn = {str(grammar.draw(rng)) for _ in range(3000)}
    longest = sorted((it for it in drawn if not it.startswith("Otherwise")), key=len)[-40:]

    def text():
        return "".join(chr(rng.randrange(0x4E00, 0x9F00)) for _ in range(40))

    cards = (
        f"[{it}]\ntitle={text()}\nby={text()}\naction={' '.join(rng.sample(longest, 4))}" for it in CARD_NAMES
    )
    variant = read_variant("\n".join(["[variant]\ngame = dvorak", *cards]))
    assert len({section.sentences for section in variant.sections}) == 54
    room = Room(game="dvorak", house_rules=signed_form(variant))
    bob = room.enter("Bob")
    room.opener.start()
    assert bob.signed[0].terms.variant == variant


def test_the_manuals_examples_are_sound_and_it_lists_every_sentence():
    page = (ROOT / "docs" / "variants.md").read_text(encoding="utf-8")
    examples = re.findall(r"(?s)```ini\n(\[variant.*?)```", page)
    assert {read_variant(text).game for text in examples} == set(GAMES)
    patterns = [it for game in GAMES.values() for it in game.schema().grammar.patterns()]
    assert [it for it in patterns if it.replace("PILE", "hand").replace("SOURCE", "PLACE") not in page] == []


@pytest.mark.parametrize("game", GAMES)
def test_no_spelling_has_two_meanings(game):
    schema = GAMES[game].schema()
    for slot in {schema.names, *(slot for kind in schema.grammar.kinds for _, slot in kind.parts())}:
        for value, spellings in slot.values.items():
            assert {slot.spellings[stems(spelling)] for spelling in spellings} == {value}


def test_several_faults_are_told_together_with_the_words_that_no_cure_keeps():
    with pytest.raises(VariantError) as error:
        read_variant(
            f"{HEAD}[pair]\neffect = Give the next player 2 random cards\n[flsh]\n[straight]\nfx = 1"
        )
    pair, flush, straight, _ = str(error.value).splitlines()
    assert pair.endswith("The nearest is 'Give the next player 2 cards.' It has no 'random'.")
    assert "[flsh]" in flush and straight.startswith("[straight] 'fx'")


def test_one_fault_of_a_section_does_not_hide_the_next():
    with pytest.raises(VariantError) as error:
        read_variant(f"{HEAD}[flush]\ntitle = Moving Day\neffect = Swap hands. Reset the board. Play again.")
    title, swap, again, _ = str(error.value).splitlines()
    assert "'title' cannot be set" in title and "cannot take" in swap and "order of play" in again


def test_a_discard_from_a_place_that_is_not_ones_own_is_a_move():
    action = "Discard 5 cards from the River. Discard 1 card from your Bank."
    (change,) = changes(read_variant(f"[variant]\ngame = dvorak\n[6]\naction = {action}"))
    assert change.text == "Move 5 cards from the River to the discards. Discard 1 card from your Bank."
