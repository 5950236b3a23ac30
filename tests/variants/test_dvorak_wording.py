"""How a variant's cards appear in prompts, transcripts, exports and the rules."""

from cli.present.transcript import transcript
from engine import notation
from engine.dvorak.schema import SCHEMA
from engine.games import GAMES
from p2p.audit.export import event_data
from tests.support.own_cards import played, variant
from tests.support.positions import NAMES, dvorak_turn


def test_whoever_must_give_is_told_to_whom():
    view = played("The next player gives you 1 card.").view(1)
    assert notation.prompt(view).plain(NAMES) == "As Good As Gold: give Ann a card."
    assert notation.move_words(view, view.moves()[0]).plain(NAMES) == "Give 4d to Ann"


def test_a_rewritten_cards_text_is_in_exports_and_once_in_a_transcript():
    rules = variant("[7]\ntitle = Again\naction = You may play another Action.")
    game = dvorak_turn("7s 7h 3c", "", variant=rules).do("action 7s", "action 7h", "action 3c")
    plays = [event_data(game.game, event, NAMES) for event in game.events if event.kind == "action"]
    assert [play.get("action") for play in plays] == ["You may play another Action."] * 2 + [None]
    assert (
        list(transcript(game.game, game.events, NAMES)).count("    (Again: You may play another Action.)")
        == 1
    )


def test_the_rules_page_has_the_real_cards():
    game, rules = (
        GAMES["dvorak"],
        variant("leave out = 6\n[Qh]\ntitle = Cake\naction = Each player draws 2 cards."),
    )
    page = notation.rules_text(game, rules).partition("## The Actions")[2]
    assert '- Qh, "Cake": Each player draws 2 cards.' in page and "- Q, Heads Will Roll." in page
    assert "Crossing the River Six" not in page and "Cards of your own" in page
    standard = notation.rules_text(game)
    assert "Cards of your own" not in standard and all(f", {it.title}." in standard for it in SCHEMA.standard)
