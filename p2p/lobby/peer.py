"""One process's part in an evening, around and between its games: whom it follows, and what it signs.

Theory of operation. Everyone keeps one statement posted, their `Here`, and the opener also the `Roster`.
Both say how things stand, never what happened, so a lost or repeated note does no harm. Whatever arrives is
only stored. `update` then looks at all of it, finds the `Phase`, and does what that phase calls for:

    ARRIVING    no roster yet                        waits for one
    GATHERING   our seat is in no game               looks on at any game, and gets ready for the next
    ASKED       the roster's terms hold our nonce    signs or declines, once the screen has shown them
    PLAYING     our seat is in a game                signs nothing else, whatever the roster says
    VACANT      no opener, and no game going on      takes the table over in its turn (`succession`)
    LEAVING     the user has left                    says goodbye

The invariant is that this process signs terms only in ASKED, only with a fresh nonce, and only for the next
game of a match as its own ledger has it, among most of that match's people (`Consent`, `Scorekeeper`). The
opener chooses who is asked and what is played, but is believed about nothing else. Without that, each half of
a split table would play on to a champion of its own, and an opener could number a game as it liked.

The client feeds in what happens and calls `update`. It then carries out the orders, sends the `outbox` and
shows the `view`. When `id` has changed, this process has moved to another table, and must connect anew.
"""

import math
import secrets
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

from engine.phrases import listed
from p2p import wire
from p2p.audit.ledger import Ledger
from p2p.audit.match import GameResult, Stamp
from p2p.errors import Unreadable, UserError
from p2p.lobby import commands, formats, older
from p2p.lobby.chat import Chat, Tell
from p2p.lobby.consent import Consent
from p2p.lobby.following import Begin, CallOff, FollowedGame, Order
from p2p.lobby.formats import Note
from p2p.lobby.gossip import LobbyGossip
from p2p.lobby.host import LobbyHost
from p2p.lobby.model import RELEASE, Facts, Lobby, Member, TableSettings
from p2p.lobby.notes import SALT_BYTES, Here, Present, Roster, table_id
from p2p.lobby.scorekeeper import Scorekeeper
from p2p.lobby.succession import CLAIM_LASTS_S, NOBODY_LEFT_S, Claim, Vacancy
from p2p.lobby.view import lobby_of
from p2p.lockstep.keyring import LocalSeat
from p2p.lockstep.status import GameStatus
from p2p.log.signing import Signer
from p2p.log.terms import Terms

FOLLOWING_TIMEOUT_S = 15
"""How long a new opener waits for the others to follow, before a game can start by itself."""
STRANDED_AFTER_S = 20

_REFUSALS = {
    "full": "The table is full. You can still look on with `dealerless watch`.",
    "turned-away": "The player who runs the table turned you away.",
}
_NO_SEAT = "Your seat was given away while you were gone. You look on, and get the next that is free."


class Phase(Enum):
    ARRIVING, GATHERING, ASKED, PLAYING, VACANT, LEAVING = range(6)


@dataclass(frozen=True, slots=True)
class LocalPlayer:
    """Who this process is at the table."""

    signer: Signer
    name: str
    watches: bool = False
    unattended: bool = False
    keep_secret: bool = False
    offline: bool = False


class LobbyPeer:
    """Requests that cannot be met raise UserError, which says why."""

    def __init__(
        self,
        player: LocalPlayer,
        table_id: bytes,
        ledger: Ledger,
        tell: Tell,
        unix_s: Callable[[], float],
        met: bytes = b"",
    ) -> None:
        """`met` is the key of whoever let this process in."""
        self.player, self.key = player, player.signer.key
        self.phase = Phase.ARRIVING
        self.keeper = Scorekeeper(player.signer, ledger)
        self.game = FollowedGame(self.key)
        self._roster: Roster | None = None
        """The latest, which after a move is the old table's until the new one's comes."""
        self.ended: str | None = None
        """Why there is no use in staying."""
        self._tell, self._unix_s = tell, unix_s
        facts = Facts(stand_in=player.unattended, unattended=player.unattended)
        self._here = Here(player.name, "watch", not player.watches, facts=facts)
        self._present: Present = {}
        self._opener: bytes | None
        self._gossip: LobbyGossip
        self._known = {met}.union(*(result.people for result in ledger.results.values()))
        self._chat = Chat(lambda kind, body: self._gossip.post(kind, body), tell)
        self._consent = Consent(self.key, player.name, has_screen=not (player.unattended or player.offline))
        self._pauses = older.PauseCount()
        self._stampers: set[bytes] = set()
        self._told: dict[bytes, str | None] = {}
        self._orders: list[Order] = []
        self._in_step_at_s = math.inf
        """When we were last either free, or in the game that the table is playing."""
        self._move_to(table_id, None)

    # Arriving.

    def open_table(
        self, name: str, settings: TableSettings, first: str, players: int | None, bots: int, level: str
    ) -> None:
        """Begin a new evening."""
        me = Member(self.key, self.player.name)
        roster = Roster(secrets.token_bytes(SALT_BYTES), name, settings, 0, (me,), first or None)
        host = LobbyHost(self.key, roster, eager=self._is_eager)
        host.open_with(players, bots, level)
        self._consent.known.add(settings.variant)
        self._move_to(host.table_id, host)
        self.keeper.ledger, self.keeper.saw_all = Ledger(host.table_id), True

    def restore(
        self, roster: bytes, settings: Mapping[str, Any], name: str, last: Terms | None, *, resumes: bool
    ) -> None:
        """Take up an evening from what `to_save` gave, or else from its `last` game."""
        known = formats.read_saved(roster, settings) or (last and Roster.of_game(last, name))
        if not known:
            raise UserError(
                "What was saved of that match is damaged. Join its table again, or open a new one."
            )
        if last and last.seat_of(self.key) is not None:
            self._consent.known.add(last.variant)
        terms = last if resumes else None
        self._roster, played = known, known.terms or last
        self._stampers = {it.key for it in (played.players if played else ()) if Stamp.read(it.nonce)}
        self.game = FollowedGame(self.key, terms, known.settings.clock_s, is_resumed=resumes)
        self._here = self._here._replace(ready=not resumes, game=terms.id if terms else None)

    def reopen(self, bots: Iterable[Signer], has_begun: Callable[[bytes], bool], now_s: float) -> None:
        """After `restore`, run the table again if this key opened it."""
        if (roster := self._roster) is None or table_id(self.key, roster.salt) != self.id:
            return
        host = LobbyHost(self.key, roster, bots, eager=self._is_eager)
        if (terms := roster.playing) and terms.seat_of(self.key) is not None and not has_begun(terms.id):
            host.call_off(now_s)
        self._expect_back(host, now_s)
        self._move_to(host.table_id, host)

    # How things stand.

    @property
    def is_opener(self) -> bool:
        return self._host is not None

    @property
    def facts(self) -> Facts:
        return self._here.facts

    @property
    def has_twin(self) -> bool:
        """Another process keeps writing notes with this key, as one with a copy of the home folder would.

        The one whose note sorts lower notices sooner, so that as a rule only one of the two gives way.
        """
        others, own = self._gossip.overtaken_by, formats.write_here(self._here)
        return len(others) == others.maxlen or (len(others) > 1 and wire.pack(own) < others[-1])

    @property
    def misses_someone(self) -> bool:
        if self.game.status and self.game.in_play:
            if any(seat.silent_s is not None and not seat.out for seat in self.game.status.seats):
                return True
        elif not (self._roster and self._opener_here and all(it.connected for it in self._roster.members)):
            return True
        return bool(self.keeper.ledger.results) and not (self.player.offline or self.keeper.has_majority)

    @property
    def has_company(self) -> bool:
        return any(map(self.is_player, self._gossip.connected))

    @property
    def addresses(self) -> list[str]:
        """Where the other players were last heard to listen."""
        heard = (here for key, here in self._gossip.heard().items() if self.is_player(key))
        return [address for here in heard for address in here.addresses]

    @property
    def seated(self) -> int:
        """How many seats a newcomer cannot have."""
        members = self._roster.members if self._roster else ()
        return self._host.seated(self.keeper) if self._host else sum(it.connected for it in members)

    def is_player(self, key: bytes) -> bool:
        """Has this key a seat, or a game in the present match?"""
        seated = self.game.terms is not None and self.game.terms.seat_of(key) is not None
        listed = self._roster is not None and self._roster.member(key) is not None
        return seated or listed or key in self.keeper.ledger.people(self.keeper.ledger.match)

    def is_present(self, key: bytes) -> bool:
        return key in self._present

    def is_spectator(self, key: bytes) -> bool:
        here = self._gossip.heard().get(key)
        return here is not None and here.purpose == "watch"

    def name_of(self, key: bytes) -> str:
        if self._roster and (member := self._roster.member(key)):
            return member.name
        if self.game.terms and (seat := self.game.terms.seat_of(key)) is not None:
            return self.game.terms.names[seat]
        here = self._here if key == self.key else self._gossip.heard().get(key)
        return f"(watching) {here.name if here else 'Someone'}"

    def to_save(self) -> tuple[bytes, dict[str, Any]]:
        """The roster, and the settings that it has no room for."""
        if self._roster is None:
            return b"", {}
        return formats.write_saved(self._roster), dict(formats.further_settings(self._roster.settings))

    def claim(self) -> Claim:
        ledger, gathered = self.keeper.ledger, self._opener_here and self.keeper.has_majority
        settled = gathered or self.game.has_most_players(self._present)
        people = sum(here.purpose != "watch" for here in self._present.values())
        return Claim(ledger.origin, settled, self._opener_here, people, len(ledger.results), self.id)

    def view(self) -> Lobby | None:
        if (roster := self._roster) is None:
            return None
        opener = self._opener if self._opener_here else None
        lobby = lobby_of(
            self.key, roster, opener, self._present, self._gossip.heard(), self.game, self.keeper
        )
        lobby = lobby._replace(
            paused_by=tuple(map(self.name_of, self._pausers())), offline=self.player.offline
        )
        if self._openers_release == 1:
            return older.on_the_openers_word(lobby, roster, self.game)
        return lobby._replace(wait=None) if self._goes_along else lobby

    # What happens.

    def connect(self, key: bytes, now_s: float) -> None:
        self._gossip.connect(key, now_s)

    def disconnect(self, key: bytes, now_s: float) -> None:
        self._gossip.disconnect(key, now_s)

    def outbox(self) -> list[tuple[bytes, Note]]:
        return self._gossip.outbox()

    def receive(self, sender: bytes, sent: object, now_s: float) -> bool:
        """False if the note changes nothing, as most do. Raises ProtocolError."""
        note = Note.read(sent)
        try:
            content = self._gossip.receive(sender, note, now_s)
        except Unreadable as error:
            self.ended = self.ended if self.game.is_busy else str(error)
            return True
        if isinstance(content, Roster):
            self._roster, self._opener = content, note.author
        elif isinstance(content, str) and content:
            self._tell("chat", content, self.name_of(note.author))
        elif isinstance(content, tuple) and self.key in content and self.is_player(note.author):
            self._tell("nudge", f"{self.name_of(note.author)} is waiting for you.", None)
        return content is not None

    def offer(self, sender: bytes, terms: Terms, table: str) -> None:
        """A peer names its game. At a table that has lost its opener, that is how a newcomer learns of it."""
        here = self._gossip.heard().get(sender)
        current = here is not None and here.game == terms.id and terms.seat_of(sender) is not None
        if (
            current
            and terms.table == self.id
            and not (self._opener or self.game.is_busy or self.game.in_play)
        ):
            self._roster = self._roster or Roster.of_game(terms, table)
            self._look_on(terms)

    def meet(self, key: bytes, claim: object, now_s: float) -> None:
        """Someone at another table has said how it stands. Raises ProtocolError."""
        if key in self._known:
            self._claims[key] = Claim.read(claim), now_s

    def handle(self, command: commands.TableCommand, now_s: float) -> None:
        if self.player.watches and not isinstance(
            command, commands.Say | commands.Nudge | commands.Declare | commands.Shown
        ):
            raise UserError("You are watching. To play, join the table.")
        match command:
            case commands.Say(text):
                self._chat.say(self.name_of(self.key), text, now_s)
            case commands.Nudge():
                self._chat.nudge(self.game.status if self.game.is_busy else None, now_s)
            case commands.Declare(fact, value):
                self._declare(**{fact: value})
            case commands.Shown(variant):
                self._consent.known.add(variant)
            case commands.StandIn(wanted):
                self._declare(stand_in=wanted)
            case commands.Pause(wanted):
                if not (wanted or self.facts.pausing) and (others := self._pausers()):
                    raise UserError(f"Only {listed([*map(self.name_of, others)])} can end their break.")
                self._declare(pausing=wanted)
            case commands.SitOut(wanted):
                self._declare(sitting_out=wanted)
                self._here = self._here._replace(ready=not (wanted or self.game.is_busy))
            case commands.Rematch():
                self.keeper.consent(by_a_person=not self.player.unattended)
                self._get_ready()
            case commands.NewMatch():
                self._ask_for_new_match()
            case _ if self._host is None:
                raise UserError("Only the player who runs the table can do that.")
            case commands.Start():
                self._host.ask_to_start(self.keeper)
                if not self.facts.sitting_out:
                    self._get_ready()
            case commands.AddBot(level):
                self._host.add_bot(level)
            case commands.TurnAway(key):
                self._host.turn_away(key)
            case commands.Configure(settings):
                self._host.configure(settings, self._present)
                self._consent.known.add(settings.variant)

    def leave(self) -> None:
        """A goodbye that still names a game says that its seat is saved."""
        saved = self.game.can_be_resumed_by(self.key) if self.game.status else self.game.is_busy
        if not self.game.is_busy:
            self.keeper.excuse_self()
        self._here = self._here._replace(leaving=True, ready=False, game=self._here.game if saved else None)

    def update(
        self,
        now_s: float,
        status: GameStatus | None,
        results: Iterable[GameResult],
        addresses: tuple[str, ...],
    ) -> list[Order]:
        """It is given the latest game's status, the results of the games followed, and our own addresses."""
        if status and self.game.terms and status.game_id == self.game.terms.id:
            self.game.status = status
        self._take_stock(results, now_s)
        if not self._here.leaving:
            self._heed_claims(now_s)
            self._offer_nonce()
            if self._host:
                self._gather(self._host, now_s)
            if self._roster:
                self._follow(self._roster, now_s)
        self.phase = self._find_phase()
        if self.phase is not Phase.VACANT:
            self._vacancy.fill({key for key, here in self._present.items() if here.facts.release > 1})
        match self.phase, self._roster:
            case Phase.GATHERING, Roster() as roster:
                self._stand_by(roster)
            case Phase.ASKED, Roster(playing=Terms() as terms) as roster:
                self._answer(terms, roster, now_s)
            case Phase.VACANT, Roster() as roster:
                self._stand_by(roster)
                self._miss_opener(roster, now_s)
        self._post(addresses, now_s)
        orders, self._orders = self._orders, []
        return orders

    # What every phase does.

    def _take_stock(self, results: Iterable[GameResult], now_s: float) -> None:
        keeper, heard, others = self.keeper, self._gossip.heard(), self._gossip.present(now_s)
        self._present = {self.key: self._here, **others}
        if self._roster and (opener := heard.get(self._opener or b"")) and opener.settings:
            settings = self._roster.settings._replace(**dict(opener.settings))
            self._roster = (
                self._roster
                if settings == self._roster.settings
                else replace(self._roster, settings=settings)
            )
            # We may have come in through release 1, which could not tell us the evening.
            if keeper.ledger == Ledger(self.id):
                keeper.ledger = Ledger(opener.origin)
        people = {
            key: here for key, here in others.items() if here.purpose != "watch" and self.is_player(key)
        }
        keeper.hear(self.id, people, self._opener if self._opener_here else None, now_s)
        if self.game.terms and self.game.status and self.game.status.coin_may_be_out and self.game.is_busy:
            keeper.note_deal(Stamp.of(self.game.terms))
        keeper.follow(results)
        keeper.note_excuses(heard)
        for key, here in people.items():
            if key not in self._stampers and Stamp.read(here.nonce):
                self._stampers.add(key)
            self._pauses.hear(key, here.pauses, here.facts.release)
        for key, here in heard.items():
            self._tell_once(key, self._parting_news(key, here) if here.leaving else None)

    def _heed_claims(self, now_s: float) -> None:
        fresh = [claim for claim, at_s in self._claims.values() if now_s - at_s < CLAIM_LASTS_S]
        if stronger := [claim for claim in fresh if self.claim().yields_to(claim)]:
            self._move_to(max(stronger).table_id, None)

    def _offer_nonce(self) -> None:
        roster = self._host.roster if self._host else self._roster
        self.keeper.look_ahead(roster.settings.first_to if roster else None)
        if self.player.unattended or self.player.watches or self.facts.wants_new_match:
            self.keeper.consent(by_a_person=False)
        # A new nonce would decline terms that are still being shown.
        if not (roster and roster.playing and self._consent.is_asked(roster.playing)):
            nonce = self._consent.nonce(self.keeper.stamp, roster and roster.called_off[-1:])
            self._present[self.key] = self._here = self._here._replace(nonce=nonce)

    def _gather(self, host: LobbyHost, now_s: float) -> None:
        staked = self.keeper.ledger.people(self.keeper.stamp.match) or self._present
        asked = any(here.facts.wants_new_match and key in staked for key, here in self._present.items())
        if asked and self.keeper.wait and not host.roster.playing:
            self.keeper.start_new_match()
            self._offer_nonce()
        host.gather(self._present, self.game, self.keeper, now_s, int(self._unix_s()))
        self._roster, self._opener = host.roster, self.key

    def _follow(self, roster: Roster, now_s: float) -> None:
        self._here = self._here._replace(seen=roster.outline())
        self._declare(reading=not self.player.watches and self._consent.must_read(roster.settings.variant))
        self._known |= {member.key for member in roster.people}
        self._known -= {it.key for it in roster.refusals if it.reason == "turned-away"}
        self._consent.show(roster, self.game.next_first(roster), now_s)
        if not self.game.is_busy or roster.playing == self.game.terms or not self._opener_here:
            self._in_step_at_s = now_s
        if self._opener and self.game.is_called_off(roster, self._present):
            self._discard_game()
        if self.game.is_resumed and not self.game.is_busy:
            self._welcome_back()

    def _find_phase(self) -> Phase:
        if self._here.leaving:
            return Phase.LEAVING
        if self._roster is None:
            return Phase.ARRIVING
        if not (self._opener_here or self.game.goes_on(self._present)):
            return Phase.VACANT  # A game needs no opener, and its players must not be scattered.
        if self.game.is_busy:
            return Phase.PLAYING
        terms = self._roster.playing
        return Phase.ASKED if self._opener and terms and self._consent.is_asked(terms) else Phase.GATHERING

    def _post(self, addresses: tuple[str, ...], now_s: float) -> None:
        if not self._here.leaving:
            self._offer_nonce()
        self._declare(waiting=self.keeper.wait is not None and not self.game.is_busy)
        self._pauses.set(paused=bool(self._pausers()))
        self._here = here = self._here._replace(
            addresses=addresses[: formats.MAX_ADDRESSES],
            linked=tuple(sorted(filter(self.is_player, self._gossip.connected)))[: formats.MAX_LISTED],
            origin=self.keeper.ledger.origin,
            held=self.keeper.ledger.held,
            excuses=self.keeper.ledger.excuses,
            settings=formats.further_settings(self._host.roster.settings) if self._host else (),
            pauses=self._pauses.value,
        )
        here = here._replace(ready=self._is_ready)
        if now_s - self._in_step_at_s > STRANDED_AFTER_S:  # Our game has been left behind: hold nobody up.
            here = here._replace(facts=here.facts._replace(sitting_out=True))
        self._post_here(here, now_s)

    def _post_here(self, here: Here, now_s: float) -> None:
        self._gossip.keep_posted("attendance", here, formats.write_attendance, now_s)
        if self._host:
            self._gossip.keep_posted("roster", self._host.roster, formats.write_roster, now_s)
        self._gossip.keep_posted("here", here, formats.write_here, now_s)

    # GATHERING

    def _stand_by(self, roster: Roster) -> None:
        if self._opener is None or self.game.is_busy:
            return  # Without an opener, this roster is from another table or from the disk.
        reason = next((it.reason for it in roster.refusals if it[:2] == (self.key, self._here.nonce)), None)
        if reason == "full" and self.is_player(self.key):
            self._tell_once(self.key, _NO_SEAT)
        elif reason:
            self.ended = _REFUSALS.get(reason, "The table has no seat for you.")
        if self.facts.sitting_out:
            self.keeper.excuse_self()
        if not (self.keeper.wait or self._goes_along):
            self._declare(wants_new_match=False)
        if roster.playing:
            self._look_on(roster.playing)
        elif self.facts.stand_in and not (self.facts.sitting_out or self.player.unattended):
            # A bot that stands in is ready once a person is, so that no match plays itself out.
            keen = (key for key, here in self._present.items() if here.ready and not here.facts.unattended)
            if any(map(self.is_player, keen)):
                self._get_ready()

    def _look_on(self, terms: Terms) -> None:
        if terms != self.game.terms and terms.seat_of(self.key) is None and not self.keeper.has(terms.id):
            self._declare(sitting_out=False)  # This is the game that was sat out.
            self._begin(terms, ())

    def _get_ready(self) -> None:
        if self.game.is_busy:
            raise UserError("Not until this game is over.")
        self._here = self._here._replace(ready=True)
        self._declare(sitting_out=False)

    def _ask_for_new_match(self) -> None:
        if self._host:
            self._host.between_games()
            older.check_new_match(self._present.values())
        elif not (self.keeper.wait or self._openers_release < RELEASE):
            raise UserError(
                "While this match can go on, only the player who runs the table can start another."
            )
        self._get_ready()
        if self._host:
            self.keeper.start_new_match()
        else:
            self._declare(wants_new_match=True)

    def _welcome_back(self) -> None:
        """The resumed game is over for this seat. If it went on without us, say so, and deal us in."""
        self.game.is_resumed = False
        if news := self.game.news_of_being_dropped():
            self._tell("notice", news, None)
            if not self.player.unattended:  # That one stays only for a match, and decides so for itself.
                self._get_ready()

    # ASKED

    def _answer(self, terms: Terms, roster: Roster, now_s: float) -> None:
        too_soon = not self._host and now_s < self._consent.signs_from_s
        if self._is_ready and (too_soon or self.facts.reading):
            return
        self._consent.spend()
        objection = self._consent.objection(terms, roster, self._opener)
        if objection := objection or (None if self._goes_along else self.keeper.objection(terms)):
            self._tell_once(self.key, f"{objection}, so you did not sign.")
        elif self._is_ready:
            self._sign(terms, roster)

    def _sign(self, terms: Terms, roster: Roster) -> None:
        signers = {self.key: self.player.signer, **(self._host.bots if self._host else {})}
        levels = {member.key: member.bot for member in roster.members if member.key != self.key}
        secret = {self.key: self.player.keep_secret}
        seats = tuple(
            LocalSeat(seat, signers[key], secrets.token_bytes(32), levels.get(key), secret.get(key, False))
            for seat, (key, *_) in enumerate(terms.players)
            if key in signers
        )
        self._here, self.phase = self._here._replace(ready=False, game=terms.id), Phase.PLAYING
        self._declare(wants_new_match=False)
        self._tell_once(self.key, None)
        self._begin(terms, seats)
        self.keeper.saw_all = self.is_opener
        if roster.first and terms.first is None:
            self._tell("notice", f"{roster.first} is not playing, so a coin decides who goes first.", None)

    def _begin(self, terms: Terms, seats: tuple[LocalSeat, ...]) -> None:
        self.game = FollowedGame(self.key, terms, self._roster.settings.clock_s if self._roster else None)
        self._orders.append(Begin(terms, seats))

    def _discard_game(self) -> None:
        assert self.game.terms
        ready = self._here.ready or (self.game.is_busy and not self.facts.sitting_out)
        self._here = self._here._replace(ready=ready, game=None)
        self._orders.append(CallOff(self.game.terms.id))
        self.game = FollowedGame(self.key)
        self._tell("notice", "Not everyone signed the terms, so the game did not start.", None)

    # VACANT

    def _miss_opener(self, roster: Roster, now_s: float) -> None:
        line = [member.key for member in roster.people if member.key != self._opener]
        last_word = self._gossip.heard().get(self._opener or b"")
        goodbye = last_word is not None and last_word.leaving
        if self.key not in line:
            if self._vacancy.lasted_s(now_s) > NOBODY_LEFT_S:
                self.ended = self.ended or "The table has closed, or its players can no longer be reached."
        elif self._vacancy.is_our_turn(line[: line.index(self.key)], now_s, said_goodbye=goodbye):
            self._take_over(roster, now_s)

    def _take_over(self, roster: Roster, now_s: float) -> None:
        if roster.playing and self.keeper.has(roster.playing.id):
            roster = replace(roster, first=self.game.next_first(roster))
        roster = replace(roster, games_played=max(roster.games_played, len(self.keeper.ledger.results)))
        host = LobbyHost.taking_over(self.key, roster, eager=self._is_eager)
        if self._vacancy.was_seen_filled:
            able = (key for key, here in self._present.items() if here.facts.release > 1)
            host.expect(filter(roster.member, able), now_s, FOLLOWING_TIMEOUT_S)
        else:
            self._expect_back(host, now_s)
        self._move_to(host.table_id, host)
        self.keeper.saw_all = not (roster.games_played or roster.terms)
        self._offer_nonce()
        self._gather(host, now_s)

    def _expect_back(self, host: LobbyHost, now_s: float) -> None:
        """After a break, a person waits for all who were there, and can start without them by hand."""
        people = (member.key for member in host.roster.people if member.connected)
        host.expect(people, now_s, FOLLOWING_TIMEOUT_S if self.player.unattended else math.inf)

    def _move_to(self, table_id: bytes, host: LobbyHost | None) -> None:
        self.id, self._host = table_id, host
        self._opener = None
        self._gossip = LobbyGossip(self.player.signer, table_id, self.is_player, int(self._unix_s() * 1000))
        self._vacancy, self._claims = Vacancy(), dict[bytes, tuple[Claim, float]]()
        self._here = self._here._replace(
            purpose="open" if host else "watch" if self.player.watches else "sit"
        )
        self._present, self.keeper.saw_all = {self.key: self._here}, False
        self.keeper.hear(table_id, {}, None, 0)

    # Small questions.

    @property
    def _is_ready(self) -> bool:
        """Release 2 would propose, again and again, a game that we must decline."""
        declines = self.keeper.wait is not None and self._openers_release == 2 and not self._goes_along
        return self._here.ready and not (declines or self.keeper.asks_consent)

    @property
    def _is_eager(self) -> bool:
        return self.player.unattended or self.player.offline

    @property
    def _opener_here(self) -> bool:
        here = self._present.get(self._opener or b"")
        return here is not None and here.purpose == "open"

    @property
    def _openers_release(self) -> int:
        """Release 1 neither stamps a nonce nor takes a table over, so whoever has cannot pass for it."""
        if (here := self._gossip.heard().get(self._opener or b"")) is None:
            return RELEASE
        is_later = self._opener in self._stampers or self.id != self.keeper.ledger.origin
        return max(here.facts.release, 1 + is_later)

    @property
    def _goes_along(self) -> bool:
        """An older opener cannot be asked for a new match, so its guests can only take its stamp or leave."""
        return self._openers_release == 1 or (self._openers_release == 2 and self.facts.wants_new_match)

    def _pausers(self) -> list[bytes]:
        pausing = (
            key for key, it in self._present.items() if it.facts.pausing or key == self._pauses.began_by
        )
        return list(filter(self.is_player, pausing))

    def _declare(self, **facts: Any) -> None:
        self._here = self._here._replace(facts=self._here.facts._replace(**facts))

    def _parting_news(self, key: bytes, here: Here) -> str | None:
        if here.game and self.game.can_be_resumed_by(key):
            return f"{self.name_of(key)} has left, and can resume the game."
        return older.must_update([here], self._roster.settings) if self._roster else None

    def _tell_once(self, about: bytes, news: str | None) -> None:
        if not news:
            self._told.pop(about, None)
        elif self._told.get(about) != news:
            self._told[about] = news
            self._tell("notice", news, None)
