"""What is new between two snapshots. Front ends ask here, rather than each keeping count."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.game import Event
from p2p.client.model import Line, Snapshot
from p2p.lobby.model import Member
from p2p.lockstep.status import GameStatus, SeatStatus


class Changes(NamedTuple):
    before: Snapshot
    after: Snapshot

    @property
    def lines(self) -> list[Line]:
        last = self.before.lines[-1].serial if self.before.lines else -1
        return [line for line in self.after.lines if line.serial > last]

    @property
    def new_game(self) -> bool:
        return self.after.game is not None and self._earlier is None

    @property
    def game_ended(self) -> bool:
        had_ended = self._earlier and self._earlier.result
        return bool(self.after.game and self.after.game.result and not had_ended)

    @property
    def turns(self) -> list[Event]:
        """The turns that have begun. A game that is met in the middle gives only its present one."""
        turns, known = _turns(self.after.game), len(_turns(self._earlier))
        return turns[known:] if self._earlier else turns[-1:]

    @property
    def returned(self) -> Iterator[SeatStatus]:
        """The seats that were silent, and are heard again."""
        if self._earlier and self.after.game:
            for was, now in zip(self._earlier.seats, self.after.game.seats, strict=True):
                if was.silent_s is not None and now.silent_s is None and not now.out:
                    yield now

    @property
    def arrived(self) -> list[Member]:
        """The other people who have sat down."""
        return _only_in(self.after, self.before)

    @property
    def departed(self) -> list[Member]:
        return _only_in(self.before, self.after)

    @property
    def _earlier(self) -> GameStatus | None:
        """The present game as it was before, if it is the same game."""
        was, now = self.before.game, self.after.game
        return was if was and now and was.game_id == now.game_id else None


def _turns(status: GameStatus | None) -> list[Event]:
    return [event for event in status.view.history if event.kind == "turn"] if status else []


def _only_in(one: Snapshot, other: Snapshot) -> list[Member]:
    keys = {member.key for member in other.lobby.members} if other.lobby else set()
    return [it for it in one.lobby.members if not (it.key in keys or it.me or it.bot)] if one.lobby else []
