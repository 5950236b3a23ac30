"""The settings of a variant of Dvorak Poker, and the rulings on how its cards are played."""

from pathlib import Path
from random import Random

import pytest

from engine import notation
from engine.cards import ALL_CARDS, names, parse_cards
from engine.dvorak.picks import MAX_WAYS
from engine.dvorak.risks import showdown_risks
from engine.game import Move, Setup, Show, Take
from engine.games import GAMES, read_variant, signed_form
from engine.plain import PlainDealer
from engine.view import IllegalMove
from p2p.audit.report import verify
from tests.support.own_cards import BANKS, DECK, FULL_BANK, holding, in_showdown, places, played, variant
from tests.support.positions import cards, dvorak_turn
from tests.support.sitting import Sitting
from tests.support.two_dealers import compare
from tests.variants import properties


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


@pytest.mark.parametrize("grant", ["You may bank another card.", "You may play another Action."])
def test_a_card_typed_alone_is_played_only_if_one_kind_of_play_is_left(grant):
    game = played(f"{grant} You may play another Action.")
    with pytest.raises(IllegalMove, match="Type a move like bank 5h, action 5h"):
        game.do("Kd")
    assert "Kd" in played("You may bank another card.").do("Kd").bank(0)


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
