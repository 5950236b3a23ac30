import json
import shutil
from pathlib import Path

import pytest

from p2p import wire
from p2p.lobby.notes import Roster
from p2p.store.evenings import saved_evenings, unfinished_match

SAMPLE = Path(__file__).with_name("evening-1.json")


@pytest.fixture
def stored(home):
    (home / "evenings").mkdir(parents=True)
    return Path(shutil.copy(SAMPLE, home / "evenings"))


def test_a_stored_match_opens_whole(stored):
    match = unfinished_match()
    assert (match.me, match.table, match.first_to, match.code, match.hosting) == (
        "Ann",
        "Friday",
        3,
        "apple banjo",
        True,
    )
    assert [member.name for member in Roster.decode(wire.unpack(match.roster)).members] == ["Ann", "Bob"]


@pytest.mark.parametrize(
    "damage",
    [{"first_to": 300}, {"clock_s": -1}, {"origin": "00"}, {"port": 70000}, {"known": [1]}, {"me": None}],
)
def test_a_damaged_one_is_passed_over_and_left_alone(stored, damage):
    stored.write_text(json.dumps(json.loads(SAMPLE.read_text()) | damage))
    assert saved_evenings() == [] and stored.exists()
