"""The index of the user's games: one small file for each seat played, so that no two processes share one.

An entry only summarises a log and a key file, and `p2p.store.mend` can make it again from them. Games in
which the user had no seat are kept in a folder of their own, which the first release does not read, since it
would take them for the user's. The home screen waits for this module, so it imports no cryptography.
"""

import dataclasses
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from p2p.errors import UserError
from p2p.store import home, logs
from p2p.store.home import checked

Outcome = Literal["unfinished", "finished", "resigned", "dropped"]
Role = Literal["played", "watched", "missed"]

_PLAYED, _SEEN = "seats", "seen"
_PLAIN_FIELDS: dict[str, Any] = {"code": str | None, "port": int | None}
_PLAIN_FIELDS |= dict.fromkeys(("log", "game", "me", "table"), str)
_PLAIN_FIELDS |= dict.fromkeys(("settled", "keep_secret", "offline", "final", "disputed"), bool)


@dataclass(frozen=True, slots=True)
class PastGame:
    game_id: bytes
    key: bytes
    """The key of the user's seat. It is empty, as `me` is, unless the game was played here."""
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
    # The first release wrote none of the following.
    role: Role = "played"
    """A missed game was played at the user's table while they were away."""
    player_keys: tuple[bytes, ...] = ()
    bots: tuple[str, ...] = ()
    stamp: tuple[bytes, int, int, int | None] | None = None
    """The fields of its `p2p.audit.match.Stamp`."""
    final: bool = False
    disputed: bool = False

    @property
    def resumable(self) -> bool:
        return self.role == "played" and self.outcome == "unfinished"

    @property
    def provisional(self) -> bool:
        return self.outcome == "finished" and not self.final

    @property
    def path(self) -> Path:
        """Where this entry is stored."""
        if self.role != "played":
            return home.data_folder() / _SEEN / f"{self.game_id[:12].hex()}.json"
        return home.data_folder() / _PLAYED / f"{self.game_id[:12].hex()}-{self.key[:8].hex()}.json"

    @property
    def keys(self) -> Path:
        """The seat's secrets for this game, and all that it has signed."""
        return self.path.with_suffix(".keys")

    @property
    def seed(self) -> Path:
        """All that is kept of those keys once the game is settled, if the seat did not open its cards."""
        return self.path.with_suffix(".seed")

    def save(self) -> None:
        plain: dict[str, object] = {n: getattr(self, n).hex() for n in ("game_id", "key", "table_id")}
        plain |= {"log": str(self.log), "log_in_home": logs.within_home(self.log)}
        plain["player_keys"] = [key.hex() for key in self.player_keys]
        plain["stamp"] = self.stamp and [self.stamp[0].hex(), *self.stamp[1:]]
        home.write(self.path, dataclasses.asdict(self) | plain)

    def forget(self) -> None:
        with home.writing(self.path):
            self.keys.unlink(missing_ok=True)  # First, or the entry would be rebuilt from them.
            self.seed.unlink(missing_ok=True)
            self.path.unlink(missing_ok=True)


class Index(NamedTuple):
    games: list[PastGame]
    """Newest first, with those that were watched or missed."""
    problems: dict[Path, UserError]
    """The folders and entries that cannot be read, and why. Each may hide games."""
    key_files: list[Path]

    @property
    def played(self) -> list[PastGame]:
        return [game for game in self.games if game.role == "played"]

    def raise_problems(self) -> None:
        """For a caller that found nothing, and is about to say that there is nothing."""
        if self.problems:
            raise UserError("\n".join(map(str, self.problems.values())))


def read_index() -> Index:
    """As it stands. An entry that cannot be read is left where it is."""
    games, problems, files = [], dict[Path, UserError](), list[Path]()
    for folder in (home.data_folder() / _PLAYED, home.data_folder() / _SEEN, logs.folder()):
        try:
            with os.scandir(folder) as found:
                files += [] if folder == logs.folder() else [Path(entry) for entry in found]
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            problems[folder] = UserError(f"Cannot read {folder}: {(error.strerror or str(error)).lower()}.")
    for path in sorted(file for file in files if file.suffix == ".json"):
        try:
            if game := read_entry(path):
                games.append(game)
        except UserError as error:
            problems[path] = error
    games.sort(key=lambda game: game.time, reverse=True)
    return Index(games, problems, [file for file in files if file.suffix == ".keys"])


def past_games() -> list[PastGame]:
    """Those played here, newest first. Raises UserError if it cannot tell that there are none."""
    index = read_index()
    if not index.played:
        index.raise_problems()
    return index.played


def read_entry(path: Path) -> PastGame | None:
    try:
        fields = home.read(path)
        return None if fields is None else _decode(fields)
    except (KeyError, ValueError) as error:
        raise home.Damaged(f"{path} is damaged.") from error


def _decode(stored: dict[str, Any]) -> PastGame:
    fields = {"role": "played", "player_keys": [], "bots": [], "stamp": None, "disputed": False, **stored}
    # A finished game is settled once everyone has acknowledged it, so older entries say this too.
    fields.setdefault("final", fields["outcome"] == "finished" and fields["settled"])
    known = fields["outcome"] in get_args(Outcome) and fields["role"] in get_args(Role)
    if not known or not 0 <= checked(fields["time"], float) < 2**34:
        raise ValueError("out of range")
    for name in ("game_id", "key", "table_id"):
        fields[name] = bytes.fromhex(checked(fields[name], str))
    for name in ("players", "winners", "silent", "addresses", "bots", "player_keys"):
        fields[name] = tuple(checked(item, str) for item in checked(fields[name], list))
    for name, kind in _PLAIN_FIELDS.items():
        checked(fields[name], kind)
    fields["player_keys"] = tuple(map(bytes.fromhex, fields["player_keys"]))
    if len(fields["player_keys"]) not in (0, len(fields["players"])):
        raise ValueError("a player has no key")
    match fields["stamp"]:
        case None:
            pass
        case [str(evening), int(serial), int(number), int() | None as first_to] if 0 < number < 2**16:
            fields["stamp"] = bytes.fromhex(evening), serial, number, first_to
        case _:
            raise ValueError("no stamp")
    inside = fields.get("log_in_home")
    fields["log"] = logs.locate(fields["log"], None if inside is None else checked(inside, str))
    return PastGame(**{field.name: fields[field.name] for field in dataclasses.fields(PastGame)})
