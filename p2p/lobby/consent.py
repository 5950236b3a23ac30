"""A player signs only terms that hold a fresh nonce of theirs, and that their screen has had time to show.

A variant may be far longer than the screen, so for that, time is not enough: the front end must say that it
has shown the whole of it.
"""

import re
from dataclasses import replace

from engine.variants.model import Variant
from p2p.audit.match import Stamp
from p2p.lobby.model import TableSettings
from p2p.lobby.notes import Roster
from p2p.log.terms import Terms
from p2p.text import MAX_NAME_CHARS
from p2p.wordlist import normal_code

SEATS_SHOWN_S = 1
RULES_SHOWN_S = 4
"""Long enough to read that the game or its rules have changed, and to sit out."""


class Consent:
    def __init__(self, key: bytes, name: str, *, has_screen: bool) -> None:
        self._key, self._name, self._has_screen = key, name, has_screen
        self._nonce = b""
        self._made_for: object = None
        self._shown: Roster | None = None
        self.signs_from_s = 0.0
        self.known: set[Variant] = set()
        """The variants that the user has chosen, played or been shown."""

    def must_read(self, variant: Variant) -> bool:
        return self._has_screen and variant.rewritten and variant not in self.known

    def nonce(self, stamp: Stamp, attempt: object) -> bytes:
        """The nonce to offer. It is a new one whenever either argument changes, or the last was spent."""
        if not self._nonce or self._made_for != (stamp, attempt):
            self._made_for, self._nonce = (stamp, attempt), stamp.nonce()
        return self._nonce

    def is_asked(self, terms: Terms) -> bool:
        seat = terms.seat_of(self._key)
        return seat is not None and terms.players[seat].nonce == self._nonce

    def spend(self) -> None:
        """A nonce serves once, whatever comes of it. Changing it without signing declines the terms."""
        self._nonce = b""

    def show(self, roster: Roster, due_first: str | None, now_s: float) -> None:
        """Note that a roster is being shown, and delay signing if it has changed.

        It does not count as a change that `due_first` now goes first, since that is the usual rotation.
        """
        before, self._shown = self._shown, roster
        usual = TableSettings(roster.settings.game, first_to=roster.settings.first_to)
        if not self._has_screen or before is roster:
            return
        if roster.settings != (before.settings if before else usual):
            self.signs_from_s = now_s + RULES_SHOWN_S
        elif before is None or roster.outline() not in (
            before.outline(),
            replace(before, first=due_first).outline(),
        ):
            self.signs_from_s = max(self.signs_from_s, now_s + SEATS_SHOWN_S)

    def objection(self, terms: Terms, roster: Roster, opener: bytes | None) -> str | None:
        if not roster.shows(terms):
            return "The proposed game was not the one in the lobby"
        if any(player.bot for player in terms.players) and terms.players[0].key != opener:
            return "The proposed game had bots, but not the player whose computer runs them"
        me = next(player for player in terms.players if player.key == self._key)
        if me.bot:  # Signing as a bot would lose us our say in the match.
            return "The proposed game called you a bot"
        return None if stands_for(me.name, self._name) else f"The proposed game called you {me.name}"


def stands_for(given: str, asked: str) -> bool:
    """The opener numbers a name that is taken, may shorten it for that, and cleans it in its own way."""
    own, stem = normal_code(asked), re.fullmatch(r"(.+) \d+", given)
    if stem and len(given) >= MAX_NAME_CHARS - 1:
        return own.startswith(normal_code(stem[1]))
    return own in (normal_code(given), stem and normal_code(stem[1]))
