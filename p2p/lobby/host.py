"""The opener's part: giving out seats, proposing each game and keeping the score. It has no say in play."""

import secrets
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from engine.bots import LEVELS
from engine.games import GAMES, rules_version_for
from engine.phrases import count_of
from p2p.errors import UserError
from p2p.lobby.model import CUSTOM, Member, TableSettings
from p2p.lobby.notes import MAX_FIRST_TO, MAX_LISTED, Here, Refusal, Roster, table_id
from p2p.lockstep.status import GameStatus
from p2p.log.signing import Signer
from p2p.log.terms import NONCE_BYTES, Player, Terms
from p2p.text import distinct, tidy

SIGNING_TIMEOUT_S = 20
SHOWING_TIMEOUT_S = 6
RETRY_AFTER_S = 1
MAX_CALLED_OFF = 8

Present = Mapping[bytes, Here]


class LobbyHost:
    """It keeps the roster. A request that cannot be met raises UserError, which says why."""

    def __init__(self, key: bytes, roster: Roster, players: int | None, *, starts_when_full: bool) -> None:
        """`players` limits the seats. None leaves the table open up to the game's own limit."""
        self.table_id = table_id(key, roster.salt)
        self.roster = roster
        self.bots: dict[bytes, Signer] = {}
        self._key, self._players, self._starts_when_full = key, players, starts_when_full
        self._first = roster.first or ""
        self._wins: Counter[bytes] = Counter()
        self._turned_away: set[bytes] = set()
        self._used_nonces: set[bytes] = set()
        self._start_asked = False
        self._wanted_since_s: float | None = None
        self._deadline_s = self._not_before_s = 0.0
        self.configure(roster.settings)

    def open_with(self, bots: int, level: str) -> None:
        """Seat the first bots, and refuse a table at which no game could be played as asked."""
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

    def seated(self) -> int:
        return sum(map(self._holds_seat, self.roster.members))

    def configure(self, settings: TableSettings) -> None:
        rules = GAMES.get(settings.game)
        if rules is None:
            raise UserError(f"There is no game called {tidy(settings.game)}.")
        if unknown := sorted(set(settings.house_rules).difference(rules.house_rules)):
            raise UserError(f"{rules.title} has no house rule {tidy(unknown[0])}.")
        if settings.first_to is not None and not 1 <= settings.first_to <= MAX_FIRST_TO:
            raise UserError(f"A match can be first to 1, up to first to {MAX_FIRST_TO}.")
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
            raise UserError("You opened this table. To close it, leave.")
        if self._in_play(key):
            raise UserError("They are in the game. Only a vote of the players can drop them.")
        if self.roster.member(key) and not self.bots.pop(key, None):
            self._turned_away.add(key)
        self.roster = replace(self.roster, members=tuple(it for it in self.roster.members if it.key != key))

    def admit(self, present: Present) -> None:
        """List who is there. Those who played last stay listed, with their score, even if they have gone."""
        terms, members, refusals = self.roster.terms, [], []
        for member in self.roster.members:
            here = present.get(member.key)
            if member.bot or (here and self._holds_seat(member)):
                ready = here is None or (here.ready and here.nonce not in self._used_nonces)
                members.append(member._replace(connected=True, ready=ready, wins=self._wins[member.key]))
            elif not here and terms and terms.seat_of(member.key) is not None:
                members.append(member._replace(connected=False, ready=False, wins=self._wins[member.key]))
        self.roster = replace(self.roster, members=tuple(members))
        for key, here in present.items():
            if here.role == "watch" or self.roster.member(key):
                continue
            if key in self._turned_away or self.seated() >= self.roster.seats:
                refusals.append(
                    Refusal(key, here.nonce, "turned-away" if key in self._turned_away else "full")
                )
            else:
                self._add(key, here.name, None, ready=here.ready and here.nonce not in self._used_nonces)
        first = self._named_first() or self._first or None
        self.roster = replace(self.roster, first=first, refusals=tuple(refusals[-MAX_LISTED:]))

    def is_due(self, present: Present, now_s: float) -> bool:
        """Should a game be proposed now? Players check its terms against the lobby, so that goes first."""
        roster, ready = self.roster, self._ready()
        needed = self.seated() if roster.games_played else roster.seats if self._starts_when_full else None
        possible = not roster.playing and len(ready) >= GAMES[roster.settings.game].min_players
        self._start_asked &= possible
        if not possible or not (self._start_asked or len(ready) == needed) or now_s < self._not_before_s:
            self._wanted_since_s = None
            return False
        if self._wanted_since_s is None:
            self._wanted_since_s = now_s
        others = (present[member.key] for member in ready if not member.bot and member.key != self._key)
        shown = all(here.seen == roster.outline() for here in others)
        return shown or now_s - self._wanted_since_s >= SHOWING_TIMEOUT_S

    def ask_to_start(self) -> None:
        """The opener's own request, which counts them as ready."""
        self._between_games()
        rules = GAMES[self.roster.settings.game]
        if len({self._key, *(member.key for member in self._ready())}) < rules.min_players:
            raise UserError(
                f"{rules.title} needs {rules.min_players} players who are ready. Wait, or add a bot."
            )
        self._start_asked = True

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
        if roster.champions():
            self._wins.clear()
        self._used_nonces.update(player.nonce for player in players)
        self._start_asked, self._wanted_since_s = False, None
        self._deadline_s = now_s + SIGNING_TIMEOUT_S
        self.roster = replace(roster, terms=terms, scored=False)

    def follow(self, status: GameStatus, present: Present, now_s: float) -> None:
        """Score the game when it ends; call it off if it cannot begin."""
        terms = self.roster.playing
        if terms is None or terms.id != status.game_id:
            return
        if status.result:
            self._wins.update(terms.players[seat].key for seat in status.result.winners)
            self._rotate_first(terms, status)
            self.roster = replace(self.roster, scored=True, games_played=self.roster.games_played + 1)
        elif status.is_agreeing:
            unsigned = (terms.players[seat] for seat in status.awaited)
            if now_s > self._deadline_s or any(
                _backed_out(it, present.get(it.key), terms) for it in unsigned
            ):
                called_off = (*self.roster.called_off, terms.id)[-MAX_CALLED_OFF:]
                self.roster = replace(self.roster, terms=None, called_off=called_off)
                self._not_before_s = now_s + RETRY_AFTER_S

    def _rotate_first(self, terms: Terms, status: GameStatus) -> None:
        began = next((event.seat for event in status.view.history if event.kind == "turn"), None) or 0
        keys = [member.key for member in self.roster.members]
        start = keys.index(terms.players[began].key) + 1
        following = self.roster.members[start:] + self.roster.members[:start]
        self._first = next(member.name for member in following if member.connected)

    def _named_first(self) -> str | None:
        wanted = self._first.casefold()
        names = {
            "me": self.roster.members[0].name,
            **{it.name.casefold(): it.name for it in self.roster.members},
        }
        return names.get(wanted)

    def _add(self, key: bytes, name: str, bot: str | None, *, ready: bool = True) -> None:
        name = distinct(name, [member.name for member in self.roster.members])
        member = Member(key, name, bot, ready=ready, wins=self._wins[key])
        self.roster = replace(self.roster, members=(*self.roster.members, member))

    def _ready(self) -> list[Member]:
        return [member for member in self.roster.members if member.connected and member.ready]

    def _holds_seat(self, member: Member) -> bool:
        return member.connected or self._in_play(member.key)

    def _in_play(self, key: bytes) -> bool:
        return self.roster.playing is not None and self.roster.playing.seat_of(key) is not None

    def _between_games(self) -> None:
        if self.roster.playing:
            raise UserError("Not until this game is over.")


def _backed_out(player: Player, here: Here | None, terms: Terms) -> bool:
    return not player.bot and (here is None or (here.nonce != player.nonce and here.game != terms.id))
