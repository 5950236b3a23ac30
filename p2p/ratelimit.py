"""Rate limits."""


class TokenBucket:
    """A token bucket: `burst` at once, and `per_s` in the long run."""

    def __init__(self, per_s: float, burst: float) -> None:
        self._per_s, self._burst = per_s, burst
        self._left = burst
        self._at_s: float | None = None

    def allows(self, now_s: float) -> bool:
        """Take one, if there is one."""
        self._refill(now_s)
        if self._left < 1:
            return False
        self._left -= 1
        return True

    def delay_s(self, now_s: float, cost: float = 1) -> float:
        """Take some on credit, and say how long to wait for it."""
        self._refill(now_s)
        self._left -= cost
        return max(0.0, -self._left / self._per_s)

    def _refill(self, now_s: float) -> None:
        if self._at_s is not None:
            self._left = min(self._burst, self._left + (now_s - self._at_s) * self._per_s)
        self._at_s = now_s
