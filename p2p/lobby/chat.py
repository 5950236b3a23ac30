"""Chat and nudges."""

from collections.abc import Callable

from p2p.errors import UserError
from p2p.lobby.formats import MAX_CHAT_CHARS
from p2p.lobby.gossip import RATES
from p2p.lobby.model import LineKind
from p2p.lockstep.status import GameStatus
from p2p.ratelimit import TokenBucket
from p2p.text import tidy_chat

Tell = Callable[[LineKind, str, str | None], None]
"""Shows the user a line: its kind, its text, and who said it."""


class Chat:
    def __init__(self, post: Callable[[str, object], None], tell: Tell) -> None:
        self._post, self._tell = post, tell
        # Half of what peers allow, so that nothing is lost when a slow link delivers several at once.
        self._buckets = {kind: TokenBucket(per_s / 2, burst / 2) for kind, (per_s, burst) in RATES.items()}

    def say(self, name: str, text: str, now_s: float) -> None:
        if text := tidy_chat(text, MAX_CHAT_CHARS):
            if not self._buckets["chat"].allows(now_s):
                raise UserError("That was not sent: too many lines at once. Wait a moment.")
            self._post("chat", text)
            self._tell("chat", text, name)

    def nudge(self, status: GameStatus | None, now_s: float) -> None:
        slow = (
            [status.seats[seat] for seat in status.awaited if not status.seats[seat].local] if status else []
        )
        if not slow:
            raise UserError("There is nobody to nudge.")
        if not self._buckets["nudge"].allows(now_s):
            raise UserError("You have only just nudged. Give them a moment.")
        self._post("nudge", tuple(seat.key for seat in slow))
        self._tell("notice", f"You nudged {', '.join(seat.name for seat in slow)}.", None)
