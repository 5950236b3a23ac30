"""A variant's cards on the full screen at 80x24, played by keyboard."""

from random import Random

from engine.game import Choose, Event, Setup
from engine.games import GAMES, read_variant
from engine.plain import PlainDealer
from tests.support.every_sentence import EVERY_SENTENCE
from tests.support.positions import dvorak_turn
from tests.support.screens import typed_by_a_person
from tests.support.stage import Practice, random_move

LONG = (
    "Search the deck for a card of this card's rank or suit and put it in target player's Bank. "
    "Name black or red: target player shows their hand and discards that colour. "
    "Each other player swaps one or more cards of their Bank for as many from their hand. "
    "Set this card aside: as a later Action, it replaces any card in a Bank or the River."
)


def holding(action, *hands, **more):
    text = f"[variant]\ngame = dvorak\n[2s]\ntitle = As Good As Gold\naction = {action}"
    game = dvorak_turn(*hands or ("2s 9h Kd", "4d", "6h"), variant=read_variant(text), **more)
    game.events.append(Event("turn", 0, number=1))
    return Practice(game)


def flowing(table):
    return " ".join(table.text.split())


def test_every_choice_can_be_made_with_enter_and_an_arrow():
    made = set()
    for seed in range(12):
        rng = Random(seed)
        dealer = PlainDealer.start(GAMES["dvorak"], Setup(3, 0, EVERY_SENTENCE), rng)
        while isinstance(dealer.need, Choose) and dealer.state.turn < 60:
            choice = dealer.need.ask, dealer.state.steps[0].source.pile
            if dealer.need.seat or choice in made or choice[0] == "play":
                random_move(dealer, rng, avoid="showdown")
                continue
            table = Practice(dealer)
            for _ in range(12):
                if not table.played:
                    table.press("enter")
                if not table.played and not table.screen.picker.staged():
                    table.press("right")
            assert table.played, table.text
            made.add(choice)
    assert {("move", "hand"), ("move", "discards"), ("move", "bank"), ("give", ""), ("river", "")} <= made


def test_a_card_is_previewed_staged_and_told_by_its_own_words():
    table = holding("Target player misses their next turn.")
    assert "Action, As Good As Gold: Target player misses their next turn." in table.text
    table.press("a")
    assert "► Play 2♠: As Good As Gold." in table.text
    table.press("enter")
    table.publish()
    table.press("enter", "enter")
    table.publish()
    assert "Bob will miss a turn." in table.text and "misses 1 turn" in table.text


def test_a_long_card_is_whole_when_it_is_staged():
    table = holding(LONG)
    assert "… (? shows all)" in table.text
    table.press("a")
    assert LONG in flowing(table)


def test_a_card_that_can_do_nothing_says_so():
    table = holding("Move 1 King from the River to your Bank.", river="Qc")
    table.press("a")
    assert "can do nothing for you: there is no card to move." in table.text


def test_a_cards_text_shows_while_choosing_what_to_give():
    table = holding("Give target player 1 card.", "2s Kd", "4d")
    table.press("a", "enter")
    table.publish()
    assert "Give K♦ to Bob." in table.text and "King Player: Move 1 card, or 2 Queens" in table.text


def test_the_plain_mode_gives_a_new_cards_text_once(monkeypatch, capsys):
    table = holding("Draw 1 card.")
    held = table.router.visit.snapshot
    table.press("a", "enter")
    table.publish()
    typed_by_a_person(monkeypatch, held, table.router.visit.snapshot)
    out = capsys.readouterr().out
    assert "Ann plays 2s: As Good As Gold." in out
    assert out.count("(As Good As Gold: Draw 1 card.)") == 1 and "King Player: Move" not in out


def test_a_card_that_is_demanded_in_anothers_turn_is_given_by_keyboard():
    rules = read_variant("[variant]\ngame = dvorak\n[2s]\naction = The next player gives you 1 card.")
    game = dvorak_turn("9h Kd", "2s 4d", variant=rules, deck="5c").do("pass", "action 2s")
    table = Practice(game)
    table.press("enter")
    assert "Give 9h to Bob" in flowing(table).replace("♥", "h")
    table.press("enter")
    assert [move.kind for move in table.played] == ["give"]
