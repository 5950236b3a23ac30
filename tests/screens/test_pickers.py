"""Each choice, made at a prepared position with no terminal."""

import random

import pytest

from cli.present.cards import label
from cli.present.text import wrap_all
from engine import notation
from engine.cards import parse_cards
from engine.dvorak.risks import showdown_risks
from engine.game import Choose, Move
from engine.pokeruno.rules import Rules
from engine.variants.model import Variant
from p2p.lockstep.status import DropStatus
from tests.support.screens import dvorak, pokeruno
from tests.support.stage import Practice, asking, deal, random_move


def cards(text):
    return parse_cards(text)


def act(table, card):
    table.screen.picker.cursor = cards(card)[0]
    table.press("a", "enter")
    table.publish()


def test_legal_piles_light_up_and_the_play_is_previewed_before_it_is_made():
    table = pokeruno("2s 2h 5d 5c Th", "5h 9s Kc Qd")
    assert "[2]     [3]     [4]     [5]" in table.text
    assert "[1]" not in table.text
    assert "Play 5♥ on pile 5 for a full house: you give Bob 1, the board is reset." in table.text
    table.press("enter")
    assert "yours" in table.text
    assert not table.played
    table.press("enter")
    assert table.played == [Move("play", cards("5h"), (4, "full-house"))]


def test_two_cards_are_laid_in_order_and_taken_back_one_at_a_time():
    table = pokeruno("2s 3h 7d 8c Jh", "5h 5s 9s Kc Qd")
    table.press("2", "right", "2")
    assert "Play 5♥ on pile 2 and 5♠ on pile 2: you draw 1." in table.text
    table.press("escape", "1", "enter")
    assert table.played == [Move("play", cards("5h 5s"), (1, 0, "pair"))]


def test_a_wrong_pile_gets_the_engines_reason():
    table = pokeruno("2s 3h 7d 8c Jh", "5h 5s Kc")
    table.press("1")
    assert "5♥ cannot go on 2♠" in table.text
    table = pokeruno("2s 3h 7d 8c Jh", "5h 5s Kc", rules=["separate-piles"])
    table.press("2", "right", "2")
    assert "two different piles" in table.text


def test_tab_goes_through_the_scoring_plays_best_first():
    table = pokeruno("2s 2h 5d 5c Th", "5h 9s Kc Qd Td 3c")
    table.press("tab")
    assert "Scoring play 1 of" in table.text
    assert "a full house" in table.text
    table.press("s-tab")
    assert "a full house" not in table.text


def test_a_joker_offers_its_claims():
    table = pokeruno("3h 4h 5h 6h Ks", "RJ 9c Jc Qd Td 9d 8d")
    table.press("5")
    assert "Claim: [straight flush]  flush   straight" in table.text
    table.press("down", "down", "enter")
    assert table.played == [Move("play", cards("RJ"), (4, "straight"))]


def test_someone_who_cannot_play_draws():
    table = pokeruno("2s 3s 7s 8s Js", "5h Kd")
    assert "None of your cards matches" in table.text
    table.press("enter")
    assert table.played == [Move("draw")]


def test_discards_keep_the_order_chosen_and_may_be_none():
    table = Practice(asking("pokeruno", "discard"))
    hand = table.status.view.hand
    table.press("right", "enter", "left", "enter", "d", "enter")
    assert table.played == [Move("discard", (hand[1], hand[0]))]
    table = Practice(asking("pokeruno", "discard"))
    table.press("d", "enter")
    assert table.played == [Move("discard")]


def test_three_cards_are_picked_with_enter_and_right():
    table = pokeruno("Ks Kh Kd 5c Th", "Kc 7s 8s 9s Js")
    table.dealer.play(notation.parse_move(table.status.view, "Kc@4", table.names))
    table.steps += 1
    table.publish()
    hand = table.status.view.hand
    table.press("enter", "right", "enter", "right", "enter", "enter")
    assert table.played == [Move("discard", hand[:3])]


def test_the_selected_cards_action_and_each_best_hand_are_in_words():
    table = dvorak("3c 7d", "3h 3d Ks", "2h 5h 9h Jh", river="Kh")
    assert "Action, Draw 3 Again: Draw 3 cards." in table.text
    assert "Bank: You would have a full house." in table.text
    assert "needs 1 more" in table.text
    assert "flush" in table.text


def test_a_two_outside_a_showdown_is_refused_with_the_reason():
    table = dvorak("2c 7d", "", "")
    table.press("a")
    assert "Two-Eared Rabbit Poker is an Action only in a Showdown." in table.text
    assert not table.played


def test_a_ten_names_a_player_and_a_colour():
    table = dvorak("Tc", "", "", "")
    act(table, "Tc")
    table.press("down", "right")
    assert "Target: [Cy]   black   [red]" in table.text
    table.press("enter", "enter")
    assert table.played[-1] == Move("target", (), (2, "red"))


def test_a_king_takes_two_queens_from_two_banks():
    table = dvorak("Kc", "", "Qh 4d", "Qs")
    act(table, "Kc")
    table.click("Q♥")
    table.click("Q♠")
    table.press("enter")
    assert table.played[-1] == Move("move", (), cards("Qh Qs"))


def test_a_set_aside_ace_replaces_a_card_or_is_put_back():
    table = dvorak("3c", "", "9h 4d", river="7s", aces="As")
    table.press("right", "a")
    assert "Choose the card that A♠ replaces" in table.text
    table.press("escape", "right", "a", "left", "enter", "enter")
    assert table.played == [Move("ace", (), cards("As 9h"))]


def test_a_hint_may_come_while_an_ace_is_being_aimed():
    table = dvorak("3c", "", "9h 4d", aces="As")
    table.press("right", "a")
    table.screen.picker.suggest(Move("pass"))
    table.press("enter")
    assert table.played == [Move("pass")]


def test_a_nine_swaps_as_many_as_it_takes():
    table = dvorak("9c 3c 4c", "Kh Kd", "")
    act(table, "9c")
    table.press("up", "enter", "enter")
    table.publish()
    table.press("enter", "right", "right")
    assert "and take back K♦" in table.text
    assert "confirm" not in table.text
    table.press("enter", "d", "enter")
    assert table.played[-1] == Move("swap", cards("3c"), cards("Kd"))


def test_a_search_shows_the_whole_deck_and_offers_only_what_may_be_taken():
    table = Practice(asking("dvorak", "search", choices=6))
    view = table.status.view
    grid = table.text.split("The deck, which only you see")[1].split("Your move")[0]
    assert all(label(card).text in grid for card in view.source)
    seen = set()
    for _ in view.source:
        seen.add(table.screen.picker.cursor)
        table.press("right")
    assert seen == {move.cards[0] for move in view.moves() if move.cards}


def test_declaring_warns_of_what_can_go_wrong():
    table = Practice(asking("dvorak", "declare", 3))
    table.press("s")
    assert "Declare a Showdown with" in table.text
    risks = [risk.plain(table.names) for risk in showdown_risks(table.status.view)]
    assert risks
    assert all(risk[:40] in table.text for risk in risks)
    table.press("n")
    assert not table.played
    table.press("s", "y")
    assert table.played == [Move("showdown")]


def test_a_typed_move_is_completed_previewed_and_refused_with_its_reason():
    table = pokeruno("2s 2h 5d 5c Th", "5h 9s Kc Qd")
    table.type("/5h@1")
    table.press("enter")
    assert "cannot go on" in table.text
    table.press("backspace", "s-tab", "c-u")
    table.type("9")
    table.press("tab")
    assert "Move ► 9s@1" in table.text
    assert "Play 9♠ on pile 1" in table.text
    table.press("enter")
    assert table.played == [Move("play", cards("9s"), (0, "high-card"))]


TABLES = [("pokeruno", 2), ("pokeruno", 4), ("dvorak", 2), ("dvorak", 3), ("dvorak", 8)]


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_at_80x24_every_key_card_and_prompt_shows_whole(game, players):
    names = ["Bartholomew Featherstone", "山田太郎山田太郎山田太郎", *"CDEFGH"]
    rng = random.Random(players)
    dealer = deal(game, players, seed=2)
    for _ in range(150):
        if not isinstance(dealer.need, Choose):
            break
        if dealer.need.seat == 0:
            table = Practice(dealer, names, ascii=rng.random() < 0.5)
            table.publish(seats={1: {"silent_s": 9}})
            table.press(rng.choice(["right", "tab", " "]) if game == "pokeruno" else "right")
            check_whole(table)
        random_move(dealer, rng)


def test_the_longest_row_of_keys_fits():
    table = pokeruno("3h 4h 5h 6h Ks", "RJ 9c Jc Qd Td 9d 8h")
    table.ascii = True
    table.publish(drops=(DropStatus((1,), (0,), ()),))
    table.press("left", "5")
    assert all(label in table.text for label in ("claim", "add", "x wait"))
    check_whole(table)


def check_whole(table):
    page, rows = table.screen, table.text.split("\n")
    for row, keys in zip(rows[-2:], (page.keys(), page.more_keys()), strict=True):
        assert all(key.label in row for key in keys if not key.optional), table.text
    assert len(wrap_all(page.message(), table.size[0] - 2)) <= 4, table.text
    if not table.ascii:
        felt = "\n".join(row[:55] for row in rows[:-6])
        for card in sum(getattr(page.scene.view.state, "banks", ()), ()):
            assert label(card).text in felt, table.text


def test_the_crib_follows_the_house_rules():
    dealer = deal("pokeruno")
    dealer.state = dealer.state._replace(rules=Rules.of(Variant("pokeruno", ("stacked-full-house",))))
    text = Practice(dealer, size=(140, 44)).text
    assert "give 1, next player draws 1," in text and "misses a turn, board reset" in text
    assert "straight flush  discard 2, give 2, board reset" in text
