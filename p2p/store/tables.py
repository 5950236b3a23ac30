"""The saved table: all that one seat needs to return to an evening, and the ledger of what counted there.

It alone says what resumes. It stays when the evening is over, since the standings count what it counts.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from p2p import wire
from p2p.audit.ledger import Ledger
from p2p.audit.match import EVENING_BYTES
from p2p.store import home
from p2p.store.games import PastGame
from p2p.store.home import checked

FOLDER = "evenings"
_PLAIN: dict[str, Any] = {"me": str, "name": str, "clock": str, "code": str | None, "port": int | None}
_PLAIN |= {"assisted": str, "offline": bool, "hosting": bool, "settings": dict, "order": int | float}
_HEX = ("key", "table_id", "roster")
HIGHEST = {"first_to": 99, "clock_s": 3600, "port": 2**16 - 1}


@dataclass(frozen=True, slots=True)
class SavedTable:
    ledger: Ledger
    key: bytes
    """The user's, at this evening. A spectator's is empty."""
    me: str
    table_id: bytes
    """That of the table at which the evening was last seen."""
    name: str
    code: str | None = None
    port: int | None = None
    addresses: tuple[str, ...] = ()
    """Where the others were reached, the latest first."""
    offline: bool = False
    hosting: bool = False
    roster: bytes = b""
    """As it is sent, with the game and its variant. If it is empty, the terms in `log` stand in for it."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """By name, the table's settings that a roster has no room for."""
    clock: str = ""
    """How long the user's present choice has taken, as text that only the client interprets."""
    assisted: str = ""
    """The user's hints and their bot's moves in the present game, likewise."""
    order: float = 0
    """Like `PastGame.order`. The index raises it to the order of the evening's latest game."""
    game: PastGame | None = None
    """The seat's latest game, unless that is settled. The index fills in this and `log`."""
    log: Path | None = None
    """That of the seat's latest game."""

    @property
    def evening(self) -> bytes:
        return self.ledger.origin[:EVENING_BYTES]

    @property
    def first_to(self) -> int | None:
        return self.settings.get("first_to")

    @property
    def in_a_match(self) -> bool:
        """Has a match with a goal begun, and found no champion yet?"""
        ledger, begun = self.ledger, self.ledger.begun
        started = ledger.match in (*ledger.matches, begun and begun.match) or not ledger.results
        return bool(self.key and self.first_to and started and ledger.next_stamp(ledger.match, self.first_to))

    @property
    def unfinished(self) -> bool:
        return self.in_a_match or bool(self.game and self.game.resumable)

    @property
    def path(self) -> Path:
        return home.data_folder() / FOLDER / f"{self.ledger.origin.hex()}-{self.key[:8].hex()}.json"

    def save(self) -> None:
        fields = {"format": 2, **{name: getattr(self, name) for name in (*_PLAIN, "addresses")}}
        fields |= {name: getattr(self, name).hex() for name in _HEX}
        home.write(self.path, {**fields, "ledger": self.ledger.plain()})

    @classmethod
    def from_plain(cls, fields: dict[str, Any]) -> "SavedTable":
        """Raises ValueError, KeyError or TypeError if the fields make no sense."""
        fields = {"assisted": "", **fields}
        values = {name: checked(fields[name], kind) for name, kind in _PLAIN.items()}
        values |= {name: bytes.fromhex(fields[name]) for name in _HEX}
        table = cls(Ledger.from_plain(fields["ledger"]), addresses=home.texts(fields["addresses"]), **values)
        numbers = {**table.settings, "port": table.port}
        ids_fit = len(table.ledger.origin) == len(table.table_id) == wire.TABLE_ID_BYTES
        numbers_fit = all(
            numbers.get(name) is None or 0 <= checked(numbers[name], int) <= most
            for name, most in HIGHEST.items()
        )
        if not (ids_fit and numbers_fit and abs(table.order) <= home.LATEST_TIME_S):
            raise ValueError("out of range")
        return table
