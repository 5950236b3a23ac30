"""Who runs the table when its opener has gone, and how two tables of one evening become one.

Theory of operation (docs/wire.md, "When the opener goes"). A table's id is bound to its opener's key, so a
successor opens a new table, with the old name, code and settings. People take over in the roster's order,
each a few seconds after the one before, so as a rule only the first does.

Nobody is told to move. A process that calls an address and finds another table of the same name there
exchanges claims with it, and whoever has the weaker claim moves to the other's table. A table with an opener
is stronger than one without, so the successor's draws the rest. The same rule brings back someone who was
away, and joins the halves of a split table: each move makes the stronger side stronger still, and the id
breaks a tie, so they cannot pass each other. A mistaken takeover therefore costs only a few seconds.

A claim cannot be checked, so nobody heeds one while their own table is `settled`: while it has most of the
players of a game under way, or its opener and most of the match's people. Only one table can have those, so
a liar cannot lure a rival away or seize a working table. Nor does the claim of a stranger count.
"""

from collections.abc import Container, Iterable
from typing import NamedTuple

from p2p import wire

OPENER_LEFT_S = 1
OPENER_LOST_S = 3
NEXT_IN_LINE_S = 4
CLAIM_LASTS_S = 5
"""A table that is playing hears a claim again and again, and heeds the latest when its game ends."""
NOBODY_LEFT_S = 30
"""After this long with no opener, someone who cannot take over gives up."""


class Claim(NamedTuple):
    """How a table stands, as one process sees it."""

    origin: bytes
    settled: bool
    has_opener: bool
    people: int
    games: int
    table_id: bytes

    @classmethod
    def read(cls, value: object) -> "Claim":
        origin, settled, has_opener, people, games, table_id = wire.array(value, "a claim", 6)
        return cls(
            wire.blob(origin, "a table id", wire.TABLE_ID_BYTES),
            wire.flag(settled, "settled"),
            wire.flag(has_opener, "has_opener"),
            wire.integer(people, "the people"),
            wire.integer(games, "the games"),
            wire.blob(table_id, "a table id", wire.TABLE_ID_BYTES),
        )

    def yields_to(self, other: "Claim") -> bool:
        elsewhere = other.origin == self.origin and other.table_id != self.table_id
        return elsewhere and other._strength > self._strength and not self.settled

    @property
    def _strength(self) -> tuple[object, ...]:
        """A sort key for claims. A table with only one person does not count as settled."""
        return self.settled and self.people > 1, *self[2:]


class Vacancy:
    """How long the table has had neither an opener nor a game, and whose turn that makes it."""

    def __init__(self) -> None:
        self._since_s: float | None = None
        self._present: Container[bytes] | None = None

    @property
    def was_seen_filled(self) -> bool:
        """False for someone who has come back to a table and found nobody running it."""
        return self._present is not None

    def fill(self, able: Container[bytes]) -> None:
        """There is no vacancy now. `able` are those who are here, and could take over."""
        self._since_s, self._present = None, able

    def lasted_s(self, now_s: float) -> float:
        self._since_s = now_s if self._since_s is None else self._since_s
        return now_s - self._since_s

    def is_our_turn(self, ahead: Iterable[bytes], now_s: float, *, said_goodbye: bool) -> bool:
        """Whether we have waited out the turns of those `ahead`, skipping any known to have been absent."""
        turns = sum(self._present is None or key in self._present for key in ahead)
        return (
            self.lasted_s(now_s)
            >= (OPENER_LEFT_S if said_goodbye else OPENER_LOST_S) + turns * NEXT_IN_LINE_S
        )
