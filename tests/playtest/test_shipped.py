"""The shipped variants keep their character. measurements.md has their figures, which need far more games."""

import pytest

from cli.present.playtesting import compare
from engine.playtest.comparison import Plan
from p2p.store.variants import find


def figures(name, players, games):
    rows = compare(Plan(find(name), find(name), players), games, None).rows()
    return {(row.figure.name, row.figure.card): row.new.value for row in rows if row.new}


def fewest_plays(seen):
    return min(value for (name, _), value in seen.items() if name == "played")


@pytest.mark.parametrize("players", [3, 4])
def test_long_pokeruno_is_long_and_won_by_going_out(players):
    seen = figures("long-pokeruno", players, 25)
    assert seen["turns_each", None] > 5 and seen["going_out", None] > 0.8 and seen["shared", None] < 0.08
    assert seen["plays", "straight"] > 0.03
    assert seen["finishes", "high card"] == 0, "It has no effect, though many games end on it."


def test_balanced_dvorak_uses_the_river_and_every_action():
    seen = figures("balanced-dvorak", 2, 80)
    assert seen["river", None] > 0.6 and fewest_plays(seen) > 0


def test_the_party_deck_has_twenty_different_new_cards_that_get_played():
    assert len({section.sentences for section in find("party").sections}) >= 20
    seen = figures("party", 8, 25)
    assert fewest_plays(seen) > 0 == seen["unfinished", None]
