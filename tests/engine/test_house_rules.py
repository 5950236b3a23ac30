"""The house rules of rules version 2, and that games without them are as they were."""

import json
from itertools import combinations
from random import Random

import pytest

from cli.main import main
from engine import bots, notation
from engine.dvorak.risks import showdown_risks
from engine.game import Deal, Setup, TurnUp
from engine.games import GAMES, rules_version_for
from engine.variants.model import Variant
from engine.view import IllegalMove
from p2p.api import verify_log
from tests.support.positions import NAMES, cards, dvorak_turn, pokeruno_turn
from tests.support.random_games import views
from tests.support.referee import Referee
from tests.support.sitting import Sitting

NEW = {"score-skips-draw", "stacked-full-house", "locked-banks"}
COMBINATIONS = [
    (name, rules)
    for name, game in GAMES.items()
    for count in range(len(game.house_rules) + 1)
    for rules in combinations(sorted(game.house_rules), count)
]


def offer(game, line):
    view = game.view(game.need.seat)
    return notation.move_words(view, notation.parse_move(view, line, NAMES)).detail.plain(NAMES)


@pytest.mark.parametrize(
    ("rule", "play", "sizes", "preview"),
    [
        (False, "3d@3 9h@5", (3, 2), "you draw 1, Bob draws 1"),
        (True, "3d@3 9h@5", (2, 2), "Bob draws 1"),
        (True, "9h@5 Kc@4", (3, 1), "you draw 1"),
        (True, "3d@3", (3, 2), "Bob draws 1"),
    ],
)
def test_score_skips_draw(rule, play, sizes, preview):
    game = pokeruno_turn("2s 3h 7d 8c Jh", "3d 9h Kc Ad", "6d", rules=["score-skips-draw"] * rule)
    assert offer(game, play) == preview
    assert ("unless they make a hand" in " ".join(map(str, notation.rules_now(game.view(0))))) == rule
    assert game.do(play).state.hands == sizes


def stacked(*others, rules=(), **options):
    return pokeruno_turn(
        "2s 2h 5d 8c Th", "5c 5h 9d 9c", *others, rules=["stacked-full-house", *rules], **options
    )


@pytest.mark.parametrize("others", [["6d"], ["6d", "7d"]])
def test_a_stacked_full_house_gives_draws_resets_and_skips(others):
    game = stacked(*others, deck="Ac Ad")
    effects = "you draw 1, you give Bob 1, Bob draws 1, Bob misses a turn, the board is reset"
    assert offer(game, "5c@4 5h@5") == effects
    game.do("5c@4 5h@5", "9c")
    assert (game.hand(0), game.hand(1)) == (cards("9d Ac"), cards("6d 9c Ad"))
    assert [event.kind for event in game.events] == "played drew passed drew reset skipped turn".split()  # noqa: SIM905
    assert game.asks == (2 % (1 + len(others)), "play")


def test_a_stacked_full_house_with_no_draw_no_deck_or_no_victim():
    assert stacked("6d", rules=["score-skips-draw"]).do("5c@4 5h@5", "9c").state.hands == (1, 3)
    short = stacked("6d", deck="Ac", rest=False).do("5c@4 5h@5", "9c")
    assert short.need.winners == (0, 1)
    deserted = stacked("6d", "7d").do("5c@4 5h@5")
    deserted.leave((1,))
    assert [need for need in deserted.needs if isinstance(need, Deal | TurnUp)] == [Deal((0,)), TurnUp(5)]
    assert deserted.asks == (2, "play")


def showdown(locked, *hands, banks=("2c 3c 4c 5c 7d", "9s", "Td"), **options):
    return dvorak_turn(*hands, banks=banks, start=True, rules=["locked-banks"] * locked, **options)


@pytest.mark.parametrize("locked", [False, True])
def test_a_king_reaches_only_open_banks(locked):
    game = showdown(locked, "8d", "Ks", "8h")
    assert any("King" in str(risk) for risk in showdown_risks(game.view(0))) != locked
    game.do("showdown", "pass", "action Ks")
    assert ("move 2c" in game.offered()) != locked and {"move 9s", "move Td"} <= game.offered()
    if locked:
        with pytest.raises(IllegalMove, match="That Bank is locked"):
            game.do("2c")


def test_an_ace_reaches_open_banks_and_the_river():
    game = showdown(True, "", "8d", banks=["9s", "2c 3c 4c 5c"], river="7d", aces="As", seat=0)
    game.do("pass", "showdown", "pass")
    assert game.offered() == {"ace As 9s", "ace As 7d", "pass"} | {
        m for m in game.offered() if "ace" not in m
    }
    with pytest.raises(IllegalMove, match="That Bank is locked"):
        game.do("ace As 2c")


def test_a_king_with_nothing_in_reach_is_not_asked():
    game = showdown(True, "", "Ks", banks=["2c 3c 4c 5c 7d"]).do("showdown", "action Ks")
    assert game.need.winners == (0,)


def test_banks_are_open_outside_a_showdown():
    assert dvorak_turn("Ks", "", banks=["", "2c"], rules=["locked-banks"]).do("action Ks", "2c").bank(0) == {
        "2c"
    }


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_the_bots_follow_the_rules(level):
    def choice(game):
        return bots.choose(level, game.view(game.need.seat), Random(0))

    for locked in False, True:
        banks = "Ac Ad 4c 5c 7d", "9s 9h 3d Jd"
        game = showdown(locked, "", "Ks 9d" if locked else "Ks 6h", banks=banks).do("showdown")
        assert choice(game).kind == ("thing" if locked else "action")


def test_normal_counts_the_card_that_it_does_not_draw():
    game = pokeruno_turn("2s 3h 7d 8c Jh", "3d 9h Kd Ad", "6d", rules=["score-skips-draw"])
    assert {len(bots.choose("normal", game.view(0), Random(seed)).cards) for seed in range(20)} == {2}


def test_judge_shows_what_a_rule_changes(capsys):
    main(["judge", "pokeruno", "2s 2h 5d 8c Th", "5c@4 5h@5", "--effects"])
    main(["judge", "pokeruno", "2s 2h 5d 8c Th", "5c@4 5h@5", "--rule", "score-skips-draw"])
    usual, ruled = (json.loads(line)["effects"] for line in capsys.readouterr().out.splitlines())
    assert ruled == ["you give the next player 1, the board is reset"] and usual == [
        f"you draw 1, {ruled[0]}"
    ]


@pytest.mark.parametrize(("name", "rules"), COMBINATIONS)
def test_every_combination_plays_to_the_end(name, rules):
    assert rules_version_for(name, rules) == (2 if NEW.intersection(rules) else 1)
    for seed in range(6):
        rng = Random(seed)
        dealer = Referee.start(GAMES[name], Setup(2 + seed % 3, None, Variant(name, rules)), rng)
        for view in views(dealer):
            dealer.play(bots.choose("normal", view, rng))
        assert dealer.need.winners


@pytest.mark.parametrize("name", GAMES)
def test_the_new_rules_on_the_secret_deck(name, toy):
    sitting = Sitting(name, house_rules=tuple(sorted(GAMES[name].house_rules))).finish()
    assert sitting.terms.rules_version == 2 and verify_log(sitting.log()).status == "valid"


def test_no_house_rule_claims_how_often_games_end_some_way():
    """That depends on the number of players, which the text does not know."""
    texts = [text for game in GAMES.values() for text in game.house_rules.values()]
    assert texts and not [text for text in texts if "most games" in text or "more games" in text]
