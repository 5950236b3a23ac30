"""Whole sessions in one process, over loopback, driven as a screen would drive them."""

import errno
import random
import shutil
import uuid

import pytest
import trio

from engine import bots
from engine.game import Move
from p2p.audit.report import verify
from p2p.client import finder, leaving
from p2p.client.commands import Leave, Pick, Play, Rematch, Say, Start
from p2p.client.mailbox import Mailbox
from p2p.client.model import Snapshot, TableSettings
from p2p.client.plans import Host, Join, Options, Resume
from p2p.client.session import Session
from p2p.net.tasks import Signal
from p2p.store import people
from p2p.store.files import AppendFile
from tests.support.past import past_games

PATIENCE_S = 120

pytestmark = pytest.mark.usefixtures("toy")  # The tests in tests/cli use the real group.


class Seat:
    def __init__(self, nursery, plan, name, **options):
        self.now, self._changed = Snapshot("connecting"), Signal()
        self.plays = False
        self._played_at = None
        commands = Mailbox()
        self.session = Session(plan, Options(name, pace_s=0, **options), commands, self._publish)
        self.send = commands.put
        nursery.start_soon(self.session.run_in_trio)

    def _publish(self, snapshot):
        self.now = snapshot
        self._changed.fire()
        self._move()

    def _move(self):
        game = self.now.game
        if self.plays and game and game.view.choice and (game.game_id, game.position) != self._played_at:
            self._played_at = game.game_id, game.position
            self.send(Play(bots.choose("normal", game.view, random.Random(0)), game.position))

    def play_on(self):
        self.plays = True
        self._move()

    async def until(self, condition):
        with trio.move_on_after(PATIENCE_S):
            await self._changed.until(lambda: condition(self.now) or self.now.phase == "ended")
        assert condition(self.now), (self.now.phase, self.now.error, self.now.advice, self.now.lines)
        return self.now

    async def address(self):
        return (await self.until(lambda now: now.lobby)).lobby.addresses[0]

    async def ended(self):
        return await self.until(lambda now: now.phase == "ended")

    async def leave(self, resign=False):
        self.send(Leave(resign))
        return await self.ended()


def choosing(now):
    return now.game and now.game.task == "move"


def closed(now):
    return now.game and now.game.closed


@pytest.fixture
def sit(nursery, monkeypatch):
    monkeypatch.setattr(leaving, "DELIVERY_TIMEOUT_S", PATIENCE_S)
    return lambda plan, name, **options: Seat(nursery, plan, name, **options)


async def dealt(sit, *names, game="pokeruno", **plan):
    """People at a table whose opener is to move, and stays so until told to play on."""
    opener = sit(Host(TableSettings(game), port=0, first="me", **plan), names[0])
    seats = [opener]
    for name in names[1:]:
        seats.append(sit(Join(await opener.address(), plan.get("code")), name))
        await opener.until(lambda now: len(now.lobby.members) == len(seats) + plan.get("bots", 0))
    opener.send(Start())
    for seat in seats:
        await seat.until(choosing)
    return seats


async def play_out(*seats):
    for seat in seats:
        seat.play_on()
    ends = [await seat.until(closed) for seat in seats]
    assert len({end.game.result for end in ends}) == 1
    return ends


async def test_a_rematch_against_bots_needs_no_socket(sit, monkeypatch, tmp_path):
    monkeypatch.setattr("trio.socket.socket", lambda: pytest.fail("a socket was opened"))
    ann = sit(
        Host(TableSettings("pokeruno"), bots=1, offline=True, first="Ann"), "Ann", log=tmp_path / "match.log"
    )
    position = (await ann.until(choosing)).game.position
    ann.send(Play(Move("dance"), position))
    await ann.until(lambda now: now.lines and now.lines[-1].kind == "refused")
    [first] = await play_out(ann)
    ann.send(Rematch())
    second = await ann.until(lambda now: closed(now) and now.lobby.games_played == 2)
    assert (first.log.name, second.log.name) == ("match.log", "match-2.log")
    assert next(event.seat for event in second.game.view.history if event.kind == "turn") == 1
    await ann.leave()
    assert [(game.outcome, game.keys.exists()) for game in past_games()] == [("finished", False)] * 2


async def test_a_private_table_asks_for_its_code_of_players_and_spectators_alike(sit, monkeypatch):
    ann, bob = await dealt(sit, "Ann", "Bob", code="apple banjo")
    monkeypatch.setattr(finder.saved, "code_for", lambda *_: None)  # Or Cy would share their memory of it.
    cy = sit(Join(await bob.address(), watch=True), "Cy")
    await cy.until(lambda now: now.needs_code and "private" in now.advice)
    cy.send(Pick(code="apple bingo"))
    await cy.until(lambda now: now.needs_code and "not this table's code" in now.advice)
    cy.send(Pick(code="APPLE-BANJO"))
    assert (await cy.until(choosing)).game.view.hand == ()
    cy.send(Say("hello"))
    await ann.until(lambda now: now.lines[-1].text == "hello")
    *_, seen = await play_out(ann, bob, cy)
    assert verify(seen.log.read_bytes()).head == seen.game.result.head


async def test_a_code_is_never_dropped_for_an_open_table(sit):
    ann = sit(Host(TableSettings("pokeruno"), port=0), "Ann")
    assert "has no code" in (await sit(Join(await ann.address(), "apple"), "Bob").ended()).error


async def test_everyone_saves_and_comes_back_one_of_them_with_an_older_copy(sit, tmp_path):
    ann, bob = await dealt(sit, "Ann", "Bob")
    assert "Another process" in (await sit(Resume(), "Bob").ended()).error
    older = tmp_path / "older"
    older.write_bytes(bob.now.log.read_bytes()[:-5000])
    key = bob.now.game.seats[1].key
    for seat in (bob, ann):
        await seat.leave()
    bob = sit(Resume(older, key), "Bob", keep_secret=True)
    await bob.until(lambda now: now.game and now.game.trouble)
    await play_out(sit(Resume(), "Ann"), bob)
    report = verify(older.read_bytes())
    assert (report.status, report.opened) == ("valid", (0,))


async def test_joining_again_returns_to_ones_seat_and_the_match_goes_on(sit):
    ann, bob = await dealt(sit, "Ann", "Bob", players=2)
    await bob.leave()
    bob = sit(Join(await ann.address()), "Whoever")
    await play_out(ann, bob)
    first = bob.now.game.game_id
    for seat in (ann, bob):
        seat.plays = False
        seat.send(Rematch())
    again = await bob.until(lambda now: now.game.game_id != first)
    assert [seat.name for seat in again.game.seats] == ["Ann", "Bob"]


async def test_an_opener_who_resigns_takes_its_bots_along_and_the_rest_play_on(sit):
    ann, bob, cy = await dealt(sit, "Ann", "Bob", "Cy", bots=1)
    await ann.leave(resign=True)
    end, _ = await play_out(bob, cy)
    assert [seat.out for seat in end.game.seats] == ["resigned", "resigned", None, None]
    assert verify(end.log.read_bytes()).status == "valid"
    assert {game.me: (game.outcome, game.settled) for game in past_games()}["Ann"] == ("resigned", True)


async def test_a_resignation_that_nobody_heard_is_delivered_on_resuming(sit):
    ann, bob = await dealt(sit, "Ann", "Bob")
    await bob.leave()
    await ann.leave(resign=True)
    bob, ann = sit(Resume(bob.now.log), "Bob"), sit(Resume(ann.now.log), "Ann")
    assert (await bob.until(closed)).game.result.winners == (1,)


async def test_a_full_disk_is_named_and_holds_the_move_back_until_there_is_room(sit, monkeypatch):
    ann, bob = await dealt(sit, "Ann", "Bob")
    append, position = AppendFile.append, bob.now.game.position

    def full(file, data):
        if file.path == ann.now.log:
            raise OSError(errno.ENOSPC, "No space left on device")
        append(file, data)

    with monkeypatch.context() as patch:
        patch.setattr(AppendFile, "append", full)
        ann.play_on()
        await ann.until(lambda now: "the disk is full" in (now.game.trouble or ""))
        ann.send(Say("this comes after the move"))
        await bob.until(lambda now: now.lines and now.lines[-1].kind == "chat")
        assert bob.now.game.position == position
    await play_out(ann, bob)


async def test_a_copied_home_folder_still_gets_a_seat_of_its_own(sit, home, tmp_path, monkeypatch):
    ann = sit(Host(TableSettings("pokeruno"), port=0), "Ann")
    address = await ann.address()
    shutil.copytree(home, tmp_path / "copy", ignore=shutil.ignore_patterns("locks"))
    monkeypatch.setenv("DEALERLESS_HOME", str(tmp_path / "copy"))
    await sit(Join(address), "Ann").until(lambda now: now.lobby and len(now.lobby.members) == 2)


async def test_a_table_is_found_by_name_and_two_of_one_name_need_a_choice(sit):
    name = uuid.uuid4().hex
    tables = [sit(Host(TableSettings(game), port=0, table=name), "Ann") for game in ("pokeruno", "dvorak")]
    wanted = await tables[1].address()
    await tables[0].address()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(finder, "OTHER_TABLES_WAIT_S", PATIENCE_S)
        bob = sit(Join(name.upper()), "Bob")
        await bob.until(lambda now: [table.banner.table for table in now.nearby] == [name, name])
    bob.send(Pick(wanted))
    assert (await bob.until(lambda now: now.lobby)).lobby.settings.game == "dvorak"


async def test_leaving_works_even_before_the_session_has_begun(sit):
    for plan in (Join("no such table"), Host(TableSettings("dvorak"), bots=2, offline=True)):
        assert (await sit(plan, "Ann").leave()).error is None


async def test_a_refusal_names_its_command_and_a_known_name_with_a_new_key_is_announced(sit):
    people.remember([("Bob", bytes(32))])
    ann = sit(Host(TableSettings("pokeruno"), port=0), "Ann")
    bob = sit(Join(await ann.address()), "Bob")
    await ann.until(lambda now: any("Bob had another key" in line.text for line in now.lines))
    await bob.until(lambda now: now.phase == "lobby")
    bob.send(Start())
    await bob.until(lambda now: now.lines and now.lines[-1].command == Start())
