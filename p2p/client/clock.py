"""How long the present choice has taken. Each program keeps its own clock, for its own player."""

import math

from p2p.lockstep.status import GameStatus

THINKING_STEP_S = 5
"""Another player's time is shown this coarsely, so that a waiting screen is seldom redrawn."""
LONGEST_GAP_S = 2
"""Any more between two updates means that this computer was asleep."""


class TurnClock:
    def __init__(self) -> None:
        self._choice: object = None
        self._taken_s = self._updated_at_s = 0.0
        self._is_own = False

    def update(self, status: GameStatus | None, now_s: float, *, paused: bool) -> None:
        due = status is not None and status.is_choosing and not (status.result or status.trouble)
        self._is_own = status is not None and status.view.seat in status.awaited
        choice = (status.game_id, status.position) if status and due else None
        if choice != self._choice:
            self._choice, self._taken_s = choice, 0.0
        elif status and choice and not paused and (status.view.choice or not self._is_own):
            self._taken_s += min(now_s - self._updated_at_s, LONGEST_GAP_S)
        self._updated_at_s = now_s

    @property
    def thinking_s(self) -> int:
        return 0 if self._is_own else int(self._taken_s // THINKING_STEP_S) * THINKING_STEP_S

    def left_s(self, clock_s: int | None) -> int | None:
        return max(0, math.ceil(clock_s - self._taken_s)) if clock_s and self._choice else None
