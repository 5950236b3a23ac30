"""One process's part in a table, around and between its games: whom it follows, and what it signs."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

from p2p.errors import Unreadable, UserError
from p2p.lobby.chat import Chat, Tell
from p2p.lobby.gossip import LobbyGossip
from p2p.lobby.host import LobbyHost
from p2p.lobby.notes import MAX_ADDRESSES, MAX_LISTED, Here, Note, Role, Roster
from p2p.lockstep.keyring import LocalSeat
from p2p.lockstep.status import GameStatus
from p2p.log.signing import Signer
from p2p.log.terms import NONCE_BYTES, Terms

OPENER_LOST_AFTER_S = 30

_REFUSALS = {
    "full": "The table is full. You can still look on with `dealerless watch`.",
    "turned-away": "The table's opener turned you away.",
}


@dataclass(frozen=True, slots=True)
class Begin:
    """Take part in a game: with no seats, as a spectator."""

    terms: Terms
    seats: tuple[LocalSeat, ...]


@dataclass(frozen=True, slots=True)
class CallOff:
    game_id: bytes


Order = Begin | CallOff


@dataclass(frozen=True, slots=True)
class LocalPlayer:
    """Who this process is at the table."""

    signer: Signer
    name: str
    role: Role
    looks_on: bool = True
    """Follows games in which it has no seat."""
    keep_secret: bool = False


class LobbyPeer:
    """Feed it what happens, call `update`, then carry out its orders and send `gossip.outbox()`."""

    def __init__(
        self,
        player: LocalPlayer,
        table_id: bytes,
        host: LobbyHost | None,
        tell: Tell,
        unix_s: Callable[[], float],
    ) -> None:
        self.player, self.id, self.host = player, table_id, host
        self.key = player.signer.key
        self.gossip = LobbyGossip(player.signer, table_id, self.is_player, int(unix_s() * 1000))
        self.roster: Roster | None = None
        self.opener: bytes | None = None
        self.terms: Terms | None = None
        self.status: GameStatus | None = None
        """Of the game that `terms` names, once there is one."""
        self.ended: str | None = None
        """Why there is no use in staying."""
        self._here = Here(player.name, player.role, player.role != "watch", secrets.token_bytes(NONCE_BYTES))
        self.chat = Chat(self.gossip, tell)
        self._tell, self._unix_s = tell, unix_s
        self._orders: list[Order] = []
        self._said_goodbye: set[bytes] = set()
        self._opener_seen_s: float | None = None

    def is_player(self, key: bytes) -> bool:
        seated = self.terms is not None and self.terms.seat_of(key) is not None
        return seated or (self.roster is not None and self.roster.member(key) is not None)

    def present(self, now_s: float) -> dict[bytes, Here]:
        return {self.key: self._here, **self.gossip.present(now_s)}

    def has_opener(self, now_s: float) -> bool:
        here = self.present(now_s).get(self.opener or b"")
        return here is not None and here.role == "open"

    def misses_someone(self, now_s: float) -> bool:
        if self.status and not self.status.result:
            return any(seat.silent_s is not None and not seat.out for seat in self.status.seats)
        return not (self.has_opener(now_s) or self.gossip.connected)

    @property
    def in_play(self) -> bool:
        return self.status is not None and self.status.result is None

    @property
    def is_busy(self) -> bool:
        """Is this process's own seat in a game that has not ended?"""
        seat = self.terms.seat_of(self.key) if self.terms else None
        if seat is None or self.status is None:
            return seat is not None
        return not (self.status.result or self.status.seats[seat].out)

    def resume(self, terms: Terms) -> None:
        self.terms = terms
        self._here = self._here._replace(ready=False, game=terms.id)

    def offer(self, sender: bytes, terms: Terms) -> None:
        """A peer names its game. At a table that has lost its opener, that is how a newcomer learns of it."""
        if not (self.roster or self.terms) and terms.table == self.id and terms.seat_of(sender) is not None:
            self._look_on(terms)

    def receive(self, sender: bytes, note: Note, now_s: float) -> bool:
        """False if the note changes nothing, as most do. Raises ProtocolError."""
        before = self.roster, self.gossip.heard().get(note.author)
        try:
            content = self.gossip.receive(sender, note, now_s)
        except Unreadable as error:
            if not self.is_busy:
                self.ended = str(error)
            return True
        if isinstance(content, Roster):
            self._take_roster(note.author, content)
        elif isinstance(content, Here):
            self._notice_leaving(note.author, content)
        elif isinstance(content, str):
            self.chat.heard(self.name_of(note.author), content)
        elif note.kind == "nudge" and content and self.key in content and self.is_player(note.author):
            self.chat.nudged(self.name_of(note.author))
        return content is not None and content not in before

    def as_host(self) -> LobbyHost:
        if self.host is None:
            raise UserError("Only the table's opener can do that.")
        return self.host

    def get_ready(self, now_s: float) -> None:
        if self.player.role == "watch":
            raise UserError("You are watching. To play, join the table.")
        if self.is_busy:
            raise UserError("Not until this game is over.")
        if not self.has_opener(now_s):
            raise UserError("The table's opener has left. Open a new table to play again.")
        self._here = self._here._replace(ready=True)

    def leave(self) -> None:
        """A note that still names a game says that its seat is saved."""
        seat = self.terms.seat_of(self.key) if self.terms else None
        saved = self.is_busy and not (self.status and seat is not None and self.status.seats[seat].resigned)
        self._here = self._here._replace(leaving=True, ready=False, game=self._here.game if saved else None)

    def update(self, now_s: float, status: GameStatus | None, addresses: tuple[str, ...]) -> list[Order]:
        """`status` is that of the latest game, and `addresses` are this process's own."""
        if status and self.terms and status.game_id == self.terms.id:
            self.status = status
        if self.host and not self._here.leaving:
            self._gather(self.host, now_s)
        if self.roster and not self._here.leaving:
            self._follow(self.roster)
            self._miss_opener(now_s)
        linked = tuple(sorted(filter(self.is_player, self.gossip.connected)))[:MAX_LISTED]
        self._here = self._here._replace(addresses=addresses[:MAX_ADDRESSES], linked=linked)
        self.gossip.keep_posted("here", self._here, now_s)
        orders, self._orders = self._orders, []
        return orders

    def name_of(self, key: bytes) -> str:
        if self.roster and (member := self.roster.member(key)):
            return member.name
        if self.terms and (seat := self.terms.seat_of(key)) is not None:
            return self.terms.names[seat]
        here = self._here if key == self.key else self.gossip.heard().get(key)
        return f"(watching) {here.name if here else 'Someone'}"

    def _notice_leaving(self, key: bytes, here: Here) -> None:
        seats = self.status.seats if self.status and not self.status.result else ()
        if here.leaving and key not in self._said_goodbye:
            for seat in seats:
                if seat.key == key and not (seat.out or seat.resigned or here.game is None):
                    self._said_goodbye.add(key)
                    self._tell("notice", f"{seat.name} has left, and can resume the game.", None)
        elif not here.leaving:
            self._said_goodbye.discard(key)

    def _gather(self, host: LobbyHost, now_s: float) -> None:
        present = self.present(now_s)
        if self.status:
            host.follow(self.status, present, now_s)
        host.admit(present)
        self._post_roster(host.roster, now_s)
        if host.is_due(present, now_s):
            host.propose(present, now_s, int(self._unix_s()))
            self._post_roster(host.roster, now_s)

    def _post_roster(self, roster: Roster, now_s: float) -> None:
        self.gossip.keep_posted("roster", roster.body(), now_s)
        self._take_roster(self.key, roster)

    def _take_roster(self, opener: bytes, roster: Roster) -> None:
        shown, self.roster, self.opener = self.roster, roster, opener
        self._here = self._here._replace(seen=roster.outline())
        self._apply_call_off(roster)
        for key, nonce, reason in roster.refusals:
            if (key, nonce) == (self.key, self._here.nonce) and not self.is_busy:
                self.ended = _REFUSALS.get(reason, "The table's opener has no seat for you.")
        terms = roster.playing
        seat = terms.seat_of(self.key) if terms else None
        if terms and seat is not None and terms.players[seat].nonce == self._here.nonce:
            # A nonce serves once, whatever comes of it. Changing it without signing declines the terms.
            self._here = self._here._replace(nonce=secrets.token_bytes(NONCE_BYTES))
            if self._here.ready and shown and shown.shows(terms) and roster.shows(terms):
                self._sign(terms, roster)
            else:
                self._tell(
                    "notice", "The proposed game was not the one in the lobby, so you did not sign.", None
                )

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

    def _follow(self, roster: Roster) -> None:
        self._apply_call_off(roster)
        over = self.terms is None or (self.status is not None and self.status.result is not None)
        if roster.playing and roster.playing != self.terms and over:
            self._look_on(roster.playing)

    def _apply_call_off(self, roster: Roster) -> None:
        status = self.status
        if status and status.game_id in roster.called_off and not (status.coin_may_be_out or status.trouble):
            self._here = self._here._replace(ready=self._here.ready or self.is_busy)
            self._orders.append(CallOff(status.game_id))
            self.terms = self.status = None
            self._tell("notice", "Not everyone signed the terms, so the game did not start.", None)

    def _look_on(self, terms: Terms) -> None:
        if self.player.looks_on and terms.seat_of(self.key) is None:
            self._begin(terms, ())

    def _begin(self, terms: Terms, seats: tuple[LocalSeat, ...]) -> None:
        self.terms, self.status = terms, None
        self._orders.append(Begin(terms, seats))

    def _miss_opener(self, now_s: float) -> None:
        """Once a game has begun, the opener is just another player."""
        if self.has_opener(now_s) or self._opener_seen_s is None:
            self._opener_seen_s = now_s
        last_word = self.gossip.heard().get(self.opener or b"")
        closed = last_word is not None and last_word.leaving and self.terms is None
        unbegun = self.terms is None or (self.status is not None and self.status.is_agreeing)
        if closed or (unbegun and now_s - self._opener_seen_s > OPENER_LOST_AFTER_S):
            how = "has closed the table" if closed else "opened the table, and cannot be reached any more"
            self.ended = self.ended or f"{self.name_of(self.opener or b'')} {how}."
