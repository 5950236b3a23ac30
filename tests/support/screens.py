"""Screens at prepared positions, and the plain mode with prepared input."""

import os
import subprocess
import sys
from types import SimpleNamespace

from cli.look import Look
from cli.plain.commands import TYPED_COMMANDS
from cli.plain.console import Console
from cli.plain.loop import InputLoop
from cli.plain.visit import LiveVisit
from cli.present.preferences import Preferences
from cli.tui.home import Home
from cli.tui.router import Router
from engine.cards import parse_cards
from engine.pokeruno.rules import Rules
from engine.variants.model import Variant
from p2p.client.model import Lobby, Snapshot, TableSettings
from p2p.client.plans import Join, Options
from p2p.store import settings
from tests.support.paths import ROOT
from tests.support.stage import NAMES, Practice, Stage, deal, members
from tests.support.terminal import PATIENCE_S


def prose(table):
    return " ".join(table.text.split())


def waiting(players=3):
    """Seat 0 has played, and another is choosing."""
    table = Practice(deal("pokeruno", players))
    while table.dealer.need.seat == 0:
        table.press("enter")
        table.publish()
    return table


class Gathering(Stage):
    def __init__(self, names=NAMES[:2], **lobby):
        super().__init__()
        self.sent = []
        self.router = Router(self, Preferences(), Join(), self.sent.append, print)
        self.lobby = Lobby(
            "Den", TableSettings("dvorak"), 8, members(names), addresses=("10.0.0.5:4000",), **lobby
        )
        self.router.update(Snapshot("lobby", lobby=self.lobby))


def at_home(name="Ann"):
    if name:
        settings.save(settings.Settings(name=name))
    stage = Stage()
    stage.home = Home(stage, Preferences(), Options(""))
    stage.home.arrive()
    stage.jobs.clear()  # The search for tables would never return.
    return stage


def pokeruno(board, hand, rules=(), **options):
    dealer = deal("pokeruno")
    dealer.hands[0] = list(parse_cards(hand))
    state = dealer.state._replace(board=parse_cards(board), hands=(len(dealer.hands[0]), 7), **options)
    dealer.state = state._replace(rules=Rules.of(Variant("pokeruno", tuple(rules))))
    dealer.events = [event for event in dealer.events if event.kind == "turn"]
    return Practice(dealer)


def dvorak(hand, *banks, river="", aces=""):
    """Seat 0 is to play its card to bank and its Action."""
    dealer = deal("dvorak", len(banks))
    dealer.hands[0] = list(parse_cards(hand))
    state = dealer.state._replace(
        banks=tuple(map(parse_cards, banks)),
        river=parse_cards(river),
        aces=(parse_cards(aces), *dealer.state.aces[1:]),
        hands=tuple(map(len, dealer.hands)),
    )
    dealer.state = state
    dealer.events = [event for event in dealer.events if event.kind == "turn"]
    return Practice(dealer)


QUICK = ("--name", "Ann", "--pace", "0")


def piped(lines, *args, module="cli"):
    done = subprocess.run(
        [sys.executable, "-m", module, *args],
        input=lines.encode(),
        capture_output=True,
        cwd=ROOT,
        timeout=PATIENCE_S,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
    )
    assert done.returncode == 0, done.stderr
    assert b"\x1b" not in done.stdout
    return done.stdout.decode(), done.stderr.decode()


def typed_by_a_person(monkeypatch, *news):
    console, sent, news = Console(Look()), [], iter([*news, Snapshot("ended")])
    monkeypatch.setattr(console, "typed", True)
    monkeypatch.setattr(console, "next", lambda reading: next(news))
    visit = LiveVisit(console, Preferences(), Join(), Options("Ann"))
    visit.session = SimpleNamespace(run=lambda: None, send=sent.append)
    InputLoop(visit, TYPED_COMMANDS).run()
    return sent
