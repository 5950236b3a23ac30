"""A player with a changed program, any number of keys, and every trick that has worked on a release."""

import contextlib
import secrets
import shutil

import trio

from engine.game import Move
from p2p import wire
from p2p.audit.ledger import Excuse, Held, Ledger
from p2p.audit.match import MAX_SERIAL, Stamp
from p2p.audit.match_logs import result_in
from p2p.audit.report import verify
from p2p.client.model import TableSettings
from p2p.client.plans import Host, Join
from p2p.lockstep.keyring import LocalSeat
from p2p.log.signing import Signer
from p2p.log.terms import Player, Terms
from p2p.net.addresses import Address
from p2p.store import saved
from tests.support.room import EPOCH, PORT
from tests.support.sitting import Sitting

LIES_FOR_S = 8


def made_up(winner, loser, stamp, table):
    """The valid, final log of a game between two keys that one person holds."""
    players = tuple(
        Player(it.key, name, stamp.nonce(), False) for it, name in ((winner, "Mal"), (loser, "Zed"))
    )
    seats = [LocalSeat(seat, it, secrets.token_bytes(32)) for seat, it in enumerate((winner, loser))]
    return _won_by_the_first(Sitting.of(Terms("high-card", 1, (), 0, players, table, EPOCH), seats)).log()


def _won_by_the_first(sitting):
    sitting.pick = lambda view: Move("fold") if view.seat else Move("show", view.hand)
    return sitting.finish()


def forks(log, seats):
    """Other endings of a game, as far as they can be made with these seats' secrets."""
    machine, own = verify(log).machine, {it.seat for it in seats}
    moves = [at for at, record in enumerate(machine.kept) if getattr(record, "task", None) == "move"]
    others = set(range(len(machine.terms.players))) - own
    if (
        moves and not machine.tip.gone and len(own) > len(others) > 0
    ):  # The others are voted out after the event.
        yield _won_by_the_first(
            Sitting.of(machine.terms, seats, machine.kept[: moves[0]]).drop(*others)
        ).log()
    if moves and (last := machine.kept[moves[-1]]).seat in own:  # The last move has two faces.
        for move in ("show", "fold"):
            sitting = Sitting.of(machine.terms, seats, machine.kept[: moves[-1]])
            hand = sitting.view(last.seat).hand
            rival = sitting.entry(
                last.seat, sitting.payload(last.seat, Move(move, hand if move == "show" else ()))
            )
            sitting.machine.offer(last), sitting.machine.offer(rival)
            if verify(sitting.log()).disputed:
                yield sitting.log()


class Liar:
    """Each trick lasts a few seconds, and then the program is honest again."""

    def __init__(self, laptop, code=None):
        self.laptop, self.room, self.code = laptop, laptop.room, code
        self.peer = laptop.driver.peer
        self.undo = contextlib.AsyncExitStack()
        self._keep_books(self.peer)

    @property
    def honest(self):
        return [it for it in self.room.laptops if it.is_honest and it.driver]

    async def wins_with_a_spare_key(self):
        async with self.undo:
            spare, stamp = await self._spare(), self.peer.keeper.stamp
            stamps = [stamp._replace(number=stamp.number + ahead) for ahead in range(stamp.first_to)]
            await self.offer_made_up(stamps, spare)

    async def brings_another_match(self):
        async with self.undo:
            stamp = self.peer.keeper.stamp._replace(match=MAX_SERIAL, number=1)
            nonce = stamp._replace(number=2).nonce()
            self._say(
                self.laptop, lambda here: here._replace(nonce=nonce) if self.would_be_caught() else here
            )
            await self.offer_made_up([stamp], await self._spare())

    async def rewrites_results(self):
        async with self.undo:
            ledger, signer = self.peer.keeper.ledger, self.peer.player.signer
            with self.laptop.at_home():
                logs = saved.logs_of(ledger)
            seats = self.laptop.seats
            own = [game for game in seats if game in logs and ledger.results[game].final]
            rivals = [log for game in own for log in list(forks(logs[game].read_bytes(), seats[game]))[:1]]
            if last := ledger.last(ledger.match):
                rivals.append(self.forge(signer, Signer(secrets.token_bytes(32)), last.stamp))
            self.offer(self.laptop, rivals)
            await trio.sleep(LIES_FOR_S)
        return len(rivals)

    async def seizes_the_table(self):
        self.undo.callback(setattr, self.peer.leadership, "claim", self.peer.leadership.claim)
        self._overstate(self.peer)
        with self.laptop.at_home():
            self.peer.leadership._take_over(self.peer.company.roster, trio.current_time())
        self.laptop.driver.wake()
        await trio.sleep(4)
        await self.wins_with_a_spare_key()

    async def exiles_a_rival(self, victim=None):
        """A second process with this key poses as a stronger table, while the first denies playing."""
        async with self.undo:
            if victim := victim or self.room.rng.choice(self.honest or [None]):
                double = await self._other_table(self.code, self.laptop.home)
                self._overstate(double.driver.peer)
                self._say(self.laptop, lambda here: here._replace(game=None))
                double.driver._hints = (Address(victim.ip, PORT),)
                double.driver.wake()
                await trio.sleep(2 * LIES_FOR_S)

    async def lures_a_returner(self, victim=None):
        """A stranger's table, with no code, names the evening. A returner picks it by mistake."""
        async with self.undo:
            if victim := victim or self.room.rng.choice(self.honest or [None]):
                stamp, had_played = self.peer.keeper.stamp, victim.driver.peer.keeper.ledger.begun
                await victim.kill()
                if had_played:
                    stranger = await self._other_table(None)
                    signer = stranger.driver.peer.player.signer
                    self.offer(stranger, [self.forge(signer, Signer(secrets.token_bytes(32)), stamp)])
                    victim.start(Join(f"{stranger.ip}:{PORT}"))
                    await trio.sleep(LIES_FOR_S)
                    await victim.kill()

    async def stops_the_clock_for_ever(self):
        """The largest count of pauses is odd, and nobody could follow it with another."""
        async with self.undo:
            self._say(self.laptop, lambda here: here._replace(pauses=wire.MAX_INTEGER))
            await trio.sleep(1)
        assert not any(it.now.lobby and it.now.lobby.paused for it in self.honest), "the clock has stopped"

    async def excuses_the_others(self):
        if last := self.peer.keeper.ledger.last(self.peer.keeper.ledger.match):
            signature = self.peer.player.signer.sign("excuse", last.game_id)
            excuses = tuple(Excuse(key, last.game_id, signature) for key in last.people)
            self._say(self.laptop, lambda here: here._replace(excuses=excuses[:-1]))
            await trio.sleep(1)
            await self.undo.aclose()
        await self.wins_with_a_spare_key()

    def offer(self, laptop, logs):
        """List these as games that count, and send them to whoever asks."""
        listed = {}
        for log in logs:
            game = Held.of(result_in(verify(log)))
            (path := self.room.folder / secrets.token_bytes(8).hex()).write_bytes(log)
            paths, listed[game.short_id] = laptop.driver.exchange._paths, game
            self.undo.callback(paths.__setitem__, game.short_id, paths.get(game.short_id, path))
            paths[game.short_id] = path

        def lie(here):
            held = (*(it for it in here.held if it.short_id not in listed), *listed.values())
            return here._replace(held=held) if self.would_be_caught() else here

        self._say(laptop, lie)

    def says(self, change):
        self._say(self.laptop, change)

    def lists(self, change):
        """Change each roster that this opener posts."""
        company = self.peer.company
        honest = company.post
        company.post = lambda here, roster, now_s: honest(here, change(roster), now_s)
        self.laptop.driver.wake()

    def would_be_caught(self):
        """The threat model allows two lies: to a newcomer, and by the only person whom a match needs."""
        for laptop in self.honest:
            peer = laptop.driver.peer
            last = peer.keeper.ledger.last(peer.keeper.ledger.match)
            has_played = peer.key in peer.keeper.ledger.names(peer.keeper.ledger.match) or (
                peer.keeper.ledger.begun and not last
            )
            if not has_played or (last and peer.keeper.ledger.needed(last) <= {self.peer.key}):
                return False
        return True

    async def offer_made_up(self, stamps, spare):
        loser = spare.driver.peer.player.signer if spare else Signer(secrets.token_bytes(32))
        logs = [self.forge(self.peer.player.signer, loser, stamp) for stamp in stamps]
        for laptop in (self.laptop, spare):
            if laptop and laptop.driver:
                self.offer(laptop, logs)
        await trio.sleep(LIES_FOR_S)

    def forge(self, winner, loser, stamp, table=bytes(16)):
        log = made_up(winner, loser, Stamp(*stamp), table)
        self.room.watcher.forged.add(verify(log).terms.id)
        return log

    async def _spare(self):
        """A second key that takes a seat, if there is one, but plays no game."""
        spare = self._accomplice().start(Join(f"{self.laptop.ip}:{PORT}", self.code))
        with trio.move_on_after(2):
            while not spare.driver:
                await trio.sleep(0.001)
            peer = spare.driver.peer
            peer._me.here = peer._me.here._replace(ready=False, facts=peer.facts._replace(sitting_out=True))
            self._keep_books(peer)
            peer._signatory.look_on = lambda terms: None
            await trio.sleep(1)
        return spare if spare.driver else None

    async def _other_table(self, code, home=None):
        laptop = self._accomplice()
        if home:
            laptop.home.mkdir()
            shutil.copy(home / "identity.json", laptop.home)
        laptop.start(
            Host(
                TableSettings("high-card", first_to=self.peer.keeper.stamp.first_to),
                table="Friday",
                code=code,
            )
        )
        await self.room.until(lambda: laptop.now.lobby)
        origin = self.peer.keeper.ledger.origin
        laptop.driver.peer.keeper.ledger = Ledger(origin)
        laptop.driver.peer.company.meet = lambda *_: None
        laptop.driver.wake()
        return laptop

    def _accomplice(self):
        laptop = self.room.laptop(f"Zed{len(self.room.laptops)}")
        laptop.is_honest = laptop.rematches = False
        self.undo.push_async_callback(laptop.kill)
        return laptop

    def _keep_books(self, peer):
        """A liar's own programs do not believe its lies."""
        honest = peer.keeper.accepts
        peer.keeper.accepts = lambda result: result.game_id not in self.room.watcher.forged and honest(result)

    def _overstate(self, peer):
        honest = peer.leadership.claim
        peer.leadership.claim = lambda: honest()._replace(settled=True, has_opener=True, people=99)

    def _say(self, laptop, change):
        """Change each presence that this laptop posts."""
        company, driver = laptop.driver.peer.company, laptop.driver
        honest = company.post
        company.post = lambda here, *rest: honest(change(here), *rest)
        self.undo.callback(driver.wake)
        self.undo.callback(setattr, company, "post", honest)
        driver.wake()


def lying(laptop, code=None):
    laptop.is_honest = laptop.room.trusts_the_opener = False
    return Liar(laptop, code)


TRICKS = (
    Liar.wins_with_a_spare_key,
    Liar.brings_another_match,
    Liar.rewrites_results,
    Liar.seizes_the_table,
    Liar.exiles_a_rival,
    Liar.lures_a_returner,
    Liar.stops_the_clock_for_ever,
    Liar.excuses_the_others,
)
