"""A quick run of the properties, and proof that they can fail."""

from random import Random

import pytest

from engine import bots, dealing
from engine.game import Event, Setup
from engine.games import read_variant
from engine.plain import PlainDealer
from engine.pokeruno import state as pokeruno
from engine.pokeruno.spec import Pokeruno
from tests.variants import properties


@pytest.mark.parametrize("seed", range(12))
def test_a_random_variant(seed):
    assert properties.check(seed)


@pytest.mark.parametrize("seed", range(2))
def test_expert_and_hints_fall_back_on_hard(seed):
    game, _, variant = properties.accepted(seed)
    dealer = PlainDealer.start(game, Setup(2, 0, variant), Random(seed))
    view = dealer.view(dealer.need.seat)
    assert variant.changes_play and bots.hint(view).move in view.moves()
    assert bots.choose("expert", view, Random(1)) == bots.choose("hard", view, Random(1)) in view.moves()


def _play(text):
    variant = read_variant(f"[variant]\ngame = pokeruno\n{text}")
    properties.plays_to_the_end(Pokeruno(3), Setup(2, 0, variant), Random(0), leave_rate=0)


def test_a_leak_is_caught(monkeypatch):
    monkeypatch.setattr(dealing, "drew", lambda seat, cards: Event("drew", seat, cards))
    with pytest.raises(AssertionError, match="is shown"):
        _play("")


def test_a_choice_among_all_subsets_is_caught(monkeypatch):
    text = "starting hand = 20\n" + "".join(
        f"[{hand}]\neffect = Discard up to 5 cards.\n" for hand in ("high card", "pair", "two pair")
    )
    _play(text)
    monkeypatch.setattr(pokeruno, "MAX_WAYS", 10**9)
    with pytest.raises(AssertionError, match="moves for"):
        _play(text)
