"""Real nodes and real storage, on a simulated clock, network and disk."""

import heapq
import itertools
import random

from engine import bots
from engine.game import Move
from p2p.lockstep.node import Node
from tests.support.disk import Disk, PowerCut
from tests.support.sitting import seats_and_terms

MAX_WORK_AT_ONCE = 100_000
SHOWDOWN_AFTER_S = 30
GAMES = ("pokeruno", "dvorak", "high-card", "high-card")
"""High card has one choice for each seat, so its faults fall around the result."""


class Host:
    """A laptop. A two-faced seat is two of them with the same keys, each unaware of the other."""

    def __init__(self, world, local, honest=True):
        self.world, self.local, self.seat, self.honest = world, local, local.seat, honest
        self.rng = random.Random(world.rng.random())
        self.disk = Disk(self.rng)
        self.drop_after_s = world.rng.choice([8, 8, 15, 30])
        self.thinking_about = None
        self.gone_for_good = False
        self.forgotten = set()
        """The ids of records that it signed, and lost to a restored backup."""
        self.dies_after = None
        """A kind of ballot. The next one that it sends is the last thing that it does."""
        self._busy = False
        self.node = None
        self._boot(Node.begin(world.terms, [local], self.disk.log, self.disk.keys, world.now_s))

    def _boot(self, node):
        self.node, self.thinking_about = node, None
        node.drop_after_s = self.drop_after_s

    def crash(self, *, power=True):
        self.node = None
        if power:
            self.disk.lose_power()
        self.world.unplug(self)
        if not self.gone_for_good:
            self.world.later(self.rng.choice([0.2, 2, 10, 25]), self.restart)

    def restart(self):
        if self.node is None and not self.gone_for_good:
            if self.disk.full:
                self.world.later(2, self.restart)
                return
            self.do(
                lambda: self._boot(Node.resume(self.disk.log, self.disk.keys, self.world.now_s)), boot=True
            )

    def do(self, action, boot=False):
        """Give the node an input, and let it work until it is idle."""
        if self.node is None and not boot:
            return
        self.world.acting = self
        try:
            action()
            for _ in range(MAX_WORK_AT_ONCE):
                busy = self.node.advance()
                self._send()
                if self.node is None:
                    return
                if not busy:
                    break
            else:
                raise AssertionError("a node never goes idle")
        except PowerCut:
            self.crash()
            return
        self.world.watcher.after_work(self)
        tip = self.node.machine.tip
        if self.thinking_about is not tip and tip.task.name == "move" and self.node.choice():
            self.thinking_about = tip
            self.world.later(self.rng.uniform(0, self.world.think_s), lambda: self.do(self._move))

    def receive(self, connection, message):
        """As in the program, messages that come while the node is busy are worked on together."""
        if self.node:
            self.node.receive(connection, message)
            if not self._busy:
                self._busy = True
                self.world.later(self.rng.uniform(0, self.world.delay_s), self._work)

    def _work(self):
        self._busy = False
        self.do(lambda: None)

    def _move(self):
        self.thinking_about = None
        if view := self.node.choice():
            level = "easy" if self.rng.random() < 0.2 else "normal"
            # Dvorak Poker can go on for long after the last fault, unless someone ends it.
            ends = Move("showdown") in view.moves() and self.world.now_s > SHOWDOWN_AFTER_S
            self.node.play(Move("showdown") if ends else bots.choose(level, view, self.rng))

    def _send(self):
        for connection, message in self.node.outbox():
            self.world.watcher.on_send(self, message)
            self.world.carry(self, connection, message)
        if self.dies_after and self.node.machine.kept:
            last = self.node.machine.kept[-1]
            if getattr(last, "kind", None) == self.dies_after and last.seat == self.seat:
                self.dies_after, self.gone_for_good = None, self.rng.random() < 0.7
                self.node = None
                # What it has sent is on its way, and some of that arrives.
                self.world.later(self.rng.uniform(0, 2 * self.world.delay_s), self.crash)


class World:
    def __init__(self, seed, watcher):
        self.rng = rng = random.Random(seed)
        self.watcher = watcher
        game = GAMES[seed % len(GAMES)]
        players = rng.choice([2, 3, 3, 3, 4, 4] + [5, 5] * (game != "pokeruno"))
        self.seats, self.terms = seats_and_terms(game, players, seed)
        self.now_s = 0.0
        self.think_s = rng.choice([8, 16] if game == "high-card" else [1, 4])
        self.grace_s = rng.choice([-2, -2, 1, 30])
        """With none, as in release 1, whims become votes that cross."""
        self.delay_s, self.duplicates = rng.choice([0.01, 0.3, 1.5]), rng.choice([0, 0.1])
        self.acting = None
        self.blocked = set()
        """Ordered pairs of hosts between which nothing arrives."""
        self.apart = set()
        """Pairs that never connect, whatever else happens."""
        self.connections = {}
        self._queue, self._serial = [], itertools.count()
        self.hosts = [Host(self, local) for local in self.seats]

    def later(self, wait_s, action):
        heapq.heappush(self._queue, (self.now_s + wait_s, next(self._serial), action))

    def run(self, until_s, done):
        self.later(0, self._tick)
        for second in range(1, until_s):
            while self._queue[0][0] < second:
                self.now_s, _, action = heapq.heappop(self._queue)
                action()
            if done():
                return

    def _tick(self):
        self.later(1, self._tick)
        for a, b in itertools.combinations(self.hosts, 2):
            pair = frozenset((a, b))
            reachable = not {(a, b), (b, a)} & self.blocked and pair not in self.apart and a.seat != b.seat
            if pair not in self.connections and reachable and a.node and b.node:
                self._connect(a, b)
            elif pair in self.connections and not reachable and self.rng.random() < 0.1:
                self.hang_up(pair)
        for host in self.hosts:
            host.do(lambda host=host: host.node.tick(self.now_s))

    def _connect(self, a, b):
        connection = self.connections[frozenset((a, b))] = next(self._serial), a, b
        a.node.connect(connection, b.local.signer.key)
        b.node.connect(connection, a.local.signer.key)

    def hang_up(self, pair):
        connection = self.connections.pop(pair)
        for host in connection[1:]:
            if host.node:
                host.node.disconnect(connection)

    def unplug(self, host):
        for pair in [pair for pair in self.connections if host in pair]:
            self.hang_up(pair)

    def carry(self, sender, connection, message):
        receiver = connection[2] if connection[1] is sender else connection[1]

        def arrive():
            current = self.connections.get(frozenset(connection[1:])) is connection
            if current and (sender, receiver) not in self.blocked:
                receiver.receive(connection, message)

        for _ in range(1 + (self.rng.random() < self.duplicates)):
            self.later(self.rng.uniform(0, self.delay_s), arrive)
