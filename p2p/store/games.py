"""A past game: one small file for each seat played, so that no two processes share one.

The file only summarises a log and a key file, and `p2p.store.mend` can make it again from them. Games in
which the user had no seat are kept in a folder of their own.
"""

import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from engine.highlights import Highlight
from p2p.audit.match import EVENING_BYTES, GameResult, Stamp
from p2p.log.proposal import RESIGNED, SILENT
from p2p.log.terms import Terms
from p2p.store import home, logs
from p2p.store.home import checked

if TYPE_CHECKING:
    from p2p.audit.report import Report

Outcome = Literal["unfinished", "finished", "resigned", "dropped"]
Presence = Literal["played", "watched", "missed"]
Weight = Literal["counted", "discarded", "split"]

ORDER_STEP = 2**-10
PLAYED, SEEN = "seats", "seen"
_PLAIN: dict[str, Any] = {"game": str, "table": str, "time": float, "order": int | float}
_PLAIN |= {"outcome": str, "presence": str, "settled": bool, "keep_secret": bool}


def order_after(order: float) -> float:
    """The clock orders the games of separate processes. If it is set back, the step still gives a rise."""
    return max(order + ORDER_STEP, time.time())


def seat_path(game_id: bytes, key: bytes) -> Path:
    return home.data_folder() / PLAYED / f"{game_id[:12].hex()}-{key[:8].hex()}.json"


@dataclass(frozen=True, slots=True)
class PastGame:
    result: GameResult
    """It has no winners unless the outcome is `finished`."""
    key: bytes
    """That of the user's seat. It is empty unless the game was played here."""
    log: Path
    game: str
    table_id: bytes
    table: str
    time: float
    """When it was last played, in Unix seconds. It is only shown, since a clock can be set back."""
    order: float
    """Rises with each game of this home folder. It is negative for those that older releases stored."""
    outcome: Outcome = "unfinished"
    """Resigned and dropped say that the user's seat left, and that no result was seen."""
    presence: Presence = "played"
    """A missed game was played at the user's table while they were away."""
    silent: tuple[str, ...] = ()
    """Who was dropped for silence, or was not heard when the user left an unfinished game."""
    settled: bool = False
    """This seat has nothing left to tell the others."""
    keep_secret: bool = False
    highlights: tuple[Highlight, ...] = ()
    """Of a finished game, as a spectator saw it. Games that older releases stored have none."""
    weight: Weight = "counted"
    """What the ledgers of its evening make of its result. The index fills this in, and it is not stored."""

    @classmethod
    def of(cls, terms: Terms, key: bytes, log: Path, table: str, order: float) -> "PastGame":
        """A game that is about to begin. Anyone who has no seat in it watches."""
        result = GameResult.of(terms, (), final=False, disputed=False)
        game = cls(result, key, log, terms.game, terms.table, table, time.time(), order)
        return game if game.me else replace(game, key=b"", presence="watched", settled=True)

    def as_logged(self, result: GameResult, report: "Report") -> "PastGame":
        """This game, saying what a verified log of it says."""
        finished = report.head is not None
        gone = {result.players[seat].key: why for seat, why in result.gone}
        left: Outcome = "resigned" if gone.get(self.key) == RESIGNED else "dropped"
        return replace(
            self,
            result=result,
            outcome="finished" if finished else left if self.key in gone else "unfinished",
            silent=tuple(player.name for player in result.players if gone.get(player.key) == SILENT),
            highlights=report.highlights,
            settled=self.settled or result.final or self.key in gone,
        )

    @property
    def game_id(self) -> bytes:
        return self.result.game_id

    @property
    def stamp(self) -> Stamp | None:
        return self.result.stamp

    @property
    def evening(self) -> bytes:
        return self.stamp.evening if self.stamp else self.table_id[:EVENING_BYTES]

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(player.name for player in self.result.players)

    @property
    def winners(self) -> tuple[str, ...]:
        return tuple(self.players[seat] for seat in self.result.winners)

    @property
    def me(self) -> str:
        return next((player.name for player in self.result.players if player.key == self.key != b""), "")

    @property
    def disputed(self) -> bool:
        return self.result.disputed

    @property
    def provisional(self) -> bool:
        return self.outcome == "finished" and not self.result.final

    @property
    def is_practice(self) -> bool:
        return sum(not player.bot for player in self.result.players) < 2

    @property
    def resumable(self) -> bool:
        return self.outcome == "unfinished" and not self.settled

    @property
    def path(self) -> Path:
        if self.presence != "played":
            return home.data_folder() / SEEN / f"{self.game_id[:12].hex()}.json"
        return seat_path(self.game_id, self.key)

    @property
    def keys(self) -> Path:
        """The seat's secrets for this game, and all that it has signed."""
        return self.path.with_suffix(".keys")

    @property
    def seed(self) -> Path:
        """All that is kept of those keys once the game is settled, if the seat did not open its cards."""
        return self.path.with_suffix(".seed")

    def save(self) -> None:
        fields = {"format": 2, "log": str(self.log), "log_in_home": logs.within_home(self.log)}
        fields |= {name: getattr(self, name) for name in (*_PLAIN, "silent", "highlights")}
        ids = {"key": self.key.hex(), "table_id": self.table_id.hex()}
        home.write(self.path, {**fields, **ids, "result": self.result.plain()})

    def forget(self) -> None:
        with home.writing(self.path):
            self.keys.unlink(missing_ok=True)  # Keys go first, or the game could be rebuilt from them.
            self.seed.unlink(missing_ok=True)
            self.path.unlink(missing_ok=True)

    @classmethod
    def from_plain(cls, fields: dict[str, Any]) -> "PastGame":
        """Raises ValueError, KeyError or TypeError if the fields make no sense."""
        result = GameResult.from_plain(fields["result"])
        game = cls(
            result,
            bytes.fromhex(fields["key"]),
            logs.locate(fields["log"], fields["log_in_home"]),
            table_id=bytes.fromhex(fields["table_id"]),
            silent=home.texts(fields["silent"]),
            highlights=tuple(
                Highlight.from_plain(it, len(result.players)) for it in fields.get("highlights", ())
            ),
            **{name: checked(fields[name], kind) for name, kind in _PLAIN.items()},
        )
        known = game.outcome in get_args(Outcome) and game.presence in get_args(Presence)
        if not (known and 0 <= game.time < home.LATEST_TIME_S and abs(game.order) <= home.LATEST_TIME_S):
            raise ValueError("out of range")
        return game
