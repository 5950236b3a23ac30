"""A worked example of each of Pokeruno's sentences and settings."""

import json
from random import Random

from engine import bots, notation
from engine.cards import ALL_CARDS, names, parse_cards, rank
from engine.game import Over, Setup
from engine.games import GAMES, read_variant, signed_form
from engine.plain import PlainDealer
from engine.simulation import Series, count, report
from p2p.audit.report import verify
from p2p.client.bot_protocol import Conversation
from tests.support.positions import cards, pokeruno_turn
from tests.support.sitting import Sitting
from tests.support.two_dealers import compare

BOARD = "2s 4h 7d 9c Jh"
HANDS = ("2h 3c 5c Kc Ac", "3d 5d", "3h 5h")
"""Ann's 2h makes a pair on pile 2, and nothing on pile 1."""
DECK = "Qs Qh Qd 8s 6s 6d Ts"


def variant(text):
    return read_variant(f"[variant]\ngame = pokeruno\n{text}")


def pair(effect, head="", hands=HANDS, **more):
    rules = variant(f"{head}\n[pair]\neffect = {effect}")
    return pokeruno_turn(BOARD, *hands, **{"deck": DECK, **more}, variant=rules).do("2h@2")


def test_the_next_player_draws():
    game = pair("The next player draws 3 cards.")
    assert (game.hand(1), game.hand(2)) == (cards("3d 5d Qs Qh Qd"), cards("3h 5h"))


def test_each_other_player_draws():
    game = pair("Each other player draws 2 cards.")
    assert (game.hand(1), game.hand(2)) == (cards("3d 5d Qs Qh"), cards("3h 5h Qd 8s"))
    assert len(game.hand(0)) == 4


def test_the_next_player_misses_a_turn():
    game = pair("The next player misses a turn.")
    assert game.asks == (2, "play") and "Bob misses a turn." in game.story()


def test_discard_up_to():
    game = pair("Discard up to 3 cards.")
    assert len(game.offered()) == 1 + 4 + 6 + 4
    game.do("Kc 3c")
    assert game.hand(0) == cards("5c Ac") and names(game.deck[-2:]) == "Kc 3c" and game.asks == (1, "play")


def test_give_the_next_player():
    game = pair("Give the next player 3 cards.")
    assert len(game.offered()) == 4
    game.do("3c 5c Kc")
    assert game.hand(1) == cards("3d 5d 3c 5c Kc") and "Ann gives Bob 3 cards." in game.story(2)


def test_reset_the_board():
    assert names(pair("Reset the board.").state.board) == "Qs Qh Qd 8s 6s"


def test_nothing_happens():
    game = pair("Nothing happens.")
    assert game.asks == (1, "play") and game.state.hands == (4, 2, 2)


def test_effects_happen_in_the_rules_order_however_they_are_written():
    game = pair(
        "Reset the board. The next player draws 1 card. Give the next player 1. Discard up to 1 card."
    )
    game.do("3c", "5c")
    assert [it.kind for it in game.events] == ["played", "passed", "passed", "drew", "reset", "turn"]
    assert game.hand(1) == cards("3d 5d 5c Qs")


def test_a_hand_that_sheds_the_rest_wins():
    assert pair("Discard up to 3 cards. Give the next player 1 card.").need == Over((0,))


def test_high_card_is_any_play_that_makes_no_hand():
    rules = variant("[high card]\neffect = The next player draws 1 card.")
    assert "Qs" in pokeruno_turn(BOARD, *HANDS, deck=DECK, variant=rules).do("2h@1").hand(1)


def test_a_stacked_full_house_adds_the_variants_own_pair():
    rules = variant("house rules = stacked-full-house\n[pair]\neffect = The next player draws 4 cards.")
    game = pokeruno_turn("2s 2h 5d 5c Th", "5h 9d 9c", "6d", variant=rules).do("5h@5", "9c")
    assert game.state.hands == (1, 6) and game.asks == (0, "play")


def test_from_a_huge_hand_cards_go_one_at_a_time():
    huge = "2h 3c 4c 5c 6c 7c 8c Tc Jc Qc Kc Ac 3s 4s 5s"
    game = pair("Discard up to 5 cards.", hands=(huge, "3d"))
    assert len(game.offered()) == 1 + 14
    assert str(notation.prompt(game.view(0))) == "Discard up to 1 card under the deck, and then up to 4 more."
    assert game.do("3c", "4c").asks == (0, "discard")
    assert game.do("none").asks == (1, "play") and game.state.hands == (12, 1)


def test_starting_hand_and_leave_out():
    rules = variant("starting hand = 3\nleave out = 2, 3, joker, Qh")
    dealer = PlainDealer.start(GAMES["pokeruno"], Setup(3, 1, rules), Random(0))
    assert dealer.state.hands == (3, 4, 3)
    used = {*dealer.deck, *dealer.state.board, *(card for hand in dealer.hands for card in hand)}
    assert used == {card for card in ALL_CARDS[:52] if rank(card) > 1} - set(parse_cards("Qh"))


def test_a_draw_goes_on_from_the_reshuffled_deck():
    game = pair("The next player draws 3 cards.", "reshuffles = 1", deck="Qs", rest=False)
    assert game.state.hands == (4, 5, 2) and game.state.covered == () and game.asks == (1, "play")
    assert game.state.deck == 54 - 5 - 11
    assert "The covered cards are the new deck. It is the last." in game.story()


def test_the_last_deck_ends_the_game():
    game = pair("The next player draws 3 cards.", "reshuffles = 1", deck="Qs", rest=False, reshuffled=1)
    assert game.need == Over((2,))


def test_reshuffles_on_the_curve():
    rules = variant("reshuffles = 2\nstarting hand = 5\nleave out = 2, 3, 4, 5, 6, 7, 8")
    sitting = Sitting("pokeruno", 3, 3, "easy", house_rules=signed_form(rules))
    assert "reshuffled" in [event.kind for event in compare(sitting, leave_after=6)]
    assert verify(sitting.finish().log()).status == "valid"


def test_normal_values_a_hand_by_its_effect_and_not_its_rank():
    rules = variant("[high card]\neffect = Give the next player 2 cards.\n[pair]\neffect = Nothing happens.")
    view = pokeruno_turn(BOARD, *HANDS, variant=rules).view(0)
    assert bots.choose("normal", view, Random(0)).args[-1] == "high-card"
    wins = report(series := Series("pokeruno", ("normal", "easy"), 0, rules), count(series, range(40)))[
        "wins"
    ]
    assert wins[0] > 2 * wins[1]


def test_a_users_bot_is_sent_the_variant_and_what_each_move_does():
    rules = variant("title = Mine\nleave out = red joker\n[pair]\neffect = Each other player draws 2 cards.")
    view = pokeruno_turn(BOARD, *HANDS, variant=rules).view(0)
    sent = json.loads(Conversation().question(view, ["Ann", "Bob", "Cy"]))
    assert sent["table"]["variant"] == {
        "title": "Mine",
        "settings": {"starting hand": 7, "reshuffles": 0},
        "left_out": ["RJ"],
        "sections": {"pair": {"title": "", "sentences": ["Each other player draws 2 cards."]}},
    }
    assert next(it for it in sent["moves"] if it["move"] == "2h@2 pair")["outcome"]["each_other_draws"] == 2
