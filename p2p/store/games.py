"""The index of the user's games: one small file for each seat played, so that no two processes share one."""

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from p2p.errors import UserError
from p2p.store import home
from p2p.store.home import checked

Outcome = Literal["unfinished", "finished", "resigned", "dropped"]
_PLAIN_FIELDS: dict[str, Any] = {"code": str | None, "port": int | None}
_PLAIN_FIELDS |= dict.fromkeys(("log", "game", "me", "table"), str)
_PLAIN_FIELDS |= dict.fromkeys(("settled", "keep_secret", "offline"), bool)


@dataclass(frozen=True, slots=True)
class PastGame:
    game_id: bytes
    key: bytes
    """The key of the user's seat."""
    log: Path
    game: str
    players: tuple[str, ...]
    me: str
    time: float
    """When it was last played, in Unix seconds."""
    table_id: bytes
    table: str
    outcome: Outcome = "unfinished"
    """Resigned and dropped say that the user's seat left, and that no result was seen."""
    winners: tuple[str, ...] = ()
    silent: tuple[str, ...] = ()
    """Who was dropped for silence, or was not heard when the user left an unfinished game."""
    settled: bool = False
    """This seat has nothing left to tell the others."""
    keep_secret: bool = False
    offline: bool = False
    code: str | None = None
    port: int | None = None
    addresses: tuple[str, ...] = ()
    """Where the others were last reached."""

    @property
    def resumable(self) -> bool:
        return self.outcome == "unfinished"

    @property
    def keys(self) -> Path:
        """The seat's secrets for this game, and all that it has signed."""
        return self._entry.with_suffix(".keys")

    @property
    def _entry(self) -> Path:
        return _folder() / f"{self.game_id[:12].hex()}-{self.key[:8].hex()}.json"

    def save(self) -> None:
        plain = {name: getattr(self, name).hex() for name in ("game_id", "key", "table_id")}
        home.write(self._entry, {**dataclasses.asdict(self), **plain, "log": str(self.log)})

    def forget(self) -> None:
        with home.writing(self._entry):
            self._entry.unlink(missing_ok=True)
            self.keys.unlink(missing_ok=True)


@dataclass(frozen=True, slots=True)
class Standing:
    name: str
    played: int
    """Games whose result is known."""
    wins: int
    abandoned: int
    """Games in which they went silent."""


def past_games() -> list[PastGame]:
    """Newest first. An entry that cannot be read is passed over, and left where it is."""
    found = []
    for path in _folder().glob("*.json"):
        try:
            found.append(_decode(home.read(path) or {}))
        except (UserError, KeyError, ValueError):
            continue
    return sorted(found, key=lambda game: game.time, reverse=True)


def standings(games: Iterable[PastGame]) -> list[Standing]:
    """Most wins first. A game counts once, however many of its seats were played from this home folder."""
    once = {game.game_id: game for game in sorted(games, key=lambda game: game.outcome == "finished")}
    table = [
        Standing(
            name,
            played=sum(name in game.players and game.outcome == "finished" for game in once.values()),
            wins=sum(name in game.winners for game in once.values()),
            abandoned=sum(name in game.silent for game in once.values()),
        )
        for name in {name for game in once.values() for name in game.players}
    ]
    return sorted(table, key=lambda row: (-row.wins, row.played, row.name))


def _decode(fields: dict[str, Any]) -> PastGame:
    if fields["outcome"] not in get_args(Outcome) or not 0 <= checked(fields["time"], float) < 2**34:
        raise ValueError("out of range")
    for name in ("game_id", "key", "table_id"):
        fields[name] = bytes.fromhex(checked(fields[name], str))
    for name in ("players", "winners", "silent", "addresses"):
        fields[name] = tuple(checked(item, str) for item in checked(fields[name], list))
    for name, kind in _PLAIN_FIELDS.items():
        checked(fields[name], kind)
    fields["log"] = Path(fields["log"])
    return PastGame(**{field.name: fields[field.name] for field in dataclasses.fields(PastGame)})


def _folder() -> Path:
    return home.data_folder() / "seats"
