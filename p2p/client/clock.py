"""How long the present choice has taken. Each program keeps its own clock, for its own player."""

import math

from p2p.lockstep.status import GameStatus

THINKING_STEP_S = 5
"""Another player's time is shown this coarsely, so that a waiting screen is seldom redrawn."""
LONGEST_GAP_S = 2
"""A longer gap between two updates means that this computer was asleep."""


class TurnClock:
    def __init__(self, saved: str = "") -> None:
        self._choice, _, taken = saved.partition(" ")
        self._taken_s = float(taken) if taken.isdecimal() else 0.0
        self._updated_at_s, self._is_due = math.inf, False
        self._is_own = bool(saved)

    def update(self, status: GameStatus | None, now_s: float, *, paused: bool) -> None:
        self._is_due = status is not None and status.is_choosing and not (status.result or status.trouble)
        self._is_own = status is not None and status.view.seat in status.awaited
        if status and self._is_due:
            if (choice := "{}-{}-{}".format(status.game_id[:8].hex(), *status.position)) != self._choice:
                self._choice, self._taken_s = choice, 0.0
            elif not paused and (status.view.choice or not self._is_own):
                self._taken_s += min(max(0, now_s - self._updated_at_s), LONGEST_GAP_S)
        self._updated_at_s = now_s

    @property
    def saved(self) -> str:
        """The time taken so far, as text for the saved table, so that a restart gives the user no more."""
        return f"{self._choice} {int(self._taken_s)}" if self._is_own else ""

    @property
    def thinking_s(self) -> int:
        if self._is_own or not self._is_due:
            return 0
        return int(self._taken_s // THINKING_STEP_S) * THINKING_STEP_S

    def left_s(self, clock_s: int | None) -> int | None:
        return max(0, math.ceil(clock_s - self._taken_s)) if clock_s and self._is_due else None
