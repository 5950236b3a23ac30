"""Who was helped in the present game: each person's hints, and the moves that a bot made for them.

Each program counts for its own user, and tells the table in a fact. A count that has been heard never goes
down. None of it is in the log, or can be proved: a changed program need not tell.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

from engine.phrases import count_of
from p2p.client.model import Assisted, GameStatus
from p2p.lobby.model import Member
from p2p.log.terms import Terms

TELL_EVERY_S = 1
"""A bot can move far more often than the lobby takes notes."""


class Assistance:
    def __init__(self, saved: str = "") -> None:
        self._game, self._own = b"", Assisted()
        with suppress(ValueError):
            game, hints, bot_moves = saved.split()
            self._game, self._own = bytes.fromhex(game), Assisted(int(hints), int(bot_moves))
        self._heard: dict[bytes, Assisted] = {}
        self._hinted_at: object = None
        self._bot_moves_counted = 0
        self._told, self._told_at_s = Assisted(), -math.inf

    @property
    def saved(self) -> str:
        """The user's counts as text for the saved table, so that a restart does not reset them."""
        return "{} {} {}".format(self._game.hex(), *self._own) if any(self._own) else ""

    def take_hint(self, position: tuple[int, int]) -> bool:
        """Count a hint. Returns False if this choice has had one already, as a repeat tells nothing new."""
        if position == self._hinted_at:
            return False
        self._hinted_at, self._own = position, self._own._replace(hints=self._own.hints + 1)
        return True

    def follow(self, status: GameStatus, bot_moves: int) -> None:
        """Keep up with the game. `bot_moves` is how many this process has made for the user in it."""
        if status.game_id != self._game:
            self._game, self._own, self._heard = status.game_id, Assisted(), {}
            self._hinted_at, self._bot_moves_counted, self._told_at_s = None, 0, -math.inf
        self._own = self._own._replace(bot_moves=self._own.bot_moves + bot_moves - self._bot_moves_counted)
        self._bot_moves_counted = bot_moves

    def fact(self, status: GameStatus, now_s: float) -> tuple[bytes, int, int]:
        """The counts to tell the table. Bot moves go at intervals, but hints and final counts at once."""
        if status.result or self._own.hints != self._told.hints or now_s >= self._told_at_s + TELL_EVERY_S:
            self._told, self._told_at_s = self._own, now_s
        return self._game, *self._told

    def hear(self, members: Sequence[Member]) -> Iterator[str]:
        """Take in the others' facts, and yield the news."""
        for member in members:
            match member.facts.assisted:
                case (self._game, int(hints), int(bot_moves)) if not member.me:
                    before = self._heard.get(member.key, Assisted())
                    self._heard[member.key] = Assisted(*map(max, before, (hints, bot_moves)))
                    if (new := hints - before.hints) > 0:
                        yield f"{member.name} took {count_of(new, 'hint') if new > 1 else 'a hint'}."

    def by_seat(self, terms: Terms, me: bytes) -> tuple[Assisted | None, ...]:
        counts = {**self._heard, me: self._own} if terms.id == self._game else {}
        return tuple(Assisted() if player.bot else counts.get(player.key) for player in terms.players)
