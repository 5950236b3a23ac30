"""Laptops in one room. Each runs the real session, on a simulated clock and network and a home of its own."""

import contextlib
import contextvars
import functools
import os
import random
import secrets
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import trio
import trio.testing

from p2p.client import bots, log_exchange, session
from p2p.client.commands import Leave, Play, Rematch
from p2p.client.mailbox import Mailbox
from p2p.client.model import Snapshot
from p2p.client.plans import Options
from p2p.client.table import TableDriver
from p2p.lobby import formats
from p2p.lockstep import heartbeats
from p2p.log import records, signing
from p2p.net import channel, sockets
from p2p.net.addresses import Address
from p2p.store import home
from tests.support.high_card import high_card
from tests.support.room_watcher import Watcher
from tests.support.toy import toy_group

PORT = 27454
EPOCH = 1_800_000_000
current_laptop = contextvars.ContextVar("laptop")


class Laptop:
    """A person who moves after a moment's thought, and wants another game until the match is won."""

    def __init__(self, room, name):
        self.room, self.name = room, name
        self.home = room.folder / name
        self.ip = f"10.0.0.{len(room.laptops) + 1}"
        self.side = 0
        """Only laptops on one side of a split can reach each other."""
        self.now, self.lines = Snapshot("ended"), []
        self.moves = self.rematches = True
        self.calls = self.advert = self.discovery = self._scope = None
        self._acted = None
        self.is_honest = True
        self.driver, self.seats = None, {}
        """The running program, and by game id the secrets of its seats. Only a liar changes them."""

    @property
    def is_on(self):
        return self._scope is not None

    def start(self, plan, **options):
        assert not self.is_on
        self._commands, self._scope, self._acted = Mailbox(), trio.CancelScope(), None
        self.now = Snapshot("connecting")
        options = Options(self.name, **{"pace_s": 0, "drop_after_s": self.room.drop_after_s, **options})
        self.room.nursery.start_soon(self._run, session.Session(plan, options, self._commands, self._see))
        return self

    def send(self, command):
        self._commands.put(command)

    async def leave(self, resign=False):
        self.send(Leave(resign))
        await self.room.until(lambda: not self.is_on)

    async def kill(self, *, silently=False):
        """Nothing more is sent. After a power cut, the others are not even told that it has gone."""
        if silently:
            self.room.cut(lambda one, other: self in (one, other))
        if self._scope:
            with mock.patch.object(self, "_see", lambda _: None):
                self._scope.cancel()
                await self.room.until(lambda: not self.is_on)

    @contextlib.contextmanager
    def at_home(self):
        """For reading its stored files."""
        token = current_laptop.set(self)
        yield
        current_laptop.reset(token)

    def said(self, text):
        return any(text in line.text for line in self.lines)

    async def _run(self, running):
        current_laptop.set(self)
        try:
            with self._scope:
                await running.run_in_trio()
        finally:
            self._scope = self.driver = self.calls = self.advert = self.discovery = None
            self.room.announce()

    def _see(self, snapshot):
        self.lines += [line for line in snapshot.lines if line not in self.now.lines]
        self.now, game, lobby = snapshot, snapshot.game, snapshot.lobby
        self.room.had_a_deal |= bool(game and game.coin_may_be_out)
        self.room.had_a_champion |= bool(lobby and lobby.champions)
        self.room.watcher.see(self)
        me = lobby and next((member for member in lobby.members if member.me), None)
        if game and game.view.choice and self.moves:
            move = self.room.rng.choice(game.view.moves())
            self._act_once((game.game_id, game.position), Play(move, game.position))
        elif me and self.rematches and not (me.ready or me.sitting_out or (game and not game.result)):
            occasion = game and game.game_id, lobby.match_games, lobby.other_match
            if self.room.trusts_the_opener if lobby.other_match else not lobby.champions:
                self._act_once(occasion, Rematch(), 2 * bool(lobby.other_match))

    def _act_once(self, occasion, command, reading_s=0):
        async def later(commands):
            await trio.sleep(reading_s + self.room.rng.uniform(0.1, 1.5))
            commands.put(command)

        if occasion != self._acted:
            self._acted = occasion
            self.room.nursery.start_soon(later, self._commands)


class _Discovery:
    def __init__(self, interface):
        self._laptop = current_laptop.get()
        self._laptop.discovery = self
        self.interface, self.trouble, self.searching = None, None, True
        self.changed = lambda: None

    @property
    def ips(self):
        return [self._laptop.ip]

    async def run(self):
        await trio.sleep_forever()

    def announce(self, advert):
        if advert != self._laptop.advert:
            self._laptop.advert = advert
            self._laptop.room.announce()

    def addresses(self, table_id=None):
        heard = (it for it in self._laptop.room.laptops if it.advert and it.side == self._laptop.side)
        return [Address(it.ip, PORT) for it in heard if table_id in (None, it.advert[0], it.advert[3])]

    def table_at(self, address):
        return None


class Room:
    def __init__(self, nursery, folder, rng, drop_after_s):
        self.nursery, self.folder, self.rng, self.drop_after_s = nursery, folder, rng, drop_after_s
        self.laptops, self._cables = [], []
        self.had_a_deal = self.had_a_champion = False
        self.trusts_the_opener = True
        """Whether people agree, when they are asked, to go on in another match."""
        self.watcher = Watcher()

    def laptop(self, name):
        self.laptops.append(Laptop(self, name))
        return self.laptops[-1]

    async def until(self, condition, within_s=120):
        with trio.move_on_after(within_s):
            while not condition():
                await trio.sleep(0.25)
            return
        raise AssertionError("it did not happen:\n" + "\n".join(map(_describe, self.laptops)))

    def announce(self):
        for laptop in self.laptops:
            if laptop.discovery:
                laptop.discovery.changed()

    def split(self, *apart):
        """With nobody apart, the room is whole again."""
        for laptop in self.laptops:
            laptop.side = int(laptop in apart)
        self.cut(lambda one, other: one.side != other.side)
        self.announce()

    def cut(self, which):
        """These connections go dead, and neither end is told."""
        for cable in [cable for cable in self._cables if which(*cable[0])]:
            self._cables.remove(cable)
            for end in cable[1]:
                end.send_stream.send_all_hook = end.send_stream.close_hook = None

    async def connect(self, address, interface):
        caller = current_laptop.get()
        await trio.sleep(self.rng.uniform(0.001, 0.05))
        callee = next((it for it in self.laptops if it.ip == address.host and it.side == caller.side), None)
        if callee is None:
            await trio.sleep_forever()
        if callee.calls is None:
            raise ConnectionRefusedError
        near, far = trio.testing.memory_stream_pair()
        self._cables.append(((caller, callee), (near, far)))
        callee.calls.send_nowait((far, (caller.ip, 0)))
        return near


async def _listen(interface, port, liked=None):
    current_laptop.get().calls, calls = trio.open_memory_channel(1000)
    listener = contextlib.AsyncExitStack()
    listener.socket = SimpleNamespace(accept=calls.receive, getsockname=lambda: ("", PORT))
    return listener


def _noting(method, note):
    def noted(driver, *arguments):
        note(current_laptop.get(), driver, *arguments)
        method(driver, *arguments)

    return noted


def _note_driver(laptop, driver, *_):
    laptop.driver = driver


def _note_seats(laptop, _, order):
    if getattr(order, "seats", None):
        laptop.seats[order.terms.id] = order.seats


async def _in_this_thread(work, *args, **_):
    await trio.lowlevel.checkpoint()
    return work(*args)


def _describe(laptop):
    now, game, lobby = laptop.now, laptop.now.game, laptop.now.lobby
    members = (
        [(it.name, "opener" * it.opener, it.connected, it.ready, it.wins) for it in lobby.members]
        if lobby
        else ()
    )
    playing = game and (
        game.game_id.hex()[:6],
        game.position,
        str(game.task),
        game.awaited,
        game.result and "over",
    )
    keeper = laptop.driver and laptop.driver.peer.keeper
    held = keeper and (
        keeper.stamp[1:],
        keeper.wait,
        [(it.match, it.number, it.final) for it in keeper.ledger.held],
    )
    said = [line.text for line in laptop.lines[-3:]]
    return f"{laptop.name} on={laptop.is_on} {now.phase} {now.error} {members} {playing} {held} {said}"


def run_in_room(scene, seed=0, drop_after_s=8):
    """Run `scene(room)`. The same seed gives the same keys, cards, delays and order of tasks."""
    rng = random.Random(seed)

    async def main(folder):
        async with trio.open_nursery() as nursery:
            room = Room(nursery, folder, rng, drop_after_s)
            with mock.patch.object(sockets, "connect", room.connect):
                outcome = await scene(room)
                for laptop in room.laptops:
                    await laptop.kill()
            nursery.cancel_scope.cancel()
        return outcome

    # Every laptop checks the same signatures, so the answers are shared.
    checked = functools.cache(signing.check_signature)
    replacements = [
        *((module, "check_signature", checked) for module in (formats, heartbeats, records)),
        (TableDriver, "__init__", _noting(TableDriver.__init__, _note_driver)),
        (TableDriver, "_carry_out", _noting(TableDriver._carry_out, _note_seats)),
        (bots, "Random", lambda: rng),
        (channel, "stretch", lambda code, table_id: (code.encode() + table_id).ljust(32)[:32]),
        (home, "_chosen_home", lambda: current_laptop.get().home),
        (log_exchange, "PIECE_BYTES", 4096),
        (os, "fsync", lambda descriptor: None),
        (secrets, "token_bytes", rng.randbytes),
        (session, "Discovery", _Discovery),
        (sockets, "listen", _listen),
        (time, "time", lambda: EPOCH + clock.current_time()),
        (trio, "SocketStream", lambda stream: stream),
        (trio.to_thread, "run_sync", _in_this_thread),
        (trio._core._run, "_ALLOW_DETERMINISTIC_SCHEDULING", True),
        (trio._core._run, "_r", random.Random(seed)),
    ]
    clock = trio.testing.MockClock(autojump_threshold=0)
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for context in (toy_group(), high_card(), *(mock.patch.object(*each) for each in replacements)):
            stack.enter_context(context)
        return trio.run(main, folder, clock=clock)
