"""What is certain at the end of a game is computed, and advice says no more than is true."""

from copy import copy
from random import Random

import pytest

from engine import bots
from engine.analyst import Case
from engine.dvorak.reasons import reason
from engine.endgame import Endgame
from engine.evaluation import share
from engine.game import Choose, Move, Setup
from engine.games import GAMES
from engine.lookahead import SharedLuck
from engine.notation import typed
from engine.plain import PlainDealer
from engine.variants.model import Variant
from tests.support.positions import NAMES, dvorak_turn, pokeruno_turn


def hinted(game):
    view = game.view(game.need.seat)
    move, why = bots.hint(view)
    return typed(view, move, NAMES), why.plain(NAMES)


def last_play(hand, bank, leader="Ah Ad As 9c 4d"):
    """Ann has declared and passed, so Bob's play ends the game."""
    return dvorak_turn("2h", hand, banks=(leader, bank), start=True).do("showdown", "pass")


def test_a_player_who_cannot_win_is_told_that_no_move_matters():
    assert hinted(last_play("9s Jc Qs Ac 7d 6h", "8d")) == (
        "pass",
        "No move changes the result. Your chance: 0%.",
    )


def test_a_player_who_has_won_already_is_not_sent_to_play_an_action():
    assert hinted(last_play("3c 8d Qc 10s", "5c 5d 5h 5s 2c")) == (
        "pass",
        "It wins the game. Your chance: 100%.",
    )


def test_a_search_is_certain_only_if_the_cards_cannot_all_be_in_other_hands():
    def prospect(held):
        game = dvorak_turn(held, "4c", banks=("Ah Ad As 9c 4d", "5c 6d 7h 8s"), start=True)
        view = game.do("showdown", "pass").view(1)
        return Endgame(view.analyst().outlook(view), view.state, view.hand).prospect(
            Move("action", view.hand)
        )

    # Two fours, three nines and two jokers would make the straight.
    assert prospect("2c 2d 2h 2s 3c") == (1, 1, 1)
    least, most, mean = prospect("2c 2d 2h 2s 3c 3d 3h")
    assert (least, most) == (0, 1) and 0.999 < mean < 1


def test_the_odds_of_a_last_draw_are_exact():
    """Only the last five beats a full house of aces, and there are 44 cards that Bob has not seen."""
    view = last_play("6c", "5c 5d 5h Kc", leader="Ah Ad As 9c 9d").view(1)
    chances = view.analyst().rate(view)
    assert chances[Move("action", view.hand)] == pytest.approx(1 / 44)


def test_pokeruno_sees_a_win_on_the_count_and_one_after_a_missed_turn():
    game = pokeruno_turn("2h 3c 4d 9s Jh", "9h Ac Kd", "Kc Qd", deck="2s", rest=False)
    assert hinted(game)[1] == "It wins the game. Your chance: 100%."
    game = pokeruno_turn("2h 2c 4d 9s Jh", "2d Jc 5c", "Kc")
    assert hinted(game)[1] == "It wins the game. Your chance: 100%."


def test_a_reset_may_turn_up_the_very_cards_that_were_discarded():
    game = pokeruno_turn("2h 2c 2d 9s Jh", "2s Ac Kd Qd 8c Jc", "Kc Qc 5d", deck="3s", rest=False)
    moves = game.view(0).moves()
    game.play(next(move for move in moves if len(move.cards) == 2 and move.args[-1] == "four-of-a-kind"))
    assert game.state.deck == 0 and game.need.ask == "discard"
    assert hinted(game)[1] == "It wins the game. Your chance: 100%."


def endings(name, players, games):
    """The choices near the end of games between `normal` bots, half of them under every house rule."""
    for seed in range(games):
        game, rng = GAMES[name], Random(seed)
        variant = Variant(name, tuple(sorted(game.house_rules)) * (seed % 2))
        dealer, found = PlainDealer.start(game, Setup(players, 0, variant), rng), []
        while isinstance(dealer.need, Choose):
            found.append(view := dealer.view(dealer.need.seat))
            dealer.play_legal(bots.choose("normal", view, rng))
        yield from (view for view in found[-2:] if view.seat == found[-1].seat)


@pytest.mark.parametrize(
    ("name", "players"), [("pokeruno", 2), ("pokeruno", 4), ("dvorak", 2), ("dvorak", 5)]
)
def test_no_deal_that_fits_the_view_ends_outside_the_bounds(name, players):
    rng, certainties = Random(0), 0
    for view in endings(name, players, 8):
        analyst = view.analyst()
        endgame = Endgame(analyst.outlook(view), view.state, view.hand)
        for move in rng.sample(view.moves(), min(6, len(view.moves()))):
            prospect = endgame.prospect(move)
            if prospect.mean is not None:
                certainties += prospect.certain
                dealer = PlainDealer(view.game, view.state, *analyst.deal(view, rng), SharedLuck(0))
                assert prospect.least <= best_result(dealer, move, view.seat) <= prospect.most
    assert certainties > 10


def best_result(before, move, seat):
    """With every card in sight, and trying each of the seat's further choices. Another's choice loses."""
    dealer = copy(before)
    dealer.deck, dealer.hands, dealer.events = before.deck[:], [*map(list, before.hands)], []
    dealer.play_legal(move)
    if not isinstance(need := dealer.need, Choose):
        return share(need, seat)
    best = 0
    for further in dealer.game.moves(dealer.state, tuple(sorted(dealer.pile(need.source)))):
        if need.seat == seat and best < 1:
            best = max(best, best_result(dealer, further, seat))
    return best


def test_in_a_showdown_no_card_is_fetched_that_could_not_be_played():
    game = dvorak_turn("3c 8d Ac", "Kc Kd", banks=("Ah Ad 9s 9c 4d", "5c 5d 6h 7s"), start=True).do(
        "showdown"
    )
    view = game.view(0)
    chances = {typed(view, move, NAMES): chance for move, chance in view.analyst().rate(view).items()}
    assert chances["action 3c"] == chances["action 8d"] == chances["action Ac"] == chances["pass"]
    assert hinted(game)[0] == "thing Ac"


def test_a_hint_gives_no_figure_where_no_way_to_win_was_found():
    banks = "Ah Ad As Ac 4d", "5c", "Kc Kd Kh Ks 2c"
    game = dvorak_turn("3h", "9d Qd Jd", "3d", banks=banks, start=True).do("showdown", "pass")
    assert hinted(game)[1] == "None of the likeliest moves won in any of 50 deals that were tried."


@pytest.mark.parametrize(("theirs", "result"), [("Kc Kd Kh Ks 2c", 0), ("Kc Kd 8h 6s 2c", 1)])
def test_at_a_big_table_a_showdown_that_no_rival_can_answer_is_rated_near_its_result(theirs, result):
    game = dvorak_turn("3h", "", "", banks=("Ah Ad As 7c 4d", "5c", theirs), start=True)
    view = game.view(0)
    assert view.analyst().rate(view)[Move("showdown")] == pytest.approx(result, abs=0.1)
    assert hinted(game)[0] == ("showdown" if result else "draw")


@pytest.mark.parametrize(("waiting", "why"), [(0.3, "Waiting rates only about 30%."), (0.47, "Neither ")])
def test_waiting_is_said_to_rate_low_only_if_it_rates_below_the_showdown(waiting, why):
    view = dvorak_turn("3h", "9d", banks=("Ah Ad As 7c 4d", "5c"), start=True).view(0)
    showdown = Move("showdown")
    chances = {showdown: 0.45, Move("draw"): waiting}
    assert reason(Case(view, showdown, None, chances, view.analyst().outlook(view))).startswith(why)


@pytest.mark.parametrize(
    ("name", "players", "is_rough"), [("dvorak", 4, False), ("dvorak", 5, True), ("pokeruno", 4, False)]
)
def test_a_chance_is_called_rough_where_it_was_not_found_to_come_true(name, players, is_rough):
    why = hinted(PlainDealer.start(GAMES[name], Setup(players, 0), Random(0)))[1]
    assert "Your chance: " in why and ("Your chance: roughly" in why) == is_rough
