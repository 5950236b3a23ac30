from copy import copy
from dataclasses import replace
from random import Random

import pytest

from engine import bots, simulation
from engine.belief import Belief, Worlds
from engine.cards import ALL_CARDS, parse_cards
from engine.dvorak.tactics import PATIENCE_TURNS
from engine.game import DECK, Choose, Event, Setup
from engine.games import GAMES
from engine.plain import PlainDealer
from engine.pokeruno.board import playable
from tests.support.positions import dvorak_turn, pokeruno_turn


def worlds(view):
    return Worlds(view, view.game.bots().note)


def positions(name, players, seed, level="easy"):
    """The dealer at each choice of a game, which a player or two may leave."""
    rng = Random(seed)
    dealer = PlainDealer.start(GAMES[name], Setup(players), rng)
    while isinstance(dealer.need, Choose):
        yield dealer
        if len(dealer.state.playing) > 2 and rng.random() < 0.05:
            dealer.leave((rng.choice(dealer.state.playing),))
        else:
            dealer.play(bots.choose(level, dealer.view(dealer.need.seat), rng))


def fits(cards, places):
    """Whether each card can have a place of its own."""
    holders = {}

    def seat(card, tried):
        free_first = sorted(range(len(places)), key=holders.__contains__)
        for index in free_first:
            if places[index] >> card & 1 and index not in tried:
                tried.add(index)
                if index not in holders or seat(holders[index], tried):
                    holders[index] = card
                    return True
        return False

    return len(cards) == len(places) and all(seat(card, set()) for card in cards)


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("players", [2, 4])
def test_beliefs_never_rule_out_the_truth_and_samples_are_whole_deals(name, players):
    rng = Random(0)
    for seed in range(6):
        for dealer in positions(name, players, seed):
            view = dealer.view(dealer.need.seat)
            deck, hands = worlds(view).sample(rng)
            assert view.game.sizes(view.state) == (len(deck), tuple(map(len, hands)))
            assert tuple(sorted(sum(hands, [*deck, *view.game.face_up(view.state)]))) == ALL_CARDS
            assert sorted(hands[view.seat]) == sorted(view.hand)
            belief = Belief()
            for event in view.history:
                belief.note(event)
                view.game.bots().note(belief, event)
            for pile in (DECK, *range(players)):
                assert fits(dealer.pile(pile), belief.piles[pile])


def test_samples_remember_gifts_discards_and_who_could_not_play():
    game = pokeruno_turn("2h 3h 4h 5h Jh", "6h Ac Ad As Tc Td", "Kc Kd", deck="2s 3s 4s 5s 7s 9c")
    game.events[:0] = dealt(game)
    game.do("6h@5", "Ac As", "Ad Tc", "draw")
    rng, seen = Random(0), set()
    for _ in range(30):
        deck, hands = worlds(game.view(0)).sample(rng)
        assert tuple(deck[-2:]) == parse_cards("Ac As") and set(parse_cards("Ad Tc")) <= set(hands[1])
        seen.add(len(playable(game.state.board).intersection(hands[1])))
    assert seen == {0, 1}  # Only the card just drawn can be playable.


def test_a_search_tells_the_searcher_the_other_hand():
    game = dvorak_turn("8s 9d", "3h Td Qc")
    game.events[:0] = dealt(game)
    game.do("action 8s", "pass", "pass")
    for seed in range(10):
        assert set(parse_cards("3h Td Qc")) < set(worlds(game.view(0)).sample(Random(seed))[1][1])


def dealt(game):
    """The events that would have led to a position's hands and deck."""
    hidden = tuple(sorted(sum(game.hands, game.deck)))
    draws = [Event("drew", seat, tuple(hand), audience=(seat,)) for seat, hand in enumerate(game.hands)]
    return [Event("shuffled", cards=hidden, number=len(hidden)), *draws]


@pytest.mark.parametrize("name", GAMES)
def test_hidden_cards_and_unknown_events_do_not_change_hards_move(name):
    hard, rng = GAMES[name].bots().hard, Random(0)
    for dealer in positions(name, 2, 1, "normal"):
        view = dealer.view(dealer.need.seat)
        other = copy(dealer)
        other.deck, other.hands = worlds(view).sample(rng)
        assert other.deck != dealer.deck or len(dealer.deck) < 8
        twin = other.view(view.seat)
        twin = replace(twin, history=(Event("mixed", 0, number=54), *twin.history, Event("novel", 1, (3,))))
        assert hard(view, Random(7), 60) == hard(twin, Random(7), 60)


@pytest.mark.parametrize("name", GAMES)
def test_hard_moves_legally_at_a_full_table_that_people_leave(name):
    for number, dealer in enumerate(positions(name, GAMES[name].max_players, 2)):
        view = dealer.view(dealer.need.seat)
        view = replace(view, history=()) if number % 5 == 0 else view
        assert view.refusal(view.game.bots().hard(view, Random(0), 20)) is None
    assert dealer.state.left


@pytest.mark.parametrize("name", GAMES)
def test_normal_beats_easy(name):
    counts = simulation.count(simulation.Series(name, ("normal", "easy"), 1), range(50))
    assert counts["wins", 0] >= 45


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_bots_take_a_win(level):
    game = pokeruno_turn("2s 3s 4d 9c Jh", "5c 6h Ac Jd", "Kc")
    assert bots.choose(level, game.view(0), Random(0)).args == (3, 4, "straight")
    game = dvorak_turn("", "2s Kc 9d", banks=("Ac Ad Ah As RJ", "2h 2d 5c 9h Kh"), start=True).do("showdown")
    while isinstance(game.need, Choose):
        game.play(bots.choose(level, game.view(1), Random(0)))
    assert game.need.winners == (1,)


def test_hard_does_not_declare_into_a_king_that_it_has_seen():
    game = dvorak_turn("Ts", "Kc", banks=("3c 3d 3h 9c Jd", "4c 6d 8h Qc"), deck="2c 2d")
    game.events[:0] = dealt(game)
    game.do("action Ts", "Bob red", "pass")
    assert bots.choose("normal", game.view(0), Random(0)).kind == "showdown"
    assert bots.choose("hard", game.view(0), Random(0)).kind == "draw"


def test_bots_break_out_of_a_round_of_kings():
    dealer = simulation.play(simulation.Series("dvorak", ("normal",) * 8, 2026), 1)
    assert PATIENCE_TURNS < dealer.state.turn < 2 * PATIENCE_TURNS
