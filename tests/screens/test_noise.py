"""The real screens under a clumsy hand and a noisy terminal. NOISE_SEEDS=1000 runs more seeds.

Input comes as gestures: a tap, a held key, a double click, a paste. One gesture may send one move at most,
only if it holds a confirmation, and only the move that the frame before it was showing. The judge reads
the frames as text, and knows nothing of how the screens keep that promise.
"""

import os
import random

import pytest

from cli.present.text import cells, in_ascii, unstyled
from engine.game import Choose
from p2p.client.commands import Play, Say
from tests.support.screens import Gathering, at_home
from tests.support.sequences import UNKNOWN
from tests.support.stage import NAMES, Practice, deal, random_move

SEEDS = int(os.environ.get("NOISE_SEEDS", 12))
GESTURES = 45
TABLES = [("pokeruno", 2), ("pokeruno", 4), ("dvorak", 2), ("dvorak", 3), ("dvorak", 8)]
SIZES = [(79, 24), (80, 24), (80, 24), (81, 27), (100, 30), (80, 23), (40, 10)]
ARROWS = ["\x1b[A", "\x1b[B", "\x1b[C", "\x1bOD", "\t", "\x1b[Z"]
KEYS = [*"\r" * 14, *"aabbdes135ycoplvh/?иé\x7f ", *"\x1b" * 4, *ARROWS]


def squeezed(text):
    return "".join(map(in_ascii, cells(text))).replace(" ", "")


class NoisyTable(Practice):
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        dealer = deal(*TABLES[seed % len(TABLES)], seed)
        for _ in range(rng.randrange(25)):
            if isinstance(dealer.need, Choose):
                random_move(dealer, rng, avoid="showdown")
        self.allowed = False
        self.games = 0
        super().__init__(dealer, ascii=rng.random() < 0.2)
        self.others_play()
        self.draw()

    def publish(self, **changes):
        super().publish(game_id=bytes([self.games]), **changes)

    def send(self, command):
        if isinstance(command, Play):
            seen = self.before.text()
            assert self.allowed, f"{command} was not confirmed, on:\n{seen}"
            words = unstyled(self.router.table.scene.in_words(command.move)).rstrip(".")
            assert squeezed(words) in squeezed(seen), f"{words!r} was not shown on:\n{seen}"
            assert "confirm" in seen.lower(), f"{words!r} was not staged on:\n{seen}"
            assert command.position == self.status.position
            self.allowed = False
        super().send(command)

    def spawn(self, work):
        """No bot thinks of a hint, which would take most of the time. `others` makes hints arrive."""

    def gesture(self):
        self.wait(self.rng.choice([0.2, 0.4, 0.4, 1.2]))
        self.before, self.allowed = self.frame, False
        weights = {
            self.tap: 12,
            self.hold: 1,
            self.click_about: 3,
            self.burst: 1,
            self.garbage: 2,
            self.resize: 1,
            self.others: 2,
        }
        self.rng.choices(list(weights), list(weights.values()))[0]()
        self.wait(0.2)
        if self.router.table.status.result and self.rng.random() < 0.3:
            self.dealer = deal(self.dealer.game.name, len(self.names), self.rng.random())
            self.games += 1
            self.publish()
            self.draw()
        elif self.status.position != self.router.table.status.position and self.rng.random() < 0.8:
            self.others_play()
            self.draw()

    def tap(self):
        key = self.rng.choice(KEYS)
        self.allowed = key in "\ry"
        self.receive(key, 0)

    def hold(self):
        key = self.rng.choice("\r\r\r\rbey ")
        self.allowed = key in "\ry"
        self.receive(key, 0)
        self.receive(key, self.rng.uniform(0.2, 0.7))
        for _ in range(self.rng.randrange(2, 6)):
            if self.rng.random() < 0.3:
                self.others_play()
            self.receive(key, self.rng.uniform(0.03, 0.1))

    def click_about(self):
        areas = [area for area, _ in self.frame.targets] or [self.frame.whole]
        area = self.rng.choice(areas)
        self.allowed = True
        for after_s in (0, self.rng.uniform(0.05, 0.45))[: self.rng.choice([1, 2, 2])]:
            self.receive(f"\x1b[<0;{area.x + 1};{area.y + 1}M\x1b[<0;{area.x + 1};{area.y + 1}m", after_s)

    def burst(self):
        """Text pasted into a terminal that does not mark pastes, or keys that a stalled connection held."""
        keys = "".join(self.rng.choices([*"\r\r\rabe15", *ARROWS], k=self.rng.randrange(2, 9)))
        self.allowed = "\r" in keys
        self.receive(keys, 0)

    def garbage(self):
        whole = [*UNKNOWN, "\x1b[200~b\r\r\x1b[201~", "\x1b[<35;9;9M", "\x1b[M0!!"]
        data = self.rng.choice(whole)
        at = self.rng.randrange(len(data))
        if self.rng.random() < 0.3:
            data, at = "\x1b" + self.rng.choice("bey\r"), 0
        self.receive(data[:at], 0)
        self.receive(data[at:], self.rng.choice([0.01, 0.3]))

    def resize(self):
        self.size = self.rng.choice(SIZES[:5] if self.size in SIZES[5:] else SIZES)
        self.draw()

    def others(self):
        rng, table = self.rng, self.router.table
        rivals = [seat for seat in self.dealer.state.playing if seat]
        happening = rng.randrange(5)
        if happening == 0 and len(rivals) > 1 and not self.status.result:
            self.resign(rng.choice(rivals))
        elif happening == 1:
            self.hear("chat", "b\r\x1b[2J e", NAMES[1])
        elif happening == 2:
            self.hear("refused", "Too much chat.", command=Say("hi"))
        elif happening == 3 and table.choosing_at:
            table.picker.suggest(rng.choice(table.status.view.moves()))
        else:
            self.publish(seats={1: {"silent_s": 9}})
        self.draw()


@pytest.mark.parametrize("first", range(0, SEEDS, 6))
def test_noise_breaks_nothing_and_sends_no_move_that_was_not_shown_and_confirmed(first):
    moves = 0
    for seed in range(first, first + 6):
        table = NoisyTable(seed)
        for _ in range(GESTURES):
            table.gesture()
        moves += len(table.played)
    assert moves, "The noise never got a move through, so it tested nothing."


@pytest.mark.parametrize(("make", "keys"), [(at_home, ""), (at_home, "t1"), (at_home, "t2"), (Gathering, "")])
def test_noise_breaks_no_other_screen(make, keys):
    """These are the home screen with its forms, both guided games, and the lobby."""
    rng, stage = random.Random(keys), make()
    stage.press(*keys)
    stage.draw()
    frames = set()
    for _ in range(60):
        area = rng.choice([area for area, _ in stage.frame.targets] or [stage.frame.whole])
        click = f"\x1b[<0;{area.x + 1};{area.y + 1}M"
        stage.receive(rng.choice([*KEYS, *"gjtx", *UNKNOWN[:4], *[click] * 9]), rng.choice([0.1, 1.5]))
        frames.add(stage.frame.text())
    assert len(frames) > 5
