"""The live page in a real browser, which is on another host than its server."""

import random
import signal
from dataclasses import replace

import pytest

from engine import bots, cards
from engine.game import Choose, Setup
from engine.games import GAMES, read_variant
from engine.plain import PlainDealer
from tests.support import broadcast
from tests.support.broadcast import snapshot
from tests.support.browser import PHONE, SIDEWAYS, TELEVISION
from tests.support.stage import deal

NAMES = (
    "<img src=x onerror=f()>",
    "W" * 24,
    "שלום עולם",
    "Alexandra the First",
    "Alexandra the Fifth",
    *"ABC",
)
LONG_SENTENCE = "Move 2 black cards from target player's Bank to the discards."


@pytest.fixture(scope="module")
def laptop(lan):
    with broadcast.laptop(lan.host(1)) as started:
        yield started


@pytest.fixture(scope="module")
def evening():
    """A lobby, and the moments of a game of eight, each with a selector and words that show it has come."""
    dealer, rng, score = deal("dvorak", 8, seed=4), random.Random(1), tuple((name, 1) for name in NAMES)

    def now(**more):
        return snapshot(dealer, 0, NAMES, score=score, games_played=8, match_games=8, **more)

    def play_until(reached):
        while isinstance(dealer.need, Choose) and not reached():
            dealer.play(bots.choose("normal", dealer.view(dealer.need.seat), rng))
        return now()

    lobby = replace(now(addresses=("10.77.0.1:27454",)), phase="lobby", game=None)
    action = play_until(lambda: any(it.kind == "action" for it in dealer.events[-3:]))
    return [
        (lobby, "#invitation", "dealerless join 10.77.0.1:27454"),
        (action, "#played", "."),
        (play_until(lambda: dealer.state.declarer is not None), "#moment", "SHOWDOWN"),
        (play_until(lambda: False), "#moment", "The best hand in the Showdown: "),
        (now(champions=NAMES[1:2]), "#moment", "wins the match"),
    ]


@pytest.mark.parametrize("size", [TELEVISION, PHONE, SIDEWAYS], ids=str)
def test_an_evening_of_eight_needs_no_scrolling(browser, laptop, evening, size):
    laptop.show(evening[0][0])
    browser.open(laptop.link, size)
    for shown, where, words in evening:
        browser.value(f"MOMENT_MS.result = MOMENT_MS.call = [{0 if shown.lobby.champions else 60_000}, 0]")
        laptop.show(shown)
        browser.shows(where, words)
        browser.until("!now.due")
        parts = (
            "#status, #members li, .seat, .name, #table .card, #score li, #next, #played .words, .band > *"
        )
        assert not browser.out_of_sight(parts, drawn_only=True)
        assert browser.value("[document.body.scrollWidth, document.body.scrollHeight]") == list(size)
    assert sorted(browser.each(".seat .name", "textContent")) == sorted(NAMES)
    assert not browser.each("img")
    assert not browser.faults


@pytest.mark.parametrize("size", [TELEVISION, PHONE, SIDEWAYS], ids=str)
def test_an_invented_card_shows_its_own_title_and_all_of_its_text(browser, laptop, size):
    title, text = "<img src=x> As Good As Gold".ljust(40, "W"), " ".join([LONG_SENTENCE] * 4)
    sections = (f"[{rank}]\ntitle = {title}\nby = <b>Ann\naction = {text}" for rank in "3456789JQK")
    rules = read_variant("\n".join(["[variant]\ngame = dvorak\ntitle = <i>Ours", *sections]))
    dealer = PlainDealer.start(GAMES["dvorak"], Setup(2, 0, rules), random.Random(1))
    laptop.show(replace(snapshot(dealer), phase="lobby", game=None))
    browser.open(laptop.link, size)
    browser.shows("#about", f'K "{title}" by "<b>Ann": {text}')
    assert browser.value("turnPage(); byId('about').scrollTop") > 0
    moves = dealer.view(0).moves()
    dealer.play(
        next(it for it in moves if it.kind == "action" and cards.name(it.cards[0])[0] in "3456789JQK")
    )
    laptop.show(snapshot(dealer))
    browser.shows("#played", text)
    assert browser.each("#played bdi") == [title, "<b>Ann"]
    assert browser.text("#in-force") == "Variant <i>Ours"
    assert not browser.out_of_sight("#played .words, #in-force, .seat")
    assert not browser.each("img, b, i")


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_a_move_is_shown_and_cards_fly_unless_less_motion_is_asked_for(browser, laptop, motion, moves):
    dealer = deal("pokeruno")
    laptop.show(snapshot(dealer, 0))
    browser.open(laptop.link, PHONE, motion=motion)
    browser.shows("#status", "Ann to play")
    browser.value("flown = 0; Element.prototype.animate = () => ({count: ++flown})")
    while dealer.need.seat == 0:
        dealer.play(bots.choose("normal", dealer.view(0), random.Random(0)))
    laptop.show(snapshot(dealer, 0))
    browser.shows("#status", "Bob to play")
    assert browser.each("#shared .card", "dataset.card")[1:] == cards.spelled(dealer.state.board)
    assert set(browser.each(".seat .card", "dataset.card")) == {"??"}
    assert (browser.value("flown") > 0) is moves


def test_a_page_says_that_it_has_lost_its_laptop_and_then_catches_up(browser, laptop):
    laptop.show(snapshot(deal("pokeruno")))
    browser.open(laptop.link, PHONE)
    browser.shows("#title", "Pokeruno")
    laptop.process.send_signal(signal.SIGSTOP)
    try:
        browser.shows("#link-lost", "lost the laptop")
        laptop.show(snapshot(deal("dvorak")))
    finally:
        laptop.process.send_signal(signal.SIGCONT)
    browser.shows("#title", "Dvorak Poker")
    assert browser.each("#link-lost", "hidden") == [True]
    laptop.show(replace(snapshot(deal("dvorak")), phase="ended"))
    browser.shows("#link-lost", "stopped showing")
