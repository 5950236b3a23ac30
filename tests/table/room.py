"""Tables that pass notes to each other directly, on a clock that the test turns."""

import os
from types import SimpleNamespace

from engine.game import Event
from p2p import wire
from p2p.lockstep.status import Result, SeatStatus
from p2p.log.signing import Signer
from p2p.table import lobby
from p2p.table.gathering import Gathering
from p2p.table.model import Host
from p2p.table.notes import Note
from p2p.table.table import Begin, Guest, Table


class Person:
    def __init__(self, room, name, role, signer, gathering=None):
        self.room, self.key = room, signer.key
        self.lines, self.orders = [], []
        self.table = Table(
            Guest(signer, name, role), room.table_id, gathering, self._tell, lambda: room.unix_s
        )

    def _tell(self, kind, text, name):
        self.lines.append((kind, text, name))

    def said(self, kind):
        return [text for said, text, _ in self.lines if said == kind]

    def do(self, command):
        self.table.obey(command, self.room.now_s)
        self.room.settle()

    @property
    def lobby(self):
        return lobby.picture(self.table, "Friday", None, lambda *_: False, self.room.now_s)

    @property
    def signed(self):
        return [order for order in self.orders if isinstance(order, Begin) and order.seats]


class Room:
    def __init__(self, eager=False, **plan):
        self.now_s, self.unix_s = 0.0, 1_800_000_000
        signer = Signer(os.urandom(32))
        plan = Host(**{"game": "pokeruno", **plan})
        self.gathering = Gathering(plan, signer.key, "Ann", os.urandom(16), starts_when_full=eager)
        self.table_id = self.gathering.table_id
        self.opener = Person(self, "Ann", "open", signer, self.gathering)
        self.people = {signer.key: self.opener}
        self.settle()

    def enter(self, name, role="sit", through=None, signer=None):
        person = Person(self, name, role, signer or Signer(os.urandom(32)))
        self.people[person.key] = person
        self.link(person, through or self.opener)
        return person

    def link(self, one, other):
        one.table.board.link(other.key, self.now_s)
        other.table.board.link(one.key, self.now_s)
        self.settle()

    def vanish(self, person):
        del self.people[person.key]
        for other in self.people.values():
            if person.key in other.table.board.links:
                other.table.board.unlink(person.key, self.now_s)
        self.settle()

    def wait(self, seconds):
        for _ in range(seconds):
            self.now_s += 1
            self.settle()

    def settle(self):
        for _ in range(50):
            quiet = True
            for person in self.people.values():
                person.orders += person.table.update(self.now_s)
                for to, note in person.table.board.outbox():
                    quiet = False
                    if to in self.people:
                        self.people[to].table.receive(
                            person.key, Note.read(wire.unpack(wire.pack(note))), self.now_s
                        )
            if quiet:
                return
        raise AssertionError("the notes never stop")

    def progress(self, task, awaited=(), winners=None, began=0):
        """Tell everyone who follows a game how it stands."""
        for person in self.people.values():
            if terms := person.table.terms:
                seats = [
                    SeatStatus(it.name, it.key, it.key == person.key, None, None, False, None, False, None)
                    for it in terms.players
                ]
                person.table.status = SimpleNamespace(
                    game_id=terms.id,
                    task=task,
                    awaited=awaited,
                    seats=seats,
                    trouble=None,
                    result=None if winners is None else Result(winners, bytes(32)),
                    view=SimpleNamespace(
                        history=[Event("turn", began if terms.first is None else terms.first)]
                    ),
                )
        self.settle()

    def finish(self, *winners, began=0):
        self.progress("closed", winners=winners, began=began)
