"""Real nodes that hand each other messages directly, with no faults and no clock but the test's."""

import itertools
import random

from engine import bots
from p2p import wire
from p2p.lockstep.keyring import Keyring
from p2p.lockstep.node import Node
from tests.support.disk import Disk

MAX_ROUNDS = 20_000


class Circle:
    def __init__(self, sitting, seats=None, links=None):
        """The sitting's game so far, taken up by some of its seats as if they had played it all along."""
        self.sitting, self.terms, self.now_s = sitting, sitting.terms, 0.0
        self.rng = random.Random(0)
        self.disks, self.nodes, self.links = {}, {}, set()
        for seat in range(len(sitting.seats)) if seats is None else seats:
            disk = self.disks[seat] = Disk(self.rng)
            Keyring.create(self.terms, [sitting.seats[seat]], disk.keys)
            disk.log.append(sitting.log())
            self.nodes[seat] = Node(Keyring.load(disk.keys), disk.log, self.now_s)
        for pair in itertools.combinations(self.nodes, 2) if links is None else links:
            self.connect(*pair)

    def restart(self, seat):
        self.nodes[seat] = Node.resume(self.disks[seat].log, self.disks[seat].keys, self.now_s)
        for a, b in list(self.links):
            if seat == a:
                self.connect(a, b)

    def connect(self, a, b):
        for near, far in ((a, b), (b, a)):
            self.links.add((near, far))
            self.nodes[near].connect(far, self.key(far))

    def join(self, other, seat):
        """A seat comes back, with the node that it has in another circle."""
        self.nodes[seat], self.disks[seat] = other.nodes[seat], other.disks[seat]
        self.nodes[seat].tick(self.now_s)
        for peer in self.nodes.keys() - {seat}:
            self.connect(seat, peer)
        return self

    def key(self, seat):
        return self.terms.players[seat].key if seat < len(self.terms.players) else bytes(32)

    def inject(self, sender, seat, *made):
        """Records that reach one node from a seat that has no node here."""
        self.nodes[seat].connect(sender, self.key(sender))
        self.nodes[seat].receive(sender, ("records", self.terms.id, 0, len(made), tuple(r.raw for r in made)))

    def settle(self, rounds=None):
        for _ in range(rounds or MAX_ROUNDS):
            busy = False
            for seat, node in self.nodes.items():
                busy |= node.advance()
                for peer, message in node.outbox():
                    if (seat, peer) in self.links and peer in self.nodes:
                        self.nodes[peer].receive(seat, wire.unpack(wire.pack(message)))
                        busy = True
            if not busy:
                return self
        assert rounds, "the nodes never go idle"
        return self

    def wait(self, seconds):
        for _ in range(seconds):
            self.now_s += 1
            for node in self.nodes.values():
                node.tick(self.now_s)
            self.settle()
        return self

    def play(self, moves=MAX_ROUNDS):
        for _ in range(moves):
            self.settle()
            node = next((node for node in self.nodes.values() if node.choice()), None)
            if node is None:
                break
            node.play(bots.choose("normal", node.choice(), self.rng))
        return self.settle()

    def log(self, seat):
        return self.disks[seat].log.read()
