"""The opener's part: giving out seats, proposing each game and keeping the score. It has no say in play."""

import secrets
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from engine.bots import LEVELS
from engine.games import GAMES
from engine.phrases import count_of
from p2p.errors import UserError
from p2p.lockstep.status import GameStatus
from p2p.log.signing import Signer
from p2p.log.terms import NONCE_BYTES, Player, Terms
from p2p.table.model import Configure, Host
from p2p.table.notes import MAX_FIRST_TO, MAX_LISTED, MAX_TABLE_CHARS, Here, Place, Refusal, Roster, table_id
from p2p.text import distinct, tidy

SIGNING_TIMEOUT_S = 20
SHOWING_TIMEOUT_S = 6
RETRY_AFTER_S = 1
MAX_CALLED_OFF = 8

Present = Mapping[bytes, Here]


class Gathering:
    """Methods that carry out the opener's wishes raise UserError, saying why not."""

    def __init__(self, plan: Host, key: bytes, name: str, salt: bytes, *, starts_when_full: bool) -> None:
        self.table_id = table_id(key, salt)
        self.bots: dict[bytes, Signer] = {}
        self._key, self._players, self._starts_when_full = key, plan.players, starts_when_full
        self._first = tidy(plan.first or "")
        self._wins: Counter[bytes] = Counter()
        self._turned_away: set[bytes] = set()
        self._used_nonces: set[bytes] = set()
        self._start_asked = False
        self._wanted_since_s: float | None = None
        self._deadline_s = self._not_before_s = 0.0

        title = tidy(plan.table or "", MAX_TABLE_CHARS) or f"{name}'s table"
        self.roster = Roster(salt, title, plan.game, (), 0, (Place(key, name),))
        self.configure(Configure(plan.game, plan.house_rules, plan.first_to))
        rules = GAMES[plan.game]
        if plan.players is not None and not rules.min_players <= plan.players <= rules.max_players:
            raise UserError(f"{rules.title} takes {rules.min_players} to {rules.max_players} players.")
        if not 0 <= plan.bots < self.roster.seats:
            room = count_of(self.roster.seats - 1, "bot")
            raise UserError(f"A table of {self.roster.seats} has room for at most {room}.")
        for _ in range(plan.bots):
            self.add_bot(plan.level)
        if self._first and len(self.roster.places) == self.roster.seats and not self._named_first():
            names = ", ".join(place.name for place in self.roster.places)
            raise UserError(f"Nobody here is called {self._first}. The players are {names}.")

    def seated(self) -> int:
        return sum(map(self._holds_seat, self.roster.places))

    def configure(self, wish: Configure) -> None:
        rules = GAMES.get(wish.game)
        if rules is None:
            raise UserError(f"There is no game called {tidy(wish.game)}.")
        if unknown := sorted(set(wish.house_rules).difference(rules.house_rules)):
            raise UserError(f"{rules.title} has no house rule {tidy(unknown[0])}.")
        if wish.first_to is not None and not 1 <= wish.first_to <= MAX_FIRST_TO:
            raise UserError(f"A match can be first to 1, up to first to {MAX_FIRST_TO}.")
        if self.seated() > rules.max_players:
            raise UserError(f"{rules.title} takes at most {rules.max_players} players.")
        self._between_games()
        self.roster = replace(
            self.roster,
            game=wish.game,
            house_rules=tuple(sorted(set(wish.house_rules))),
            seats=min(self._players or rules.max_players, rules.max_players),
            first_to=wish.first_to,
        )

    def add_bot(self, level: str) -> None:
        if level not in LEVELS:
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
        if self.roster.place(key) and not self.bots.pop(key, None):
            self._turned_away.add(key)
        self.roster = replace(self.roster, places=tuple(it for it in self.roster.places if it.key != key))

    def admit(self, present: Present) -> None:
        """List who is there. Those who played last stay listed, with their score, even if they have gone."""
        terms, places, refusals = self.roster.terms, [], []
        for place in self.roster.places:
            here = present.get(place.key)
            if place.bot or (here and self._holds_seat(place)):
                ready = here is None or (here.ready and here.nonce not in self._used_nonces)
                places.append(place._replace(connected=True, ready=ready, wins=self._wins[place.key]))
            elif not here and terms and terms.seat_of(place.key) is not None:
                places.append(place._replace(connected=False, ready=False, wins=self._wins[place.key]))
        self.roster = replace(self.roster, places=tuple(places))
        for key, here in present.items():
            if here.role == "watch" or self.roster.place(key):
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
        possible = not roster.playing and len(ready) >= GAMES[roster.game].min_players
        self._start_asked &= possible
        if not possible or not (self._start_asked or len(ready) == needed) or now_s < self._not_before_s:
            self._wanted_since_s = None
            return False
        if self._wanted_since_s is None:
            self._wanted_since_s = now_s
        others = (present[place.key] for place in ready if not place.bot and place.key != self._key)
        shown = all(here.seen == roster.outline() for here in others)
        return shown or now_s - self._wanted_since_s >= SHOWING_TIMEOUT_S

    def ask_to_start(self) -> None:
        """The opener's own request, which counts them as ready."""
        self._between_games()
        rules = GAMES[self.roster.game]
        if len({self._key, *(place.key for place in self._ready())}) < rules.min_players:
            raise UserError(
                f"{rules.title} needs {rules.min_players} players who are ready. Wait, or add a bot."
            )
        self._start_asked = True

    def propose(self, present: Present, now_s: float, unix_s: int) -> None:
        roster, rules = self.roster, GAMES[self.roster.game]
        players = tuple(
            Player(
                key, name, secrets.token_bytes(NONCE_BYTES) if bot else present[key].nonce, bot is not None
            )
            for key, name, bot, *_ in self._ready()
        )
        names = [player.name for player in players]
        first = names.index(roster.first) if roster.first in names else None
        terms = Terms(
            rules.name, rules.rules_version, roster.house_rules, first, players, self.table_id, unix_s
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
        elif status.task == "agree":
            unsigned = (terms.players[seat] for seat in status.awaited)
            if now_s > self._deadline_s or any(
                _backed_out(it, present.get(it.key), terms) for it in unsigned
            ):
                called_off = (*self.roster.called_off, terms.id)[-MAX_CALLED_OFF:]
                self.roster = replace(self.roster, terms=None, called_off=called_off)
                self._not_before_s = now_s + RETRY_AFTER_S

    def _rotate_first(self, terms: Terms, status: GameStatus) -> None:
        began = next((event.seat for event in status.view.history if event.kind == "turn"), None) or 0
        keys = [place.key for place in self.roster.places]
        start = keys.index(terms.players[began].key) + 1
        following = self.roster.places[start:] + self.roster.places[:start]
        self._first = next(place.name for place in following if place.connected)

    def _named_first(self) -> str | None:
        wanted = self._first.casefold()
        names = {
            "me": self.roster.places[0].name,
            **{it.name.casefold(): it.name for it in self.roster.places},
        }
        return names.get(wanted)

    def _add(self, key: bytes, name: str, bot: str | None, *, ready: bool = True) -> None:
        name = distinct(name, [place.name for place in self.roster.places])
        place = Place(key, name, bot, ready=ready, wins=self._wins[key])
        self.roster = replace(self.roster, places=(*self.roster.places, place))

    def _ready(self) -> list[Place]:
        return [place for place in self.roster.places if place.connected and place.ready]

    def _holds_seat(self, place: Place) -> bool:
        return place.connected or self._in_play(place.key)

    def _in_play(self, key: bytes) -> bool:
        return self.roster.playing is not None and self.roster.playing.seat_of(key) is not None

    def _between_games(self) -> None:
        if self.roster.playing:
            raise UserError("Not until this game is over.")


def _backed_out(player: Player, here: Here | None, terms: Terms) -> bool:
    return not player.bot and (here is None or (here.nonce != player.nonce and here.game != terms.id))
