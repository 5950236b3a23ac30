"""The screens with no terminal and no network: a stage that only paints, and a table on the plain dealer."""

import random
from dataclasses import replace

from cli.present.preferences import Preferences
from cli.tui.kit.decoder import Click, Press
from cli.tui.kit.gate import InputGate
from cli.tui.router import Router
from engine import bots
from engine.game import Choose, Setup
from engine.games import GAMES
from engine.plain import PlainDealer
from p2p.client.commands import Play
from p2p.client.model import Line, Lobby, Member, Snapshot, TableSettings
from p2p.client.plans import Join
from p2p.deck.task_name import TaskName
from p2p.lockstep.status import GameStatus, Result, SeatStatus

NAMES = ("Ann", "Bob", "Cy", "Dee", "Eve", "Finn", "Gus", "Hal")
SMALLEST = 79, 24
"""What Windows leaves of 80x24."""


class Stage:
    interface = None

    def __init__(self, size=SMALLEST, ascii=False):
        self.size = size
        self.ascii = ascii
        self.gate = InputGate({})
        self.now = 0.0
        self.bells = 0
        self.exited = False
        self.timers = []
        self.jobs = []

    def show(self, screen):
        if self.gate.screen is not screen:
            self.gate.screen.on_hidden()
        self.gate.screen = screen

    @property
    def screen(self):
        return self.gate.screen

    def exit(self):
        self.exited = True

    def bell(self):
        self.bells += 1

    def copy(self, text):
        self.clipboard = text

    def post(self, action):
        action()

    def later(self, seconds, action):
        self.timers.append(action)

    def spawn(self, work):
        self.jobs.append(work)

    def work(self):
        while self.jobs:
            self.jobs.pop(0)()

    @property
    def canvas(self):
        return self.gate.paint(*self.size, self.now, ascii=self.ascii)

    @property
    def text(self):
        return self.canvas.text()

    def press(self, *keys):
        for key in keys:
            self.deliberately(Press(key))

    def deliberately(self, event):
        """As someone does who looks at the screen first, and takes their time."""
        self.draw()
        self.now += 2.5
        self.gate.handle(event, self.now)

    def receive(self, data, after_s=2.5):
        """What the terminal sends in one piece, after a pause. A frame follows if one is asked for."""
        self.wait(after_s)
        if self.gate.feed(data, self.now):
            self.draw()

    def wait(self, seconds):
        end = self.now + seconds
        while (due := self.gate.due_s) is not None and due <= end:
            self.now = max(self.now, due)
            self.gate.wake(self.now)
            self.draw()
        self.now = end

    def draw(self):
        self.frame = self.gate.paint(*self.size, self.now, ascii=self.ascii)

    def type(self, text):
        self.press(*text)

    def click(self, text):
        self.deliberately(Click(*self.find(text)))

    def find(self, text):
        canvas = self.canvas
        places = [
            (x, y)
            for y, row in enumerate(canvas.cells)
            for x in range(len(row))
            if row[x] and "".join(row[x : x + 2 * len(text)]).startswith(text)
        ]
        assert places, f"{text!r} is not in:\n{canvas.text()}"
        return places[0]


def members(names):
    keys = [bytes([seat]) * 32 for seat in range(len(names))]
    return tuple(
        Member(key, name, me=not seat, opener=not seat)
        for seat, (name, key) in enumerate(zip(names, keys, strict=True))
    )


class Practice(Stage):
    """The user sits in seat 0. The other seats move only in `others_play`."""

    def __init__(self, dealer, names=NAMES, **stage):
        super().__init__(**stage)
        self.dealer = dealer
        self.names = names[: len(dealer.hands)]
        self.sent = []
        self.lines = ()
        self.lobby = Lobby(
            "Ann's table", TableSettings(dealer.game.name), len(self.names), members(self.names)
        )
        self.router = Router(self, Preferences(), Join(), self.send, lambda _: self.exit())
        self.steps = 1
        self.publish()

    @property
    def status(self):
        need = self.dealer.need
        choosing = isinstance(need, Choose)
        seats = tuple(
            SeatStatus(m.name, m.key, m.me, None, None, False, None, False, None if choosing else tuple(hand))
            for m, hand in zip(members(self.names), self.dealer.hands, strict=True)
        )
        everyone = tuple(range(len(seats)))
        return GameStatus(
            b"game",
            seats,
            self.dealer.view(0),
            (0, self.steps),
            TaskName.MOVE if choosing else TaskName.CLOSED,
            (need.seat,) if choosing else (),
            everyone,
            7,
            everyone if len(seats) > 2 else (),
            (),
            None if choosing else Result(need.winners, b"head"),
            not choosing,
            None,
        )

    def publish(self, seats=None, **changes):
        """`seats` maps a seat to changes in its status."""
        status = self.status
        changed = tuple(replace(seat, **(seats or {}).get(n, {})) for n, seat in enumerate(status.seats))
        game = replace(status, seats=changed, **changes)
        self.router.update(Snapshot("game", lobby=self.lobby, game=game, lines=self.lines))

    def resign(self, seat):
        self.dealer.leave((seat,))
        self.steps += 1
        self.publish()

    def hear(self, kind, text, name=None, command=None):
        self.lines += (Line(len(self.lines), kind, text, name, command),)
        self.publish()

    def send(self, command):
        self.sent.append(command)
        if isinstance(command, Play):
            self.dealer.play(command.move)
            self.steps += 1

    @property
    def played(self):
        return [command.move for command in self.sent if isinstance(command, Play)]

    def others_play(self):
        rng = random.Random(self.steps)
        while isinstance(need := self.dealer.need, Choose) and need.seat != 0:
            self.dealer.play(bots.choose("easy", self.dealer.view(need.seat), rng))
            self.steps += 1
            self.publish()
        self.publish()


def deal(game, players=2, seed=0):
    return PlainDealer.start(GAMES[game], Setup(players, first=0), random.Random(seed))


def random_move(dealer, rng, avoid=None):
    moves = dealer.game.moves(dealer.state, tuple(sorted(dealer.pile(dealer.need.source))))
    dealer.play_legal(rng.choice([move for move in moves if move.kind != avoid]))


def asking(game, ask, players=2, choices=2):
    """A dealer at the first moment, in seeded random games, at which seat 0 has this choice to make."""
    for seed in range(2000):
        dealer, rng = deal(game, players, seed), random.Random(seed)
        while isinstance(need := dealer.need, Choose) and dealer.state.turn < 200:
            if (need.seat, need.ask) == (0, ask) and len(dealer.view(0).moves()) >= choices:
                return dealer
            random_move(dealer, rng, avoid="showdown")
    raise AssertionError(f"no game came to {ask}")


def finished(game, players=2, seed=0):
    dealer, rng = deal(game, players, seed), random.Random(seed)
    while isinstance(dealer.need, Choose):
        random_move(dealer, rng)
    return dealer
