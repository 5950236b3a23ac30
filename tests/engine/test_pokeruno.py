from itertools import combinations
from random import Random

import pytest

from engine import notation
from engine.cards import ALL_CARDS, BLACK_JOKER, RED_JOKER, is_joker, names, parse_cards
from engine.game import Deal, Flip, Move, Over, Setup, Shuffle
from engine.games import GAMES
from engine.hands import HANDS, is_part, kind, strength
from engine.pokeruno.board import plays
from engine.pokeruno.judge import judge
from engine.pokeruno.notation import preview
from engine.variants.model import Variant
from engine.view import IllegalMove
from tests.support.positions import NAMES, cards
from tests.support.positions import pokeruno_turn as turn
from tests.support.referee import Referee

SPARE = "Kc Kd Kh Qc Qd"


@pytest.mark.parametrize(
    ("board", "play", "claims"),
    [
        # The designers' examples.
        ("2s 2h 5d 5c Th", "Qh@5", "high-card"),
        ("2s 2h 5d 5c Th", "Td@3", "two-pair"),
        ("2s 2h 5d 5c Th", "5h@5", "full-house"),
        ("2s 2h 6d 8c Th", "2d@1", "pair"),
        # Kickers, and cards covered again, count for nothing.
        ("2s 2h 2d 2c Th", "Qh@5", "high-card"),
        ("2s 2h 2d 8c Th", "Qh@5", "high-card"),
        ("2s 3h 6d 8c Th", "2h@5 Qh@5", "high-card"),
        ("2s 2h 6d 8c Th", "Qh@5 Qc@4", "two-pair"),
        ("As 2h 3d 4c Th", "5h@5", "straight"),
        ("Ks Ah 2d 3c Th", "4h@5", "high-card"),
        ("2h 3h 4h 5h 6d", "6h@5", "straight-flush flush straight"),
        # A joker is any card not showing, for one turn.
        ("2s 2h 5d 5c Th", "BJ@5", "full-house high-card"),
        ("2s 2h 2d 2c Th", "BJ@5", "high-card"),
        ("2s 2h 2d 8c Th", "BJ@4 RJ@5", "four-of-a-kind full-house high-card"),
        ("2h 3h 4h 5h Ks", "RJ@5", "straight-flush flush straight pair high-card"),
        ("2h 3h 4h 9s Ks", "RJ@5 2d@5", "pair"),
        ("2h 3h 4h BJ 9h", "5h@5", "high-card"),
        ("2h 3h RJ BJ 9h", "3c@4", "pair"),
        ("2h 3h 4h 5h BJ", "RJ@5", "straight-flush flush straight pair high-card"),
    ],
)
def test_claims(board, play, claims):
    assert judge(board, play, (), Variant("pokeruno")) == {"legal": True, "claims": claims.split()}


def test_claims_agree_with_trying_every_card_for_each_joker():
    rng = Random(0)
    for _ in range(25):
        pool = rng.choice([range(0, 52, 4), range(16), [*range(12), *range(44, 52)], range(52)])
        shuffled = [*rng.sample(pool, 8), BLACK_JOKER, RED_JOKER]
        rng.shuffle(shuffled)
        for played, piles, claims in plays(tuple(shuffled[:5]), shuffled[5:], False):
            new = dict(zip(piles, played, strict=True))
            old = [card for pile, card in enumerate(shuffled[:5]) if pile not in new and not is_joker(card)]
            real = [card for card in new.values() if not is_joker(card)]
            expected = set()
            for wild in combinations(set(range(52)) - {*old, *real}, len(new) - len(real)):
                value = strength([*old, *real, *wild], 5 - len(old) - len(new))
                expected.add(HANDS[kind(value) * any(is_part(card, value) for card in (*real, *wild))])
            if "straight-flush" in expected:
                expected |= {"straight", "flush"}
            assert list(claims) == sorted(expected, key=HANDS.index, reverse=True)


@pytest.mark.parametrize(
    ("board", "play", "reason"),
    [
        ("2s 2h 5d 5c Td", "5h@5", "5h cannot go on Td"),
        ("2s 2h 5d 5c Td", "Ts@5 9d@5", "9d cannot go on Ts"),
        ("2s 2h 5d 5c BJ", "9h@5", "a black card or a joker"),
        ("2s 2h 5d 5c Td", "RJ@1 9s@1", "a red card or a joker"),
        ("2s 2h 5d 5c Td", "2s@2", "only one 2s"),
        ("2s 2h 5d 5c Td", "2d@1 2d@2", "only one 2d"),
        ("2s 2h 5d 5c Td", "2d@6", "piles 1 to 5"),
        ("2s 2h 5d 5c Td", "2d@0", "piles 1 to 5"),
        ("2s 2h 5d 5c Td", "2d@1 3d@1 4d@1", "one card or two"),
    ],
)
def test_misfits(board, play, reason):
    assert reason in judge(board, play, (), Variant("pokeruno"))["reason"]


def test_separate_piles():
    assert "3d@1 4d@1" in turn("2d 5h 7c 9c Jh", "3d 4d", SPARE).offered()
    game = turn("2d 5h 7c 9c Jh", "3d 4d", SPARE, rules=["separate-piles"])
    assert game.offered() == {"3d@1", "4d@1"}
    with pytest.raises(IllegalMove, match="different piles"):
        game.do("3d@1 4d@1")


@pytest.mark.parametrize("first", [None, 1])
def test_set_up(first):
    for seed in range(30):
        game = Referee.start(GAMES["pokeruno"], Setup(3, first), Random(seed))
        *flips, shuffle, deal, _ = game.needs
        assert (flips[0] == Flip(3)) == (first is None) and set(flips[first is None :]) == {Flip(54)}
        assert shuffle == Shuffle(tuple(card for card in ALL_CARDS if card not in game.state.board))
        assert isinstance(deal, Deal) and [len(game.hands[seat]) for seat in game.state.order] == [8, 7, 7]
        assert kind(strength(game.state.board)) == 0 and not any(map(is_joker, game.state.board))
        assert first is None or game.state.order == (1, 2, 0)


@pytest.mark.parametrize(
    ("board", "moves", "sizes", "next_up", "reset"),
    [
        ("2s 3s 7d 9c Jh", ["6h@5"], (5, 5, 1), 1, False),
        ("6s 3s 7d 9c Jh", ["6h@5"], (5, 6, 1), 1, False),
        ("6s 3s 3d 9c Jh", ["6h@5"], (5, 7, 1), 1, False),
        ("6s 6d 3d 9c Jh", ["6h@5"], (5, 5, 1), 2, False),
        ("2s 3s 4d 5c Jh", ["6h@5", "Ac Ad"], (3, 5, 1), 1, False),
        ("2s 3s 4d 5c Jh", ["6h@5", "none"], (5, 5, 1), 1, False),
        ("2h 3h 4h 9h Jh", ["6h@5", "Ac Ad"], (3, 7, 1), 1, True),
        ("6s 6d 3d 3c Jh", ["6h@5", "Ac"], (4, 6, 1), 1, True),
        ("6s 6d 6c 3c Jh", ["6h@5", "Ac Ad As"], (2, 5, 1), 1, True),
        ("2h 3h 4h 5h Jh", ["6h@5", "Ac Ad", "As Tc"], (1, 7, 1), 1, True),
        ("2h 3h 4h 5h Jh", ["6h@5 flush", "Ac Ad"], (3, 7, 1), 1, True),
        ("2h 3h 4h 5h Jh", ["6h@5 straight", "Ac"], (4, 5, 1), 1, False),
        ("6s 3s 7d 9c Jh", ["6h@5 Ad@3"], (5, 6, 1), 1, False),
    ],
)
def test_effects(board, moves, sizes, next_up, reset):
    game = turn(board, "6h Ac Ad As Tc Td", SPARE, "Ks", deck="8c 8d 8h 8s RJ").do(*moves)
    assert (game.state.hands, game.asks) == (sizes, (next_up, "play"))
    assert (names(game.state.board) == "8c 8d 8h 8s RJ") == reset


def test_with_two_players_a_missed_turn_is_another_go():
    game = turn("6s 6d 3d 9c Jh", "6h Ac", SPARE).do("6h@5")
    assert (game.asks, game.state.turn) == ((0, "play"), 2)


def test_a_full_house_is_not_also_a_pair():
    with pytest.raises(IllegalMove, match="makes a full house"):
        turn("6s 6d 3d 3c Jh", "6h Ac Ad", SPARE).do("6h@5 pair")


def test_the_card_drawn_after_two_may_be_discarded_and_discards_keep_their_order():
    game = turn("2s 3s 4d 9c Jh", "5c 6h Ac Ad As", SPARE, deck="Ts").do("5c@4 6h@5", "Ts Ac")
    assert game.hand(0) == cards("Ad As") and names(game.deck[-2:]) == "Ts Ac"
    assert "Ann discards 2 cards under the deck." in game.story(1)


def test_only_giver_and_receiver_see_a_gift():
    game = turn("6s 6d 3d 3c Jh", "6h Ac Ad", SPARE, "Ks").do("6h@5")
    with pytest.raises(IllegalMove, match="exactly 1 card"):
        game.do("none")
    game.do("Ac")
    assert ["Ann gives Bob Ac." in game.story(seat) for seat in (0, 1, 2, None)] == [True, True, False, False]


@pytest.mark.parametrize(
    ("board", "hand", "play", "how"),
    [
        ("2s 3s 7d 9c Jh", "6h", "6h@5", "out"),
        ("2s 3s 7d 9c Jh", "6h 8c", "6h@5 8c@4", "out"),
        ("2s 3s 4d 9c Jh", "5c 6h Ac Ad", "5c@4 6h@5", "shed"),
        ("6s 6d 3d 3c Jh", "6h Ac", "6h@5", "shed"),
        ("2h 3h 4h 5h Jh", "6h Ac Ad As Tc", "6h@5", "shed"),
    ],
)
def test_winning_plays_draw_nothing(board, hand, play, how):
    game = turn(board, hand, SPARE).do(play)
    assert game.need == Over((0,))
    assert [(event.kind, event.word) for event in game.events[1:]] == [("over", how)]


def test_a_stuck_player_draws_one_at_a_time_and_then_plays_as_usual():
    game = turn("2s 3s 7s 9s Js", "4h 5h", SPARE, deck="6h 4s")
    assert game.offered() == {"draw"}
    assert game.game.denies(game.state, Move("draw")) >= set(parse_cards("2h As BJ RJ"))
    with pytest.raises(IllegalMove, match="may not pass"):
        game.do("pass")
    game.do("draw", "draw")
    with pytest.raises(IllegalMove, match="Not while you hold 4s"):
        game.do("draw")
    assert game.do("4s@1 4h@1").asks == (1, "play")


def test_emptying_the_deck_and_still_stuck_ends_the_game():
    game = turn("2s 3s 7s 9s Js", "4h 5h", "Kc Kd Kh", deck="6h", rest=False).do("draw")
    assert game.offered() == {"pass"}
    assert game.do("pass").need == Over((0, 1))


def test_the_last_card_of_the_deck_may_be_played():
    assert turn("2s 3s 7s 9s Js", "4h", "Kc Kd", deck="6s", rest=False).do("draw", "6s@1").need == Over((0,))


def test_the_game_ends_though_discards_refill_the_deck():
    game = turn("2s 3s 4d 9c Jh", "5c 6h Ac Ad As", "Kc", deck="Ts", rest=False).do("5c@4 6h@5", "Ts Ac")
    assert (len(game.deck), game.need) == (2, Over((1,)))


def test_draws_and_resets_take_what_the_deck_has():
    game = turn("6s 3s 3d 9c Jh", "6h Ac Ad", "Kc", deck="Ts", rest=False).do("6h@5")
    assert (game.state.hands, game.need) == ((2, 2), Over((0, 1)))
    game = turn("6s 6d 3d 3c Jh", "6h Ac Ad", "Kc", deck="Ts 9s", rest=False).do("6h@5", "Ac")
    assert (names(game.state.board), game.need) == ("Ts 9s 3d 3c 6h", Over((0,)))


def test_a_leavers_turn_ends_and_their_hand_joins_the_deck():
    game = turn("2h 3h 4h 9h Jh", "6h Ac Ad As", SPARE, "Ks").do("6h@5")
    game.leave((0,))
    assert game.asks == (1, "play") and set(parse_cards("Ac Ad As")) <= set(game.deck)
    assert names(game.state.board) == "2h 3h 4h 9h 6h"
    game.leave((1,))
    assert game.need == Over((2,))


def test_an_effect_goes_on_less_the_part_that_needed_the_leaver():
    game = turn("2h 3h 4h 5h Jh", "6h Ac Ad As Tc Td", SPARE, "Ks").do("6h@5")
    game.leave((1,))
    game.do("Ac")
    assert (game.state.hands, game.asks) == ((4, 0, 1), (2, "play"))
    assert "reset" in [event.kind for event in game.events]


def test_previews():
    state = turn("2s 2h 5d 5c Th", "5h BJ Ac Ad As", SPARE).state
    seen = preview(state, parse_cards("BJ"), (4,))
    assert names(seen.board) == "2s 2h 5d 5c BJ"
    assert [it.plain(NAMES) for it in seen.effects] == ["you give Bob 1, the board is reset", "no effect"]


@pytest.mark.parametrize(
    "text", ["10h@5 5h@2", "play TH 5, 5♥ 2", "th on Jh and 5h on 2h", "Th @ 5  5h@2 two pair"]
)
def test_typed_plays(text):
    view = turn("Ts 2h 5d 7c Jh", "5h Th Ac", SPARE).view(0)
    assert notation.parse_move(view, text, NAMES) == Move("play", parse_cards("Th 5h"), (4, 1, "two-pair"))


@pytest.mark.parametrize(
    ("text", "reason"), [("5h", "Say which pile"), ("9c@4", "not in your hand"), ("", "Type")]
)
def test_mistyped_plays(text, reason):
    with pytest.raises(IllegalMove, match=reason):
        turn("Ts 2h 5d 7c Jh", "5h Th Ac", SPARE).do(text)
