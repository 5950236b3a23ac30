"""The table forms remember their last settings."""

import json

import pytest

from engine.games import GAMES
from p2p.client.model import TableSettings
from p2p.client.plans import Host
from p2p.store import settings
from tests.support.screens import at_home


def sent(*keys):
    stage = at_home(None if settings.load().name else "Ann")
    stage.press(*keys, "enter")
    return stage.home.session.plan


def test_each_form_opens_as_it_was_last_sent():
    practice = sent(
        "p", "right", "down", "right", "down", "right", "down", "right", "up", "up", "up", "up", "right"
    )
    assert (practice.settings.game, practice.bots, practice.level) == ("dvorak", 2, "hard")
    assert practice.settings.first_to == 2 and practice.settings.house_rules
    assert sent("o") == Host(TableSettings("pokeruno"))
    assert sent("p", "right", "escape", "p") == practice


def test_a_private_table_stays_private_but_its_code_is_never_stored(home):
    first = sent("o", "down", "right")
    assert first.code not in (home / "settings.json").read_text()
    assert sent("o").code not in (None, first.code)


@pytest.mark.parametrize("odd", [None, "chess", 99, -1, [["x"]], {"a": 1}])
def test_stored_choices_that_are_not_on_offer_are_passed_over(home, odd):
    default = sent("p")
    stored = json.loads((home / "settings.json").read_text())
    for forms in (odd, {"bots": odd}, {"bots": dict.fromkeys(stored["forms"]["bots"], odd)}):
        (home / "settings.json").write_text(json.dumps(stored | {"forms": forms}))
        assert sent("p") == default


def test_a_house_rule_of_another_game_is_passed_over():
    forms = {"bots": {"game": "dvorak", "house_rules": list(GAMES["pokeruno"].house_rules), "bots": 2.0}}
    settings.save(settings.Settings(name="Ann", forms=forms))
    plan = sent("p")
    assert plan.settings == TableSettings("dvorak") and repr(plan.bots) == "2"
