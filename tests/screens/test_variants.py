"""Variants on the screens: the forms, the lobby, and a table of Pokeruno whose hands were rewritten."""

from dataclasses import replace
from random import Random

import pytest

from cli.present.games import primer
from cli.present.text import unstyled
from cli.tui import forms
from engine.game import Choose, Event, Setup
from engine.games import GAMES, read_variant, signed_form
from engine.plain import PlainDealer
from engine.variants.names import RANK_NAMES
from p2p.client.commands import Configure, Shown
from p2p.client.model import Facts, Snapshot, TableSettings
from p2p.store import variants
from tests.support.positions import pokeruno_turn
from tests.support.random_variants import accepted
from tests.support.screens import Gathering, typed_by_a_person
from tests.support.stage import Practice, Stage, finished

WILD = read_variant(
    """
    [variant]
    game = pokeruno
    title = As Good As Gold
    starting hand = 13
    reshuffles = 2
    house rules = separate-piles
    [high card]
    effect = Each other player draws 1 card.
    [pair]
    effect = Discard up to 3. Give the next player 2. The next player draws 2. Each other player draws 3.
    """
)
SHORT = read_variant("[variant]\ngame = dvorak\n[K]\ntitle = As Good As Gold\naction = Draw 2 cards.")
LONG = read_variant(
    "[variant]\ngame = dvorak\ntitle = Long\n"
    + "".join(
        f"[{rank}{suit}]\ntitle = Card-{rank}{suit}\n"
        "action = Each other player draws 2 cards. Reverse the turn order.\n"
        for rank in RANK_NAMES[:-1]
        for suit in "cd"
    )
)


@pytest.fixture
def known(monkeypatch):
    long = read_variant("[variant]\ngame = pokeruno\ntitle = Long\nbest for = 3 to 4\nreshuffles = 1")
    found = [variants.Named("gold", WILD, False), variants.Named("long", long, True)]
    monkeypatch.setattr(variants, "listed", lambda: found)
    monkeypatch.setattr("cli.present.variants.shipped", lambda: found[1:])
    return {it.name: it.variant for it in found}


def bots_form():
    stage, plans = Stage(), []
    stage.show(forms.against_bots(plans.append, lambda: None))
    return stage, plans


def flat(stage):
    return " ".join(stage.text.replace("│", " ").split())


def test_the_form_offers_variants_with_their_house_rules_and_remembers_the_choice(known):
    stage, plans = bots_form()
    stage.press(*["down"] * 5, "right")
    assert "As Good As Gold" in stage.text and "separate-piles: on" in stage.text
    stage.press("down", "down", "right", "enter")
    assert plans[0].settings.variant == replace(WILD, house_rules=("score-skips-draw", "separate-piles"))
    stage, again = bots_form()
    stage.press("enter")
    assert again == plans


def test_the_form_suggests_a_variant_and_offers_none_that_is_too_small(known):
    stage, plans = bots_form()
    assert "try Long" not in stage.text
    stage.press("down", "left")
    assert "none; try Long" in stage.text
    stage.press(*["down"] * 4, "right")
    assert "Best for 3 to 4 players. What differs: reshuffles." in flat(stage)
    stage.press("right", "right", "enter")
    assert (plans[0].bots, plans[0].settings.variant) == (3, known["long"])


def test_a_long_effect_is_staged_whole_in_the_smallest_window():
    dealer = pokeruno_turn("2s 4h 7d 9c Jh", "2h 3d 5d 6d 8d Td Qd Kd Ad", "3s", "5s", variant=WILD)
    dealer.events.append(Event("turn", 0, number=1))
    stage = Practice(dealer, names=("Ann", "Bartholomew Higginbottom", "Cy"))
    stage.press("tab")
    assert "Higginbottom 2, Bartholomew Higginbottom draws 2, each other player draws 3." in flat(stage)
    assert "1 of 3" in stage.text
    stage.press("escape", "p", "end")
    assert "all others draw 1" in flat(stage)


def test_the_primer_has_each_hands_own_effect():
    text = "\n".join(map(unstyled, primer(WILD)))
    assert "high card        each other player draws 1" in text and "refill an empty deck 2 times" in text
    assert "starting hand: 13, instead of 7" in text


@pytest.mark.parametrize("seed", [0, 2, 4])
def test_a_random_variant_can_be_played_by_keyboard(seed):
    _, _, variant = accepted(seed)
    stage = Practice(PlainDealer.start(GAMES["pokeruno"], Setup(2, 0, variant), Random(seed)))
    for _ in range(300):
        if isinstance(stage.dealer.need, Choose):
            stage.press("enter")
            stage.others_play()
    assert not isinstance(stage.dealer.need, Choose)


def to_read(lobby, variant):
    me, *others = lobby.members
    members = (
        me._replace(opener=False, facts=Facts(reading=True)),
        *(it._replace(opener=True) for it in others),
    )
    return lobby._replace(settings=TableSettings(variant.game, signed_form(variant)), members=members)


def guest_of(variant):
    stage = Gathering()
    stage.router.update(Snapshot("lobby", lobby=to_read(stage.lobby, variant)))
    return stage


def test_a_short_variant_is_shown_in_the_lobby_itself():
    stage = guest_of(SHORT)
    assert stage.sent == []
    assert 'K "As Good As Gold": Draw 2 cards.' in stage.text
    assert stage.sent == [Shown(SHORT)]


def test_a_long_variant_counts_as_shown_only_after_every_line():
    stage = guest_of(LONG)
    seen = stage.text
    stage.press("end", "escape")
    assert "read the next game's variant to its end" in stage.text
    stage.press("v", "end")
    for _ in range(10):
        if not stage.sent:
            seen += stage.text
            stage.press("enter")
    assert stage.sent == [Shown(LONG)]
    assert all(section.title in seen for section in LONG.sections)


def test_a_guest_saves_the_variant():
    stage = guest_of(LONG)
    stage.press("s")
    assert "Saved as long." in stage.text and variants.find("long") == LONG


def test_a_variant_chosen_after_a_game_is_put_before_the_player():
    stage = Practice(finished("pokeruno"))
    stage.lobby = to_read(stage.lobby, SHORT)
    stage.publish()
    assert "As Good As Gold" in stage.text and stage.sent == [Shown(SHORT)]


def test_the_plain_mode_prints_saves_and_chooses_a_variant(monkeypatch, capsys):
    lobby = Gathering().lobby
    long = lobby._replace(settings=TableSettings("dvorak", signed_form(LONG)))
    typed = Snapshot("lobby", lobby=long), "save Friday", Snapshot("lobby", lobby=lobby), "variant friday"
    assert typed_by_a_person(monkeypatch, *typed) == [Shown(LONG), Configure(long.settings)]
    assert capsys.readouterr().out.count("Reverse the turn order.") == len(LONG.sections)
