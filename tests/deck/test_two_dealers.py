"""The cryptographic dealer and the plain one tell the same story."""

import pytest

from engine.cards import rank
from tests.support.sitting import Sitting
from tests.support.toy import toy_group
from tests.support.two_dealers import compare


@pytest.mark.parametrize(
    ("game", "players", "leave_after"), [("pokeruno", 2, None), ("pokeruno", 3, 3), ("dvorak", 3, 9)]
)
def test_on_the_curve(game, players, leave_after):
    assert compare(Sitting(game, players, seed=1), leave_after)[-1].kind == "over"


@pytest.mark.parametrize(
    ("game", "players"), [("pokeruno", 2), ("pokeruno", 4), ("dvorak", 2), ("dvorak", 5)]
)
def test_random_games_with_a_leaver(game, players):
    with toy_group():
        for seed in range(6):
            sitting = Sitting(game, players, seed, level="easy")
            assert compare(sitting, 2 * seed if players > 2 else None)[-1].kind == "over"


def test_every_action_goes_through_the_secret_deck():
    """On the curve. Each player prefers an Action that has not been seen, and the Showdown when all have."""
    unseen = {*map(rank, range(52)), 52, 53}

    def kind(card):
        return card if card >= 52 else rank(card)

    for seed in range(10):
        sitting = Sitting("dvorak", 2, seed)
        fallback = sitting.pick

        def pick(view, fallback=fallback):
            fresh = [move for move in view.moves() if move.kind == "action" and kind(move.cards[0]) in unseen]
            move = fresh[0] if fresh else fallback(view)
            unseen.difference_update(map(kind, move.cards) if fresh else ())
            return move

        sitting.pick = pick
        compare(sitting)
        if not unseen:
            return
    pytest.fail(f"never played: {unseen}")
