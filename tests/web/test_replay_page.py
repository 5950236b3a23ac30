"""A replay's page in a real browser."""

import re
from unittest import mock

import pytest

from cli.present.receipt import receipt
from cli.present.review import review_of
from cli.web import page
from engine import cards
from engine.games import read_variant, signed_form
from engine.phrases import percent
from p2p import api
from p2p.audit.replay import Replay
from p2p.errors import UserError
from tests.support import sitting
from tests.support.browser import LAPTOP, PHONE, SIDEWAYS, SMALL_PHONE
from tests.support.paths import SAMPLES
from tests.support.toy import toy_group

HOSTILE = (
    "</script><b id=x>",
    "<img src=x onerror=f()>",
    "<!--<script>",
    "\"'&amp; $log ${game}",
    "Ks",
    "__proto__",
    "שלום עולם",
    "W" * 24,
)


@pytest.fixture(scope="module", autouse=True)
def rough_reviews():
    with mock.patch.multiple("engine.review", EFFORT=20_000, OPENING_HANDS=8):
        yield


def saved(folder, game, players, *, names=sitting.NAMES, secretive=(), keep=None, seat=None):
    """The page's path, and from the first turn on, each position's state and opened hands."""
    with toy_group(), mock.patch.object(sitting, "NAMES", names):
        table = sitting.Sitting(game, players, seed=3)
        table.secretive = set(secretive)
        replay = Replay(table.finish().log()[:keep])
        truth = [(replay.view(at, None).state, replay.hands(at)) for at in range(len(replay))]
        path = page.save(replay, seat, str(folder / "game.html"))
    return path, [(state, hands) for state, hands in truth if state.turn]


@pytest.fixture(scope="module")
def pokeruno(tmp_path_factory):
    return saved(tmp_path_factory.mktemp("two"), "pokeruno", 2)


@pytest.fixture(scope="module")
def eight(tmp_path_factory):
    with mock.patch("cli.web.content.review_of", side_effect=UserError("A review takes too long.")):
        return saved(tmp_path_factory.mktemp("eight"), "dvorak", 8, names=HOSTILE, secretive=range(1, 7))


def showing(browser, where):
    return browser.each(f"{where} .card", "dataset.card")


def named(some):
    return [cards.name(card) for card in some]


def test_every_position_shows_the_cards_of_the_log(browser, pokeruno):
    path, truth = pokeruno
    browser.open(path)
    for state, hands in truth:
        assert showing(browser, "#shared")[-5:] == named(state.board)
        for seat, hand in hands.items():
            assert showing(browser, f"[data-seat='{seat}']") == named(hand)
        browser.press("ArrowRight")
    assert "wins" in browser.text("#news") or "share" in browser.text("#news")
    assert browser.each(".seat.won")
    assert not browser.faults


def test_keys_and_taps_step_alike(browser, pokeruno):
    browser.open(pokeruno[0], PHONE)

    def at():
        return int(browser.each("#slider", "value")[0])

    for key, place, across, expected in [
        ("ArrowRight", "#next", 0.5, 2),
        ("ArrowRight", "#table", 0.8, 4),
        ("ArrowLeft", "#table", 0.1, 2),
        ("ArrowLeft", "#back", 0.5, 0),
        ("ArrowLeft", "#back", 0.5, 0),
    ]:
        browser.press(key)
        browser.tap(place, across)
        assert at() == expected
    browser.press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp")
    browser.tap("#turn-on")
    assert browser.text("#turn").startswith("Turn 4 of")
    browser.press("End")
    assert at() == len(pokeruno[1]) - 1
    browser.tap("#history li:not([hidden])")
    assert at() == 0
    browser.tap("#play")
    assert (at(), browser.text("#play")) == (1, "Pause")
    browser.press(" ")
    assert browser.text("#play") == "Play"


def test_a_seats_view_hides_the_other_hands_on_the_table_and_in_the_history(browser, pokeruno):
    path, ((_, hands), *_) = pokeruno
    browser.open(path)
    assert "East draws 7 cards" not in (everything := browser.text("#history"))
    assert "East draws 8 cards" not in everything
    browser.press("s")
    assert showing(browser, "[data-seat='0']") == named(hands[0])
    assert showing(browser, "[data-seat='1']") == ["??"] * len(hands[1])
    assert f"East draws {len(hands[1])} cards" in browser.text("#history")
    browser.press("s", "s")
    assert browser.text("#history") == everything


def test_a_secret_hand_stays_hidden_in_every_view(browser, eight):
    browser.open(eight[0])
    for keys in ((), ("s", "s")):
        browser.press(*keys)
        assert set(showing(browser, "[data-seat='1'] .hand")) == {"??"}
        assert "secret hand" in browser.text("[data-seat='1']")


def test_names_stay_text_and_nothing_is_fetched(browser, eight):
    path, truth = eight
    browser.open(path)
    browser.press("End")
    state = truth[-1][0]
    assert browser.each(".seat .name", "textContent") == [HOSTILE[seat] for seat in state.order]
    for seat, name in enumerate(HOSTILE):
        assert showing(browser, f"[data-seat='{seat}'] .row:first-child") == named(sorted(state.banks[seat]))
        for text in (browser.value("document.title"), browser.text("#history"), browser.text("#view")):
            assert name in text
    assert not browser.each("img, b, #x")
    assert [sent["request"]["url"] for sent in browser.seen("Network.requestWillBeSent")] == [path.as_uri()]
    assert not browser.faults


def test_the_browser_would_refuse_a_script_that_got_in(browser, pokeruno, tmp_path):
    path = tmp_path / "edited.html"
    path.write_bytes(pokeruno[0].read_bytes().replace(b"<body>", b"<body><script>window.ran = true</script>"))
    browser.open(path)
    assert browser.value("window.ran") is None
    assert "Content Security Policy" in str(browser.faults)


@pytest.mark.parametrize("size", [PHONE, SMALL_PHONE, SIDEWAYS, LAPTOP], ids=str)
def test_the_seats_the_cards_the_caption_and_the_buttons_are_in_sight(browser, eight, pokeruno, size):
    for path, _ in (eight, pokeruno):
        browser.open(path, size)
        for keys in (("ArrowDown",) * 6, ("End",), ("ArrowLeft",)):
            browser.press(*keys)
            assert browser.value("document.documentElement.scrollWidth") <= size[0]
            assert not browser.out_of_sight(".seat, .seat .name, #table .card, #news, #controls button")
            assert browser.each(".seat h3", "scrollWidth <= it.clientWidth + 1").count(False) == 0


def test_every_step_has_a_caption(browser, eight):
    browser.open(eight[0])
    captions = browser.value("game.positions.map((_, step) => make('p', '', ...caption(step)).textContent)")
    assert len(captions) == len(eight[1])
    assert all(caption.strip() for caption in captions)


def test_a_players_view_holds_nothing_from_their_future(browser, pokeruno):
    browser.open(pokeruno[0])
    browser.press("s", "ArrowDown", "ArrowDown")
    browser.tap("#mistakes summary")
    step, words = int(browser.each("#slider", "value")[0]), browser.text("aside")
    assert "Turn 3:" in words
    assert not re.search(r"Turn ([4-9]|\d\d)|wins|won|lost", words)
    assert browser.each("#graph polyline", "points.length") == [step + 1]


def test_the_history_keeps_the_present_in_sight(browser, pokeruno):
    browser.open(pokeruno[0])
    for keys in (("ArrowDown",) * 2, ("ArrowDown",) * 8, ("End",)):
        browser.press(*keys)
        assert not browser.out_of_sight("#history .current:not([hidden])")


def test_keys_do_what_the_focus_says(browser, pokeruno):
    def state():
        return browser.value("[now.index, now.view, Boolean(now.timer)]")

    browser.open(pokeruno[0])
    browser.tap("#next")
    browser.press(" ")
    assert state() == [2, None, False]
    browser.value("byId('history').focus()")
    browser.press("ArrowDown")
    assert state() == [2, None, False]
    browser.value("byId('view').focus()")
    browser.press("ArrowDown", "ArrowRight")
    assert state() == [3, 0, False]
    browser.value("byId('view').onpointerdown(); byId('view').selectedIndex = 2; byId('view').onchange()")
    browser.press("ArrowDown")
    assert state()[0] > 3
    assert state()[1:] == [1, False]


def test_a_reload_keeps_the_place_and_a_copy_that_the_browser_saved_works(browser, toy, pokeruno, tmp_path):
    browser.open(pokeruno[0])
    browser.press("s", "ArrowRight", "ArrowRight")
    browser.until("location.hash == '#step=2&view=0'")
    before = browser.text("game-page")
    browser.reload()
    assert browser.text("game-page") == before

    copy, archive = tmp_path / "copy.html", tmp_path / "copy.mhtml"
    copy.write_text(f"<!DOCTYPE html>{browser.each('html', 'outerHTML')[0]}", encoding="utf-8")
    archive.write_text(browser.call("Page.captureSnapshot")["data"], encoding="utf-8", newline="")
    browser.open(copy)
    assert browser.each("#view option") == ["All hands", "As North saw it", "As East saw it"]
    assert not browser.seen("Runtime.exceptionThrown")
    assert api.verify_log(copy).status == "valid"
    assert "Ask for the original .html file" in api.verify_log(archive).reason
    browser.open(archive)
    assert "open the original file" in browser.text("body")
    assert not any(browser.each("button", "checkVisibility()"))


def test_without_a_script_it_tells_the_game_in_words(browser, pokeruno):
    browser.open(pokeruno[0], PHONE, scripts=False)
    words = browser.text("body")
    for expected in ("Pokeruno: North and East", "replay --web", "VALID.", "wins", "Turn 2:"):
        assert expected in words
    assert not browser.each("button")


def test_a_result_in_doubt_has_the_receipts_warning_beside_it(browser, toy, tmp_path):
    table = sitting.Sitting(players=3, seed=3).until("move").drop(1).until("acknowledge")
    replay = Replay(table.log())
    browser.open(page.save(replay, None, str(tmp_path / "game.html")), SMALL_PHONE)
    browser.press("End")
    warnings = [line for line in receipt(replay.report) if line.startswith(("VALID", "WARNING"))]
    assert len(warnings) == 3
    assert browser.each("#news p")[1:] == warnings
    assert not browser.out_of_sight("#news, #doubt, .seat")
    assert not browser.each(".seat.won")
    assert sorted(filter(None, browser.each(".role", "textContent"))) == ["voted out", "wins? provisional"]


def test_the_rules_in_force_are_in_sight_and_stay_text(browser, toy, tmp_path):
    rules = read_variant(
        f"[variant]\ngame = pokeruno\ntitle = {HOSTILE[1]}\n[pair]\neffect = Reset the board."
    )
    table = sitting.Sitting(house_rules=signed_form(rules)).until("move")
    browser.open(page.save(Replay(table.log()), None, str(tmp_path / "game.html")))
    assert browser.text("#in-force") == f"Variant {HOSTILE[1]}"
    assert browser.text("#changed") == "pair: Reset the board."
    assert not browser.out_of_sight("#in-force, #changed")
    browser.resize(SMALL_PHONE)
    assert not browser.out_of_sight("#in-force")


def test_cards_move_unless_less_motion_is_asked_for(browser, pokeruno):
    for motion, moves in (("no-preference", True), ("reduce", False)):
        browser.open(pokeruno[0], motion=motion)
        assert browser.value("go(1); document.getAnimations().length > 0") is moves


def test_it_follows_the_system_into_the_dark_and_can_be_switched(browser, pokeruno):
    paper = "getComputedStyle(document.body).backgroundColor"
    browser.open(pokeruno[0], scheme="light")
    light = browser.value(paper)
    browser.open(pokeruno[0], scheme="dark")
    assert browser.value(paper) != light
    browser.tap("#theme")
    assert browser.value(paper) == light


def test_it_says_that_it_is_only_its_senders_word(browser, pokeruno):
    browser.open(pokeruno[0], PHONE)
    assert "Only its sender's word" in browser.text("#caution")
    browser.tap("#verify")
    assert "dealerless verify" in browser.text("#proof")


@pytest.mark.parametrize(("game", "keep"), [("pokeruno", 1500), ("dvorak", 1500), ("dvorak", 45_000)])
def test_a_cut_off_log_shows_as_far_as_it_goes(browser, tmp_path, game, keep):
    browser.open(saved(tmp_path, game, 2, keep=keep, seat=1)[0])
    browser.press("ArrowDown", "ArrowUp", " ", "End")
    assert "unfinished log" in browser.text("#caution")
    assert browser.each("#view", "value") == ["As East saw it"]
    assert not browser.faults


def test_a_caught_cheat_is_told(browser, tmp_path):
    log = SAMPLES / "cheated-1.log"
    browser.open(page.save(Replay(log.read_bytes()), None, str(tmp_path / "game.html")))
    browser.press("End")
    assert "a cheat was caught" in browser.text("#caution")
    assert not browser.faults


def test_the_graph_is_the_reviews_and_leads_to_its_mistakes(browser, toy, tmp_path):
    replay = Replay(sitting.Sitting(seed=3, level="easy").finish().log())
    review = review_of(replay)
    browser.open(page.save(replay, None, str(tmp_path / "game.html")))
    mistakes = [choice for seat in (0, 1) for choice in review.worst(seat)]
    assert len(browser.each("#graph polyline")) == 2
    assert len(browser.each("#graph circle")) == len(mistakes) > 0
    browser.tap("#mistakes summary")
    browser.tap("#accounts button")
    worst = mistakes[0]
    assert browser.text("#turn").startswith(f"Turn {worst.turn} of")
    assert showing(browser, f"[data-seat='{worst.seat}']") == named(worst.view.hand)
    assert browser.each("#legend li")[worst.seat].endswith(f" {percent(worst.chance)}")
    told = browser.text("#news")
    assert told.startswith(f"Turn {worst.turn}, {sitting.NAMES[worst.seat]}: cost")
    browser.press("Home")
    browser.tap("#graph circle")
    assert browser.text("#news") == told
    browser.tap("#graph", 0.999)
    ends = [f"{sitting.NAMES[seat]} {percent(chance)}" for seat, chance in review.points[-1].chances.items()]
    assert browser.each("#legend li") == ends
    browser.press("s")
    assert browser.each("#legend li") == ends[:1]
    assert not browser.faults
