"""Tables that pass notes to each other directly, on a clock that the test turns."""

import os
from types import SimpleNamespace

from engine.game import Event
from p2p import wire
from p2p.audit.match import GameResult
from p2p.errors import UserError
from p2p.lobby.evening import Evening
from p2p.lobby.following import Begin
from p2p.lobby.host import LobbyHost
from p2p.lobby.model import Member, TableSettings
from p2p.lobby.notes import Note, Roster
from p2p.lobby.peer import LobbyPeer, LocalPlayer
from p2p.lobby.view import lobby_of
from p2p.lockstep.status import Result, SeatStatus
from p2p.log.signing import Signer


class Person:
    def __init__(self, room, name, role, signer, host=None, screen=False):
        self.room, self.key = room, signer.key
        self.lines, self.orders = [], []
        player, evening = LocalPlayer(signer, name, role, unattended=not screen), Evening(room.table_id)
        self.table = LobbyPeer(player, room.table_id, evening, self._tell, lambda: room.unix_s)
        if host:
            self.table.run_table(host)

    def _tell(self, kind, text, name):
        self.lines.append((kind, text, name))

    def said(self, kind):
        return [text for said, text, _ in self.lines if said == kind]

    def ready(self):
        self.table.get_ready()
        self.room.settle()

    def say(self, text):
        self._chat(lambda chat: chat.say(self.table.name_of(self.key), text, self.room.now_s))

    def nudge(self):
        self._chat(lambda chat: chat.nudge(self.table.game.status, self.room.now_s))

    def _chat(self, act):
        try:
            act(self.table.chat)
        except UserError as error:
            self._tell("refused", str(error), None)
        self.room.settle()

    def start(self):
        self.table.as_host().ask_to_start()
        self.ready()

    @property
    def lobby(self):
        return lobby_of(self.table, lambda *_: False, self.room.now_s)

    @property
    def signed(self):
        return [order for order in self.orders if isinstance(order, Begin) and order.seats]


class Room:
    def __init__(self, eager=False, game="pokeruno", players=None, bots=0, first=None, **settings):
        self.now_s, self.unix_s = 0.0, 1_800_000_000
        signer = Signer(os.urandom(32))
        members = (Member(signer.key, "Ann"),)
        roster = Roster(os.urandom(16), "Friday", TableSettings(game, **settings), 0, members, first)
        self.host = LobbyHost(signer.key, roster, players, starts_when_full=eager)
        self.host.open_with(bots, "normal")
        self.table_id = self.host.table_id
        self.opener = Person(self, "Ann", "open", signer, self.host)
        self.people = {signer.key: self.opener}
        self.settle()

    def enter(self, name, role="sit", through=None, signer=None, screen=False):
        person = Person(self, name, role, signer or Signer(os.urandom(32)), screen=screen)
        self.people[person.key] = person
        self.link(person, through or self.opener)
        return person

    def link(self, one, other):
        one.table.gossip.connect(other.key, self.now_s)
        other.table.gossip.connect(one.key, self.now_s)
        self.settle()

    def vanish(self, person):
        del self.people[person.key]
        for other in self.people.values():
            if person.key in other.table.gossip.connected:
                other.table.gossip.disconnect(person.key, self.now_s)
        self.settle()

    def wait(self, seconds):
        for _ in range(seconds):
            self.now_s += 1
            self.settle()

    def settle(self):
        for _ in range(50):
            quiet = True
            for person in self.people.values():
                person.orders += person.table.update(self.now_s, None, ())
                for to, note in person.table.gossip.outbox():
                    quiet = False
                    if to in self.people and self.people[to].table.id == person.table.id:
                        self.people[to].table.receive(
                            person.key, Note.read(wire.unpack(wire.pack(note))), self.now_s
                        )
            if quiet:
                return
        raise AssertionError("the notes never stop")

    def progress(self, task, awaited=(), winners=None, began=0):
        """Tell everyone who follows a game how it stands."""
        for person in self.people.values():
            if terms := person.table.game.terms:
                seats = [
                    SeatStatus(it.name, it.key, it.key == person.key, None, None, False, None, False, None)
                    for it in terms.players
                ]
                if winners is not None:
                    person.table.evening.add(GameResult.of(terms, winners, True, False), vouched=True)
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
