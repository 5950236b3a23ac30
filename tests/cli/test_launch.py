"""Launch time is spent on imports, so the heavy ones must wait until they are needed."""

import subprocess
import sys

import pytest

from cli.tui.home import SUBTITLE
from engine.games import GAMES
from tests.support.paths import ROOT

NEVER = {"trio", "zeroconf", "multiprocessing", "engine.network", "cli.web", "h11", "segno", "cli.headless"}
NEVER |= {"engine.pokeruno", "engine.dvorak"}


@pytest.mark.parametrize(
    ("modules", "unneeded"),
    [
        (
            "cli.commands.home, cli.tui.kit.terminal, cli.tui.home",
            {"cryptography", "nacl", "cli.present.games", "p2p.client.commands", "p2p.client.model"},
        ),
        ("p2p.deck.shuffle, p2p.deck.linear", {"engine.game"}),
        ("cli.commands.verify", {"prompt_toolkit", "wcwidth", "asyncio"}),
    ],
    ids=["the home screen", "a worker that checks proofs", "verify"],
)
def test_nothing_heavy_is_imported_early(modules, unneeded):
    script = f"import sys, cli.main, {modules}; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert not (NEVER | unneeded).intersection(imported)


def test_the_home_screen_names_every_game():
    assert " and ".join(game.title for game in GAMES.values()) == SUBTITLE
