"""Inventing a card and answering a proposal, on the full screen and in the plain mode."""

import re
from random import Random

import pytest

from cli.present import drafting, playtesting
from cli.tui.kit.decoder import Press
from engine.amendment import amended
from engine.games import GAMES, signed_form
from engine.variants.model import Variant
from engine.variants.sentence import words, written
from p2p.client.commands import Answer, Configure, Declare, Propose, Withdraw
from p2p.client.model import Proposal, Snapshot, Standing, TableSettings
from tests.support.proposals import card, effect
from tests.support.screens import Gathering, prose, typed_by_a_person
from tests.support.stage import NAMES, Practice, finished

DVORAK = GAMES["dvorak"].schema()
BOBS = Proposal(
    b"1",
    "Bob",
    card(by="Bob"),
    DVORAK.section(Variant("dvorak"), "K"),
    agreed=("Bob",),
    awaited=("Ann",),
    asks_me=True,
    left_s=120,
)
REFUSED = BOBS._replace(author="Ann", mine=True, asks_me=False, standing=Standing.REFUSED, refused=("Bob",))


def show(stage, *proposals):
    stage.router.update(Snapshot("lobby", lobby=stage.lobby._replace(proposals=proposals)))
    stage.draw()
    return stage


def sent(commands, kind):
    return [it for it in commands if isinstance(it, kind)]


def drafted():
    stage = Gathering()
    stage.press("i", "k", "enter", *"Ransom", "enter", *"dr", "enter", "2", "enter")
    return stage


@pytest.mark.parametrize("game", ["dvorak", "pokeruno"])
def test_every_sentence_can_be_reached_by_choosing_alone(game):
    grammar, rng = GAMES[game].schema().grammar, Random(0)
    for sentence in [str(grammar.draw(rng)) for _ in range(25)]:
        begun = [""]
        while sentence not in begun:
            offered = [it for text in begun for it in drafting.offers(grammar, f"{text} ")]
            longer = {it.text for it in offered if sentence.startswith(it.text)} - set(begun)
            assert longer, sentence
            begun = [*longer]


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("Move 2 cards from river", "Move 2 cards from the River to"),
        ("miss", "Target player misses their next turn."),
        ("DRAW two", "Draw 2 cards."),
        ("Turn up a card: if it is red", "Turn up a card: if it is red,"),
        ("Turn up a card: if it is red, y", "Turn up a card: if it is red, you miss your next turn."),
        ("draw", "Draw"),
        ("Draw ", "Draw 1 card."),
    ],
)
def test_what_is_typed_is_completed_or_searched_for(typed, first):
    assert drafting.offers(DVORAK.grammar, typed)[0].text == first


def test_a_card_is_built_by_completion_and_proposed():
    stage = drafted()
    assert '"Ransom" by Ann' in stage.text and '"King Player"' in stage.text
    stage.press("p")
    assert stage.sent == [Declare("writing", True), Propose(card()), Declare("writing", False)]


def test_an_effect_is_proposed_after_a_game_and_a_clash_is_refused():
    stage = Practice(finished("pokeruno"))
    stage.press("i", *"trips", "enter", *"reset", "enter", "a", *"reset", "enter")
    assert "can happen only once" in stage.text
    stage.press("c-u", *"discard up to 2", "enter", "p")
    wanted = effect("three of a kind", "Discard up to 2 cards. Reset the board.")
    assert sent(stage.sent, Propose) == [Propose(wanted)]


def test_the_slow_search_for_the_nearest_sentence_waits_until_it_is_asked_for(monkeypatch):
    stage = drafted()
    with monkeypatch.context() as patch:
        patch.delattr(type(DVORAK.grammar), "nearest")
        stage.press("a", *"drwa 4 cards")
        assert "No sentence has those words." in stage.text
    stage.press("enter", "enter")
    assert "2. Draw 4 cards." in stage.text


def test_a_card_that_changes_nothing_cannot_be_proposed():
    stage = Gathering()
    stage.press("i", "3", "enter", "enter", "enter", "p")
    assert "what it does already" in stage.text and not sent(stage.sent, Propose)


def test_a_refused_card_is_amended_without_typing_it_again_or_withdrawn():
    stage = drafted()
    stage.press("p")
    assert 'Bob refused your K "Ransom".' in show(stage, REFUSED).text
    stage.press("a", "1", "down", "down", "enter", "p", "w")
    assert sent(stage.sent, Propose)[1] == Propose(card(text="Draw 1 card.")) and stage.sent[-1] == Withdraw()


def test_a_game_that_starts_takes_no_typed_letter_and_the_draft_is_kept():
    stage = drafted()
    stage.press("a", "d")
    stage.router.update(Snapshot("game", lobby=stage.lobby, game=Practice(finished("dvorak")).status))
    stage.receive("q", after_s=0.1)
    assert stage.sent[-1] == Declare("writing", False)
    stage.press("i")
    assert '"Ransom" by Ann' in stage.text


def test_the_playtest_runs_off_the_screens_thread_and_can_be_stopped(monkeypatch):
    monkeypatch.setattr(playtesting.workers, "each", lambda work, batches: (work(it) for it in batches))
    monkeypatch.setattr(playtesting, "TRIAL_GAMES", 2)
    stage = drafted()
    stage.press("t")
    assert "Bots are playing" in stage.text
    stage.press("escape")
    stage.work()
    assert "bots played" not in stage.text
    stage.press("t")
    stage.work()
    assert "2 bots played 2 games. A short test shows only large effects." in prose(stage)


def test_an_answer_takes_a_choice_and_then_enter():
    stage = show(Gathering(), BOBS)
    assert "Draw 2 cards." in stage.text and "any Bank to your Bank." in stage.text and stage.bells
    stage.press("enter", "y", "t", "escape", "enter")
    stage.receive("y\r")
    assert not sent(stage.sent, Answer)
    stage.press("n", "enter")
    assert stage.sent == [Answer(b"1", False)]


@pytest.mark.parametrize("held", ["y", "enter"])
def test_no_held_key_accepts(held):
    stage = Gathering()
    for step in range(60):
        if step == 10:
            show(stage, BOBS)
        stage.wait(0.05)
        stage.gate.handle(Press(held), stage.now)
        stage.draw()
    assert not sent(stage.sent, Answer)


def test_a_card_that_is_swapped_at_the_last_moment_is_not_accepted():
    stage = show(Gathering(), BOBS)
    stage.press("y")
    show(stage, BOBS._replace(id=b"2", card=card(text="Draw 9 cards.")))
    stage.press("enter")
    assert "Draw 9 cards." in stage.text and not sent(stage.sent, Answer)


def test_chat_and_the_editor_are_not_interrupted():
    stage = Gathering()
    stage.press("c", "h", "e")
    show(stage, BOBS).press("y", "enter")
    assert "Bob proposes a card" in stage.text and [it.text for it in stage.sent] == ["hey"]
    stage = show(drafted(), BOBS)
    assert "Bob awaits your answer" in stage.text
    stage.press("escape")
    assert "Bob proposes a card" in show(stage, BOBS).text


def test_the_openers_form_loses_no_card():
    stage, grown = Gathering(), amended(Variant("dvorak"), card())
    settings = TableSettings("dvorak", signed_form(grown))
    stage.press("o")
    stage.router.update(Snapshot("lobby", lobby=stage.lobby._replace(settings=settings)))
    stage.press("enter")
    elsewhere = stage.lobby._replace(settings=TableSettings("pokeruno"), set_aside=(grown,))
    stage.router.update(Snapshot("lobby", lobby=elsewhere))
    stage.press("o", "right", "enter")
    assert sent(stage.sent, Configure) == [Configure(settings)] * 2


def test_the_longest_card_is_shown_whole_in_the_smallest_window():
    inner = "each other player swaps one or more cards of their Bank for as many from their hand."
    longest = card("10", f"{'Turn up a card: if it is a face card, ' * 2}{inner} " * 4, "王" * 40, "王" * 24)
    text = show(Gathering(NAMES), BOBS._replace(card=longest, awaited=NAMES)).text
    shown = " ".join(re.findall(r"║(.*)║", text))
    assert shown.count("王") == 64
    assert " ".join(words(written(longest.sentences))) in " ".join(words(re.sub(r"\d\. ", "", shown)))


def plainly(monkeypatch, *news, game="dvorak"):
    """Each of the news is a typed line, or the proposals that the lobby now has."""
    lobby = Gathering().lobby._replace(settings=TableSettings(game))
    news = (
        it if isinstance(it, str) else Snapshot("lobby", lobby=lobby._replace(proposals=it)) for it in news
    )
    return typed_by_a_person(monkeypatch, Snapshot("lobby", lobby=lobby), *news)


def test_the_plain_mode_builds_a_card_from_numbers_and_words_and_amends_it(monkeypatch, capsys):
    typed = "invent", "zz", "king", "start", "1", "2", "say hello", "look at", "1", "1 card", "propose"
    commands = plainly(monkeypatch, *typed, (REFUSED,), "invent", "remove 2", "title Ransom", "propose")
    first = card(text="Draw 2 cards. Look at target player's hand and take 1 card.", title="start", by="Ann")
    assert sent(commands, Propose) == [Propose(first), Propose(card(by="Ann"))]
    out = capsys.readouterr().out
    assert "'zz' is not a rank or a card" in out and "Type `invent` to amend" in out


def test_the_plain_mode_keeps_a_draft_whose_earlier_form_goes_in_while_it_is_open(monkeypatch):
    waiting = REFUSED._replace(card=card(by="Ann"), standing=Standing.OPEN)
    first = "invent king", "Ransom", "draw 2 cards", "propose", (waiting,)
    went_in = (waiting._replace(standing=Standing.AGREED),)
    commands = plainly(monkeypatch, *first, "invent", went_in, "title Toll", "close", "invent", "propose")
    assert sent(commands, Propose) == [Propose(card(title=it, by="Ann")) for it in ("Ransom", "Toll")]


def test_the_plain_mode_proposes_an_effect(monkeypatch):
    commands = plainly(monkeypatch, "invent pair", "discard up to nine", "propose", game="pokeruno")
    assert sent(commands, Propose) == [Propose(effect(by="Ann"))]


def test_the_plain_mode_accepts_only_the_card_that_was_meant(monkeypatch, capsys):
    swapped, cys = BOBS._replace(id=b"2"), BOBS._replace(id=b"3", author="Cy")
    assert not plainly(monkeypatch, "accept", (BOBS,), (swapped,), "accept", (swapped, cys), "accept")
    assert 'Every King, "Ransom", by Bob\n    1. Draw 2 cards.' in capsys.readouterr().out
    commands = plainly(monkeypatch, (BOBS, cys), "accept cy", "refuse Bob")
    assert commands == [Answer(b"3", True), Answer(b"1", False)]
