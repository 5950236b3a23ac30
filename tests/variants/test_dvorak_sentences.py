"""A worked example of each of Dvorak Poker's sentences, their other spellings, and what is refused."""

import pytest

from engine.dvorak.schema import SCHEMA
from engine.variants.grammar import VariantError
from engine.variants.sentence import written
from engine.view import IllegalMove
from tests.support.own_cards import holding, in_showdown, places, played, variant
from tests.support.positions import cards


def changes(before, after):
    """Such as "Bob -4d; discards +4d +7s". A name alone is a hand, and "Bob's" is a Bank."""
    found = {
        place: [
            *(f"-{it}" for it in sorted(was - after[place])),
            *(f"+{it}" for it in sorted(after[place] - was)),
        ]
        for place, was in before.items()
    }
    return {f"{place} {' '.join(moved)}" for place, moved in found.items() if moved}


EXAMPLES = [
    ("Draw 2 cards.", "", "Ann +Qd +Qh", "Ann draws 2 cards."),
    ("Discard 2 cards from your hand.", "2h Kd", "Ann -2h -Kd; discards +2h +Kd", "Ann discards 2h Kd."),
    ("Discard 9 cards from your Bank.", "", "Ann's -8c -8d; discards +8c +8d", "8c 8d from their Bank."),
    ("Target player draws 1 card.", "Cy", "Cy +Qh", "Ann targets Cy."),
    ("Each player draws 1 card.", "", "Ann +Qh; Bob +Qd; Cy +4s", "Cy draws 1 card."),
    ("The next player draws 1 card.", "", "Bob +Qh", "Bob draws 1 card."),
    (
        "Each other player discards 1 card from their hand.",
        "5s, 9c",
        "Bob -5s; Cy -9c; discards +5s +9c",
        "Cy discards 9c.",
    ),
    (
        "Target player discards 2 cards from their Bank.",
        "Bob, 2d Td",
        "Bob's -2d -Td; discards +2d +Td",
        "Bob discards 2d Td from their Bank.",
    ),
    (
        "Move 2 cards from any Bank to your Bank.",
        "Ac Qs",
        "Ann's +Ac +Qs; Bob's -Ac; Cy's -Qs",
        "Ann moves Qs from Cy's Bank to their Bank.",
    ),
    ("Move 1 card from any Bank to your Bank.", "8c", "", "Ann moves nothing."),
    (
        "Move 2 diamonds from target player's Bank to your hand.",
        "Bob",
        "Ann +2d +Td; Bob's -2d -Td",
        "Ann moves 2d Td from Bob's Bank to their hand.",
    ),
    (
        "Move 2 red cards from your hand to the River.",
        "Kd",
        "Ann -Kd; river +Kd",
        "Ann moves Kd from their hand to the River.",
    ),
    (
        "Move 1 card from the River to target player's Bank.",
        "Cy",
        "Cy's +Jc; river -Jc",
        "Ann moves Jc from the River to Cy's Bank.",
    ),
    (
        "Discard 1 card from your Bank. Move 1 card from the discards to target player's hand.",
        "8d, Bob",
        "Ann's -8d; Bob +8d",
        "Ann moves 8d from the discards to Bob's hand.",
    ),
    ("Turn up 2 cards into the River.", "", "river +Qd +Qh", "Qh Qd go into the River."),
    ("Turn up 1 card into your hand.", "", "Ann +Qh", "Qh goes to Ann's hand."),
    ("Turn up 1 card into the discards.", "", "discards +Qh", "Qh goes to the discards."),
    (
        "Turn up 3 cards into target player's Bank.",
        "Bob, 2d",
        "Bob's -2d +4s +Qd +Qh; discards +2d",
        "Bob banks Qh Qd 4s.",
    ),
    (
        "Search the deck for a King and put it in the River.",
        "Ks",
        "river +Ks",
        "Ann finds Ks and puts it in the River.",
    ),
    (
        "Search the deck for a card and put it in target player's Bank.",
        "Cy, 3h",
        "Cy's +3h",
        "Ann finds 3h and puts it in Cy's Bank.",
    ),
    ("Target player shows their hand.", "Cy", "", "Cy shows their hand: 6h 9c."),
    (
        "Each player shows their hand and discards all hearts.",
        "",
        "Ann -2h; Bob -Jh; Cy -6h; discards +2h +6h +Jh",
        "Bob discards Jh.",
    ),
    (
        "Give target player 2 cards from your hand.",
        "Bob, 2h 3c",
        "Ann -2h -3c; Bob +2h +3c",
        "gives Bob 2 cards.",
    ),
    (
        "Look at target player's hand and take 2 cards.",
        "Bob, 4d Jh",
        "Ann +4d +Jh; Bob -4d -Jh",
        "Ann takes 2 cards from Bob.",
    ),
    (
        "Show your hand and discard all red cards.",
        "",
        "Ann -2h -Kd; discards +2h +Kd",
        "discards 2h Kd.",
    ),
    ("Target player misses their next turn.", "Bob", "", "Bob will miss a turn."),
    ("You miss your next turn.", "", "", "Ann will miss a turn."),
    ("Reverse the turn order.", "", "", "The turn order is reversed: Ann, Cy then Bob."),
    ("You may play another Action.", "action 3c", "Ann -3c +4s +Qd +Qh; discards +3c", "another Action."),
    ("You may bank another card.", "bank 2h", "Ann -2h; Ann's +2h", "Ann may bank another card."),
    ("Turn up a card: if it is a Queen, draw 1 card.", "", "Ann +Qd; discards +Qh", "Qh is a Queen."),
    ("Turn up a card: if it is black, draw 1 card.", "", "discards +Qh", "Qh is not black."),
    ("Turn up a card: if it is red, put it in your Bank.", "", "Ann's +Qh", "Ann banks Qh."),
    (
        "Turn up a card: if it is red, put it in target player's hand.",
        "Cy",
        "Cy +Qh",
        "Qh goes to Cy's hand.",
    ),
    (
        "Turn up a card: if it is black, put it in your Bank. Otherwise, draw 1 card.",
        "",
        "Ann +Qd; discards +Qh",
        "Qh is not black.",
    ),
    (
        "Turn up a card: if it is red, draw 1 card. Otherwise, draw 2 cards.",
        "",
        "Ann +Qd; discards +Qh",
        "Qh is red.",
    ),
    (
        "Turn up a card: if it is red, turn up a card: if it is black, draw 1 card. Otherwise, draw 2 cards.",
        "",
        "discards +Qd +Qh",
        "Qd is not black.",
    ),
    (
        "Move all cards from the next player's Bank to your hand.",
        "",
        "Ann +2d +Ac +Td; Bob's -2d -Ac -Td",
        "from Bob's Bank to their hand.",
    ),
    (
        "Move all diamonds from any Bank to the River.",
        "",
        "Ann's -8d; Bob's -2d -Td; river +2d +8d +Td",
        "Ann moves 8d from their Bank to the River.",
    ),
    (
        "Target player discards all cards from their Bank.",
        "Cy",
        "Cy's -Qs; discards +Qs",
        "Cy discards Qs from their Bank.",
    ),
    ("Move 1 card from your Bank to the next player's Bank.", "8c", "Ann's -8c; Bob's +8c", "to Bob's Bank."),
    ("Turn up 1 card into the next player's hand.", "", "Bob +Qh", "Qh goes to Bob's hand."),
    ("Search the deck for a King and put it in the next player's Bank.", "Ks", "Bob's +Ks", "in Bob's Bank."),
    (
        "Give each other player 1 card from your hand.",
        "2h, Kd",
        "Ann -2h -Kd; Bob +2h; Cy +Kd",
        "Ann gives Cy 1 card.",
    ),
    ("Target player gives you 2 cards.", "Bob, 4d Jh", "Ann +4d +Jh; Bob -4d -Jh", "Bob gives Ann 2 cards."),
    ("Each other player gives you 1 card.", "5s, 9c", "Ann +5s +9c; Bob -5s; Cy -9c", "Cy gives Ann 1 card."),
    (
        "Swap hands face up with target player.",
        "Cy",
        "Ann -2h -3c -Kd +6h +9c; Cy -6h -9c +2h +3c +Kd",
        "Cy moves 6h 9c from their hand to Ann's hand.",
    ),
    (
        "Swap Banks with the next player.",
        "",
        "Ann's -8c -8d +2d +Ac +Td; Bob's -2d -Ac -Td +8c +8d",
        "Ann moves 8c 8d from their Bank to Bob's Bank.",
    ),
    (
        "Each player passes their hand face up to the next player.",
        "",
        "Ann -2h -3c -Kd +6h +9c; Bob -4d -5s -Jh +2h +3c +Kd; Cy -6h -9c +4d +5s +Jh",
        "from their hand to Cy's hand.",
    ),
    (
        "Each player passes their Bank to the next player.",
        "",
        "Ann's -8c -8d +Qs; Bob's -2d -Ac -Td +8c +8d; Cy's -Qs +2d +Ac +Td",
        "Cy moves Qs from their Bank to Ann's Bank.",
    ),
    (
        "Each player in turn gives the next player 1 card.",
        "2h, 4d, 9c",
        "Ann -2h +9c; Bob -4d +2h; Cy -9c +4d",
        "Bob gives Cy 1 card.",
    ),
    ("Nothing happens.", "", "", "Ann plays 7s: As Good As Gold."),
    ("Anyone's lone pair of twos beats every other hand.", "", "", "In the next Showdown, a lone pair"),
    (
        "Search the deck for a card of this card's rank or suit and put it in your Bank.",
        "7h",
        "Ann's +7h",
        "banks it",
    ),
    (
        "Turn up 4 cards, bank those that match in rank, and discard the rest.",
        "",
        "Ann's +Qd +Qh; discards +4s +6s",
        "Ann discards 4s 6s, unmatched.",
    ),
    (
        "Each other player swaps one or more cards of their Bank for as many from their hand.",
        "4d for Ac, 6h for Qs",
        "Bob -4d +Ac; Bob's -Ac +4d; Cy -6h +Qs; Cy's -Qs +6h",
        "Cy swaps Qs out of their Bank for 6h.",
    ),
    (
        "Target player shows their hand. "
        "Name black or red: target player shows their hand and discards that colour.",
        "Bob, red",
        "Bob -4d -Jh; discards +4d +Jh",
        "Ann targets Bob and names red.",
    ),
    (
        "The next player shows their hand and discards its highest card.",
        "",
        "Bob -Jh; discards +Jh",
        "Bob discards Jh.",
    ),
    (
        "Each player discards their Bank's highest card.",
        "8d",
        "Ann's -8d; Bob's -Ac; Cy's -Qs; discards +8d +Ac +Qs",
        "Cy discards Qs from their Bank.",
    ),
    ("Move 1 card, or 2 Queens, from any Bank to your Bank.", "Qs", "Ann's +Qs; Cy's -Qs", "Qs from Cy."),
    (
        "Search the deck for a King, carry out its Action, and shuffle it back.",
        "Ks, Td",
        "Ann's +Td; Bob's -Td",
        "Ann finds Ks and plays it: King Player.",
    ),
]
SET_ASIDE = "Set this card aside: as a later Action, it replaces any card in a Bank or the River."
COMPLETE = "Search the deck for a card that completes a five-card hand and put it in your hand."
SHOWDOWN_ONLY = "Only in a Showdown. Draw 1 card."


@pytest.mark.parametrize(("action", "answers", "moved", "told"), EXAMPLES)
def test_a_sentence(action, answers, moved, told):
    """The sentences are written here as logs hold them, which must never change."""
    assert written(SCHEMA.grammar.read(action)) == action
    game = holding(action)
    before = places(game)
    before["Ann"].remove("7s")
    before["discards"].add("7s")
    game.do("action 7s", *filter(None, answers.split(", ")))
    assert changes(before, places(game)) == set(filter(None, moved.split("; ")))
    assert game.asks == (0, "play") and not game.state.acting
    assert any(told in line for line in game.story())


def test_every_sentence_has_an_example():
    texts = [*(example[0] for example in EXAMPLES), SET_ASIDE, COMPLETE, SHOWDOWN_ONLY]
    assert {type(it) for text in texts for it in SCHEMA.grammar.read(text)} == set(SCHEMA.grammar.kinds)
    assert all(written(SCHEMA.grammar.read(text)) == text for text in texts)


def test_any_card_can_be_set_aside_once_the_rest_is_done():
    game = played(f"{SET_ASIDE} Draw 1 card. You may play another Action.")
    assert places(game)["aside"] == {"7s"} and "Qh" in game.hand(0) and "Ann sets 7s aside." in game.story()
    assert game.do("ace 7s Ac").bank(1) == cards("7s 2d Td")


def test_a_search_for_what_completes_a_hand():
    assert played(COMPLETE, banks=["8c 8d 8h"]).offered() == {
        "take Jd",
        "take Js",
        "take BJ",
        "take RJ",
        "pass",
    }


def test_only_in_a_showdown():
    with pytest.raises(IllegalMove, match="As Good As Gold is an Action only in a Showdown"):
        played(SHOWDOWN_ONLY)
    assert "Qh" in in_showdown(SHOWDOWN_ONLY).hand(0)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Discard your hand", "Show your hand and discard all cards."),
        ("draw a card", "Draw 1 card."),
        ("Swap hands with target player", "Swap hands face up with target player."),
        (
            "Everyone passes their hand to the left",
            "Each player passes their hand face up to the next player.",
        ),
        ("Move every heart from the River to my Bank", "Move all hearts from the River to your Bank."),
        ("Discard all hearts from your hand", "Show your hand and discard all hearts."),
        (
            "Turn up a card. If it is red, bank it. If not, draw 2",
            "Turn up a card: if it is red, put it in your Bank. Otherwise, draw 2 cards.",
        ),
        ("EVERYONE DISCARDS TWO CARDS", "Each player discards 2 cards from their hand."),
        ("move a heart card from any bank to the river", "Move 1 heart from any Bank to the River."),
        ("Move 2 6 cards from the discards to your hand", "Move 2 sixes from the discards to your hand."),
        ("Move 1 K from your hand to your Bank", "Move 1 King from your hand to your Bank."),
        (
            "search the deck for an 8 card and put it in your hand",
            "Search the deck for an eight and put it in your hand.",
        ),
        ("Turn up a card: if it is face, draw 2", "Turn up a card: if it is a face card, draw 2 cards."),
        (
            "turn up a card: if it is spades, reverse the turn order",
            "Turn up a card: if it is a spade, reverse the turn order.",
        ),
        ("turn up a card: if it is A, nothing happens", "Turn up a card: if it is an ace, nothing happens."),
    ],
)
def test_other_spellings(typed, meant):
    assert written(SCHEMA.grammar.read(typed)) == meant


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[K]\naction = Move 1 card from the River to the River.", "stay where they are"),
        ("[K]\naction = Move 1 card from your Bank to any Bank.", "not a known sentence"),
        ("[K]\naction = Only in a Showdown. Only in a Showdown.", "only once"),
        ("[K]\naction = Draw 1 card. Otherwise, draw 2 cards.", "must come just after"),
        ("[K]\naction = Move all hearts from your hand to the River.", "Write a number"),
        ("[K]\naction = Move 1 card from target player's Bank to the next player's Bank.", "not both"),
        ("[K]\naction = Swap Banks with each other player.", "A swap is with"),
        ("[K]\naction = Turn up a card: if it is red, bank it and draw 2 cards.", "sentence of its own"),
        ("[K]\naction = Take a random card from target player's hand.", "never picked at random"),
        ("[K]\naction = Move 1 card from the biggest Bank to your Bank.", "cannot compare players"),
        ("[K]\naction = Turn up a card: if it is red, draw 1. If it is black, draw 2.", "Otherwise, "),
        ("[K]\naction = Steal a card from any Bank.", "Say where the cards go"),
        pytest.param(f"[K]\naction = Draw {'9' * 400} cards.", "The nearest is 'Draw ", id="a huge number"),
        ("starting hand = 26\nleave out = joker", "The deck is too small for 2 players"),
    ],
)
def test_what_cannot_work_is_refused(text, message):
    with pytest.raises(VariantError, match=message):
        variant(text)
