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

The client gives `company` what comes from the network, `keeper` the logs that it fetches, and `handle` the
user's commands. It then calls `update`, carries out the orders and shows the `view`. When `id` has changed,
this process has moved to another table, and must connect anew.
"""

import math
import secrets
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

from engine.games import signed_form
from engine.phrases import listed
from p2p.audit.ledger import Ledger
from p2p.audit.match import GameResult, Stamp
from p2p.errors import UserError
from p2p.lobby import commands, formats, older
from p2p.lobby.company import Company, Tell
from p2p.lobby.consent import Consent
from p2p.lobby.following import Begin, CallOff, FollowedGame, Order
from p2p.lobby.host import LobbyHost
from p2p.lobby.model import RELEASE, Facts, Lobby, Member, TableSettings
from p2p.lobby.notes import SALT_BYTES, Here, Purpose, Roster, table_id
from p2p.lobby.proposals import Proposals
from p2p.lobby.scorekeeper import Scorekeeper
from p2p.lobby.succession import NOBODY_LEFT_S, Claim, Vacancy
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
        self.company = Company(player.signer, self._played_as, tell)
        self.company.known = {met}.union(*(result.people for result in ledger.results.values()))
        self.ended: str | None = None
        """Why there is no use in staying."""
        self._tell, self._unix_s = tell, unix_s
        facts = Facts(stand_in=player.unattended, unattended=player.unattended)
        self._here = Here(player.name, "watch", not player.watches, facts=facts)
        self._consent = Consent(self.key, player.name, has_screen=not (player.unattended or player.offline))
        self._proposals = Proposals(self.key, self._consent)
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
        self.company.is_restored = True
        self.company.roster, played = known, known.terms or last
        self.company.stampers = {it.key for it in (played.players if played else ()) if Stamp.read(it.nonce)}
        self.game = FollowedGame(self.key, terms, known.settings.clock_s, is_resumed=resumes)
        self._here = self._here._replace(ready=not resumes, game=terms.id if terms else None)

    def reopen(self, bots: Iterable[Signer], has_begun: Callable[[bytes], bool], now_s: float) -> None:
        """After `restore`, run the table again if this key opened it."""
        if (roster := self.company.roster) is None or table_id(self.key, roster.salt) != self.id:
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
    def id(self) -> bytes:
        return self.company.id

    @property
    def misses_someone(self) -> bool:
        if self.game.status and self.game.in_play:
            if any(seat.silent_s is not None and not seat.out for seat in self.game.status.seats):
                return True
        elif not (
            self.company.roster
            and self.company.has_opener
            and all(it.connected for it in self.company.roster.members)
        ):
            return True
        return bool(self.keeper.ledger.results) and not (self.player.offline or self.keeper.has_majority)

    @property
    def seated(self) -> int:
        """How many seats a newcomer cannot have."""
        members = self.company.roster.members if self.company.roster else ()
        return self._host.seated(self.keeper) if self._host else sum(it.connected for it in members)

    def to_save(self) -> tuple[bytes, dict[str, Any]]:
        """The roster, and the settings that it has no room for."""
        if self.company.roster is None:
            return b"", {}
        roster = self.company.roster if self._host else self._with_our_goal(self.company.roster)
        return formats.write_saved(roster), dict(formats.further_settings(roster.settings))

    def claim(self) -> Claim:
        ledger, gathered = self.keeper.ledger, self.company.has_opener and self.keeper.has_majority
        settled = gathered or self.game.has_most_players(self.company.present)
        people = sum(here.purpose != "watch" for here in self.company.present.values())
        return Claim(ledger.origin, settled, self.company.has_opener, people, len(ledger.results), self.id)

    def view(self) -> Lobby | None:
        if (roster := self.company.roster) is None:
            return None
        lobby = lobby_of(self.key, roster, self.company, self.game, self.keeper)._replace(
            proposals=self._proposals.view(),
            set_aside=tuple(self._proposals.set_aside.values()),
            offline=self.player.offline,
        )
        if self._openers_release == 1 and roster.member(self.company.opener or b""):
            return older.on_the_openers_word(lobby, roster, self.game)
        return lobby._replace(wait=None) if self._goes_along else lobby

    # What happens.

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
            self._look_on(terms)

    def handle(self, command: commands.TableCommand, now_s: float) -> None:
        if self.player.watches and not isinstance(
            command, commands.Say | commands.Nudge | commands.Declare | commands.Shown
        ):
            raise UserError("You are watching. To play, join the table.")
        match command:
            case commands.Say(text):
                self.company.say(text, now_s)
            case commands.Nudge():
                self.company.nudge(self.game.awaited, now_s)
            case commands.Declare(fact, value):
                self._declare(**{fact: value})
            case commands.Shown(variant):
                self._consent.known.add(variant)
            case commands.Propose(section):
                self._proposals.propose(section, self.company.roster, now_s)
            case commands.Answer(proposal, agrees):
                self._proposals.answer(proposal, agrees=agrees)
            case commands.Withdraw():
                self._proposals.withdraw()
            case commands.StandIn(wanted):
                self._declare(stand_in=wanted)
            case commands.Pause(wanted):
                if not (wanted or self.facts.pausing) and (others := self.company.pausers):
                    raise UserError(
                        f"Only {listed([*map(self.company.name_of, others)])} can end their break."
                    )
                self._declare(pausing=wanted)
            case commands.SitOut(wanted):
                self._declare(sitting_out=wanted)
                self._here = self._here._replace(ready=not (wanted or self.game.is_busy))
            case commands.Rematch():
                self.keeper.consent(by_a_person=not self.player.unattended)
                self._get_ready()
                self._proposals.give_up()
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
                self._host.configure(settings, self.company.present)
                self._consent.known.add(settings.variant)

    def leave(self) -> None:
        """Say goodbye, naming our game if its seat is saved. Someone who was turned away signs no excuse."""
        saved = self.game.can_be_resumed_by(self.key) if self.game.status else self.game.is_busy
        if not (self.game.is_busy or self.ended):
            self.keeper.excuse_self(leaving=True)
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
        self._declare(**self._proposals.facts)
        self._take_stock(results, now_s)
        if not self._here.leaving:
            self._heed_claims(now_s)
            self._offer_nonce()
            self._weigh_cards(now_s)
            if self._host:
                self._gather(self._host, now_s)
            if self.company.roster:
                self._follow(self.company.roster, now_s)
        self.phase = self._find_phase()
        if self.phase is not Phase.VACANT:
            self._vacancy.fill({key for key, here in self.company.present.items() if here.facts.release > 1})
        match self.phase, self.company.roster:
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
        keeper, company = self.keeper, self.company
        company.take_stock(self._here, now_s)
        if company.roster and not company.has_opener:
            company.roster = self._with_our_goal(company.roster)
        keeper.saw_all &= company.is_with_opener
        if company.unreadable and not self.game.is_busy:
            self.ended = company.unreadable
        # We may have come in through release 1, which could not tell us the evening.
        if (opener := company.openers_word) and opener.settings and keeper.ledger == Ledger(self.id):
            keeper.ledger = Ledger(opener.origin)
        keeper.hear(self.id, company.people, company.opener if company.has_opener else None, now_s)
        if self.game.terms and self.game.status and self.game.status.coin_may_be_out and self.game.is_busy:
            keeper.note_deal(Stamp.of(self.game.terms))
        keeper.follow(results)
        keeper.note_excuses(company.heard)
        for key, here in company.heard.items():
            self._tell_once(key, self._parting_news(key, here) if here.leaving else None)

    def _heed_claims(self, now_s: float) -> None:
        if stronger := [claim for claim in self.company.claims(now_s) if self.claim().yields_to(claim)]:
            self._move_to(max(stronger).table_id, None)

    def _offer_nonce(self) -> None:
        roster = self._host.roster if self._host else self.company.roster
        self.keeper.look_ahead(roster.settings.first_to if roster else None)
        if self.player.unattended or self.player.watches or self.facts.wants_new_match:
            self.keeper.consent(by_a_person=False)
        # A new nonce would decline terms that are still being shown.
        if not (roster and roster.playing and self._consent.is_asked(roster.playing)):
            nonce = self._consent.nonce(self.keeper.stamp, roster and roster.called_off[-1:])
            self.company.present[self.key] = self._here = self._here._replace(nonce=nonce)

    def _weigh_cards(self, now_s: float) -> None:
        """Count the answers to proposed cards. The opener puts in each card that all have accepted."""
        company, host, proposals = self.company, self._host, self._proposals
        if roster := host.roster if host else company.roster:
            proposals.update(roster, company, now_s)
        while host and (variant := proposals.agreed_variant()):
            host.configure(host.roster.settings._replace(house_rules=signed_form(variant)), company.present)
            proposals.update(host.roster, company, now_s)
        if host:
            host.awaits_a_card = proposals.are_pending

    def _gather(self, host: LobbyHost, now_s: float) -> None:
        staked = self.keeper.ledger.people(self.keeper.stamp.match) or self.company.present
        # Guests' wishes for a new match are ignored while the user is present and has a stake in this one.
        guests = self.company.people if self.player.unattended or not self.keeper.has_stake else {}
        asked = self.facts.wants_new_match or any(
            here.facts.wants_new_match and key in staked for key, here in guests.items()
        )
        if asked and self.keeper.wait and not host.roster.playing:
            self.keeper.start_new_match()
            self._offer_nonce()
        host.gather(self.company.present, self.game, self.keeper, now_s, int(self._unix_s()))
        self.company.roster, self.company.opener = host.roster, self.key

    def _follow(self, roster: Roster, now_s: float) -> None:
        self._here = self._here._replace(seen=roster.outline())
        if roster.playing:
            self.keeper.announced.add(roster.playing.id)
        self._declare(reading=not self.player.watches and self._consent.must_read(roster.settings.variant))
        self.company.known |= {member.key for member in roster.people}
        self.company.known -= {it.key for it in roster.refusals if it.reason == "turned-away"}
        self.company.known |= self.keeper.stakeholders
        self._consent.show(roster, self.game.next_first(roster), now_s)
        if not self.game.is_busy or roster.playing == self.game.terms or not self.company.has_opener:
            self._in_step_at_s = now_s
        if self.company.opener and self.game.is_called_off(roster, self.company.present):
            self._discard_game()
        if self.game.is_resumed and not self.game.is_busy:
            self._welcome_back()

    def _find_phase(self) -> Phase:
        if self._here.leaving:
            return Phase.LEAVING
        if self.company.roster is None:
            return Phase.ARRIVING
        if not (self.company.has_opener or self.game.goes_on(self.company.present)):
            return Phase.VACANT  # A game needs no opener, and its players must not be scattered.
        if self.game.is_busy:
            return Phase.PLAYING
        terms = self.company.roster.playing
        return (
            Phase.ASKED
            if self.company.opener and terms and self._consent.is_asked(terms)
            else Phase.GATHERING
        )

    def _post(self, addresses: tuple[str, ...], now_s: float) -> None:
        if not self._here.leaving:
            self._offer_nonce()
        self._declare(waiting=self.keeper.wait is not None and not self.game.is_busy)
        ledger = self.keeper.ledger
        here = self._here._replace(
            ready=self._is_ready,
            addresses=addresses[: formats.MAX_ADDRESSES],
            origin=ledger.origin,
            held=ledger.held,
            excuses=ledger.excuses,
        )
        # The table has left our game behind, so sit out rather than hold it up.
        if now_s - self._in_step_at_s > STRANDED_AFTER_S:
            here = here._replace(facts=here.facts._replace(sitting_out=True))
        self.company.post(here, self._host.roster if self._host else None, now_s)

    # GATHERING

    def _stand_by(self, roster: Roster) -> None:
        if self.company.opener is None or self.game.is_busy:
            return  # Without an opener, this roster is from another table or from the disk.
        reason = next((it.reason for it in roster.refusals if it[:2] == (self.key, self._here.nonce)), None)
        if reason == "full" and self.company.is_player(self.key):
            self._tell_once(self.key, _NO_SEAT)
        elif reason:
            self.ended = _REFUSALS.get(reason, "The table has no seat for you.")
        if self.facts.sitting_out:
            self.keeper.excuse_self(leaving=False)
        if not (self.keeper.wait or self._goes_along):
            self._declare(wants_new_match=False)
        if roster.playing:
            self._look_on(roster.playing)
        elif self.facts.stand_in and not (self.facts.sitting_out or self.player.unattended):
            # A bot that stands in is ready once a person is, so that no match plays itself out.
            keen = (
                key for key, here in self.company.present.items() if here.ready and not here.facts.unattended
            )
            if any(map(self.company.is_player, keen)):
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
            older.check_new_match(self.company.present.values())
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
            if not self.player.unattended:  # An unattended seat decides for itself whether to stay.
                self._get_ready()

    # ASKED

    def _answer(self, terms: Terms, roster: Roster, now_s: float) -> None:
        too_soon = not self._host and now_s < self._consent.signs_from_s
        if self._is_ready and (too_soon or self.facts.reading):
            return
        self._consent.spend()
        objection = self._consent.objection(terms, roster, self.company.opener)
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
        self.keeper.saw_all = True
        if roster.first and terms.first is None:
            self._tell("notice", f"{roster.first} is not playing, so a coin decides who goes first.", None)

    def _begin(self, terms: Terms, seats: tuple[LocalSeat, ...]) -> None:
        self.game = FollowedGame(
            self.key, terms, self.company.roster.settings.clock_s if self.company.roster else None
        )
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
        line = [member.key for member in roster.people if member.key != self.company.opener]
        # We have a turn if we have a stake in the match, even if the roster omits us.
        line += [self.key] * (self.key in self.keeper.stakeholders)
        last_word = self.company.openers_word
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
        staked = self.keeper.stakeholders
        host = LobbyHost.taking_over(self.key, self.player.name, roster, staked, eager=self._is_eager)
        if self._vacancy.was_seen_filled:
            able = (key for key, here in self.company.present.items() if here.facts.release > 1)
            host.expect(filter(roster.member, able), now_s, FOLLOWING_TIMEOUT_S)
        else:
            self._expect_back(host, now_s)
        self._move_to(host.table_id, host)
        self.keeper.saw_all = not (roster.games_played or roster.terms)
        self._offer_nonce()
        self._gather(host, now_s)

    def _expect_back(self, host: LobbyHost, now_s: float) -> None:
        """On resuming, wait for all who were there.

        A person has no time limit, but can start without them.
        """
        people = (member.key for member in host.roster.people if member.connected)
        host.expect(people, now_s, FOLLOWING_TIMEOUT_S if self.player.unattended else math.inf)

    def _move_to(self, table_id: bytes, host: LobbyHost | None) -> None:
        purpose: Purpose = "open" if host else "watch" if self.player.watches else "sit"
        self._host, self._vacancy, self._here = host, Vacancy(), self._here._replace(purpose=purpose)
        self.company.move_to(table_id, self._here, self._unix_s())
        self.keeper.hear(table_id, {}, None, 0)
        self.keeper.saw_all = False

    # Small questions.

    @property
    def _is_ready(self) -> bool:
        """Whether to say that we are ready. Not if release 2 would keep proposing a game that we decline."""
        declines = self.keeper.wait is not None and self._openers_release == 2 and not self._goes_along
        return self._here.ready and not (declines or self.keeper.asks_consent)

    @property
    def _is_eager(self) -> bool:
        return self.player.unattended or self.player.offline

    @property
    def _openers_release(self) -> int:
        return self.company.openers_release(self.keeper.ledger.origin)

    @property
    def _goes_along(self) -> bool:
        """Whether we accept an older opener's stamp.

        It cannot be asked for a new match, so we must or leave.
        """
        return self._openers_release == 1 or (self._openers_release == 2 and self.facts.wants_new_match)

    def _with_our_goal(self, roster: Roster) -> Roster:
        """The roster with the goal of the user's unfinished match, in case the last opener changed it."""
        goal = self.keeper.ledger.score(self.keeper.ledger.match).first_to
        if not self.keeper.has_stake or goal == roster.settings.first_to:
            return roster
        return replace(roster, settings=roster.settings._replace(first_to=goal))

    def _played_as(self, key: bytes) -> str | None:
        terms, last = self.game.terms, self.keeper.ledger.people(self.keeper.ledger.match).get(key)
        if terms and (seat := terms.seat_of(key)) is not None:
            return terms.names[seat]
        return next(it.name for it in last.players if it.key == key) if last else None

    def _declare(self, **facts: Any) -> None:
        self._here = self._here._replace(facts=self._here.facts._replace(**facts))

    def _parting_news(self, key: bytes, here: Here) -> str | None:
        if here.game and self.game.can_be_resumed_by(key):
            return f"{self.company.name_of(key)} has left, and can resume the game."
        return older.must_update([here], self.company.roster.settings) if self.company.roster else None

    def _tell_once(self, about: bytes, news: str | None) -> None:
        if not news:
            self._told.pop(about, None)
        elif self._told.get(about) != news:
            self._told[about] = news
            self._tell("notice", news, None)
