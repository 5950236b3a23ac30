"""The chart of hands, the guided games, the practice table, and the words on the screens."""

import random
import re

import pytest

from cli.present.games import GAME_TEXTS
from cli.present.guide import GuidedGame
from cli.present.hands import EXAMPLES
from cli.present.lessons import LESSONS
from cli.present.practice import PracticeGame
from cli.present.preferences import Preferences
from cli.present.text import unstyled
from cli.tui.practice import PracticePage
from cli.tui.router import Router
from engine import notation
from engine.cards import parse_cards
from engine.game import Choose, Move
from engine.games import GAMES
from engine.hands import HANDS, hand_name, is_part, strength
from p2p.client.plans import Join
from tests.support.screens import QUICK, at_home, dvorak, piped, pokeruno
from tests.support.stage import NAMES, Practice, Stage, asking, deal, random_move

KEYS = {
    "pokeruno": "Ks enter|9h 5|Qs 1 Qc 4|tab|enter right enter right enter||2c 4",
    "dvorak": "9s b|6d a|Kd a|9s enter|9h b|7c a|e|s|e",
}
"""What each step's line of keys says to do, before the Enter that confirms."""
SHOWN = {"pokeruno": "Fewest cards when the deck ran out.", "dvorak": "Coach took 9♠ from your Bank."}


def settle(stage):
    while stage.timers:
        stage.timers.pop(0)()
        stage.work()


def follow(stage, keys):
    for key in keys.split():
        if len(key) == 2:
            for _ in range(12):
                if stage.screen.picker.cursor != parse_cards(key)[0]:
                    stage.press("right")
        else:
            stage.press(key)


def test_each_example_is_the_hand_that_it_stands_for_and_its_kickers_are_kickers():
    assert set(EXAMPLES) == set(HANDS)
    for hand, (makers, kickers, _) in EXAMPLES.items():
        value = strength(parse_cards(f"{makers} {kickers}"))
        assert hand_name(value) == hand
        assert not any(is_part(card, value) for card in parse_cards(kickers))


def test_one_key_shows_pokerunos_hands_with_effects_and_marks_those_on_the_table():
    table = pokeruno("2s 2h 5d 5c Th", "5h 9s Kc Qd", rules=["stacked-full-house"])
    table.press("p")
    assert re.search(r"► two pair .*\n.*on the board +next player draws 2", table.text)
    assert re.search(r"► full house .*\n.*you can make +give away 1, next player draws 1", table.text)
    assert table.text.index("straight flush") < table.text.index("high card") < table.text.index("Ranks rise")


def test_dvoraks_chart_says_who_has_which_hand_and_what_a_kicker_is():
    table = dvorak("3c", "3h 3d Ks Kd", "2h 5h 9h Jh", river="Kh")
    table.press("p")
    assert re.search(r"► full house .*\n.*now: Ann \(you\)", table.text)
    assert re.search(r"► flush .*\n.*now: Bob", table.text)
    assert "called kickers" in table.text


@pytest.mark.parametrize(("number", "game"), list(enumerate(GAMES, 1)))
def test_a_guided_game_is_won_by_doing_what_the_screen_says(number, game):
    stage, seen = at_home(), ""
    stage.press("t", str(number))
    for done, (keys, step) in enumerate(zip(KEYS[game].split("|"), LESSONS[game].steps, strict=True), 1):
        assert f"Step {done} of" in stage.text
        assert step.idea.split()[-1].strip(".") in stage.text
        follow(stage, keys)
        assert "That is it." in stage.text or "Confirm" in stage.text or not keys
        stage.press("enter")
        settle(stage)
        seen += stage.text
    assert "You win!" in stage.text and SHOWN[game] in seen
    assert "proof" not in stage.text
    stage.press("enter")
    assert stage.screen is stage.home


def test_a_guided_game_turns_down_another_move_and_its_hint_is_the_step():
    stage = at_home()
    stage.press("t", "2", "b")
    assert "Press Esc to take it back" in stage.text
    stage.press("enter")
    assert "Step 1 of" in stage.text
    assert "Not in this lesson. Bank 9♠." in stage.text
    stage.press("h")
    stage.work()
    stage.press("enter")
    assert "Step 2 of" in stage.text


def test_the_pokeruno_lesson_ends_well_whichever_cards_are_discarded():
    for kept in range(4):
        guide = GuidedGame("pokeruno", "Ann")
        while isinstance(guide.dealer.need, Choose):
            view = guide.bot_view()
            move = guide.bot(view) if view else guide.wanted()
            if move.kind == "discard":
                hand = guide.dealer.hands[0]
                move = Move("discard", tuple(hand[:kept] + hand[kept + 1 :]))
                assert guide.objection(move) is None
            guide.play(move)
        assert guide.dealer.need.winners == (0,)


def test_a_guided_game_is_offered_once_and_the_real_game_waits():
    def against_a_bot():
        table = Practice(deal("pokeruno"))
        table.lobby = table.lobby._replace(offline=True)
        table.router = Router(table, Preferences(), Join(), table.send, print)
        table.publish()
        return table

    table = against_a_bot()
    assert "New to this game?" in table.text
    table.press("g")
    table.publish()
    assert "Step 1 of" in table.text
    table.press("q")
    assert "proofs checked" in table.text
    assert not table.sent
    assert "New to this game?" not in table.text + against_a_bot().text


def test_both_guided_games_line_by_line():
    steps = {game: "".join(f"{step.move}\n" for step in lesson.steps) for game, lesson in LESSONS.items()}
    out, _ = piped(f"learn\npokeruno\n3d@3\nhands\n{steps['pokeruno']}learn\ndvorak\n{steps['dvorak']}")
    assert out.count("Game over: You win!") == 2
    assert "Not in this lesson. Play Ks on pile 1." in out
    assert "five of one suit" in out
    assert "To do that, type `bank 9s`." in out


def test_the_plain_mode_offers_the_guide_and_returns_from_it():
    out, _ = piped("guide\nbank 9s\nquit\nhands\n", "play", "dvorak", "--first", "Ann", *QUICK)
    places = [
        out.index(text) for text in ("type `guide`", "Step 2 of", "Back at your", "kickers", "is saved")
    ]
    assert places == sorted(places)


def test_the_practice_table_takes_any_position_seat_and_bot():
    dealer, stage, asked = asking("pokeruno", "play", 3), Stage(), []

    def bot(view):
        asked.append(view.seat)
        return view.moves()[0]

    stage.show(PracticePage(stage, Preferences(), PracticeGame(dealer, NAMES[:3], bot, seat=2), stage.exit))
    assert "Waiting for Ann" in stage.text
    settle(stage)
    assert set(asked) == {0, 1}
    assert "Cy (you)" in stage.text
    assert "Your move" in stage.text
    stage.press("q")
    assert stage.exited


@pytest.mark.parametrize(
    ("hand", "banks", "key", "warning"),
    [
        ("4c", ("", ""), "a", "no one card completes"),
        ("4c", ("2h 5h 9h Jh", ""), "a", None),
        ("Kc", ("5d", ""), "a", "there is no card to take"),
        ("Kc", ("", "5d"), "a", None),
        ("9c", ("5d", ""), "a", "nobody has cards to swap"),
        ("9c", ("", "5d"), "a", None),
        ("5c", ("", ""), "a", None),
        ("5c", ("", ""), "e", "You have played nothing"),
    ],
)
def test_a_move_that_can_do_nothing_is_warned_of_and_esc_takes_it_back(hand, banks, key, warning):
    table = dvorak(hand, *banks)
    table.press(key)
    assert "Enter confirm" in table.text
    assert warning in table.text if warning else "nothing" not in table.text
    table.press("escape")
    assert "Enter confirm" not in table.text
    assert not table.played


def test_a_low_deck_is_explained():
    assert "the fewest cards win" in pokeruno("2s 2h 5d 5c Th", "5h 9s", deck=3).text


def test_a_king_starts_on_a_rivals_card_and_warns_of_ones_own():
    table = dvorak("Kc", "5d 5h", "9s")
    table.press("a", "enter")
    table.publish()
    assert "Take 9♠ from Bob's Bank." in table.text
    assert "3 of a poker hand's 5 cards, and a pair so far." in table.text
    table.press("left")
    assert "in your Bank already" in table.text


def test_a_card_that_is_only_for_later_is_warned_of_in_a_showdown():
    table = dvorak("3c", "", "")
    table.dealer.state = table.dealer.state._replace(declarer=0, to_play=(0, 1))
    view = table.dealer.view(0)
    assert "no later play" in GAME_TEXTS["dvorak"].caution(view, Move("action", view.hand))
    assert GAME_TEXTS["dvorak"].caution(view, Move("pass")) is None


@pytest.mark.parametrize("game", GAMES)
def test_no_sentence_says_thing_or_spells_a_joker(game):
    rng, dealer, said = random.Random(1), deal(game, 2, seed=3), []
    while isinstance(dealer.need, Choose) and len(dealer.events) < 250:
        if dealer.need.seat == 0:
            page = Practice(dealer).screen
            scene, moves = page.scene, page.scene.view.moves()[:20]
            said += [*page.message(), scene.prompt(), *scene.rules_now(), *map(scene.in_words, moves)]
            said += GAME_TEXTS[game].in_lines(scene)
            assert "thing " not in " ".join([*scene.completions(""), notation.examples(scene.view)]).replace(
                "nothing", ""
            )
        random_move(dealer, rng, avoid="showdown")
    said += [item.text for item in page.history.newest_first(scene)]
    text = " ".join(map(unstyled, said))
    assert "red joker" in text or "black joker" in text
    assert not re.search(r"\b(BJ|RJ|Thing)\b", text)
    assert "Thing" not in notation.rules_text(GAMES[game])


def test_bank_is_completed_as_the_screen_calls_it():
    table = dvorak("3c 7d", "", "")
    table.press(*"/ba", "tab", "enter")
    assert table.played == [Move("thing", parse_cards("3c"))]
