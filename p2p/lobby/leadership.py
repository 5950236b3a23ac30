"""Which table this process is at, and whether it runs it. `succession` has the rules, and says why."""

import math
import secrets
from collections.abc import Callable, Iterable
from dataclasses import replace

from engine.games import signed_form
from p2p.audit.ledger import Ledger
from p2p.lobby.attendee import Attendee
from p2p.lobby.host import LobbyHost
from p2p.lobby.model import Member, TableSettings
from p2p.lobby.notes import SALT_BYTES, Purpose, Roster, table_id
from p2p.lobby.succession import NOBODY_LEFT_S, Claim, Vacancy
from p2p.log.signing import Signer

FOLLOWING_TIMEOUT_S = 15
"""How long a new opener waits for the others to follow, before a game can start by itself."""


class Leadership:
    def __init__(self, me: Attendee, table_id: bytes, unix_s: Callable[[], float]) -> None:
        self._me, self._unix_s = me, unix_s
        self._is_eager = me.player.unattended or me.player.offline
        self._move_to(table_id, None)

    # Opening a table.

    def open_table(
        self, name: str, settings: TableSettings, first: str, players: int | None, bots: int, level: str
    ) -> None:
        """Begin a new evening."""
        me = self._me
        members = (Member(me.key, me.player.name),)
        roster = Roster(secrets.token_bytes(SALT_BYTES), name, settings, 0, members, first or None)
        host = LobbyHost(me.key, roster, eager=self._is_eager)
        host.open_with(players, bots, level)
        me.consent.known.add(settings.variant)
        self._move_to(host.table_id, host)
        me.keeper.ledger, me.keeper.saw_all = Ledger(host.table_id), True

    def reopen(self, bots: Iterable[Signer], has_begun: Callable[[bytes], bool], now_s: float) -> None:
        """Run a restored table again, if this key opened it."""
        key, roster = self._me.key, self._me.company.roster
        if roster is None or table_id(key, roster.salt) != self._me.company.id:
            return
        host = LobbyHost(key, roster, bots, eager=self._is_eager)
        if (terms := roster.playing) and terms.seat_of(key) is not None and not has_begun(terms.id):
            host.call_off(now_s)
        self._expect_back(host, now_s)
        self._move_to(host.table_id, host)

    # Running it.

    def enter_cards(self, host: LobbyHost, now_s: float) -> None:
        """Put each card that all have accepted into the table's variant."""
        company, proposals = self._me.company, self._me.proposals
        while variant := proposals.agreed_variant():
            host.configure(host.roster.settings._replace(house_rules=signed_form(variant)), company.present)
            proposals.update(host.roster, company, now_s)
        host.awaits_a_card = proposals.are_pending

    def gather(self, host: LobbyHost, now_s: float) -> None:
        me = self._me
        if self._is_new_match_wanted() and me.keeper.wait and not host.roster.playing:
            me.keeper.start_new_match()
            me.offer_nonce()
        host.gather(me.company.present, me.game, me.keeper, now_s, int(self._unix_s()))
        me.company.roster, me.company.opener = host.roster, me.key

    def _is_new_match_wanted(self) -> bool:
        """Guests' wishes are ignored while the user is at the keyboard and has a stake in this match."""
        me, keeper = self._me, self._me.keeper
        staked = keeper.ledger.names(keeper.stamp.match) or me.company.present
        guests = me.company.other_players if me.player.unattended or not keeper.has_stake else {}
        wishes = (here.facts.wants_new_match for key, here in guests.items() if key in staked)
        return me.facts.wants_new_match or any(wishes)

    # Moving to a stronger table.

    def claim(self) -> Claim:
        company, keeper = self._me.company, self._me.keeper
        gathered = company.has_opener and keeper.has_majority
        settled = gathered or self._me.game.has_most_players(company.present)
        people = sum(here.purpose != "watch" for here in company.present.values())
        games = len(keeper.ledger.results)
        return Claim(keeper.ledger.origin, settled, company.has_opener, people, games, company.id)

    def heed_claims(self, now_s: float) -> None:
        if stronger := [claim for claim in self._me.company.claims(now_s) if self.claim().yields_to(claim)]:
            self._move_to(max(stronger).table_id, None)

    # Taking a table over.

    def note_no_vacancy(self) -> None:
        self._vacancy.fill(set(self._able_to_follow()))

    def miss_opener(self, roster: Roster, now_s: float) -> None:
        me, last_word = self._me, self._me.company.openers_word
        line = [member.key for member in roster.people if member.key != me.company.opener]
        if me.key in me.keeper.stakeholders:
            line.append(me.key)  # Whoever has a stake in the match has a turn, even if the roster omits them.
        goodbye = last_word is not None and last_word.leaving
        if me.key not in line:
            if self._vacancy.lasted_s(now_s) > NOBODY_LEFT_S:
                me.ended = me.ended or "The table has closed, or its players can no longer be reached."
        elif self._vacancy.is_our_turn(line[: line.index(me.key)], now_s, said_goodbye=goodbye):
            self._take_over(roster, now_s)

    def _take_over(self, roster: Roster, now_s: float) -> None:
        me, keeper = self._me, self._me.keeper
        if roster.playing and keeper.has(roster.playing.id):
            roster = replace(roster, first=me.game.next_first(roster))
        roster = replace(roster, games_played=max(roster.games_played, len(keeper.ledger.results)))
        host = LobbyHost.taking_over(
            me.key, me.player.name, roster, keeper.stakeholders, eager=self._is_eager
        )
        if self._vacancy.was_seen_filled:
            host.expect(filter(roster.member, self._able_to_follow()), now_s, FOLLOWING_TIMEOUT_S)
        else:
            self._expect_back(host, now_s)
        self._move_to(host.table_id, host)
        keeper.saw_all = not (roster.games_played or roster.terms)
        me.offer_nonce()
        self.gather(host, now_s)

    def _able_to_follow(self) -> list[bytes]:
        """Those present, but for release 1, which cannot move to another table."""
        return [key for key, here in self._me.company.present.items() if here.facts.release > 1]

    def _expect_back(self, host: LobbyHost, now_s: float) -> None:
        """Wait for all who were there. A person waits without a limit, since they can start by hand."""
        people = (member.key for member in host.roster.people if member.connected)
        host.expect(people, now_s, FOLLOWING_TIMEOUT_S if self._me.player.unattended else math.inf)

    def _move_to(self, table_id: bytes, host: LobbyHost | None) -> None:
        me = self._me
        purpose: Purpose = "open" if host else "watch" if me.player.watches else "sit"
        me.host, me.here, self._vacancy = host, me.here._replace(purpose=purpose), Vacancy()
        me.company.move_to(table_id, me.here, self._unix_s())
        me.keeper.hear(table_id, {}, None, 0)
        me.keeper.saw_all = False
