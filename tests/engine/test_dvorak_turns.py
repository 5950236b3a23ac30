from random import Random

import pytest

from engine.cards import names, parse_cards
from engine.dvorak.risks import showdown_risks
from engine.dvorak.scoring import standings
from engine.game import Over, Setup, Shed, Show, Shuffle, Take, TurnUp
from engine.games import GAMES
from engine.view import IllegalMove
from tests.support.positions import NAMES, cards
from tests.support.positions import dvorak_turn as turn
from tests.support.referee import Referee

FIVE = "2h 4h 6h 8h Jc"


def test_set_up():
    game = Referee.start(GAMES["dvorak"], Setup(8, 6), Random(0))
    assert game.state.order == (6, 7, 0, 1, 2, 3, 4, 5)
    assert (game.state.hands, game.state.river) == ((5, 5, 5, 5, 5, 5, 6, 5), ())


@pytest.mark.parametrize("moves", [("thing 9d", "action 3s"), ("action 3s", "thing 9d")])
def test_one_thing_and_one_action_in_either_order_then_down_to_five(moves):
    game = turn("3s 9d Kc Kd Kh Ks", "").do(moves[0])
    with pytest.raises(IllegalMove, match=r"already banked a card|played your Action"):
        game.do(moves[0].split()[0] + " Kc")
    assert game.do(moves[1]).asks == (0, "discard")
    with pytest.raises(IllegalMove, match="Discard 2 cards"):
        game.do("Kc")
    assert (game.do("Kc Kd").asks, game.state.hands, game.bank(0)) == ((1, "play"), (5, 1), {"9d"})


def test_a_showdown_takes_five_cards_and_comes_before_the_draw():
    assert turn("9d", "", banks=["2h 4h"], river="6h 8h", start=True).asks == (0, "play")
    game = turn("9d", "", banks=["2h 4h"], river="6h 8h BJ", start=True)
    assert (game.asks, game.state.hands) == ((0, "declare"), (1, 0))
    with pytest.raises(IllegalMove, match="before drawing"):
        game.do("draw", "showdown")


def test_in_a_showdown_each_plays_once_and_nobody_draws():
    game = turn("9h 3c", "Ac Ad", "Kc", banks=(FIVE, "As 3d 5d 7d"), start=True).do(
        "showdown", "thing 9h", "Jc"
    )
    assert game.asks == (1, "play")
    assert game.do("thing Ac", "pass").need == Over((0,))
    assert (game.state.hands, game.state.turn) == ((1, 1, 1), 1)
    assert [(seat, hand and hand.name) for seat, hand in standings(game.state)] == [
        (0, "flush"),
        (1, "pair"),
        (2, None),
    ]


@pytest.mark.parametrize(("card", "colour"), [("9s", ""), ("Ts", "red"), ("Qs", "")])
def test_only_those_still_to_play_can_be_targeted(card, colour):
    game = turn("9d", card, "Kc", banks=[FIVE], start=True).do("showdown", "pass", f"action {card}")
    assert {line.split()[1] for line in game.offered()} == {"Bob", "Cy"}
    with pytest.raises(IllegalMove, match="still to play"):
        game.do(f"Ann {colour}")


def test_the_last_to_play_has_nobody_for_a_jack():
    with pytest.raises(IllegalMove, match="Jack needs another player"):
        turn("9d", "Js", banks=[FIVE], start=True).do("showdown", "pass", "action Js")


def test_a_set_aside_ace_reaches_a_bank_that_has_played():
    game = turn("", "9d", banks=("3c 3d 9c Tc Kd", "2h 4h 6h 8h Th"), aces="As").do(
        "pass", "showdown", "pass"
    )
    assert game.do("ace As Th").need == Over((0,))


def test_equal_hands_share_the_win():
    assert turn("", "", "", river=FIVE, start=True).do("showdown").need == Over((0, 1, 2))


def test_when_a_king_leaves_nobody_a_hand_play_goes_on():
    game = turn("3s 9c 9d 9h Tc", "2c", "Ks", banks=[FIVE], start=True, deck="Ac Ad Ah")
    game.do("showdown", "action 3s", "action 2c", "action Ks", "Jc")
    assert game.asks == (0, "discard")
    game.do("Ac Ad")
    assert (game.asks, game.state.turn, game.state.twos, game.state.declarer) == ((1, "play"), 2, False, None)


def test_the_thousandth_turn_is_the_last():
    game = turn("9d", "9c", turn=999).do("pass")
    assert game.state.turn == 1000
    assert (
        game.do("pass").need == Over(()) and game.story()[-1] == "Nobody wins: the game reached 1,000 turns."
    )


def leaves_before(game, kind, seat):
    game.leaving = lambda need: (seat,) if isinstance(need, kind) and seat not in game.state.left else ()
    return game


def test_a_leavers_face_up_cards_are_discarded_and_the_river_loses_its_sixth():
    game = turn("BJ 9d", "9c", "", banks=["Kc"], aces="As", river=FIVE, deck="6s").do("action BJ", "6s")
    sixth = game.state.river[-1]
    game.leave((0,))
    assert set(game.state.discards) == {*parse_cards("Kc As BJ 6s"), sixth}
    assert (names(game.state.river), game.asks) == (FIVE, (1, "declare"))
    assert parse_cards("9d")[0] in game.deck


def test_cards_that_a_leaver_had_turned_up_are_discarded():
    game = leaves_before(turn("7s", "", "", deck="3c", rest=False), Shuffle, 0).do("action 7s")
    assert [names(event.cards) for event in game.events if event.kind == "left"] == ["7s 3c"]


def test_anothers_action_goes_on_without_the_leaver():
    game = leaves_before(turn("6s 9d", "", "", river=FIVE), TurnUp, 1).do("action 6s")
    assert game.asks == (0, "river")
    game = turn("Qs 9d", "Kc Kd", "", banks=("", "3c")).do("action Qs", "Bob")
    game.leave((1,))
    assert game.asks == (0, "play") and set(game.state.discards) == set(parse_cards("3c Qs"))


@pytest.mark.parametrize("leaver", [0, 1])
def test_a_leave_in_mid_search_is_followed_by_a_shuffle(leaver):
    game = turn("8s 9d", "", "").do("action 8s")
    game.leave((leaver,))
    assert game.needs[2] == Shuffle()
    assert game.asks == ((0, "search") if leaver else (1, "play"))


def test_a_hand_is_shown_again_if_a_leave_comes_before_it_is_shed():
    game = leaves_before(turn("Ts 9d", "3h 3c", ""), Shed, 2).do("action Ts", "Bob red")
    assert game.needs.count(Show(1)) == 2 and game.hand(1) == {"3c"}


def test_a_swap_is_finished_though_the_nines_player_leaves():
    game = leaves_before(turn("9s", "3h", "", banks=("", "Kc"), deck="2c"), Take, 0)
    game.do("action 9s", "Bob", "3h Kc")
    assert game.bank(1) == {"3h"} and game.hand(1) >= cards("Kc")


def test_a_showdown_goes_on_without_its_declarer():
    game = turn("9d", "9c", "9h", banks=(FIVE, "", "3c 3d 5c 7d"), start=True).do("showdown", "pass")
    game.leave((0,))
    assert game.do("pass", "thing 9h").need == Over((2,))


def test_risks_are_named_before_declaring():
    game = turn("Kc", "9c", banks=(FIVE, "3c 3d 5c 7d Td"), start=True)
    assert [risk.plain(NAMES) for risk in showdown_risks(game.view(0))] == [
        "Bob already has a pair, which beats you.",
        "King Player takes a card from your Bank, which may leave you with no hand. "
        "You have not seen 3 of them.",
    ]
