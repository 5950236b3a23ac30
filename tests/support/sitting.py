"""A whole table in one process, around one machine, with every secret at the test's disposal."""

import hashlib
import random

from engine import bots
from engine.games import rules_version_for
from p2p import wire
from p2p.deck.choice import Choice
from p2p.deck.cipher import decrypt
from p2p.lockstep import author, voting
from p2p.lockstep.keyring import LocalSeat
from p2p.log import records
from p2p.log.framing import LOG_HEADING, frame
from p2p.log.machine import Machine, Verdict
from p2p.log.signing import Signer
from p2p.log.terms import Player, Terms
from p2p.log.viewer import Viewer

NAMES = ("North", "East", "South", "West", "Red", "Green", "Blue", "Gold")
MAX_ENTRIES = 50_000


def fixed(*parts):
    return hashlib.sha256(repr(parts).encode()).digest()


def seats_and_terms(game="pokeruno", players=2, seed=0, house_rules=(), first=None):
    seats = [LocalSeat(s, Signer(fixed("identity", s)), fixed("seed", seed, s)) for s in range(players)]
    seated = tuple(Player(s.signer.key, NAMES[s.seat], fixed("nonce", seed, s.seat), False) for s in seats)
    return seats, Terms(
        game, rules_version_for(game, house_rules), house_rules, first, seated, bytes(16), 1_798_000_000
    )


def log_of(terms, kept):
    return LOG_HEADING + b"".join(map(frame, [terms.encode(), *(record.raw for record in kept)]))


class Sitting:
    def __init__(self, game="pokeruno", players=2, seed=0, level="normal", **terms):
        self.seats, self.terms = seats_and_terms(game, players, seed, **terms)
        self.machine = Machine(self.terms)
        self.rng = random.Random(seed)
        self.pick = lambda view: bots.choose(level, view, self.rng)
        self.secretive = set()
        self._viewers = [Viewer({local.seat: local.seed}) for local in self.seats]

    @classmethod
    def of(cls, terms, seats, kept=()):
        """At a game that was played elsewhere, with the secrets of these seats only."""
        sitting = cls.__new__(cls)
        sitting.terms, sitting.machine, sitting.secretive = terms, Machine(terms), set()
        own = {local.seat: local for local in seats}
        sitting.seats = [own.get(seat) for seat in range(len(terms.players))]
        sitting._viewers = [local and Viewer({local.seat: local.seed}) for local in sitting.seats]
        for record in kept:
            sitting.machine.offer(record)
        return sitting

    def fork(self, count=None):
        """Another honest machine that has seen the same records, or the first `count` of them."""
        other = Sitting.__new__(Sitting)
        other.__dict__.update(self.__dict__, machine=Machine(self.terms))
        for record in self.machine.kept[:count]:
            other.machine.offer(record)
        return other

    @property
    def tip(self):
        return self.machine.tip

    @property
    def due(self):
        return [seat for seat in self.tip.task.writers if seat not in self.machine.filed]

    def log(self):
        return log_of(self.terms, self.machine.kept)

    def prover(self, seat):
        return author.prover(self.tip, seat, self.seats[seat].seed)

    def view(self, seat):
        return self._viewers[seat].view(self.tip, seat, choosing=True)

    def deck(self):
        return decrypt(self.tip.state.deck, sum(self.prover(seat).secret for seat in self.tip.state.staying))

    def payload(self, seat, move=None):
        if self.tip.task.name == "open" and seat in self.secretive:
            return None
        if isinstance(self.tip.task, Choice):
            move = move or self.pick(self.view(seat))
        return self.tip.task.write(self.prover(seat), move)

    def sign(self, seat, kind, drops, *fields):
        return records.sign(self.seats[seat].signer, self.terms, kind, drops, *fields)

    def entry(self, seat, payload, **changes):
        """Any payload, correctly signed at the present position, but for the changes."""
        fields = {
            "drops": self.tip.drops,
            "step": self.tip.number,
            "previous": self.tip.head,
            "state": self.tip.state_hash,
            "freed": voting.releases(self.machine, seat),
            "task": self.tip.task.name,
            "encoded": wire.pack(payload),
        }
        return self.sign(seat, "entry", *(fields | changes).values())

    def ballot(self, seat, kind, proposal, at=None):
        step = at or self.tip
        return self.sign(seat, kind, *proposal, *((step.number, step.head) if kind == "vote" else ()))

    def keep(self, *made):
        for record in made:
            assert self.machine.offer(record) is Verdict.KEPT

    def write(self, seat=None, move=None):
        seat = self.due[0] if seat is None else seat
        cheats = dict(self.machine.cheats)
        entry = self.entry(seat, self.payload(seat, move))
        self.keep(entry)
        assert self.machine.cheats == cheats
        return entry

    def until(self, reached):
        """Play on to a task's name, or until a test of this sitting holds."""
        test = reached if callable(reached) else lambda sitting: sitting.tip.task.name == reached
        for _ in range(MAX_ENTRIES):
            if test(self):
                return self
            assert self.due, f"the game ended before {reached}"
            self.write()
        raise AssertionError("the game does not end")

    def finish(self):
        return self.until("closed")

    def drop(self, *silent):
        """Those who stay drop whoever resigned or cheated, and the silent."""
        proposal = voting.wanted_proposal(self.machine, silent)
        members = proposal.members(len(self.seats))
        self.keep(*(self.ballot(seat, kind, proposal) for kind in ("back", "vote") for seat in members))
        return self

    def resign(self, seat):
        self.keep(self.sign(seat, "resign", self.tip.drops))
        return self
