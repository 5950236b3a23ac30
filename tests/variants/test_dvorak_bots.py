"""Bots judge cards that they have never seen, and users' bots are told what those cards add."""

import json
from random import Random

import pytest

from engine import bots, notation
from p2p.client.bot_protocol import Conversation
from tests.support.own_cards import BANKS, holding, played
from tests.support.positions import NAMES


@pytest.mark.parametrize("level", ["normal", "hard"])
@pytest.mark.parametrize(
    ("action", "plays"),
    [
        ("Move all cards from the next player's Bank to your Bank.", True),
        (
            "Turn up a card: if it is a joker, draw 1 card. Otherwise, discard all cards from your Bank.",
            False,
        ),
        ("Turn up 2 cards into your Bank.", True),
        ("Each other player discards 2 cards from their Bank.", True),
        ("Move 2 cards from target player's Bank to your Bank.", True),
        ("Discard 2 cards from your Bank.", False),
        ("Turn up 2 cards into the discards. You miss your next turn.", False),
    ],
)
def test_bots_play_good_cards_and_not_bad_ones(level, action, plays):
    view = holding(action, "7s", "4d 5s Jh", may_bank=0).view(0)
    assert (bots.choose(level, view, Random(0)).kind == "action") == plays


def test_normal_aims_well_and_plays_an_extra_action_first():
    def choice(game):
        view = game.view(0)
        return notation.typed(view, bots.choose("normal", view, Random(0)), NAMES)

    assert choice(played("Turn up 2 cards into target player's Bank.")) == "target Ann"
    assert choice(played("Target player discards 2 cards from their Bank.")) == "target Bob"
    assert choice(played("Move 1 card from any Bank to your Bank.", banks=("Qc", *BANKS[1:]))) == "move Qs"
    assert choice(holding("You may play another Action.", "7s Kd", "", may_bank=0)) == "action 7s"


def test_a_users_bot_is_told_the_new_parts_of_the_table():
    game = played("Target player misses their next turn. Give target player 1 card.").do("Cy")
    asked = json.loads(Conversation().question(game.view(0), NAMES))
    assert {key: asked["table"][key] for key in ("target", "misses", "may_bank", "may_act")} == {
        "target": "Cy",
        "misses": ["Cy"],
        "may_bank": 1,
        "may_act": 0,
    }
    assert (asked["ask"], asked["moves"][0]["effect"]) == ("give", "Give 2h to Cy")
