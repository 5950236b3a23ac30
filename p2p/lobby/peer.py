"""One process's part in an evening, around and between its games: whom it follows, and what it signs."""

import math
import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace

from p2p import wire
from p2p.audit.match import Score
from p2p.errors import Unreadable, UserError
from p2p.lobby.chat import Chat, Tell
from p2p.lobby.consent import Consent
from p2p.lobby.evening import Evening
from p2p.lobby.following import Begin, CallOff, FollowedGame, Order
from p2p.lobby.gossip import LobbyGossip
from p2p.lobby.host import LobbyHost
from p2p.lobby.model import TableSettings
from p2p.lobby.notes import MAX_ADDRESSES, MAX_LISTED, Attendance, Here, Note, Role, Roster
from p2p.lobby.outdated import why_turned_away
from p2p.lobby.succession import NOBODY_LEFT_S, Claim, Vacancy
from p2p.lockstep.keyring import LocalSeat
from p2p.lockstep.status import GameStatus
from p2p.log.signing import Signer
from p2p.log.terms import NONCE_BYTES, Terms

FOLLOWING_TIMEOUT_S = 15
"""How long a new opener waits for the others to follow, before a game can start by itself."""
STRANDED_AFTER_S = 20
IN_COMPANY_S = 5

_REFUSALS = {
    "full": "The table is full. You can still look on with `dealerless watch`.",
    "turned-away": "The player who runs the table turned you away.",
}


@dataclass(frozen=True, slots=True)
class LocalPlayer:
    """Who this process is at the table."""

    signer: Signer
    name: str
    role: Role
    unattended: bool = False
    keep_secret: bool = False


class LobbyPeer:
    """Feed it what happens, call `update`, then carry out its orders and send `gossip.outbox()`.

    When `id` has changed, this process has moved to another table, and its connections must be made anew.
    """

    def __init__(
        self, player: LocalPlayer, table_id: bytes, evening: Evening, tell: Tell, unix_s: Callable[[], float]
    ) -> None:
        self.player, self.key, self.evening = player, player.signer.key, evening
        self.roster: Roster | None = None
        """The latest, which after a move is the old table's until the new one's comes."""
        self.opener: bytes | None = None
        self.gossip: LobbyGossip
        self.game = FollowedGame(self.key)
        self.attendance = Attendance(evening.origin, stand_in=player.unattended)
        self.ended: str | None = None
        """Why there is no use in staying."""
        self.chat = Chat(lambda kind, body: self.gossip.post(kind, body), tell)
        self._here = Here(player.name, player.role, player.role != "watch", bytes(NONCE_BYTES))
        self._consent = Consent(self.key, player.name, has_screen=not player.unattended)
        self._tell, self._unix_s = tell, unix_s
        self._orders: list[Order] = []
        self.is_returning = False
        """This seat is in a game that it has resumed."""
        self._said_goodbye: set[bytes] = set()
        self._in_company_at_s = -math.inf
        self._in_step_at_s = math.inf
        """When we were last either free, or in the game that the table is playing."""
        self._move_to(table_id, None)

    # How things stand.

    def is_player(self, key: bytes) -> bool:
        seated = self.game.terms is not None and self.game.terms.seat_of(key) is not None
        return seated or (self.roster is not None and self.roster.member(key) is not None)

    def present(self, now_s: float) -> dict[bytes, Here]:
        return {self.key: self._here, **self.gossip.present(now_s)}

    def attendances(self) -> dict[bytes, Attendance]:
        return {self.key: self.attendance, **self.gossip.attendances()}

    def has_opener(self, now_s: float) -> bool:
        here = self.present(now_s).get(self.opener or b"")
        return here is not None and here.role == "open"

    def misses_someone(self, now_s: float) -> bool:
        if self.game.status and not self.game.status.result:
            return any(seat.silent_s is not None and not seat.out for seat in self.game.status.seats)
        away = self.roster and not all(member.connected for member in self.roster.members)
        return bool(
            away or not self.has_opener(now_s) or (self.evening.results and not self.gossip.connected)
        )

    @property
    def has_twin(self) -> bool:
        """Another process keeps writing notes with this key, as one with a copy of the home folder would.

        The one whose note sorts lower notices sooner, so that as a rule only one of the two gives way.
        """
        others = self.gossip.overtaken_by
        return len(others) == others.maxlen or (len(others) > 1 and wire.pack(self._here) < others[-1])

    @property
    def is_ready(self) -> bool:
        return self._here.ready

    @property
    def score(self) -> Score:
        first_to, playing = (
            (self.roster.settings.first_to, self.roster.playing) if self.roster else (None, None)
        )
        return self.evening.score(first_to, playing)

    def name_of(self, key: bytes) -> str:
        if self.roster and (member := self.roster.member(key)):
            return member.name
        if self.game.terms and (seat := self.game.terms.seat_of(key)) is not None:
            return self.game.terms.names[seat]
        here = self._here if key == self.key else self.gossip.heard().get(key)
        return f"(watching) {here.name if here else 'Someone'}"

    def claim(self, now_s: float) -> Claim:
        present = self.present(now_s)
        whole = self.game.in_play and all(self.game.players_present(present))
        people = sum(here.role != "watch" for here in present.values())
        return Claim(
            self.evening.origin, whole, self.has_opener(now_s), people, len(self.evening.held), self.id
        )

    # What happens.

    def run_table(self, host: LobbyHost) -> None:
        self._move_to(host.table_id, host)

    def restore(self, roster: Roster, resumed: Terms | None) -> None:
        """Take up an evening from what was saved. `resumed` is this seat's unfinished game, if it has one."""
        self.roster = replace(roster, scored=roster.terms != resumed)
        self.game = FollowedGame(self.key, resumed, roster.settings.clock_s)
        if resumed:
            self._here, self.is_returning = self._here._replace(ready=False, game=resumed.id), True

    def offer(self, sender: bytes, terms: Terms, table: str) -> None:
        """A peer names its game. At a table that has lost its opener, that is how a newcomer learns of it."""
        here = self.gossip.heard().get(sender)
        current = here is not None and here.game == terms.id and terms.seat_of(sender) is not None
        if current and terms.table == self.id and not (self.opener or self.game.is_busy or self.game.in_play):
            self.roster = self.roster or Roster.of_game(terms, table)
            self._look_on(terms)

    def receive(self, sender: bytes, note: Note, now_s: float) -> bool:
        """False if the note changes nothing, as most do. Raises ProtocolError."""
        before = self.roster, self.gossip.heard().get(note.author), self.gossip.attendances().get(note.author)
        try:
            content = self.gossip.receive(sender, note, now_s)
        except Unreadable as error:
            if not self.game.is_busy:
                self.ended = str(error)
            return True
        if isinstance(content, Roster):
            self.roster, self.opener = content, note.author
            self._read_opener()
        elif isinstance(content, Attendance) and note.author == self.opener:
            self._read_opener()
        elif isinstance(content, Here):
            self._notice_leaving(note.author, content)
        elif isinstance(content, str):
            self.chat.heard(self.name_of(note.author), content)
        elif note.kind == "nudge" and content and self.key in content and self.is_player(note.author):
            self.chat.nudged(self.name_of(note.author))
        return content is not None and content not in before

    def meet(self, key: bytes, claim: Claim, now_s: float) -> None:
        """Someone at another table has said how it stands."""
        if key in self.evening.known and not self._here.leaving and self.claim(now_s).yields_to(claim):
            self.evening.is_wary |= now_s - self._in_company_at_s < IN_COMPANY_S
            self._move_to(claim.table_id, None)

    # What the user asks for.

    def as_host(self) -> LobbyHost:
        if self.host is None:
            raise UserError("Only the player who runs the table can do that.")
        return self.host

    def configure(self, settings: TableSettings, now_s: float) -> None:
        host, old = self.as_host(), self.present(now_s).keys() - self.attendances().keys()
        host.configure(settings, [member.name for member in host.roster.people if member.key in old])

    def get_ready(self) -> None:
        self._as_player()
        if self.game.is_busy:
            raise UserError("Not until this game is over.")
        self._here, self.attendance = (
            self._here._replace(ready=True),
            self.attendance._replace(sitting_out=False),
        )

    def sit_out(self, wanted: bool) -> None:
        self._as_player()
        self.attendance = self.attendance._replace(sitting_out=wanted)
        self._here = self._here._replace(ready=not (wanted or self.game.is_busy))

    def stand_in(self, wanted: bool) -> None:
        self._as_player()
        self.attendance = self.attendance._replace(stand_in=wanted)

    def pause(self, wanted: bool) -> None:
        self._as_player()
        pauses = self.attendance.pauses
        self.attendance = self.attendance._replace(
            pauses=min(pauses + (pauses % 2 != wanted), wire.MAX_INTEGER)
        )

    def leave(self) -> None:
        """A note that still names a game says that its seat is saved."""
        saved = self.game.can_be_resumed_by(self.key) if self.game.status else self.game.is_busy
        self._here = self._here._replace(leaving=True, ready=False, game=self._here.game if saved else None)

    def update(self, now_s: float, status: GameStatus | None, addresses: tuple[str, ...]) -> list[Order]:
        """`status` is that of the latest game, and `addresses` are this process's own."""
        if status and self.game.terms and status.game_id == self.game.terms.id:
            self.game.status = status
        if not self._here.leaving:
            self._miss_opener(now_s)
            self._offer_nonce()
            if self.host:
                self._gather(self.host, now_s)
            if self.roster:
                self._follow(self.roster, now_s)
                self._offer_nonce()
        self._post(addresses, now_s)
        orders, self._orders = self._orders, []
        return orders

    def _as_player(self) -> None:
        if self.player.role == "watch":
            raise UserError("You are watching. To play, join the table.")

    def _move_to(self, table_id: bytes, host: LobbyHost | None) -> None:
        self.id, self.host = table_id, host
        self.opener = None
        self.gossip = LobbyGossip(self.player.signer, table_id, self.is_player, int(self._unix_s() * 1000))
        self._vacancy = Vacancy()
        role: Role = "open" if host else "watch" if self.player.role == "watch" else "sit"
        self._here = self._here._replace(role=role)

    def _read_opener(self) -> None:
        """Take from the opener's attendance what its roster has no room for."""
        said = self.gossip.attendances().get(self.opener or b"")
        if said and said.runs_table and self.roster:
            settings = self.roster.settings._replace(first_to=said.first_to, clock_s=said.clock_s)
            self.roster = replace(self.roster, settings=settings)
            self.evening.take_word(said.held)
            if not self.evening.results:  # We may have come in through release 1, which could not tell us.
                self.evening.origin = said.origin

    def _offer_nonce(self) -> None:
        roster = self.host.roster if self.host else self.roster
        if roster and roster.playing and self._consent.is_asked(roster.playing):
            return  # A new nonce would decline the terms that are still being shown.
        stamp = self.evening.next_stamp(roster.settings.first_to if roster else None)
        self._here = self._here._replace(nonce=self._consent.nonce(stamp, roster and roster.called_off[-1:]))

    def _post(self, addresses: tuple[str, ...], now_s: float) -> None:
        pauses = max(
            said.pauses for key, said in self.attendances().items() if key == self.key or self.is_player(key)
        )
        _, _, first_to, clock_s = self.roster.settings if self.roster else (None,) * 4
        self.attendance = self.attendance._replace(
            origin=self.evening.origin,
            held=self.evening.held,
            runs_table=self.host is not None,
            first_to=first_to,
            clock_s=clock_s,
            pauses=pauses,
        )
        stranded = now_s - self._in_step_at_s > STRANDED_AFTER_S
        said = self.attendance._replace(sitting_out=True) if stranded else self.attendance
        self.gossip.keep_posted("attendance", said.body(), now_s)
        if self.host:
            self.gossip.keep_posted("roster", self.host.roster.body(), now_s)
        linked = tuple(sorted(filter(self.is_player, self.gossip.connected)))[:MAX_LISTED]
        self._here = self._here._replace(addresses=addresses[:MAX_ADDRESSES], linked=linked)
        self.gossip.keep_posted("here", self._here, now_s)

    def _gather(self, host: LobbyHost, now_s: float) -> None:
        if (terms := host.roster.playing) and (
            self.evening.has(terms) or host.is_deserted(self.present(now_s), now_s)
        ):
            host.finish(self.game.next_first(host.roster))
        self.evening.vouch()
        host.call_off_if_stuck(self.game.status, self.present(now_s), now_s)
        self._admit(host, now_s)
        if host.is_due(self.present(now_s), self.attendances(), now_s):
            host.propose(self.present(now_s), now_s, int(self._unix_s()))
            self._admit(host, now_s)

    def _admit(self, host: LobbyHost, now_s: float) -> None:
        score = self.evening.score(host.roster.settings.first_to, host.roster.playing)
        host.admit(self.present(now_s), score, now_s)
        self.roster, self.opener = host.roster, self.key
        self._here = self._here._replace(seen=host.roster.outline())

    def _follow(self, roster: Roster, now_s: float) -> None:
        self.evening.seat(frozenset(member.key for member in roster.people))
        self._here = self._here._replace(seen=roster.outline())
        self.evening.known -= {it.key for it in roster.refusals if it.reason == "turned-away"}
        if self.has_opener(now_s) and sum(map(self.is_player, self.present(now_s))) > 1:
            self._in_company_at_s = now_s
        self._consent.show(roster, self.game.next_first(roster), now_s)
        if not self.game.is_busy or roster.playing == self.game.terms or not self.has_opener(now_s):
            self._in_step_at_s = now_s
        if self.opener and self.game.is_called_off(roster, self.present(now_s)):
            self._discard_game()
        if self.is_returning and not self.game.is_busy:
            self._welcome_back()
        if self.opener is None:
            return  # This roster is from another table, or from the disk.
        for key, nonce, reason in roster.refusals:
            if (key, nonce) == (self.key, self._here.nonce) and not self.game.is_busy:
                self.ended = _REFUSALS.get(reason, "The table has no seat for you.")
        if (terms := roster.playing) is None or self.game.is_busy:
            self._ready_the_stand_in(now_s)
        elif not self._consent.is_asked(terms):
            self._look_on(terms)
        elif self.host or now_s >= self._consent.signs_from_s or not self._here.ready:
            self._answer(terms, roster)

    def _welcome_back(self) -> None:
        """The resumed game is over for this seat. If it went on without us, say so, and deal us in."""
        self.is_returning = False
        if news := self.game.news_of_being_dropped():
            self._tell("notice", news, None)
            if not self.player.unattended:  # That one stays only for a match, and decides so for itself.
                self._tell("notice", "You have a seat in the next game.", None)
                self.get_ready()

    def _ready_the_stand_in(self, now_s: float) -> None:
        """Someone whose bot stands in for them is ready as soon as another player is."""
        idle = not (self.game.is_busy or self.player.unattended)
        away = idle and self.attendance.stand_in and not self.attendance.sitting_out
        if away and any(here.ready and self.is_player(key) for key, here in self.present(now_s).items()):
            self.get_ready()

    def _answer(self, terms: Terms, roster: Roster) -> None:
        self._consent.spend()
        if objection := self._consent.objection(terms, roster, self.opener):
            self._tell("notice", f"{objection}, so you did not sign.", None)
        elif self._here.ready:
            self._sign(terms, roster)

    def _sign(self, terms: Terms, roster: Roster) -> None:
        signers = {self.key: self.player.signer, **(self.host.bots if self.host else {})}
        levels = {member.key: member.bot for member in roster.members if member.key != self.key}
        secret = {self.key: self.player.keep_secret}
        seats = tuple(
            LocalSeat(seat, signers[key], secrets.token_bytes(32), levels.get(key), secret.get(key, False))
            for seat, (key, *_) in enumerate(terms.players)
            if key in signers
        )
        self._here = self._here._replace(ready=False, game=terms.id)
        self._begin(terms, seats)
        if roster.first and terms.first is None:
            self._tell("notice", f"{roster.first} is not playing, so a coin decides who goes first.", None)

    def _discard_game(self) -> None:
        assert self.game.terms
        ready = self._here.ready or (self.game.is_busy and not self.attendance.sitting_out)
        self._here = self._here._replace(ready=ready, game=None)
        self._orders.append(CallOff(self.game.terms.id))
        self.game = FollowedGame(self.key)
        self._tell("notice", "Not everyone signed the terms, so the game did not start.", None)

    def _look_on(self, terms: Terms) -> None:
        if terms != self.game.terms and terms.seat_of(self.key) is None and not self.evening.has(terms):
            # This is the game that was sat out.
            self.attendance = self.attendance._replace(sitting_out=False)
            self._begin(terms, ())

    def _begin(self, terms: Terms, seats: tuple[LocalSeat, ...]) -> None:
        self.game = FollowedGame(self.key, terms, self.roster.settings.clock_s if self.roster else None)
        self._orders.append(Begin(terms, seats))

    def _notice_leaving(self, key: bytes, here: Here) -> None:
        if not here.leaving:
            self._said_goodbye.discard(key)
        elif key not in self._said_goodbye and (news := self._parting_news(key, here)):
            self._said_goodbye.add(key)
            self._tell("notice", news, None)

    def _parting_news(self, key: bytes, here: Here) -> str | None:
        if here.game and self.game.can_be_resumed_by(key):
            return f"{self.name_of(key)} has left, and can resume the game."
        is_outdated = key not in self.attendances()
        return why_turned_away(here.name, self.roster) if is_outdated and self.roster else None

    def _miss_opener(self, now_s: float) -> None:
        """A game needs no opener, and its players must not be scattered, so a takeover waits for its end."""
        if self.roster is None or self.game.goes_on(self.present(now_s)) or self.has_opener(now_s):
            self._vacancy.fill(self.present(now_s).keys() & self.attendances().keys())
            return
        line = [member.key for member in self.roster.people if member.key != self.opener]
        last_word = self.gossip.heard().get(self.opener or b"")
        goodbye = last_word is not None and last_word.leaving
        if self.key not in line:
            if self._vacancy.lasted_s(now_s) > NOBODY_LEFT_S:
                self.ended = self.ended or "The table has closed, or its players can no longer be reached."
        elif self._vacancy.is_our_turn(line[: line.index(self.key)], now_s, said_goodbye=goodbye):
            self._take_over(self.roster, now_s)

    def _take_over(self, roster: Roster, now_s: float) -> None:
        if roster.playing and self.evening.has(roster.playing):
            roster = replace(roster, first=self.game.next_first(roster))
        roster = replace(roster, games_played=max(roster.games_played, len(self.evening.held)))
        host = LobbyHost.taking_over(self.key, roster, starts_when_full=self.player.unattended)
        if self._vacancy.was_seen_filled:
            able = self.present(now_s).keys() & self.attendances().keys()
            host.expect(filter(roster.member, able), now_s, FOLLOWING_TIMEOUT_S)
        else:
            expect_back(host, self.player, now_s)
        self.run_table(host)


def expect_back(host: LobbyHost, player: LocalPlayer, now_s: float) -> None:
    """After a break, a person waits for all who were there, and can start without them by hand."""
    people = (member.key for member in host.roster.people if member.connected)
    host.expect(people, now_s, FOLLOWING_TIMEOUT_S if player.unattended else math.inf)
