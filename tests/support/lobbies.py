"""Tables that pass notes to each other directly, on a clock that the test turns."""

import os
from types import SimpleNamespace

from engine.game import Event
from p2p import wire
from p2p.audit.ledger import Ledger
from p2p.audit.match import GameResult
from p2p.errors import UserError
from p2p.lobby.attendee import LocalPlayer
from p2p.lobby.commands import Nudge, Rematch, Say, Start
from p2p.lobby.following import Begin
from p2p.lobby.model import TableSettings
from p2p.lobby.peer import LobbyPeer
from p2p.lockstep.status import Result, SeatStatus
from p2p.log.signing import Signer


class Person:
    def __init__(self, room, name, signer, watches=False, screen=False):
        self.room, self.key = room, signer.key
        self.lines, self.orders, self.results = [], [], []
        player = LocalPlayer(signer, name, watches, unattended=not screen)
        self.table = LobbyPeer(player, room.table_id, Ledger(room.table_id), self._tell, lambda: room.unix_s)

    def _tell(self, kind, text, name):
        self.lines.append((kind, text, name))

    def said(self, kind):
        return [text for said, text, _ in self.lines if said == kind]

    def do(self, command):
        self.table.handle(command, self.room.now_s)
        self.room.settle()

    def ready(self):
        self.do(Rematch())

    def start(self):
        self.do(Start())

    def say(self, text):
        self._chat(Say(text))

    def nudge(self):
        self._chat(Nudge())

    def _chat(self, command):
        try:
            self.do(command)
        except UserError as error:
            self._tell("refused", str(error), None)

    @property
    def lobby(self):
        return self.table.view()

    @property
    def signed(self):
        return [order for order in self.orders if isinstance(order, Begin) and order.seats]


class Room:
    def __init__(self, eager=False, game="pokeruno", players=None, bots=0, first=None, **settings):
        self.now_s, self.unix_s, self.table_id = 0.0, 1_800_000_000, b""
        self.opener = ann = Person(self, "Ann", Signer(os.urandom(32)), screen=not eager)
        ann.table.leadership.open_table(
            "Friday", TableSettings(game, **settings), first, players, bots, "normal"
        )
        self.host, self.table_id, self.people = ann.table._me.host, ann.table.id, {ann.key: ann}
        self.settle()

    def enter(self, name, watches=False, through=None, signer=None, screen=False):
        person = Person(self, name, signer or Signer(os.urandom(32)), watches, screen)
        self.people[person.key] = person
        self.link(person, through or self.opener)
        return person

    def link(self, one, other):
        one.table.company.connect(other.key, self.now_s)
        other.table.company.connect(one.key, self.now_s)
        self.settle()

    def vanish(self, person):
        del self.people[person.key]
        for other in self.people.values():
            if person.key in other.table.company._gossip.connected:
                other.table.company.disconnect(person.key, self.now_s)
        self.settle()

    def wait(self, seconds):
        for _ in range(seconds):
            self.now_s += 1
            self.settle()

    def settle(self):
        for _ in range(50):
            quiet = True
            for person in self.people.values():
                person.orders += person.table.update(self.now_s, None, person.results, ())
                for to, note in person.table.company.outbox():
                    quiet = False
                    if to in self.people and self.people[to].table.id == person.table.id:
                        self.people[to].table.company.receive(
                            person.key, wire.unpack(wire.pack(note)), self.now_s
                        )
            if quiet:
                return
        raise AssertionError("the notes never stop")

    def progress(self, task, awaited=(), winners=None, began=0):
        """Tell everyone who follows a game how it stands."""
        for person in self.people.values():
            if terms := person.table.game.terms:
                seats = [
                    SeatStatus(
                        it.name, it.key, it.key == person.key, None, None, False, None, False, None, it.bot
                    )
                    for it in terms.players
                ]
                if winners is not None:
                    person.results = [GameResult.of(terms, winners, True, False)]
                person.table.game.status = SimpleNamespace(
                    game_id=terms.id,
                    is_agreeing=task == "agree",
                    coin_may_be_out=task not in ("agree", "commit"),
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
