"""A worked example of each of Dvorak Poker's sentences, settings and rulings."""

import json
from pathlib import Path
from random import Random

import pytest

from cli.present.transcript import transcript
from engine import bots, notation
from engine.cards import ALL_CARDS, names, parse_cards
from engine.dvorak.picks import MAX_WAYS
from engine.dvorak.risks import showdown_risks
from engine.dvorak.schema import SCHEMA
from engine.game import Move, Setup, Show, Take
from engine.games import GAMES, read_variant, signed_form
from engine.plain import PlainDealer
from engine.variants.grammar import VariantError
from engine.variants.sentence import written
from engine.view import IllegalMove
from p2p.audit.export import event_data
from p2p.audit.report import verify
from p2p.client.bot_protocol import Conversation
from tests.support.positions import NAMES, cards, dvorak_turn
from tests.support.sitting import Sitting
from tests.support.two_dealers import compare
from tests.variants import properties

HANDS = ("7s 2h 3c Kd", "4d 5s Jh", "6h 9c")
BANKS = ("8c 8d", "Ac 2d Td", "Qs")
DECK = "Qh Qd 4s 6s 9h Ts"
FULL_BANK = "2c 3d 4c 5c 9d"


def variant(text):
    return read_variant(f"[variant]\ngame = dvorak\n{text}")


def holding(action, *hands, head="", **more):
    """Ann's 7s has this Action."""
    rules = variant(f"{head}\n[7s]\ntitle = As Good As Gold\naction = {action}")
    return dvorak_turn(
        *hands or HANDS, **{"banks": BANKS, "river": "Jc", "deck": DECK, **more}, variant=rules
    )


def played(action, *hands, **more):
    return holding(action, *hands, **more).do("action 7s")


def in_showdown(action, *hands, **more):
    """Ann has declared, and plays her 7s."""
    more = {"banks": (FULL_BANK, *BANKS[1:]), "start": True, **more}
    return holding(action, *hands, **more).do("showdown", "action 7s")


def places(game):
    state = game.state
    piles = {"river": state.river, "discards": state.discards, "aside": state.aces[0]}
    for seat, name in enumerate(NAMES[: len(game.hands)]):
        piles |= {name: game.hands[seat], f"{name}'s": state.banks[seat]}
    return {place: set(names(pile).split()) for place, pile in piles.items()}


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
        ("starting hand = 26\nleave out = joker", "The deck is too small for 2 players"),
    ],
)
def test_what_cannot_work_is_refused(text, message):
    with pytest.raises(VariantError, match=message):
        variant(text)


def test_the_settings():
    rules = variant("starting hand = 1\nrefill to = 4\nhand limit = 2\nleave out = 6, black joker")
    game = PlainDealer.start(GAMES["dvorak"], Setup(2, 0, rules), Random(1))
    assert [len(hand) for hand in game.hands] == [4, 1] and len(game.deck) == 49 - 5
    assert not set(parse_cards("6c 6d 6h 6s BJ")) & {*game.deck, *game.hands[0], *game.hands[1]}
    game.play(Move("pass"))
    assert notation.prompt(game.view(0)).plain() == "Discard 2 cards, down to two."


def test_the_turns_draw_is_at_least_one_card():
    game = holding("Nothing happens.", head="refill to = 3").do("pass")
    assert game.hand(1) == cards("4d 5s Jh Qh")


def test_a_cards_own_section_wins_over_its_ranks():
    rules = variant("[7]\ntitle = Seven Up\naction = Draw 1 card.\n[7h]\naction = Draw 2 cards.")
    for card, drawn in (("7s", "Qh"), ("7h", "Qh Qd")):
        game = dvorak_turn(f"{card} 2h", "", deck=DECK, variant=rules).do(f"action {card}")
        assert game.hand(0) == cards(f"2h {drawn}") and f"Ann plays {card}: Seven Up." in game.story()


def test_a_sentence_does_what_it_can_and_the_next_follows():
    game = played("Discard 9 cards from your hand. Move 1 King from the River to your Bank. Draw 1 card.")
    assert game.offered() == {"discard 2h 3c Kd"}
    assert game.do("2h 3c Kd").hand(0) == {"Qh"}


def test_a_card_has_one_target_chosen_when_it_is_first_needed():
    game = played("Draw 1 card. Target player draws 1 card. Target player discards 1 card from their Bank.")
    assert "Qh" in game.hand(0) and game.offered() == {"target Ann", "target Bob", "target Cy"}
    assert game.do("Cy").asks == (0, "play") and "Qd" in game.hand(2) and not game.bank(2)
    assert played("Turn up a card: if it is black, target player draws 1 card.").asks == (0, "play")
    assert played("Target player draws 1 card. Give target player 1 card.").offered() == {
        "target Bob",
        "target Cy",
    }


def test_a_fetched_card_has_its_own_target_and_fetches_no_other():
    fetch = "Search the deck for a card and play it."
    head = f"[5h]\naction = {fetch} Target player draws 1 card. Set this card aside."
    game = played(f"Target player shows their hand. {fetch} Target player misses a turn.", head=head).do(
        "Bob"
    )
    assert {"take 5h", "take Ks"} <= game.offered() and not {"take As", "take RJ"} & game.offered()
    game.do("5h", "Cy")
    assert (len(game.hands[2]), game.state.misses, game.state.aces[0]) == (3, (1,), ())
    assert parse_cards("5h")[0] in game.deck


def test_cards_need_no_moving_to_where_they_are():
    assert played("Move 1 card from your Bank to target player's Bank.").do("me").asks == (0, "play")


def test_a_kind_of_card_may_stay_hidden_in_a_hand():
    game = played("Move 2 red cards from your hand to your Bank.")
    assert game.offered() == {"move 2h", "move Kd", "move 2h Kd", "pass"}
    assert played("Move 1 King from your hand to your Bank.", "7s 2h", "").offered() == {"pass"}
    assert "pass" not in played("Move 1 card from your hand to your Bank.").offered()


@pytest.mark.parametrize(
    ("action", "answer", "secret"),
    [
        ("Give target player 1 card.", "Kd", "Kd"),
        ("Look at target player's hand and take 1 card.", "Jh", "4d"),
    ],
)
def test_only_the_two_players_see_cards_that_pass_between_them(action, answer, secret):
    game = played(action).do("Bob", answer)
    assert [secret in " ".join(game.story(seat)) for seat in (0, 1, 2, None)] == [True, True, False, False]


def test_a_search_is_followed_by_a_shuffle_before_the_next_draw():
    game = played("Search the deck for a card and put it in your hand. Draw 1 card.").do("pass")
    assert [event.kind for event in game.events[-3:]] == ["found", "shuffled", "drew"]


def test_the_tested_card_is_discarded_after_its_sentence():
    game = played("Turn up a card: if it is red, move 1 card from the discards to your hand.")
    assert places(game)["discards"] == {"Qh", "7s"}


def test_missed_turns_add_up():
    game = played("Target player misses their next turn. Target player misses their next turn.").do("Bob")
    seats = []
    while len(seats) < 5:
        game.play(game.view(game.need.seat).moves()[-1])
        seats = [event.seat for event in game.events if event.kind == "turn"]
    assert seats == [2, 0, 2, 0, 1]


def test_a_reversal_changes_who_is_next():
    assert played("Reverse the turn order.").do("pass").asks == (2, "play")
    assert in_showdown("Reverse the turn order.").state.to_play == (2, 1)


def test_a_play_in_a_showdown_can_be_missed():
    assert in_showdown("Target player misses their next turn.").do("Bob").asks == (2, "play")


def test_someone_who_will_miss_their_play_is_no_risk_to_the_declarer():
    for misses in ((), (1,)):
        game = holding(
            "Nothing happens.", "7s", "4d", banks=(FULL_BANK, "8c 6d Qs"), start=True, misses=misses
        )
        assert bool(showdown_risks(game.view(0))) != bool(misses)


def test_each_player_in_a_showdown_means_those_still_to_play():
    hands, banks = ("4d", "7s 2h", "6h"), (FULL_BANK, *BANKS[1:])
    game = holding("Each player draws 1 card.", *hands, banks=banks, start=True).do(
        "showdown", "pass", "action 7s"
    )
    assert [len(hand) for hand in game.hands] == [1, 2, 2]


@pytest.mark.parametrize("locked", [False, True])
def test_any_bank_reaches_as_far_as_a_king(locked):
    options = {"banks": (FULL_BANK, *BANKS[1:]), "start": True, "head": "house rules = locked-banks" * locked}
    game = holding("Move 1 card from any Bank to the discards.", "4d", "7s", "6h", **options)
    assert any("As Good As Gold" in str(risk) for risk in showdown_risks(game.view(0))) != locked
    assert ("move 2c" in game.do("showdown", "pass", "action 7s").offered()) != locked


def test_a_showdown_gives_only_the_plays_that_a_card_grants():
    kinds = {line.split()[0] for line in in_showdown("You may play another Action.").offered()}
    assert kinds == {"action", "pass"}
    game = in_showdown("You may bank another card.")
    assert {line.split()[0] for line in game.offered()} == {"thing", "pass"}
    assert game.do("bank Kd", "2c").asks == (1, "play")


def test_a_turn_has_at_most_five_actions():
    head = "[3]\naction = You may play another Action. You may play another Action."
    game = played("You may play another Action.", "7s 3c 3d 3h 3s Kd", "", head=head)
    assert game.do("action 3c", "action 3d", "action 3h", "action 3s").offered() == {"thing Kd", "pass"}


def test_the_river_is_trimmed_by_the_player():
    game = played("Turn up 6 cards into the River.")
    assert game.asks == (0, "river") and places(game.do("Qh Jc"))["river"] == cards("Qd 4s 6s 9h Ts")


HUGE = names(card for card in ALL_CARDS[:44] if names([card]) not in "7s 8c 8d 2d Td Jc Qs Qh Qd 4s 6s 9h Ts")


@pytest.mark.parametrize(
    ("action", "left"),
    [
        ("Nothing happens.", 5),
        ("Discard 9 cards from your hand.", 22),
        ("Give target player 9 cards.", 22),
        ("Move 9 cards from your hand to your Bank.", 22),
        ("Move 9 red cards from your hand to the River.", 22),
        ("Each player swaps one or more cards of their Bank for as many from their hand.", 31),
    ],
)
def test_a_huge_hand_is_picked_from_one_card_at_a_time(action, left):
    game = played(action, f"7s {HUGE}", "")
    if left == 5:
        game.do("pass")
    assert "one at a time" in notation.prompt(game.view(0)).plain()
    while game.asks[1] != "play":
        moves = game.view(0).moves()
        assert len(moves) <= MAX_WAYS
        game.play(max(moves, key=lambda move: len(move.cards)))
    assert len(game.hands[0]) == left and len(game.state.banks[0]) <= 5 >= len(game.state.river)


def test_a_bank_is_still_trimmed_if_the_player_who_filled_it_leaves():
    game = played("Turn up 3 cards into target player's Bank. Target player draws 1 card.").do("Bob")
    game.leave((0,))
    assert game.asks == (1, "trim") and notation.prompt(game.view(1))
    assert len(game.do("2d").bank(1)) == 5 and game.state.seat == 1


def test_cards_on_their_way_to_a_leaver_are_discarded_and_the_action_goes_on():
    game = holding("Turn up 2 cards into target player's hand. Target player draws 1 card. Draw 1 card.")
    game.leaving = lambda need: (1,) * isinstance(need, Take)
    game.do("action 7s", "Bob")
    assert {"Qh", "Qd"} <= places(game)["discards"] and len(game.hands[0]) == 4


def test_whoever_must_give_is_told_to_whom():
    view = played("The next player gives you 1 card.").view(1)
    assert notation.prompt(view).plain(NAMES) == "As Good As Gold: give Ann a card."
    assert notation.move_words(view, view.moves()[0]).plain(NAMES) == "Give 4d to Ann"


@pytest.mark.parametrize(
    ("leaver", "hands"),
    [
        (0, {1: "2h 3c Kd", 2: "6h 9c 4d 5s Jh"}),
        (1, {0: "6h 9c", 2: "4d 5s Jh"}),
        (2, {0: "", 1: "2h 3c Kd"}),
    ],
)
def test_someone_leaves_while_hands_are_passed_round(leaver, hands):
    """Ann and Bob have laid theirs down, and Cy is about to."""
    game = holding("Each player passes their hand to the next player. You may bank another card.", may_bank=1)
    game.leaving = lambda need: (leaver,) * (need == Show(2) and not game.state.left)
    game.do("action 7s")
    drawn = {card for event in game.events if event.kind == "drew" for card in event.cards}
    assert {seat: set(game.hands[seat]) - drawn for seat in hands} == {
        seat: set(parse_cards(it)) for seat, it in hands.items()
    }
    assert not game.state.loose


@pytest.mark.parametrize("seed", range(2))
def test_piles_that_change_owners_keep_the_properties(seed):
    rules = read_variant((Path(__file__).parent / "samples" / "exchanges.ini").read_text())
    events = properties.plays_to_the_end(
        GAMES["dvorak"], Setup(4, None, rules), Random(seed), 0.04 * (seed % 2)
    )
    events += properties.plays_alike_on_both_dealers(rules, 2 + seed % 2, seed)
    assert any(event.word == "hand-hand" for event in events)


@pytest.mark.parametrize("level", ["normal", "hard"])
@pytest.mark.parametrize(
    ("action", "plays"),
    [
        ("Move all cards from the next player's Bank to your Bank.", True),
        (
            "Turn up a card: if it is a joker, draw 1 card. Otherwise, discard all cards from your Bank.",
            False,
        ),
        ("Turn up 2 cards into your Bank.", True),
        ("Each other player discards 2 cards from their Bank.", True),
        ("Move 2 cards from target player's Bank to your Bank.", True),
        ("Discard 2 cards from your Bank.", False),
        ("Turn up 2 cards into the discards. You miss your next turn.", False),
    ],
)
def test_bots_play_good_cards_and_not_bad_ones(level, action, plays):
    view = holding(action, "7s", "4d 5s Jh", may_bank=0).view(0)
    assert (bots.choose(level, view, Random(0)).kind == "action") == plays


def test_normal_aims_well_and_plays_an_extra_action_first():
    def choice(game):
        view = game.view(0)
        return notation.typed(view, bots.choose("normal", view, Random(0)), NAMES)

    assert choice(played("Turn up 2 cards into target player's Bank.")) == "target Ann"
    assert choice(played("Target player discards 2 cards from their Bank.")) == "target Bob"
    assert choice(played("Move 1 card from any Bank to your Bank.", banks=("Qc", *BANKS[1:]))) == "move Qs"
    assert choice(holding("You may play another Action.", "7s Kd", "", may_bank=0)) == "action 7s"


def test_a_users_bot_is_told_the_new_parts_of_the_table():
    game = played("Target player misses their next turn. Give target player 1 card.").do("Cy")
    asked = json.loads(Conversation().question(game.view(0), NAMES))
    assert {key: asked["table"][key] for key in ("target", "misses", "may_bank", "may_act")} == {
        "target": "Cy",
        "misses": ["Cy"],
        "may_bank": 1,
        "may_act": 0,
    }
    assert (asked["ask"], asked["moves"][0]["effect"]) == ("give", "Give 2h to Cy")


def test_a_rewritten_cards_text_is_in_exports_and_once_in_a_transcript():
    rules = variant("[7]\ntitle = Again\naction = You may play another Action.")
    game = dvorak_turn("7s 7h 3c", "", variant=rules).do("action 7s", "action 7h", "action 3c")
    plays = [event_data(game.game, event, NAMES) for event in game.events if event.kind == "action"]
    assert [play.get("action") for play in plays] == ["You may play another Action."] * 2 + [None]
    assert (
        list(transcript(game.game, game.events, NAMES)).count("    (Again: You may play another Action.)")
        == 1
    )


def test_the_rules_page_has_the_real_cards():
    game, rules = (
        GAMES["dvorak"],
        variant("leave out = 6\n[Qh]\ntitle = Cake\naction = Each player draws 2 cards."),
    )
    page = notation.rules_text(game, rules).partition("## The Actions")[2]
    assert '- Qh, "Cake": Each player draws 2 cards.' in page and "- Q, Heads Will Roll." in page
    assert "Crossing the River Six" not in page and "Cards of your own" in page
    standard = notation.rules_text(game)
    assert "Cards of your own" not in standard and all(f", {it.title}." in standard for it in SCHEMA.standard)


def test_new_cards_on_the_curve():
    text = "[variant]\ngame = dvorak\nleave out = 2, 3, 4, 5, 6, 7, 8, 9, 10\nstarting hand = 3\n" + "".join(
        f"[{name}]\naction = {action}\n"
        for name, action in (
            ("J", "Give target player 2 cards. Look at target player's hand and take 2 cards."),
            ("Q", "Move 1 card from your hand to target player's hand. Turn up 2 cards into the River."),
            ("K", "Each player shows their hand and discards all hearts. Reverse the turn order."),
        )
    )
    sitting = Sitting("dvorak", 2, 1, "easy", house_rules=signed_form(read_variant(text)))
    assert {"passed", "put", "took", "showed"} <= {event.kind for event in compare(sitting)}
    assert verify(sitting.finish().log()).status == "valid"
