"""Play whole evenings through faults: `python -m tests.evening.run --seeds 1000`, or `--seed 17` for one.

Real sessions play a tiny game on a simulated clock and network. People quit, crash, come late and return,
tables split, and a liar forges games, forks logs and poses as other tables. No honest final result may
change, no match may have two champions, and the table, the stored files and `verify` must agree.
"""

import argparse
import gc
import multiprocessing
import os
import sys
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from functools import partial

import trio

from p2p.client.commands import NewMatch, Rematch, SitOut, Start
from p2p.client.plans import Join, Resume
from tests.evening import liar, release2
from tests.support.evenings import CODE, NAMES, agree, open_table, opener
from tests.support.room import PORT, run_in_room

SETTLES_WITHIN_S = 400


class Party:
    """People who keep trying: whoever is not at the table comes back, unless they have gone home."""

    def __init__(self, room, code, bots):
        self.room, self.rng, self.code, self.bots = room, room.rng, code, bots
        self.gone_home = set()
        self.liar = None

    @property
    def people(self):
        """A liar's further processes are not people."""
        return [it for it in self.room.laptops if it.name in NAMES]

    @property
    def present(self):
        return [it for it in self.people if it.is_on]

    async def opener_goes(self):
        await self._goes(opener(self.room))

    async def opener_and_successor_go(self):
        await self._goes(first := opener(self.room))
        with trio.move_on_after(30):
            await self.room.until(lambda: opener(self.room) not in (None, first))
        await trio.sleep(self.rng.uniform(0, 4))
        await self._goes(opener(self.room))

    async def someone_goes(self):
        await self._goes(self.rng.choice(self.present or [None]))

    async def all_come_back_tomorrow(self):
        for laptop in self.present:
            await laptop.kill(silently=self.rng.random() < 0.5)
        for laptop in self.people:
            laptop.ip = f"10.{self.rng.randrange(1, 250)}.0.{laptop.ip.rpartition('.')[2]}"
        await self.returners()

    async def split_table(self):
        self.room.split(*self.rng.sample(self.people, self.rng.randint(1, len(self.people) // 2)))
        await trio.sleep(self.rng.uniform(5, 25))
        waiting = [it for it in self.present if it.now.lobby and it.now.lobby.wait]
        if waiting and self.rng.random() < 0.4:
            self.rng.choice(waiting).send(NewMatch())
        await trio.sleep(self.rng.uniform(0, 15))
        self.room.split()

    async def split_between_games(self):
        """Everyone wants the next game at once, on whichever side they are."""
        for laptop in self.people:
            laptop.rematches = False
        with trio.move_on_after(20):
            await self.room.until(lambda: all(it.now.game and it.now.game.result for it in self.present))
        if self.present and self.rng.random() < 0.3:
            self.rng.choice(self.present).send(SitOut())
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self.split_table)
            await trio.sleep(0.01)
            for laptop in self.present:
                if laptop.now.lobby and not laptop.now.lobby.champions:
                    laptop.send(Rematch())
            for laptop in self.people:
                laptop.rematches = True

    async def someone_lies(self):
        self.liar = self.liar or self.rng.choice([opener(self.room) or self.people[0], *self.people])
        self.liar.is_honest = False
        if self.liar.driver and self.liar.now.lobby:
            self.room.trusts_the_opener = False
            await self.rng.choice(liar.TRICKS)(liar.Liar(self.liar, self.code))
            self.room.trusts_the_opener = True

    async def latecomer(self):
        if len(self.people) + self.bots < len(NAMES) and self.present:
            await self._come(self.room.laptop(NAMES[len(self.people)]))

    async def returners(self):
        away = [it for it in self.people if not (it.is_on or it in self.gone_home)]
        for laptop in self.rng.sample(away, len(away)):
            if laptop.now.game or laptop.home.joinpath("evenings").exists():
                laptop.start(Resume())
                await trio.sleep(self.rng.uniform(0.1, 5))
            await self._come(laptop)

    def play_again_if_their_matches_differ(self):
        """Those who were apart may each have finished a match of their own, or missed one altogether."""
        lobbies = {it: it.now.lobby for it in self.present if it.now.lobby and it.driver}
        if len({(it.driver.peer.keeper.ledger.match, it.now.lobby.champions) for it in lobbies}) > 1 or any(
            it.other_match for it in lobbies.values()
        ):
            for laptop in lobbies:
                laptop.send(Rematch())

    def stop_sitting_out(self):
        """There may be too few left to play without them."""
        for laptop in self.present:
            if laptop.driver and laptop.driver.peer.facts.sitting_out:
                laptop.send(SitOut(wanted=False))

    async def _come(self, laptop):
        if not laptop.is_on and (tables := [it for it in self.present if it.advert]):
            laptop.start(Join(f"{self.rng.choice(tables).ip}:{PORT}", self.code))

    async def _goes(self, laptop):
        if laptop is None:
            return
        how = self.rng.choice(("quits", "resigns", "crashes", "loses power"))
        if how in ("quits", "resigns"):
            await laptop.leave(resign=how == "resigns")
        else:
            await laptop.kill(silently=how == "loses power")
        if self.rng.random() < 0.5 and len(self.people) - len(self.gone_home) > 2:
            self.gone_home.add(laptop)


FAULTS = (
    *[Party.someone_lies] * 6,
    *[Party.opener_goes, Party.split_between_games] * 2,
    Party.opener_and_successor_go,
    Party.split_table,
    Party.someone_goes,
    Party.all_come_back_tomorrow,
    Party.latecomer,
    Party.returners,
)


async def evening(room):
    """Returns how it ended. All who are left must end at one table, with one score and a champion."""
    rng = room.rng
    party = Party(room, rng.choice((None, CODE)), bots=rng.random() < 0.2)
    await open_table(room, rng.choice((2, 3, 3, 4)), rng.choice((2, 2, 3)), party.code, party.bots)
    for _ in range(rng.randint(1, 3)):
        if agree(party.present):
            if rng.random() < 0.6:
                break
            for laptop in party.present:  # The next fault meets a second match.
                laptop.send(Rematch())
        await trio.sleep(rng.uniform(0, 8))
        await rng.choice(FAULTS)(party)
        await room.watcher.audit(party.people)
    await trio.sleep(rng.choice((0, 5, 30)))
    began_s, outcome = trio.current_time(), "finished"
    while not agree([it for it in party.people if it not in party.gone_home]):
        waited_s = trio.current_time() - began_s
        if waited_s > SETTLES_WITHIN_S:
            await room.until(lambda: False, 0)
        if party.gone_home and any(map(_lacks_a_majority, party.present)):
            party.gone_home.clear()
            outcome = "finished once a missing majority came back"
        await party.returners()
        if not party.present:
            assert room.had_a_champion or not room.had_a_deal, "a match in play could not be resumed"
            return "finished before all left" if room.had_a_champion else "all left before the first deal"
        if (laptop := opener(room)) and _waits_for_the_absent(laptop, party):
            laptop.send(Start())
        if waited_s > 20 and int(waited_s) % 10 == 0:
            party.play_again_if_their_matches_differ()
            party.stop_sitting_out()
        await trio.sleep(1)
    await room.watcher.audit(party.people)
    assert all(it.now.lobby.settings.first_to and it.now.lobby.code == party.code for it in party.present)
    assert {it.now.lobby.table for it in party.present} == {"Friday"}
    return outcome


def _lacks_a_majority(laptop):
    game, lobby = laptop.now.game, laptop.now.lobby
    if lobby and lobby.wait:
        return True
    seats = (
        [seat for seat in game.seats if not (seat.out or seat.resigned)] if game and not game.result else []
    )
    silent = sum(seat.silent_s is not None and seat.silent_s > 15 for seat in seats)
    return bool(silent) and (2 * silent >= len(seats) or game.is_agreeing)


def _waits_for_the_absent(laptop, party):
    """After a break, or before a first game, a person starts the game once all who are coming are ready."""
    lobby, game = laptop.now.lobby, laptop.now.game
    ready = {member.name for member in lobby.members if member.connected and member.ready}
    return not (game and not game.result) and ready >= {it.name for it in party.present}


def _try(seed, *, as_release_2):
    gc.set_threshold(100_000)  # An evening makes little garbage that needs the collector.
    try:
        with release2.rules() if as_release_2 else nullcontext():
            return run_in_room(evening, seed)
    except Exception as error:
        print(f"Seed {seed} failed:\n{traceback.format_exc(limit=-3)}", file=sys.stderr, flush=True)
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        return f"FAILED: {str(error).partition(':')[0]}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1, help="how many")
    parser.add_argument("--seed", type=int, default=0, help="the first")
    parser.add_argument("--jobs", type=int, help="processes; by default one for each core")
    parser.add_argument("--release-2", action="store_true", help="count games as it did, to see seeds fail")
    args = parser.parse_args()
    os.environ["PYTHONHASHSEED"] = "0"  # The order of a set decides the order of some messages.
    with ProcessPoolExecutor(args.jobs, multiprocessing.get_context("spawn")) as pool:
        seeds, outcomes = range(args.seed, args.seed + args.seeds), Counter()
        for outcome in pool.map(partial(_try, as_release_2=args.release_2), seeds):
            outcomes[outcome] += 1
            if outcomes.total() % 50 == 0:
                print(f"{outcomes.total()} seeds done", file=sys.stderr, flush=True)
    for name, count in outcomes.most_common():
        print(f"{count:6}  {name}")
    return int(any(name.startswith("FAILED") for name in outcomes))


if __name__ == "__main__":
    sys.exit(main())
