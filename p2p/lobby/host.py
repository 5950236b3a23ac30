"""The opener's job: giving out seats and proposing each game. It has no say in play, or in the score."""

import math
import secrets
from collections.abc import Collection, Iterable
from dataclasses import replace

from engine.bots import LEVELS
from engine.games import GAMES, rules_version_for, too_small
from engine.phrases import count_of
from p2p import wire
from p2p.audit.match import Stamp
from p2p.errors import UserError
from p2p.lobby import older
from p2p.lobby.consent import stands_for
from p2p.lobby.following import FollowedGame
from p2p.lobby.formats import release_needed
from p2p.lobby.model import CUSTOM, MAX_CLOCK_S, MAX_FIRST_TO, MIN_CLOCK_S, Member, TableSettings
from p2p.lobby.notes import SALT_BYTES, Here, Present, Refusal, Roster, table_id
from p2p.lobby.scorekeeper import Scorekeeper
from p2p.log.signing import Signer
from p2p.log.terms import NONCE_BYTES, Player, Terms
from p2p.text import distinct, folded

SIGNING_TIMEOUT_S = 20
SHOWING_TIMEOUT_S = 6
CATCHING_UP_TIMEOUT_S = 20
READING_TIMEOUT_S = 120
INVENTING_TIMEOUT_S = 120
DESERTED_AFTER_S = 30
RETRY_AFTER_S = 1
REGATHERING_S = 4
MAX_CALLED_OFF = 8


class LobbyHost:
    """It keeps the roster. A request that cannot be met raises UserError, which says why."""

    def __init__(self, key: bytes, roster: Roster, bots: Iterable[Signer] = (), *, eager: bool) -> None:
        """Bots whose keys are not among `bots` get new ones. If `eager`, a first game starts by itself."""
        self.table_id = table_id(key, roster.salt)
        self.bots: dict[bytes, Signer] = {}
        self.awaits_a_card = False
        """A card is being written or decided, so for a while no game starts by itself."""
        kept, members = {bot.key: bot for bot in bots}, []
        for member in roster.members:
            if member.bot:
                signer = kept.get(member.key) or Signer(secrets.token_bytes(32))
                self.bots[signer.key], member = signer, member._replace(key=signer.key)
            members.append(member)
        self.roster = replace(roster, members=tuple(members), refusals=())
        self._key, self._eager, self._first = key, eager, roster.first or ""
        self._is_inherited = True
        self._limit = roster.seats if roster.seats and roster.seats < _most_seats(roster.settings) else None
        self._turned_away: set[bytes] = set()
        self._used_nonces: set[bytes] = set()
        self._expected: set[bytes] = set()
        self._start_asked, self._wanted_since_s = False, math.inf
        self._proposed_at_s = self._not_before_s = self._expected_until_s = self._played_at_s = 0.0

    @classmethod
    def taking_over(
        cls, key: bytes, name: str, roster: Roster, staked: frozenset[bytes], *, eager: bool
    ) -> "LobbyHost":
        """A new table like another's. Its bots move here, though a user's program cannot.

        The last opener may have lied, so nothing is kept that would stop the `staked` people from playing.
        """
        settings, staked = _in_order(roster.settings), staked | {key}
        seats = _most_seats(settings, max(roster.seats, len(staked)))
        bots = [it for it in roster.members if it.bot and it.key not in staked][: max(seats - len(staked), 0)]
        others = [
            it._replace(bot=it.bot if it.bot in (None, *LEVELS) else "normal")
            for it in roster.members
            if it.key != key and (it in bots or not it.bot)
        ][: wire.MAX_SEATS - seats]
        if (me := roster.member(key)) is None or me.bot or not stands_for(me.name, name):
            me = Member(key, distinct(name, [it.name for it in others]))
        roster = replace(roster, settings=settings, seats=seats, members=(me, *others))
        salt = secrets.token_bytes(SALT_BYTES)
        return cls(key, replace(roster, salt=salt, terms=None, called_off=()), eager=eager)

    def open_with(self, players: int | None, bots: int, level: str) -> None:
        """Seat the first bots, and refuse a table at which no game could be played as asked."""
        self._limit = players
        if folded(self._first) == "me":
            self._first = self.roster.members[0].name
        self.configure(self.roster.settings, {})
        rules, seats = GAMES[self.roster.settings.game], self.roster.seats
        if players is not None and not rules.min_players <= players <= rules.max_players:
            raise UserError(f"{rules.title} takes {rules.min_players} to {rules.max_players} players.")
        at_least = max(players or 0, min(bots + 1, rules.max_players))
        if reason := too_small(self.roster.settings.variant, at_least):
            raise UserError(reason)
        if not 0 <= bots < seats:
            raise UserError(f"A table of {seats} has room for at most {count_of(seats - 1, 'bot')}.")
        for _ in range(bots):
            self.add_bot(level)
        if self._first and len(self.roster.members) == seats and not self._named_first():
            names = ", ".join(member.name for member in self.roster.members)
            raise UserError(f"Nobody here is called {self._first}. The players are {names}.")
        self._is_inherited = False

    def expect(self, people: Iterable[bytes], now_s: float, patience_s: float) -> None:
        """Wait up to `patience_s` for these people before starting any game automatically."""
        self._expected, self._expected_until_s = set(people), now_s + patience_s
        self._proposed_at_s = self._played_at_s = now_s

    def configure(self, settings: TableSettings, present: Present) -> None:
        settings = _in_order(settings)
        release_needed(settings)
        seated = {key: here for key, here in present.items() if self.roster.member(key)}
        if refusal := older.must_update(seated.values(), settings):
            raise UserError(refusal)
        if settings.first_to is not None and not 1 <= settings.first_to <= MAX_FIRST_TO:
            raise UserError(f"A match can be first to 1, up to first to {MAX_FIRST_TO}.")
        if settings.clock_s is not None and not MIN_CLOCK_S <= settings.clock_s <= MAX_CLOCK_S:
            raise UserError(f"A clock gives from {MIN_CLOCK_S} to {MAX_CLOCK_S} seconds for a choice.")
        if self._seated() > (rules := GAMES[settings.game]).max_players:
            raise UserError(f"{rules.title} takes at most {rules.max_players} players.")
        if reason := too_small(settings.variant, max(self._seated(), rules.min_players)):
            raise UserError(reason)
        self.between_games()
        seats = _most_seats(settings, self._limit)
        self.roster = replace(self.roster, settings=settings, seats=seats)

    def add_bot(self, level: str) -> None:
        if level not in (*LEVELS, CUSTOM):
            raise UserError(f"A bot's level is one of {', '.join(LEVELS)}.")
        if self._seated() >= self.roster.seats:
            raise UserError("The table is full.")
        signer = Signer(secrets.token_bytes(32))
        self.bots[signer.key] = signer
        self._add(signer.key, "Bot", level, ready=True)

    def turn_away(self, key: bytes) -> None:
        if key == self._key:
            raise UserError("You run this table. To hand it on, leave.")
        if self._in_play(key):
            raise UserError("They are in the game. Only a vote of the players can drop them.")
        if self.roster.member(key) and not self.bots.pop(key, None):
            self._turned_away.add(key)
        self._expected.discard(key)
        self.roster = replace(self.roster, members=tuple(it for it in self.roster.members if it.key != key))

    def ask_to_start(self, keeper: Scorekeeper) -> None:
        """The opener's own request, which counts them as ready."""
        self.between_games()
        rules = GAMES[self.roster.settings.game]
        ready = {self._key, *(it.key for it in self.roster.members if it.connected and it.ready)}
        if len(ready) < rules.min_players:
            raise UserError(
                f"{rules.title} needs {rules.min_players} players who are ready. Wait, or add a bot."
            )
        if not keeper.allows(ready):
            if self.roster.settings.first_to:
                raise UserError("This match needs more than half of its people. Wait, or start a new match.")
            keeper.start_new_match()
        self._start_asked = True

    def seated(self, keeper: Scorekeeper) -> int:
        return self._seated(keeper.stakeholders)

    def between_games(self) -> None:
        if self.roster.playing:
            raise UserError("Not until this game is over.")

    def call_off(self, now_s: float) -> None:
        if terms := self.roster.playing:
            called_off = (*self.roster.called_off, terms.id)[-MAX_CALLED_OFF:]
            self.roster = replace(self.roster, terms=None, called_off=called_off)
            self._not_before_s = now_s + RETRY_AFTER_S

    def gather(
        self, present: Present, game: FollowedGame, keeper: Scorekeeper, now_s: float, unix_s: int
    ) -> None:
        """Close the game that is over or stuck, list who is there, and propose the next game if it is due."""
        if terms := self.roster.playing:
            if any(here.game == terms.id for here in present.values()):
                self._played_at_s = now_s
            if keeper.has(terms.id) or now_s - self._played_at_s > DESERTED_AFTER_S:
                self._first = game.next_first(self.roster) or self._first
                played = min(self.roster.games_played + 1, wire.MAX_INTEGER)
                self.roster = replace(self.roster, scored=True, games_played=played)
            elif terms == game.terms and self._is_stuck(game, present, now_s):
                self.call_off(now_s)
        # People who were cut off together return a moment apart, so wait for the rest.
        if keeper.wait and keeper.wait.needed:
            self._not_before_s = now_s + REGATHERING_S
        self._admit(present, keeper, now_s)
        if players := self._due(present, keeper, now_s):
            self._propose(players, present, now_s, unix_s)
            self._admit(present, keeper, now_s)

    def _is_stuck(self, game: FollowedGame, present: Present, now_s: float) -> bool:
        if (status := game.status) is None or status.coin_may_be_out:
            return False
        absent = {status.seats[seat].key for seat in status.awaited}.difference(present, self.bots)
        late = now_s > self._proposed_at_s + SIGNING_TIMEOUT_S or (bool(absent) and not self._expected)
        return (status.is_agreeing and late) or game.has_backed_out(present)

    def _admit(self, present: Present, keeper: Scorekeeper, now_s: float) -> None:
        """List who is there, with their wins, and who goes first."""
        self._expected = self._expected.difference(present) if now_s < self._expected_until_s else set()
        self._review_members(present, keeper.stakeholders)
        self._seat_newcomers(present, keeper.stakeholders)
        if self.roster.games_played and not self._named_first():
            self._first = ""  # Whose turn it was to go first has left, so a coin decides.
        score = keeper.score(playing=self.roster.playing is not None)
        scored = (it._replace(wins=score.wins(it.key, it.name, bool(it.bot))) for it in self.roster.members)
        first = self._named_first() or self._first or None
        self.roster = replace(self.roster, members=tuple(scored), first=first)

    def _review_members(self, present: Present, staked: frozenset[bytes]) -> None:
        """Someone who is away stays listed if they are expected, have a stake, or played last."""
        roster, members = self.roster, []
        kept = {*self._expected, *staked, *(it.key for it in (roster.terms.players if roster.terms else ()))}
        free, needed = roster.seats - self._seated(), release_needed(roster.settings)
        for member in roster.members:
            here, returning = present.get(member.key), not self._holds_seat(member)
            renamed = here and member.key != self._key and not stands_for(member.name, here.name)
            if (renamed or (here and here.facts.release < needed)) and not self._in_play(member.key):
                # They came back under another name and will be listed anew, or their release is too old.
                continue
            if member.bot or (here and (not returning or free > 0)):
                free -= returning
                members.append(member._replace(connected=True, ready=here is None or self._is_ready(here)))
            elif not here and member.key in kept:
                members.append(member._replace(connected=False, ready=False))
        self.roster = replace(roster, members=tuple(members))

    def _seat_newcomers(self, present: Present, staked: frozenset[bytes]) -> None:
        """The seats of those with a stake in a match are kept for them, even while they are away."""
        needed, refusals = release_needed(self.roster.settings), []
        for key, here in present.items():
            if here.purpose == "watch" or self.roster.member(key) or here.facts.release < needed:
                continue
            if key in self._turned_away:
                refusals.append(Refusal(key, here.nonce, "turned-away"))
            elif self._seated(() if key in staked else staked) >= self.roster.seats:
                refusals.append(Refusal(key, here.nonce, "full"))
            else:
                self._add(key, here.name, None, ready=self._is_ready(here))
        self.roster = replace(self.roster, refusals=tuple(refusals))

    def _due(self, present: Present, keeper: Scorekeeper, now_s: float) -> list[Member]:
        """Who should play now, if anyone. All first get time to see the lobby and to fetch the score."""
        roster, least = self.roster, GAMES[self.roster.settings.game].min_players
        ready = [it for it in roster.members if it.connected and it.ready]
        people = {it.key: present[it.key] for it in roster.people if it.connected}
        behind = {key for key, here in people.items() if Stamp.read(here.nonce) not in (None, keeper.stamp)}
        possible = not roster.playing and len(ready) >= least
        self._start_asked &= possible
        wanted = self._start_asked or self._starts_by_itself(len(ready), people, behind)
        if not (possible and wanted) or now_s < self._not_before_s:
            self._wanted_since_s = math.inf
            return []
        self._wanted_since_s = min(self._wanted_since_s, now_s)
        keen = {it.key: people[it.key] for it in ready if not it.bot}
        if now_s - self._wanted_since_s < self._patience_s(keen, someone_is_behind=bool(behind)):
            return []
        # Release 2 signs whatever the stamp, and so need not have caught up.
        caught_up = {key for key, here in keen.items() if key not in behind or here.facts.release < 3}
        keys = {key for key in caught_up if not keen[key].facts.reading}
        # Bots play only beside the opener, so that a log shows whose computer held their cards.
        players = [it for it in ready if (self._key if it.bot else it.key) in keys]
        return players if len(players) >= least and keeper.allows(keys) else []

    def _starts_by_itself(self, ready: int, people: Present, behind: set[bytes]) -> bool:
        """A later game starts when nobody holds it up. A first one does only at a full and eager table."""
        if self.roster.games_played or (self._eager and self._is_inherited):
            slow = (self._holds_up(here) for key, here in people.items() if key not in behind)
            return not (self._expected or any(slow))
        return self._eager and ready == self.roster.seats

    def _patience_s(self, keen: Present, *, someone_is_behind: bool) -> float:
        """How long a game that is wanted waits for those who are ready, but cannot sign yet."""
        outline = self.roster.outline()
        reasons = (
            (SHOWING_TIMEOUT_S, any(here.seen != outline for key, here in keen.items() if key != self._key)),
            (CATCHING_UP_TIMEOUT_S, someone_is_behind),
            (READING_TIMEOUT_S, any(it.facts.reading and not it.facts.stand_in for it in keen.values())),
            (INVENTING_TIMEOUT_S, self.awaits_a_card and not self._start_asked),
        )
        return max((timeout_s for timeout_s, applies in reasons if applies), default=0)

    def _propose(self, members: list[Member], present: Present, now_s: float, unix_s: int) -> None:
        game, house_rules, *_ = self.roster.settings
        players = tuple(
            Player(
                key, name, secrets.token_bytes(NONCE_BYTES) if bot else present[key].nonce, bot is not None
            )
            for key, name, bot, *_ in members
        )
        first = next((seat for seat, player in enumerate(players) if player.name == self.roster.first), None)
        version = rules_version_for(game, house_rules)
        terms = Terms(game, version, house_rules, first, players, self.table_id, unix_s)
        self._used_nonces, self._start_asked = {player.nonce for player in players}, False
        self.expect((), now_s, 0)
        self.roster = replace(self.roster, terms=terms, scored=False)

    def _holds_up(self, here: Here) -> bool:
        # Release 1 cannot leave a game that ended while it was away, and would be waited for in vain.
        latest = self.roster.terms.id if self.roster.terms else None
        stuck = here.facts.release == 1 and here.game not in (None, latest)
        return not (self._is_ready(here) or here.facts.sitting_out or stuck)

    def _named_first(self) -> str | None:
        return next((it.name for it in self.roster.members if folded(it.name) == folded(self._first)), None)

    def _add(self, key: bytes, name: str, bot: str | None, *, ready: bool) -> None:
        member = Member(key, distinct(name, [it.name for it in self.roster.members]), bot, ready=ready)
        self.roster = replace(self.roster, members=(*self.roster.members, member))

    def _is_ready(self, here: Here) -> bool:
        return here.ready and here.nonce not in self._used_nonces

    def _seated(self, kept_for: Collection[bytes] = ()) -> int:
        return sum(self._holds_seat(member) or member.key in kept_for for member in self.roster.members)

    def _holds_seat(self, member: Member) -> bool:
        return member.connected or self._in_play(member.key)

    def _in_play(self, key: bytes) -> bool:
        return self.roster.playing is not None and self.roster.playing.seat_of(key) is not None


def _in_order(settings: TableSettings) -> TableSettings:
    return settings._replace(house_rules=tuple(sorted(set(settings.house_rules))))


def _most_seats(settings: TableSettings, limit: int | None = None) -> int:
    rules = GAMES[settings.game]
    seats = range(rules.min_players, min(limit or rules.max_players, rules.max_players) + 1)
    return max((n for n in seats if not too_small(settings.variant, n)), default=rules.min_players)
