"""The opener's job: giving out seats and proposing each game. It has no say in play, or in the score."""

import math
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from engine.bots import LEVELS
from engine.games import GAMES, rules_version_for
from engine.phrases import count_of
from p2p.audit.match import Score, Stamp
from p2p.errors import UserError
from p2p.lobby.consent import stands_for
from p2p.lobby.model import CUSTOM, MAX_CLOCK_S, MIN_CLOCK_S, Member, TableSettings
from p2p.lobby.notes import MAX_FIRST_TO, MAX_LISTED, SALT_BYTES, Attendance, Here, Refusal, Roster, table_id
from p2p.lobby.outdated import later_rules, must_update
from p2p.lockstep.status import GameStatus
from p2p.log.signing import Signer
from p2p.log.terms import NONCE_BYTES, Player, Terms
from p2p.text import distinct, folded, tidy

SIGNING_TIMEOUT_S = 20
SHOWING_TIMEOUT_S = 6
CATCHING_UP_TIMEOUT_S = 20
DESERTED_AFTER_S = 30
RETRY_AFTER_S = 1
MAX_CALLED_OFF = 8

Present = Mapping[bytes, Here]
Attendances = Mapping[bytes, Attendance]


class LobbyHost:
    """It keeps the roster. A request that cannot be met raises UserError, which says why."""

    def __init__(self, key: bytes, roster: Roster, players: int | None, *, starts_when_full: bool) -> None:
        """`players` limits the seats. None leaves the table open up to the game's own limit."""
        self.table_id = table_id(key, roster.salt)
        self.roster = roster
        self.bots: dict[bytes, Signer] = {}
        self._key, self._players, self._starts_when_full = key, players, starts_when_full
        self._first = roster.members[0].name if folded(roster.first or "") == "me" else roster.first or ""
        self._turned_away: set[bytes] = set()
        self._used_nonces: set[bytes] = set()
        self._expected: set[bytes] = set()
        self._start_asked = self._is_inherited = False
        self._wanted_since_s: float | None = None
        self._deadline_s = self._not_before_s = self._expected_until_s = self._played_at_s = 0.0

    @classmethod
    def carrying_on(
        cls, key: bytes, roster: Roster, bots: Iterable[Signer], *, starts_when_full: bool
    ) -> "LobbyHost":
        """With an earlier roster of this key's. Bots whose keys are not among `bots` get new ones."""
        limit = roster.seats if roster.seats < GAMES[roster.settings.game].max_players else None
        host, kept = (
            cls(key, roster, limit, starts_when_full=starts_when_full),
            {bot.key: bot for bot in bots},
        )
        host._first, host._is_inherited = roster.first or "", True
        host.bots, members = {}, []
        for member in roster.members:
            if member.bot:
                signer = kept.get(member.key) or Signer(secrets.token_bytes(32))
                host.bots[signer.key], member = signer, member._replace(key=signer.key)
            members.append(member)
        host.roster = replace(roster, members=tuple(members), refusals=())
        return host

    @classmethod
    def taking_over(cls, key: bytes, roster: Roster, *, starts_when_full: bool) -> "LobbyHost":
        """A new table like another's. Its bots move here, though a user's program cannot."""
        members = [
            member._replace(bot=member.bot if member.bot in (None, *LEVELS) else "normal")
            for member in sorted(roster.members, key=lambda member: member.key != key)
        ]
        fresh = replace(
            roster, salt=secrets.token_bytes(SALT_BYTES), members=tuple(members), terms=None, called_off=()
        )
        return cls.carrying_on(key, fresh, (), starts_when_full=starts_when_full)

    def open_with(self, bots: int, level: str) -> None:
        """Seat the first bots, and refuse a table at which no game could be played as asked."""
        self.configure(self.roster.settings)
        rules = GAMES[self.roster.settings.game]
        if self._players is not None and not rules.min_players <= self._players <= rules.max_players:
            raise UserError(f"{rules.title} takes {rules.min_players} to {rules.max_players} players.")
        if not 0 <= bots < self.roster.seats:
            room = count_of(self.roster.seats - 1, "bot")
            raise UserError(f"A table of {self.roster.seats} has room for at most {room}.")
        for _ in range(bots):
            self.add_bot(level)
        if self._first and len(self.roster.members) == self.roster.seats and not self._named_first():
            names = ", ".join(member.name for member in self.roster.members)
            raise UserError(f"Nobody here is called {self._first}. The players are {names}.")

    def expect(self, people: Iterable[bytes], now_s: float, patience_s: float = math.inf) -> None:
        """These are on their way to this table, so no game starts by itself without them for a while."""
        self._expected, self._expected_until_s = set(people), now_s + patience_s
        self._deadline_s, self._played_at_s = now_s + SIGNING_TIMEOUT_S, now_s

    def seated(self) -> int:
        return sum(map(self._holds_seat, self.roster.members))

    def configure(self, settings: TableSettings, outdated: Sequence[str] = ()) -> None:
        """`outdated` names the members on release 1."""
        rules = GAMES.get(settings.game)
        if rules is None:
            raise UserError(f"There is no game called {tidy(settings.game)}.")
        if unknown := sorted(set(settings.house_rules).difference(rules.house_rules)):
            known = ", ".join(rules.house_rules)
            raise UserError(f"{rules.title} has no house rule {tidy(unknown[0])}. It has {known}.")
        if outdated and (later := later_rules(settings.game, settings.house_rules)):
            raise UserError(must_update(outdated, later))
        if settings.first_to is not None and not 1 <= settings.first_to <= MAX_FIRST_TO:
            raise UserError(f"A match can be first to 1, up to first to {MAX_FIRST_TO}.")
        if settings.clock_s is not None and not MIN_CLOCK_S <= settings.clock_s <= MAX_CLOCK_S:
            raise UserError(f"A clock gives from {MIN_CLOCK_S} to {MAX_CLOCK_S} seconds for a choice.")
        if self.seated() > rules.max_players:
            raise UserError(f"{rules.title} takes at most {rules.max_players} players.")
        self._between_games()
        self.roster = replace(
            self.roster,
            settings=settings._replace(house_rules=tuple(sorted(set(settings.house_rules)))),
            seats=min(self._players or rules.max_players, rules.max_players),
        )

    def add_bot(self, level: str) -> None:
        if level not in (*LEVELS, CUSTOM):
            raise UserError(f"A bot's level is one of {', '.join(LEVELS)}.")
        if self.seated() >= self.roster.seats:
            raise UserError("The table is full.")
        signer = Signer(secrets.token_bytes(32))
        self.bots[signer.key] = signer
        self._add(signer.key, "Bot", level)

    def turn_away(self, key: bytes) -> None:
        if key == self._key:
            raise UserError("You run this table. To hand it on, leave.")
        if self._in_play(key):
            raise UserError("They are in the game. Only a vote of the players can drop them.")
        if self.roster.member(key) and not self.bots.pop(key, None):
            self._turned_away.add(key)
        self._expected.discard(key)
        self.roster = replace(self.roster, members=tuple(it for it in self.roster.members if it.key != key))

    def ask_to_start(self) -> None:
        """The opener's own request, which counts them as ready."""
        self._between_games()
        rules = GAMES[self.roster.settings.game]
        if (
            len({self._key, *(it.key for it in self.roster.members if it.connected and it.ready)})
            < rules.min_players
        ):
            raise UserError(
                f"{rules.title} needs {rules.min_players} players who are ready. Wait, or add a bot."
            )
        self._start_asked = True

    def admit(self, present: Present, score: Score, now_s: float) -> None:
        """List who is there. Those who played last, or are expected, stay listed even if they are not."""
        self._expected = self._expected.difference(present) if now_s < self._expected_until_s else set()
        terms, members, refusals = self.roster.terms, [], []
        free = self.roster.seats - self.seated()
        for member in self.roster.members:
            here, returning = present.get(member.key), not self._holds_seat(member)
            renamed = here and member.key != self._key and not stands_for(member.name, here.name)
            if renamed and not self._in_play(member.key):
                continue  # They are back under another name, and are listed anew.
            if member.bot or (here and (not returning or free > 0)):
                free -= returning
                members.append(member._replace(connected=True, ready=here is None or self._is_ready(here)))
            elif not here and (
                member.key in self._expected or (terms and terms.seat_of(member.key) is not None)
            ):
                members.append(member._replace(connected=False, ready=False))
        self.roster = replace(self.roster, members=tuple(members))
        for key, here in present.items():
            if here.role == "watch" or self.roster.member(key):
                continue
            if key in self._turned_away or self.seated() >= self.roster.seats:
                refusals.append(
                    Refusal(key, here.nonce, "turned-away" if key in self._turned_away else "full")
                )
            else:
                self._add(key, here.name, None, ready=self._is_ready(here))
        if self.roster.games_played and not self._named_first():
            self._first = ""  # Whose turn it was to go first has left, so a coin decides.
        self.roster = replace(
            self.roster,
            members=tuple(
                it._replace(wins=score.wins(it.key, it.name, bool(it.bot))) for it in self.roster.members
            ),
            first=self._named_first() or self._first or None,
            refusals=tuple(refusals[-MAX_LISTED:]),
        )

    def is_due(self, present: Present, attendances: Attendances, now_s: float) -> bool:
        """Should a game be proposed now? All first get time to see the lobby and to fetch the score."""
        roster, ready = self.roster, self._ready()
        if roster.games_played or (self._is_inherited and self._starts_when_full):
            all_here = not self._expected and not any(
                self._holds_up(it, present, attendances) for it in roster.people
            )
        else:
            all_here = self._starts_when_full and len(ready) == roster.seats
        possible = not roster.playing and len(ready) >= GAMES[roster.settings.game].min_players
        self._start_asked &= possible
        if not possible or not (self._start_asked or all_here) or now_s < self._not_before_s:
            self._wanted_since_s = None
            return False
        if self._wanted_since_s is None:
            self._wanted_since_s = now_s
        waited_s = now_s - self._wanted_since_s
        notes = [present[member.key] for member in ready if not member.bot]
        shown = all(here.seen == roster.outline() for here in notes) or waited_s >= SHOWING_TIMEOUT_S
        stamps = {Stamp.read(here.nonce) for here in (*notes, present[self._key])} - {None}
        return shown and (len(stamps) <= 1 or waited_s >= CATCHING_UP_TIMEOUT_S)

    def propose(self, present: Present, now_s: float, unix_s: int) -> None:
        roster, (game, house_rules, *_) = self.roster, self.roster.settings
        players = tuple(
            Player(
                key, name, secrets.token_bytes(NONCE_BYTES) if bot else present[key].nonce, bot is not None
            )
            for key, name, bot, *_ in self._ready()
        )
        names = [player.name for player in players]
        first = names.index(roster.first) if roster.first in names else None
        terms = Terms(
            game, rules_version_for(game, house_rules), house_rules, first, players, self.table_id, unix_s
        )
        self._used_nonces = {player.nonce for player in players}
        self._start_asked, self._wanted_since_s, self._expected = False, None, set()
        self._deadline_s, self._played_at_s = now_s + SIGNING_TIMEOUT_S, now_s
        self.roster = replace(roster, terms=terms, scored=False)

    def is_deserted(self, present: Present, now_s: float) -> bool:
        """Has everyone gone from a game in which the opener has no seat?"""
        if self.roster.terms and any(here.game == self.roster.terms.id for here in present.values()):
            self._played_at_s = now_s
        return now_s - self._played_at_s > DESERTED_AFTER_S

    def finish(self, first: str | None) -> None:
        """The game in play has a result, or will never have one here. `first` goes first in the next."""
        self._first = first or self._first
        self.roster = replace(self.roster, scored=True, games_played=self.roster.games_played + 1)

    def call_off_if_stuck(self, status: GameStatus | None, present: Present, now_s: float) -> None:
        terms = self.roster.playing
        if terms is None or status is None or terms.id != status.game_id or status.coin_may_be_out:
            return
        absent = any(
            not (terms.players[seat].bot or terms.players[seat].key in present) for seat in status.awaited
        )
        late = now_s > self._deadline_s or (absent and not self._expected)
        if (status.is_agreeing and late) or has_backed_out(terms, status, present):
            self.call_off(now_s)

    def call_off(self, now_s: float) -> None:
        if terms := self.roster.playing:
            called_off = (*self.roster.called_off, terms.id)[-MAX_CALLED_OFF:]
            self.roster = replace(self.roster, terms=None, called_off=called_off)
            self._not_before_s = now_s + RETRY_AFTER_S

    def _holds_up(self, member: Member, present: Present, attendances: Attendances) -> bool:
        if member.ready or not member.connected:
            return False
        if member.key in attendances:
            return not attendances[member.key].sitting_out
        # Release 1 cannot leave a game that ended while it was away, and would be waited for in vain.
        return present[member.key].game in (None, self.roster.terms and self.roster.terms.id)

    def _named_first(self) -> str | None:
        return next((it.name for it in self.roster.members if folded(it.name) == folded(self._first)), None)

    def _add(self, key: bytes, name: str, bot: str | None, *, ready: bool = True) -> None:
        name = distinct(name, [member.name for member in self.roster.members])
        self.roster = replace(
            self.roster, members=(*self.roster.members, Member(key, name, bot, ready=ready))
        )

    def _is_ready(self, here: Here) -> bool:
        return here.ready and here.nonce not in self._used_nonces

    def _ready(self) -> list[Member]:
        """Bots play only beside the opener, so that a log shows whose computer held their cards."""
        ready = [member for member in self.roster.members if member.connected and member.ready]
        plays = any(member.key == self._key for member in ready)
        return [member for member in ready if plays or not member.bot]

    def _holds_seat(self, member: Member) -> bool:
        return member.connected or self._in_play(member.key)

    def _in_play(self, key: bytes) -> bool:
        return self.roster.playing is not None and self.roster.playing.seat_of(key) is not None

    def _between_games(self) -> None:
        if self.roster.playing:
            raise UserError("Not until this game is over.")


def has_backed_out(terms: Terms, status: GameStatus, present: Present) -> bool:
    """Is someone whom the game waits for at the table, with a new nonce, and not in this game?"""
    awaited = ((terms.players[seat], present.get(terms.players[seat].key)) for seat in status.awaited)
    return any(here and here.nonce != player.nonce and here.game != terms.id for player, here in awaited)
