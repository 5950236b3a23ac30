"""The table at which each evening was last seen, so that a match can be resumed between its games."""

import contextlib
from pathlib import Path
from typing import Any, NamedTuple

from p2p import wire
from p2p.errors import UserError
from p2p.store import home
from p2p.store.home import checked

_HEX_FIELDS = ("origin", "key", "table_id", "roster")
_PLAIN_FIELDS: dict[str, Any] = {
    **dict.fromkeys(("me", "table", "game"), str),
    **dict.fromkeys(("hosting", "unfinished", "offline"), bool),
    **dict.fromkeys(("first_to", "clock_s", "port"), int | None),
    "code": str | None,
    "time": float,
}


class SavedEvening(NamedTuple):
    """It holds no score: that is worked out again from the evening's games."""

    origin: bytes
    key: bytes
    """The user's, at this evening."""
    me: str
    table_id: bytes
    table: str
    game: str
    roster: bytes
    """As it is sent."""
    first_to: int | None
    clock_s: int | None
    hosting: bool
    unfinished: bool
    """A match has begun, and has no champion yet."""
    known: tuple[bytes, ...]
    code: str | None
    port: int | None
    addresses: tuple[str, ...]
    offline: bool
    time: float = 0.0

    def save(self) -> None:
        encoded = {name: getattr(self, name).hex() for name in _HEX_FIELDS}
        home.write(self._path, {**self._asdict(), **encoded, "known": [key.hex() for key in self.known]})

    def forget(self) -> None:
        with contextlib.suppress(OSError):
            self._path.unlink()

    @property
    def _path(self) -> Path:
        return _folder() / f"{self.origin.hex()}-{self.key[:8].hex()}.json"


def saved_evenings() -> list[SavedEvening]:
    """Newest first. A file that makes no sense is passed over: an unfinished game resumes without it."""
    found = []
    with contextlib.suppress(OSError):
        for path in _folder().glob("*.json"):
            with contextlib.suppress(UserError, KeyError, ValueError):
                found.append(_decode(home.read(path) or {}))
    return sorted(found, key=lambda evening: evening.time, reverse=True)


def unfinished_match() -> SavedEvening | None:
    return next((evening for evening in saved_evenings() if evening.unfinished), None)


def _decode(fields: dict[str, Any]) -> SavedEvening:
    values = {name: checked(fields[name], kind) for name, kind in _PLAIN_FIELDS.items()}
    values |= {name: bytes.fromhex(checked(fields[name], str)) for name in _HEX_FIELDS}
    values["known"] = tuple(bytes.fromhex(checked(key, str)) for key in checked(fields["known"], list))
    values["addresses"] = tuple(checked(address, str) for address in checked(fields["addresses"], list))
    evening = SavedEvening(**values)
    ids_fit = len(evening.origin) == len(evening.table_id) == wire.TABLE_ID_BYTES
    if not (
        ids_fit
        and 0 <= (evening.first_to or 0) <= 99
        and 0 <= (evening.clock_s or 0) <= 3600
        and 0 <= (evening.port or 0) < 2**16
    ):
        raise ValueError("out of range")
    return evening


def _folder() -> Path:
    return home.data_folder() / "evenings"
