"""At a big table in a small window: what was done to the user, and what must stay in sight."""

import random
from dataclasses import replace

import pytest

from cli.present import meanwhile
from cli.present.scene import Scene, since_last_turn
from cli.present.text import unstyled
from engine import notation
from engine.cards import ALL_CARDS, parse_cards
from engine.game import Choose, Event, Setup
from engine.games import GAMES, too_small
from engine.plain import PlainDealer
from engine.variants.model import Variant
from engine.words import CardsPiece, Words
from p2p.client.model import Facts, TableSettings
from tests.support.random_variants import accepted
from tests.support.screens import dvorak, pokeruno, prose, typed_by_a_person
from tests.support.stage import NAMES, Practice, deal, finished, random_move


def play(table, *lines):
    """Each line is typed by whoever must choose."""
    for line in lines:
        view = table.dealer.view(table.dealer.need.seat)
        table.dealer.play(notation.parse_move(view, line, table.names))
        table.steps += 1
    table.publish()


def holding(table, *hands):
    """Deal the other seats these hands, from a deck that has none of the cards in play."""
    dealer = table.dealer
    dealer.hands[1:] = [list(parse_cards(hand)) for hand in hands]
    used = {*sum(dealer.state.banks, dealer.state.river), *(card for hand in dealer.hands for card in hand)}
    dealer.deck[:] = [card for card in ALL_CARDS if card not in used]
    dealer.state = dealer.state._replace(hands=tuple(map(len, dealer.hands)), deck=len(dealer.deck))
    return table


def robbed(players):
    """Bob takes Ann's joker, and each player after him has a turn that ends in a shuffle."""
    table = holding(dvorak("3c 7d", "RJ", *[""] * (players - 1)), "Kc", *[""] * (players - 2))
    play(table, "pass", "action Kc", "move RJ", "pass")
    for _ in range(players - 2):
        table.dealer.events += [Event("mixed", seat) for seat in range(players)]
        play(table, "pass")
    return table


def side(table):
    return " ".join(" ".join(row[56:] for row in table.text.split("\n")).split())


@pytest.mark.parametrize("players", [2, 3, 6, 8])
def test_a_stolen_joker_is_told_at_my_turn_and_stays_in_the_history(players):
    table = robbed(players)
    assert "Meanwhile  Bob took the red joker from your Bank." in table.text and "Your move" in table.text
    table.press("right")
    assert "Bob takes the red joker from Ann." in side(table) and "! Bob takes" in table.text
    assert "Action, " in table.text and "shuffled" not in table.text
    table.press("l")
    assert ("proofs checked." in table.text) == (players > 2)


def test_a_black_card_stays_black_in_a_red_line():
    table = holding(dvorak("3c", "9s", ""), "Kc")
    play(table, "pass", "action Kc", "move 9s", "pass")
    x, y = table.find("Bob takes 9♠")
    assert (table.canvas.styles[y][x], table.canvas.styles[y][x + len("Bob takes ")]) == ("bad", "spades")


def test_it_is_told_no_more_after_my_turn():
    table = robbed(3)
    play(table, "pass", "pass", "pass")
    assert "Your move" in table.text and "Meanwhile" not in table.text


def test_the_plain_mode_tells_it_once_just_before_my_move(monkeypatch, capsys):
    table = robbed(6)
    first = table.router.visit.snapshot
    play(table, "bank 3c")
    typed_by_a_person(monkeypatch, first, table.router.visit.snapshot)
    out = capsys.readouterr().out
    assert "Meanwhile: Bob took the red joker from your Bank.\nYour move." in out
    assert (out.count("Meanwhile"), out.count("Your move.")) == (1, 2)


def test_of_too_many_blows_the_worst_are_told_and_the_rest_counted():
    table = dvorak("3c", *[""] * 8)
    for seat in range(1, 8):
        blow = (
            Event("moved", seat, (53,), seats=(0,))
            if seat == 1
            else Event("discarded", 0, (seat,), word="bank")
        )
        table.dealer.events += [Event("turn", seat, number=seat + 1), blow]
    table.dealer.events.append(Event("turn", 0, number=9))
    table.publish()
    assert "Bob took the red joker from your Bank. Gus knocked 3♥ out of your Bank. Hal" in prose(table)
    assert "And 4 more" in prose(table)


@pytest.mark.parametrize("standard", [True, False])
def test_every_card_that_a_player_loses_or_gets_out_of_turn_is_told_to_them(standard):
    def owned(dealer, seat):
        bank = dealer.state.banks[seat] if dealer.game.name == "dvorak" else ()
        return {("hand", card) for card in dealer.hands[seat]} | {("bank", card) for card in bank}

    told = 0
    for seed in range(14):
        game, _, variant = accepted(seed)
        rng, variant = random.Random(seed), Variant(game.name) if standard else variant
        players = rng.choice([n for n in range(2, game.max_players + 1) if not too_small(variant, n)])
        dealer = PlainDealer.start(game, Setup(players, 0, variant), rng)
        while isinstance(dealer.need, Choose) and dealer.state.turn < 40:
            before, actor = [owned(dealer, seat) for seat in range(players)], dealer.state.seat
            start = len(dealer.events)
            random_move(dealer, rng)
            # A turn of Dvorak Poker begins with the player's own draw.
            begun = {it.seat for it in dealer.events[start:] if it.kind == "turn" and game.name == "dvorak"}
            for seat in {*range(players)} - {actor, *begun}:
                reports = meanwhile.reports(Scene(dealer.view(seat), NAMES, since=start))
                pieces = (piece for it in reports for piece in it.words if isinstance(piece, CardsPiece))
                changed = {card for _, card in before[seat] ^ owned(dealer, seat)}
                assert changed == changed & {card for piece in pieces for card in piece.cards}
                told += len(changed)
    assert told > 50


def test_an_event_of_an_unknown_kind_is_quoted_to_whom_it_names(monkeypatch):
    view = deal("dvorak", 3).view(0)
    sentence = Words("{} hexes {}.", Words.seat(1), Words.seat(0))
    monkeypatch.setattr(type(view.game), "describe", lambda *_: sentence)
    history = (Event("turn", 0), Event("turn", 1), Event("hexed", 1, other=0))
    for seat, lines in ((0, [" Meanwhile  Bob hexes Ann."]), (2, [])):
        scene = Scene(replace(view, seat=seat, history=history), NAMES, since=since_last_turn(history, seat))
        assert list(map(unstyled, meanwhile.in_rows(scene, 78, 2))) == lines


def test_a_showdowns_replies_are_marked_and_the_ending_says_who_robbed_me():
    table = dvorak("3c 7d", "9c 9d 9h 2d 5c", "", "", "", "", "2h 5h 7h Jh Qh")
    play(
        holding(table, "Kc", "", "", "", ""),
        *["pass"] * 5,
        "draw",
        "pass",
        "showdown",
        "pass",
        "action Kc",
        "move 9c",
    )
    assert "► Bob plays K♣" in table.text and "► Ann declares" in table.text
    play(table, *["pass"] * 4)
    assert "Finn wins" in table.text and "Meanwhile  Bob took 9♣ from your Bank." in table.text
    assert "! Bob takes 9♣" in table.text and "► Finn passes." in table.text


def test_what_came_before_my_reply_is_not_told_again_at_the_end():
    table = dvorak("3c", "", "9c 9d 9h 2d 5c")
    play(holding(table, "7d"), "pass", "showdown", "pass")
    assert "Meanwhile  Bob declared a Showdown." in table.text
    play(table, "pass")
    assert "Bob wins" in table.text and "Meanwhile" not in table.text


def test_one_who_has_stepped_away_or_gone_silent_still_has_their_hand_named():
    table = dvorak("3c", "", "2h 5h 9h Jh Kh", "4c 4d 4h 6s 6c", "", "", "")
    ann, bob, *others = table.lobby.members
    table.lobby = table.lobby._replace(members=(ann, bob._replace(facts=Facts(stand_in=True)), *others))
    table.publish(seats={2: {"silent_s": 12}})
    rows = table.text.split("\n")
    assert any("Bob away" in row and "flush" in row for row in rows)
    assert any("Cy (!)" in row and "full house" in row for row in rows)


@pytest.mark.parametrize(("game", "players"), [("dvorak", 8), ("dvorak", 6), ("pokeruno", 4)])
def test_the_score_and_the_rules_stay_in_sight(game, players):
    rule = next(iter(GAMES[game].house_rules))
    setup = Setup(players, first=0, variant=Variant(game, (rule,)))
    table = Practice(PlainDealer.start(GAMES[game], setup, random.Random(0)))
    score = tuple(zip(NAMES[:players], (1, 2, 1, 1, 1, 1, 1, 1), strict=False))
    settings = TableSettings(game, (rule,), first_to=3, clock_s=30)
    table.lobby = table.lobby._replace(match_games=players, score=score, settings=settings, provisional=1)
    table.publish()
    text = side(table).replace("- ", "-")
    assert all(f"{name} ({wins})" in text for name, wins in score)
    assert all(words in text for words in ("First to 3", "1 provisional", "Match point: Bob", f"rule {rule}"))


@pytest.mark.parametrize(
    ("champion", "provisional", "banner"),
    [("Ann", 0, "★  You win the match!  ★"), ("Bob", 1, "★  Bob wins the match, provisionally  ★")],
)
def test_the_game_that_wins_a_match_has_a_banner(champion, provisional, banner):
    table = Practice(finished("dvorak", 6))
    assert "the match" not in table.text
    table.lobby = table.lobby._replace(games_played=3, champions=(champion,), provisional=provisional)
    table.publish()
    assert banner in table.text.split("\n")[0]


def test_a_new_ten_does_not_touch_its_neighbours():
    table = dvorak("3c", "", "6s Tc Td Jh", "", "", "", "")
    table.dealer.events += [Event("turn", 1), Event("banked", 1, parse_cards("Tc Td")), Event("turn", 0)]
    table.publish()
    assert " 6♠ +10♣ +10♦ J♥ " in prose(table)


def test_one_who_wins_by_shedding_holds_no_cards():
    table = pokeruno("Ks Kh Kd 5c Th", "Kc 7s 8s 9s")
    play(table, "Kc@4")
    assert "You win!" in table.text and "Ann (you) 0 cards" in prose(table) and "Ann shed" in table.text
