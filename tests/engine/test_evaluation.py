from dataclasses import replace
from importlib.resources import files
from itertools import islice
from random import Random

import numpy as np
import pytest

from engine import bots
from engine.belief import Belief
from engine.cards import parse_cards
from engine.evaluation import ODDS_STEPS, Odds, weights_file
from engine.game import DECK, Choose, Event, Move, Setup
from engine.games import GAMES
from engine.masks import mask
from engine.network import MAX_VALUE, Network, read_weights
from engine.notation import typed
from engine.plain import PlainDealer
from engine.variants.model import Variant
from scripts import train
from tests.support.positions import dvorak_turn, pokeruno_turn

NAMES = [f"Player {seat}" for seat in range(8)]
TABLES = [("pokeruno", 2), ("pokeruno", 4), ("dvorak", 2), ("dvorak", 3), ("dvorak", 8)]


def positions(name, players, seed, most=60):
    """Random play under every house rule, which someone may leave."""
    rng, game = Random(seed), GAMES[name]
    dealer = PlainDealer.start(
        game, Setup(players, None, Variant(game.name, tuple(game.house_rules) * (seed % 2))), rng
    )
    for _ in range(most):
        if not isinstance(dealer.need, Choose):
            return
        yield dealer
        if len(dealer.state.playing) > 2 and rng.random() < 0.03:
            dealer.leave((rng.choice(dealer.state.playing),))
        else:
            dealer.play(bots.choose("easy", dealer.view(dealer.need.seat), rng))


@pytest.mark.parametrize(("name", "players"), TABLES)
def test_every_seat_has_a_chance_and_every_choice_a_legal_hint_with_a_reason(name, players):
    for seed in range(2):
        analysts = [GAMES[name].analyst(Variant(name)) for _ in range(players)]
        evaluator = analysts[0].evaluator
        for dealer in islice(positions(name, players, seed, 40), seed, None, 3):
            for seat, analyst in enumerate(analysts):
                if seat != dealer.need.seat:
                    assert 0 <= analyst.chance(dealer.view(seat)) <= 1
            view = dealer.view(dealer.need.seat)
            values = evaluator.features(view.state, view.seat, view.hand, Odds({}))
            assert len(values) == len(evaluator.inputs)
            assert all(0 <= value <= MAX_VALUE for value in values)
            move, why = bots.hint(view)
            assert view.refusal(move) is None
            assert why.plain(NAMES).endswith(("%.", "tried.")) and len(why.plain(NAMES)) < 140


@pytest.mark.parametrize(("name", "players"), TABLES)
def test_an_input_has_weights_unless_it_is_always_zero_at_that_table(name, players):
    evaluator = GAMES[name].analyst(Variant(name)).evaluator
    weights = read_weights((files(evaluator.package) / weights_file(players)).read_text())
    assert weights.keys() <= {each.name for each in evaluator.inputs} | {"bias", "middle", "output"}
    for dealer in positions(name, players, 0):
        view = dealer.view(dealer.need.seat)
        values = evaluator.features(view.state, view.seat, view.hand, Odds({}))
        assert all(it.name in weights for it, value in zip(evaluator.inputs, values, strict=True) if value)


@pytest.mark.parametrize("name", GAMES)
def test_an_analyst_that_follows_a_game_agrees_with_one_that_comes_to_it_fresh(name):
    following = GAMES[name].analyst(Variant(name))
    views = [replace(dealer.view(0), choice=None) for dealer in positions(name, 2, 0, 25)]
    for view in [*views, *views[::-5]]:
        assert following.chance(view) == GAMES[name].analyst(Variant(name)).chance(view)


def test_odds_follow_what_was_seen():
    kings, belief = mask(parse_cards("Kc Kd")), Belief()
    belief.note(Event("shuffled", cards=parse_cards("Kc Kd 2c 3c 4c")))
    belief.note(Event("drew", 1, (-1, -1)))
    assert Odds(belief.piles).holds(1, kings) == round(0.7 * ODDS_STEPS)
    belief.see(DECK, parse_cards("Kc 2c 3c"))
    assert Odds(belief.piles).holds(1, kings) == ODDS_STEPS
    belief.see(1, parse_cards("2c 3c"))
    assert Odds(belief.piles).holds(1, kings) == 0


def test_the_hint_takes_a_win_and_says_so():
    game = pokeruno_turn("2h 3h 4h 5h Jh", "6h Ac Ah", "Kc Kd", deck="2s 3s 4s 5s 7s 9c")
    assert bots.hint(game.view(0)).why.plain() == "It wins the game. Your chance: 100%."


def test_the_hint_names_what_a_king_gains_and_breaks():
    game = dvorak_turn("Kc 2d", "3c 3d", banks=("9c 9d 4h", "9h 9s 7d 5c"), deck="6c 6d 6h 8s")
    view = game.view(0)
    analyst = view.analyst()
    reason = analyst.reason(view, Move("action", parse_cards("Kc"))).plain(NAMES)
    assert reason == "It makes you three of a kind and breaks Player 1's pair."
    chances = {typed(view, move, NAMES): chance for move, chance in analyst.rate(view).items()}
    assert chances["action Kc"] > chances["thing Kc"] + 0.1


@pytest.mark.parametrize("name", GAMES)
def test_training_lowers_the_error_and_its_weights_give_the_same_chances_in_whole_numbers(name):
    game, rng = GAMES[name], Random(0)
    evaluator = game.analyst(Variant(game.name)).evaluator
    episodes = [
        it for _ in range(4) for it in train.self_play(game, evaluator, evaluator.network(2), rng, True)
    ]
    learner = train.Learner(evaluator.inputs, {}, np.random.default_rng(0))
    errors = [learner.fit(episodes, 0.003, 0) for _ in range(30)]
    assert errors[-1] < 0.8 * errors[0]

    weights = read_weights(train.as_text(learner.weights()))
    rows = np.concatenate([episode.rows for episode in episodes])
    network, resumed = Network(evaluator.inputs, weights), train.Learner(evaluator.inputs, weights, None)
    whole = [network(row) for row in rows.tolist()]
    assert whole == pytest.approx(learner.forward(learner.average, learner.columns(rows))[2], abs=0.02)
    assert whole == pytest.approx(resumed.forward(resumed.average, resumed.columns(rows))[2], abs=1e-4)
