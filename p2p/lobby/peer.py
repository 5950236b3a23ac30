"""One process's part in an evening, around and between its games: whom it follows, and what it signs.

Theory of operation. Everyone keeps one statement posted, their `Here`, and the opener also the `Roster`.
Both say how things stand, never what happened, so a lost or repeated note does no harm. Whatever arrives is
only stored. `update` then looks at all of it, finds the `Phase`, and does what that phase calls for:

    ARRIVING    no roster yet                        waits for one
    GATHERING   our seat is in no game               looks on at any game, and gets ready for the next
    ASKED       the roster's terms hold our nonce    signs or declines, once the screen has shown them
    PLAYING     our seat is in a game                signs nothing else, whatever the roster says
    VACANT      no opener, and no game going on      takes the table over in its turn
    LEAVING     the user has left                    says goodbye

The invariant is that this process signs terms only in ASKED, only with a fresh nonce, and only for the next
game of a match as its own ledger has it, among most of that match's people (`Consent`, `Scorekeeper`). The
opener chooses who is asked and what is played, but is believed about nothing else. Without that, each half of
a split table would play on to a champion of its own, and an opener could number a game as it liked.

The state is an `Attendee`. `Signatory` gets it into games, `Leadership` decides which table it is at and runs
that table if it must, and `handling` carries out the user's commands.

The client gives `company` what comes from the network, `keeper` the logs that it fetches, and `handle` the
user's commands. It then calls `update`, carries out the orders and shows the `view`. When `id` has changed,
this process has moved to another table, and must connect anew.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from typing import Any

from p2p.audit.ledger import Ledger
from p2p.audit.match import GameResult, Stamp
from p2p.errors import UserError
from p2p.lobby import commands, formats, handling, older
from p2p.lobby.attendee import Attendee, LocalPlayer
from p2p.lobby.company import Tell
from p2p.lobby.following import FollowedGame, Order
from p2p.lobby.leadership import Leadership
from p2p.lobby.model import Facts, Lobby
from p2p.lobby.notes import Here, Roster
from p2p.lobby.signatory import Signatory
from p2p.lobby.view import lobby_of
from p2p.lockstep.status import GameStatus
from p2p.log.terms import Terms

STRANDED_AFTER_S = 20

_REFUSALS = {
    "full": "The table is full. You can still look on with `dealerless watch`.",
    "turned-away": "The player who runs the table turned you away.",
}
_NO_SEAT = "Your seat was given away while you were gone. You look on, and get the next that is free."
_DAMAGED = "What was saved of that match is damaged. Join its table again, or open a new one."


class Phase(Enum):
    ARRIVING, GATHERING, ASKED, PLAYING, VACANT, LEAVING = range(6)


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
        self._me = me = Attendee(player, ledger, tell)
        self.player, self.key, self.company, self.keeper = player, me.key, me.company, me.keeper
        self.company.known = {met}.union(*(result.people for result in ledger.results.values()))
        self.leadership, self._signatory = Leadership(me, table_id, unix_s), Signatory(me)
        self._in_step_at_s = math.inf
        """When we were last either free, or in the game that the table is playing."""

    # Saving and restoring.

    def to_save(self) -> tuple[bytes, dict[str, Any]]:
        """The roster, and the settings that it has no room for."""
        if (roster := self.company.roster) is None:
            return b"", {}
        roster = roster if self.is_opener else self._me.with_our_goal(roster)
        return formats.write_saved(roster), dict(formats.further_settings(roster.settings))

    def restore(
        self, roster: bytes, settings: Mapping[str, Any], name: str, last: Terms | None, *, resumes: bool
    ) -> None:
        """Take up an evening from what `to_save` gave, or else from its `last` game."""
        known = formats.read_saved(roster, settings) or (last and Roster.of_game(last, name))
        if not known:
            raise UserError(_DAMAGED)
        me, terms = self._me, last if resumes else None
        if last and last.seat_of(self.key) is not None:
            me.consent.known.add(last.variant)
        self.company.restore(known, known.terms or last)
        me.game = FollowedGame(self.key, terms, known.settings.clock_s, is_resumed=resumes)
        me.here = me.here._replace(ready=not resumes, game=terms.id if terms else None)

    # How things stand.

    @property
    def id(self) -> bytes:
        return self.company.id

    @property
    def is_opener(self) -> bool:
        return self._me.host is not None

    @property
    def facts(self) -> Facts:
        return self._me.facts

    @property
    def game(self) -> FollowedGame:
        return self._me.game

    @property
    def ended(self) -> str | None:
        """Why there is no use in staying."""
        return self._me.ended

    @property
    def misses_someone(self) -> bool:
        roster, status = self.company.roster, self.game.status
        if status and self.game.in_play:
            all_here = all(seat.silent_s is None or seat.out for seat in status.seats)
        else:
            all_here = bool(roster and self.company.has_opener and all(it.connected for it in roster.members))
        may_be_split = self.keeper.ledger.results and not (self.player.offline or self.keeper.has_majority)
        return not all_here or bool(may_be_split)

    @property
    def seated(self) -> int:
        """How many seats a newcomer cannot have."""
        host, members = self._me.host, self.company.roster.members if self.company.roster else ()
        return host.seated(self.keeper) if host else sum(it.connected for it in members)

    def view(self) -> Lobby | None:
        return lobby_of(self._me, self.company.roster) if self.company.roster else None

    # What happens.

    def handle(self, command: commands.TableCommand, now_s: float) -> None:
        handling.handle(self._me, command, now_s)

    def offer(self, sender: bytes, terms: Terms, table: str) -> None:
        """A peer names its game. At a table that has lost its opener, that is how a newcomer learns of it."""
        here = self.company.last_word(sender)
        current = here is not None and here.game == terms.id and terms.seat_of(sender) is not None
        if (
            current
            and terms.table == self.id
            and self.keeper.could_go_on_with(terms)
            and not (self.company.opener or self.game.is_busy or self.game.in_play)
        ):
            self.company.roster = self.company.roster or Roster.of_game(terms, table)
            self._signatory.look_on(terms)

    def leave(self) -> None:
        """Say goodbye, naming our game if its seat is saved. Someone who was turned away signs no excuse."""
        me = self._me
        saved = me.game.can_be_resumed_by(self.key) if me.game.status else me.game.is_busy
        if not (me.game.is_busy or me.ended):
            me.keeper.excuse_self(leaving=True)
        me.here = me.here._replace(leaving=True, ready=False, game=me.here.game if saved else None)

    def update(
        self,
        now_s: float,
        status: GameStatus | None,
        results: Iterable[GameResult],
        addresses: tuple[str, ...],
    ) -> list[Order]:
        """It is given the latest game's status, the results of the games followed, and our own addresses."""
        me, leadership = self._me, self.leadership
        if status and me.game.terms and status.game_id == me.game.terms.id:
            me.game.status = status
        me.declare(**me.proposals.facts)
        self._take_stock(results, now_s)
        if not me.here.leaving:
            leadership.heed_claims(now_s)
            me.offer_nonce()
            if me.roster:
                me.proposals.update(me.roster, me.company, now_s)
            if me.host:
                leadership.enter_cards(me.host, now_s)
                leadership.gather(me.host, now_s)
            if me.company.roster:
                self._follow(me.company.roster, now_s)
        if (phase := self._find_phase()) is not Phase.VACANT:
            leadership.note_no_vacancy()
        match phase, me.company.roster:
            case Phase.GATHERING, Roster() as roster:
                self._stand_by(roster)
            case Phase.ASKED, Roster(playing=Terms() as terms) as roster:
                self._signatory.answer(terms, roster, now_s)
            case Phase.VACANT, Roster() as roster:
                self._stand_by(roster)
                leadership.miss_opener(roster, now_s)
        self._post(addresses, now_s)
        return self._signatory.take_orders()

    # The steps of an update.

    def _take_stock(self, results: Iterable[GameResult], now_s: float) -> None:
        me, keeper, company, game = self._me, self.keeper, self.company, self.game
        company.take_stock(me.here, now_s)
        if company.roster and not company.has_opener:
            company.roster = me.with_our_goal(company.roster)
        keeper.saw_all &= company.is_with_opener
        if company.unreadable and not game.is_busy:
            me.ended = company.unreadable
        # We may have come in through release 1, which could not tell us the evening.
        if (opener := company.openers_word) and opener.settings and keeper.ledger == Ledger(self.id):
            keeper.ledger = Ledger(opener.origin)
        keeper.hear(self.id, company.other_players, company.opener if company.has_opener else None, now_s)
        if game.terms and game.status and game.status.coin_may_be_out and game.is_busy:
            keeper.note_deal(Stamp.of(game.terms))
        keeper.follow(results)
        keeper.note_excuses(company.heard)
        for key, here in company.heard.items():
            me.notice_once(key, self._parting_news(key, here) if key not in company.present else None)

    def _parting_news(self, key: bytes, here: Here) -> str | None:
        """Of someone who has gone. A goodbye can be lost, so an older release's is not waited for."""
        if here.leaving and here.game and self.game.can_be_resumed_by(key):
            return f"{self.company.name_of(key)} has left, and can resume the game."
        return older.must_update([here], self.company.roster.settings) if self.company.roster else None

    def _follow(self, roster: Roster, now_s: float) -> None:
        me, company = self._me, self.company
        me.here = me.here._replace(seen=roster.outline())
        if roster.playing:
            me.keeper.announced.add(roster.playing.id)
        me.declare(reading=not me.player.watches and me.consent.must_read(roster.settings.variant))
        company.known |= {member.key for member in roster.people}
        company.known -= {it.key for it in roster.refusals if it.reason == "turned-away"}
        company.known |= me.keeper.stakeholders
        me.consent.show(roster, me.game.next_first(roster), now_s)
        if not me.game.is_busy or roster.playing == me.game.terms or not company.has_opener:
            self._in_step_at_s = now_s
        self._signatory.follow(roster)

    def _find_phase(self) -> Phase:
        me, company = self._me, self.company
        if me.here.leaving:
            return Phase.LEAVING
        if company.roster is None:
            return Phase.ARRIVING
        if not (company.has_opener or me.game.goes_on(company.present)):
            return Phase.VACANT  # A game needs no opener, and its players must not be scattered.
        if me.game.is_busy:
            return Phase.PLAYING
        terms = company.roster.playing
        return Phase.ASKED if company.opener and terms and me.consent.is_asked(terms) else Phase.GATHERING

    def _stand_by(self, roster: Roster) -> None:
        me, company = self._me, self.company
        if company.opener is None or me.game.is_busy:
            return  # Without an opener, this roster is from another table or from the disk.
        reason = next((it.reason for it in roster.refusals if it[:2] == (me.key, me.here.nonce)), None)
        if reason == "full" and company.is_player(me.key):
            me.notice_once(me.key, _NO_SEAT)
        elif reason:
            me.ended = _REFUSALS.get(reason, "The table has no seat for you.")
        if me.facts.sitting_out:
            me.keeper.excuse_self(leaving=False)
        if not (me.keeper.wait or me.goes_along):
            me.declare(wants_new_match=False)
        if roster.playing:
            self._signatory.look_on(roster.playing)
        elif me.facts.stand_in and not (me.facts.sitting_out or me.player.unattended):
            # A bot that stands in is ready once a person is, so that no match plays itself out.
            keen = (key for key, here in company.present.items() if here.ready and not here.facts.unattended)
            if any(map(company.is_player, keen)):
                me.get_ready()

    def _post(self, addresses: tuple[str, ...], now_s: float) -> None:
        me = self._me
        if not me.here.leaving:
            me.offer_nonce()
        me.declare(waiting=me.keeper.wait is not None and not me.game.is_busy)
        ledger = me.keeper.ledger
        here = me.here._replace(
            ready=me.is_ready,
            addresses=addresses[: formats.MAX_ADDRESSES],
            origin=ledger.origin,
            held=ledger.held,
            excuses=ledger.excuses,
        )
        # The table has left our game behind, so sit out rather than hold it up.
        if now_s - self._in_step_at_s > STRANDED_AFTER_S:
            here = here._replace(facts=here.facts._replace(sitting_out=True))
        self.company.post(here, me.host.roster if me.host else None, now_s)
