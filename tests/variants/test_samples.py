"""Logs of rules version 3, whose terms hold every sentence. Like all samples, they are never made again."""

from pathlib import Path

import pytest

from p2p import api

HEADS = {
    "pokeruno": "63f3c3661aee457ccf60241b91c1489bf80cd590ff36e5a73c6db62ee53a1fa0",
    "dvorak": "3b18a3ee59dd02bb70631bf420ad69a497be72ffc9fded51bbbd643f10b7c93c",
}


@pytest.mark.parametrize("game", HEADS)
def test_a_stored_game_of_a_variant_verifies_for_ever(game):
    found = api.verify_log(Path(__file__).parent / "samples" / f"{game}-3.log")
    assert (found.status, found.head) == ("valid", HEADS[game]) and found.variant.startswith("Every")
