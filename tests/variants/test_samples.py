"""Logs of rules version 3, whose terms hold every sentence. Like all samples, they are never made again."""

from pathlib import Path

import pytest

from p2p import api

HEADS = {
    "pokeruno-3": "63f3c3661aee457ccf60241b91c1489bf80cd590ff36e5a73c6db62ee53a1fa0",
    "dvorak-3-exchanges": "37db90eaa4df04d8a1ad70de0bf9cfdf37cb2c10b8bf1ca63813628bfb471414",
    "dvorak-3": "3b18a3ee59dd02bb70631bf420ad69a497be72ffc9fded51bbbd643f10b7c93c",
}


@pytest.mark.parametrize("name", HEADS)
def test_a_stored_game_of_a_variant_verifies_for_ever(name):
    found = api.verify_log(Path(__file__).parent / "samples" / f"{name}.log")
    assert (found.status, found.head) == ("valid", HEADS[name]) and found.variant.startswith("Every")
