"""What the live page is sent."""

import copy
import json
import random
from dataclasses import replace

import pytest

from cli.web.content import doubt
from cli.web.frames import frame
from engine import bots
from engine.cards import HIDDEN
from engine.game import Choose, Setup
from engine.plain import PlainDealer
from p2p.audit.caveats import caveats, lasting_warnings
from p2p.audit.report import verify
from p2p.client.model import Line, Proposal, Snapshot, Standing
from tests.support.broadcast import sent, snapshot
from tests.support.circle import Circle
from tests.support.proposals import card
from tests.support.random_variants import accepted
from tests.support.sitting import Sitting
from tests.support.stage import deal, finished, random_move


def with_other_hidden_cards(dealer, rng):
    """The same game to a spectator. The hands, the deck and every private event have other cards."""
    hidden = [*dealer.deck, *(card for hand in dealer.hands for card in hand)]
    other, swap = copy.copy(dealer), dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))
    other.deck, *other.hands = ([swap[card] for card in pile] for pile in (dealer.deck, *dealer.hands))
    other.events = [
        event
        if event.audience is None
        else event._replace(cards=tuple(rng.sample(range(54), len(event.cards))))
        for event in dealer.events
    ]
    other._seen = {}
    return other


@pytest.mark.parametrize(
    ("game", "players"), [("pokeruno", 2), ("pokeruno", 4), ("dvorak", 2), ("dvorak", 3)]
)
def test_changing_the_hidden_cards_or_the_serving_seat_changes_no_byte(game, players):
    private = set()
    for seed in range(3):
        dealer, rng = deal(game, players, seed), random.Random(seed)
        while isinstance(dealer.need, Choose) and dealer.state.turn < 25:
            other, seat = with_other_hidden_cards(dealer, rng), dealer.need.seat
            assert other.view(seat).history != dealer.view(seat).history
            assert sent(snapshot(dealer, seat)) == sent(snapshot(other, seat)) == sent(snapshot(dealer))
            dealer.play(bots.choose("easy", dealer.view(seat), rng))
        private |= {it.kind for it in dealer.view(None).history if HIDDEN in it.cards}
    assert private >= ({"drew", "looked"} if game == "dvorak" else {"drew"})


@pytest.mark.parametrize("seed", range(10))
def test_invented_rules_hide_as_much(seed):
    (game, _, variant), rng = accepted(seed), random.Random(seed)
    dealer = PlainDealer.start(game, Setup(2, 0, variant), rng)
    while isinstance(dealer.need, Choose) and dealer.state.turn < 10:
        assert sent(snapshot(dealer, 0)) == sent(snapshot(with_other_hidden_cards(dealer, rng), 1))
        random_move(dealer, rng)


def test_real_players_send_the_same_bytes_throughout_a_game(toy):
    circle = Circle(Sitting("dvorak", 3, seed=1)).settle()
    while True:
        statuses = [node.status(seat) for seat, node in circle.nodes.items()]
        assert len({sent(Snapshot("game", game=status)) for status in statuses}) == 1
        if statuses[0].closed:
            break
        circle.play(1)


def test_what_is_the_users_own_is_not_sent(tmp_path):
    plain = snapshot(deal("pokeruno"), 0, code="any words")
    own = replace(
        snapshot(deal("pokeruno"), 0, code="amber fox"),
        lines=(Line(1, "chat", "I have a joker", "Ann"),),
        log=tmp_path,
        advice="Check the firewall.",
        game=replace(plain.game, trouble=f"{tmp_path} is full."),
    )
    assert sent(own) == sent(plain)
    assert "This table is private." in sent(own)


@pytest.mark.parametrize("standing", [Standing.OPEN, Standing.REFUSED])
def test_the_serving_players_proposal_is_told_by_their_name(standing):
    proposal = Proposal(b"1", "Ann", card(), card(), standing)
    own, other = (
        snapshot(finished("dvorak"), 0, proposals=(proposal._replace(mine=it),)) for it in (True, False)
    )
    assert "proposal" in frame(other)["next"]
    assert sent(own) == sent(other)


def test_a_result_is_as_sure_as_verify_says(toy):
    def shown(table):
        status = Circle(table, [0]).nodes[0].status(0)
        status = replace(status, warnings=lasting_warnings(table.machine))
        return frame(Snapshot("game", game=status)), verify(table.log())

    table = Sitting(players=3, seed=3).until("move").drop(1).until("acknowledge")
    for word in ("provisional", "with a warning"):
        live, report = shown(table)
        assert doubt(report) == word
        assert live["headline"].endswith(f"({word})")
        assert all(
            it.text in live["moments"][0]["doubt"] for it in caveats(report) if it.kind != "provisional"
        )
        table.finish()
    assert "WITHOUT THEIR OWN SIGNATURE" in live["alert"]
    assert shown(Sitting(seed=3).finish())[0]["alert"] == ""


def test_the_champion_follows_the_result_and_not_the_next_deal():
    def kinds(dealer):
        return [moment["kind"] for moment in frame(snapshot(dealer, champions=("Ann",)))["moments"]]

    assert kinds(finished("pokeruno")) == ["result", "champion"]
    assert kinds(deal("pokeruno")) == []


def test_every_step_of_a_real_game_makes_a_frame(toy):
    for game in ("pokeruno", "dvorak"):
        circle = Circle(Sitting(game))
        while not (status := circle.nodes[0].status(0)).is_choosing:
            assert len(json.loads(sent(Snapshot("game", game=status)))["position"]["seats"]) == 2
            circle.settle(rounds=1)
